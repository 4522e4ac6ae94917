//! The answer that a case is held to: a stored one, or the brute force's.

use super::bench::{Bench, named};
use super::external::describe_failure;
use crate::cases;
use crate::guard::guarded;
use crate::hooks::BruteForce;
use crate::process::{Ending, Launch, Limits};
use crate::reader::{Reader, Role};
use crate::verdict::{Rejection, Result};
use std::fs;
use std::path::Path;

const ROLE: &str = "brute force";

/// Fills `files.answer`, with nothing if there is no answer.
pub fn prepare(bench: &mut Bench, stored: Option<&Path>) -> Result {
    let (hooks, answer) = (bench.brief.hooks, bench.files.answer.clone());
    match (stored, &hooks.brute_force) {
        (Some(stored), _) => cases::copy_as_plain_text(stored, &answer)?,
        (None, Some(BruteForce::Function(solve))) => {
            let (solve, mut input) =
                (solve.clone(), Reader::open(Role::Input, &bench.files.input)?);
            let text = guarded(ROLE, hooks.patience, move || {
                // Whatever it objects to, the solution has had no part in it.
                solve(&mut input).map_err(|rejection| Rejection::fail(rejection.reason))
            })?;
            let ending = if text.ends_with('\n') { "" } else { "\n" };
            fs::write(answer, text + ending)?;
        }
        (None, Some(BruteForce::Program(program))) => run_program(bench, program)?,
        (None, None) => return Ok(fs::write(answer, "")?),
    }
    bench.trace.has_answer = true;
    Ok(())
}

/// A brute force may use the problem's named files, or stdin and stdout.
fn run_program(bench: &mut Bench, program: &Path) -> Result {
    let patience = bench.brief.hooks.patience;
    let around = bench.folder_with_input()?;
    let written = named(&around, &bench.brief.settings.output_file);
    let stdout = bench.files.output.clone();
    let launch = Launch {
        program: program.into(),
        arguments: Vec::new(),
        stdin: bench.files.input.clone(),
        stdout: stdout.clone(),
        limits: Limits::within(patience),
    };
    bench.launcher.start_in(launch, around)?;
    let run = bench.launcher.finish()?;
    if run.ending != Ending::Exit(0) {
        return Err(describe_failure(ROLE, &run.ending, &run.stderr, patience));
    }
    let output = written.filter(|file| file.is_file()).unwrap_or(stdout);
    cases::copy_as_plain_text(&output, &bench.files.answer)?;
    // A program may not notice that its answer was cut short.
    bench.files.room()?;
    Ok(fs::remove_file(output)?)
}
