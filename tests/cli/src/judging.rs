//! Hands one program to its problem's spec.

use crate::cargo::{Build, Built};
use crate::workspace::Problem;
use anyhow::{Context, Result, ensure};
use judge::{Job, Outcome, Task, Verdict, report};
use std::path::{self, Path};

/// The most warnings worth reading above a verdict.
const SHOWN_WARNINGS: usize = 5;

/// Builds the problem, and has its spec do `task` on the solution or on `program`.
pub fn build_and_judge(problem: &Problem, program: Option<&Path>, task: Task) -> Result<Outcome> {
    if let Some(program) = program {
        ensure!(program.is_file(), "there is no program at {}", program.display());
    }
    let build = Build::of(problem)?;
    let Some(built) = take_or_report(&build, problem) else { return Ok(Outcome::Failed) };
    match program {
        Some(program) => judge(
            problem,
            &built,
            &format!("{} ({})", problem.name, program.display()),
            program,
            task,
        ),
        None => {
            build.warnings().take(SHOWN_WARNINGS).for_each(|warning| eprintln!("{warning}"));
            judge(problem, &built, &problem.name, &built.solution, task)
        }
    }
}

/// The problem's executables, or a row that says why there are none.
pub fn take_or_report(build: &Build, problem: &Problem) -> Option<Built> {
    build
        .take(problem)
        .map_err(|broken| report::row(broken.verdict, &problem.name, &broken.errors))
        .ok()
}

pub fn judge(
    problem: &Problem,
    built: &Built,
    label: &str,
    program: &Path,
    task: Task,
) -> Result<Outcome> {
    let job = Job {
        folder: problem.folder.clone(),
        label: label.into(),
        program: path::absolute(program)?,
        task,
    };
    let status = job.command(&built.spec)?.status().context("cannot run the spec")?;
    Ok(Outcome::of(status).unwrap_or_else(|| {
        report::row(Verdict::Fail, label, &format!("the spec crashed: {status}"));
        Outcome::Failed
    }))
}

/// The `make` command for a stress test, to be run at the workspace's root.
pub fn stress_command(problem: &Problem, program: Option<&Path>) -> Result<String> {
    let mut command = format!("make stress P={}", shlex::try_quote(&problem.name)?);
    if let Some(program) = program {
        let program = path::absolute(program)?;
        let from_root =
            problem.folder.ancestors().nth(2).and_then(|root| program.strip_prefix(root).ok());
        command += &format!(
            " PROGRAM={}",
            shlex::try_quote(&from_root.unwrap_or(&program).to_string_lossy())?
        );
    }
    Ok(command)
}
