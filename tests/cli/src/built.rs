//! A problem's solution and spec, built.

use anyhow::Result;
use cargo_metadata::{Artifact, Target};
use driver::{Build, Stamp};
use judging::{NotRun, Verdict, report};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use workspace::ProblemDir;

/// The most warnings worth reading above a verdict.
const SHOWN_WARNINGS: usize = 5;

/// A problem's two executables, or the errors that kept each from being built.
pub struct Built {
    solution: Result<PathBuf, String>,
    /// Absent if Cargo did not get to it: it builds a test only once all of its package's binaries build.
    spec: Option<Result<PathBuf, String>>,
    problem: ProblemDir,
    warnings: Vec<String>,
    /// The files that went into them, less those of published crates.
    sources: Vec<PathBuf>,
    /// Those of the spec alone.
    spec_sources: Vec<PathBuf>,
}

/// The executable of a spec, and the files that it was made from.
#[derive(Serialize, Deserialize)]
pub struct BuiltSpec {
    pub executable: PathBuf,
    pub sources: Vec<PathBuf>,
}

impl BuiltSpec {
    /// For a command that does not run the crate. Cargo builds no test without its package's binaries,
    /// so it is asked only if the spec has changed.
    pub fn of(problem: &ProblemDir) -> Result<Self> {
        let name = format!("upsolve/programs/spec-{:016x}.json", driver::hash(&problem.folder));
        let stamp = Stamp::new(driver::target_folder(&problem.folder)?.join(name), ());
        if let Some(spec) = stamp.load() {
            return Ok(spec);
        }
        let built = Built::quietly(problem)?;
        let spec = BuiltSpec { sources: built.spec_sources.clone(), ..built.spec()? };
        if built.spec.is_some() {
            let shared = ["Cargo.toml", "Cargo.lock"].map(|file| problem.root.join(file));
            stamp.store(
                &[&spec.sources[..], &shared].concat(),
                std::slice::from_ref(&spec.executable),
                &spec,
            )?;
        }
        Ok(spec)
    }
}

impl Built {
    /// Builds a problem, behind a spinner.
    pub fn of(problem: &ProblemDir) -> Result<Self> {
        let _spinner = report::spinner(format!("building {}", problem.name));
        Self::quietly(problem)
    }

    /// The same, with no spinner.
    pub fn quietly(problem: &ProblemDir) -> Result<Self> {
        let build = match Build::run(&problem.folder, &["--test=spec"]) {
            // With its spec's file gone, Cargo builds nothing.
            Err(_) if !problem.folder.join("spec.rs").is_file() => Build::run(&problem.folder, &[]),
            build => build,
        }?;
        let path = |built: &Artifact| built.executable.clone().unwrap_or_default().into();
        let mixed_output = crate::mixed_output::find(problem, &build)?;
        let solution = mixed_output.map_or_else(|| build.solution().map(path), Err);
        let spec = build.executable(Target::is_test).map(path).map(Ok);
        let spec = spec.or_else(|| build.errors_behind(Target::is_test).map(Err));
        let warnings = build.warnings().take(SHOWN_WARNINGS).collect();
        let [sources, spec_sources] =
            [build.sources, build.sources_besides_binaries].map(Vec::from_iter);
        Ok(Built { solution, spec, problem: problem.clone(), warnings, sources, spec_sources })
    }

    pub fn solution(&self) -> Result<&Path, NotRun> {
        self.solution
            .as_deref()
            .map_err(|errors| NotRun::new(Verdict::CompileError, &self.problem.name, errors))
    }

    /// It is built even if the solution is broken, to judge another program.
    pub fn spec(&self) -> Result<BuiltSpec, NotRun> {
        let spec = self.spec.clone().unwrap_or_else(|| compile_spec(&self.problem));
        spec.map(|executable| BuiltSpec { executable, sources: self.sources.clone() })
            .map_err(|errors| NotRun::new(Verdict::Fail, &self.problem.name, errors))
    }

    /// Prints the solution's first warnings.
    pub fn warn(&self) {
        self.warnings.iter().for_each(report::status);
    }
}

fn compile_spec(problem: &ProblemDir) -> Result<PathBuf, String> {
    let source = problem.folder.join("spec.rs");
    if !source.is_file() {
        return Err("there is no spec.rs".into());
    }
    driver::executable(&source, &problem.folder).map_err(|error| format!("spec.rs: {error:#}"))
}
