//! One run of a hunt: an input is made, and judged.

use crate::draw::{Draw, Drawn};
use crate::guard::guarded;
use crate::hooks::GenerateFn;
use crate::process::{Ending, Launch, Limits};
use crate::referee::{Referee, describe_failure};
use crate::report::Ruling;
use crate::verdict::{Rejection, Result};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// An input, and what came of it.
pub struct Trial {
    pub input: Vec<u8>,
    pub ruling: Ruling,
    /// Kept only for a failure.
    pub answer: Vec<u8>,
}

impl Trial {
    pub fn of(referee: &mut Referee, input: Vec<u8>) -> Self {
        let mut trial = Trial { input, ruling: Ruling::accepted(None), answer: Vec::new() };
        trial.ruling = trial.judge(referee).unwrap_or_else(Ruling::from);
        trial
    }

    /// For a run whose generator failed.
    pub fn with_no_input(rejection: Rejection) -> Self {
        Trial { input: Vec::new(), ruling: rejection.into(), answer: Vec::new() }
    }

    fn judge(&mut self, referee: &mut Referee) -> Result<Ruling> {
        fs::write(referee.next_input(), &self.input)?;
        let ruling = referee.judge("stress", None);
        if ruling.verdict.is_failure() && ruling.usage.is_some() {
            self.answer = referee.answer()?;
        }
        Ok(ruling)
    }
}

pub fn from_function(
    generate: &Arc<GenerateFn>,
    patience: Duration,
    mut draw: Draw,
) -> Result<Drawn> {
    let generate = generate.clone();
    guarded("generator", patience, move || {
        let text = generate(&mut draw);
        Ok(draw.finish(text))
    })
}

pub fn from_program(
    referee: &mut Referee,
    program: &Path,
    patience: Duration,
    seed: u64,
) -> Result<Vec<u8>> {
    let stdout = referee.launcher().scratch("generated");
    fs::remove_file(&stdout).ok();
    let run = referee.launcher().run_apart(Launch {
        program: program.into(),
        arguments: vec![seed.to_string().into()],
        stdin: "/dev/null".into(),
        stdout: stdout.clone(),
        limits: Limits::within(patience),
    })?;
    if run.ending != Ending::Exit(0) {
        let role = format!("generator, given the seed {seed},");
        return Err(describe_failure(&role, &run.ending, &run.stderr, patience));
    }
    // As it will be read once it is saved as a case.
    let input = referee.next_input();
    crate::cases::copy_as_plain_text(&stdout, input)?;
    Ok(fs::read(input)?)
}
