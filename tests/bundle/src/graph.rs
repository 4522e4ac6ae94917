//! The crates that a solution is built from, as Cargo resolved them.

use anyhow::{Result, anyhow};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use cargo_metadata::{Artifact, DependencyKind, Metadata, Package};
use driver::Build;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::thread;

/// An index into a [`Graph`]. The solution is 0.
pub(crate) type CrateId = usize;

/// A solution and the libraries below it.
pub struct Graph {
    /// The solution comes first.
    pub crates: Vec<Crate>,
    /// How Cargo built them.
    pub build: Build,
}

/// One crate of a [`Graph`].
pub struct Crate {
    /// The name that paths use for it, unless it is renamed.
    pub name: String,
    /// Its root file.
    pub source: PathBuf,
    /// Its edition, such as `2021`.
    pub edition: String,
    pub(crate) package: Package,
    pub(crate) artifact: Artifact,
    /// What the compiler said of it.
    pub(crate) warnings: Vec<Diagnostic>,
    /// The root of the workspace that it was built for.
    pub(crate) workspace: PathBuf,
    /// The compiler that built it.
    rustc: PathBuf,
    pub(crate) features: BTreeSet<String>,
    /// What its build script set, each as `name` or `name="value"`.
    pub(crate) script_cfgs: BTreeSet<String>,
    /// What `env!` finds as Cargo builds it.
    pub(crate) environment: BTreeMap<String, String>,
    /// The native libraries that its build script links.
    pub(crate) native_libraries: Vec<String>,
    /// By the names that this crate knows them by.
    pub(crate) dependencies: BTreeMap<String, CrateId>,
}

impl Graph {
    /// Builds the solution of the package in `folder`, with the `cfg`s among a judge's `flags`, and reads
    /// what went into it.
    pub fn of(folder: &Path, flags: &[String]) -> Result<Self> {
        // Only a build of this package alone shows its features; the metadata's are the workspace's.
        let (build, metadata, rustc) = thread::scope(|scope| {
            let asked = scope.spawn(|| (driver::resolved_packages(folder), driver::rustc(folder)));
            let build = crate::reference::build(folder, &crate::rustc::cfg_flags(flags))?;
            let (metadata, rustc) = asked.join().expect("Cargo is asked with no panic");
            anyhow::Ok((build, metadata?, rustc))
        })?;
        let solution =
            build.solution().map_err(|errors| anyhow!("the crate does not compile:\n{errors}"))?;
        let mut crates = Vec::new();
        Self::add(&mut crates, solution, &metadata, &build);
        crates[0].rustc = rustc;
        Ok(Graph { crates, build })
    }

    /// The compiler that Cargo uses for the solution.
    pub fn rustc(&self) -> &Path {
        &self.solution().rustc
    }

    /// The crate that is being bundled.
    pub fn solution(&self) -> &Crate {
        &self.crates[0]
    }

    fn add(
        crates: &mut Vec<Crate>,
        artifact: &Artifact,
        metadata: &Metadata,
        build: &Build,
    ) -> CrateId {
        let known = crates.iter().position(|known| known.source == artifact.target.src_path);
        if let Some(id) = known {
            return id;
        }
        let (id, package) = (crates.len(), &artifact.package_id);
        crates.push(Crate::new(artifact, metadata, build));
        if artifact.target.is_proc_macro() {
            return id;
        }
        let mut libraries =
            build.libraries(metadata, package, |kind| kind == DependencyKind::Normal);
        let own = build.library(package).filter(|_| id == 0);
        libraries.extend(own.map(|own| (own.target.name.clone(), own)));
        for (name, built) in libraries {
            let dependency = Self::add(crates, built, metadata, build);
            crates[id].dependencies.insert(name, dependency);
        }
        id
    }

    /// The crates that `id` depends on, at any distance, and `id` itself.
    pub(crate) fn below(&self, id: CrateId) -> BTreeSet<CrateId> {
        self.crates[id]
            .dependencies
            .values()
            .flat_map(|&next| self.below(next))
            .chain([id])
            .collect()
    }
}

/// Covers all that a bundle depends on but the contents of files.
impl Hash for Graph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for krate in &self.crates {
            (&krate.package.id, &krate.source, &krate.edition, &krate.dependencies).hash(state);
            (&krate.features, &krate.script_cfgs, &krate.environment, &krate.native_libraries)
                .hash(state);
        }
    }
}

impl Crate {
    fn new(artifact: &Artifact, metadata: &Metadata, build: &Build) -> Self {
        let package = &metadata[&artifact.package_id];
        let script = build.scripts.iter().find(|script| script.package_id == package.id);
        let mut environment = BTreeMap::from([
            ("CARGO_MANIFEST_DIR".into(), folder(package).display().to_string()),
            ("CARGO_PKG_NAME".into(), package.name.to_string()),
            ("CARGO_PKG_VERSION".into(), package.version.to_string()),
        ]);
        if let Some(script) = script {
            environment.insert("OUT_DIR".into(), script.out_dir.to_string());
            environment.extend(script.env.iter().cloned());
        }
        Crate {
            name: artifact.target.name.replace('-', "_"),
            source: artifact.target.src_path.clone().into(),
            edition: artifact.target.edition.to_string(),
            package: package.clone(),
            artifact: artifact.clone(),
            warnings: build.diagnostics_of(&artifact.target).cloned().collect(),
            workspace: metadata.workspace_root.clone().into(),
            rustc: "rustc".into(),
            features: artifact.features.iter().cloned().collect(),
            script_cfgs: script
                .iter()
                .flat_map(|script| &script.cfgs)
                .map(|cfg| cfg.replace(" = ", "="))
                .collect(),
            environment,
            native_libraries: script
                .iter()
                .flat_map(|script| &script.linked_libs)
                .map(ToString::to_string)
                .collect(),
            dependencies: BTreeMap::new(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        folder(&self.package)
    }

    /// Whether a span in one of its warnings lies in `file`.
    pub(crate) fn is_in(&self, span: &DiagnosticSpan, file: &Path) -> bool {
        // rustc runs in the workspace for its members, and else in the package's folder.
        [&self.workspace, self.folder()].iter().any(|base| base.join(&span.file_name) == file)
    }

    pub(crate) fn is_procedural_macro(&self) -> bool {
        self.package.targets.iter().any(|target| target.is_proc_macro())
    }
}

fn folder(package: &Package) -> &Path {
    package.manifest_path.parent().expect("a manifest is in a folder").as_std_path()
}
