//! One problem's folder.

use std::env;
use std::path::{Path, PathBuf};

/// A folder under `problems/`, at any depth.
#[derive(Clone)]
pub struct Problem {
    /// What reports and its bundle are called: its folder or, within a group, its binary.
    pub name: String,
    /// Its path from `problems/`, which always finds it.
    pub path: String,
    /// Its folder.
    pub folder: PathBuf,
    /// The folder of its workspace.
    pub root: PathBuf,
}

impl Problem {
    /// The problem that is, or would be, at `path` from `problems/`.
    pub fn at(root: &Path, path: &str) -> Self {
        let folder = root.join("problems").join(path);
        let binary = path.contains('/').then(|| driver::Names::read(&folder).ok()).flatten();
        let name = binary.map_or(path.replace('/', "-"), |names| names.binary);
        Problem { name, path: path.into(), folder, root: root.into() }
    }

    /// Its contest and letter, such as `abc949_c`, where its page gives them.
    pub(crate) fn contest_name(&self) -> Option<String> {
        let settings = judge::Settings::read(&self.folder).ok()?;
        let contest = settings.url.split_once("/contests/")?.1.split('/').next()?;
        Some(format!("{contest}_{}", settings.title.split_once(" - ")?.0))
    }

    /// Its `Cargo.toml`.
    pub fn manifest(&self) -> PathBuf {
        self.folder.join("Cargo.toml")
    }

    /// Its `src/main.rs`.
    pub fn solution(&self) -> PathBuf {
        self.folder.join(driver::SOLUTION)
    }
}

/// A path as the user would type it from here.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
