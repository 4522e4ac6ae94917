//! Which files a build has read.

use cargo_metadata::Artifact;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A folder and all that is visible below it, less the top-level entries in `except`.
pub fn files_in(folder: &Path, except: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_excepted = entry.depth() == 1 && except.contains(&&*name);
        entry.depth() == 0 || !(name.starts_with('.') || is_excepted)
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(is_wanted).flatten().map(DirEntry::into_path).collect()
}

/// The sources in the dependency file that stands beside an artifact, if it has one.
pub(crate) fn of_artifact(artifact: &Artifact) -> Option<Vec<PathBuf>> {
    let root_file = artifact.target.src_path.as_std_path();
    if artifact.target.is_custom_build() {
        return Some(vec![root_file.into()]);
    }
    let listed = artifact.filenames.iter().rev().find_map(|file| {
        let stem = file.file_stem()?;
        let stem = if artifact.executable.is_some() { stem } else { stem.strip_prefix("lib")? };
        prerequisites(file.with_file_name(format!("{stem}.d")).as_ref())
    })?;
    // Relative paths start from where rustc ran, and the first is the crate's root file.
    let first = listed.first()?;
    let base = root_file.ancestors().find(|base| base.join(first) == root_file);
    Some(listed.iter().map(|file| base.unwrap_or(Path::new("")).join(file)).collect())
}

/// The files that the first rule of a compiler's dependency file names.
pub(crate) fn prerequisites(file: &Path) -> Option<Vec<PathBuf>> {
    let joined = fs::read_to_string(file).ok()?.replace("\\\n", " ").replace("\\ ", "\0");
    let files = joined.lines().next()?.split_once(": ")?.1;
    let unescape = |file: &str| file.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    Some(
        files
            .split(' ')
            .filter(|file| !file.is_empty())
            .map(|file| unescape(file).into())
            .collect(),
    )
}
