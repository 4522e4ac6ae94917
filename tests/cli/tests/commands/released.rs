//! What earlier releases stored and offered.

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

#[test]
#[ignore = "builds the command again; .ci/run runs it"]
fn cargo_test_builds_a_specs_checker() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cli/tests/format-2/problems/round1", "problems/round1");
    // Not in the judge's profile, where building the checker may replace the running spec.
    let mut test = sandbox.program("cargo", &["test", "-p", "round1-2b"]);
    crate::finish(&mut test).passes().shows("1 AC");
}

#[test]
fn former_names_mean_the_present_ones() {
    use judge::process::{Ending, outlast_interrupts, serve_if_warden};
    let limit = |ending| match ending {
        Ending::Busy => "cpu",
        Ending::Idle => "wall",
        Ending::Flood => "output",
        Ending::Exit(_) | Ending::Signal(_) | Ending::Memory => "",
    };
    let endings = [Ending::CpuLimit, Ending::WallLimit, Ending::OutputLimit];
    assert_eq!(outlast_interrupts(|| endings.map(limit)), ["cpu", "wall", "output"]);
    assert!(judge::Origin::Paste == judge::Origin::Bundle);
    let _ = (serve_if_warden, |answer: judge::Answer| answer.programs);
}

/// These are built and matched field by field in programs of others, so they may gain none.
#[test]
fn the_public_types_keep_their_fields() {
    use judge::{Job, Metadata, Task};
    let task = Task::Stress { seed: None, runs: None, command: String::new() };
    let job = Job { folder: "/".into(), label: String::new(), program: "/a".into(), task };
    assert_eq!(job.command("/spec".as_ref()).unwrap().get_program(), "/spec");
    let Metadata {
        title: _,
        url: _,
        time_limit_ms: _,
        memory_limit_mb: _,
        source_limit_bytes,
        interactive: _,
        template_checksum: _,
    } = Metadata::default();
    assert_eq!(source_limit_bytes, 50_000);
    let _ = |bundle::Graph { crates }| bundle::Graph { crates };
    let _ = |bundle::Paste { text, density, warnings }| bundle::Paste { text, density, warnings };
}
