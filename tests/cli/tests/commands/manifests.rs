//! Manifests and lock files that are unusual or damaged.

use crate::{DOUBLE, Sandbox, finish};

#[test]
fn a_setting_in_the_wrong_place_is_an_error_that_names_the_right_one() {
    let sandbox = Sandbox::new();
    sandbox.add("misplaced", DOUBLE);
    let (path, advice) =
        ("problems/misplaced/Cargo.toml", "move it under [package.metadata.judge]");
    let manifest = sandbox.read(path);
    for (text, expected) in [
        (manifest.clone() + "time-limit-ms = 1\n", "`test.time-limit-ms`"),
        (manifest.clone() + "interactive = true\n", advice),
        (manifest.replace("metadata.judge", "metadata.jugde"), advice),
        (manifest.replace("package.metadata", "metadata"), advice),
        (manifest.replace("time-limit-ms = 2000", "input-file = 'stdin'"), "remove `input-file`"),
    ] {
        sandbox.write(path, &text);
        sandbox.upsolve(&["test", "misplaced"]).fails().shows(expected);
    }
    sandbox.write(path, &(manifest + "[package.metadata.notes]\nurl = 'mine'\n"));
    sandbox.upsolve(&["test", "misplaced"]).passes();
}

#[test]
fn a_library_and_binaries_of_one_name_stop_no_command() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/mine/Cargo.toml", "[package]\nname = 'mine'\nedition = '2021'");
    sandbox.write("problems/mine/src/lib.rs", "");
    for name in ["sol-a", "sol-b"] {
        sandbox.add(name, &format!("fn main() {{ print!({name:?}) }}"));
        let binary = "[[bin]]\nname = 'sol'\npath = 'src/main.rs'\n[[test]]";
        sandbox.edit(&format!("problems/{name}/Cargo.toml"), "[[test]]", binary);
    }
    for name in ["sol-a", "sol-b", "sol-a"] {
        assert_eq!(finish(&mut sandbox.make(&["run", &format!("P={name}")])).passes().stdout, name);
    }
    sandbox.upsolve(&["build"]).fails().shows("sol-a and sol-b each have a binary of this name");
    finish(&mut sandbox.make(&["build", "P=sol-a"])).passes();
    assert!(sandbox.target.join("release/sol").is_file());
}

#[test]
fn a_truncated_lock_file_gets_the_command_that_restores_it() {
    let sandbox = Sandbox::new();
    sandbox.add("unlocked", DOUBLE);
    sandbox.write("Cargo.lock", "version = 4\n[[package]]\nname = \"any");
    sandbox.upsolve(&["test", "unlocked"]).fails().shows("git checkout HEAD -- Cargo.lock");
}

#[test]
fn no_profile_override_can_match_a_problem() {
    let manifest: toml::Value =
        workspace::read_toml(&crate::repository().join("Cargo.toml")).unwrap();
    let overrides = manifest["profile"]["dev"].get("package").and_then(toml::Value::as_table);
    // A problem's version is 0.1.0.
    let has_version =
        |name: &str| name.split_once('@').is_some_and(|(_, version)| version != "0.1");
    assert!(
        overrides
            .into_iter()
            .flatten()
            .all(|(name, _)| name.starts_with("upsolve-") || has_version(name))
    );
}
