//! A pass in which the solution talks to an interactor.

use super::contest_tools;
use super::external::Call;
use super::state::{CaseRunner, OUTPUT_LIMIT_BYTES, Step};
use crate::cases::copy_with_line_feeds;
use crate::dialogue::{Dialogue, Record, Speaker, Transcript};
use crate::guard::guarded;
use crate::hooks::{ExternalProgram, InteractFn, Interactor, Protocol};
use crate::process::{Ending, Launcher, Limits, SpawnOptions, make_fifo};
use crate::reader::{Reader, Role};
use crate::verdict::{Rejection, Result, Verdict};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const ROLE: &str = "interactor";
/// An interactor that was waiting for the solution ends within this time of the solution's end.
const GRACE: Duration = Duration::from_secs(1);

/// An interactor whose replies take longer than this on average is slow.
const SLOW_REPLY: Duration = Duration::from_millis(50);
/// A solution that has written this much may be stuck on a full pipe, which no flush would help.
const FULL_PIPE_BYTES: u64 = 1 << 15;

/// Runs one pass. An interactor that fails or rejects first decides; then a limit; then a crash;
/// then the interactor's verdict.
pub fn interact<'a>(runner: &mut CaseRunner<'a>, interactor: &'a Interactor) -> Result<Step> {
    let record = Record::new(runner.context.shows_whole());
    let pipes = Pipes::of(&runner.launcher)?;
    let spawn = runner.launcher.empty_folder()?;
    runner.start_solution(pipes.stdin.clone(), pipes.stdout.clone(), spawn)?;
    let solution = pipes.connect()?;

    let started = Instant::now();
    let time = runner.limits.wall + runner.context.hooks.timeout;
    let verdict = match interactor {
        Interactor::Function(interact) => with_function(runner, interact, solution, &record, time),
        Interactor::External(external) => with_program(runner, external, solution, &record, time),
    };
    let outlasted_solution = started.elapsed() > runner.limits.wall + GRACE
        || verdict.as_ref().is_err_and(|error| error.is_final);
    let is_silent = record.lock().last_spoken.is_some_and(|time| time.elapsed() > GRACE);
    let interactor_hung = outlasted_solution && is_silent;
    let interactor_failed = verdict.as_ref().is_err_and(|error| error.verdict == Verdict::Fail);
    // Behind a full pipe the solution's end is seen late, but it is gone after the wall limit.
    let left_first =
        started.elapsed() < runner.limits.wall && record.lock().interactor_left_first();
    let rejected_first = verdict.is_err() && left_first;

    if interactor_failed || rejected_first || record.lock().solution_bytes > OUTPUT_LIMIT_BYTES {
        runner.launcher.stop()?;
    }
    let mut ending = runner.finish_solution()?;
    let transcript = record.lock();
    runner.log.dialogue = Some(transcript.show());
    if transcript.solution_bytes > OUTPUT_LIMIT_BYTES {
        ending = Ending::OutputLimit;
    }

    let interactor_decides = match ending {
        Ending::OutputLimit => false,
        Ending::CpuLimit | Ending::Memory => rejected_first,
        Ending::WallLimit if rejected_first => true,
        Ending::WallLimit => {
            return Err(blame_wall_limit(
                runner.limits.wall,
                started,
                &transcript,
                interactor_hung,
            ));
        }
        Ending::Exit(_) | Ending::Signal(_) => rejected_first || interactor_failed,
    };
    if !interactor_decides {
        runner.require_clean_exit(&ending)?;
    }
    verdict
}

/// Says why a dialogue ran out of time on the clock.
fn blame_wall_limit(
    wall: Duration,
    started: Instant,
    transcript: &Transcript,
    interactor_hung: bool,
) -> Rejection {
    let Transcript { replies, interactor_time, solution_bytes, .. } = *transcript;
    if interactor_hung || interactor_time > (wall / 2).max(replies * SLOW_REPLY) {
        return Rejection::fatal(format!(
            "the interactor hung or was slow, and kept the solution waiting past {wall:?}"
        ));
    }
    let was_talking = transcript.last_question.is_some_and(|time| time > started + wall * 3 / 4);
    let reason = if was_talking || solution_bytes > FULL_PIPE_BYTES {
        format!("the solution was still asking after {wall:?}, and had got {replies} replies")
    } else {
        format!(
            "the solution was still waiting after {wall:?}.\nDid it forget to flush? Call `out.flush()` before reading a reply."
        )
    };
    Rejection::new(Verdict::TimeLimit, reason)
}

/// Named pipes for a program's stdin and stdout.
struct Pipes {
    stdin: PathBuf,
    stdout: PathBuf,
}

struct Connection {
    to: File,
    from: File,
}

impl Pipes {
    fn of(launcher: &Launcher) -> io::Result<Self> {
        let [stdin, stdout] = ["stdin.fifo", "stdout.fifo"].map(|name| launcher.scratch(name));
        // New pipes, since an abandoned interactor may hold the last ones open.
        for pipe in [&stdin, &stdout] {
            fs::remove_file(pipe).ok();
            make_fifo(pipe)?;
        }
        Ok(Pipes { stdin, stdout })
    }

    /// Opens the other ends, once the program is being started.
    fn connect(&self) -> io::Result<Connection> {
        Ok(Connection { to: File::create(&self.stdin)?, from: File::open(&self.stdout)? })
    }
}

fn listen(record: &Record, speaker: Speaker, pipe: File) -> impl Read + Send + use<> {
    record.listen(speaker, pipe).take(OUTPUT_LIMIT_BYTES + 1)
}

fn with_function(
    runner: &CaseRunner,
    interact: &Arc<InteractFn>,
    solution: Connection,
    record: &Record,
    time: Duration,
) -> Result<Step> {
    let mut input = Reader::open(Role::Input, runner.pass_input())?;
    let reader = Reader::new(Role::LiveOutput, listen(record, Speaker::Solution, solution.from));
    let (interact, record) = (interact.clone(), record.clone());
    guarded(ROLE, time, move || {
        let mut dialogue = Dialogue { reader, writer: solution.to, record, next_input: None };
        let verdict = interact(&mut input, &mut dialogue);
        let Dialogue { mut reader, writer, record, next_input } = dialogue;
        record.leave(Speaker::Judge);
        verdict?;
        drop(writer);
        reader.end()?;
        Ok(next_input.map_or(Step::Done(None), |input| Step::Again(input.into())))
    })
}

fn with_program<'a>(
    runner: &mut CaseRunner<'a>,
    external: &'a ExternalProgram,
    solution: Connection,
    record: &Record,
    time: Duration,
) -> Result<Step> {
    let call = Call::new(ROLE, external, runner, time);
    let mut launcher = runner.second_launcher.take().map_or_else(Launcher::new, Ok)?;
    let Pipes { stdin, stdout } = Pipes::of(&launcher)?;
    let launch = match external.protocol {
        Protocol::ContestTools => contest_tools::tester(
            runner,
            &external.program,
            [&stdout, &stdin],
            Limits::within(time),
        ),
        _ => call.launch(&runner.files.answer, stdin.clone(), stdout.clone())?,
    };
    // A tester's score may be anywhere in a long stderr, of which a run keeps only the ends.
    let whole_stderr =
        (external.protocol == Protocol::ContestTools).then(|| launcher.scratch("stderr"));
    launcher.start_in(
        launch,
        SpawnOptions { stderr: whole_stderr.clone(), ..launcher.empty_folder()? },
    )?;
    // To open a pipe waits for its other end, which a broken program may never open.
    let (queries, replies) = (listen(record, Speaker::Solution, solution.from), record.clone());
    thread::spawn(move || relay(queries, File::create(stdin)?));
    thread::spawn(move || {
        relay(listen(&replies, Speaker::Judge, File::open(stdout)?), solution.to)
    });
    let run = launcher.finish();
    runner.second_launcher = Some(launcher);
    record.leave(Speaker::Judge);
    let mut run = run?;
    if let Some(file) = whole_stderr {
        run.stderr = String::from_utf8_lossy(&fs::read(file)?).into_owned();
        contest_tools::require_connection(runner, &run.stderr)?;
    }
    call.verdict(&run, "", &mut runner.log)
}

fn relay(mut from: impl Read, to: File) -> io::Result<u64> {
    // Once the listener has left, the speaker must neither block nor die of a closed pipe.
    copy_with_line_feeds(&mut from, &to).ok();
    io::copy(&mut from, &mut io::sink())
}
