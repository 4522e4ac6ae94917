//! Makes a failure smaller by every means that applies, and then reports and saves it.
//!
//! A saved case must be one that a right solution passes. So the best input is only ever replaced by
//! one that is known to be whole: the generator has made it, the format has read it, or runs of the
//! solution [vouch for it](Split::isolate). Its answer is the brute force's, which has passed the
//! samples, or else a stored one, cut only where that is certain.

use super::choices::{self, Drawn};
use crate::generate;
use crate::multi_test::{self, QUICKLY, Split};
use crate::report::{self, print};
use crate::runner::{AnswerSource, CaseRunner, Trial};
use crate::validator::Validator;
use anyhow::Context;
use indicatif::ProgressBar;
use input_format::{Candidate, Format};
use judge::helper::{Randomness, Verdict};
use std::fs;
use std::time::{Duration, Instant};
use system::unix::is_interrupted;
use workspace::cases;

pub struct Reducer<'r, 'a> {
    runner: &'r mut CaseRunner<'a>,
    validator: &'r Validator,
    pub best: Trial,
    found_bytes: usize,
    /// How many smaller inputs the validator has rejected.
    pub rejected: u32,
    budget: Duration,
    deadline: Instant,
    spinner: ProgressBar,
    /// What the report adds below the failure.
    pub notes: Vec<String>,
}

impl<'r, 'a> Reducer<'r, 'a> {
    pub fn new(
        runner: &'r mut CaseRunner<'a>,
        validator: &'r Validator,
        best: Trial,
        budget: Duration,
    ) -> Self {
        let (found_bytes, deadline) = (best.input.len(), Instant::now() + budget);
        let spinner = report::spinner(format!("shrinking {found_bytes} bytes"));
        Reducer {
            runner,
            validator,
            best,
            found_bytes,
            rejected: 0,
            budget,
            deadline,
            spinner,
            notes: Vec::new(),
        }
    }

    pub fn has_shrunk(&self) -> bool {
        self.best.input.len() < self.found_bytes
    }

    /// Whether a smaller input that has no stored answer could be seen to fail in the same way.
    pub fn can_judge_new_inputs(&mut self) -> bool {
        self.best.result.verdict != Verdict::WrongAnswer
            || self.runner.context.brute_force.is_some()
            || Trial::of(self.runner, self.best.input.clone(), None, AnswerSource::Nothing)
                .fails_like(&self.best.result)
    }

    /// Edits the choices that a spec's generator made.
    pub fn by_choices(&mut self, found: Randomness) {
        let (judge, file) = (self.runner.context.judge, self.runner.launcher.scratch("replayed"));
        let draw = |randomness| {
            fs::remove_file(&file).ok();
            let choices = generate::from_function(judge, randomness, &file, true).ok()?;
            Some(Drawn {
                text: fs::read_to_string(&file).ok()?,
                choices: choices.values,
                lists: choices.lists,
            })
        };
        let Some(found) = draw(found) else { return };
        let replay = |choices| draw(Randomness::Replay(choices));
        choices::shrink(found, self.deadline, replay, |input| {
            self.attempt(input.as_bytes()) == Candidate::Fails
        });
    }

    /// Removes elements and lowers values. Does nothing to an input that does not fit.
    pub fn by_format(&mut self, format: &Format) {
        let Ok(input) = format.read(&self.best.input) else { return };
        input.shrink(|candidate| self.attempt(candidate));
    }

    /// Leaves out whole tests.
    pub fn by_tests(&mut self) {
        let (deadline, restored) = (self.deadline, self.best.restore(self.runner));
        let Some(mut split) =
            restored.ok().and_then(|()| Split::of(self.runner, &self.best.result).ok())
        else {
            return;
        };
        match split.isolate(&self.best.result, &|| may_go_on(deadline)) {
            Ok((trial, tests)) if self.is_valid(&trial.input) => {
                let (number, count) = (split.failing + 1, split.log.count);
                if tests > 1 {
                    self.notes.push(format!(
                        "test {number} of {count} passes alone, so state from an earlier test is the likely cause"
                    ));
                }
                self.best = trial;
            }
            Ok(_) => {
                self.notes.push("no test was cut out, since the validator rejects it alone".into())
            }
            Err(why) => self.notes.push(why),
        }
    }

    fn is_valid(&mut self, input: &[u8]) -> bool {
        let is_valid = matches!(self.validator.objection(&self.runner.launcher, input), Ok(None));
        self.rejected += u32::from(!is_valid);
        is_valid
    }

    fn attempt(&mut self, input: &[u8]) -> Candidate {
        if !may_go_on(self.deadline) {
            return Candidate::OutOfTime;
        } else if !self.is_valid(input) {
            return Candidate::Passes;
        }
        let verdict = self.best.result.verdict;
        self.spinner.set_message(format!(
            "{verdict} on {} bytes; trying {}",
            self.best.input.len(),
            input.len()
        ));
        // A crash is one whatever the answer, which only an interactor may look at before it.
        let needs_answer =
            verdict == Verdict::WrongAnswer || self.runner.context.judge.spec.interactor.is_some();
        let trial = Trial::of(
            self.runner,
            input.into(),
            None,
            if needs_answer { QUICKLY } else { AnswerSource::Nothing },
        );
        if !trial.fails_like(&self.best.result) {
            return Candidate::Passes;
        }
        self.best = trial;
        Candidate::Fails
    }

    /// Prints the best input's row, as `name`, with the evidence and the notes. If it has no answer yet,
    /// it gets one from `answer`.
    pub fn report(&mut self, name: &str, answer: AnswerSource) {
        if self.best.answer.is_none() {
            self.best.answer = self.runner.answer_to(&self.best.input, answer);
        }
        let size = match self.has_shrunk() {
            true => format!("shrunk from {} to {} bytes", self.found_bytes, self.best.input.len()),
            false => format!("{} bytes", self.found_bytes),
        };
        let mut result = self.best.result.clone();
        if self.best.restore(self.runner).is_ok() {
            result = self.runner.with_evidence(name, result);
            multi_test::explain(self.runner, name, &mut result);
        }
        self.spinner.finish_and_clear();
        print(result.explained_row(&format!("{name}, {size}")));
        if is_interrupted() {
            print("shrinking was interrupted");
        } else if Instant::now() > self.deadline && self.has_shrunk() {
            print(format_args!("shrinking stopped after {:?}", self.budget));
        }
        self.notes.iter().for_each(print);
    }

    /// Stores the best input under a name that starts with `stem`, and says so.
    pub fn save(&self, stem: &str) -> anyhow::Result<()> {
        let Trial { input, answer, result, .. } = &self.best;
        let is_too_large =
            answer.is_none() && result.is_final && !stem.starts_with(cases::LIMITS_ONLY);
        let stem = if is_too_large { &format!("{}/{stem}", cases::LIMITS_ONLY) } else { stem };
        let saved =
            cases::save(&self.runner.context.judge.problem.folder, stem, input, answer.as_deref());
        print(format_args!("saved as {}", saved.context("the case cannot be saved")?.display()));
        Ok(())
    }
}

fn may_go_on(deadline: Instant) -> bool {
    Instant::now() < deadline && !is_interrupted()
}
