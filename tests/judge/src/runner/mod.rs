//! Judges one program on one input, in one pass or more.

mod answer;
mod check;
pub mod contest_tools;
mod evidence;
mod external;
mod hints;
mod interaction;
mod state;

pub use external::describe_failure;
pub use state::{CaseRunner, Context};

use crate::hooks::{Interactor, Points, Protocol};
use crate::mode::Kind;
use crate::report::CaseResult;
use crate::verdict::{Rejection, Result, Verdict};
use state::Step;
use std::path::Path;
use std::{fs, io};

/// A validator that asks for more passes than this is taken to be stuck.
const MOST_PASSES: usize = 100;

impl CaseRunner<'_> {
    /// Makes way for the next case, and gives the path for its input.
    pub fn next_input(&self) -> &Path {
        self.files.clear();
        &self.files.input
    }

    /// The answer that the last case was held to.
    pub fn answer(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.files.answer)
    }

    /// Judges the solution on the input, which is called `name`.
    pub fn judge(&mut self, name: &str, stored_answer: Option<&Path>) -> CaseResult {
        let runner = self;
        runner.log = state::CaseLog::default();
        let points = answer::prepare(runner, stored_answer).and_then(|()| run_passes(runner));
        let points = points.map_err(|rejection| match (rejection.verdict, stored_answer) {
            (Verdict::WrongAnswer, None) => {
                answer::suspect_silence(runner).err().unwrap_or(rejection)
            }
            _ => rejection,
        });
        // Output that the disk had no room for is nobody's wrong answer.
        let points = points.map_err(|rejection| runner.files.room().err().unwrap_or(rejection));
        let mut result = points.map_or_else(CaseResult::from, CaseResult::accepted);
        (result.usage, result.stderr_bytes) = (runner.log.usage, runner.log.stderr_bytes);
        if let Err(error) = evidence::gather(runner, name, &mut result) {
            result.details.push(format!("the files of this case cannot be shown: {error}"));
        }
        if result.verdict == Verdict::RuntimeError && runner.context.options.case.is_some() {
            // A backtrace takes time and memory, so the run that decides has none.
            runner.log = state::CaseLog { backtrace: true, ..state::CaseLog::default() };
            run_passes(runner).ok();
            result.details.extend(evidence::own_frames(runner));
        }
        result
    }
}

fn run_passes(runner: &mut CaseRunner) -> Result<Points> {
    runner.files.forget_feedback();
    for pass in 1..=MOST_PASSES {
        runner.log.pass = pass;
        match run_one_pass(runner)? {
            Step::Again(input) => fs::write(&runner.files.later_input, input)?,
            Step::Done(Some(points)) if !points.is_finite() => {
                return Err(Rejection::fail(format!("the checker gave {points} points")));
            }
            Step::Done(Some(0.0)) if !may_score_zero(runner.context) => {
                return Err(Rejection::wrong(format!("0 points\n{}", runner.log.remark)));
            }
            Step::Done(points) => return Ok(points),
        }
    }
    Err(Rejection::fatal(format!("the spec asks for more than {MOST_PASSES} passes")))
}

/// Elsewhere, no points is how a checker rejects. A Kattis validator gives a verdict as well.
fn may_score_zero(Context { hooks, kind, .. }: Context) -> bool {
    kind == Kind::Heuristic || hooks.validator(Protocol::Kattis).is_some()
}

fn run_one_pass(runner: &mut CaseRunner) -> Result<Step> {
    let hooks = runner.context.hooks;
    let Some(interactor) = &hooks.interactor else {
        runner.run_solution()?;
        return check::output(runner);
    };
    let step = interaction::interact(runner, interactor)?;
    let has_log =
        matches!(interactor, Interactor::External(it) if it.protocol == Protocol::Testlib);
    if has_log && hooks.checker.is_some() { check::output(runner) } else { Ok(step) }
}
