//! The notices that other people's crates carry into a paste.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::fs;
use std::path::Path;

/// MIT and BSD texts are shorter than this, and ask to be copied. A longer one would crowd out the
/// code, so it is named instead.
const LONGEST_QUOTED: usize = 2000;
/// In order of preference, for a crate that offers a choice.
const FILE_PREFIXES: [&str; 5] = ["LICENSE-MIT", "LICENSE", "LICENCE", "COPYING", "UNLICENSE"];

/// Whose a crate is, and on what terms.
pub struct Licence {
    /// Name, version, licence and source, in a line.
    pub heading: String,
    /// What the licence asks copies to carry. It may be empty.
    pub text: String,
}

impl Licence {
    /// `None` for a crate of the user's own: one from a path, with no licence file.
    pub fn of(package: &Package, folder: &Path) -> Result<Option<Self>> {
        let mut names: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
        names.sort();
        let find = |prefix: &str| {
            let name =
                |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            names.iter().find(|path| path.is_file() && name(path).starts_with(prefix)).cloned()
        };
        let file = package
            .license_file()
            .map(Into::into)
            .or_else(|| FILE_PREFIXES.into_iter().find_map(find));
        if file.is_none() && package.source.is_none() {
            return Ok(None);
        }

        let mut texts = Vec::new();
        for path in file.into_iter().chain(find("NOTICE")) {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let text = String::from_utf8_lossy(&bytes);
            let is_quoted = |line: &&str| text.len() <= LONGEST_QUOTED || is_copyright(line);
            texts.extend(text.trim().lines().filter(is_quoted).map(|line| line.trim().to_owned()));
        }
        let facts = [
            Some(format!("{} {}", package.name, package.version)),
            package.license.clone(),
            package.repository.clone(),
        ];
        let heading = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Ok(Some(Licence { heading, text: texts.join("\n") }))
    }
}

fn is_copyright(line: &str) -> bool {
    line.trim_start().starts_with("Copyright")
        && line.contains(|letter: char| letter.is_ascii_digit())
}
