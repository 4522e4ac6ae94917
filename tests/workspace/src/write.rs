//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Replaces a file with `bytes`, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    draft_in(&folder, bytes)?.persist(path)?;
    Ok(())
}

/// Gives a file a second name, or else copies it.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// A hidden file of `bytes` with the usual permissions, which is removed unless it is given a name.
pub fn draft_in(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let mut draft = builder.permissions(system::unix::usual_permissions()).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    Ok(draft)
}
