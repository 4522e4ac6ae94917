//! Scores a solution on many seeds, and compares it with an earlier run.

use super::{JudgeRustc, Named, Reporting};
use crate::bundling::BundleFiles;
use crate::plural::count;
use crate::runs::parameters::{self, Combinations};
use crate::runs::ranking::Ranking;
use crate::runs::report::Report;
use crate::runs::seeds::{self, Seeds};
use crate::runs::summary::Best;
use crate::runs::{Record, Run, seed};
use anyhow::Result;
use driver::Language;
use judge::report::{self, print};
use judge::{Options, Outcome, Scoring, Settings, Task};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, thread};
use workspace::{Problem, Request, Submission, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Such as 0-99, with both ends, or 3,10-19. A single seed is shown with its files
    #[arg(long, default_value = "0-99", value_parser = seeds::parse)]
    seeds: Seeds,
    /// How many seeds run at once [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// A label for the run
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// Environment variables for the solution, such as "T0=1e5,3e5 T1=1e3": one run for each combination
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true, value_parser = parameters::parse)]
    params: Combinations,
    #[command(flatten)]
    reporting: Reporting,
    /// Score this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    #[command(flatten)]
    compiler: JudgeRustc,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (print_json, problem) = (args.reporting.json_printer()?, args.named.find()?);
    let objective = Settings::read(&problem.folder)?.objective.unwrap_or_default();
    let mut runs = Run::all(&problem)?;
    args.reporting.against.map(|number| Run::find(&runs, number, &problem)).transpose()?;
    let earlier = runs.len();
    let outcome = with_submission(&problem, &args, |submission, source| {
        score_all(&submission, source, &args, &mut runs)
    })?;
    let (before, new) = runs.split_at(earlier);
    if new.is_empty() {
        return Ok(Outcome::Failed);
    }

    let (ranking, best) = (Ranking::of(new, objective), Best::of(&runs, objective));
    let chosen =
        args.reporting.against.map(|number| Run::find(before, number, &problem)).transpose()?;
    args.seeds.only().map(|only| seed::show(&problem, ranking.best(), only)).transpose()?;
    let mut report =
        Report::new(ranking.best(), chosen.or(ranking.best().previous(before)), &best, objective);
    // The run is saved by now, so its report is worth having even with no such groups.
    let grouped = args.reporting.by.as_ref().map(|name| report.group_by(name)).transpose();
    report.print();
    if args.params.0.len() > 1 {
        print("");
        ranking.print();
        print_json(ranking.to_json(&best));
    } else {
        print_json(report.to_json());
    }
    grouped.map(|_| outcome)
}

/// Adds a run for each combination of parameters, unless the spec cannot score.
fn score_all(
    submission: &Submission,
    source: &Path,
    args: &Args,
    runs: &mut Vec<Run>,
) -> Result<Outcome> {
    let (combinations, sources) =
        (&args.params.0, Run::sources(submission.problem, source, submission.origin)?);
    let is_mentioned = |name: &str| {
        sources
            .iter()
            .any(|(_, bytes)| bytes.windows(name.len()).any(|part| part == name.as_bytes()))
    };
    for name in combinations[0].keys().filter(|name| !is_mentioned(name)) {
        eprintln!(
            "warning: the solution does not mention {name}, so it may not read that parameter"
        );
    }
    if !combinations[0].is_empty() {
        print(format_args!(
            "making {} of {}",
            count(combinations.len(), "run"),
            count(args.seeds.count(), "seed")
        ));
    }
    let mut outcome = Outcome::Passed;
    for (parameters, number) in combinations.iter().zip(1..) {
        let program = args.program.as_ref().map(|path| path.display().to_string());
        let record = Record {
            note: args.note.clone(),
            program,
            parameters: parameters.clone(),
            ..Record::default()
        };
        if combinations.len() > 1 {
            eprintln!("[{number}/{}] {}", combinations.len(), record.parameters());
        }
        let mut run = Run::start(submission.problem, &sources, record)?;
        if score(submission, &mut run, args) != Outcome::Passed {
            outcome = Outcome::Failed;
        }
        let Some(run) = run.finish()? else { return Ok(Outcome::Failed) };
        let is_cut_short = run.table.scores.len() < args.seeds.count();
        runs.push(run);
        if is_cut_short {
            return Ok(Outcome::Failed);
        }
    }
    Ok(outcome)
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

fn score(submission: &Submission, run: &mut Run, args: &Args) -> Outcome {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let (seeds, jobs) = (args.seeds.0.clone(), args.jobs.map_or_else(cores, usize::from));
    let mut options = Options::default();
    options.variables = run.record.parameters.clone().into_iter().collect();
    options.scoring = Some(Scoring { seeds, jobs, folder: run.folder.clone() });
    let Some(result) = submission.judge(Task::Test, options) else { return Outcome::Failed };

    let own = |path: &PathBuf| Some(path.strip_prefix(&submission.problem.folder).ok()?.to_owned());
    let tools = result.programs.iter().find(|path| path.join("Cargo.toml").is_file());
    run.record.tools = tools.map(|tools| own(tools).unwrap_or(tools.clone()));
    run.record.scorer_checksum = Some(scorer_checksum(submission, &result.programs));
    result.outcome
}

/// Of the problem's sources that the spec and its `programs` are made of. A generator program is left
/// out, since the inputs show what it did.
fn scorer_checksum(submission: &Submission, programs: &[PathBuf]) -> String {
    let folder = &submission.problem.folder;
    let all = [folder.join("spec.rs")]
        .into_iter()
        .chain(submission.built.sources.iter().chain(programs).cloned());
    let is_code = |path: &PathBuf| {
        Language::by_extension(path).is_some()
            || path.extension().is_none_or(|end| end == "h" || end == "sh")
    };
    let is_scorer = |path: &PathBuf| {
        path.starts_with(folder)
            && !path.starts_with(folder.join("src"))
            && path.file_stem() != Some("gen".as_ref())
    };
    let files: BTreeSet<_> = all.filter(|path| is_code(path) && is_scorer(path)).collect();
    crate::template::checksum(
        &files.iter().filter_map(|file| fs::read(file).ok()).collect::<Vec<_>>().concat(),
    )
}
