//! Stress tests, shrinking and generating from a `format.txt`.

use crate::{DOUBLE, Problem, double_all};
use std::io::Read;
use std::process::Stdio;

const FORMAT: &str = "t=1..200\nt times:\n  n=1..2000\n  a[n]=1..1000\nsum n <= 2000\n";

fn with_format(spec: &'static str) -> Problem {
    Problem::empty(spec).file("format.txt", FORMAT)
}

#[test]
fn a_format_finds_a_fault_and_shrinks_it() {
    let problem = with_format("all-brute");
    let report = problem
        .stress(&double_all("right"))
        .shows("OK   largest: many-tests")
        .shows("50 AC")
        .shows("t=1 n=2000");
    assert_eq!(report.code, 0);
    problem.stress(&double_all("wrong")).shows("this input fits format.txt");
    assert_eq!(
        [problem.read("cases/stress-1.in"), problem.read("cases/stress-1.ans")],
        ["1\n1\n13\n", "26\n"]
    );
}

#[test]
fn a_failure_on_a_largest_input_is_saved_for_its_limits_unless_those_are_left_out() {
    let mut problem = Problem::empty("brute").file("format.txt", "n=1..1e9");
    let crashes = "read n; echo $((2 * n)); exit $((n == 999999937))";
    let report = problem.stress(crashes).shows("RE   largest: prime").shows("OK   largest: random");
    assert_eq!(report.code, 1);
    assert_eq!(problem.read("cases/limits-only/prime-1.in"), "999999937\n");
    problem.set("largest=0");
    assert_eq!(problem.stress(crashes).lacks("largest:").code, 0);
}

#[test]
fn a_failure_on_the_first_small_inputs_does_not_wait_for_the_largest() {
    let problem = Problem::empty("brute").file("format.txt", "n=1..1e9");
    problem.stress("echo 1").lacks("largest:").shows("saved as cases/stress-1.in");
}

#[test]
fn a_brute_force_that_cannot_follow_large_values_gets_small_ones() {
    let problem = Problem::empty("small-brute short-timeout").file("format.txt", "n=1..1e9");
    assert_eq!(problem.stress(DOUBLE).shows("could not follow large values").code, 0);
}

#[test]
fn a_sample_that_does_not_fit_stops_the_stress_test() {
    let problem = with_format("all-brute").file("cases/sample-1.in", "1\r\n2\r\n5 1001\r\n");
    let expected = "cases/sample-1.in does not fit the format: line 3: a has the value 1001, which is not in 1..1000; the rule is `a[n]=1..1000`";
    assert_eq!(problem.stress(&double_all("wrong")).shows(expected).lacks("largest").code, 1);
    let problem = problem.file("cases/sample-1.ans", "0");
    problem
        .test(&double_all("right"))
        .sums_up("1 WA")
        .shows("does not fit the format, so it may be the mistake");
    let problem = problem.file("format.txt", "\u{FEFF}n=1..9\na[m]=1..9");
    problem.stress(DOUBLE).shows("format.txt:2:3: unknown name `m`");
}

#[test]
fn what_the_validator_rejects_is_never_judged() {
    let problem = Problem::empty("brute").file("format.txt", "n=1..100");
    problem.script("validator.py", "read n; exit $((n % 2 ? 43 : 42))");
    let fails_on_odd = "read n; echo $((2 * n)); exit $((n % 2))";
    assert_eq!(problem.stress(fails_on_odd).shows("the validator rejected ").code, 0);
    problem.stress("read n; echo $((2 * n + (n > 2)))");
    assert_eq!(problem.read("cases/stress-1.in").trim().parse::<u32>().unwrap() % 2, 0);

    let problem = Problem::empty("brute").file("format.txt", "n=1..100");
    problem.script("validator.py", "echo no >&2; exit 1");
    assert_eq!(problem.stress(DOUBLE).shows("rejected all 50 inputs").code, 1);
}

#[test]
fn a_stored_crash_shrinks_with_no_brute_force_and_a_wrong_answer_asks_for_one() {
    let with_case = || {
        with_format("")
            .file("cases/1.in", "2\n1\n7\n3\n5 13 900\n")
            .file("cases/1.ans", "14\n10\n26\n1800\n")
    };
    let (problem, _) = with_case().shrink(&double_all("panic"));
    assert_eq!(problem.read("cases/shrunk-1.in"), "1\n1\n13\n");
    let (problem, report) = with_case().shrink(&double_all("wrong"));
    report.shows("give BRUTE=");
    assert_eq!(problem.read("cases/shrunk-1.in"), "1\n3\n5 13 900\n");
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let problem = Problem::empty("")
        .file("format.txt", "s[1..9999]=\"a\"")
        .file("cases/1.in", "a".repeat(4096));
    let interrupts_when_short =
        "read s; [ ${#s} -gt 2000 ] && exit 1; kill -INT $(cat \"$HERE/judge\"); exit 0";
    let solution =
        format!("while [ ! -s \"$HERE/judge\" ]; do sleep 0.01; done; {interrupts_when_short}");
    let mut judge = problem.command(&solution, "shrink").stdout(Stdio::piped()).spawn().unwrap();
    let problem = problem.file("judge", judge.id().to_string());
    let mut report = String::new();
    judge.stdout.take().unwrap().read_to_string(&mut report).unwrap();
    judge.wait().unwrap();
    assert!(report.contains("shrinking was interrupted"), "{report}");
    assert_eq!(problem.read("cases/shrunk-1.in").len(), 2049);
}

#[test]
fn any_kind_of_generator_makes_one_input() {
    let generated = |problem: Problem, shape: Option<&str>| {
        problem
            .perform(
                "",
                &format!("gen seed=5{}", shape.map_or(String::new(), |it| format!(" shape={it}"))),
            )
            .text
    };
    assert_eq!(
        generated(Problem::empty("").file("format.txt", "n=1..3\na[n]=1..9"), Some("highest")),
        "3\n9 9 9\n"
    );
    assert!(generated(with_format(""), None).starts_with("3\n"));
    assert_eq!(
        generated(Problem::empty("generator"), None),
        generated(Problem::empty("generator"), None)
    );
    let problem = with_format("");
    problem.script("gen.py", "echo $1");
    assert_eq!(generated(problem, None), "5\n");
}

#[test]
fn middle_sizes_and_values_are_compared() {
    let problem = Problem::empty("").file("format.txt", "n=1..100\na[n]=1..1e18");
    problem.script("brute.py", "echo 0");
    problem.stress("read n; echo $((n > 40 && n < 90))").shows("WA");
    problem.stress("read n; read a rest; echo $((a > 5000 && a < 50000000))").shows("WA");
}

#[test]
fn a_brute_force_is_held_to_the_samples_and_corrects_what_an_earlier_one_saved() {
    let problem = Problem::empty("")
        .file("format.txt", "n=1..9")
        .file("cases/sample.in", "2")
        .file("cases/sample.ans", "4");
    problem.script("brute.py", "read n; echo $n");
    problem.stress(DOUBLE).shows("the brute force fails sample").lacks("saved");
    problem.script("brute.py", "read n; echo $((n * n))");
    problem.stress(DOUBLE).shows("saved as cases/stress-1.in");
    problem.script("brute.py", DOUBLE);
    assert_eq!(problem.stress(DOUBLE).shows("stress-1.ans now has the answer").code, 0);
    assert_eq!(problem.test(DOUBLE).code, 0);

    problem.script("gen.py", "true");
    problem.stress(DOUBLE).shows("printed nothing").lacks("saved as");
}
