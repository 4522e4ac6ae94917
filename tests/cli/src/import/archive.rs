//! Unpacks a zip file that nobody has vouched for.

use anyhow::{Context, Result, bail, ensure};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use system::unix::is_interrupted;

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

struct Entry {
    path: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_link: bool,
    is_encrypted: bool,
}

/// Unpacks into `folder`, and gives that folder.
pub fn unpack(file: &Path, folder: &Path) -> Result<PathBuf> {
    ensure!(file.is_file(), "it is neither a folder nor a zip file");
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(file)?, &mut buffer);
    let archive = archive.context("it is neither a folder nor a whole zip file")?;
    let (mut listing, mut entries, mut bytes) = (archive.entries(&mut buffer), Vec::new(), 0u64);
    while let Some(entry) = listing.next_entry()? {
        bytes = bytes.saturating_add(entry.uncompressed_size_hint());
        ensure!(bytes <= MOST_BYTES, "it unpacks to more than {} GB", MOST_BYTES >> 30);
        ensure!(entries.len() < MOST_ENTRIES, "it has more than {MOST_ENTRIES} entries");
        entries.push(Entry {
            path: inner_path(&String::from_utf8_lossy(entry.file_path().as_ref()))?,
            place: entry.wayfinder(),
            method: entry.compression_method(),
            is_link: entry.mode().is_symlink(),
            is_encrypted: entry.flags().is_encrypted(),
        });
    }

    fs::create_dir_all(folder)?;
    let progress = judging::report::progress("unpacking", entries.len() as u64);
    let mut links = Vec::new();
    for entry in progress.wrap_iter(entries.iter()) {
        ensure!(!is_interrupted(), "interrupted");
        if entry.path.ends_with('/') || entry.path.starts_with("__MACOSX/") {
            continue;
        }
        let path = folder.join(&entry.path);
        let mut unpack_entry = || {
            ensure!(!entry.is_encrypted, "it needs a password");
            let stored = archive.get_entry(entry.place)?;
            let unpacked: Box<dyn Read> = match entry.method {
                CompressionMethod::STORE => Box::new(stored.reader()),
                CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.reader())),
                other => {
                    bail!("it is compressed by {other:?}; unpack the file, and import the folder")
                }
            };
            // This fails on a wrong checksum, and at the first byte over the stated size.
            let mut unpacked = stored.verifying_reader(unpacked);
            fs::create_dir_all(path.with_file_name(""))?;
            match entry.is_link {
                true => links
                    .push((io::read_to_string(unpacked.take(LONGEST_LINK_BYTES))?, path.clone())),
                false => drop(io::copy(&mut unpacked, &mut File::create_new(&path)?)?),
            }
            Ok(())
        };
        unpack_entry().with_context(|| format!("cannot unpack {:?}", entry.path))?;
    }
    // Last, so that nothing is written through one.
    for (target, path) in links {
        let made = system::unix::symlink(&target, path);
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
