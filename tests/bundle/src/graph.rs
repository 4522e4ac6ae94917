//! The crates that a solution is built from, as Cargo resolved them.

use crate::licence::Licence;
use anyhow::{Context, Result, bail};
use cargo_metadata::{
    Artifact, DependencyKind, Message, Metadata, MetadataCommand, Package, PackageId,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

/// An index into a [`Graph`]. The solution is 0.
pub(crate) type CrateId = usize;

/// A solution and the libraries below it.
#[derive(Clone)]
pub struct Graph {
    /// The solution comes first.
    pub crates: Vec<Crate>,
}

/// One crate of a [`Graph`].
#[derive(Clone)]
pub struct Crate {
    /// The name that paths use for it, unless it is renamed.
    pub name: String,
    /// Its root file.
    pub source: PathBuf,
    /// Its edition, such as `2021`.
    pub edition: String,
    pub(crate) package: Package,
    pub(crate) features: BTreeSet<String>,
    /// By the names that this crate knows them by.
    pub(crate) dependencies: BTreeMap<String, CrateId>,
}

impl Graph {
    /// Builds the binary of the package in `folder`, and reads what went into it.
    pub fn of(folder: &Path) -> Result<Self> {
        // Only a build of this package alone shows its features; the metadata's are the workspace's.
        let artifacts = build(folder)?;
        let mut command = MetadataCommand::new();
        command
            .current_dir(folder)
            .other_options(["--filter-platform".into(), crate::rustc::host()?]);
        let metadata = command.exec()?;
        let binary = artifacts.iter().find(|artifact| artifact.target.is_bin());
        let mut graph = Graph { crates: Vec::new() };
        graph.add(binary.context("the package has no binary")?, &metadata, &artifacts);
        Ok(graph)
    }

    /// The crate that is being bundled.
    pub fn solution(&self) -> &Crate {
        &self.crates[0]
    }

    fn add(&mut self, artifact: &Artifact, metadata: &Metadata, artifacts: &[Artifact]) -> CrateId {
        let known = self.crates.iter().position(|known| known.source == artifact.target.src_path);
        if let Some(id) = known {
            return id;
        }
        let id = self.crates.len();
        self.crates.push(Crate {
            name: artifact.target.name.replace('-', "_"),
            source: artifact.target.src_path.clone().into(),
            edition: artifact.target.edition.to_string(),
            package: metadata[&artifact.package_id].clone(),
            features: artifact.features.iter().cloned().collect(),
            dependencies: BTreeMap::new(),
        });
        let library = |package: &PackageId| {
            let is_library =
                |built: &&Artifact| !built.target.is_bin() && !built.target.is_custom_build();
            artifacts.iter().filter(is_library).find(|built| built.package_id == *package)
        };
        let declared =
            metadata.resolve.iter().flat_map(|resolve| &resolve[&artifact.package_id].deps);
        let normal = declared
            .filter(|edge| edge.dep_kinds.iter().any(|used| used.kind == DependencyKind::Normal));
        let own =
            library(&artifact.package_id).filter(|_| id == 0).map(|own| (&own.target.name, own));
        for (name, built) in
            normal.filter_map(|edge| Some((&edge.name, library(&edge.pkg)?))).chain(own)
        {
            let dependency = self.add(built, metadata, artifacts);
            self.crates[id].dependencies.insert(name.clone(), dependency);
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

impl Crate {
    pub(crate) fn folder(&self) -> &Path {
        self.package.manifest_path.parent().expect("a manifest is in a folder").as_std_path()
    }

    pub(crate) fn licence(&self) -> Result<Option<Licence>> {
        Licence::of(&self.package, self.folder())
    }

    /// Fails for a crate that only Cargo can build.
    pub(crate) fn ensure_inlinable(&self) -> Result<()> {
        let targets = &self.package.targets;
        let obstacle = if targets.iter().any(|target| target.is_proc_macro()) {
            "it is a procedural macro"
        } else if targets.iter().any(|target| target.is_custom_build()) {
            "it has a build script"
        } else {
            return Ok(());
        };
        bail!("`{}` cannot be pasted: {obstacle}", self.package.name)
    }
}

fn build(folder: &Path) -> Result<Vec<Artifact>> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--bins", "--message-format=json-render-diagnostics"]);
    let output = cargo.current_dir(folder).output().context("cannot run cargo")?;
    if !output.status.success() {
        bail!(
            "the crate does not compile:\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
    }
    let artifact = |message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    };
    Ok(Message::parse_stream(&output.stdout[..]).filter_map(artifact).collect())
}
