//! Unpacks a zip file that nobody has vouched for.

use anyhow::{Context, Result, ensure};
use judge::process::is_interrupted;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use zip::ZipArchive;

const MOST_BYTES: u64 = 8 << 30;
const MOST_ENTRIES: usize = 100_000;
const LONGEST_LINK_BYTES: u64 = 4096;

/// Whether a file or folder is an editor's, an archiver's or a system's own.
pub fn is_hidden(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.ends_with("Zone.Identifier")
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

/// Unpacks into `folder`, and gives that folder.
pub fn unpack(file: &Path, folder: &Path) -> Result<PathBuf> {
    ensure!(file.is_file(), "it is neither a folder nor a zip file");
    let archive = ZipArchive::new(BufReader::new(File::open(file)?));
    let mut archive = archive.context("it is neither a folder nor a whole zip file")?;
    ensure!(archive.len() <= MOST_ENTRIES, "it has more than {MOST_ENTRIES} entries");
    let (mut paths, mut bytes) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        bytes = bytes.saturating_add(entry.size());
        ensure!(bytes <= MOST_BYTES, "it unpacks to more than {} GB", MOST_BYTES >> 30);
        paths.push(inner_path(&entry.name()?)?);
    }

    fs::create_dir_all(folder)?;
    let progress = judge::report::progress("unpacking", paths.len() as u64);
    let mut links = Vec::new();
    for (index, inner) in progress.wrap_iter(paths.iter().enumerate()) {
        ensure!(!is_interrupted(), "interrupted");
        if inner.ends_with('/') || inner.starts_with("__MACOSX/") {
            continue;
        }
        let path = folder.join(inner);
        let mut unpack_entry = || {
            let entry = archive.by_index(index)?;
            fs::create_dir_all(path.with_file_name(""))?;
            if entry.is_symlink() {
                links.push((io::read_to_string(entry.take(LONGEST_LINK_BYTES))?, path.clone()));
                return Ok(());
            }
            let size = entry.size();
            let copied = io::copy(&mut entry.take(size + 1), &mut File::create_new(&path)?)?;
            ensure!(copied == size, "it does not have the size that the zip states");
            Ok(())
        };
        unpack_entry().with_context(|| format!("cannot unpack {inner:?}"))?;
    }
    // Last, so that nothing is written through one.
    for (target, path) in links {
        let made = std::os::unix::fs::symlink(&target, path);
        made.with_context(|| format!("cannot unpack the symbolic link to {target:?}"))?;
    }
    Ok(folder.into())
}

/// An entry's name with `/` for the `\` of Windows, unless it leads out of the folder.
fn inner_path(name: &str) -> Result<String> {
    let path = name.replace('\\', "/");
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let has_drive = path.get(1..3) == Some(":/");
    ensure!(
        Path::new(&path).components().all(is_plain) && !has_drive,
        "its entry {name:?} leads out of its folder"
    );
    Ok(path)
}
