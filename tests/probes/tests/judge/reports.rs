//! What a report shows of a case, and what it suggests.

use crate::Problem;

#[test]
fn a_case_that_is_asked_for_is_shown_whole_and_a_short_report_says_how() {
    let mut problem = Problem::new("")
        .file("cases/big one.in", "1\n".repeat(600_000))
        .file("cases/big one.ans", "");
    problem.set("command=make test P=double");
    let noisy = "seq 500 >&2; echo 42";
    let short = problem.test(noisy).shows("to see a case whole: make test P=double CASE=1\n");
    assert!(!short.text.contains(" 250\n"));

    problem.set("case=1");
    let whole = problem
        .test(noisy)
        .shows("double: 1 AC")
        .shows(" 250\n")
        .shows("output:\n       42")
        .shows("answer:\n       42");
    assert!(!whole.text.contains("big one"));
    problem.set("case=BIG");
    problem.test(noisy).shows("1200000 bytes, in ");
    assert_eq!(problem.path("kept/big-one.input.txt").metadata().unwrap().len(), 1_200_000);
    problem.set("case=none");
    assert_eq!(problem.test(noisy).shows("the first are 1, big one").code, 1);
}

#[test]
fn a_crash_shows_the_output_so_far() {
    Problem::new("").test("probe panic").sums_up("1 RE").shows("output so far:\n       so far");
}

#[test]
fn a_wrong_answer_suggests_its_cause_only_where_there_is_one() {
    let hint = |output: &str, answer: &str| {
        let mut problem = Problem::new("").file("cases/1.ans", answer);
        problem.set("origin=crate");
        let text = problem.test(&format!("printf '{output}'")).sums_up("1 WA").text;
        text.split_once("hint:").map(|(_, hint)| hint.to_owned())
    };
    assert!(
        hint("0.3333333", "0.33333333").unwrap().contains(".compare(judge::Compare::Floats(1e-6))")
    );
    assert_eq!(hint("1000001 0.5", "1000000 0.5"), None);
    assert!(hint("Alice", "ALICE").unwrap().contains("Spell it as the answer does"));
    assert_eq!(
        [hint("0.4", "0.3"), hint("1000000007", "1000000008"), hint("yes", "no")],
        [None, None, None]
    );
}

#[test]
fn each_build_is_told_what_slows_it() {
    let mut problem = Problem::new("").limits("time-limit-ms = 100");
    problem.set("origin=crate");
    problem
        .test("while :; do :; done")
        .sums_up("1 TLE")
        .shows("debug assertions and overflow checks on");
    let noisy = "seq 9999 >&2; echo 42";
    assert!(!problem.test(noisy).text.contains("warning"));
    problem.set("origin=bundle");
    problem.test(noisy).sums_up("1 AC").shows("warning: the bundle writes 48888 bytes to stderr");
}
