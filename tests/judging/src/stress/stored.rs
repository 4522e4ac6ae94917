//! Shrinks a case that the problem already has.

use super::reduce::Reducer;
use super::{BRUTE_FORCES, TIME_BUDGET, fits, samples};
use crate::multi_test::QUICKLY;
use crate::report::{self, Outcome, Summary, print};
use crate::rules::Judge;
use crate::runner::{CaseRunner, Context, Submission, Trial};
use crate::validator::Validator;
use crate::{programs, selection};
use anyhow::Result;
use std::fs;
use std::path::PathBuf;
use system::unix::{defer_interrupts, is_interrupted};

/// What to shrink.
#[derive(Default)]
pub struct ShrinkArgs {
    /// Only a case whose name holds this text.
    pub case: Option<String>,
    /// A source or an executable, in place of the problem's own brute force.
    pub brute_force: Option<PathBuf>,
}

/// Saves a smaller form of the first case that a program fails. Ctrl-C ends the search, and what it
/// has found is still saved.
pub fn shrink(judge: &Judge, submission: &Submission, args: &ShrinkArgs) -> Result<Summary> {
    if let Some(summary) = judge.lacks_interactor(&submission.label) {
        return Ok(summary);
    }
    let mut cases = selection::all(judge, args.case.as_deref())?;
    let (groups, missing) = selection::groups(judge.problem, &cases)?;
    missing.iter().for_each(report::warn);
    selection::report_left_out(judge.problem);
    selection::select(&mut cases, args.case.as_deref())?;
    let brute_force = programs::brute_force(judge, args.brute_force.as_deref())?;
    let validator = Validator::of(judge)?;
    let context = Context {
        groups: groups.as_ref(),
        ..Context::new(judge, submission, brute_force.as_ref())
    };
    defer_interrupts(|| {
        let (mut runner, bar) = (
            CaseRunner::new(context)?,
            report::progress(&context.submission.label, cases.len() as u64),
        );
        samples::check_brute_force(&mut runner)?;
        for case in cases.iter().take_while(|_| !is_interrupted()) {
            case.write_input(&runner)?;
            let input = fs::read(&runner.files.input)?;
            let answer = case.prepare(&mut runner);
            let trial = Trial::of(&mut runner, input, None, answer);
            if trial.result.verdict.is_failure() {
                drop(bar);
                return shrink_failure(&mut runner, &validator, case.name(), trial);
            }
            bar.inc(1);
        }
        let summary = format!(
            "{}: none of the {} cases fails, so there is nothing to shrink",
            context.submission.label,
            bar.position()
        );
        Ok(if cases.is_empty() {
            selection::no_cases(&submission.label)
        } else {
            Summary::new(Outcome::NothingToJudge, summary)
        })
    })
}

fn shrink_failure(
    runner: &mut CaseRunner,
    validator: &Validator,
    name: &str,
    failure: Trial,
) -> Result<Summary> {
    let done = |outcome| Ok(Summary::new(outcome, String::new()));
    if !failure.is_the_solutions() {
        print(runner.with_evidence(name, failure.result).explained_row(name));
        return done(Outcome::Failed);
    }
    let format = runner.context.judge.format()?;
    let objection = validator.objection(&runner.launcher, &failure.input)?;
    let mut reducer = Reducer::new(runner, validator, failure, TIME_BUDGET);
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
            fits(format)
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
    reducer.save("shrunk")?;
    done(Outcome::Passed)
}
