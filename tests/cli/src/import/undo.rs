//! Takes back an import that fails halfway.

use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

/// Puts the workspace back as it was when dropped, unless it is cancelled.
#[derive(Default)]
pub struct Undo {
    pub made: Vec<PathBuf>,
    /// Each from where, and to where.
    moved: Vec<(PathBuf, PathBuf)>,
    saved: Vec<(PathBuf, Vec<u8>)>,
}

impl Undo {
    pub fn save(&mut self, path: PathBuf) {
        self.saved.extend(fs::read(&path).ok().map(|bytes| (path, bytes)));
    }

    pub fn rename(&mut self, from: PathBuf, to: PathBuf) -> Result<()> {
        fs::create_dir_all(to.with_file_name(""))?;
        fs::rename(&from, &to).with_context(|| format!("cannot move {}", from.display()))?;
        self.moved.push((from, to));
        Ok(())
    }

    pub fn cancel(mut self) {
        self.moved.clear();
        self.made.clear();
        self.saved.clear();
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        for path in &self.made {
            fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).ok();
        }
        for (from, to) in &self.moved {
            fs::rename(to, from).ok();
            // Only empty folders go.
            to.ancestors().skip(1).try_for_each(fs::remove_dir).ok();
        }
        for (path, bytes) in &self.saved {
            workspace::write_whole(path, bytes).ok();
        }
    }
}
