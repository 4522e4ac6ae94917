//! Scores a solution on many seeds, and compares it with an earlier run.

use super::{JudgeRustc, Named, Reporting};
use crate::bundling::BundleFiles;
use crate::errors;
use crate::plural::count;
use crate::programs::{Programs, locate};
use crate::runs::parameters::{self, Combinations};
use crate::runs::ranking::Ranking;
use crate::runs::report::Report;
use crate::runs::seeds::{self, Seeds};
use crate::runs::summary::Best;
use crate::runs::{Record, Run, list, seed};
use anyhow::Result;
use judging::report::{self, print};
use judging::{Judge, Outcome, ScoreArgs, Submission};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, thread};
use workspace::Language;
use workspace::Problem;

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
    args.reporting.begin();
    let problem = args.named.load()?;
    let objective = problem.settings.objective;
    let mut runs = Run::all(&problem);
    args.reporting.against.map(|number| Run::find(&runs, number, &problem)).transpose()?;
    let earlier = runs.len();
    let programs = Programs::new(&problem)?;
    let outcome = score_all(&Scorer::prepare(&problem, &programs, &args)?, &args, &mut runs)?;
    let (before, new) = runs.split_at(earlier);
    let Some(last) = new.last() else { return Ok(Outcome::Failed) };

    let (ranking, best) = (objective.map(|it| Ranking::of(new, it)), Best::of(&runs, objective));
    let shown = ranking.as_ref().map_or(last, Ranking::best);
    let chosen =
        args.reporting.against.map(|number| Run::find(before, number, &problem)).transpose()?;
    args.seeds.only().map(|only| seed::show(&problem, shown, only)).transpose()?;
    let mut report = Report::new(shown, chosen.or(shown.previous(before)), &best);
    // The run is saved by now, so its report is worth having even with no such groups.
    let grouped = args.reporting.by.as_ref().map(|name| report.group_by(name)).transpose();
    report.print();
    if args.params.0.len() > 1 {
        print("");
        ranking.as_ref().map_or_else(|| list::print(new, &best), Ranking::print);
        let unranked =
            || json!({ "best": null, "like_the_best": [], "runs": list::to_json(new, &best) });
        args.reporting.print_json(|| ranking.map_or_else(unranked, |it| it.to_json(&best)))?;
    } else {
        args.reporting.print_json(|| report.to_json())?;
    }
    grouped.map(|_| outcome)
}

/// Adds a run for each combination of parameters, unless the spec cannot score.
fn score_all(scorer: &Scorer, args: &Args, runs: &mut Vec<Run>) -> Result<Outcome> {
    let (combinations, sources) = (&args.params.0, &scorer.sources);
    let is_mentioned = |name: &str| {
        sources
            .iter()
            .any(|(_, bytes)| bytes.windows(name.len()).any(|part| part == name.as_bytes()))
    };
    for name in combinations[0].keys().filter(|name| !is_mentioned(name)) {
        report::warn(format_args!(
            "the solution does not mention {name}, so it may not read that parameter"
        ));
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
            report::status(format_args!(
                "[{number}/{}] {}",
                combinations.len(),
                record.parameters()
            ));
        }
        let mut run = Run::start(scorer.problem, sources, record)?;
        if scorer.score(&mut run, args) != Outcome::Passed {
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

/// What all runs of one command share. Files can be edited and built while those go on.
struct Scorer<'a> {
    problem: &'a Problem,
    programs: &'a Programs<'a>,
    judge: Judge<'a>,
    submission: Submission,
    /// What each run keeps of the program.
    sources: Vec<(PathBuf, Vec<u8>)>,
}

impl<'a> Scorer<'a> {
    /// Builds the program that is named or else the bundle, since that is what the judge will build.
    fn prepare(problem: &'a Problem, programs: &'a Programs, args: &Args) -> Result<Self> {
        if let Some(named) = &args.program {
            let (judge, submission) = programs.prepare(Some(named))?;
            let sources = Run::sources(problem, &locate(problem, named)?, submission.origin)?;
            return Ok(Scorer { problem, programs, judge, submission, sources });
        }
        let files = BundleFiles::of(problem)?;
        let spinner = report::spinner(format!("building {}", problem.name));
        let (built, written) = files.build(args.compiler.path());
        drop(spinner);
        let written = written?;
        written.warn();
        written.ensure_same(&files.label()).unwrap_or_else(report::warn);
        let (label, program) = (problem.name.clone(), programs.keep(&files.executable)?);
        let submission = Submission { label, program, ..files.submission() };
        let sources = Run::sources(problem, &files.source, submission.origin)?;
        Ok(Scorer { problem, programs, judge: programs.judge(built?)?, submission, sources })
    }

    fn score(&self, run: &mut Run, args: &Args) -> Outcome {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let (seeds, jobs) = (args.seeds.0.clone(), args.jobs.map_or_else(cores, usize::from));
        let variables = run.record.parameters.clone().into_iter().collect();
        let submission = Submission { variables, ..self.submission.clone() };
        let seeds = ScoreArgs { seeds, jobs, folder: run.folder.clone() };
        let outcome =
            errors::outcome(judging::score(&self.judge, &submission, &seeds).map(|it| it.print()));

        let sources = self.programs.sources();
        let tools = sources.iter().find(|path| path.join("Cargo.toml").is_file());
        run.record.tools =
            tools.map(|it| it.strip_prefix(&self.problem.folder).unwrap_or(it).into());
        run.record.scorer_checksum = Some(scorer_checksum(self.problem, &sources));
        outcome
    }
}

/// Of the problem's sources that the spec and its programs are made of. A generator program is left
/// out, since the inputs show what it did.
fn scorer_checksum(problem: &Problem, sources: &[PathBuf]) -> String {
    let folder = &problem.folder;
    let all = [folder.join("spec.rs")].into_iter().chain(sources.iter().cloned());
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
