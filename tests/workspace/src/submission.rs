//! A built program, and the spec that judges it.

use crate::built::Built;
use crate::problem::Problem;
use anyhow::{Context, Result, ensure};
use driver::Program;
use judge::{Job, JobResult, Options, Origin, Task, Verdict, report};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A program that is ready to be judged. Every command runs its job through this.
pub struct Submission<'a> {
    /// The problem that it solves.
    pub problem: &'a Problem,
    /// That problem's build, for its spec.
    pub built: &'a Built,
    /// What reports call it.
    pub label: String,
    /// Its executable.
    pub program: PathBuf,
    /// Where it comes from.
    pub origin: Origin,
}

impl<'a> Submission<'a> {
    /// The problem's own crate, or else a CE row.
    pub fn of_crate(problem: &'a Problem, built: &'a Built) -> Option<Self> {
        let (label, program) = (problem.name.clone(), built.solution()?.clone());
        Some(Submission { problem, built, label, program, origin: Origin::Crate })
    }

    /// The spec's answer. Where it has none to give, a FAIL row says why.
    pub fn judge(&self, task: Task, mut options: Options) -> Option<JobResult> {
        options.origin = self.origin;
        let (label, program) = (self.label.clone(), self.program.clone());
        let job = Job { folder: self.problem.folder.clone(), label, program, task };
        judge(self.built, &job, &options)
    }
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
