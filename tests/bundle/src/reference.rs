//! The crate itself, as Cargo builds it with IR emitted: what a bundle must mean.

use crate::editions;
use crate::flatten::Flat;
use crate::graph::Graph;
use crate::ir::{self, CrateNames, Instance, Program};
use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use driver::Build;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// With a target named, build scripts and procedural macros get none of the flags.
const PROFILE: [&str; 7] = [
    "--target=host-tuple",
    "--profile=reference",
    "--config=profile.reference.inherits='release'",
    "--config=profile.reference.opt-level=0",
    "--config=profile.reference.lto='off'",
    "--config=profile.reference.strip='none'",
    "--config=profile.reference.panic='unwind'",
];

/// Builds the solution in `folder`, with a judge's `cfg` flags.
pub fn build(folder: &Path, cfgs: &[String]) -> Result<Build> {
    let lints = editions::LINTS.iter().map(|it| it.0).chain(["unused_imports"]);
    let flags = ir::FLAGS.map(String::from).into_iter().chain(cfgs.iter().cloned());
    let flags: Vec<_> = flags.chain(lints.map(|lint| format!("--force-warn={lint}"))).collect();
    Build::with_flags(folder, &PROFILE, &flags)
}

/// What the solution and its bundled libraries can run.
pub fn program(graph: &Graph, flat: &Flat) -> Result<Program> {
    let file = |id: usize| {
        let krate = &graph.crates[id];
        ir_file(&krate.artifact).with_context(|| {
            format!("Cargo left no IR of `{}` to compare the bundle with", krate.name)
        })
    };
    let libraries = flat.crates.values().filter(|it| it.stubs.is_empty()).map(|it| it.id);
    let files = [0].into_iter().chain(libraries).map(file).collect::<Result<Vec<_>>>()?;
    Program::read(&files, &CrateNames { root: graph.solution().name.clone(), modules: Vec::new() })
}

fn ir_file(artifact: &Artifact) -> Option<PathBuf> {
    if artifact.executable.is_none() {
        let beside = |file: &cargo_metadata::camino::Utf8PathBuf| {
            let stem = file.file_stem()?.strip_prefix("lib")?;
            Some(PathBuf::from(file.with_file_name(format!("{stem}.ll")))).filter(|it| it.is_file())
        };
        return artifact.filenames.iter().find_map(beside);
    }
    // Cargo names only its copy of a binary, and the IR lies beside the original.
    let (copy, prefix) = (&artifact.filenames[0], artifact.target.name.replace('-', "_") + "-");
    let built = fs::read(artifact.executable.as_ref()?).ok()?;
    let files =
        WalkDir::new(copy.parent()?).into_iter().flatten().map(walkdir::DirEntry::into_path);
    files.filter(|file| file.extension() == Some("ll".as_ref())).find(|file| {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
            && fs::read(file.with_extension("")).is_ok_and(|own| own == built)
    })
}

/// The program's functions, each at the lines of the flat text where it is defined.
pub fn instances_in_text(program: &Program, flat: &Flat) -> Vec<Instance> {
    let mut real_paths = HashMap::new();
    let placed = program.instances().flat_map(|instance| {
        let file = real_paths
            .entry(&instance.file)
            .or_insert_with(|| instance.file.canonicalize().unwrap_or_default());
        let lines = flat.origins.lines_of(file, instance.line, &instance.name);
        // That of the solution has no place among the libraries, but its name still counts.
        lines.into_iter().chain([0]).map(|line| instance.at(line))
    });
    placed.collect()
}
