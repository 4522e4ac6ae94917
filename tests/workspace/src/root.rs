//! The workspace around the current folder, and its problems.

use crate::lookup;
use crate::problem::{ProblemDir, shown};
use anyhow::{Context, Result};
use std::env;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder with `Cargo.toml`, `common` and `problems`.
pub struct Workspace {
    /// That folder.
    pub root: PathBuf,
}

impl Workspace {
    /// The one that the current folder is in.
    pub fn find() -> Result<Self> {
        let here = env::current_dir()?;
        let is_root = |folder: &&Path| {
            ["Cargo.toml", "common", "problems"].iter().all(|entry| folder.join(entry).exists())
        };
        let root = here.ancestors().find(is_root);
        let root =
            root.with_context(|| format!("{} is not in an Upsolve workspace", here.display()))?;
        Ok(Workspace { root: root.into() })
    }

    /// All problems, by path.
    pub fn problems(&self) -> Vec<ProblemDir> {
        let packages = self.packages().into_iter();
        packages.filter(|package| is_problem(&package.folder)).collect()
    }

    /// The problem that `name` means, or else that of the current folder.
    pub fn problem(&self, name: Option<&str>) -> Result<ProblemDir> {
        let Some(name) = name else {
            return self.current_problem().with_context(|| {
                let here = env::current_dir().unwrap_or_default();
                format!(
                    "{} is no problem's folder: name a problem, or go to its folder",
                    here.display()
                )
            });
        };
        if let Some(problem) =
            name.contains(['/', '.']).then(|| self.problem_with(name.as_ref())).flatten()
        {
            return Ok(problem);
        }
        // As a shell completes it.
        let name =
            name.trim_start_matches("./").trim_start_matches("problems/").trim_end_matches('/');
        lookup::find(self.problems(), name)
    }

    /// The problem whose folder the current one is in.
    pub fn current_problem(&self) -> Option<ProblemDir> {
        self.problem_with(".".as_ref())
    }

    /// The problem whose folder contains a file.
    pub fn problem_with(&self, file: &Path) -> Option<ProblemDir> {
        // The file itself may be a link to elsewhere, or not saved yet.
        let folder = if file.is_dir() {
            file.into()
        } else {
            std::path::absolute(file).ok()?.parent()?.to_owned()
        };
        let folder = folder.canonicalize().ok().filter(|_| file.exists() || file.is_absolute())?;
        let contains = |problem: &ProblemDir| {
            problem.folder.canonicalize().is_ok_and(|own| folder.starts_with(own))
        };
        self.problems().into_iter().find(contains)
    }

    /// What to do about a message with which Cargo refuses the whole workspace.
    pub fn advice(&self, cargos_message: &str) -> Option<String> {
        let has = |text: &str| cargos_message.contains(text);
        if has("failed to parse lock file") {
            return Some(
                "Cargo.lock is damaged: `git checkout HEAD -- Cargo.lock` restores it, and the next build adds your problems again".into(),
            );
        }
        let tools: Vec<_> = self.problems().iter().filter_map(ProblemDir::unpacked_tools).collect();
        if (has("/tools/") || has("`tools`")) && !tools.is_empty() {
            return Some(tools.join("\n"));
        }
        let is_named = |package: &ProblemDir| {
            ["Cargo.toml", "src/.."]
                .iter()
                .any(|end| has(&format!("problems/{}/{end}", package.path)))
        };
        let packages = self.packages().into_iter().filter(is_named);
        let folders: Vec<_> = packages.map(|package| shown(&package.folder)).collect();
        match folders.join(" and ") {
            names if names.is_empty() => None,
            names if has("two packages named") => Some(format!(
                "{names} have one package name: change `name` in the copy's Cargo.toml, or remove the copy and use `make new P=copy FROM=original`"
            )),
            names => Some(manifest_advice(&names)),
        }
    }

    /// What to do about a file that is no TOML, if it is a problem's manifest.
    pub fn advice_on_file(&self, path: &Path) -> Option<String> {
        let package = self.packages().into_iter().find(|it| it.manifest() == path)?;
        Some(manifest_advice(&shown(&package.folder)))
    }

    /// The folders that Cargo takes for members, which are those with a `src`.
    fn packages(&self) -> Vec<ProblemDir> {
        let top = self.root.join("problems");
        let mut walk =
            WalkDir::new(&top).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut packages = Vec::new();
        while let Some(entry) = walk.next() {
            if let Ok(entry) = entry
                && entry.file_type().is_dir()
                && (entry.path().join("src").is_dir() || is_problem(entry.path()))
                && let Ok(path) = entry.path().strip_prefix(&top)
            {
                packages.push(ProblemDir::at(&self.root, &path.to_string_lossy()));
                walk.skip_current_dir();
            }
        }
        packages
    }
}

fn manifest_advice(folders: &str) -> String {
    format!(
        "{folders} has no Cargo.toml that can be loaded: fix it, or move the folder out of problems/"
    )
}

/// A library of the user's may stand among the problems, and has neither a solution nor a spec.
fn is_problem(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    has("Cargo.toml") && (has(crate::SOLUTION) || has("spec.rs"))
}
