//! The notices that other people's crates carry into a bundle.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::fs;
use std::path::{Path, PathBuf};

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
    pub files: Vec<PathBuf>,
}

impl Licence {
    /// `None` for a crate of the user's own: one from a path, with no licence file.
    pub fn of(package: &Package, folder: &Path) -> Result<Option<Self>> {
        let mut names: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
        names.sort();
        let starts_with = |path: &Path, prefix: &str| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            path.is_file() && name.starts_with(prefix) && !name.ends_with(".RS")
        };
        let find = |prefix| names.iter().find(|path| starts_with(path, prefix)).cloned();
        let file: Option<PathBuf> = package
            .license_file()
            .map(Into::into)
            .or_else(|| FILE_PREFIXES.into_iter().find_map(find));
        let notices: Vec<_> =
            names.iter().filter(|path| starts_with(path, "NOTICE")).cloned().collect();
        if file.is_none() && notices.is_empty() && package.source.is_none() {
            return Ok(None);
        }

        let mut texts = Vec::new();
        for path in file.iter().chain(&notices) {
            let bytes =
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let text = String::from_utf8_lossy(&bytes);
            // A NOTICE is there to be copied, whatever its length.
            let is_whole = notices.contains(path) || text.len() <= LONGEST_QUOTED;
            let lines = text.trim_start_matches('\u{FEFF}').trim().lines();
            texts.extend(
                lines
                    .filter(|line| is_whole || is_copyright(line))
                    .map(|line| line.trim().to_owned()),
            );
        }
        let details = [
            Some(format!("{} {}", package.name, package.version)),
            package.license.clone(),
            package.repository.clone(),
        ];
        let heading = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Ok(Some(Licence {
            heading,
            text: texts.join("\n"),
            files: file.into_iter().chain(notices).collect(),
        }))
    }
}

fn is_copyright(line: &str) -> bool {
    line.trim_start().starts_with("Copyright")
        && line.contains(|letter: char| letter.is_ascii_digit())
}
