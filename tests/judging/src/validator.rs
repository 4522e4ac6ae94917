//! A problem's program for the guarantees that a format cannot express.

use crate::excerpt;
use crate::programs;
use crate::rules::Judge;
use crate::runner::describe_failure;
use judge::Result;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;
use system::{Ending, Launch, Launcher, Limits};

/// With no program, every input is valid.
pub struct Validator {
    program: Option<PathBuf>,
    timeout: Duration,
}

impl Validator {
    pub fn of(judge: &Judge) -> anyhow::Result<Self> {
        Ok(Validator { program: programs::validator(judge)?, timeout: judge.spec.timeout })
    }

    pub fn exists(&self) -> bool {
        self.program.is_some()
    }

    /// Why it rejects an input.
    pub fn objection(&self, launcher: &Launcher, input: &[u8]) -> Result<Option<String>> {
        let Some(program) = &self.program else { return Ok(None) };
        let stdin = launcher.scratch("to-validate");
        fs::remove_file(&stdin).ok();
        fs::write(&stdin, input)?;
        let stdout = launcher.scratch("validated");
        fs::remove_file(&stdout).ok();
        let run = launcher.run_apart(Launch::new(
            program,
            stdin,
            &stdout,
            Limits::within(self.timeout),
        ))?;
        let rejection = |how| {
            let printed = String::from_utf8_lossy(&fs::read(&stdout)?).into_owned() + &run.stderr;
            Ok(Some(format!("{how}\n{}", excerpt::message(&printed)).trim_end().into()))
        };
        match &run.ending {
            Ending::Exit(0 | 42) => Ok(None),
            Ending::Exit(code) => rejection(format!("exit code {code}")),
            // A failed `assert` in C++ aborts.
            Ending::Signal(signal) => rejection(format!("killed by {signal}")),
            ending => Err(describe_failure("validator", ending, &run.stderr, self.timeout)),
        }
    }
}
