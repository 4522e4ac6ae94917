//! Judges a problem again whenever one of its files is saved.

use crate::judging::build_and_judge;
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
use console::Term;
use judge::Task;
use notify::{Event, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// One save is a burst of events, which is over after this much quiet.
const QUIET: Duration = Duration::from_millis(50);

pub fn watch(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let common = workspace.root.join("common/src");
    let own = ["src", "cases", "spec.rs", "Cargo.toml"].map(|part| problem.folder.join(part));
    let sources: Vec<_> = own.into_iter().chain([common.clone()]).collect();
    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| {
            !event.kind.is_access() && event.paths.iter().any(|path| is_source(path, &sources))
        }) {
            sender.send(()).ok();
        }
    })?;
    // Folders are watched, not files, since many editors save by renaming a new file over the old.
    for folder in [&problem.folder, &common] {
        watcher
            .watch(folder, RecursiveMode::Recursive)
            .with_context(|| format!("cannot watch {}", folder.display()))?;
    }
    loop {
        if Term::stdout().is_term() {
            Term::stdout().clear_screen()?;
        }
        if let Err(error) = build_and_judge(problem, None, Task::Test) {
            eprintln!("error: {error:#}");
        }
        eprintln!("watching {}; Ctrl-C stops", problem.name);
        saves.recv()?;
        while saves.recv_timeout(QUIET).is_ok() {}
    }
}

/// Editors' swap files and backups are not.
fn is_source(path: &Path, sources: &[PathBuf]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with(['.', '#'])
        && !name.ends_with('~')
        && sources.iter().any(|source| path.starts_with(source))
}
