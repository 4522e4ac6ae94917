//! A pass in which the solution talks to an interactor.
//!
//! The two are joined by a pair of named pipes. The judge reads neither while both programs run, but
//! holds their ends: so a program never dies of a closed pipe, and an external interactor sees the
//! end of the solution's output only when the judge lets it.

use super::contest_tools;
use super::external::Call;
use super::state::{CaseRunner, Step};
use crate::excerpt;
use judge::helper::{
    ExternalProgram, Interaction, Interactor, OUTPUT_LIMIT_BYTES, Protocol, Recorder, Request,
    Speaker, Transcript, Verdict,
};
use judge::{Rejection, Result};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};
use system::{Ending, Finished, Launch, Launcher, unix};

const ROLE: &str = "interactor";
/// An interactor that was waiting for the solution ends within this time of the solution's end.
const GRACE: Duration = Duration::from_secs(1);
/// An interactor whose replies take longer than this on average is slow.
const SLOW_REPLY: Duration = Duration::from_millis(50);
/// A solution that has written this much may be stuck on a full pipe, which no flush would help.
const FULL_PIPE_BYTES: u64 = 1 << 15;

/// How both sides of a pass ended.
struct Conversation {
    verdict: Result<Step>,
    /// Whether the interactor had seen the end of the solution's output by then.
    saw_the_end: bool,
    /// Whether it went on for long after the solution.
    outlasted: bool,
    solution: Finished,
    transcript: Option<Transcript>,
}

/// Runs one pass. An interactor that fails, or rejects what it has read, decides; then a limit;
/// then a crash; then the interactor's verdict.
pub fn interact(runner: &mut CaseRunner, interactor: &Interactor) -> Result<Step> {
    let time = runner.limits.wall.saturating_add(runner.context.judge.spec.timeout);
    let Conversation { verdict, saw_the_end, outlasted, solution, transcript } = match interactor {
        Interactor::Function => with_function(runner, time),
        Interactor::External(program) => with_program(runner, program, time),
    }?;
    let mut ending = runner.log_solution(solution);
    let is_whole = runner.context.shows_whole();
    runner.log.dialogue = transcript.as_ref().map(|it| show(it, is_whole));
    if transcript.as_ref().is_some_and(|it| it.solution_bytes > OUTPUT_LIMIT_BYTES) {
        ending = Ending::OutputLimit;
    }

    let rejection = verdict.as_ref().err();
    let outlasted = outlasted || rejection.is_some_and(|it| it.is_hang);
    let rejected_first = rejection.is_some() && !saw_the_end && !outlasted;
    let interactor_decides = match ending {
        Ending::OutputLimit => false,
        _ if rejected_first => true,
        Ending::WallLimit => {
            return Err(blame_wall_limit(runner.limits.wall, transcript, outlasted));
        }
        Ending::CpuLimit | Ending::Memory => false,
        Ending::Exit(_) | Ending::Signal(_) => {
            rejection.is_some_and(|it| it.verdict == Verdict::Fail)
        }
    };
    if !interactor_decides && let Err(mut crash) = runner.require_clean_exit(&ending) {
        if let Some(rejection) = rejection.filter(|it| it.verdict == Verdict::WrongAnswer) {
            crash.reason += &format!("\nthe interactor then said: {rejection}");
        }
        return Err(crash);
    }
    verdict
}

/// Says why a dialogue ran out of time on the clock.
fn blame_wall_limit(wall: Duration, transcript: Option<Transcript>, outlasted: bool) -> Rejection {
    let Transcript { replies, interactor_time, solution_bytes, last_query, last_spoken, .. } =
        transcript.unwrap_or_default();
    let hung = outlasted && last_spoken < wall;
    if hung || interactor_time > (wall / 2).max(replies * SLOW_REPLY) {
        return Rejection::fatal(format!(
            "the interactor hung or was slow, and kept the solution waiting past {wall:?}"
        ));
    }
    let reason = if last_query > wall * 3 / 4 || solution_bytes > FULL_PIPE_BYTES {
        format!("the solution was still asking after {wall:?}, and had got {replies} replies")
    } else {
        format!(
            "the solution was still waiting after {wall:?}.\nDoes it wait for a reply that is not due or, if it does not use `common`, did it forget to flush?"
        )
    };
    Rejection::new(Verdict::TimeLimit, reason)
}

fn show(transcript: &Transcript, is_whole: bool) -> String {
    let dropped = (transcript.dropped > 0).then(|| format!("… {} lines", transcript.dropped));
    let mut rows = Vec::from_iter(dropped);
    rows.extend(transcript.lines.iter().map(|line| {
        let name = if line.speaker == Speaker::Judge { "judge   " } else { "solution" };
        let width = if is_whole { 10 * line.text.len() } else { 90 };
        format!("{name} | {}", excerpt::printable(line.text.trim_ascii_end(), width))
    }));
    if rows.is_empty() { "(no messages)".into() } else { rows.join("\n") }
}

/// One direction of the dialogue, with the judge's own hold on each end.
struct Channel {
    /// The pipe that the speaker writes.
    source: PathBuf,
    /// The pipe that the listener reads: the same, unless the channel is recorded.
    sink: PathBuf,
    writer: File,
    reader: File,
}

impl Channel {
    fn new(path: PathBuf) -> io::Result<Self> {
        fs::remove_file(&path).ok();
        let (reader, writer) = unix::open_new_fifo(&path)?;
        Ok(Channel { source: path.clone(), sink: path, writer, reader })
    }

    /// Puts a thread between the two sides, which makes a query take several times as long.
    fn recorded(self, recorder: &Recorder, speaker: Speaker) -> io::Result<Self> {
        let Channel { sink, writer: mut to, reader, .. } =
            Channel::new(self.sink.with_extension("recorded"))?;
        let mut from = recorder.listen(speaker, self.reader);
        thread::spawn(move || io::copy(&mut from, &mut to));
        Ok(Channel { source: self.source, sink, writer: self.writer, reader })
    }
}

/// Reads what a program that has ended was still being sent, up to the limit on output.
fn drain(reader: File) -> bool {
    let drained = io::copy(&mut reader.take(OUTPUT_LIMIT_BYTES + 1), &mut io::sink());
    drained.is_ok_and(|bytes| bytes <= OUTPUT_LIMIT_BYTES)
}

fn channels(launcher: &Launcher) -> io::Result<(Channel, Channel)> {
    Ok((Channel::new(launcher.scratch("queries"))?, Channel::new(launcher.scratch("replies"))?))
}

fn start_solution(runner: &CaseRunner, queries: &Channel, replies: &Channel) -> Result {
    let launch =
        runner.solution_launch(&replies.sink, &queries.source, runner.launcher.empty_folder()?);
    runner.launcher.start(launch)?;
    runner.launcher.await_start().map(drop).map_err(Rejection::fatal)
}

/// Once the interactor has its verdict, the solution is stopped if it has no say in that.
fn let_solution_end(launcher: &Launcher, is_decided: bool, queries: File) -> io::Result<()> {
    if is_decided || !drain(queries) {
        launcher.stop()?;
    }
    Ok(())
}

fn decides(verdict: &Result<Step>, saw_the_end: bool) -> bool {
    verdict.as_ref().is_err_and(|it| !saw_the_end || it.verdict == Verdict::Fail)
}

/// The spec's own process reads and writes the pipes, and records as it goes.
fn with_function(runner: &CaseRunner, time: Duration) -> Result<Conversation> {
    let (launcher, (queries, replies)) = (&runner.launcher, channels(&runner.launcher)?);
    let request = Request::Interact {
        input: runner.pass_input().into(),
        queries: queries.sink.clone(),
        replies: replies.source.clone(),
        keeps_all: runner.context.shows_whole(),
    };
    let mut call = runner.context.judge.helpers.begin(ROLE, time, request)?;
    call.answer::<()>()?;
    start_solution(runner, &queries, &replies)?;
    // A function's write to a closed pipe does no harm.
    drop((queries.writer, replies));

    let (verdict, saw_the_end, transcript) = match call.last_answer() {
        Ok(Interaction { result, transcript, saw_the_end }) => {
            let step =
                |next: Option<String>| next.map_or(Step::Done(None), |it| Step::Again(it.into()));
            (result.map(step), saw_the_end, Some(transcript))
        }
        Err(failure) => (Err(failure), false, None),
    };
    let has_flooded = transcript.as_ref().is_some_and(|it| it.solution_bytes > OUTPUT_LIMIT_BYTES);
    let_solution_end(launcher, has_flooded || decides(&verdict, saw_the_end), queries.reader)?;
    let solution = launcher.finish().map_err(Rejection::fatal)?;
    Ok(Conversation { verdict, saw_the_end, outlasted: false, solution, transcript })
}

fn with_program(
    runner: &mut CaseRunner,
    program: &ExternalProgram,
    time: Duration,
) -> Result<Conversation> {
    let second = runner.second_launcher.take().map_or_else(Launcher::new, Ok)?;
    let (mut queries, mut replies) = channels(&runner.launcher)?;
    let recorder = runner.log.is_rerun.then(|| Recorder::new(runner.context.shows_whole()));
    if let Some(recorder) = &recorder {
        queries = queries.recorded(recorder, Speaker::Solution)?;
        replies = replies.recorded(recorder, Speaker::Judge)?;
    }
    let call = Call::new(ROLE, program, runner, time);
    let launch = call.launch(&runner.files.answer, &queries.sink, &replies.source)?;
    // A tester's score may be anywhere in a long stderr, of which a run keeps only the ends.
    let stderr = (program.protocol == Protocol::ContestTools).then(|| second.scratch("stderr"));
    let launch = match stderr {
        Some(_) => contest_tools::tester(runner, &program.program, launch),
        None => launch,
    };
    second.start(Launch {
        stderr: stderr.clone(),
        folder: Some(second.empty_folder()?),
        ..launch
    })?;
    let interactor = second.await_start()?;
    start_solution(runner, &queries, &replies)?;
    drop(replies.writer);

    let (launcher, has_ended, may_see_the_end) =
        (&runner.launcher, AtomicBool::new(false), AtomicBool::new(false));
    let follow_solution = || {
        let solution = launcher.finish();
        thread::spawn(|| drain(replies.reader));
        let ending = solution.as_ref().map_or(&Ending::WallLimit, |run| &run.ending);
        if *ending != Ending::Exit(0) {
            // What the solution sent before it failed may deserve a rejection, which is the cause.
            within_grace(|| has_ended.load(SeqCst) || unix::is_waiting(interactor));
        }
        may_see_the_end.store(!has_ended.load(SeqCst), SeqCst);
        drop(queries.writer);
        let is_over_limit = !matches!(ending, Ending::Exit(_) | Ending::Signal(_));
        let outlasted = is_over_limit && !within_grace(|| has_ended.load(SeqCst));
        if outlasted {
            second.stop()?;
        }
        solution.map(|solution| (solution, outlasted))
    };
    let mut remark = Default::default();
    let (verdict, saw_the_end, followed) = thread::scope(|scope| {
        let follower = scope.spawn(follow_solution);
        let run = second.finish();
        let saw_the_end = may_see_the_end.load(SeqCst);
        has_ended.store(true, SeqCst);
        let verdict = run.map_err(Rejection::from).and_then(|mut run| {
            if let Some(file) = &stderr {
                run.stderr = whole_text(file)?;
                contest_tools::require_connection(runner, &run.stderr)?;
            }
            call.verdict(&run, "", &mut remark)
        });
        let ended = let_solution_end(launcher, decides(&verdict, saw_the_end), queries.reader);
        (verdict, saw_the_end, ended.and(follower.join().expect("it does not panic")))
    });
    let (solution, outlasted) = followed.map_err(Rejection::fatal)?;
    (runner.log.remark, runner.second_launcher) = (remark, Some(second));
    let transcript = recorder.map(|recorder| recorder.transcript());
    Ok(Conversation { verdict, saw_the_end, outlasted, solution, transcript })
}

fn whole_text(file: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

/// Waits until something holds, and tells whether it came to.
fn within_grace(holds: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + GRACE;
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
