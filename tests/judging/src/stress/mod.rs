//! Searches for an input that the solution fails, and shrinks it.

mod choices;
mod largest;
mod reduce;
mod samples;
mod schedule;
mod search;
mod stored;

pub use largest::try_largest;
pub use stored::{ShrinkArgs, shrink};

use crate::multi_test::QUICKLY;
use crate::programs::{self, Generator};
use crate::report::{self, Outcome, Summary, print};
use crate::rules::Judge;
use crate::runner::{CaseRunner, Context, Submission};
use crate::validator::Validator;
use crate::{format_file, generate};
use anyhow::{Context as _, Result, bail, ensure};
use input_format::Format;
use reduce::Reducer;
use schedule::FIRST_ROUND;
use search::{Failure, Findings, STAGES, Search};
use std::path::PathBuf;
use std::time::Duration;
use std::{io, thread};
use system::unix::defer_interrupts;

const DEFAULT_RUNS: u32 = 1000;
/// Ends a stress run whose runs were not chosen, and any shrinking.
const TIME_BUDGET: Duration = Duration::from_secs(30);
/// How many inputs are tried at once. Each may take the problem's whole memory limit.
const MOST_WORKERS: usize = 4;
const BRUTE_FORCES: &str = "src/bin/brute.rs, brute.cpp or brute.py in the problem's folder, or a `.brute_force(…)` in spec.rs";

/// How to search.
#[derive(Default)]
pub struct StressArgs {
    /// Decides every input; fresh if absent.
    pub seed: Option<u64>,
    /// How many inputs to try, with no limit on the time.
    pub runs: Option<u32>,
    /// Whether to leave out the largest inputs of a format.
    pub skips_largest: bool,
    /// A source or an executable, in place of the problem's own brute force.
    pub brute_force: Option<PathBuf>,
    /// The same for its generator.
    pub generator: Option<PathBuf>,
    /// The command that started this, without seed and runs.
    pub command: String,
}

/// Searches for an input that a program fails, and saves a small one as a case.
pub fn stress(judge: &Judge, submission: &Submission, args: &StressArgs) -> Result<Summary> {
    let StressArgs { seed, runs, command, .. } = args;
    if let Some(summary) = judge.lacks_interactor(&submission.label) {
        return Ok(summary);
    }
    let brute_force = programs::brute_force(judge, args.brute_force.as_deref())?;
    let generator =
        &programs::generator(judge, args.generator.as_deref())?.context(format_file::ADVICE)?;
    let validator = &Validator::of(judge)?;
    let context = Context::new(judge, submission, brute_force.as_ref());
    ensure!(*runs != Some(0), "a stress test needs at least one run");
    let workers = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_WORKERS));
    let mut runners: Vec<_> =
        (0..workers).map(|_| CaseRunner::new(context)).collect::<io::Result<_>>()?;
    let (seed, planned) = (seed.unwrap_or_else(generate::fresh_seed), runs.unwrap_or(DEFAULT_RUNS));
    let largest = if args.skips_largest { " LARGEST=0" } else { "" };
    let repeat = format!("repeat with: {command} SEED={seed} RUNS={planned}{largest}");
    let failed = || {
        print(&repeat);
        Ok(judge.qualified(Summary::new(Outcome::Failed, String::new())))
    };

    let format = if let Generator::Format(format) = generator { Some(*format) } else { None };
    samples::check_inputs(&runners[0], validator, format)?;
    samples::check_brute_force(&mut runners[0])?;
    let time_budget = runs.is_none().then_some(TIME_BUDGET);
    let search = Search { generator, validator, seed, planned, time_budget };
    let mut progress = search.start();
    if let Some(format) = format.filter(|_| !args.skips_largest) {
        // Most faults show in these few runs, and the largest inputs take seconds.
        search.run(&mut runners, &mut progress, FIRST_ROUND);
        if progress.findings.failure.is_none() {
            let spinner = report::spinner("running the largest inputs".into());
            let tried = largest::run(&mut runners[0], validator, format, seed, &|| None)?;
            drop(spinner);
            if !tried.report(&mut runners[0], validator, format)? {
                return failed();
            }
        }
    }
    if progress.findings.failure.is_none() {
        search.run(&mut runners, &mut progress, planned);
    }
    let mut findings = progress.findings;
    match findings.failure.take() {
        Some(failure) => defer_interrupts(|| {
            let saved =
                report_failure(&mut runners[0], validator, generator, failure, findings.rejected);
            failed().and_then(|summary| saved.map(|()| summary))
        }),
        None => summary(context, &findings, seed, planned).map(|it| judge.qualified(it)),
    }
}

/// What a report says of an input that was made by the format.
fn fits(format: &Format) -> String {
    let checks =
        format.checks.iter().map(|check| format!("\n  {}", check.replace(char::is_control, " ")));
    format!(
        "this input fits format.txt; the statement may promise more{}",
        String::from_iter(checks)
    )
}

fn report_failure(
    runner: &mut CaseRunner,
    validator: &Validator,
    generator: &Generator,
    failure: Failure,
    rejected: u32,
) -> Result<()> {
    let name = format!("run {}", failure.run + 1);
    if !failure.trial.is_the_solutions() {
        print(failure.trial.result.explained_row(&name));
        return Ok(());
    }
    let mut reducer = Reducer::new(runner, validator, failure.trial, TIME_BUDGET);
    if let Generator::Function = generator {
        reducer.by_choices(failure.randomness);
    }
    reducer.by_tests();
    if let Generator::Format(format) = generator {
        reducer.by_format(format);
        reducer.notes.push(fits(format));
    }
    reducer.notes.extend(rejections(rejected + reducer.rejected));
    let is_smallest_found = matches!(generator, Generator::Program(_)) && !reducer.has_shrunk();
    reducer.report(&(name + if is_smallest_found { ", the smallest found" } else { "" }), QUICKLY);
    reducer.save("stress")
}

fn rejections(count: u32) -> Option<String> {
    (count > 0).then(|| format!("the validator rejected {count} inputs, which were not judged"))
}

/// For a stress run that found no failure: how much that proves.
fn summary(context: Context, findings: &Findings, seed: u64, planned: u32) -> Result<Summary> {
    let Findings { accepted, unchecked, rejected, .. } = *findings;
    if accepted + unchecked == 0 {
        bail!(
            "the validator rejected all {rejected} inputs, so nothing was judged; the last with {}",
            findings.last_objection
        );
    }
    let counts = [(accepted, "AC"), (unchecked, "within limits")]
        .into_iter()
        .filter(|&(count, _)| count > 0);
    let counts =
        counts.map(|(count, label)| format!("{count} {label}")).collect::<Vec<_>>().join(", ");
    let mut lines = vec![format!(
        "{}: {counts} in {:.1} s, from seed {seed}",
        context.submission.label,
        findings.time.as_secs_f64()
    )];
    if findings.is_out_of_time {
        lines.push(format!("time ran out before run {planned}: {}", slowest_stage(findings)));
    }
    lines.extend(rejections(rejected));
    match context.brute_force {
        None if unchecked > 0 => {
            lines.push(format!("answers were not checked: that needs {BRUTE_FORCES}"))
        }
        _ if findings.differing > 0 => lines.push(format!(
            "{} outputs differed from the brute force's, and were not checked: with several right answers that needs checker.py",
            findings.differing
        )),
        _ if accepted == 0 => lines
            .push("answers were not checked: the brute force was too slow for every input".into()),
        _ if findings.limits.is_empty() => {}
        _ => {
            let limits: Vec<_> = findings.limits.iter().map(ToString::to_string).collect();
            lines.push(format!("not compared, since the brute force could not follow {}", limits.join(", or ")));
        }
    }
    let tests = if findings.tests > 0 {
        format!(", with {} tests in all", findings.tests)
    } else {
        String::new()
    };
    let numbers = findings.largest_number.map(|largest| format!(", and numbers reached {largest}"));
    lines.push(format!(
        "tried {} inputs, {} of them distinct{tests}; the largest had {} bytes{}",
        accepted + unchecked,
        findings.distinct.len(),
        findings.largest_bytes,
        numbers.unwrap_or_default()
    ));
    let has_no_answers = (accepted == 0 && context.brute_force.is_some()) || findings.differing > 0;
    Ok(Summary::new(
        if has_no_answers { Outcome::NothingToJudge } else { Outcome::Passed },
        lines.join("\n"),
    ))
}

fn slowest_stage(findings: &Findings) -> String {
    let (time, stage) = findings.times.iter().zip(STAGES).max().expect("there are stages");
    let share = time.div_duration_f64(findings.times.iter().sum());
    format!("{:.0}% of it went to {stage}", 100.0 * share)
}
