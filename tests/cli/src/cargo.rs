//! Builds solutions and specs, and sorts out whose errors are whose.

use crate::workspace::Problem;
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Message, MetadataCommand, Target};
use judge::{Verdict, report};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The most errors worth reading at once.
const SHOWN_ERRORS: usize = 3;

/// The workspace's packages, and where they are built.
pub type Layout = cargo_metadata::Metadata;

pub fn layout(folder: &Path) -> Result<Layout> {
    Ok(MetadataCommand::new().current_dir(folder).no_deps().exec()?)
}

/// What one run of Cargo built, and what it complained of.
pub struct Build {
    executables: Vec<(Target, PathBuf)>,
    diagnostics: Vec<(Target, Diagnostic)>,
}

/// A problem's two executables.
pub struct Built {
    pub solution: PathBuf,
    pub spec: PathBuf,
}

/// Why a problem has no executables: CE for its solution, FAIL for its spec.
pub struct Broken {
    pub verdict: Verdict,
    pub errors: String,
}

impl Build {
    /// Builds one problem, behind a spinner.
    pub fn of(problem: &Problem) -> Result<Self> {
        let spinner = report::spinner(format!("building {}", problem.name));
        let output =
            command().arg("--quiet").arg("--manifest-path").arg(problem.manifest()).output();
        spinner.finish_and_clear();
        Self::read(output.context("cannot run cargo")?)
    }

    /// Builds several problems at once, with Cargo's own progress.
    pub fn of_all(layout: &Layout, problems: &[&Problem]) -> Result<Self> {
        let mut cargo = command();
        for package in &layout.packages {
            if problems.iter().any(|problem| package.manifest_path == problem.manifest()) {
                cargo.args(["--package", &package.id.repr]);
            }
        }
        Self::read(
            cargo
                .current_dir(&layout.workspace_root)
                .stderr(Stdio::inherit())
                .output()
                .context("cannot run cargo")?,
        )
    }

    fn read(output: Output) -> Result<Self> {
        let mut build = Build { executables: Vec::new(), diagnostics: Vec::new() };
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => {
                    build
                        .executables
                        .extend(artifact.executable.map(|path| (artifact.target, path.into())));
                }
                Message::CompilerMessage(said) => {
                    build.diagnostics.push((said.target, said.message))
                }
                _ => {}
            }
        }
        if !output.status.success() && build.errors(|_| true).is_empty() {
            bail!("cargo failed\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
        }
        Ok(build)
    }

    pub fn take(&self, problem: &Problem) -> Result<Built, Broken> {
        let part = |is_part: fn(&Target) -> bool, verdict, name| {
            let is_own =
                |target: &Target| is_part(target) && target.src_path.starts_with(&problem.folder);
            if let Some((_, path)) = self.executables.iter().find(|(target, _)| is_own(target)) {
                return Ok(path.clone());
            }
            // With no errors of its own, it waited in vain for a library.
            let mut errors = [self.errors(is_own), self.errors(Target::is_lib)].into_iter();
            let errors = errors
                .find(|errors| !errors.is_empty())
                .unwrap_or(format!("Cargo.toml declares no {name}"));
            Err(Broken { verdict, errors })
        };
        Ok(Built {
            solution: part(Target::is_bin, Verdict::CompileError, "binary")?,
            spec: part(Target::is_test, Verdict::Fail, "[[test]] named spec")?,
        })
    }

    /// The solution's warnings, a line each.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let own = self
            .diagnostics
            .iter()
            .filter(|(target, said)| target.is_bin() && said.level == DiagnosticLevel::Warning);
        own.filter_map(|(_, warning)| {
            let span = warning.spans.iter().find(|span| span.is_primary)?;
            Some(format!("{}:{}: warning: {}", span.file_name, span.line_start, warning.message))
        })
    }

    fn errors(&self, is_wanted: impl Fn(&Target) -> bool) -> String {
        let is_error =
            |said: &Diagnostic| matches!(said.level, DiagnosticLevel::Error | DiagnosticLevel::Ice);
        let wanted =
            self.diagnostics.iter().filter(|(target, said)| is_wanted(target) && is_error(said));
        let errors: Vec<_> = wanted.filter_map(|(_, error)| error.rendered.as_deref()).collect();
        match errors.split_at_checked(SHOWN_ERRORS) {
            Some((shown, more @ [_, ..])) => format!("{}… and {} more", shown.concat(), more.len()),
            _ => errors.concat().trim_end().into(),
        }
    }
}

fn command() -> Command {
    let format = if console::colors_enabled() { "json-diagnostic-rendered-ansi" } else { "json" };
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--bins", "--test=spec", "--keep-going", "--message-format", format]);
    cargo
}
