//! Remembers what each problem consisted of when it last passed.

use anyhow::Result;
use driver::Stamp;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use workspace::{Names, ProblemDir, Workspace};

#[derive(Deserialize)]
struct LockFile {
    package: Vec<Locked>,
}

#[derive(Deserialize, Hash, PartialEq, Eq, PartialOrd, Ord)]
struct Locked {
    name: String,
    version: String,
    source: Option<String>,
    #[serde(default)]
    dependencies: Vec<String>,
}

pub struct Passes {
    target: PathBuf,
    /// The packages of the lock file, by name.
    packages: HashMap<String, Vec<Locked>>,
}

impl Passes {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        // This brings the lock file up to date with the manifests.
        let target = driver::resolved_packages(&workspace.root)?.target_directory.into();
        let mut packages: HashMap<_, Vec<_>> = HashMap::new();
        for package in workspace::read_toml::<LockFile>(&workspace.root.join("Cargo.lock"))?.package
        {
            packages.entry(package.name.clone()).or_default().push(package);
        }
        Ok(Passes { target, packages })
    }

    /// Take it before the problem is built. It is void once a version below the problem changes.
    pub fn stamp(&self, problem: &ProblemDir) -> Stamp {
        let mut pending = Vec::from_iter(Names::read(&problem.folder).map(|names| names.package));
        let mut below = BTreeSet::new();
        while let Some(entry) = pending.pop() {
            let mut words = entry.split(' ');
            let (versions, version) =
                (words.next().and_then(|name| self.packages.get(name)), words.next());
            for package in versions
                .into_iter()
                .flatten()
                .filter(|it| version.is_none_or(|own| own == it.version))
            {
                if below.insert(package) {
                    pending.extend_from_slice(&package.dependencies);
                }
            }
        }
        Stamp::new(record_path(&self.target, problem), below)
    }
}

fn record_path(target: &Path, problem: &ProblemDir) -> PathBuf {
    target.join(format!("passes/{:016x}.json", driver::hash(&problem.folder)))
}

/// Notes whether the crate or the bundle alone has passed a run that `started` then. Such a pass shows
/// in a list, and spares the problem no later run.
pub fn record(problem: &ProblemDir, started: SystemTime, has_passed: bool) -> Result<()> {
    let path = record_path(&driver::target_folder(&problem.folder)?, problem);
    let stamp = Stamp::new(path.clone(), "judged in part");
    if !has_passed {
        stamp.remove();
        return Ok(());
    } else if !path.exists() {
        stamp.store(&[], &[], ())?;
    }
    Ok(std::fs::File::open(path)?.set_modified(started)?)
}

/// What a list says of the last time that a problem was judged.
pub fn status(target: &Path, problem: &ProblemDir) -> &'static str {
    let Ok(passed) = record_path(target, problem).metadata().and_then(|file| file.modified())
    else {
        return "";
    };
    let mut changed = driver::files_in(&problem.folder, &["runs", "target"]);
    // The clock of a file system ticks slowly, so an equal time may be a later one.
    changed.retain(|file| system::unix::last_change(file) >= Some(passed));
    let is_solution = |file: &PathBuf| {
        file.starts_with(problem.folder.join("src"))
            && !file.starts_with(problem.folder.join("src/bin"))
    };
    match changed.iter().all(is_solution) {
        _ if changed.is_empty() => "passed",
        true => "passed, edited since",
        false => "",
    }
}

/// The files that a verdict depends on besides those that a build reads.
pub fn own_files(problem: &ProblemDir) -> Vec<PathBuf> {
    let shared = ["Cargo.toml", "tests/judges.toml", "rust-toolchain.toml"]
        .map(|file| problem.root.join(file));
    [driver::files_in(&problem.folder, &["runs", "target"]), shared.into()].concat()
}
