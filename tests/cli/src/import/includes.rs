//! A testlib program, with the headers that it includes.

use super::package::{Package, Program};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

/// Adds `source` as the package's checker. `folders` are searched for headers after its own.
pub fn add_checker(package: &mut Package, source: &Path, folders: &[PathBuf]) -> Result<()> {
    let call = ".external_checker(judge::External::Testlib({}))";
    add(package, "checker", call, source, folders)
}

/// Adds `source` as the package's interactor.
pub fn add_interactor(package: &mut Package, source: &Path, folders: &[PathBuf]) -> Result<()> {
    package.set("interactive", true);
    let call = ".external_interactor(judge::External::Testlib({}))";
    add(package, "interactor", call, source, folders)
}

fn add(
    package: &mut Package,
    role: &'static str,
    spec_call: &'static str,
    source: &Path,
    folders: &[PathBuf],
) -> Result<()> {
    let entry = source.file_name().context("a program has no name")?.to_string_lossy().into_owned();
    ensure!(source.is_file(), "its {role}, {entry}, is missing");
    let mut files = vec![(source.to_owned(), PathBuf::from(&entry))];
    let mut next = 0;
    while let Some((file, stored)) = files.get(next).cloned() {
        next += 1;
        for (header, is_quoted) in included(&String::from_utf8_lossy(&fs::read(&file)?)) {
            let is_inside = !header.starts_with('/') && !header.contains("..");
            let mut places = folders.iter().map(|folder| folder.join(header)).collect::<Vec<_>>();
            places.insert(0, file.with_file_name(header));
            let stored = stored.with_file_name(header);
            match places.into_iter().find(|place| is_inside && place.is_file()) {
                Some(_) if files.iter().any(|(_, known)| *known == stored) => {}
                Some(found) => files.push((found, stored)),
                None if is_quoted && !(is_inside && header.starts_with("bits/")) => {
                    package.warn(format!("the {role} includes {header:?}, which was not imported"))
                }
                None => {}
            }
        }
    }
    package.add_program(Program { folder: role, files, entry: Some(entry), spec_call });
    Ok(())
}

/// Each `#include`, and whether it is in quotes.
fn included(source: &str) -> impl Iterator<Item = (&str, bool)> {
    source.lines().filter_map(|line| {
        let directive = line.trim_start_matches('\u{FEFF}').trim_start().strip_prefix('#')?;
        let rest = directive.trim_start().strip_prefix("include")?.trim_start();
        Some((rest.split(['"', '<', '>']).nth(1)?, rest.starts_with('"')))
    })
}
