//! Scores a solution on many seeds, and compares it with an earlier run.

use super::{JudgeRustc, Named};
use crate::bundling::BundleFiles;
use crate::plural::count;
use crate::runs::summary::{Best, Summary};
use crate::runs::{Run, comparison};
use anyhow::{Context, Result, ensure};
use judge::report::{self, print};
use judge::{Objective, Options, Outcome, Scoring, Settings, Task};
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs, thread};
use workspace::{Problem, Request, Submission, Workspace, shown};

const MOST_SEEDS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Such as 0-99, with both ends, or 3,10-19. A single seed is shown whole
    #[arg(long, default_value = "0-99", value_parser = parse_seeds)]
    seeds: Seeds,
    /// How many seeds run at once [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// The run to compare with [default: the previous one]
    #[arg(long, value_name = "RUN")]
    against: Option<u32>,
    /// Score this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    #[command(flatten)]
    compiler: JudgeRustc,
}

#[derive(Clone)]
struct Seeds(Vec<RangeInclusive<u64>>);

fn parse_seeds(text: &str) -> Result<Seeds> {
    let (mut ranges, mut total) = (Vec::<RangeInclusive<u64>>::new(), 0u64);
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let [first, last] = [first, last].map(|seed| seed.trim().parse::<u64>().ok());
        let (first, last) = first.zip(last).context("give a seed or a range, such as 7 or 0-99")?;
        ensure!(first <= last, "the range {part} is backwards");
        total = total.saturating_add(last - first).saturating_add(1);
        ensure!(total <= MOST_SEEDS, "a run has at most {MOST_SEEDS} seeds");
        let overlaps =
            |other: &RangeInclusive<u64>| first <= *other.end() && *other.start() <= last;
        ensure!(!ranges.iter().any(overlaps), "{part} repeats a seed");
        ranges.push(first..=last);
    }
    Ok(Seeds(ranges))
}

pub fn run(args: Args) -> Result<Outcome> {
    let problem = args.named.find()?;
    let objective = Settings::read(&problem.folder)?.objective.unwrap_or_default();
    let earlier = Run::all(&problem)?;
    let chosen = args.against.map(|number| {
        let run = earlier.iter().find(|run| run.number == number);
        run.with_context(|| {
            format!("there is no run {number}; `make runs P={}` lists them", problem.path)
        })
    });
    let chosen = chosen.transpose()?;

    with_submission(&problem, &args, |submission, source| {
        let run = Run::start(&problem, source, submission.origin)?;
        let outcome = score(&submission, &run, &args);
        let Some(run) = run.finish()? else { return Ok(Outcome::Failed) };
        print_summary(&run, &earlier, objective);
        // A look at one seed does not hide the run before it.
        let previous =
            earlier.iter().rfind(|other| other.scores.len() > 1 || run.scores.len() == 1);
        if let Some(other) = chosen.or(previous).or(earlier.last()) {
            comparison::compare(&run, other, objective).iter().for_each(print);
        }
        Ok(outcome)
    })
}

/// Hands `work` the program that is named or else the bundle, since that is what the judge will
/// build, with its source. Both are copies, so that they can be edited and built while seeds run.
fn with_submission(
    problem: &Problem,
    args: &Args,
    work: impl FnOnce(Submission, &Path) -> Result<Outcome>,
) -> Result<Outcome> {
    let target = driver::target_folder(&problem.folder)?;
    fs::create_dir_all(&target)?;
    let scratch = tempfile::tempdir_in(target)?;
    let copy = |file: &Path, name: &OsStr| {
        let copy = scratch.path().join(name);
        fs::copy(file, &copy).map(|_| copy)
    };
    if let Some(named) = &args.program {
        let source = workspace::locate(problem, named)?;
        let request = Request { program: Some(named.clone()), ..Request::default() };
        return request.with_submission(problem, |mut submission| {
            // A script may need the files beside it.
            if submission.program != source {
                submission.program = copy(&submission.program, "program".as_ref())?;
            }
            work(submission, &source)
        });
    }
    Workspace::warn_of_unpacked_tools(problem);
    let files = BundleFiles::of(problem)?;
    let spinner = report::spinner(format!("building {}", problem.name));
    let (built, written) = files.build(args.compiler.path());
    drop(spinner);
    let (written, built) = (written?, built?);
    written.warn();
    let program = copy(&files.executable, problem.name.as_ref())?;
    let submission =
        Submission { program, label: problem.name.clone(), ..files.submission(&built) };
    let source = copy(&files.source, "bundle.rs".as_ref())?;
    drop(files);
    work(submission, &source)
}

fn score(submission: &Submission, run: &Run, args: &Args) -> Outcome {
    let seeds = args.seeds.0.clone();
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let mut options = Options::default();
    options.case = matches!(&seeds[..], [only] if only.start() == only.end()).then(String::new);
    options.keep_in = Some(run.folder.clone());
    let jobs = args.jobs.map_or_else(cores, usize::from);
    options.scoring = Some(Scoring { seeds, jobs, folder: run.folder.clone() });
    submission.judge(Task::Test, options).map_or(Outcome::Failed, |result| result.outcome)
}

fn print_summary(run: &Run, earlier: &[Run], objective: Objective) {
    let best = Best::of(earlier.iter().chain([run]), objective);
    let Summary { failed, total, mean, relative, slowest } = Summary::of(run, &best);
    let direction = if objective == Objective::Max { "higher" } else { "lower" };
    let seeds = count(run.scores.len(), "seed");
    print(format_args!("run {}: {seeds}, {failed} failed, in {}", run.number, shown(&run.folder)));
    let scope = if failed > 0 { " of the valid seeds" } else { "" };
    print(format_args!("total {total}, mean {mean}{scope} ({direction} is better)"));
    print(format_args!("relative to each seed's best: {relative}"));
    print(format_args!("slowest: {slowest}"));
}
