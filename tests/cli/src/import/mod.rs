//! Packages of official tests: each format is read into a [`Package`], which is then installed.

mod archive;
mod contest_tools;
mod copies;
mod discover;
mod flat;
mod groups;
mod includes;
mod install;
mod kattis;
mod library_checker;
mod package;
mod polygon;
mod spec;
mod undo;

pub use install::Installed;

use crate::name;
use anyhow::{Context, Result, bail, ensure};
use discover::Found;
use package::{Package, file_name};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use workspace::{Workspace, shown};

/// A folder or an unpacked zip file, and the packages in it.
pub struct Source<'a> {
    workspace: &'a Workspace,
    top: PathBuf,
    /// Each is a folder or a zip file.
    packages: Vec<PathBuf>,
    /// What is neither a package nor in one, and yet looks like tests.
    pub left_out: Vec<String>,
    stage: TempDir,
}

/// One package of a contest.
pub struct Member {
    /// Its path in the contest.
    pub label: String,
    path: PathBuf,
    /// The problem that it becomes.
    problem: String,
}

impl<'a> Source<'a> {
    pub fn open(workspace: &'a Workspace, from: &Path) -> Result<Self> {
        let from = from.canonicalize().context("there is no such file or folder")?;
        let stage = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.root)?;
        let top = match from.file_stem().filter(|_| !from.is_dir()) {
            Some(stem) => archive::unpack(&from, &stage.path().join("unpacked").join(stem))?,
            None => from,
        };
        let Found { mut packages, archives, other_tests } = discover::find(&top)?;
        let mut left_out = other_tests;
        // A zip file beside its own folder has been unpacked already, and one among plain tests is named as left out.
        let archives: Vec<_> = archives
            .into_iter()
            .filter(|zip| !packages.contains(&zip.with_extension("")))
            .collect();
        match packages.len() {
            0 if archives.is_empty() || flat::read(&top).is_ok() => {
                (packages, left_out) = (vec![top.clone()], Vec::new())
            }
            _ => packages.extend(archives),
        }
        packages.sort();
        let left_out = left_out
            .iter()
            .map(|folder| {
                Path::new(".")
                    .join(folder.strip_prefix(&top).unwrap_or(folder))
                    .display()
                    .to_string()
            })
            .collect();
        Ok(Source { workspace, top, packages, left_out, stage })
    }

    pub fn is_contest(&self) -> bool {
        self.packages.len() > 1
    }

    /// Imports the only package whole, or leaves the workspace as it was.
    pub fn import(&self, name: Option<&str>) -> Result<Installed> {
        self.import_package(&self.packages[0], name)
    }

    /// The packages, as problems in the folder `name`.
    pub fn members(&self, name: Option<&str>) -> Result<Vec<Member>> {
        let contest = name.map_or_else(|| name::slug(&file_name(&self.top)), String::from);
        let contest =
            contest.trim_start_matches("./").trim_start_matches("problems/").trim_end_matches('/');
        if let Err(error) = name::check_path(contest) {
            bail!("{error}; name the contest with P=");
        } else if let Some(problem) =
            self.workspace.problems().iter().find(|problem| problem.path == contest)
        {
            bail!(
                "it has {} packages, and {} is one problem; give another P=",
                self.packages.len(),
                shown(&problem.folder)
            );
        }
        let bare = |path: &Path| if path.is_dir() { path.into() } else { path.with_extension("") };
        let short = |path: &Path| name::slug(&file_name(&bare(path)));
        let mut members: Vec<Member> = Vec::new();
        for (path, number) in self.packages.iter().zip(1..) {
            let inner = path.strip_prefix(&self.top)?;
            let is_ambiguous =
                self.packages.iter().filter(|other| short(other) == short(path)).count() > 1;
            let own = if is_ambiguous {
                name::slug(&bare(path).strip_prefix(&self.top)?.to_string_lossy())
            } else {
                short(path)
            };
            let mut problem = format!("{contest}/{own}");
            if own.is_empty() || members.iter().any(|member| member.problem == problem) {
                problem += &format!("{}{number}", if own.is_empty() { "" } else { "-" });
            }
            members.push(Member {
                label: inner.display().to_string(),
                path: path.clone(),
                problem,
            });
        }
        Ok(members)
    }

    pub fn import_member(&self, member: &Member) -> Result<Installed> {
        self.import_package(&member.path, Some(&member.problem))
    }

    fn import_package(&self, path: &Path, name: Option<&str>) -> Result<Installed> {
        if path.is_dir() {
            let stage = tempfile::tempdir_in(&self.stage)?;
            let package: Package = discover::read(path, &self.top)?;
            return install::install(self.workspace, package, name, &stage.path().join("files"));
        }
        let inner = Source::open(self.workspace, path)?;
        ensure!(
            !inner.is_contest() && inner.packages[0].is_dir(),
            "it holds several packages or another zip file; unpack it first"
        );
        let mut installed = inner.import(name)?;
        installed.warnings.extend(inner.left_out.iter().map(|folder| left_out_warning(folder)));
        Ok(installed)
    }
}

pub fn left_out_warning(folder: &str) -> String {
    format!("left out, as tests that are in no package: {folder}")
}
