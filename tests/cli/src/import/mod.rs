//! Packages of official tests: each format is read into a [`Package`], which is then installed.

mod archive;
mod contest_tools;
mod files;
mod flat;
mod includes;
mod install;
mod kattis;
mod library_checker;
mod package;
mod polygon;
mod spec;

pub use install::Installed;

use anyhow::{Context, Result, bail, ensure};
use package::Package;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};
use workspace::Workspace;

type Reader = fn(&Path) -> Result<Package>;

/// The file that marks each format.
const FORMATS: [(&str, Reader); 5] = [
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
    ("src/bin/gen.rs", contest_tools::read),
    ("gen.exe", contest_tools::refuse_executables),
];

/// Imports a folder or a zip file whole, or leaves the workspace as it was.
pub fn import(workspace: &Workspace, from: &Path, name: Option<&str>) -> Result<Installed> {
    let from = from.canonicalize().context("there is no such file or folder")?;
    judge::process::defer_interrupts(|| {
        let stage = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.root)?;
        let top = match from.file_stem().filter(|_| !from.is_dir()) {
            Some(stem) => archive::unpack(&from, &stage.path().join("unpacked").join(stem))?,
            None => from,
        };
        install::install(workspace, read(&top)?, name, &stage.path().join("files"))
    })
}

fn read(top: &Path) -> Result<Package> {
    let mut found: Vec<(usize, PathBuf, Reader)> = Vec::new();
    for entry in WalkDir::new(top).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        refuse_outside_link(&entry, top)?;
        let is_hidden = entry.path().strip_prefix(top)?.iter().any(archive::is_hidden);
        for (marker, reader) in FORMATS {
            if entry.path().ends_with(marker) && !is_hidden {
                let levels = Path::new(marker).iter().count();
                let root = entry.path().ancestors().nth(levels).context("it has no folder")?;
                found.push((entry.depth().saturating_sub(levels), root.into(), reader));
            }
        }
    }
    let shallowest = found.iter().map(|&(depth, ..)| depth).min();
    found.retain(|&(depth, ..)| Some(depth) == shallowest);
    match &found[..] {
        [] => flat::read(top),
        [(_, root, reader)] => reader(root),
        [(_, first, _), (_, second, _), ..] => {
            ensure!(first != second, "it has the marks of two formats; remove one of them");
            let [first, second] = [first, second].map(|root| root.strip_prefix(top));
            let (first, second) = (first?.display(), second?.display());
            bail!("it contains {} packages, such as {first} and {second}; name one", found.len())
        }
    }
}

fn refuse_outside_link(entry: &DirEntry, top: &Path) -> Result<()> {
    // An editor's lock is a hidden link to nowhere.
    if entry.path_is_symlink() && (entry.path().exists() || !archive::is_hidden(entry.file_name()))
    {
        let target = entry.path().canonicalize();
        ensure!(
            target.is_ok_and(|target| top.canonicalize().is_ok_and(|top| target.starts_with(top))),
            "{} is a symbolic link to something that is not in the package",
            entry.path().strip_prefix(top)?.display()
        );
    }
    Ok(())
}
