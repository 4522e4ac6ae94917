//! New problems, from `tests/template`.

use crate::name;
use crate::workspace::{Problem, Workspace, shown};
use anyhow::{Context, Result, bail};
use judge::Metadata;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Table, Value, value};
use walkdir::WalkDir;

/// What a new problem has beyond the template.
#[derive(Default)]
pub struct Filling {
    /// Keys of `[package.metadata.judge]`.
    pub metadata: Vec<(&'static str, Value)>,
    /// Goes above the solution.
    pub header: String,
    /// Inputs and their answers.
    pub samples: Vec<(String, String)>,
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.root.join("tests/template")
}

/// Creates a problem whole, or not at all.
pub fn instantiate(workspace: &Workspace, name: &str, filling: &Filling) -> Result<Problem> {
    name::check(name)?;
    if let Some(existing) = rival(workspace, name)? {
        bail!("{} exists already", shown(&existing));
    }
    let problem = workspace.place(name);
    // A half-made folder under `problems/` would break every Cargo command.
    judge::process::outlast_interrupts(|| {
        let stage = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.root)?;
        let draft = Problem { name: name.into(), folder: stage.path().join(name) };
        copy_tree(&folder(workspace), &draft.folder).context("cannot copy tests/template")?;
        fill(&draft, filling).context("cannot use tests/template")?;
        anyhow::Ok(fs::rename(&draft.folder, &problem.folder)?)
    })?;
    Ok(problem)
}

/// What already has this name under `problems/`, in any letter case, as macOS would see it.
pub fn rival(workspace: &Workspace, name: &str) -> Result<Option<PathBuf>> {
    let mut entries = fs::read_dir(workspace.root.join("problems"))?.flatten();
    Ok(entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path()))
}

/// Whether a solution is still as it was created, or as the template is now.
pub fn is_untouched(workspace: &Workspace, problem: &Problem, metadata: &Metadata) -> bool {
    let Ok(solution) = fs::read(problem.solution()) else { return false };
    metadata.template_checksum == Some(checksum(&solution))
        || fs::read(folder(workspace).join("src/main.rs"))
            .is_ok_and(|template| template == solution)
}

/// Stores the samples that the problem lacks, under names that are free, and gives their number.
pub fn add_samples(problem: &Problem, samples: &[(String, String)]) -> Result<usize> {
    let path = |number: usize, extension| {
        problem.folder.join(format!("cases/sample-{number}.{extension}"))
    };
    let is_taken = |&number: &usize| {
        ["in", "ans", "out"].iter().any(|&extension| path(number, extension).exists())
    };
    let stored = fs::read_dir(problem.folder.join("cases")).into_iter().flatten().flatten();
    let inputs = stored
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"));
    let known: Vec<_> = inputs.filter_map(|path| fs::read_to_string(path).ok()).collect();
    let fresh: Vec<_> = samples.iter().filter(|(input, _)| !known.contains(input)).collect();
    for ((input, answer), number) in fresh.iter().zip((1..).filter(|number| !is_taken(number))) {
        fs::create_dir_all(problem.folder.join("cases"))?;
        fs::write(path(number, "ans"), answer)?;
        fs::write(path(number, "in"), input)?;
    }
    Ok(fresh.len())
}

fn checksum(solution: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(solution))
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            // A fresh time of change keeps Cargo from taking it for an earlier problem of this name.
            fs::write(copy, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

fn fill(draft: &Problem, filling: &Filling) -> Result<()> {
    let solution = filling.header.clone()
        + fs::read_to_string(draft.solution())?.trim_start_matches('\u{FEFF}');
    fs::write(draft.solution(), &solution)?;

    let mut manifest: DocumentMut = fs::read_to_string(draft.manifest())?.parse()?;
    let package = name::package(&draft.name);
    if package != draft.name || manifest.contains_key("bin") {
        let binary = Table::from_iter([("name", draft.name.as_str()), ("path", "src/main.rs")]);
        manifest["bin"] = ArrayOfTables::from_iter([binary]).into();
    }
    manifest["package"]["name"] = value(package);
    let own = [
        ("title", draft.name.as_str().into()),
        ("template-checksum", checksum(solution.as_bytes()).into()),
    ];
    for (key, setting) in own.iter().chain(&filling.metadata) {
        manifest["package"]["metadata"]["judge"][key] = value(setting.clone());
    }
    fs::write(draft.manifest(), manifest.to_string())?;
    add_samples(draft, &filling.samples)?;
    Ok(())
}
