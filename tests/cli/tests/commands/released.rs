//! What earlier releases stored.

use crate::Sandbox;

/// The folder is an import of format 1 with a stress case, as commit 27f6fd5 wrote it, and a spec
/// on that release's calls.
#[test]
fn a_problem_folder_of_format_1_is_judged_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cli/tests/format-1/cf-4a", "problems/cf-4a");
    let before = sandbox.files();
    sandbox.upsolve(&["test", "cf-4a"]).passes().shows("cf-4a: 5 AC").lacks("left out");
    sandbox.script("even", "read w; [ $((w % 2)) = 0 ] && echo yes || echo no");
    sandbox.upsolve(&["test", "cf-4a", "--program", "even"]).fails().shows("WA   stress-1");
    assert_eq!(sandbox.files().len(), before.len() + 1);
}

/// The folders and the table of judges are as commit c3e8f20 wrote them: an import with named files
/// and a stress case, and a grouped problem with a checker to compile.
#[test]
fn problem_folders_of_format_2_are_judged_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cli/tests/format-2/problems", "problems");
    sandbox.write("tests/judges.toml", include_str!("../format-2/judges.toml"));
    // The one step of the changelog.
    sandbox.edit("problems/cses-9001/spec.rs", ".patience(", ".timeout(");
    let report = sandbox.upsolve(&["test"]).passes().lacks("left out");
    report.shows("cses-9001 (bundle): 2 AC").shows("round1-2b (bundle): 1 AC");
    sandbox.script("wrong", "echo 42 | tee double.out");
    sandbox.upsolve(&["test", "9001", "--program=wrong"]).fails().shows("WA   stress-1");
    sandbox.upsolve(&["test", "2b", "--program=wrong"]).fails().shows("1 WA");
}

/// The folders and the table of judges are as commit 064af41 wrote them: an import, and a saved run.
#[test]
fn problem_folders_of_format_3_are_judged_whole() {
    let sandbox = Sandbox::new();
    for name in ["twice", "shortest-tour"] {
        sandbox.copy(
            &format!("tests/cli/tests/format-3/problems/{name}"),
            &format!("problems/{name}"),
        );
    }
    sandbox.write("tests/judges.toml", include_str!("../format-3/judges.toml"));
    sandbox.upsolve(&["bundle", "twice"]).passes().shows("2 AC").lacks("left out");
    sandbox.script("wrong", "echo 2");
    sandbox
        .upsolve(&["test", "twice", "--program=wrong"])
        .fails()
        .shows("WA   official/secret/small/1");

    sandbox.upsolve(&["runs", "shortest-tour"]).passes().shows("454304");
    let report = sandbox.upsolve(&["score", "shortest-tour", "--seeds=0-3"]).passes();
    report
        .shows("against run 1, on 4 seeds: 0 wins, 0 losses, 4 ties")
        .shows("no record of its inputs");
    sandbox
        .upsolve(&["runs", "shortest-tour", "--run=1", "--seeds=2"])
        .passes()
        .shows("runs/1/out/0002.txt");
}

/// The folders and the table of judges are as commit b9e43cb wrote them: an import with subtasks and
/// a format, a case from a stress test, and a saved run with its parameters, inputs and data.
#[test]
fn problem_folders_of_format_4_are_judged_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cli/tests/format-4/problems", "problems");
    sandbox.write("tests/judges.toml", include_str!("../format-4/judges.toml"));
    sandbox
        .upsolve(&["test", "graded"])
        .passes()
        .shows("graded: 3 AC, 1 within limits, 100 of 100 points");
    assert_eq!(sandbox.upsolve(&["gen", "graded", "--shape=highest"]).stdout, "1000\n");

    sandbox
        .upsolve(&["runs", "tuned-4", "--run=1", "--by=n"])
        .passes()
        .shows("first try")
        .shows("K=5")
        .shows("total 64");
    let report = sandbox.upsolve(&["score", "tuned-4", "--seeds=0-1"]).passes();
    report.shows("against run 1, on 2 seeds: 2 wins, 0 losses, 0 ties").lacks("warning");
}

#[test]
fn cargo_test_builds_a_specs_checker() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cli/tests/format-2/problems/round1", "problems/round1");
    sandbox.edit("problems/round1/2b/Cargo.toml", "round1-2b", "tested-by-cargo");
    crate::finish(&mut sandbox.cargo(&["test", "-p", "tested-by-cargo"])).passes().shows("1 AC");
}
