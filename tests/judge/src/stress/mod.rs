//! Searches for an input that the solution fails, and shrinks it.

mod schedule;
mod search;
mod shrink;
mod trial;

use crate::cases;
use crate::draw::{Draw, Drawn};
use crate::hooks::{Checker, GenerateFn, Generator};
use crate::job::{JobResult, Outcome};
use crate::report::{self, print};
use crate::runner::{CaseRunner, Context};
use crate::verdict::Verdict;
use anyhow::{Context as _, Result, bail, ensure};
use search::{Findings, STAGES, StressRun};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};
use trial::Trial;

const DEFAULT_RUNS: u32 = 1000;
/// Ends a stress run whose runs were not chosen, and any shrinking.
const TIME_BUDGET: Duration = Duration::from_secs(30);
/// How many inputs are tried at once. Each may take the problem's whole memory limit.
const MOST_WORKERS: usize = 4;
const BRUTE_FORCES: &str =
    "src/bin/brute.rs, brute.cpp or brute.py in the problem's folder, or a `.brute_force(…)`";

pub fn run(
    context: Context,
    seed: Option<u64>,
    runs: Option<u32>,
    command: &str,
) -> Result<JobResult> {
    let Context { hooks, job, .. } = context;
    let generator = hooks.generator.as_ref().context(
        "a stress test needs src/bin/gen.rs, gen.cpp or gen.py in the problem's folder, or a `.generator(…)` in spec.rs",
    )?;
    let has_checker = !matches!(hooks.checker(), Checker::BuiltIn(_));
    ensure!(
        has_checker || hooks.brute_force.is_some() || hooks.interactor.is_some(),
        "a stress test needs {BRUTE_FORCES} or `.checker(…)` in spec.rs"
    );
    ensure!(runs != Some(0), "a stress test needs at least one run");
    let workers = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_WORKERS));
    let mut runners: Vec<_> =
        (0..workers).map(|_| CaseRunner::new(context)).collect::<io::Result<_>>()?;
    let seed = seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let planned = runs.unwrap_or(DEFAULT_RUNS);
    let started = Instant::now();
    let bar = report::progress(&job.label, planned.into());
    let search = StressRun { generator, timeout: hooks.timeout, seed, planned, bar };
    let mut findings = search.run(&mut runners, runs.is_none().then(|| started + TIME_BUDGET));

    let Some(failure) = findings.failure.take() else {
        let (passed, seconds) = (findings.passed, started.elapsed().as_secs_f64());
        let mut heading = format!("{}: {passed} AC in {seconds:.1} s, from seed {seed}", job.label);
        if passed < planned {
            heading +=
                &format!("\ntime ran out before run {planned}: {}", slowest_stage(&findings));
        }
        return Ok(JobResult::new(Outcome::Passed, format!("{heading}\n{}", extent(&findings))));
    };
    let mut name = format!("run {}", failure.run + 1);
    let is_the_solutions = failure.is_the_solutions();
    let mut trial = failure.trial;
    if trial.result.verdict == Verdict::NotJudged {
        bail!("the checker reads the answer, so it needs {BRUTE_FORCES} in spec.rs");
    }
    if is_the_solutions {
        let found_bytes = trial.input.len();
        name += &match (generator, failure.drawn) {
            (Generator::Function(generate), Some(drawn)) => {
                shrink(&mut runners[0], generate, hooks.timeout, drawn, &mut trial);
                format!(", shrunk from {found_bytes} to {} bytes", trial.input.len())
            }
            _ => format!(", the smallest found, {found_bytes} bytes"),
        };
    }
    print(trial.result.explained_row(&name));
    if is_the_solutions {
        let answer = hooks.brute_force.is_some().then_some(&trial.answer[..]);
        match cases::save(&job.folder, &trial.input, answer) {
            Ok(saved) => print(format_args!("saved as {}", saved.display())),
            Err(error) => eprintln!("error: the case cannot be saved: {error}"),
        }
    }
    Ok(JobResult::new(
        Outcome::Failed,
        format!("repeat with: {command} SEED={seed} RUNS={planned}"),
    ))
}

fn slowest_stage(findings: &Findings) -> String {
    let (time, stage) = findings.times.iter().zip(STAGES).max().expect("there are stages");
    let share = time.div_duration_f64(findings.times.iter().sum());
    format!("{:.0}% of it went to {stage}", 100.0 * share)
}

/// How much a clean stress run proves.
fn extent(findings: &Findings) -> String {
    let numbers = findings.largest_number.map(|largest| format!(", and numbers reached {largest}"));
    format!(
        "tried {} inputs, {} of them distinct; the largest had {} bytes{}",
        findings.passed,
        findings.distinct.len(),
        findings.largest_bytes,
        numbers.unwrap_or_default()
    )
}

/// Replaces `smallest` with ever simpler inputs that get its verdict.
fn shrink(
    runner: &mut CaseRunner,
    generate: &Arc<GenerateFn>,
    timeout: Duration,
    found: Drawn,
    smallest: &mut Trial,
) {
    let verdict = smallest.result.verdict;
    let spinner = report::spinner(String::new());
    let deadline = Instant::now() + TIME_BUDGET;
    shrink::shrink(
        found,
        deadline,
        |choices| crate::generate::from_function(generate, timeout, Draw::replay(choices)).ok(),
        |input| {
            spinner.set_message(format!("{verdict}; trying {} bytes", input.len()));
            let again = Trial::of(runner, input.into());
            let still_fails = again.result.verdict == verdict;
            if still_fails {
                *smallest = again;
            }
            still_fails
        },
    );
    spinner.finish_and_clear();
    if Instant::now() > deadline {
        print(format_args!("shrinking stopped after {TIME_BUDGET:?}"));
    }
}
