use crate::{DOUBLE, Problem, Report};

fn with_external(spec: &'static str, checker: &str, solution: &str) -> Report {
    let problem = Problem::new(spec);
    problem.script("external", checker);
    problem.test(solution)
}

#[test]
fn a_function_gives_its_reason_and_malformed_output_is_wrong() {
    for (solution, reason) in [
        ("echo 41", "41 is not twice 21"),
        ("echo; echo 4x", r#"line 2 of the output: expected a value of type u32, found "4x""#),
        ("true", "found the end"),
        ("echo 42 42", r#"expected the end, found "42""#),
    ] {
        Problem::new("checker").test(solution).sums_up("1 WA").shows(reason);
    }
}

#[test]
fn faults_of_the_spec_are_not_blamed_on_the_solution() {
    Problem::new("panicking-checker").test(DOUBLE).sums_up("1 FAIL").snapshot();
    Problem::new("answer-checker")
        .file("cases/1.ans", "x")
        .test(DOUBLE)
        .sums_up("1 FAIL")
        .snapshot();
    Problem::new("checker").file("cases/1.in", "").test("echo 0").sums_up("1 FAIL").snapshot();
    let hanging = Problem::empty("hanging-brute short-timeout twenty-cases").test(DOUBLE);
    hanging.sums_up("1 FAIL, 19 skipped").snapshot();
}

#[test]
fn a_testlib_checker_is_heard() {
    let checker =
        r#"[ "$(cat "$1") $(cat "$2")" = "21 $(cat "$3")" ] || { echo off by one >&2; exit 1; }"#;
    with_external("testlib-checker", checker, DOUBLE).sums_up("1 AC");
    with_external("testlib-checker", checker, "echo 41").sums_up("1 WA").snapshot();
    with_external("testlib-checker", "exit 2", DOUBLE).sums_up("1 WA");
    with_external("testlib-checker", "exit 3", DOUBLE).sums_up("1 FAIL");
    with_external("testlib-checker short-timeout", "sleep 1000", DOUBLE).sums_up("1 FAIL");
    Problem::new("testlib-checker").test(DOUBLE).sums_up("1 FAIL").snapshot();
}

#[test]
fn a_kattis_validator_is_heard() {
    let validator = r#"[ "$(cat)" = "$(cat "$2")" ] && exit 42; echo off by one > "$3judgemessage.txt"; exit 43"#;
    with_external("kattis-checker", validator, DOUBLE).sums_up("1 AC");
    with_external("kattis-checker", validator, "echo 41").sums_up("1 WA").snapshot();
    with_external("kattis-checker", "exit 0", DOUBLE).sums_up("1 FAIL").snapshot();
}

#[test]
fn an_external_checker_that_needs_the_missing_answer_judges_nothing() {
    let judged = |checker, solution| {
        let problem = Problem::empty("testlib-checker").file("cases/1.in", "21\n");
        problem.script("external", checker);
        problem.test(solution)
    };
    for solution in [DOUBLE, "true"] {
        judged(r#"cmp "$2" "$3""#, solution).sums_up("1 not judged").snapshot();
    }
    let by_itself = r#"[ "$(cat "$2")" = 42 ]"#;
    judged(by_itself, DOUBLE).sums_up("1 AC");
    judged(by_itself, "echo 41").sums_up("1 WA");
}

#[test]
fn crlf_in_the_output_reaches_an_external_checker_as_lf() {
    with_external("testlib-checker", r#"cmp "$2" "$3""#, r"printf '42\r\n'").sums_up("1 AC");
}

#[test]
fn the_other_words_of_each_protocol_are_heard() {
    for code in ["exit 4", "exit 8"] {
        with_external("testlib-checker", code, DOUBLE).sums_up("1 WA");
    }
    let validator = r#"echo "given $4 $5" > "$3teammessage.txt"; exit 43"#;
    with_external("kattis-checker flags", validator, DOUBLE).sums_up("1 WA").snapshot();
}

#[test]
fn a_reason_on_stdout_is_shown() {
    for (spec, code) in [("testlib-checker", 1), ("kattis-checker", 43)] {
        with_external(spec, &format!("echo too small; exit {code}"), DOUBLE)
            .sums_up("1 WA")
            .snapshot();
    }
}

#[test]
fn an_interactor_s_points_count_although_there_is_a_checker() {
    let problem = Problem::new("testlib-interactor testlib-checker");
    // As the checker, it finds the log that it wrote as the interactor.
    problem.script(
        "external",
        "[ -s \"$2\" ] && exit 0; read n; echo done > \"$2\"; echo \"points $n\" >&2; exit 7",
    );
    problem.test("echo 4").sums_up("1 PTS, 4 points in all");
    problem.test("echo 0").sums_up("1 WA");
}

#[test]
fn feedback_lasts_from_pass_to_pass() {
    let problem = Problem::new("kattis-checker");
    let counts_passes = "echo pass >> \"$3/judgemessage.txt\"; [ $(wc -l < \"$3/judgemessage.txt\") = 3 ] || echo 1 > \"$3/nextpass.in\"; exit 42";
    problem.script("external", counts_passes);
    problem.test(DOUBLE).sums_up("1 AC");
}
