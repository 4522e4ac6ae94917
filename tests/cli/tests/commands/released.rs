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
