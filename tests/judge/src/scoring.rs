//! Judges many seeds at once, and keeps what came of each.

use crate::generate;
use crate::job::{JobResult, Outcome, Scoring};
use crate::report::{self, CaseResult, EXPLAINED_FAILURES};
use crate::runner::{AnswerSource, CaseRunner, Context, contest_tools};
use crate::scores::{self, Scores, SeedResult};
use crate::verdict::{Rejection, Verdict};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io, thread};

/// What the threads share.
struct Progress<Seeds> {
    waiting: Seeds,
    bar: ProgressBar,
    failures: usize,
    /// Whether the spec failed in a way that the other seeds would repeat.
    is_stopped: bool,
    /// The longest time on the clock of a valid seed, and that seed.
    longest: (Duration, u64),
}

pub fn run(context: Context, scoring: &Scoring) -> Result<JobResult> {
    ensure!(
        generate::has_seeds(context.hooks),
        "there is nothing to make inputs with: give spec.rs a generator and a scorer, or take the official tools with `make import FROM=tools.zip P=name`"
    );
    scores::write(&scoring.folder, &Scores::new())?;
    let waiting = scoring.seeds.iter().cloned().flatten();
    let count = waiting.clone().count();
    let bar = report::progress(&context.job.label, count as u64);
    let progress = Mutex::new(Progress {
        waiting,
        bar,
        failures: 0,
        is_stopped: false,
        longest: Default::default(),
    });
    thread::scope(|scope| {
        let spawn = |_| scope.spawn(|| work(context, &scoring.folder, &progress));
        let workers: Vec<_> = (0..scoring.jobs.min(count)).map(spawn).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })?;

    let Progress { failures, longest: (time, seed), .. } = *progress.lock().unwrap();
    let outcome = if failures > 0 { Outcome::Failed } else { Outcome::Passed };
    let mut result = JobResult::new(outcome, String::new());
    if time > context.settings.time_limit() {
        result.warnings.push(format!(
            "seed {seed} was within the limit in CPU time, but took {} ms on the clock, which a judge may count; JOBS=1 shows whether the machine was just busy",
            time.as_millis()
        ));
    }
    Ok(result)
}

fn work(
    context: Context,
    folder: &Path,
    progress: &Mutex<Progress<impl Iterator<Item = u64>>>,
) -> io::Result<()> {
    let mut runner = CaseRunner::new(context)?;
    let is_shown_whole = context.options.case.is_some();
    let next_seed = || progress.lock().ok().filter(|it| !it.is_stopped)?.waiting.next();
    while let Some(seed) = next_seed() {
        let name = format!("seed {seed}");
        let mut result = judge(&mut runner, seed, &name);
        keep(&runner, seed, &result, folder)?;
        if is_shown_whole && let Some(picture) = contest_tools::draw(&mut runner, folder)? {
            result.remarks.push(format!("picture: {}", picture.display()));
        }

        let mut progress = progress.lock().unwrap();
        progress.bar.inc(1);
        if result.points.is_some() {
            progress.longest = progress.longest.max((runner.log.elapsed, seed));
        } else {
            progress.failures += 1;
            progress.is_stopped |= result.is_final && result.verdict == Verdict::Fail;
            if progress.failures > EXPLAINED_FAILURES {
                result.excerpts.clear();
                result.remarks.clear();
            }
        }
        if result.points.is_none() || is_shown_whole {
            progress.bar.suspend(|| report::print(result.explained_row(&name)));
        }
    }
    Ok(())
}

fn judge(runner: &mut CaseRunner, seed: u64, name: &str) -> CaseResult {
    runner.files.clear();
    let result =
        generate::write_seed(runner, seed).map(|()| runner.judge(name, AnswerSource::BruteForce));
    match result.unwrap_or_else(CaseResult::from) {
        CaseResult { verdict: Verdict::Accepted | Verdict::NotJudged, points: None, .. } => {
            Rejection::fatal(
                "the spec gives no score: it needs a `.scorer(…)` that reads no answer",
            )
            .into()
        }
        result => result,
    }
}

/// The files are named as the official tools name theirs.
fn keep(runner: &CaseRunner, seed: u64, result: &CaseResult, folder: &Path) -> io::Result<()> {
    for (file, kind) in [(&runner.files.output, "out"), (&runner.files.stderr, "err")] {
        if file.is_file() {
            fs::create_dir_all(folder.join(kind))?;
            fs::copy(file, folder.join(format!("{kind}/{seed:04}.txt")))?;
        }
    }
    let milliseconds = result.usage.unwrap_or_default().cpu.as_millis() as u64;
    SeedResult { verdict: result.verdict.to_string(), score: result.points, milliseconds }
        .append(seed, folder)
}
