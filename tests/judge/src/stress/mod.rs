//! Hunts for an input that the solution fails, and shrinks it.

mod draw;
mod shrink;

pub use draw::Draw;

use crate::guard::guarded;
use crate::referee::{Referee, Ruling};
use crate::report::{self, print, row_text};
use crate::spec::{Checker, GenerateFn};
use crate::{Outcome, Result, Verdict, cases};
use anyhow::{Context, bail, ensure};
use draw::Drawn;
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_RUNS: u32 = 1000;
/// Ends a hunt whose runs were not chosen, and any shrinking.
const TIME_BUDGET: Duration = Duration::from_secs(30);

pub(crate) fn run(
    referee: &mut Referee,
    seed: Option<u64>,
    runs: Option<u32>,
    command: &str,
) -> anyhow::Result<Outcome> {
    let (spec, job) = (referee.spec, referee.job);
    let generator =
        spec.generator.as_ref().context("a stress test needs a `.generator(…)` in spec.rs")?;
    let has_checker = matches!(spec.checker, Some(Checker::Function(_) | Checker::External(_)));
    ensure!(
        has_checker || spec.brute_force.is_some() || spec.interactor.is_some(),
        "a stress test needs a `.brute_force(…)` or a `.checker(…)` in spec.rs"
    );
    let seed = seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let planned = runs.unwrap_or(DEFAULT_RUNS);
    let mut seeds = fastrand::Rng::with_seed(seed);
    let bar = report::progress(&job.label, planned.into());
    let started = Instant::now();

    for run in 0..planned {
        let name = format!("run {}", run + 1);
        let (ruling, drawn) =
            match generate(generator, spec.patience, Draw::random(seeds.u64(..), run, planned)) {
                Ok(drawn) => (judge(referee, &drawn.text)?, Some(drawn)),
                Err(rejection) => (rejection.into(), None),
            };
        match (ruling.verdict, drawn) {
            (Verdict::Accepted, _) => bar.inc(1),
            (Verdict::NotJudged, _) => {
                bail!("the checker reads the answer, so spec.rs needs a `.brute_force(…)`")
            }
            (verdict, drawn) => {
                bar.finish_and_clear();
                match drawn.filter(|_| verdict != Verdict::Fail) {
                    Some(drawn) => shrink_and_save(referee, generator, drawn, ruling, &name)?,
                    None => {
                        print(row_text(verdict, &name, ruling.usage, &ruling.details.join("\n")))
                    }
                }
                print(format_args!("repeat with: {command} SEED={seed} RUNS={planned}"));
                return Ok(Outcome::Failed);
            }
        }
        if runs.is_none() && started.elapsed() > TIME_BUDGET {
            break;
        }
    }
    let (done, seconds) = (bar.position(), started.elapsed().as_secs_f64());
    bar.finish_and_clear();
    print(format_args!("{}: {done} AC in {seconds:.1} s, from seed {seed}", job.label));
    Ok(Outcome::Passed)
}

fn shrink_and_save(
    referee: &mut Referee,
    generator: &Arc<GenerateFn>,
    found: Drawn,
    mut ruling: Ruling,
    name: &str,
) -> anyhow::Result<()> {
    let (spec, job) = (referee.spec, referee.job);
    let (verdict, found_bytes) = (ruling.verdict, found.text.len());
    let answer = referee.launcher.scratch("shrunk-answer");
    std::fs::copy(&referee.files.answer, &answer)?;
    let spinner = indicatif::ProgressBar::new_spinner();
    let deadline = Instant::now() + TIME_BUDGET;
    let smallest = shrink::shrink(
        found,
        deadline,
        |choices| generate(generator, spec.patience, Draw::replay(choices)).ok(),
        |input| {
            spinner.set_message(format!("{verdict} on {name}; trying {} bytes", input.len()));
            let Some(again) = judge(referee, input).ok().filter(|again| again.verdict == verdict)
            else {
                return false;
            };
            ruling = again;
            std::fs::copy(&referee.files.answer, &answer).is_ok()
        },
    );
    spinner.finish_and_clear();

    let sizes = format!("{name}, shrunk from {found_bytes} to {} bytes", smallest.len());
    print(row_text(verdict, &sizes, ruling.usage, &ruling.details.join("\n")));
    if Instant::now() > deadline {
        print(format_args!("shrinking stopped after {TIME_BUDGET:?}"));
    }
    let saved =
        cases::save(&job.folder, &smallest, spec.brute_force.is_some().then_some(&*answer))?;
    print(format_args!("saved as {}", saved.display()));
    Ok(())
}

fn generate(generator: &Arc<GenerateFn>, patience: Duration, mut draw: Draw) -> Result<Drawn> {
    let generator = generator.clone();
    guarded("generator", patience, move || {
        let text = generator(&mut draw);
        Ok(draw.finish(text))
    })
}

fn judge(referee: &mut Referee, input: &str) -> std::io::Result<Ruling> {
    std::fs::write(&referee.files.input, input)?;
    referee.judge(None)
}
