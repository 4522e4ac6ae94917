//! A pass in which the solution talks to an interactor.

use super::external::Call;
use super::state::{CaseRunner, OUTPUT_LIMIT_BYTES, Step};
use crate::cases::copy_with_line_feeds;
use crate::dialogue::{Dialogue, Record, Speaker};
use crate::guard::guarded;
use crate::hooks::{InteractFn, Interactor, Validator};
use crate::process::{Ending, Launcher, make_fifo};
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

/// An interactor that fails or rejects first decides; then a limit or a crash; then its verdict.
pub fn interact<'a>(runner: &mut CaseRunner<'a>, interactor: &'a Interactor) -> Result<Step> {
    let record = Record::new(runner.context.options.case.is_some());
    let pipes = Pipes::of(&runner.launcher)?;
    let spawn = runner.launcher.empty_folder()?;
    runner.start_solution(pipes.stdin.clone(), pipes.stdout.clone(), spawn)?;
    let solution = pipes.connect()?;
    let (started, wall) = (Instant::now(), runner.limits.wall);
    let time = wall + runner.context.hooks.timeout;
    let verdict = match interactor {
        Interactor::Function(interact) => with_function(runner, interact, solution, &record, time),
        Interactor::External(validator) => with_program(runner, validator, solution, &record, time),
    };
    let was_not_waiting = started.elapsed() > wall + GRACE;
    let left_first = record.lock().interactor_left_first();
    let is_over_output = || record.lock().solution_bytes > OUTPUT_LIMIT_BYTES;
    let has_failed = verdict.as_ref().is_err_and(|rejection| rejection.verdict == Verdict::Fail);
    let decides = has_failed || (left_first && verdict.is_err());
    if decides || is_over_output() {
        runner.launcher.stop()?;
    }
    let ending = runner.finish_solution()?;
    runner.log.dialogue = Some(record.lock().show());

    let has_hung = verdict.as_ref().is_err_and(|rejection| rejection.is_final);
    let is_slow = has_hung || was_not_waiting || record.lock().interactor_time > wall / 2;
    match ending {
        _ if is_over_output() => runner.require_clean_exit(&Ending::OutputLimit).and(verdict),
        Ending::WallLimit if is_slow => Err(Rejection::fatal(format!(
            "the interactor hung or was slow, and kept the solution waiting past {wall:?}"
        ))),
        // An interactor may fail only because its partner was stopped in mid-sentence.
        Ending::WallLimit if !left_first => {
            runner.require_clean_exit(&ending).and(verdict).map_err(|mut rejection| {
                rejection.reason += ", and so was the interactor.\nDid the solution forget to flush? Call `out.flush()` before reading a reply.";
                rejection
            })
        }
        _ if decides => verdict,
        _ => runner.require_clean_exit(&ending).and(verdict),
    }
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
    validator: &'a Validator,
    solution: Connection,
    record: &Record,
    time: Duration,
) -> Result<Step> {
    let call = Call::new(ROLE, validator, runner, time);
    let launcher = match &mut runner.second_launcher {
        Some(launcher) => launcher,
        empty => empty.insert(Launcher::new()?),
    };
    let pipes = Pipes::of(launcher)?;
    let launch = call.launch(&runner.files.answer, pipes.stdin.clone(), pipes.stdout.clone())?;
    launcher.start_in(launch, launcher.empty_folder()?)?;
    let interactor = pipes.connect()?;
    relay(listen(record, Speaker::Solution, solution.from), interactor.to);
    relay(listen(record, Speaker::Judge, interactor.from), solution.to);
    let run = launcher.finish();
    record.leave(Speaker::Judge);
    call.verdict(&run?, &mut runner.log.remark)
}

fn relay(mut from: impl Read + Send + 'static, to: File) {
    thread::spawn(move || {
        // Once the listener has left, the speaker must neither block nor die of a closed pipe.
        copy_with_line_feeds(&mut from, &to).ok();
        io::copy(&mut from, &mut io::sink())
    });
}
