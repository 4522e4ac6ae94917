//! Runs the largest inputs of a format, one for each shape, with no brute force.

use super::reduce::Reducer;
use crate::generate;
use crate::report::{self, Outcome, print};
use crate::rows::CaseResult;
use crate::rules::Judge;
use crate::runner::{AnswerSource, CaseRunner, Context, Submission, Trial};
use crate::validator::Validator;
use anyhow::{Result, anyhow};
use input_format::{Format, Plan};
use std::time::{Duration, Instant};
use system::Usage;
use system::unix::defer_interrupts;
use workspace::cases::LIMITS_ONLY;

/// A crash may not need a large input at all, and this is long enough to see.
const SHRINK_BUDGET: Duration = Duration::from_secs(3);
/// An input that stays larger than this is kept at its full size, which is the better test of a fix.
const SMALL_BYTES: usize = 4096;

/// Before a submission, the same files always meet the same inputs.
const SEED: u64 = 1;

/// What came of the largest inputs.
#[derive(Default)]
pub struct Tried {
    /// The shapes that passed, in rows of equal sizes.
    passed: Vec<(Vec<String>, CaseResult)>,
    /// Those for which the validator rejected each input.
    rejected: Vec<String>,
    /// How many there was no time for.
    untried: usize,
    /// The first that failed, with its sizes.
    failure: Option<(String, String, Trial)>,
}

/// Runs the largest inputs alone, for as long as the `deadline` allows, and reports on them.
pub fn try_largest(
    judge: &Judge,
    submission: &Submission,
    deadline: &dyn Fn() -> Option<Instant>,
) -> Result<Outcome> {
    let Some(format) = judge.format()?.filter(|_| judge.lacks_interactor("").is_none()) else {
        return Ok(Outcome::NothingToJudge);
    };
    let (validator, runner) =
        (&Validator::of(judge)?, &mut CaseRunner::new(Context::new(judge, submission, None))?);
    super::samples::check_inputs(runner, validator, Some(format))?;
    let tried = run(runner, validator, format, SEED, deadline)?;
    let has_run = !tried.passed.is_empty();
    Ok(match tried.report(runner, validator, format)? {
        false => Outcome::Failed,
        true if has_run => Outcome::Passed,
        true => Outcome::NothingToJudge,
    })
}

/// Prints nothing, and stops at a failure. With a `deadline`, it starts no run that would be likely to pass that.
pub fn run(
    runner: &mut CaseRunner,
    validator: &Validator,
    format: &Format,
    seed: u64,
    deadline: &dyn Fn() -> Option<Instant>,
) -> Result<Tried> {
    let (mut tried, mut longest) = (Tried::default(), None::<Duration>);
    for shape in format.shapes() {
        let (name, started) = (format.name_of(shape), Instant::now());
        if deadline().zip(longest).is_some_and(|(deadline, longest)| started + longest > deadline) {
            tried.untried += 1;
            continue;
        }
        let judge = runner.context.judge;
        let input = generate::valid_input(
            judge,
            &runner.launcher,
            validator,
            format,
            Plan::Largest(shape),
            seed,
        );
        let Some(input) =
            input.map_err(|error| anyhow!("{error}\nLARGEST=0 leaves out the largest inputs"))?
        else {
            tried.rejected.push(name);
            continue;
        };
        let sizes = if input.is_short {
            format!("{}, {}", input.sizes, generate::SHORT)
        } else {
            input.sizes
        };
        let trial = Trial::of(runner, input.text, None, AnswerSource::Nothing);
        if trial.result.verdict.is_failure() {
            tried.failure = Some((name, sizes, trial));
            break;
        }
        match tried.passed.iter_mut().find(|row| row.1.note == sizes) {
            Some((names, row)) => {
                names.push(name);
                row.usage = row.usage.into_iter().chain(trial.result.usage).reduce(Usage::max);
            }
            None => tried
                .passed
                .push((vec![name], CaseResult { note: sizes, ..trial.result.on_limits_only() })),
        }
        longest = longest.max(Some(started.elapsed()));
    }
    Ok(tried)
}

impl Tried {
    /// Prints the rows, and tells whether all ran well. A failure is shrunk and saved.
    pub fn report(
        self,
        runner: &mut CaseRunner,
        validator: &Validator,
        format: &Format,
    ) -> Result<bool> {
        for (names, row) in &self.passed {
            let others = if names.len() > 1 {
                format!(" and {} more", names.len() - 1)
            } else {
                String::new()
            };
            print(row.plain_row(&format!("largest: {}{others}", names[0])));
        }
        if !self.rejected.is_empty() {
            print(format_args!(
                "not run, since the validator rejected each input that was tried: {}",
                self.rejected.join(", ")
            ));
        }
        if self.untried > 0 {
            report::note(format_args!(
                "there was no time for {} more shapes; `make stress` runs all",
                self.untried
            ));
        }
        let Some((name, sizes, mut failure)) = self.failure else { return Ok(true) };
        failure.result.note = sizes;
        if !failure.is_the_solutions() {
            print(failure.result.explained_row(&format!("largest: {name}")));
            return Ok(false);
        }
        defer_interrupts(|| {
            let mut reducer = Reducer::new(runner, validator, failure.clone(), SHRINK_BUDGET);
            if !failure.result.is_final {
                reducer.by_format(format);
                if reducer.best.input.len() > SMALL_BYTES {
                    reducer.best = failure;
                }
            }
            reducer.notes.push(super::fits(format));
            reducer.report(&format!("largest: {name}"), AnswerSource::Nothing);
            reducer.save(&format!("{LIMITS_ONLY}/{name}")).map(|()| false)
        })
    }
}
