//! The answer that a case is held to: a stored one, or the brute force's.

use super::external::describe_failure;
use super::state::CaseRunner;
use crate::plain_text;
use crate::programs::BruteForce;
use judge::helper::Request;
use judge::{Rejection, Result};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};
use system::{Ending, Launch, Limits};

const ROLE: &str = "brute force";

/// Where a case gets its answer. A problem with no brute force gets none from one.
#[derive(Clone, Copy)]
pub enum AnswerSource<'a> {
    Stored(&'a Path),
    /// One that is too slow is FAIL.
    BruteForce,
    /// One that takes longer than this leaves the case with no answer.
    BruteForceWithin(Duration),
    Nothing,
}

/// Fills `files.answer`, with nothing if there is no answer.
pub fn prepare(runner: &mut CaseRunner, source: AnswerSource) -> Result {
    let (timeout, answer) = (runner.context.judge.spec.timeout, runner.files.answer.clone());
    let started = Instant::now();
    match (source, runner.context.brute_force) {
        (AnswerSource::Stored(stored), _) => plain_text::copy_as_plain_text(stored, &answer)?,
        (AnswerSource::Nothing, _) | (_, None) => return Ok(fs::write(answer, "")?),
        (AnswerSource::BruteForce, Some(brute_force)) => compute(runner, brute_force, timeout)?,
        (AnswerSource::BruteForceWithin(time), Some(brute_force)) => {
            match compute(runner, brute_force, time.min(timeout)) {
                Err(rejection) if rejection.is_hang => {
                    runner.log.is_brute_force_slow = true;
                    runner.log.brute_force_time = started.elapsed();
                    return Ok(fs::write(answer, "")?);
                }
                result => result?,
            }
        }
    }
    runner.log.has_answer = true;
    runner.log.is_answer_computed = !matches!(source, AnswerSource::Stored(_));
    runner.log.brute_force_time = started.elapsed();
    Ok(())
}

fn compute(runner: &mut CaseRunner, brute_force: &BruteForce, timeout: Duration) -> Result {
    let (input, answer) = (runner.files.input.clone(), runner.files.answer.clone());
    match brute_force {
        BruteForce::Program(program) => run_program(runner, program, timeout),
        BruteForce::Function => {
            runner.context.judge.helpers.call(ROLE, timeout, Request::BruteForce { input, answer })
        }
    }
}

/// Blames a wrong answer on a brute-force program that printed nothing where the solution did. An
/// empty line is an answer.
pub fn suspect_silence(runner: &CaseRunner) -> Result {
    let is_program = matches!(runner.context.brute_force, Some(BruteForce::Program(_)));
    let is_silent = runner.files.answer.metadata()?.len() == 0;
    if is_program && is_silent && !fs::read(&runner.files.output)?.trim_ascii().is_empty() {
        return Err(Rejection::fail(
            "the brute force printed nothing and the solution did, so the brute force is the suspect: does it use files in place of stdin and stdout?",
        ));
    }
    Ok(())
}

/// A brute force may use the problem's named files, or stdin and stdout.
fn run_program(runner: &mut CaseRunner, program: &Path, timeout: Duration) -> Result {
    let folder = runner.folder_with_input()?;
    let written =
        runner.context.judge.problem.settings.output_file.as_ref().map(|name| folder.join(name));
    let stdout = runner.files.output.clone();
    let launch = Launch::new(program, &runner.files.input, &stdout, Limits::within(timeout));
    runner.launcher.start(Launch { folder: Some(folder), ..launch })?;
    let run = runner.launcher.finish()?;
    if run.ending != Ending::Exit(0) {
        return Err(describe_failure(ROLE, &run.ending, &run.stderr, timeout));
    }
    let output = written.filter(|file| file.is_file()).unwrap_or(stdout);
    plain_text::copy_as_plain_text(&output, &runner.files.answer)?;
    // A program may not notice that its answer was cut short.
    runner.files.room()?;
    Ok(fs::remove_file(output)?)
}
