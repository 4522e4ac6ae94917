//! Hands one program to its problem's spec.

use crate::built::Built;
use crate::problem::Problem;
use crate::root::Workspace;
use anyhow::{Context, Result, ensure};
use judge::{Job, JobResult, Options, Origin, Outcome, Task, Verdict, report};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

/// The programs that a user named in place of a problem's own. Each is a source or an executable.
#[derive(Default)]
pub struct Request {
    /// In place of the solution.
    pub program: Option<PathBuf>,
    /// In place of the brute force.
    pub brute_force: Option<PathBuf>,
    /// In place of the generator.
    pub generator: Option<PathBuf>,
}

impl Request {
    /// Judges every case, or shows whole those whose names hold `case`.
    pub fn test(&self, problem: &Problem, case: Option<String>) -> Result<Outcome> {
        let mut options = Options::default();
        options.test_command = Some(self.make_command("test", problem)?);
        if case.is_some() {
            let target = driver::workspace_packages(&problem.folder)?.target_directory;
            options.keep_in = Some(target.join("cases").join(&problem.name).into());
        }
        options.case = case;
        self.perform(problem, Task::Test, options)
    }

    /// Search for an input that the solution fails.
    pub fn stress(
        &self,
        problem: &Problem,
        seed: Option<u64>,
        runs: Option<u32>,
    ) -> Result<Outcome> {
        let command = self.make_command("stress", problem)?;
        self.perform(problem, Task::Stress { seed, runs, command }, Options::default())
    }

    fn perform(&self, problem: &Problem, task: Task, mut options: Options) -> Result<Outcome> {
        let locate = |named: &Option<PathBuf>| {
            named.as_deref().map(|path| locate(problem, path)).transpose()
        };
        (options.brute_force, options.generator) =
            (locate(&self.brute_force)?, locate(&self.generator)?);
        let other = locate(&self.program)?;
        let mut built = Built::of(problem)?;
        let (label, program) = if let (Some(source), Some(named)) = (other, &self.program) {
            built = built.for_other_programs(problem);
            let label = format!("{} ({})", problem.name, named.display());
            let program = driver::executable(&source, &problem.folder)
                .map_err(|error| report::row(Verdict::CompileError, &label, &format!("{error:#}")));
            (label, program.ok())
        } else {
            built.warn();
            options.origin = Origin::Crate;
            (problem.name.clone(), built.solution().cloned())
        };
        let answer = program.and_then(|program| {
            judge(&built, &Job { folder: problem.folder.clone(), label, program, task }, &options)
        });
        Ok(answer.map_or(Outcome::Failed, |answer| answer.outcome))
    }

    /// The `make` command that repeats this, to be run at the workspace's root.
    fn make_command(&self, target: &str, problem: &Problem) -> Result<String> {
        let mut command = format!("make {target} P={}", shlex::try_quote(&problem.path)?);
        let named =
            [("PROGRAM", &self.program), ("BRUTE", &self.brute_force), ("GEN", &self.generator)];
        for (variable, path) in named.iter().filter_map(|(name, path)| Some((name, path.as_ref()?)))
        {
            let path = locate(problem, path)?;
            let path = path.strip_prefix(&problem.root).unwrap_or(&path).to_string_lossy();
            command += &format!(" {variable}={}", shlex::try_quote(&path)?);
        }
        Ok(command)
    }
}

/// A program's path is from the current folder or, failing that, from the problem's.
fn locate(problem: &Problem, program: &Path) -> Result<PathBuf> {
    let places = [path::absolute(program)?, problem.folder.join(program)];
    let found = places.into_iter().find(|place| place.is_file());
    let found = found.with_context(|| format!("there is no program at {}", program.display()))?;
    ensure!(found.to_str().is_some(), "the path {} is not UTF-8", found.display());
    Ok(found)
}

/// The spec's answer to a job. Where it has none to give, a FAIL row says why.
pub fn judge(built: &Built, job: &Job, options: &Options) -> Option<JobResult> {
    let answer = job.perform(built.spec()?, options);
    answer.map_err(|error| report::row(Verdict::Fail, &job.label, &format!("{error:#}"))).ok()
}

/// Prints any error, under a line of advice where there is some, and gives the exit code.
pub fn exit_code(result: Result<Outcome>) -> ExitCode {
    let outcome = result.unwrap_or_else(|error| {
        let error = format!("{error:#}");
        match Workspace::find().ok().and_then(|workspace| workspace.advice(&error)) {
            Some(advice) => eprintln!("error: {advice}\n{error}"),
            None => eprintln!("error: {error}"),
        }
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}
