//! Hunts for an input that the solution fails, and shrinks it.

mod hunt;
mod schedule;
mod shrink;
mod trial;

use crate::cases;
use crate::draw::{Draw, Drawn};
use crate::hooks::{Checker, GenerateFn, Generator};
use crate::job::{Answer, Outcome};
use crate::referee::{Brief, Referee};
use crate::report::{self, print};
use crate::verdict::Verdict;
use anyhow::{Context, Result, bail, ensure};
use hunt::{Findings, Hunt};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};
use trial::Trial;

const DEFAULT_RUNS: u32 = 1000;
/// Ends a hunt whose runs were not chosen, and any shrinking.
const TIME_BUDGET: Duration = Duration::from_secs(30);
/// How many inputs are tried at once. Each may take the problem's whole memory limit.
const MOST_LANES: usize = 4;
const BRUTE_FORCES: &str =
    "src/bin/brute.rs, brute.cpp or brute.py in the problem's folder, or a `.brute_force(…)`";

pub fn run(brief: Brief, seed: Option<u64>, runs: Option<u32>, command: &str) -> Result<Answer> {
    let Brief { hooks, job, .. } = brief;
    let generator = hooks.generator.as_ref().context(
        "a stress test needs src/bin/gen.rs, gen.cpp or gen.py in the problem's folder, or a `.generator(…)` in spec.rs",
    )?;
    let has_checker = !matches!(hooks.checker(), Checker::Stock(_));
    ensure!(
        has_checker || hooks.brute_force.is_some() || hooks.interactor.is_some(),
        "a stress test needs {BRUTE_FORCES} or `.checker(…)` in spec.rs"
    );
    ensure!(runs != Some(0), "a stress test needs at least one run");
    let lanes = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_LANES));
    let mut referees: Vec<_> =
        (0..lanes).map(|_| Referee::new(brief)).collect::<io::Result<_>>()?;
    let seed = seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let planned = runs.unwrap_or(DEFAULT_RUNS);
    let started = Instant::now();
    let bar = report::progress(&job.label, planned.into());
    let hunt = Hunt { generator, patience: hooks.patience, seed, planned, bar };
    let mut findings = hunt.run(&mut referees, runs.is_none().then(|| started + TIME_BUDGET));

    let Some(failure) = findings.failure.take() else {
        let (passed, seconds) = (findings.passed, started.elapsed().as_secs_f64());
        let heading = format!("{}: {passed} AC in {seconds:.1} s, from seed {seed}", job.label);
        return Ok(Answer::new(Outcome::Passed, format!("{heading}\n{}", extent(&findings))));
    };
    let mut name = format!("run {}", failure.run + 1);
    let is_the_solutions = failure.is_the_solutions();
    let mut trial = failure.trial;
    if trial.ruling.verdict == Verdict::NotJudged {
        bail!("the checker reads the answer, so it needs {BRUTE_FORCES} in spec.rs");
    }
    if is_the_solutions {
        let found_bytes = trial.input.len();
        name += &match (generator, failure.drawn) {
            (Generator::Function(generate), Some(drawn)) => {
                shrink(&mut referees[0], generate, hooks.patience, drawn, &mut trial);
                format!(", shrunk from {found_bytes} to {} bytes", trial.input.len())
            }
            _ => format!(", the smallest found, {found_bytes} bytes"),
        };
    }
    print(trial.ruling.explained_row(&name));
    if is_the_solutions {
        let answer = hooks.brute_force.is_some().then_some(&trial.answer[..]);
        match cases::save(&job.folder, &trial.input, answer) {
            Ok(saved) => print(format_args!("saved as {}", saved.display())),
            Err(error) => eprintln!("error: the case cannot be saved: {error}"),
        }
    }
    Ok(Answer::new(Outcome::Failed, format!("repeat with: {command} SEED={seed} RUNS={planned}")))
}

/// How much a clean hunt proves.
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
    referee: &mut Referee,
    generate: &Arc<GenerateFn>,
    patience: Duration,
    found: Drawn,
    smallest: &mut Trial,
) {
    let verdict = smallest.ruling.verdict;
    let spinner = report::spinner(String::new());
    let deadline = Instant::now() + TIME_BUDGET;
    shrink::shrink(
        found,
        deadline,
        |choices| trial::from_function(generate, patience, Draw::replay(choices)).ok(),
        |input| {
            spinner.set_message(format!("{verdict}; trying {} bytes", input.len()));
            let again = Trial::of(referee, input.into());
            let still_fails = again.ruling.verdict == verdict;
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
