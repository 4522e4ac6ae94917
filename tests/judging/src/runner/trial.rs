//! An input that no file holds yet, and its verdict.

use super::answer::AnswerSource;
use super::state::{CaseLog, CaseRunner};
use crate::rows::CaseResult;
use judge::helper::Verdict;
use judge::{Rejection, Result};
use std::{fs, io};

/// An input, and what came of it.
#[derive(Clone)]
pub struct Trial {
    pub input: Vec<u8>,
    pub result: CaseResult,
    /// What a failure was held to, if to anything.
    pub answer: Option<Vec<u8>>,
    /// Kept only for a wrong answer or a crash.
    output: Vec<u8>,
    log: CaseLog,
}

impl Trial {
    /// Holds the solution to `answer` if there is one, and else to that from `otherwise`.
    pub fn of(
        runner: &mut CaseRunner,
        input: Vec<u8>,
        answer: Option<&[u8]>,
        otherwise: AnswerSource,
    ) -> Self {
        let mut trial = Trial::new(input, CaseResult::accepted(None));
        trial.result = trial.judge(runner, answer, otherwise).unwrap_or_else(CaseResult::from);
        trial
    }

    /// For a run whose generator failed.
    pub fn with_no_input(rejection: Rejection) -> Self {
        Trial::new(Vec::new(), rejection.into())
    }

    fn new(input: Vec<u8>, result: CaseResult) -> Self {
        Trial { input, result, answer: None, output: Vec::new(), log: CaseLog::default() }
    }

    /// Whether it failed, and by no fault of the spec.
    pub fn is_the_solutions(&self) -> bool {
        self.result.verdict.blames_the_solution()
    }

    /// Whether it has the verdict of `other` and, for a crash, the same exit code or signal.
    pub fn fails_like(&self, other: &CaseResult) -> bool {
        self.result.verdict == other.verdict
            && (other.verdict != Verdict::RuntimeError || self.result.reason == other.reason)
    }

    /// Leaves a runner as if it had just judged this failure.
    pub fn restore(&self, runner: &mut CaseRunner) -> io::Result<()> {
        fs::write(runner.next_input(), &self.input)?;
        fs::write(&runner.files.output, &self.output)?;
        fs::write(&runner.files.answer, self.answer.as_deref().unwrap_or_default())?;
        runner.log = CaseLog { has_answer: self.answer.is_some(), ..self.log.clone() };
        Ok(())
    }

    fn judge(
        &mut self,
        runner: &mut CaseRunner,
        answer: Option<&[u8]>,
        otherwise: AnswerSource,
    ) -> Result<CaseResult> {
        fs::write(runner.next_input(), &self.input)?;
        let stored = runner.launcher.scratch("given-answer");
        answer.map(|answer| fs::write(&stored, answer)).transpose()?;
        let result = runner.verdict(answer.map_or(otherwise, |_| AnswerSource::Stored(&stored)));
        if result.verdict.is_failure() {
            self.log = runner.log.clone();
            self.answer =
                runner.log.has_answer.then(|| fs::read(&runner.files.answer)).transpose()?;
            if !result.is_final {
                self.output = fs::read(&runner.files.output).unwrap_or_default();
            }
        }
        Ok(result)
    }
}
