//! The compiler, called as a judge calls it: on one file, away from Cargo.

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::ffi::OsStr;
use std::path::{self, Path};
use std::process::Command;

/// What the text is called in diagnostics.
pub const FILE: &str = "main.rs";
/// The most errors worth reading at once.
const SHOWN_ERRORS: usize = 3;

/// What rustc said of a text.
pub struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn rendered_errors(&self) -> String {
        let shown =
            self.errors.iter().take(SHOWN_ERRORS).filter_map(|error| error.rendered.as_deref());
        shown.collect::<String>().trim_end().into()
    }
}

/// Builds `text` into `executable` with `rustc -O`.
pub fn compile(text: &str, edition: &str, executable: &Path) -> Result<()> {
    let executable = path::absolute(executable)?;
    let report = run(text, edition, &["-O".as_ref(), "-o".as_ref(), executable.as_os_str()])?;
    if !report.errors.is_empty() {
        bail!("the paste does not compile:\n{}", report.rendered_errors());
    }
    Ok(())
}

/// Checks `text` without building it, and warns of all that is unused, allowed or not.
pub(crate) fn check(text: &str, edition: &str) -> Result<Report> {
    let flags = ["--emit=metadata", "--force-warn=dead_code", "--force-warn=unused_imports"];
    run(text, edition, &flags.map(OsStr::new))
}

pub(crate) fn host() -> Result<String> {
    let output = command().args(["--print", "host-tuple"]).output().context("cannot run rustc")?;
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

fn command() -> Command {
    let mut rustc = Command::new("rustc");
    // A judge has none of these for `env!` to find.
    for (key, _) in
        std::env::vars_os().filter(|(key, _)| key.as_encoded_bytes().starts_with(b"CARGO_"))
    {
        rustc.env_remove(key);
    }
    rustc
}

fn run(text: &str, edition: &str, flags: &[&OsStr]) -> Result<Report> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(FILE), text)?;
    let mut rustc = command();
    rustc.current_dir(&folder).args([FILE, "--error-format=json", "--edition", edition]);
    let output = rustc.args(flags).output().context("cannot run rustc")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let diagnostics =
        stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics
        .filter(|diagnostic| diagnostic.level != DiagnosticLevel::FailureNote)
        .filter(|diagnostic| !diagnostic.message.starts_with("aborting due to"))
        .partition(|diagnostic| diagnostic.level != DiagnosticLevel::Warning);
    if !output.status.success() && errors.is_empty() {
        bail!("rustc failed with {}:\n{stderr}", output.status);
    }
    Ok(Report { errors, warnings })
}
