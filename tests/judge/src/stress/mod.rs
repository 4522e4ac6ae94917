//! Hunts for an input that the solution fails, and shrinks it.

mod draw;
mod hunt;
mod shrink;

pub use draw::Draw;

use crate::guard::guarded;
use crate::referee::{Referee, Ruling};
use crate::report::{self, explained_row, print};
use crate::spec::{Checker, GenerateFn};
use crate::{Outcome, Result, Verdict, cases};
use anyhow::{Context, bail, ensure};
use draw::Drawn;
use hunt::{Failure, Hunt};
use indicatif::ProgressBar;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

const DEFAULT_RUNS: u32 = 1000;
/// Ends a hunt whose runs were not chosen, and any shrinking.
const TIME_BUDGET: Duration = Duration::from_secs(30);

/// How many inputs are tried at once. Each may take the problem's whole memory limit.
pub(crate) fn lanes() -> usize {
    thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

pub(crate) fn run(
    referees: Vec<Referee>,
    seed: Option<u64>,
    runs: Option<u32>,
    command: &str,
) -> anyhow::Result<Outcome> {
    let (spec, job) = (referees[0].spec, referees[0].job);
    let generator =
        spec.generator.as_ref().context("a stress test needs a `.generator(…)` in spec.rs")?;
    let has_checker = matches!(spec.checker, Some(Checker::Function(_) | Checker::External(_)));
    ensure!(
        has_checker || spec.brute_force.is_some() || spec.interactor.is_some(),
        "a stress test needs a `.brute_force(…)` or a `.checker(…)` in spec.rs"
    );
    let seed = seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let planned = runs.unwrap_or(DEFAULT_RUNS);
    let started = Instant::now();
    let hunt = Hunt {
        generator,
        planned,
        deadline: runs.is_none().then(|| started + TIME_BUDGET),
        pending: Mutex::new((0..planned, fastrand::Rng::with_seed(seed))),
        bar: report::progress(&job.label, planned.into()),
    };
    let failure = hunt.first_failure(referees)?;
    let (passed, seconds) = (hunt.bar.position(), started.elapsed().as_secs_f64());
    hunt.bar.finish_and_clear();

    let Some(Failure { run, ruling, drawn, mut referee }) = failure else {
        print(format_args!("{}: {passed} AC in {seconds:.1} s, from seed {seed}", job.label));
        return Ok(Outcome::Passed);
    };
    let name = format!("run {}", run + 1);
    match (ruling.verdict, drawn) {
        (Verdict::NotJudged, _) => {
            bail!("the checker reads the answer, so spec.rs needs a `.brute_force(…)`")
        }
        (Verdict::Fail, _) | (_, None) => print(explained_row(&name, &ruling)),
        (_, Some(drawn)) => shrink_and_save(&mut referee, generator, drawn, ruling, &name)?,
    }
    print(format_args!("repeat with: {command} SEED={seed} RUNS={planned}"));
    Ok(Outcome::Failed)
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
    fs::copy(&referee.files.answer, &answer)?;
    let spinner = ProgressBar::new_spinner();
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
            fs::copy(&referee.files.answer, &answer).is_ok()
        },
    );
    spinner.finish_and_clear();

    let sizes = format!("{name}, shrunk from {found_bytes} to {} bytes", smallest.len());
    print(explained_row(&sizes, &ruling));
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

fn judge(referee: &mut Referee, input: &str) -> io::Result<Ruling> {
    referee.files.clear();
    fs::write(&referee.files.input, input)?;
    referee.judge(None)
}
