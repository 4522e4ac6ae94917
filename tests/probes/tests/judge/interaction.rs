use crate::{DOUBLE, Problem};

/// The same interactor in each of its three forms.
fn problems(limits: &str) -> [Problem; 3] {
    let talk = r#"n=$(cat "$1"); echo $n; read found; [ "$found" = $((2 * n)) ]"#;
    let [function, testlib, kattis] = ["interactor", "testlib-interactor", "kattis-interactor"]
        .map(|spec| Problem::new(spec).limits(limits));
    testlib.script("external", talk);
    kattis.script("external", &format!("{talk} && exit 42 || exit 43"));
    [function, testlib, kattis]
}

#[test]
fn a_right_solution_is_accepted_unless_it_then_crashes() {
    for problem in problems("") {
        problem.test(DOUBLE).sums_up("1 AC");
        problem.test(&format!("{DOUBLE}; exit 3")).sums_up("1 RE");
    }
}

#[test]
fn an_interactor_that_rejects_first_decides_and_shows_the_dialogue() {
    for problem in problems("time-limit-ms = 100000") {
        let report = problem.test("read n; echo 41; sleep 1000").sums_up("1 WA");
        report.shows("judge    | 21\n       solution | 41");
        problem.test("exec yes").sums_up("1 WA");
    }
}

#[test]
fn a_solution_that_leaves_first_is_judged_by_how_it_left() {
    for problem in problems("") {
        problem.test("read n; kill -SEGV $$").sums_up("1 RE");
        problem.test("read n").sums_up("1 WA");
    }
}

#[test]
fn a_solution_that_forgot_to_flush_is_told_so() {
    for problem in problems("time-limit-ms = 100") {
        problem.test("read n; probe no-flush").sums_up("1 TLE").shows("forget to flush");
        let spinning = problem.test("while :; do :; done").sums_up("1 TLE");
        assert!(!spinning.text.contains("flush"));
    }
}

#[test]
fn endless_output_is_cut_off() {
    let problem = Problem::new("interactor").limits("time-limit-ms = 20000");
    problem.test("exec cat /dev/zero").sums_up("1 WA").shows("under 16 MB");
    problem.test(r"tr '\0' ' ' < /dev/zero").sums_up("1 OLE");
}

#[test]
fn a_broken_interactor_is_a_fail() {
    let problem = Problem::new("testlib-interactor");
    problem.test(DOUBLE).sums_up("1 FAIL").shows("cannot run");
    problem.script("external", "exit 3");
    problem.test(DOUBLE).sums_up("1 FAIL");
    Problem::new("interactor").file("cases/1.in", "x").test(DOUBLE).sums_up("1 FAIL");
}

#[test]
fn a_checker_judges_the_log_of_a_testlib_interactor() {
    let problem = Problem::new("testlib-interactor checker");
    problem.script("external", r#"cat "$1"; read found; echo $found > "$2""#);
    problem.test(DOUBLE).sums_up("1 AC");
    problem.test("read n; echo 41").sums_up("1 WA").shows("41 is not twice 21");
}

#[test]
fn an_interactor_that_hangs_or_dawdles_is_not_blamed_on_the_solution() {
    let echo = "while read n; do echo $n; done";
    for spec in
        ["hanging-interactor short-timeout", "slow-interactor", "testlib-interactor short-timeout"]
    {
        let problem = Problem::new(spec).limits("time-limit-ms = 100");
        problem.script("external", "sleep 1000");
        assert!(!problem.test(echo).sums_up("1 FAIL").shows("interactor").text.contains("flush"));
    }
}

#[test]
fn several_values_are_read_and_sent_at_once() {
    let problem = Problem::new("several-values").file("cases/1.in", "abc 1 2.5 1 2 -4 5");
    problem.test(r#"read a; read b; echo "$a;$b""#).sums_up("1 AC");
    problem.test("echo no").sums_up("1 WA").shows("does not hold (");
}

#[test]
fn a_solution_that_asks_for_ever_is_over_its_time() {
    let problem = Problem::new("testlib-interactor short-timeout").limits("time-limit-ms = 200");
    for pause in ["", "sleep 0.005;"] {
        problem.script("external", &format!("while read n; do {pause} echo $n; done; exit 3"));
        for solution in ["while echo 1 && read n; do :; done", "exec yes"] {
            let report = problem.test(solution).sums_up("1 TLE");
            assert!(!report.text.contains("flush"), "{}", report.text);
        }
    }
}

#[test]
fn a_bad_query_is_the_cause_of_the_crash_that_follows_it() {
    for problem in problems("") {
        for crash in ["exit 3", "read reply; exit 3"] {
            for _ in 0..5 {
                problem.test(&format!("read n; echo 41; {crash}")).sums_up("1 WA");
            }
        }
    }
    let problem = Problem::new("testlib-interactor");
    problem.script("external", "read query; sleep 0.3; echo no such query >&2; exit 1");
    problem.test("echo 41; exit 3").shows("no such query");
}

#[test]
fn neither_side_is_stopped_by_a_pipe_that_the_other_has_left() {
    let problem = Problem::new("testlib-interactor");
    problem.script("external", "seq 100000");
    problem.test("true").sums_up("1 AC");
    problem.test("cat > /dev/null").sums_up("1 AC");
    problem.script("external", "true");
    problem.test("seq 100000").sums_up("1 AC");
}
