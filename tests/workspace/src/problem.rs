//! One problem, and its folder.

use crate::cases::{self, Listing};
use crate::settings::Settings;
use anyhow::Result;
use std::env;
use std::ops::Deref;
use std::path::{Path, PathBuf};

/// A problem, as its files were when it was loaded.
pub struct Problem {
    dir: ProblemDir,
    /// From its manifest.
    pub settings: Settings,
    /// What is under `cases/`.
    pub listing: Listing,
}

impl Problem {
    /// Reads its manifest, and lists its cases.
    pub fn load(dir: &ProblemDir) -> Result<Self> {
        Self::with_settings(dir, Settings::read(&dir.folder)?)
    }

    /// The same, where the manifest has been read.
    pub fn with_settings(dir: &ProblemDir, settings: Settings) -> Result<Self> {
        Ok(Problem { dir: dir.clone(), settings, listing: cases::find(&dir.folder.join("cases"))? })
    }
}

impl Deref for Problem {
    type Target = ProblemDir;

    fn deref(&self) -> &ProblemDir {
        &self.dir
    }
}

/// Where a problem is, or would be: a folder under `problems/`, at any depth.
#[derive(Clone)]
pub struct ProblemDir {
    /// What reports and its bundle are called: its folder or, within a group, its binary.
    pub name: String,
    /// Its path from `problems/`, which always finds it.
    pub path: String,
    /// Its folder.
    pub folder: PathBuf,
    /// The folder of its workspace.
    pub root: PathBuf,
}

impl ProblemDir {
    /// The problem that is, or would be, at `path` from `problems/`.
    pub fn at(root: &Path, path: &str) -> Self {
        let folder = root.join("problems").join(path);
        let binary = path.contains('/').then(|| crate::Names::read(&folder).ok()).flatten();
        let name = binary.map_or(path.replace('/', "-"), |names| names.binary);
        ProblemDir { name, path: path.into(), folder, root: root.into() }
    }

    /// Its contest and letter, such as `abc949_c`, where its page gives them.
    pub(crate) fn contest_name(&self) -> Option<String> {
        let settings = crate::Settings::read(&self.folder).ok()?;
        let contest = settings.url.split_once("/contests/")?.1.split('/').next()?;
        Some(format!("{contest}_{}", settings.title.split_once(" - ")?.0))
    }

    /// What to do, if it has a contest's tools as they were downloaded.
    pub fn unpacked_tools(&self) -> Option<String> {
        let (tools, path) = (self.folder.join("tools"), &self.path);
        (tools.join("Cargo.toml").is_file() && tools.join("src/bin/gen.rs").is_file()).then(|| format!(
            "Cargo takes problems/{path}/tools for a member of the workspace: remove it, once `make import FROM=problems/{path}/tools P={path}` has stored a copy"
        ))
    }

    /// Its `Cargo.toml`.
    pub fn manifest(&self) -> PathBuf {
        self.folder.join("Cargo.toml")
    }

    /// Its `src/main.rs`.
    pub fn solution(&self) -> PathBuf {
        self.folder.join(crate::SOLUTION)
    }
}

/// A path as the user would type it from here.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
