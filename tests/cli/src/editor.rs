//! Opens new solutions in the user's editor.

use anyhow::{Context, Result};
use judging::report;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// The rest of a contest, or the end of an editor's command, is awaited this long.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// A problem that has arrived: how many were sent with it, and its solution if it is new.
pub type Arrival = (usize, Option<PathBuf>);

/// Starts a thread that runs `command` on each new solution that it is sent.
pub fn start(command: &str) -> Result<Sender<Arrival>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.with_context(|| format!("OPEN={command:?} is no command"))?;
    let (sender, arrivals) = mpsc::channel();
    thread::spawn(move || {
        // Last to first, so that a contest's first problem ends up in front.
        while let Some(solutions) = next_batch(&arrivals) {
            solutions.iter().rev().for_each(|solution| open(&words, solution));
        }
    });
    Ok(sender)
}

fn next_batch(arrivals: &Receiver<Arrival>) -> Option<Vec<PathBuf>> {
    let (count, first) = arrivals.recv().ok()?;
    let others = (1..count).map_while(|_| arrivals.recv_timeout(LONGEST_WAIT).ok());
    Some(first.into_iter().chain(others.filter_map(|(_, solution)| solution)).collect())
}

fn open(words: &[String], solution: &Path) {
    match Command::new(&words[0]).args(&words[1..]).arg(solution).stdin(Stdio::null()).spawn() {
        Ok(mut editor) => {
            let (ended, end) = mpsc::channel();
            thread::spawn(move || ended.send(editor.wait()));
            end.recv_timeout(LONGEST_WAIT).ok();
        }
        Err(error) => {
            report::warn(format_args!("cannot run `{}`, which OPEN= names: {error}", words[0]))
        }
    }
}
