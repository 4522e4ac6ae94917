use crate::{Sandbox, finish, repository};
use std::process::Command;

#[test]
fn help_version_and_completions_need_no_workspace() {
    let upsolve = |arguments: &[&str]| {
        finish(Command::new(env!("CARGO_BIN_EXE_upsolve")).args(arguments).current_dir("/"))
    };
    upsolve(&["--help"]).passes().shows("stress");
    upsolve(&["--version"]).passes().shows(env!("CARGO_PKG_VERSION"));
    upsolve(&["completions", "bash"]).passes().shows("--program");
    upsolve(&["test"]).fails().shows("is not in an Upsolve workspace");
}

#[test]
#[ignore = "takes minutes; .ci/run --all runs it"]
fn the_manuals_command_installs_upsolve() {
    let page = std::fs::read_to_string(repository().join("docs/problems.md")).unwrap();
    let line = page.lines().find(|line| line.starts_with("cargo install")).unwrap();
    let root = Sandbox::new().root;
    let mut install = Command::new("sh");
    finish(install.args(["-c", line]).env("CARGO_INSTALL_ROOT", &root).current_dir(repository()))
        .passes();
    let mut test = Command::new(root.join("bin/upsolve"));
    finish(test.arg("test").current_dir(repository().join("problems/n-queens")))
        .passes()
        .shows("15 AC");
}

#[test]
#[ignore = "needs another compiler at RUSTC_1_96, and rustup; .ci/run --all runs it"]
fn a_toolchain_file_decides_which_compiler_builds_the_bundle() {
    let (sandbox, rustc) =
        (Sandbox::new(), std::env::var("RUSTC_1_96").expect("RUSTC_1_96 is set"));
    sandbox.add("pinned", "fn main() { println!(\"42\") }");
    sandbox.edit("problems/pinned/Cargo.toml", "time-limit-ms = 2000", "judge = 'codechef'");
    let toolchain = rustc.trim_end_matches("/bin/rustc");
    sandbox.write("rust-toolchain.toml", &format!("[toolchain]\npath = {toolchain:?}"));
    let mut bundle = sandbox.command(&["bundle", "pinned"]);
    bundle.env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN").env_remove("LD_LIBRARY_PATH");
    bundle.env("CARGO_TARGET_DIR", sandbox.target.join("pinned"));
    finish(&mut bundle).passes().shows("with Rust 1.96.0");
    let executable = std::fs::read(sandbox.target.join("pinned/bundle/bin/pinned")).unwrap();
    assert!(String::from_utf8_lossy(&executable).contains("rustc version 1.96.0"));
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_packaged_problem_builds_outside_the_checkout() {
    let (target, outside) = (Sandbox::new().root, tempfile::tempdir().unwrap());
    let mut package = Command::new("cargo");
    package.args([
        "package",
        "--allow-dirty",
        "-p",
        "upsolve-common",
        "-p",
        "n-queens",
        "--target-dir",
    ]);
    finish(package.arg(&target).current_dir(repository())).passes();

    let script = r#"for crate in "$0"/package/*.crate; do tar xf "$crate"; done
        common=$(echo "$PWD"/upsolve-common-*) && cd n-queens-* && rm Cargo.lock
        echo 1 | cargo run --config "patch.crates-io.upsolve-common.path = '$common'""#;
    let run = finish(Command::new("sh").args(["-ec", script]).arg(&target).current_dir(&outside));
    assert_eq!(run.passes().stdout, "0-0, .\n");
}
