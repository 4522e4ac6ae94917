//! Which names a problem can have.

use anyhow::{Result, bail, ensure};

const LONGEST: usize = 64;
const LONGEST_SLUG: usize = 40;
/// Cargo keeps folders of these names beside the binaries.
const CARGO_FOLDERS: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Refuses a path from `problems/` that cannot work. Its package is named with `-` for each `/`.
pub fn check_path(path: &str) -> Result<()> {
    check(&path.replace('/', "-"))?;
    // Cargo takes the folder above any `src` for a package.
    let is_refused = |part: &str| part.is_empty() || part.eq_ignore_ascii_case("src");
    ensure!(
        !path.split('/').any(is_refused),
        "{path:?} has a folder with no name, or one named src"
    );
    Ok(())
}

/// Refuses a name that cannot work, with the reason.
pub fn check(name: &str) -> Result<()> {
    let lower = name.to_ascii_lowercase();
    ensure!(lower != "src", "a problem named src would break the workspace");
    let is_allowed = |letter: &char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    if let Some(letter) = name.chars().find(|letter| !is_allowed(letter)) {
        bail!(
            "{name:?} holds {letter:?}, and a crate's name takes only ASCII letters, digits, `-` and `_`"
        );
    }
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphanumeric()),
        "{name:?} must start with a letter or a digit"
    );
    ensure!(name.len() <= LONGEST, "{name:?} is longer than {LONGEST} characters");
    ensure!(!CARGO_FOLDERS.contains(&lower.as_str()), "Cargo allows no binary named {name:?}");
    ensure!(
        lower != "upsolve" && !lower.starts_with("upsolve-"),
        "{name:?} is kept for the workspace's own packages"
    );
    Ok(())
}

pub fn slug(text: &str) -> String {
    let text = deunicode::deunicode(text).to_ascii_lowercase().replace('\'', "");
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_SLUG);
    slug.trim_matches(['-', '_']).into()
}

/// Cargo takes a digit at the start of a binary's name, but not of a package's.
pub fn package(name: &str) -> String {
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        format!("_{name}")
    } else {
        name.into()
    }
}
