//! Finds the packages in a folder.

use super::archive::is_hidden;
use super::package::{Package, entries, file_name};
use super::{contest_tools, flat, kattis, library_checker, polygon};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

type Reader = fn(&Path) -> Result<Package>;

/// The file that marks each format.
const FORMATS: [(&str, Reader); 5] = [
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
    ("src/bin/gen.rs", contest_tools::read),
    ("gen.exe", contest_tools::refuse_executables),
];
/// With none of those, any of these marks a package in Kattis's layout, as DOMjudge takes it.
const OTHER_MARKS: [&str; 4] =
    ["domjudge-problem.ini", ".timelimit", "output_validators", "output_validator"];
/// Scripts for problem setters, which come with example packages of their own.
const TOOLS_WITH_EXAMPLES: &str = "testdata_tools";

#[derive(Default)]
pub struct Found {
    /// The folders that are packages.
    pub packages: Vec<PathBuf>,
    /// Outside of those: zip files, and the folders that have inputs.
    pub archives: Vec<PathBuf>,
    pub other_tests: Vec<PathBuf>,
}

pub fn find(top: &Path) -> Result<Found> {
    let mut found = Found::default();
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(is_hidden(entry.file_name()) || entry.file_name() == TOOLS_WITH_EXAMPLES)
    };
    let mut walk = WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_searched);
    while let Some(entry) = walk.next() {
        let entry = entry?;
        let has_extension = |wanted: &str| {
            entry.path().extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        };
        if entry.path().is_dir() && !readers(entry.path()).is_empty() {
            found.packages.push(entry.path().into());
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        } else if has_extension("zip") {
            found.archives.push(entry.into_path());
        } else if has_extension("in") {
            found.other_tests.extend(entry.path().parent().map(Path::to_owned));
        }
    }
    found.other_tests.dedup();
    Ok(found)
}

fn readers(folder: &Path) -> Vec<Reader> {
    let has = |mark: &str| folder.join(mark).exists();
    let mut readers: Vec<_> =
        FORMATS.iter().filter(|(mark, _)| has(mark)).map(|&(_, reader)| reader).collect();
    // A contest may keep one time limit above its packages.
    let is_above_packages = || {
        entries(folder)
            .iter()
            .any(|inner| FORMATS.iter().any(|(mark, _)| inner.join(mark).exists()))
    };
    if readers.is_empty() && OTHER_MARKS.into_iter().any(has) && !is_above_packages() {
        readers.push(kattis::read);
    }
    readers
}

/// Reads the package at `root`, whose symbolic links may lead anywhere in `top`.
pub fn read(root: &Path, top: &Path) -> Result<Package> {
    let top = top.canonicalize()?;
    for entry in WalkDir::new(root) {
        // One that leads nowhere is refused later, if its file is needed.
        if let Some(link) = Some(entry?).filter(|entry| entry.path_is_symlink())
            && let Ok(target) = link.path().canonicalize()
        {
            let name = link
                .path()
                .strip_prefix(root)
                .map_or(file_name(root), |inner| inner.display().to_string());
            ensure!(
                target.starts_with(&top),
                "{name} is a symbolic link to something that is not in the package"
            );
        }
    }
    match readers(root)[..] {
        [] => flat::read(root),
        [reader] => reader(root),
        _ => bail!("it has the marks of two formats; remove one of them"),
    }
}
