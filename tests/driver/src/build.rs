//! One run of `cargo build` on one problem, and whose errors are whose.

use crate::cargo::{cargo, failure};
use crate::manifest::{Names, SOLUTION};
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, Message, Metadata, PackageId, Target};
use std::path::{Path, PathBuf};

/// The most errors worth reading at once.
const SHOWN_ERRORS: usize = 3;

/// What Cargo built, and what it complained of.
pub struct Build {
    /// Every target that is up to date.
    pub artifacts: Vec<Artifact>,
    /// What each build script asked for.
    pub scripts: Vec<BuildScript>,
    diagnostics: Vec<(Target, Diagnostic)>,
    solution: PathBuf,
}

impl Build {
    /// Builds the solution in `folder`, with more `arguments` for Cargo. Code that does not compile
    /// is no error here.
    pub fn run(folder: &Path, arguments: &[&str]) -> Result<Self> {
        let format =
            if console::colors_enabled() { "json-diagnostic-rendered-ansi" } else { "json" };
        let mut command = cargo(folder);
        command.args(["build", "--quiet", "--keep-going", "--message-format", format]);
        command.args(["--bin", &Names::read(folder)?.binary]).args(arguments);
        let output = command.output().context("cannot run cargo")?;

        let solution = folder.canonicalize()?.join(SOLUTION);
        let mut build =
            Build { artifacts: Vec::new(), scripts: Vec::new(), diagnostics: Vec::new(), solution };
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(diagnostic) => {
                    build.diagnostics.push((diagnostic.target, diagnostic.message));
                }
                _ => {}
            }
        }
        if !output.status.success() && build.errors(|_| true).is_none() {
            bail!("{}", failure(&output.stderr));
        }
        Ok(build)
    }

    /// The solution's binary, or the errors that kept it from being built.
    pub fn solution(&self) -> Result<&Artifact, String> {
        let is_solution = |target: &Target| self.is_solution(target);
        self.executable(is_solution).ok_or_else(|| {
            self.errors_behind(is_solution)
                .unwrap_or(format!("Cargo.toml declares no binary for {SOLUTION}"))
        })
    }

    /// The executable of a target, if it was built.
    pub fn executable(&self, is_wanted: impl Fn(&Target) -> bool) -> Option<&Artifact> {
        self.artifacts.iter().find(|built| built.executable.is_some() && is_wanted(&built.target))
    }

    /// A target's own errors or, with none, those of the dependency that it waited for in vain.
    pub fn errors_behind(&self, is_wanted: impl Fn(&Target) -> bool) -> Option<String> {
        self.errors(is_wanted)
            .or_else(|| self.errors(|target| !target.is_bin() && !target.is_test()))
    }

    /// The solution's warnings, a line each.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.diagnostics.iter().filter_map(|(target, diagnostic)| {
            let span = diagnostic.spans.iter().find(|span| span.is_primary)?;
            (self.is_solution(target) && diagnostic.level == DiagnosticLevel::Warning).then(|| {
                format!("{}:{}: warning: {}", span.file_name, span.line_start, diagnostic.message)
            })
        })
    }

    /// The libraries built for `package` to use, by the names that it knows them by.
    pub fn libraries(
        &self,
        metadata: &Metadata,
        package: &PackageId,
        is_wanted: impl Fn(cargo_metadata::DependencyKind) -> bool,
    ) -> Vec<(String, &Artifact)> {
        let edges = metadata.resolve.iter().flat_map(|resolve| &resolve[package].deps);
        edges
            .filter(|edge| edge.dep_kinds.iter().any(|used| is_wanted(used.kind)))
            .filter_map(|edge| Some((edge.name.clone(), self.library(&edge.pkg)?)))
            .collect()
    }

    /// The library of a package, if it was built.
    pub fn library(&self, package: &PackageId) -> Option<&Artifact> {
        let built = self.artifacts.iter().filter(|built| {
            built.package_id == *package
                && built.executable.is_none()
                && !built.target.is_custom_build()
        });
        // One that a build script needs too is built twice, and there without optimisation.
        built.max_by_key(|built| built.profile.opt_level != "0")
    }

    fn is_solution(&self, target: &Target) -> bool {
        let folder = target.src_path.ancestors().nth(2).and_then(|path| path.canonicalize().ok());
        target.is_bin()
            && target.src_path.ends_with(SOLUTION)
            && folder.is_some_and(|folder| folder.join(SOLUTION) == self.solution)
    }

    fn errors(&self, is_wanted: impl Fn(&Target) -> bool) -> Option<String> {
        let wanted = self.diagnostics.iter().filter(|(target, _)| is_wanted(target));
        Some(first_errors(wanted.map(|(_, diagnostic)| diagnostic)))
            .filter(|errors| !errors.is_empty())
    }
}

/// The first few errors among `diagnostics`, as the compiler shows them.
pub fn first_errors<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let errors: Vec<_> = diagnostics
        .into_iter()
        .filter(|diagnostic| {
            matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
        })
        .filter(|error| !error.message.starts_with("aborting due to"))
        .filter_map(|error| error.rendered.as_deref())
        .collect();
    match errors.split_at_checked(SHOWN_ERRORS) {
        Some((shown, more @ [_, ..])) => format!("{}… and {} more", shown.concat(), more.len()),
        _ => errors.concat().trim_end().into(),
    }
}
