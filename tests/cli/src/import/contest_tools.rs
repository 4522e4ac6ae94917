//! The official tools of an AtCoder Heuristic Contest.

use super::package::{Package, Program};
use anyhow::{Result, bail, ensure};
use std::path::Path;

/// What running the tools leaves behind, and files that would have a compiler downloaded.
const LEFT_OUT: [&str; 8] =
    ["target", "in", "out", "err", "vis.html", "out.svg", "rust-toolchain", "rust-toolchain.toml"];
/// AtCoder's usual limit.
const MEMORY_LIMIT_MB: i64 = 1024;

pub fn read(root: &Path) -> Result<Package> {
    let has = |name: &str| root.join(format!("src/bin/{name}.rs")).is_file();
    ensure!(root.join("Cargo.toml").is_file(), "it has src/bin/gen.rs, but no Cargo.toml");
    ensure!(has("vis") || has("tester"), "it has src/bin/gen.rs, but no vis.rs and no tester.rs");
    // Every contest calls its package `tools`, so it gives no name.
    let mut package = Package { judge: Some("atcoder"), ..Package::default() };
    package.set("memory-limit-mb", MEMORY_LIMIT_MB);
    if has("tester") {
        package.set("interactive", true);
    }
    package.programs.push(Program {
        folder: "contest-tools",
        files: Program::files_in(root, &LEFT_OUT)?,
        entry: None,
        spec_call: ".contest_tools({})",
    });
    package.warn("the tools do not state the rules: check time-limit-ms in Cargo.toml, and add objective = \"min\" if lower scores are better");
    Ok(package)
}

pub fn refuse_executables(_: &Path) -> Result<Package> {
    bail!("these are the tools as built for Windows; download their source, the \"local version\"")
}
