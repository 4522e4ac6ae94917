//! Judges many seeds at once, and keeps what came of each.

use crate::generate;
use crate::programs::{self, Generator};
use crate::report::{self, Outcome, Summary};
use crate::rows::{CaseResult, EXPLAINED_FAILURES};
use crate::rules::Judge;
use crate::runner::{AnswerSource, CaseRunner, Context, Detail, Submission};
use crate::scores::{self, ScoreTable, SeedDetails, SeedResult};
use anyhow::{Context as _, Result};
use indicatif::ProgressBar;
use judge::Rejection;
use judge::helper::Verdict;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io, thread};

/// Starts a line of stderr that holds `name = value`.
const DATA_MARK: &[u8] = b"[DATA]";
const LONGEST_DATA_LINE: usize = 200;
const MOST_DATA_NAMES: usize = 100;

/// What the threads share.
struct Progress<Seeds> {
    waiting: Seeds,
    bar: ProgressBar,
    table: ScoreTable,
    /// Whether a `[DATA]` line was left out.
    has_unread_data: bool,
    failures: usize,
    /// Whether the spec failed in a way that the other seeds would repeat.
    is_stopped: bool,
    /// The longest time on the clock of a valid seed, and that seed.
    longest: (Duration, u64),
}

/// Which seeds to score, and where their results go.
pub struct ScoreArgs {
    /// Ranges that do not overlap.
    pub seeds: Vec<RangeInclusive<u64>>,
    /// How many seeds run at once.
    pub jobs: usize,
    /// The folder for the [scores](crate::scores), and for each seed's output and stderr.
    pub folder: PathBuf,
}

/// Scores a program on seeds, and prints a row for each that fails.
pub fn score(judge: &Judge, submission: &Submission, scoring: &ScoreArgs) -> Result<Summary> {
    if let Some(summary) = judge.lacks_interactor(&submission.label) {
        return Ok(summary);
    }
    let generator = &programs::seed_generator(judge)?.context(
        "there is nothing to make inputs with: give spec.rs a generator and a scorer, or take the official tools with `make import FROM=tools.zip P=name`"
    )?;
    let brute_force = judge.spec.has_brute_force.then_some(programs::BruteForce::Function);
    let context =
        Context { detail: Detail::Stderr, ..Context::new(judge, submission, brute_force.as_ref()) };
    let table = ScoreTable::default();
    table.write(&scoring.folder)?;
    let waiting = scoring.seeds.iter().cloned().flatten();
    let count = waiting.clone().count();
    let bar = report::progress(&context.submission.label, count as u64);
    let progress = Mutex::new(Progress {
        waiting,
        bar,
        table,
        has_unread_data: false,
        failures: 0,
        is_stopped: false,
        longest: Default::default(),
    });
    thread::scope(|scope| {
        let spawn = |_| scope.spawn(|| work(context, generator, &scoring.folder, &progress));
        let workers: Vec<_> = (0..scoring.jobs.min(count)).map(spawn).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })?;

    let Progress { failures, has_unread_data, longest: (time, seed), .. } =
        *progress.lock().unwrap();
    let outcome = if failures > 0 { Outcome::Failed } else { Outcome::Passed };
    let mut result = Summary::new(outcome, String::new());
    if has_unread_data {
        result.warnings.push(format!(
            "some [DATA] lines were left out: write `[DATA] name = value`, in up to {LONGEST_DATA_LINE} bytes, with up to {MOST_DATA_NAMES} names"
        ));
    }
    if time > judge.time_limit() {
        result.warnings.push(format!(
            "seed {seed} was within the limit in CPU time, but took {} ms on the clock, which a judge may count; JOBS=1 shows whether the machine was just busy",
            time.as_millis()
        ));
    }
    Ok(judge.qualified(result))
}

fn work(
    context: Context,
    generator: &Generator,
    folder: &Path,
    progress: &Mutex<Progress<impl Iterator<Item = u64>>>,
) -> io::Result<()> {
    let mut runner = CaseRunner::new(context)?;
    let next_seed = || progress.lock().ok().filter(|it| !it.is_stopped)?.waiting.next();
    while let Some(seed) = next_seed() {
        let name = format!("seed {seed}");
        let mut result = judge(&mut runner, generator, seed, &name);
        let input = keep_files(&runner, seed, folder)?;
        let (mut data, is_whole) = data_lines(&runner.files.stderr)?;

        let mut progress = progress.lock().unwrap();
        let (names, count) = (progress.table.names(), data.len());
        let mut room = 0..MOST_DATA_NAMES - names.len();
        data.retain(|name, _| names.contains(name) || room.next().is_some());
        progress.has_unread_data |= !is_whole || data.len() < count;
        let milliseconds = result.usage.unwrap_or_default().cpu.as_millis() as u64;
        let row =
            SeedResult { verdict: result.verdict.to_string(), score: result.points, milliseconds };
        progress.table.append(seed, row, SeedDetails { input, data }, folder)?;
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
            progress.bar.suspend(|| report::print(result.explained_row(&name)));
        }
    }
    Ok(())
}

fn judge(runner: &mut CaseRunner, generator: &Generator, seed: u64, name: &str) -> CaseResult {
    let result = generate::write_seed(
        runner.context.judge,
        &runner.launcher,
        generator,
        seed,
        runner.next_input(),
    )
    .map(|()| runner.judge(name, AnswerSource::BruteForce));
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

/// Gives the checksum of the input, if there was one.
fn keep_files(runner: &CaseRunner, seed: u64, folder: &Path) -> io::Result<Option<String>> {
    let own = [&runner.files.output, &runner.files.stderr];
    for (file, copy) in
        own.into_iter().zip(scores::output_paths(folder, seed)).filter(|(file, _)| file.is_file())
    {
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(file, copy)?;
    }
    let Ok(input) = fs::read(&runner.files.input) else { return Ok(None) };
    // The letters keep a spreadsheet from taking it for a number.
    let checksum = format!("crc{:08x}", crc32fast::hash(&input));
    let copy = scores::input_path(folder, seed, &checksum);
    if !copy.exists() {
        workspace::write_whole(&copy, &input)?;
    }
    Ok(Some(checksum))
}

/// The last value of each name, and whether every line could be read.
fn data_lines(stderr: &Path) -> io::Result<(BTreeMap<String, String>, bool)> {
    let (mut data, mut is_whole) = (BTreeMap::new(), true);
    for line in File::open(stderr).into_iter().flat_map(|file| BufReader::new(file).split(b'\n')) {
        let line = line?;
        let Some(rest) = line.trim_ascii_start().strip_prefix(DATA_MARK) else { continue };
        let rest = String::from_utf8_lossy(rest);
        match rest.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some((name, value)) if !name.is_empty() && line.len() <= LONGEST_DATA_LINE => {
                drop(data.insert(name.into(), value.into()))
            }
            _ => is_whole = false,
        }
    }
    Ok((data, is_whole))
}
