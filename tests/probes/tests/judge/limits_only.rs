//! Inputs that have no answer.

use crate::{DOUBLE, Problem};

#[test]
fn a_limits_only_input_never_meets_the_brute_force_and_is_never_ac() {
    let problem = Problem::new("hanging-brute").file("cases/limits-only/large.in", "99\n");
    let report = problem.test(DOUBLE).sums_up("1 AC, 1 within limits").snapshot();
    assert_eq!(report.text.lines().count(), 3);
    problem.test("read n; echo $((2 * n)); exit $((n > 50))").sums_up("1 AC, 1 RE");

    let problem = Problem::new("checker").file("cases/limits-only/large.in", "99\n");
    problem.test(DOUBLE).sums_up("1 AC, 1 within limits");
    problem.test("echo 42").sums_up("1 AC, 1 WA");
}

#[test]
fn any_other_input_with_no_answer_is_one_row_with_a_hint() {
    for spec in ["", "hanging-brute short-timeout"] {
        let mut problem = Problem::new(spec).file("cases/2.in", "99\n");
        let report = problem.test(DOUBLE).sums_up("1 AC, 1 not judged").snapshot();
        assert_eq!(report.text.lines().count(), 3);
        problem.set("case=2");
        problem.test(DOUBLE).snapshot();
    }
}

#[test]
fn a_brute_force_in_the_folder_answers_a_hand_written_input() {
    let problem = Problem::new("").file("cases/2.in", "99\n");
    problem.script("brute.py", DOUBLE);
    problem.test(DOUBLE).sums_up("2 AC");
    problem.test("echo 42").sums_up("1 AC, 1 WA").snapshot();
}
