//! Subtasks.

use crate::{DOUBLE, Problem};

const GROUPS: &str = r#"
[[group]]
name = "small"
points = 30
cases = ["small"]

[[group]]
name = "medium"
points = 30
cases = ["small/", "medium/*"]

[[group]]
name = "large"
points = 40
scoring = "sum"
depends-on = ["small"]
cases = ["cases/large/7.in", "large/8", "large/9"]
"#;

/// The numbers from 1 to 9, three to a folder.
fn with_groups(spec: &'static str, groups: &str) -> Problem {
    (1..=9).fold(Problem::empty(spec).file("groups.toml", groups), |problem, number: usize| {
        let name = format!("cases/{}/{number}", ["small", "medium", "large"][(number - 1) / 3]);
        problem
            .file(&format!("{name}.in"), format!("{number}\n"))
            .file(&format!("{name}.ans"), format!("{}\n", 2 * number))
    })
}

fn wrong_on(number: u32) -> String {
    format!("read n; echo $n >> \"$HERE/runs\"; echo $((2 * n + (n == {number})))")
}

#[test]
fn each_group_has_a_row_and_each_case_runs_once() {
    let problem = with_groups("", GROUPS);
    let report = problem.test(&wrong_on(0)).sums_up("9 AC, 100 of 100 points").snapshot();
    assert_eq!((report.text.lines().count(), problem.read("runs").lines().count()), (4, 9));
}

#[test]
fn a_failure_skips_its_own_group_and_those_that_need_it() {
    let test = |number| with_groups("", GROUPS).test(&wrong_on(number));
    test(4).sums_up("6 AC, 1 WA, 2 skipped, 70 of 100 points").snapshot();
    test(7).sums_up("8 AC, 1 WA, 86.666667 of 100 points").snapshot();
    test(2).sums_up("1 AC, 1 WA, 7 skipped, 0 of 100 points").snapshot();

    let slow_on_4 = "read n; while [ $n = 4 ]; do :; done; echo $((2 * n))";
    with_groups("", GROUPS)
        .limits("time-limit-ms = 300")
        .test(slow_on_4)
        .sums_up("6 AC, 1 TLE, 2 skipped, 70 of 100 points");
}

#[test]
fn fewer_points_from_a_checker_fail_the_run() {
    let groups =
        "checker-gives-percent = true\n[[group]]\nname = 'all'\npoints = 50\ncases = ['*']";
    let problem = with_groups("scorer", groups);
    assert_eq!(problem.test("echo 100").snapshot().code, 0);
    assert_eq!(problem.test("read n; echo $((n == 5 ? 40 : 100))").snapshot().code, 1);
    assert_eq!(problem.test("echo 200").snapshot().code, 1);
}

#[test]
fn a_final_slash_means_the_folder_and_not_a_case_of_its_name() {
    let problem = with_groups("", "[[group]]\nname = 'large'\npoints = 100\ncases = ['large/']");
    let problem = problem.file("cases/large.in", "1\n").file("cases/large.ans", "2\n");
    problem.test(&wrong_on(9)).sums_up("9 AC, 1 WA, 0 of 100 points");
}

#[test]
fn a_case_with_no_answer_passes_no_group() {
    let problem = with_groups("", GROUPS).file("cases/medium/new.in", "5\n");
    assert_eq!(problem.test(DOUBLE).snapshot().code, 1);
}

#[test]
fn a_checker_gets_the_arguments_of_the_case_s_group() {
    let groups = "[[group]]\nname = 'a'\nchecker-arguments = ['--group', 'a b']\ncases = ['small']";
    let mut problem = with_groups("testlib-checker", groups);
    problem.script("external", "[ \"$4 $5\" != '--group a b' ]");
    problem.test(DOUBLE).sums_up("6 AC, 1 WA, 2 skipped");
    problem.set("case=small/3");
    problem.test(DOUBLE).sums_up("1 WA").snapshot();
}

#[test]
fn a_mistake_in_the_file_is_named() {
    for (from, to, cause) in [
        ("\"medium/*\"", "\"meduim\"", "\"meduim\" names no case"),
        ("[\"small\"]\ncases", "[\"tiny\"]\ncases", "there is no group \"tiny\""),
        ("[\"small\"]\ncases", "[\"large\"]\ncases", "\"large\" depends on itself"),
        ("name = \"medium\"", "name = \"small\"", "two groups have the name"),
        ("points = 40", "point = 40", "unknown field `point`"),
        ("points = 40", "points = 40\ncase-points = [1, 2]", "2 `case-points` for 3 cases"),
    ] {
        assert_eq!(
            with_groups("", &GROUPS.replace(from, to)).test(DOUBLE).snapshot().shows(cause).code,
            1
        );
    }
}
