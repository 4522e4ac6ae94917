use crate::{DOUBLE, Running, Sandbox, WRONG, finish};
use std::fs;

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
        .shows("all-good (bundle): 1 AC")
        .shows("all-caseless: no cases")
        .shows(summary);
    sandbox.upsolve(&["test", "all-caseless"]).exits_with(3);
    sandbox.upsolve(&["test", "--no-such-flag"]).exits_with(2);

    let bundle = sandbox.target.join("bundle/all-good.rs");
    let written = || bundle.metadata().unwrap().modified().unwrap();
    let first = written();
    sandbox.add("all-broken", "fn main() { missing() }");
    sandbox.add("all-bad-spec", DOUBLE);
    sandbox.write("problems/all-bad-spec/spec.rs", "fn main() { absent() }");
    sandbox.add("all-bad-limit", DOUBLE);
    let manifest = sandbox.read("problems/all-bad-limit/Cargo.toml");
    sandbox.write("problems/all-bad-limit/Cargo.toml", &manifest.replace("2000", "'2 s'"));
    let report = sandbox.upsolve(&["test"]).fails().shows("all-good (bundle): 1 AC");
    report
        .shows("CE   all-broken")
        .shows("`missing`")
        .shows("FAIL all-bad-spec")
        .shows("FAIL problems/all-bad-limit");
    assert_eq!(written(), first, "a current bundle is not rebuilt");

    sandbox.write("problems/all-good/src/main.rs", &format!("// Edited.\n{DOUBLE}"));
    sandbox.upsolve(&["test"]);
    assert!(fs::read_to_string(&bundle).unwrap().starts_with("// Edited."));

    sandbox.write("problems/all-broken/Cargo.toml", "[package");
    let report = sandbox.upsolve(&["test"]).fails();
    assert!(
        report
            .stderr
            .starts_with("error: problems/all-broken has no Cargo.toml that can be loaded: fix it"),
        "{}",
        report.stderr
    );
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

#[test]
fn a_watch_follows_path_dependencies() {
    let sandbox = Sandbox::new();
    sandbox.add_on_shelf("follower");
    sandbox.write(
        "shelf/Cargo.toml",
        "[package]\nname = 'shelf'\nedition = '2021'\n[lib]\ncrate-type = ['rlib']",
    );
    sandbox.write("shelf/src/lib.rs", "pub const ANSWER: u8 = oops;");
    let watch = Running::start(sandbox.command(&["watch", "follower"]));
    watch.awaits("CE   follower");
    watch.awaits("cannot find value `oops`");
    sandbox.write("shelf/src/lib.rs", "pub const ANSWER: u8 = 42;");
    watch.awaits("1 AC");
}

#[test]
fn the_solution_is_main_rs_whatever_other_binaries_there_are() {
    let sandbox = Sandbox::new();
    sandbox.add("two-binaries", WRONG);
    sandbox.write("problems/two-binaries/src/bin/brute.rs", DOUBLE);
    sandbox.upsolve(&["test", "two-binaries"]).fails().shows("1 WA");
    let mut cargo_test = sandbox.cargo(&["test", "-p", "two-binaries"]);
    finish(&mut cargo_test).exits_with(1).shows("1 WA");
    sandbox.upsolve(&["bundle", "two-binaries"]).fails().shows("1 WA");
    assert_eq!(fs::read_to_string(sandbox.target.join("bundle/two-binaries.rs")).unwrap(), WRONG);

    sandbox.write("problems/two-binaries/src/main.rs", "fn main() { broken }");
    sandbox.upsolve(&["test", "two-binaries"]).fails().shows("CE   two-binaries");
    sandbox.write("problems/two-binaries/src/main.rs", "fn main() { println!(\"42\") }");
    finish(&mut cargo_test).passes().shows("1 AC");
    sandbox.write("problems/two-binaries/src/bin/brute.rs", "fn main() { broken }");
    sandbox.upsolve(&["test", "two-binaries"]).passes().shows("1 AC").lacks("broken");
    assert_eq!(sandbox.upsolve(&["run", "two-binaries"]).passes().stdout, "42\n");
}

#[test]
fn a_spec_that_never_runs_is_a_fail() {
    let sandbox = Sandbox::new();
    sandbox.add("unjudged", WRONG);
    sandbox.write("problems/unjudged/spec.rs", "fn main() {}");
    sandbox.upsolve(&["test", "unjudged"]).fails().shows("FAIL unjudged").shows("no verdict");
    sandbox.write("problems/unjudged/spec.rs", "fn main() { let _ = judge::Spec::new(); }");
    finish(&mut sandbox.cargo(&["test", "-p", "unjudged"])).fails().shows("no verdict");
}

#[test]
fn running_and_judging_give_the_same_stack_and_name_its_overflow() {
    let sandbox = Sandbox::new();
    let dive = "fn dive(n: u64) -> u64 { let frame = std::hint::black_box([n; 16]); if n == 0 { 42 } else { dive(n - 1) + frame[0] - n } }";
    sandbox.add("deep", &format!("{dive} fn main() {{ println!(\"{{}}\", dive(200_000)) }}"));
    sandbox.upsolve(&["test", "deep"]).passes();
    assert_eq!(sandbox.upsolve(&["run", "deep"]).stdout, "42\n");

    let endless = format!("{dive} fn main() {{ common::run(|_, out| out.line(dive(u64::MAX))) }}");
    sandbox.write("problems/deep/src/main.rs", &endless);
    sandbox.upsolve(&["run", "deep"]).shows("has overflowed its stack");
    sandbox.upsolve(&["test", "deep"]).fails().shows("the stack overflowed");
}
