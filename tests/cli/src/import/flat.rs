//! A set of tests with no description, under any naming that the judge reads.

use super::archive::is_hidden;
use super::package::{Case, Package};
use anyhow::{Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub fn read(top: &Path) -> Result<Package> {
    let mut package = Package::at(top);
    let listing = workspace::cases::find(&unwrapped(top)?)?;
    let is_shown = |name: &str| !Path::new(name).iter().any(is_hidden);
    for (reason, mut names) in listing.left_out {
        names.retain(|name| is_shown(name));
        package.warn_of(&format!("left out, as {reason}"), &names);
    }
    for case in listing.cases.into_iter().filter(|case| is_shown(&case.name)) {
        let is_sample = ["sample", "example", ".dummy."]
            .iter()
            .any(|word| case.name.to_lowercase().contains(word));
        package.cases.push(Case {
            name: case.name,
            is_sample,
            input: case.input,
            answer: case.answer,
        });
    }
    ensure!(
        !package.cases.is_empty(),
        "it has no problem.yaml, problem.xml or info.toml, and no tests such as 1.in and 1.out"
    );
    Ok(package)
}

/// The folder inside any that hold nothing but it.
fn unwrapped(folder: &Path) -> Result<PathBuf> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.retain(|entry| !is_hidden(&entry.file_name()));
    match &entries[..] {
        [only] if only.file_type()?.is_dir() => unwrapped(&only.path()),
        _ => Ok(folder.into()),
    }
}
