//! How Cargo is started, and what it knows without building.

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};
use std::path::{self, Path};
use std::process::Command;
use std::{env, str};

const TARGET_VARIABLE: &str = "CARGO_TARGET_DIR";

/// Cargo, set to run in `folder`.
pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // A relative target folder is meant from where the user stands.
    if let Some(target) = env::var_os(TARGET_VARIABLE).and_then(|path| path::absolute(path).ok()) {
        cargo.env(TARGET_VARIABLE, target);
    }
    cargo.current_dir(folder);
    cargo
}

/// The members of the workspace around `folder`, and where they are built.
pub fn workspace_packages(folder: &Path) -> Result<Metadata> {
    metadata(folder, "--no-deps")
}

/// The same, with every dependency that this platform has.
pub fn resolved_packages(folder: &Path) -> Result<Metadata> {
    metadata(folder, "--filter-platform=host-tuple")
}

fn metadata(folder: &Path, scope: &str) -> Result<Metadata> {
    let mut command = cargo(folder);
    command.args(["metadata", "--quiet", "--format-version=1", scope]);
    let output = command.output().context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", failure(&output.stderr));
    Ok(MetadataCommand::parse(str::from_utf8(&output.stdout)?)?)
}

pub(crate) fn failure(stderr: &[u8]) -> String {
    format!("cargo failed\n{}", String::from_utf8_lossy(stderr).trim_end())
}
