//! Shrinks a case that the problem already has.

use super::reduce::Reducer;
use super::{BRUTE_FORCES, FITS, TIME_BUDGET};
use crate::format_file;
use crate::job::{JobResult, Outcome};
use crate::multi_test::QUICKLY;
use crate::process::{defer_interrupts, is_interrupted};
use crate::report::{self, print};
use crate::runner::{CaseRunner, Context, Trial};
use crate::selection::{exact_name_first, list, no_cases, select};
use anyhow::{Result, anyhow};
use std::fs;

/// Ctrl-C ends the search, and what it has found is still saved.
pub fn shrink_case(context: Context) -> Result<JobResult> {
    defer_interrupts(|| {
        let stored = list(context)?;
        let mut cases = select(context, &stored)?;
        exact_name_first(context, &mut cases);
        let (mut runner, bar) =
            (CaseRunner::new(context)?, report::progress(&context.job.label, cases.len() as u64));
        for case in cases.iter().take_while(|_| !is_interrupted()) {
            case.write_input(&mut runner).map_err(|failure| anyhow!(failure.reason))?;
            let input = fs::read(&runner.files.input)?;
            let answer = case.prepare(&mut runner);
            let trial = Trial::of(&mut runner, input, None, answer);
            if trial.result.verdict.is_failure() {
                drop(bar);
                return shrink(&mut runner, case.name(), trial);
            }
            bar.inc(1);
        }
        let summary = format!(
            "{}: none of the {} cases fails, so there is nothing to shrink",
            context.job.label,
            bar.position()
        );
        Ok(if cases.is_empty() {
            no_cases(context)
        } else {
            JobResult::new(Outcome::NothingToJudge, summary)
        })
    })
}

fn shrink(runner: &mut CaseRunner, name: &str, failure: Trial) -> Result<JobResult> {
    let done = |outcome| Ok(JobResult::new(outcome, String::new()));
    if !failure.is_the_solutions() {
        print(runner.with_evidence(name, failure.result).explained_row(name));
        return done(Outcome::Failed);
    }
    let format = format_file::read(&runner.context.job.folder)?;
    let objection = crate::input_validator::objection(runner, &failure.input)
        .map_err(|failure| anyhow!(failure.reason))?;
    let mut reducer = Reducer::new(runner, failure, TIME_BUDGET);
    reducer.notes.extend(objection.map(|why| {
        format!("the validator rejects {name}, so that case may be the mistake: {why}")
    }));
    let mismatch = format.as_ref().and_then(|format| format.read(&reducer.best.input).err());
    reducer.by_tests();
    let note = match (&format, mismatch) {
        (None, _) => {
            "to shrink a test itself, describe the input in format.txt; see docs/format.md".into()
        }
        (_, Some(mismatch)) => {
            format!("{name} does not fit the format, so that was not used:\n  {mismatch}")
        }
        _ if !reducer.can_judge_new_inputs() => {
            format!("to shrink a wrong answer by the format, give BRUTE=, or write {BRUTE_FORCES}")
        }
        (Some(format), None) => {
            reducer.by_format(format);
            FITS.into()
        }
    };
    reducer.notes.push(note);
    reducer.report(name, QUICKLY);
    if reducer.rejected > 0 {
        print(format_args!("the validator rejected {} smaller inputs", reducer.rejected));
    }
    if !reducer.has_shrunk() {
        print("no smaller input was found that fails, so nothing was saved");
        return done(Outcome::Failed);
    }
    reducer.save("shrunk");
    done(Outcome::Passed)
}
