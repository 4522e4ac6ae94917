//! A problem's solution and spec, built.

use crate::problem::Problem;
use anyhow::Result;
use cargo_metadata::{Artifact, Target};
use driver::Build;
use judge::{Verdict, report};
use std::path::PathBuf;

/// The most warnings worth reading above a verdict.
const SHOWN_WARNINGS: usize = 5;

/// A problem's two executables, or the errors that kept each from being built.
pub struct Built {
    solution: Result<PathBuf, String>,
    spec: Result<PathBuf, String>,
    name: String,
    warnings: Vec<String>,
    /// The files that went into them, less those of published crates.
    pub sources: Vec<PathBuf>,
}

impl Built {
    /// Builds a problem, behind a spinner.
    pub fn of(problem: &Problem) -> Result<Self> {
        let _spinner = report::spinner(format!("building {}", problem.name));
        Self::quietly(problem)
    }

    /// The same, with no spinner.
    pub fn quietly(problem: &Problem) -> Result<Self> {
        let build = match Build::run(&problem.folder, &["--test=spec"]) {
            // With its spec's file gone, Cargo builds nothing.
            Err(_) if !problem.folder.join("spec.rs").is_file() => Build::run(&problem.folder, &[]),
            build => build,
        }?;
        let path = |built: &Artifact| built.executable.clone().unwrap_or_default().into();
        let solution = build.solution().map(path);
        let spec = match (build.executable(Target::is_test), build.errors_behind(Target::is_test)) {
            (Some(spec), _) => Ok(path(spec)),
            (None, Some(errors)) => Err(errors),
            // Cargo builds a test only once all of its package's binaries build.
            (None, None) if solution.is_ok() => compile_spec(problem),
            (None, None) => Err(String::new()),
        };
        let warnings = build.warnings().take(SHOWN_WARNINGS).collect();
        let sources = build.sources.into_iter().collect();
        Ok(Built { solution, spec, name: problem.name.clone(), warnings, sources })
    }

    /// The solution, or else a CE row.
    pub fn solution(&self) -> Option<&PathBuf> {
        self.solution
            .as_ref()
            .map_err(|errors| report::row(Verdict::CompileError, &self.name, errors))
            .ok()
    }

    /// The spec, or else a FAIL row.
    pub fn spec(&self) -> Option<&PathBuf> {
        self.spec.as_ref().map_err(|errors| report::row(Verdict::Fail, &self.name, errors)).ok()
    }

    /// Prints the solution's first warnings.
    pub fn warn(&self) {
        self.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    }

    /// Builds the spec although the solution is broken, to judge another program.
    pub fn for_other_programs(mut self, problem: &Problem) -> Self {
        self.spec = self.spec.or_else(|_| compile_spec(problem));
        self
    }
}

fn compile_spec(problem: &Problem) -> Result<PathBuf, String> {
    let source = problem.folder.join("spec.rs");
    if !source.is_file() {
        return Err("there is no spec.rs".into());
    }
    driver::executable(&source, &problem.folder).map_err(|error| format!("spec.rs: {error:#}"))
}
