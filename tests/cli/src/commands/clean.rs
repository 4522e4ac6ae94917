//! Frees the disk of what was built for problems.

use anyhow::{Context, Result};
use indicatif::HumanBytes;
use judging::report::print;
use std::collections::HashMap;
use std::path::Path;
use walkdir::WalkDir;
use workspace::{Workspace, shown};

pub fn run() -> Result<()> {
    let root = Workspace::find()?.root;
    let target = driver::target_folder(&root)?;
    let before = size(&target);
    driver::clean(&root, &target).with_context(|| format!("cannot clean {}", shown(&target)))?;
    let after = size(&target);
    let [freed, kept] = [before.saturating_sub(after), after].map(HumanBytes);
    print(format_args!("freed {freed}; the tools and the dependencies keep {kept}"));
    Ok(())
}

/// A file with several links counts once.
fn size(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().flat_map(|entry| entry.metadata());
    files
        .map(|file| (system::unix::file_id(&file), file.len()))
        .collect::<HashMap<_, _>>()
        .values()
        .sum()
}
