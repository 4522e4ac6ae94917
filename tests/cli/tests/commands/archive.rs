//! Finding problems again, and judging some of them.

use crate::{Sandbox, WRONG, finish};

#[test]
fn a_text_matches_paths_titles_and_urls_in_any_case() {
    let sandbox = Sandbox::new();
    for name in ["round/a", "titled", "linked", "other"] {
        sandbox.upsolve(&["new", name]).passes();
    }
    sandbox.edit(
        "problems/titled/Cargo.toml",
        "title = \"titled\"",
        "title = \"Ёж\\nROUND\"\njudge = 'cses'",
    );
    sandbox.edit(
        "problems/linked/Cargo.toml",
        "time-limit-ms = 2000",
        "url = 'https://x.example/Round'",
    );
    let rows = "linked   linked          https://x.example/Round\nround/a  round-a\ntitled   Ёж ROUND  cses\n";
    assert_eq!(finish(&mut sandbox.make(&["list", "ONLY=round"])).passes().stdout, rows);
    assert_eq!(sandbox.upsolve(&["list"]).stdout.lines().count(), 4);
    sandbox
        .upsolve(&["test", "--only=absent"])
        .fails()
        .shows("no problem's path, title or URL contains");
}

#[test]
fn only_what_has_changed_since_it_passed_is_judged() {
    let sandbox = Sandbox::new();
    sandbox.add("kept-plain", "fn main() { println!(\"42\") }");
    sandbox.add_on_shelf("kept-shelved");
    sandbox.write(
        "shelf/Cargo.toml",
        "[package]\nname = 'shelf'\nversion = '8.0.0'\nedition = '2021'",
    );
    sandbox.write("shelf/src/lib.rs", "pub const ANSWER: u8 = 42;");
    let changed = || finish(&mut sandbox.make(&["test", "CHANGED=1"]));
    changed().passes().shows("problems: 2 passed\n");
    sandbox.write("problems/kept-plain/cases/1.ans", "42\n");
    sandbox.upsolve(&["new", "kept-new"]).passes();
    changed().passes().shows("problems: 2 unchanged since they passed");

    sandbox.restore("shelf/src/lib.rs", "pub const ANSWER: u8 = 41;");
    changed().exits_with(2).shows("1 failed, 1 unchanged").shows("failed: kept-shelved: 1 WA");
    sandbox.write("problems/kept-plain/cases/2.in", "");
    changed()
        .shows("1 failed, 1 with inputs that were not judged")
        .shows("kept-plain: 1 AC, 1 not judged");
    sandbox.restore("problems/kept-plain/src/main.rs", WRONG);
    changed().shows("2 failed");
}

#[test]
fn a_file_that_only_the_bundle_compiles_counts_as_a_change() {
    let sandbox = Sandbox::new();
    sandbox.add_on_shelf("bundle-only");
    sandbox.write(
        "shelf/Cargo.toml",
        "[package]\nname = 'shelf'\nversion = '9.0.0'\nedition = '2021'",
    );
    let library = "#[cfg(debug_assertions)] pub const ANSWER: u8 = 42;\n\
                   #[cfg(not(debug_assertions))] include!(\"fast.rs\");";
    sandbox.write("shelf/src/lib.rs", library);
    sandbox.write("shelf/src/fast.rs", "pub const ANSWER: u8 = 42;");
    sandbox.upsolve(&["test", "--changed"]).passes();
    sandbox.write("shelf/src/fast.rs", "pub const ANSWER: u8 = 41;");
    sandbox.upsolve(&["test", "--changed"]).fails().shows("1 WA as a bundle");
}

#[test]
fn the_list_says_what_passed_when_it_was_last_judged() {
    let sandbox = Sandbox::new();
    sandbox.add("listed", WRONG);
    let list = || sandbox.upsolve(&["list"]).passes();
    sandbox.upsolve(&["test", "listed"]).fails();
    list().lacks("passed");
    sandbox.write("problems/listed/cases/1.ans", "41");
    sandbox.upsolve(&["test", "listed"]).passes();
    list().shows("passed\n");
    sandbox.upsolve(&["test", "--changed"]).passes().shows("1 passed");
    sandbox.write("problems/listed/src/main.rs", "fn main() {}");
    list().shows("passed, edited since");
    sandbox.upsolve(&["test", "listed"]).fails();
    list().lacks("passed");
}
