use crate::{DOUBLE, Running, Sandbox, finish};
use std::fs;
use std::process::Command;

#[test]
fn all_problems_are_judged_whatever_is_wrong_with_some() {
    let sandbox = Sandbox::new();
    sandbox.add("all-good", DOUBLE);
    sandbox.add("all-caseless", DOUBLE);
    fs::remove_dir_all(sandbox.root.join("problems/all-caseless/cases")).unwrap();
    sandbox.upsolve(&["new", "all-fresh"]).passes();
    sandbox.write("tests/template/src/main.rs", "fn main() { /* edited since */ }");
    let summary = "problems: 1 passed, 1 with nothing to judge, 1 still the template";
    sandbox
        .upsolve(&["test"])
        .passes()
        .shows("all-good (paste): 1 AC")
        .shows("all-caseless: no cases")
        .shows(summary);
    sandbox.upsolve(&["test", "all-caseless"]).fails();

    let paste = sandbox.target.join("bundle/all-good.rs");
    let written = || paste.metadata().unwrap().modified().unwrap();
    let first = written();
    sandbox.add("all-broken", "fn main() { missing() }");
    sandbox.add("all-bad-spec", DOUBLE);
    sandbox.write("problems/all-bad-spec/spec.rs", "fn main() { absent() }");
    sandbox.add("all-bad-limit", DOUBLE);
    let manifest = sandbox.read("problems/all-bad-limit/Cargo.toml");
    sandbox.write("problems/all-bad-limit/Cargo.toml", &manifest.replace("2000", "'2 s'"));
    let report = sandbox.upsolve(&["test"]).fails().shows("all-good (paste): 1 AC");
    report
        .shows("CE   all-broken")
        .shows("`missing`")
        .shows("FAIL all-bad-spec")
        .shows("FAIL problems/all-bad-limit");
    assert_eq!(written(), first, "a current paste is not rebuilt");

    sandbox.write("problems/all-good/src/main.rs", &format!("// Edited.\n{DOUBLE}"));
    sandbox.upsolve(&["test"]);
    assert!(fs::read_to_string(&paste).unwrap().starts_with("// Edited."));

    sandbox.write("problems/all-broken/Cargo.toml", "[package");
    sandbox.upsolve(&["test"]).fails().shows("FAIL problems/all-broken");
}

#[test]
fn a_paste_is_kept_after_a_failed_case_and_removed_when_it_cannot_be_made() {
    let sandbox = Sandbox::new();
    let paste = sandbox.target.join("bundle/pasted.rs");
    sandbox.add("pasted", "fn main() { println!(\"42\"); }\n");
    let mut copy = sandbox.command(&["copy", "pasted"]);
    if cfg!(target_os = "linux") {
        let report = finish(copy.env_remove("DISPLAY")).fails().shows("pasted (paste): 1 AC");
        report
            .shows("pasted.rs: 30 of 50,000 bytes")
            .shows("there is no clipboard to copy to; the paste is");
    }

    sandbox.write("problems/pasted/cases/1.ans", "43");
    finish(&mut copy).fails().shows("1 WA").shows("the clipboard is as it was");
    assert!(paste.exists());

    let manifest = sandbox.read("problems/pasted/Cargo.toml");
    sandbox.write(
        "problems/pasted/Cargo.toml",
        &manifest.replace("time-limit-ms = 2000", "source-limit-bytes = 29"),
    );
    sandbox.upsolve(&["bundle", "pasted"]).fails().shows("over the limit of 29");
    assert!(!paste.exists());
}

#[test]
#[ignore = "needs an X display and xclip; .ci/run runs it"]
fn a_copied_paste_outlasts_the_command() {
    let sandbox = Sandbox::new();
    sandbox.add("copied", &format!("// Größe\n{DOUBLE}"));
    sandbox.upsolve(&["copy", "copied"]).passes().shows("copied to the clipboard");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    let clipboard =
        finish(Command::new("xclip").args(["-out", "-selection", "clipboard"])).passes().stdout;
    assert_eq!(clipboard, fs::read_to_string(sandbox.target.join("bundle/copied.rs")).unwrap());
}

#[test]
fn every_save_is_judged_even_by_renaming() {
    let sandbox = Sandbox::new();
    sandbox.add("watched", "fn main() { oops }");
    let watch = Running::start(sandbox.command(&["watch", "watched"]));
    watch.awaits("CE   watched");
    for (solution, verdict) in [("fn main() {}", "1 WA"), (DOUBLE, "1 AC")] {
        sandbox.write("problems/watched/src/.main.rs.new", solution);
        let source = sandbox.root.join("problems/watched/src");
        fs::rename(source.join(".main.rs.new"), source.join("main.rs")).unwrap();
        watch.awaits(verdict);
    }
    sandbox.write("problems/watched/cases/1.ans", "43");
    watch.awaits("1 WA");
}
