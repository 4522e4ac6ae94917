//! Hands one program to its problem's spec.

use crate::built::Built;
use crate::problem::Problem;
use crate::root::Workspace;
use anyhow::{Context, Result, ensure};
use driver::Program;
use judge::{Job, JobResult, Options, Origin, Outcome, Task, Verdict, report};
use std::collections::BTreeMap;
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
        options.keep_in =
            Some(driver::target_folder(&problem.folder)?.join("cases").join(&problem.name));
        options.case = case;
        self.perform(problem, Task::Test, options)
    }

    /// Searches for an input that the solution fails.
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
        Workspace::warn_of_unpacked_tools(problem);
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
    let result = build_and_perform(built.spec()?, job, options.clone());
    result.map_err(|error| report::row(Verdict::Fail, &job.label, &format!("{error:#}"))).ok()
}

/// Only the spec knows which programs it needs. If it names any, they are built and it runs again.
fn build_and_perform(spec: &Path, job: &Job, mut options: Options) -> Result<JobResult> {
    options.executables = Some(BTreeMap::new());
    let first = job.perform(spec, &options)?;
    if first.unbuilt.is_empty() {
        return Ok(first);
    }
    let mut sources = Vec::new();
    for (role, source) in first.unbuilt {
        let name = source.strip_prefix(&job.folder).unwrap_or(&source).display().to_string();
        let _spinner = report::spinner(format!("building {name}"));
        let program =
            Program::build(&source, &job.folder).with_context(|| format!("the {role}, {name}"))?;
        options.executables.get_or_insert_default().insert(source, program.executable);
        sources.extend(program.sources);
    }
    let mut result = job.perform(spec, &options)?;
    ensure!(result.unbuilt.is_empty(), "the spec names other programs each time that it runs");
    result.programs.extend(sources);
    Ok(result)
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
