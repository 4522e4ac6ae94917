//! A spec's process: reads the job, runs it, and answers.

use crate::hooks::{BruteForce, Checker, Generator, Hooks, Interactor};
use crate::job::{Job, JobResult, Options, Outcome, Task};
use crate::manifest::Settings;
use crate::runner::Context;
use crate::verdict::{Rejection, Result, Verdict};
use crate::{process, report, stress, suite};
use anyhow::ensure;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

/// Serves as a supervisor if that is what the process is for, and else sees to it that an exit with no
/// verdict is no success.
pub fn begin() {
    process::serve_if_supervisor();
    process::at_exit(|| {
        (!HAS_ANSWERED.load(Ordering::Relaxed) && Job::is_told_by_exit_code()).then(|| {
            eprintln!("error: the spec ended with no verdict; its `main` must end in `.run()`");
            Outcome::Failed as i32
        })
    });
}

pub fn run(hooks: Hooks) -> ! {
    let answer = perform(hooks).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        JobResult::new(Outcome::Failed, String::new())
    });
    answer.show();
    if let Err(error) = answer.give() {
        eprintln!("error: cannot hand the verdict over: {error}");
    }
    HAS_ANSWERED.store(true, Ordering::Relaxed);
    std::process::exit(answer.outcome as i32)
}

fn perform(mut hooks: Hooks) -> anyhow::Result<JobResult> {
    let (job, options) = Job::current()?;
    let settings = Settings::read(&job.folder)?;
    ensure!(job.program.is_file(), "cannot run {}: there is no such file", job.program.display());
    if settings.interactive && hooks.interactor.is_none() {
        let summary = format!("{}: interactive, so it needs an interactor in spec.rs", job.label);
        return Ok(JobResult::new(Outcome::NothingToJudge, summary));
    }
    let programs = match prepare(&mut hooks, &job, &options) {
        Ok(programs) => programs,
        Err(rejection) => {
            report::row(Verdict::Fail, &job.label, &rejection.reason);
            return Ok(JobResult::new(Outcome::Failed, String::new()));
        }
    };
    let context = Context { hooks: &hooks, job: &job, options: &options, settings: &settings };
    let answer = match &job.task {
        Task::Test => suite::run(context)?,
        Task::Stress { seed, runs, command } => stress::run(context, *seed, *runs, command)?,
    };
    Ok(JobResult { programs, ..answer })
}

/// Refuses hooks that could not tell right from wrong, and builds the programs among them. Gives
/// the external checkers and interactors.
fn prepare(hooks: &mut Hooks, job: &Job, options: &Options) -> Result<Vec<PathBuf>> {
    if let Checker::Stock(how) = hooks.checker() {
        how.validate()?;
    }
    if hooks.interactor.is_some() && !hooks.next_passes.is_empty() {
        let advice = "an interactor asks for another pass itself, with `solution.next_pass(input)`";
        return Err(Rejection::fail(advice));
    }
    let build = |role: &str, source: &Path| {
        let name = source.strip_prefix(&job.folder).unwrap_or(source).display();
        let _spinner = report::spinner(format!("building {name}"));
        driver::executable(source, &job.folder)
            .map_err(|error| Rejection::fail(format!("the {role}, {name}: {error:#}")))
    };

    let mut validators = Vec::new();
    if let Some(Checker::External(checker)) = &mut hooks.checker {
        validators.push(("checker", checker));
    }
    if let Some(Interactor::External(interactor)) = &mut hooks.interactor {
        validators.push(("interactor", interactor));
    }
    let mut programs = Vec::new();
    for (role, validator) in validators {
        let source = job.folder.join(&validator.program);
        validator.program = build(role, &source)?;
        programs.push(source);
    }

    if matches!(job.task, Task::Stress { .. }) {
        let find = |role, stem, named: &Option<PathBuf>, is_in_spec| {
            let source = named.clone().or_else(|| own_program(&job.folder, role, stem, is_in_spec));
            source.map(|source| build(role, &source)).transpose()
        };
        let brute = find("brute force", "brute", &options.brute_force, hooks.brute_force.is_some());
        hooks.brute_force = brute?.map(BruteForce::Program).or(hooks.brute_force.take());
        let generator = find("generator", "gen", &options.generator, hooks.generator.is_some());
        hooks.generator = generator?.map(Generator::Program).or(hooks.generator.take());
    }
    Ok(programs)
}

/// The folder's own program for a role, unless the spec has a function for it. Any that is passed
/// over is named.
fn own_program(folder: &Path, role: &str, stem: &str, is_in_spec: bool) -> Option<PathBuf> {
    let places = [
        "src/bin/*.rs",
        "src/bin/*/main.rs",
        "*.cpp",
        "*.py",
        "*.rs",
        "src/bin/*.cpp",
        "src/bin/*.py",
    ];
    let names = places.map(|place| place.replace('*', stem));
    let mut present = names.iter().filter(|name| folder.join(name).is_file());
    let chosen = if is_in_spec { None } else { present.next() };
    for other in present {
        let (chosen, variable) = (chosen.map_or("spec.rs", String::as_str), stem.to_uppercase());
        eprintln!("note: the {role} is that of {chosen}, not {other}; {variable}= names another");
    }
    chosen.map(|name| folder.join(name))
}
