use crate::{DOUBLE, Sandbox, WRONG, appears, finish};
use std::fs;
use std::process::Command;
use std::time::Duration;

#[test]
fn a_bundle_is_kept_after_a_failed_case_and_removed_when_it_cannot_be_made() {
    let sandbox = Sandbox::new();
    let bundle = sandbox.target.join("bundle/bundled.rs");
    sandbox.add("bundled", "fn main() { println!(\"42\"); }\n");
    let mut copy = sandbox.command(&["copy", "bundled"]);
    if cfg!(target_os = "linux") {
        let report = finish(copy.env_remove("DISPLAY")).fails().shows("bundled (bundle): 1 AC");
        report
            .shows("bundled.rs: 30 of 50,000 bytes")
            .shows("there is no clipboard to copy to; the bundle is");
    }

    sandbox.write("problems/bundled/cases/1.ans", "43");
    finish(&mut copy).fails().shows("1 WA").shows("the clipboard is as it was; FORCE=1");
    sandbox.upsolve(&["bundle", "bundled", "--force"]).passes().shows("1 WA").shows("going on");
    assert!(bundle.exists());

    let manifest = sandbox.read("problems/bundled/Cargo.toml");
    sandbox.write(
        "problems/bundled/Cargo.toml",
        &manifest.replace("time-limit-ms = 2000", "source-limit-bytes = 29"),
    );
    sandbox.upsolve(&["bundle", "bundled", "--force"]).fails().shows("over the limit of 29");
    assert!(!bundle.exists());
}

#[test]
#[ignore = "needs an X display and xclip; .ci/run runs it"]
fn a_copied_bundle_outlasts_the_command() {
    let sandbox = Sandbox::new();
    sandbox.add("copied", &format!("// Größe\n{DOUBLE}"));
    sandbox.upsolve(&["copy", "copied"]).passes().shows("copied to the clipboard");
    std::thread::sleep(Duration::from_millis(1500));
    let clipboard =
        finish(Command::new("xclip").args(["-out", "-selection", "clipboard"])).passes().stdout;
    assert_eq!(clipboard, fs::read_to_string(sandbox.target.join("bundle/copied.rs")).unwrap());
}

#[test]
fn submitting_opens_a_web_page_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.add("submitted", WRONG);
    sandbox.script("browser", r#"echo "$1" > "$0.new"; mv "$0.new" "$0.log""#);
    let (manifest, log) = ("problems/submitted/Cargo.toml", sandbox.root.join("browser.log"));
    let mut submit = sandbox.command(&["submit", "submitted", "--force"]);
    submit.env("BROWSER", sandbox.root.join("browser")).env_remove("DISPLAY");
    sandbox.edit(manifest, "time-limit-ms = 2000", "url = 'file:///contests/abc1/tasks/abc1_a'");
    finish(&mut submit).fails().shows("only http and https");
    sandbox.edit(manifest, "file://", "https://atcoder.jp");
    finish(&mut submit).passes().shows("submitted.rs at https://atcoder.jp/contests/abc1/submit?");
    assert!(appears(&log, Duration::from_secs(30)));
    assert_eq!(
        sandbox.read("browser.log"),
        "https://atcoder.jp/contests/abc1/submit?taskScreenName=abc1_a\n"
    );
}

#[test]
fn a_bundle_is_built_as_its_judge_builds_it_and_afresh_when_that_changes() {
    let sandbox = Sandbox::new();
    // It names this machine's compiler, so that rustup is not asked for the old one.
    let table = "[old]\nrust = '1.75'\nrustc = 'rustc'\neditions = ['2018', '2021']\nflags = ['-O']\nsource-limit-bytes = 999\nasks-for-repository = true";
    sandbox.write("tests/judges.toml", table);
    sandbox
        .upsolve(&["new", "x", "--judge", "new"])
        .fails()
        .shows("has no judge \"new\"; it has old");
    sandbox.upsolve(&["new", "for-judge", "--judge", "old"]).passes();
    let manifest = sandbox.read("problems/for-judge/Cargo.toml");
    assert!(
        ["edition = \"2021\"", "rust-version = \"1.75\"", "judge = \"old\""]
            .iter()
            .all(|line| manifest.contains(line)),
        "{manifest}"
    );

    sandbox.write("problems/for-judge/cases/1.in", "");
    sandbox.write("problems/for-judge/cases/1.ans", "42");
    let solution = "problems/for-judge/src/main.rs";
    sandbox.write(solution, "fn main() { debug_assert!(false); println!(\"{}\", 1764u32.isqrt() + cfg!(ONLINE_JUDGE) as u32) }");
    sandbox.upsolve(&["test", "for-judge"]).fails().shows("1 RE");
    let bundle = || sandbox.upsolve(&["bundle", "for-judge"]);
    bundle().fails().shows("`isqrt()` needs Rust 1.84");
    sandbox.edit(solution, "1764u32.isqrt()", "42");
    bundle()
        .passes()
        .shows("of 999 bytes")
        .shows("`rustup toolchain install 1.75`")
        .lacks("repository");
    bundle().passes().shows("1 AC").shows("not checked");

    sandbox.write("problems/for-judge/cases/1.ans", "43");
    bundle().fails().shows("1 WA");
    sandbox.edit("tests/judges.toml", "'-O'", "'-O', '--cfg', 'ONLINE_JUDGE'");
    bundle().passes().shows("1 AC");
}

#[test]
#[ignore = "needs Rust 1.75 at RUSTC_1_75; .ci/run --all runs it"]
fn the_judges_own_compiler_finds_what_clippy_cannot() {
    let (sandbox, rustc) =
        (Sandbox::new(), std::env::var("RUSTC_1_75").expect("RUSTC_1_75 is set"));
    sandbox.add("borrower", DOUBLE);
    sandbox.edit("problems/borrower/Cargo.toml", "time-limit-ms = 2000", "judge = 'cses'");
    let bundle = || sandbox.upsolve(&["bundle", "borrower", "--judge-rustc", &rustc]);
    bundle()
        .passes()
        .shows("built for cses with Rust 1.75.0 as edition 2021")
        .lacks("not checked")
        .lacks("warning");

    // From Rust 1.79 on, a temporary in a branch lives as long as the `let`.
    let solution = "fn main() { let text = if true { &42.to_string() } else { &String::new() }; println!(\"{text}\") }";
    sandbox.write("problems/borrower/src/main.rs", solution);
    sandbox.upsolve(&["test", "borrower"]).passes();
    bundle().fails().shows("temporary value dropped while borrowed");
}

#[test]
#[ignore = "takes a while; .ci/run runs it"]
fn a_judge_that_asks_for_the_repository_gets_it_or_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.add_on_shelf("published");
    sandbox.edit("problems/published/Cargo.toml", "time-limit-ms = 2000", "judge = 'atcoder'");
    sandbox.write("shelf/Cargo.toml", "[package]\nname = 'shelf'\nedition = '2021'");
    sandbox.write("shelf/src/lib.rs", "pub const ANSWER: u8 = 42;");
    sandbox.upsolve(&["bundle", "published"]).passes().shows("set `repository`");
    sandbox.edit(
        "Cargo.toml",
        "[workspace.dependencies]",
        "package.repository = 'https://example.org/mine'\n[workspace.dependencies]",
    );
    sandbox.upsolve(&["bundle", "published"]).passes().lacks("warning");
    let bundle = fs::read_to_string(sandbox.target.join("bundle/published.rs")).unwrap();
    assert!(
        bundle.contains("// Published at https://example.org/mine\n#[allow(warnings)]\nmod shelf"),
        "{bundle}"
    );
}

#[test]
fn a_url_alone_names_the_judge() {
    let sandbox = Sandbox::new();
    sandbox.add("located", "fn main() { println!(\"42\") }");
    let url = "url = 'https://www.codechef.com/problems/X'";
    sandbox.edit("problems/located/Cargo.toml", "time-limit-ms = 2000", url);
    sandbox.upsolve(&["bundle", "located"]).passes().shows("built for codechef");
}

#[test]
fn a_bundle_that_differs_from_its_crate_needs_force() {
    let sandbox = Sandbox::new();
    sandbox.add_on_shelf("differing");
    sandbox.edit("problems/differing/src/main.rs", "ANSWER", "answer()");
    sandbox.write("shelf/Cargo.toml", "[package]\nname = 'shelf'\nedition = '2021'");
    sandbox.write(
        "shelf/src/lib.rs",
        "pub fn answer() -> usize {
            let own = std::rc::Rc::new(0u8);
            let sum = { own.clone().count_ones() } as usize + std::rc::Rc::strong_count(&own);
            sum.max(42)
        }",
    );
    let refused = sandbox.upsolve(&["copy", "differing"]).fails().shows("1 AC");
    refused.shows("`shelf::answer` at shelf/src/lib.rs:1").shows("the clipboard is as it was");
    sandbox.upsolve(&["bundle", "differing", "--force"]).passes().shows("`shelf::answer`");
}

#[test]
fn a_watch_writes_the_bundle_after_a_pass() {
    let sandbox = Sandbox::new();
    let bundle = sandbox.target.join("bundle/prepared.rs");
    fs::remove_file(&bundle).ok();
    sandbox.add("prepared", "fn main() { println!(\"42\"); }\n");
    let watch = crate::Running::start(sandbox.command(&["watch", "prepared"]));
    watch.awaits("1 AC");
    assert!(appears(&bundle, Duration::from_secs(300)));
}

#[test]
fn warming_up_leaves_no_problem_behind() {
    let sandbox = Sandbox::new();
    sandbox.add("beside-warm-up", DOUBLE);
    let before = sandbox.files();
    sandbox.upsolve(&["warm-up"]).passes().shows("ready");
    assert_eq!(sandbox.files(), before);
    assert!(!sandbox.read("Cargo.lock").contains("warm-up-"));
}
