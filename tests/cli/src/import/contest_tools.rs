//! The official tools of an AtCoder Heuristic Contest.

use super::package::{Package, Program};
use anyhow::{Result, bail, ensure};
use std::path::Path;
use workspace::ContestTools;

/// What running the tools leaves behind, and files that would have a compiler downloaded.
const LEFT_OUT: [&str; 8] =
    ["target", "in", "out", "err", "vis.html", "out.svg", "rust-toolchain", "rust-toolchain.toml"];
/// AtCoder's usual limit.
const MEMORY_LIMIT_MB: i64 = 1024;

pub fn read(root: &Path) -> Result<Package> {
    let tools = ContestTools::read(root);
    ensure!(root.join("Cargo.toml").is_file(), "it has src/bin/gen.rs, but no Cargo.toml");
    ensure!(
        tools.scorer.is_some() || tools.tester.is_some(),
        "it has src/bin/gen.rs, but no vis.rs, score.rs or tester.rs"
    );
    // Every contest calls its package `tools`, so it gives no name.
    let mut package = Package { judge: Some("atcoder"), ..Package::default() };
    package.set("memory-limit-mb", MEMORY_LIMIT_MB);
    let is_likely =
        tools.tester.is_some_and(|tester| tester.is_in_readme.is_none() && tester.starts_a_program);
    if tools.are_surely_interactive() || is_likely {
        package.set("interactive", true);
        package.notes.push("the problem is interactive, and scored by tester.rs; if that file is your own, remove `interactive` from Cargo.toml".into());
    } else {
        let own = tools.tester.map_or("", |_| "; tester.rs seems to be your own, and is used only with `interactive = true` in Cargo.toml");
        package.notes.push(format!(
            "the problem is not interactive, and scored by {}.rs{own}",
            tools.scorer.unwrap_or_default()
        ));
    }
    package.programs.push(Program {
        folder: "contest-tools",
        files: Program::files_in(root, &LEFT_OUT)?,
        entry: None,
        spec_call: ".contest_tools({})",
    });
    package.warn("the tools do not state the rules: check time-limit-ms in Cargo.toml, and add objective = \"max\" or objective = \"min\"");
    Ok(package)
}

pub fn refuse_executables(_: &Path) -> Result<Package> {
    bail!("these are the tools as built for Windows; download their source, the \"local version\"")
}
