//! A spec's process: reads the job, runs it, and answers.

use crate::hooks::{Checker, Hooks};
use crate::job::{Job, JobResult, Outcome};
use crate::mode::{Kind, Mode};
use crate::runner::Context;
use crate::verdict::{Rejection, Result, Verdict};
use crate::{generate, process, programs, report, scoring, selection, stress, suite};
use anyhow::ensure;
use files::Settings;
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

/// Serves as a supervisor if that is what the process is for, and else sees to it that an exit with no
/// verdict is no success.
pub fn begin() {
    process::serve_if_supervisor();
    process::die_with_parent();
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
    if let Err(rejection) = validate(&hooks) {
        report::row(Verdict::Fail, &job.label, &rejection.reason);
        return Ok(JobResult::new(Outcome::Failed, String::new()));
    }
    let (mode, kind) = (Mode::of(&job, &options), Kind::of(&hooks, &settings, &job.folder)?);
    let programs::Resolved { programs, unbuilt, notes } =
        programs::resolve(&mut hooks, &job, &options, &settings, mode, kind)?;
    if !unbuilt.is_empty() {
        return Ok(JobResult { unbuilt, ..JobResult::new(Outcome::Failed, String::new()) });
    }
    let lacks_interactor = settings.interactive && hooks.interactor.is_none();
    if lacks_interactor && hooks.contest_tools.is_some() {
        eprintln!(
            "note: the tools have no tester.rs, so the problem is not judged as interactive; remove `interactive` from Cargo.toml"
        );
    } else if lacks_interactor && !matches!(mode, Mode::Generate(_)) {
        let summary = format!("{}: interactive, so it needs an interactor in spec.rs", job.label);
        return Ok(JobResult::new(Outcome::NothingToJudge, summary));
    }
    notes.iter().for_each(|note| eprintln!("note: {note}"));

    let context = Context {
        hooks: &hooks,
        job: &job,
        options: &options,
        settings: &settings,
        mode,
        kind,
        groups: None,
    };
    let groups = selection::groups(context)?;
    let context = Context { groups: groups.as_ref(), ..context };
    let result = match mode {
        Mode::Test => suite::run(context),
        Mode::Export(path) => suite::export(context, path),
        Mode::Generate(request) => generate::export(context, request),
        Mode::Shrink => stress::shrink_case(context),
        Mode::Score(scoring) => scoring::run(context, scoring),
        Mode::Stress { seed, runs, command } => stress::run(context, seed, runs, command),
    }?;
    Ok(JobResult { programs, ..result })
}

/// Refuses hooks that could not tell right from wrong.
fn validate(hooks: &Hooks) -> Result {
    if let Checker::BuiltIn(how) = hooks.checker() {
        how.validate()?;
    }
    if hooks.interactor.is_some() && !hooks.next_passes.is_empty() {
        let advice = "an interactor asks for another pass itself, with `solution.next_pass(input)`";
        return Err(Rejection::fail(advice));
    }
    Ok(())
}
