//! Runs the largest inputs of a format, one for each shape, with no brute force.

use super::reduce::Reducer;
use crate::generate;
use crate::report::{self, print};
use crate::runner::{AnswerSource, CaseRunner, Trial};
use crate::validator::Validator;
use anyhow::{Result, anyhow};
use input_format::{Format, Plan};
use std::time::Duration;
use workspace::cases::LIMITS_ONLY;

/// A crash may not need a large input at all, and this is long enough to see.
const SHRINK_BUDGET: Duration = Duration::from_secs(3);
/// An input that stays larger than this is kept at its full size, which is the better test of a fix.
const SMALL_BYTES: usize = 4096;

/// Tells whether all ran well. The first that did not is reported and saved.
pub fn run(
    runner: &mut CaseRunner,
    validator: &Validator,
    format: &Format,
    seed: u64,
) -> Result<bool> {
    let mut first_failure = None;
    for shape in format.shapes() {
        let name = format!("largest: {shape}");
        let spinner = report::spinner(name.clone());
        let input = generate::valid_input(
            runner.context.judge,
            &runner.launcher,
            validator,
            format,
            Plan::Largest(shape),
            seed,
        );
        let input =
            input.map_err(|error| anyhow!("{error}\nLARGEST=0 leaves out the largest inputs"))?;
        let trial = input.map(|input| Trial::of(runner, input, None, AnswerSource::Nothing));
        drop(spinner);
        match trial {
            None => print(format_args!(
                "not run {name}, since the validator rejected each input that was tried"
            )),
            Some(trial) if trial.result.verdict.is_failure() => {
                print(trial.result.plain_row(&name));
                first_failure.get_or_insert((shape, trial));
            }
            Some(trial) => print(trial.result.on_limits_only().plain_row(&name)),
        }
    }
    let Some((shape, failure)) = first_failure else { return Ok(true) };

    let is_the_solutions = failure.is_the_solutions();
    let mut reducer = Reducer::new(runner, validator, failure.clone(), SHRINK_BUDGET);
    if is_the_solutions && !failure.result.is_final {
        reducer.by_format(format);
        if reducer.best.input.len() > SMALL_BYTES {
            reducer.best = failure;
        }
    }
    reducer.notes.push(super::FITS.into());
    reducer.report(&format!("largest: {shape}"), AnswerSource::Nothing);
    if is_the_solutions {
        reducer.save(&format!("{LIMITS_ONLY}/{shape}"));
    }
    Ok(false)
}
