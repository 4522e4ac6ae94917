//! A text file that a problem's folder may have, however an editor saved it.

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const LARGEST_BYTES: u64 = 16 << 20;

/// The path and the text of the file called `name`: in any letter case, and with any `.txt` that an
/// editor has added.
pub fn read(folder: &Path, name: &str) -> Result<Option<(PathBuf, String)>> {
    let paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    let named = |name: &str| {
        paths.iter().find(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    };
    let Some(path) = named(name).or_else(|| named(&format!("{name}.txt"))) else { return Ok(None) };
    let text = || {
        ensure!(path.metadata()?.len() <= LARGEST_BYTES, "it is over {} MB", LARGEST_BYTES >> 20);
        Ok(io::read_to_string(DecodeReaderBytes::new(File::open(path)?))?)
    };
    Ok(Some((path.clone(), text().with_context(|| format!("cannot read {}", path.display()))?)))
}
