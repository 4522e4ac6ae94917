//! The clipboard. Under X11 its text lasts only as long as the process that put it there, so a
//! keeper process stays behind until something else is copied.

use anyhow::{Context, Result, ensure};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub const KEEPER_COMMAND: &str = "keep-clipboard";
const READY: &str = "copied";

/// Puts the text of `file` on the clipboard, to stay after this process has ended.
pub fn copy(file: &Path) -> Result<()> {
    let mut keeper = Command::new(std::env::current_exe()?);
    keeper.arg(KEEPER_COMMAND).arg(file).current_dir("/");
    keeper.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let stderr =
        system::unix::in_own_group(&mut keeper).spawn()?.stderr.take().expect("stderr is piped");
    let report = BufReader::new(stderr)
        .lines()
        .next()
        .unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))?;
    ensure!(report == READY, "{}", report.trim_start_matches("error: "));
    Ok(())
}

/// What a browser has copied: its HTML or, if there is none, its text.
pub fn page() -> Result<String> {
    let mut clipboard = arboard::Clipboard::new().context("there is no clipboard here")?;
    let page = clipboard.get().html().or_else(|_| clipboard.get_text());
    page.ok().filter(|page| !page.trim().is_empty()).context("the clipboard is empty")
}

/// The keeper's work. Its first line on stderr says how the copying went.
pub fn keep(file: &Path) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let mut clipboard = arboard::Clipboard::new()?;
    clipboard.set_text(&text)?;
    eprintln!("{READY}");
    while clipboard.get_text().is_ok_and(|current| current == text) {
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}
