//! The workspace around the current folder, and its problems.

use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Workspace {
    pub root: PathBuf,
}

/// A folder under `problems/`.
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
}

impl Problem {
    pub fn manifest(&self) -> PathBuf {
        self.folder.join("Cargo.toml")
    }

    pub fn solution(&self) -> PathBuf {
        self.folder.join("src/main.rs")
    }
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let here = env::current_dir()?;
        let is_root = |folder: &&Path| {
            ["Cargo.toml", "common", "problems"].iter().all(|entry| folder.join(entry).exists())
        };
        let root = here.ancestors().find(is_root);
        Ok(Workspace {
            root: root
                .with_context(|| format!("{} is not in an Upsolve workspace", here.display()))?
                .into(),
        })
    }

    /// Where a problem of this name is or would be.
    pub fn place(&self, name: &str) -> Problem {
        Problem { name: name.into(), folder: self.root.join("problems").join(name) }
    }

    /// All problems, by name.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for entry in fs::read_dir(self.root.join("problems"))? {
            problems.push(self.place(&entry?.file_name().to_string_lossy()));
        }
        problems.retain(|problem| problem.folder.is_dir());
        problems.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(problems)
    }

    pub fn current_problem(&self) -> Option<Problem> {
        let here = env::current_dir().ok()?;
        Some(
            self.place(
                here.strip_prefix(self.root.join("problems")).ok()?.iter().next()?.to_str()?,
            ),
        )
    }

    /// The problem of this name, or else that of the current folder.
    pub fn problem(&self, name: Option<&str>) -> Result<Problem> {
        let Some(name) = name else {
            return self.current_problem().context("name a problem, or run this in its folder");
        };
        // As a shell completes it.
        let name = name.trim_start_matches("problems/").trim_end_matches('/');
        let mut problems = self.problems()?;
        if let Some(index) = problems.iter().position(|problem| problem.name == name) {
            return Ok(problems.swap_remove(index));
        }
        let wanted = name.to_lowercase();
        let distance = |problem: &&Problem| {
            let known = problem.name.to_lowercase();
            (!known.contains(&wanted), strsim::damerau_levenshtein(&known, &wanted))
        };
        match problems.iter().min_by_key(distance) {
            Some(nearest) => bail!("there is no problem {name:?}; the nearest is {}", nearest.name),
            None => bail!("there is no problem {name:?}"),
        }
    }
}

/// A path as the user would type it from here.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
