//! Holds the format, the validator and the brute force to the samples, before any of them is believed.

use crate::multi_test::QUICKLY;
use crate::report::{self, NotRun};
use crate::runner::{AnswerSource, CaseRunner, Trial};
use crate::validator::Validator;
use crate::{excerpt, plain_text};
use anyhow::{Result, bail};
use input_format::Format;
use judge::helper::Verdict;
use std::fs;
use std::path::Path;
use workspace::Problem;
use workspace::cases::Stored;

/// The cases with such a name or, where there are none, the small ones with answers that no command saved.
pub fn samples(problem: &Problem) -> Vec<&Stored> {
    let is_named = |case: &&Stored| {
        ["sample", "example"].iter().any(|word| case.name.to_lowercase().contains(word))
    };
    let is_likely = |case: &&Stored| {
        let is_small = case.input.metadata().is_ok_and(|file| file.len() <= 4096);
        case.answer.is_some() && is_small && !is_saved(case)
    };
    let cases = problem.listing.cases.iter();
    let has_named = cases.clone().any(|case| is_named(&case));
    cases.filter(|case| if has_named { is_named(case) } else { is_likely(case) }).collect()
}

fn is_saved(case: &Stored) -> bool {
    case.name.starts_with("stress-") || case.name.starts_with("shrunk-")
}

fn read(runner: &CaseRunner, file: &Path) -> Result<Vec<u8>> {
    let scratch = runner.launcher.scratch("sample");
    plain_text::copy_as_plain_text(file, &scratch)?;
    Ok(fs::read(scratch)?)
}

fn shown<'a>(runner: &CaseRunner, file: &'a Path) -> std::path::Display<'a> {
    file.strip_prefix(&runner.context.judge.problem.folder).unwrap_or(file).display()
}

/// With a format or a validator that rejects a sample, every failure could be a false alarm.
pub fn check_inputs(
    runner: &CaseRunner,
    validator: &Validator,
    format: Option<&Format>,
) -> Result<()> {
    for case in samples(runner.context.judge.problem) {
        let (input, name) = (read(runner, &case.input)?, shown(runner, &case.input));
        if let Some(Err(mismatch)) = format.map(|format| format.read(&input)) {
            bail!("{name} does not fit the format: {mismatch}");
        } else if let Some(why) = validator.objection(&runner.launcher, &input)? {
            bail!("{name} is rejected by the validator: {why}");
        }
    }
    Ok(())
}

/// Fails if the brute force contradicts a sample. Otherwise it corrects the answers that an earlier
/// one saved, where the solution agrees with it.
pub fn check_brute_force(runner: &mut CaseRunner) -> Result<()> {
    let problem = runner.context.judge.problem;
    for case in samples(problem) {
        if let Some((answer, reason)) = contradiction(runner, case)? {
            let answer =
                excerpt::section("it answers", &excerpt::first_lines(&answer, answer.len() as u64));
            let details = format!(
                "the brute force fails {}, so nothing was judged by it: {reason}\n{answer}",
                case.name
            );
            bail!(NotRun::new(Verdict::Fail, &problem.name, details));
        }
    }
    for case in problem.listing.cases.iter().filter(|case| is_saved(case)) {
        let Some(((answer, _), file)) = contradiction(runner, case)?.zip(case.answer.as_ref())
        else {
            continue;
        };
        let (input, old) = (read(runner, &case.input)?, read(runner, file)?);
        if Trial::of(runner, input, Some(&answer), AnswerSource::Nothing).result.verdict
            == Verdict::Accepted
        {
            workspace::write_whole(file, &answer)?;
            let old = excerpt::section("it was", &excerpt::first_lines(&old, old.len() as u64));
            report::note(format_args!(
                "{} now has the answer on which the brute force and the solution agree\n{old}",
                shown(runner, file)
            ));
        }
    }
    Ok(())
}

/// The brute force's answer to a case, and why the stored one would be wrong by it.
fn contradiction(runner: &mut CaseRunner, case: &Stored) -> Result<Option<(Vec<u8>, String)>> {
    let spec = &runner.context.judge.spec;
    let is_plain =
        spec.interactor.is_none() && spec.next_passes == 0 && runner.context.brute_force.is_some();
    let Some(stored) = case.answer.as_ref().filter(|_| is_plain) else { return Ok(None) };
    let (input, stored) = (read(runner, &case.input)?, read(runner, stored)?);
    // A sample may be too large for it.
    let Some(answer) = runner.answer_to(&input, QUICKLY) else { return Ok(None) };
    // For a checker, an answer need not be an output, so each is used in the role that it has.
    let is_an_output = runner.objection_to(&stored, &stored)?.is_none();
    Ok(runner
        .objection_to(&stored, &answer)?
        .filter(|_| is_an_output)
        .map(|reason| (answer, reason)))
}
