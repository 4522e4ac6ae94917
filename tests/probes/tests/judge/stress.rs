use crate::{DOUBLE, Problem};
use std::fs::read_to_string;

const WRONG_FROM_300: &str = "read n; echo $((2 * n + (n >= 300)))";

#[test]
fn a_right_solution_passes() {
    let problem = Problem::empty("generator checker");
    assert_eq!(problem.stress(DOUBLE).shows("double: 50 AC").code, 0);
    assert!(!problem.path("cases").exists());
}

#[test]
fn a_failure_is_shrunk_and_saved_once_and_overwrites_nothing() {
    let problem = Problem::empty("generator brute").file("cases/stress-1.ans", "mine");
    for _ in 0..2 {
        let report = problem.stress(WRONG_FROM_300).shows("saved as cases/stress-2.in");
        assert_eq!(report.shows("repeat with: stress SEED=7 RUNS=50").code, 1);
    }
    let stored = ["1.ans", "2.in", "2.ans"]
        .map(|name| read_to_string(problem.path(&format!("cases/stress-{name}"))).unwrap());
    assert_eq!(stored, ["mine", "300\n", "600\n"]);
    problem.test(WRONG_FROM_300).sums_up("1 WA");
}

#[test]
fn a_seed_repeats_its_run() {
    let problem = Problem::empty("generator interactor");
    let heading = || problem.stress(WRONG_FROM_300).text.split(" bytes").next().unwrap().to_owned();
    assert!(heading().starts_with("WA   run "));
    assert_eq!(heading(), heading());
}

#[test]
fn faults_of_the_spec_are_a_fail_and_save_nothing() {
    for spec in ["generator hanging-brute short-timeout", "panicking-generator brute"] {
        let problem = Problem::empty(spec);
        assert_eq!(problem.stress(DOUBLE).shows("FAIL run 1").code, 1);
        assert!(!problem.path("cases").exists());
    }
}

#[test]
fn with_no_generator_it_shows_a_format() {
    assert_eq!(
        Problem::empty("brute").stress(DOUBLE).shows("sum n <= 2e5").shows(".generator(").code,
        1
    );
}

#[test]
fn with_no_answers_it_looks_for_crashes_and_says_so() {
    for spec in ["generator", "generator answer-checker"] {
        let problem = Problem::empty(spec);
        let report = problem
            .stress(WRONG_FROM_300)
            .shows("50 within limits")
            .shows("answers were not checked");
        assert_eq!(report.lacks(" AC").code, 0);
        problem
            .stress("read n; echo 0; exit $((n >= 300))")
            .shows("RE   run")
            .shows("saved as cases/stress-1.in");
        assert_eq!(problem.read("cases/stress-1.in"), "300\n");
        assert!(!problem.path("cases/stress-1.ans").exists());
    }
}

#[test]
fn a_short_stress_run_reaches_the_whole_range_and_says_so() {
    let problem = Problem::empty("wide-generator checker");
    let report = problem.stress(DOUBLE).shows("tried 50 inputs").shows("the largest had 10 bytes");
    let reached: u64 = report.text.trim_end().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(reached > 500_000_000, "{reached}");

    let wrong_when_large = "read n; echo $((2 * n + (n > 100000000)))";
    let endless = "stress seed=7 runs=1000000";
    let report = problem.perform(wrong_when_large, endless).shows("WA   run ");
    let run: u32 = report.text.split(['n', ',']).nth(1).unwrap().trim().parse().unwrap();
    assert!(run <= 24, "{}", report.text);
}

#[test]
fn a_brute_force_that_hangs_on_large_inputs_still_finds_small_faults() {
    let problem = Problem::empty("generator small-brute short-timeout");
    let stress = |solution| problem.perform(solution, "stress seed=7 runs=200");
    stress("read n; echo $((2 * n + (n == 7)))").shows("WA").shows("saved as");
    stress(DOUBLE).shows("FAIL").shows("the brute force did not finish");
}

#[test]
fn a_brute_force_that_prints_nothing_is_the_suspect() {
    let mut problem = Problem::empty("generator");
    problem.script("brute", "echo 42 > output.txt");
    problem.set("brute=brute");
    assert_eq!(problem.stress(DOUBLE).shows("FAIL run 1").shows("is the suspect").code, 1);
    assert!(!problem.path("cases").exists());

    problem.script("brute", "echo");
    problem.stress(DOUBLE).shows("WA").shows("saved as");
}

#[test]
#[ignore = "waits for the 30 s of a stress run; .ci/run --all runs it"]
fn a_stress_run_that_is_out_of_time_names_the_slow_program() {
    let mut problem = Problem::empty("generator");
    problem.script("brute", &format!("sleep 0.5; {DOUBLE}"));
    problem.set("brute=brute");
    let task = "stress seed=7 runs=any";
    problem.perform(DOUBLE, task).shows("% of it went to the brute force");
}
