//! Solutions on crates from the registry. Those that the workspace lacks are fetched only by the
//! ignored tests, so that they cost a contestant nothing.

mod doctests;
mod solutions;

use std::fs;
use std::path::{Path, PathBuf};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Writes a package that has `common` and these dependencies, and gives its folder.
fn package(name: &str, edition: &str, dependencies: &str, solution: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("upsolve/crates").join(name);
    let manifest = format!(
        "[workspace]\n[profile.dev]\ndebug = false\n[package]\nname = 'uses-{name}'\nedition = '{edition}'\n\
         [dependencies]\ncommon = {{ package = 'upsolve-common', path = {:?} }}\n{dependencies}\n",
        repository().join("common")
    );
    let files = [
        ("Cargo.toml", &*manifest),
        ("src/main.rs", solution),
        (".cargo/config.toml", "build.target-dir = '../target'"),
    ];
    for (path, text) in files {
        workspace::write_whole(&folder.join(path), text.as_bytes()).unwrap();
    }
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    folder
}
