//! Named files, several passes, and points.

use crate::{DOUBLE, Problem};

#[test]
fn named_files_take_the_place_of_stdin_and_stdout() {
    let problem = Problem::new("").limits("input-file = 'double.in'\noutput-file = 'double.out'");
    problem.test("RUN=files probe double").sums_up("1 AC");
    problem.test("echo 42").sums_up("1 WA").snapshot();
    problem.test("read n; echo $((2 * ${n:-0})) > double.out").sums_up("1 WA");
    let escaping = Problem::new("").limits("output-file = '../double.out'").test(DOUBLE);
    assert_eq!(escaping.snapshot().code, 1);
}

#[test]
fn a_kattis_validator_gets_the_passes_that_it_asks_for() {
    let check = r#"n=$(cat "$1"); read found; [ "$found" = $((2 * n)) ] || exit 43"#;
    let again = r#"[ -e "$3seen" ] || { touch "$3seen"; echo 5 > "$3nextpass.in"; }; exit 42"#;
    for (spec, opening) in [("kattis-checker", ""), ("kattis-interactor", r#"cat "$1";"#)] {
        let problem = Problem::new(spec);
        problem.script("external", &format!("{opening} {check}; {again}"));
        problem.test(DOUBLE).sums_up("1 AC");
        problem.test("echo 42").sums_up("1 WA").snapshot();
    }
    let endless = Problem::new("kattis-checker");
    endless.script("external", r#"echo 5 > "$3nextpass.in"; exit 42"#);
    endless.test(DOUBLE).sums_up("1 FAIL").snapshot();
}

#[test]
fn a_spec_runs_the_solution_twice_with_nothing_kept_between() {
    let problem = Problem::new("second-pass");
    problem.test(&format!("[ -e kept ] && exit 1; touch kept; {DOUBLE}")).sums_up("1 AC");
    problem.test("read n; echo $((2 * n + 1))").sums_up("1 WA").snapshot();

    let interactive = Problem::new("two-pass-interactor");
    interactive.test(DOUBLE).sums_up("1 AC");
    interactive.test("read n; echo 42").sums_up("1 WA").snapshot();
}

#[test]
fn points_show_for_each_case_and_in_total() {
    let two_cases = |spec| Problem::new(spec).file("cases/2.in", "0.1\n").file("cases/2.ans", "");
    let (testlib, kattis) = (two_cases("testlib-checker"), two_cases("kattis-checker"));
    testlib.script("external", r#"echo "points $(cat "$2") for effort" >&2; exit 7"#);
    kattis.script("external", r#"cat > "$3score.txt"; exit 42"#);
    for problem in [two_cases("scorer"), testlib, kattis] {
        problem.test("cat").sums_up("2 PTS, 21.1 points in all").snapshot();
        let for_zero =
            if problem.spec == "kattis-checker" { "2 PTS, 0 points in all" } else { "2 WA" };
        problem.test("echo 0").sums_up(for_zero).snapshot();
        problem.test("echo NaN").sums_up("2 FAIL");
    }
}

#[test]
fn partial_credit_and_multipliers_are_points() {
    let testlib = Problem::new("testlib-checker");
    testlib
        .script("external", r#"k=$(cat "$2"); echo "partially correct ($k) close" >&2; exit $k"#);
    testlib.test("echo 0").sums_up("1 WA").snapshot();
    for points in [1, 3, 7, 50] {
        testlib.test(&format!("echo {points}")).sums_up(&format!("1 PTS, {points} points in all"));
    }
    let kattis = Problem::new("kattis-checker");
    kattis.script("external", r#"cat > "$3score_multiplier.txt"; exit 42"#);
    kattis.test("echo 0.25").sums_up("1 PTS, 0.25 points in all");
}
