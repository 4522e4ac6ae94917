//! Judges a problem again whenever a file that it is built from is saved.

use anyhow::{Context, Result};
use console::Term;
use judging::Outcome;
use judging::report;
use notify::{Event, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use system::unix;
use tempfile::TempDir;
use workspace::{Problem, ProblemDir};

/// One save is a burst of events, which is over after this much quiet.
const QUIET: Duration = Duration::from_millis(50);
/// The sources that may lie loose in a problem's folder. Anything else there may be a spec's output.
const LOOSE_SOURCES: [&str; 8] = ["rs", "toml", "cpp", "cc", "c", "h", "hpp", "py"];

pub const BUNDLE_COMMAND: &str = "prepare-bundle";

/// Writes the bundle in the background, so that `make submit` finds it ready. It is killed when dropped.
struct Bundling {
    process: Child,
    /// For what a killed process would leave behind.
    _scratch: TempDir,
}

impl Bundling {
    fn start(problem: &ProblemDir) -> Result<Self> {
        let (mut command, scratch) = (unix::own_executable()?, tempfile::tempdir()?);
        command.args([BUNDLE_COMMAND, "--", &problem.path]).env("TMPDIR", scratch.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Bundling { process: unix::in_own_group(&mut command).spawn()?, _scratch: scratch })
    }
}

impl Drop for Bundling {
    fn drop(&mut self) {
        unix::kill(self.process.id());
        self.process.wait().ok();
    }
}

pub fn run(problem: &ProblemDir) -> Result<()> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let paths =
            event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        paths.for_each(|path| drop(sender.send(path)));
    })?;
    let own = problem.folder.canonicalize()?;
    let (mut folders, mut manifest_changed) = (BTreeSet::new(), true);
    loop {
        // Folders are watched, not files, since many editors save by renaming a new file over the old.
        let libraries = manifest_changed.then(|| path_dependencies(problem).ok()).flatten();
        for folder in libraries.into_iter().flatten().chain([own.clone()]) {
            if folders.insert(folder.clone()) {
                let watched = watcher.watch(&folder, RecursiveMode::Recursive);
                watched.with_context(|| format!("cannot watch {}", folder.display()))?;
            }
        }
        if Term::stdout().is_term() {
            Term::stdout().clear_screen()?;
        }
        let outcome =
            Problem::load(problem).and_then(|it| super::test::judge_one(&it, &None, None));
        // A manifest that could not be read may have hidden a dependency.
        manifest_changed = outcome.as_ref().is_err_and(|error| !error.is::<judging::NotRun>());
        let has_passed = crate::errors::outcome(outcome) == Outcome::Passed;
        let bundling = has_passed.then(|| Bundling::start(problem)).transpose()?;
        report::status(format_args!("watching {}; Ctrl-C stops", problem.name));

        let first = changes.iter().find(|path| is_source(path, &own, &folders));
        drop(bundling);
        let burst = std::iter::from_fn(|| changes.recv_timeout(QUIET).ok());
        for path in [first.context("the watcher has stopped")?].into_iter().chain(burst) {
            manifest_changed |= path.ends_with("Cargo.toml");
        }
    }
}

/// The folders of the packages that come from a path, at any distance below the problem.
fn path_dependencies(problem: &ProblemDir) -> Result<BTreeSet<PathBuf>> {
    let metadata = driver::resolved_packages(&problem.folder)?;
    let resolve = metadata.resolve.as_ref().context("Cargo resolved nothing")?;
    let (mut pending, mut folders) = (Vec::from_iter(&resolve.root), BTreeSet::new());
    while let Some(id) = pending.pop() {
        let package = &metadata[id];
        if package.source.is_none()
            && folders.insert(package.manifest_path.with_file_name("").canonicalize()?)
        {
            pending.extend(&resolve[id].dependencies);
        }
    }
    Ok(folders)
}

/// Editors' swap files and backups are not, nor is what a build writes.
fn is_source(path: &Path, own: &Path, folders: &BTreeSet<PathBuf>) -> bool {
    let Some((folder, within)) =
        folders.iter().rev().find_map(|folder| Some((folder, path.strip_prefix(folder).ok()?)))
    else {
        return false;
    };
    let is_temporary = |part: &str| part.starts_with(['.', '#']) || part.ends_with('~');
    let is_loose_source =
        LOOSE_SOURCES.iter().any(|&source| path.extension() == Some(source.as_ref()));
    !within.iter().any(|part| is_temporary(&part.to_string_lossy()))
        && !within.starts_with("target")
        && (folder != own
            || within.starts_with("src")
            || within.starts_with("cases")
            || is_loose_source && !within.starts_with(crate::runs::FOLDER))
}
