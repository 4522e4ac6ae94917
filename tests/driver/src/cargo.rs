//! How Cargo is started, and what it knows without building.

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};
use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;
use std::{env, fmt, str};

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

/// The compiler that Cargo uses in `folder`, by a path that means the same from any other. A
/// `rust-toolchain.toml` decides what a bare `rustc` is.
pub fn rustc(folder: &Path) -> PathBuf {
    let named = PathBuf::from(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = Command::new(&named).arg("--print=sysroot").current_dir(folder).output();
    let sysroot = output.ok().and_then(|output| String::from_utf8(output.stdout).ok());
    let own = sysroot.map(|sysroot| Path::new(sysroot.trim_end()).join("bin/rustc"));
    own.filter(|path| path.is_file()).unwrap_or(named)
}

/// Where the package in `folder` is built. Cargo is asked once.
pub fn target_folder(folder: &Path) -> Result<PathBuf> {
    static KNOWN: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap();
    if !known.contains_key(folder) {
        let metadata = workspace_packages(folder)?;
        let members = metadata.packages.iter().filter_map(|member| member.manifest_path.parent());
        for member in members.map(PathBuf::from).chain([folder.into()]) {
            known.insert(member, metadata.target_directory.clone().into());
        }
    }
    Ok(known[folder].clone())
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
    ensure!(output.status.success(), CargoError::of(&output));
    Ok(MetadataCommand::parse(str::from_utf8(&output.stdout)?)?)
}

/// Cargo's refusal to do anything, as opposed to code that does not compile.
#[derive(Debug)]
pub struct CargoError {
    /// What Cargo printed.
    pub stderr: String,
}

impl CargoError {
    pub(crate) fn of(output: &Output) -> Self {
        CargoError { stderr: String::from_utf8_lossy(&output.stderr).trim_end().into() }
    }
}

impl fmt::Display for CargoError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cargo failed\n{}", self.stderr)
    }
}

impl std::error::Error for CargoError {}
