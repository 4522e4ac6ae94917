//! One run of a stress run: an input is made, and judged.

use crate::draw::{Draw, Drawn};
use crate::guard::guarded;
use crate::hooks::GenerateFn;
use crate::process::{Ending, Launch, Limits};
use crate::report::CaseResult;
use crate::runner::{CaseRunner, describe_failure};
use crate::verdict::{Rejection, Result};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// An input, and what came of it.
pub struct Trial {
    pub input: Vec<u8>,
    pub result: CaseResult,
    /// Kept only for a failure.
    pub answer: Vec<u8>,
}

impl Trial {
    pub fn of(runner: &mut CaseRunner, input: Vec<u8>) -> Self {
        let mut trial = Trial { input, result: CaseResult::accepted(None), answer: Vec::new() };
        trial.result = trial.judge(runner).unwrap_or_else(CaseResult::from);
        trial
    }

    /// For a run whose generator failed.
    pub fn with_no_input(rejection: Rejection) -> Self {
        Trial { input: Vec::new(), result: rejection.into(), answer: Vec::new() }
    }

    fn judge(&mut self, runner: &mut CaseRunner) -> Result<CaseResult> {
        fs::write(runner.next_input(), &self.input)?;
        let result = runner.judge("stress", None);
        if result.verdict.is_failure() && result.usage.is_some() {
            self.answer = runner.answer()?;
        }
        Ok(result)
    }
}

pub fn from_function(
    generate: &Arc<GenerateFn>,
    timeout: Duration,
    mut draw: Draw,
) -> Result<Drawn> {
    let generate = generate.clone();
    guarded("generator", timeout, move || {
        let text = generate(&mut draw);
        Ok(draw.finish(text))
    })
}

pub fn from_program(
    runner: &mut CaseRunner,
    program: &Path,
    timeout: Duration,
    seed: u64,
) -> Result<Vec<u8>> {
    let stdout = runner.launcher.scratch("generated");
    fs::remove_file(&stdout).ok();
    let run = runner.launcher.run_apart(Launch {
        program: program.into(),
        arguments: vec![seed.to_string().into()],
        stdin: "/dev/null".into(),
        stdout: stdout.clone(),
        limits: Limits::within(timeout),
    })?;
    if run.ending != Ending::Exit(0) {
        let role = format!("generator, given the seed {seed},");
        return Err(describe_failure(&role, &run.ending, &run.stderr, timeout));
    }
    // As it will be read once it is saved as a case.
    let input = runner.next_input();
    crate::cases::copy_as_plain_text(&stdout, input)?;
    Ok(fs::read(input)?)
}
