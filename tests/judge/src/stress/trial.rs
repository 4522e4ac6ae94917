//! One run of a stress test: an input, and its verdict.

use crate::report::CaseResult;
use crate::runner::CaseRunner;
use crate::verdict::{Rejection, Result};
use std::fs;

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
