//! Judges one program on one input, in one pass or more.

mod answer;
mod check;
pub mod contest_tools;
mod evidence;
mod external;
mod hints;
mod interaction;
mod state;
mod trial;

pub use answer::AnswerSource;
pub use evidence::{places, shown_or_kept};
pub use trial::Trial;

pub use external::describe_failure;
pub use state::{CaseRunner, Context, Detail, Origin, Submission};

use crate::rows::CaseResult;
use judge::helper::Verdict;
use judge::helper::{Interactor, Points, Protocol};
use judge::{Rejection, Result};
use state::Step;
use std::fs;
use std::path::Path;
use system::Ending;

/// A validator that asks for more passes than this is taken to be stuck.
const MOST_PASSES: usize = 100;

impl CaseRunner<'_> {
    /// Makes way for the next case, and gives the path for its input.
    pub fn next_input(&self) -> &Path {
        self.files.clear();
        &self.files.input
    }

    /// Judges the solution on the input, which is called `name`, and gathers what a report shows.
    pub fn judge(&mut self, name: &str, answer: AnswerSource) -> CaseResult {
        let result = self.verdict(answer);
        self.with_evidence(name, result)
    }

    /// Adds what a report shows to the result of the last case.
    pub fn with_evidence(&mut self, name: &str, mut result: CaseResult) -> CaseResult {
        let wants_dialogue = result.verdict.is_failure() || self.context.shows_whole();
        if wants_dialogue && self.lacks_dialogue() {
            self.log.dialogue =
                self.rerun().1.dialogue.map(|dialogue| format!("(from a second run)\n{dialogue}"));
        }
        if let Err(error) = evidence::gather(self, name, &mut result) {
            result.remarks.push(format!("the files of this case cannot be shown: {error}"));
        }
        let is_in_a_library = self.context.submission.origin == Origin::Crate
            && !result.panic.is_empty()
            && !result.panic.contains(&format!("{}/src/", self.context.judge.problem.path));
        if result.verdict == Verdict::RuntimeError
            && (is_in_a_library || self.context.shows_whole())
        {
            self.rerun().0.ok();
            result.remarks.extend(evidence::own_frames(self));
        }
        result
    }

    /// Whether the solution has talked to an external interactor, which is not recorded at first.
    fn lacks_dialogue(&self) -> bool {
        matches!(self.context.judge.spec.interactor, Some(Interactor::External(_)))
            && self.log.usage.is_some()
            && self.log.dialogue.is_none()
    }

    /// Runs the last case again, for what would have slowed the run that decides.
    fn rerun(&mut self) -> (Result<Points>, state::CaseLog) {
        let fresh = state::CaseLog {
            is_rerun: true,
            has_answer: self.log.has_answer,
            ..Default::default()
        };
        let deciding = std::mem::replace(&mut self.log, fresh);
        (run_passes(self), std::mem::replace(&mut self.log, deciding))
    }

    /// What the brute force says to an input, if it has an answer.
    pub fn answer_to(&mut self, input: &[u8], source: AnswerSource) -> Option<Vec<u8>> {
        self.log = state::CaseLog::default();
        fs::write(self.next_input(), input).ok()?;
        answer::prepare(self, source).ok().filter(|()| self.log.has_answer)?;
        fs::read(&self.files.answer).ok()
    }

    /// Why the checker would reject an `output` to the last input, given this `answer`.
    pub fn objection_to(
        &mut self,
        output: &[u8],
        answer: &[u8],
    ) -> std::io::Result<Option<String>> {
        fs::write(&self.files.output, output)?;
        fs::write(&self.files.answer, answer)?;
        (self.log.has_answer, self.log.pass) = (true, 1);
        self.files.forget_feedback();
        Ok(check::output(self).err().filter(|it| it.verdict.is_failure()).map(|it| it.reason))
    }

    /// Judges the solution on the input, and gathers nothing.
    pub fn verdict(&mut self, answer: AnswerSource) -> CaseResult {
        let mut result = self.verdict_within_limits(answer);
        if result.verdict != Verdict::TimeLimit || self.context.submission.time_limit.is_some() {
            return result;
        }
        let is_known = self.context.judge.settle_time_limit();
        if self.context.limits().cpu > self.limits.cpu {
            self.limits = self.context.limits();
            return self.verdict(answer);
        } else if !is_known {
            result.reason += &format!("\n{}", crate::time_limit::ASSUMED);
        }
        result
    }

    fn verdict_within_limits(&mut self, answer: AnswerSource) -> CaseResult {
        self.log = state::CaseLog::default();
        let mut points = answer::prepare(self, answer).and_then(|()| run_passes(self));
        if points.is_err() && self.log.ending == Some(Ending::WallLimit) && self.lacks_dialogue() {
            // Only the dialogue tells who kept whom waiting.
            let (again, log) = self.rerun();
            if log.ending == self.log.ending && again.is_err() {
                (points, self.log.dialogue) = (again, log.dialogue);
            }
        }
        let points = points.map_err(|rejection| match rejection.verdict {
            Verdict::WrongAnswer if self.log.is_answer_computed => {
                answer::suspect_silence(self).err().unwrap_or(rejection)
            }
            _ => rejection,
        });
        // Output that the disk had no room for is nobody's wrong answer.
        let points = points.map_err(|rejection| self.files.room().err().unwrap_or(rejection));
        let result = points.map_or_else(CaseResult::from, CaseResult::accepted);
        let state::CaseLog { usage, stderr_bytes, .. } = self.log;
        let are_points_a_fraction = self.log.remark.are_points_a_fraction;
        let differs = result.verdict == Verdict::NotJudged && self.log.has_answer;
        CaseResult { differs, usage, stderr_bytes, are_points_a_fraction, ..result }
    }
}

fn run_passes(runner: &mut CaseRunner) -> Result<Points> {
    runner.files.forget_feedback();
    for pass in 1..=MOST_PASSES {
        runner.log.pass = pass;
        match run_one_pass(runner)? {
            Step::Again(input) => {
                runner.log.later_input = crate::excerpt::first_lines(&input, input.len() as u64);
                fs::write(&runner.files.later_input, input)?;
            }
            Step::Done(Some(points)) if !points.is_finite() => {
                return Err(Rejection::fail(format!("the checker gave {points} points")));
            }
            Step::Done(Some(0.0)) if !may_score_zero(runner.context) => {
                return Err(Rejection::wrong(format!("0 points\n{}", runner.log.remark.message)));
            }
            Step::Done(points) => return Ok(points),
        }
    }
    Err(Rejection::fatal(format!("the spec asks for more than {MOST_PASSES} passes")))
}

/// Elsewhere, no points is how a checker rejects. A Kattis validator gives a verdict as well.
fn may_score_zero(Context { judge, .. }: Context) -> bool {
    judge.is_heuristic() || judge.external(Protocol::Kattis).is_some()
}

fn run_one_pass(runner: &mut CaseRunner) -> Result<Step> {
    let spec = &runner.context.judge.spec;
    let Some(interactor) = &spec.interactor else {
        runner.run_solution()?;
        return check::output(runner);
    };
    let step = interaction::interact(runner, interactor)?;
    let has_log =
        matches!(interactor, Interactor::External(it) if it.protocol == Protocol::Testlib);
    if !has_log || spec.checker.is_none() {
        return Ok(step);
    }
    let remark = runner.log.remark.clone();
    Ok(match (step, check::output(runner)?) {
        // Either may give points, and the fewer count.
        (Step::Done(Some(own)), Step::Done(checked))
            if checked.is_none_or(|checked| own < checked) =>
        {
            runner.log.remark = remark;
            Step::Done(Some(own))
        }
        (_, checked) => checked,
    })
}
