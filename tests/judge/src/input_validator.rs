//! A problem's program for the guarantees that a format cannot express.

use crate::excerpt;
use crate::process::{Ending, Launch, Limits};
use crate::runner::{CaseRunner, describe_failure};
use crate::verdict::Result;
use std::fs;

/// Why the validator rejects an input. With no validator, every input is valid.
pub fn objection(runner: &mut CaseRunner, input: &[u8]) -> Result<Option<String>> {
    let hooks = runner.context.hooks;
    let Some(program) = hooks.input_validator.clone() else { return Ok(None) };
    let stdin = runner.launcher.scratch("to-validate");
    fs::remove_file(&stdin).ok();
    fs::write(&stdin, input)?;
    let (stdout, limits) = ("/dev/null".into(), Limits::within(hooks.timeout));
    let run = runner.launcher.run_apart(Launch {
        program,
        arguments: Vec::new(),
        stdin,
        stdout,
        limits,
    })?;
    let rejection =
        |how| Ok(Some(format!("{how}\n{}", excerpt::message(&run.stderr)).trim_end().into()));
    match &run.ending {
        Ending::Exit(0 | 42) => Ok(None),
        Ending::Exit(code) => rejection(format!("exit code {code}")),
        // A failed `assert` in C++ aborts.
        Ending::Signal(signal) => rejection(format!("killed by {signal}")),
        ending => Err(describe_failure("validator", ending, &run.stderr, hooks.timeout)),
    }
}
