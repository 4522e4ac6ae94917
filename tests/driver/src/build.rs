//! One run of `cargo build` on one problem, and whose errors are whose.

use crate::cargo::{CargoError, cargo, target_folder};
use crate::sources::{self, files_in};
use crate::stamp::{Stamp, fingerprint, hash, lock};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, Message, Metadata, PackageId, Target};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use workspace::{Names, SOLUTION};

/// The settings of `dev` in a folder of their own, since an editor's `cargo check` locks that of `dev`.
pub const JUDGE_PROFILE: [&str; 2] = ["--profile=judge", "--config=profile.judge.inherits='dev'"];

/// The most errors worth reading at once.
const SHOWN_ERRORS: usize = 3;

/// What Cargo built, and its diagnostics.
pub struct Build {
    /// Every target that is up to date.
    pub artifacts: Vec<Artifact>,
    /// What each build script asked for.
    pub scripts: Vec<BuildScript>,
    /// The files that went into the targets that come from a path.
    pub sources: BTreeSet<PathBuf>,
    /// Those of them that went into anything but a binary.
    pub sources_besides_binaries: BTreeSet<PathBuf>,
    succeeded: bool,
    diagnostics: Vec<(Target, Diagnostic)>,
    solution: PathBuf,
}

impl Build {
    /// Builds the solution in `folder`, with more `arguments` for Cargo. Code that does not compile
    /// is no error here.
    ///
    /// Cargo goes by modification times, and so misses a file that was replaced by an older one.
    /// A package that it takes for fresh is built again unless its sources have the same content.
    pub fn run(folder: &Path, arguments: &[&str]) -> Result<Self> {
        Self::with_flags(folder, arguments, &[])
    }

    /// The same. Any `flags` for rustc replace the user's own.
    pub fn with_flags(folder: &Path, arguments: &[&str], flags: &[String]) -> Result<Self> {
        let chooses_profile = |flag: &&str| *flag == "--release" || flag.starts_with("--profile");
        let (mut profile, targets): (Vec<_>, Vec<_>) = arguments.iter().partition(|flag| {
            chooses_profile(flag) || flag.starts_with("--config=") || flag.starts_with("--target=")
        });
        if !profile.iter().any(chooses_profile) {
            profile.extend(JUDGE_PROFILE);
        }
        let records =
            target_folder(folder)?.join(format!("upsolve/builds/{:016x}", hash(&profile)));
        let _lock = lock(&records.join("lock"))?;
        let build_and_compare = || {
            let started = SystemTime::now();
            let mut build = Self::cargo_build(folder, &[&profile[..], &targets].concat(), flags)?;
            let stale = build.record_sources(&records, started)?;
            anyhow::Ok((build, stale))
        };

        let (mut build, stale) = build_and_compare()?;
        if !stale.is_empty() {
            let mut clean = cargo(folder);
            clean
                .arg("clean")
                .args(&profile)
                .args(stale.iter().map(|id| format!("--package={id}")));
            let output = clean.output()?;
            ensure!(output.status.success(), CargoError::of(&output));
            build = build_and_compare()?.0;
        }
        build.link_executables(&records)?;
        Ok(build)
    }

    fn cargo_build(folder: &Path, arguments: &[&str], flags: &[String]) -> Result<Self> {
        let format =
            if console::colors_enabled() { "json-diagnostic-rendered-ansi" } else { "json" };
        let mut command = cargo(folder);
        command.envs((!flags.is_empty()).then(|| ("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1F"))));
        command.args(["build", "--quiet", "--keep-going", "--message-format", format]);
        command.args(["--bin", &Names::read(folder)?.binary]).args(arguments);
        let output = command.output().context("cannot run cargo")?;

        let mut build = Build {
            artifacts: Vec::new(),
            scripts: Vec::new(),
            sources: BTreeSet::new(),
            sources_besides_binaries: BTreeSet::new(),
            succeeded: output.status.success(),
            diagnostics: Vec::new(),
            solution: folder.canonicalize()?.join(SOLUTION),
        };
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
        if !build.succeeded && build.errors(|_| true).is_none() {
            bail!(CargoError::of(&output));
        }
        Ok(build)
    }

    /// Records what each new artifact was made from, and gives the packages of the old ones that
    /// do not match their record.
    fn record_sources(
        &mut self,
        records: &Path,
        started: SystemTime,
    ) -> Result<BTreeSet<PackageId>> {
        let mut stale = BTreeSet::new();
        for artifact in self.artifacts.iter().filter(|it| it.package_id.repr.starts_with("path+")) {
            let key = hash((&artifact.package_id, fingerprint(artifact.filenames[0].as_ref())));
            let mut stamp = Stamp::new(records.join(format!("{key:016x}.json")), ());
            stamp.started = started;
            let inputs = if artifact.fresh { stamp.load() } else { self.inputs_of(artifact) };
            match &inputs {
                Some(inputs) if !artifact.fresh => stamp.store(inputs, &[], inputs)?,
                None if artifact.fresh => drop(stale.insert(artifact.package_id.clone())),
                _ => {}
            }
            let inputs =
                inputs.into_iter().flatten().chain([artifact.manifest_path.clone().into()]);
            self.sources_besides_binaries
                .extend(inputs.clone().filter(|_| !artifact.target.is_bin()));
            self.sources.extend(inputs);
        }
        Ok(stale)
    }

    fn inputs_of(&self, artifact: &Artifact) -> Option<Vec<PathBuf>> {
        // Cargo writes a binary's dependency file only at the end of a build with no errors.
        let is_listed = self.succeeded || !artifact.target.is_bin();
        let mut inputs = sources::of_artifact(artifact).filter(|_| is_listed)?;
        if self.scripts.iter().any(|script| script.package_id == artifact.package_id)
            && !artifact.target.is_custom_build()
        {
            // A build script may read any file of its package.
            let package =
                files_in(artifact.manifest_path.parent()?.as_ref(), &["cases", "runs", "target"]);
            inputs.extend(package.into_iter().filter(|file| file.is_file()));
        }
        inputs.retain(|file| !self.scripts.iter().any(|script| file.starts_with(&script.out_dir)));
        Some(inputs)
    }

    /// Gives each executable a path that no other package's build replaces or removes.
    fn link_executables(&mut self, records: &Path) -> Result<()> {
        for artifact in &mut self.artifacts {
            let Some(executable) = &mut artifact.executable else { continue };
            let folder = records.join(format!("{:016x}", hash(&artifact.target.src_path)));
            let (draft, link) = (folder.join(".new"), folder.join(&artifact.target.name));
            fs::create_dir_all(folder)?;
            fs::remove_file(&draft).ok();
            workspace::link_or_copy(executable.as_std_path(), &draft)?;
            fs::rename(&draft, &link)?;
            // To rename a file onto another link to itself does nothing.
            fs::remove_file(draft).ok();
            *executable = link.try_into()?;
        }
        Ok(())
    }

    /// The solution's binary, or the errors that kept it from being built.
    pub fn solution(&self) -> Result<&Artifact, String> {
        let is_solution = |target: &Target| self.is_solution(target);
        self.executable(is_solution).ok_or_else(|| {
            self.errors_behind(is_solution)
                .unwrap_or(format!("Cargo.toml declares no binary for {SOLUTION}"))
        })
    }

    /// The files that went into the solution, less those of published crates.
    pub fn solution_sources(&self) -> impl Iterator<Item = PathBuf> {
        self.solution().ok().and_then(sources::of_artifact).into_iter().flatten()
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
                let place = format!("{}:{}:{}", span.file_name, span.line_start, span.column_start);
                format!("{place}: warning: {}", diagnostic.message)
            })
        })
    }

    /// All that the compiler said of a target.
    pub fn diagnostics_of(&self, target: &Target) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|(own, _)| own.src_path == target.src_path).map(|it| &it.1)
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
        // One that a build script needs too is built twice, and there without optimisation or,
        // if a target is named, outside that target's folder.
        built
            .max_by_key(|built| (built.filenames[0].iter().count(), built.profile.opt_level != "0"))
    }

    /// The flags that let rustc use a built library under `name`.
    pub fn extern_flags(&self, name: &str, library: &Artifact) -> Vec<String> {
        let files = library.filenames.iter().filter(|file| {
            library.target.is_proc_macro() || matches!(file.extension(), Some("rlib" | "rmeta"))
        });
        files.map(|file| format!("--extern={name}={file}")).collect()
    }

    /// The flags that let rustc find the dependencies of any built library.
    pub fn search_flags(&self) -> BTreeSet<String> {
        let libraries = self.artifacts.iter().filter(|built| built.executable.is_none());
        let folders = libraries.flat_map(|built| &built.filenames).filter_map(|file| file.parent());
        folders.map(|folder| format!("-Ldependency={folder}")).collect()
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
