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
#[ignore = "takes a while; .ci/run runs it"]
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
