//! Inputs of many tests, of which one fails.

use crate::{Problem, double_all};

const TESTS: usize = 50;
const PLACES: [usize; 3] = [1, 17, TESTS];

/// Tests of one to three numbers, each on a line. That at each of the `special` places has its own.
fn case(special: &[(usize, &[u32])]) -> (String, String) {
    let (mut input, mut answer) = (format!("{TESTS}\n"), String::new());
    for place in 1..=TESTS {
        let plain: Vec<_> =
            (0..1 + place as u32 % 3).map(|index| 100 * place as u32 + index).collect();
        let numbers =
            special.iter().find(|(at, _)| *at == place).map_or(&plain[..], |(_, numbers)| numbers);
        input += &format!("{}\n", numbers.len());
        input.extend(numbers.iter().map(|number| format!("{number}\n")));
        answer.extend(numbers.iter().map(|number| format!("{}\n", 2 * number)));
    }
    (input, answer)
}

fn with_case(spec: &'static str, special: &[(usize, &[u32])]) -> Problem {
    let (input, answer) = case(special);
    Problem::empty(spec).file("cases/1.in", input).file("cases/1.ans", answer)
}

#[test]
fn each_kind_of_failure_names_and_shows_its_test() {
    for (spec, fault, verdict) in [
        ("", "wrong", "1 WA"),
        ("all-checker", "wrong", "1 WA"),
        ("all-at-once-checker", "wrong", "1 WA"),
        ("", "panic", "1 RE"),
        ("", "bad-input", "1 RE"),
        ("", "slow", "1 TLE"),
    ] {
        for place in PLACES {
            let limit =
                if fault == "slow" { "time-limit-ms = 300" } else { "time-limit-ms = 5000" };
            let report = with_case(spec, &[(place, &[5, 13])])
                .limits(limit)
                .test(&double_all(fault))
                .sums_up(verdict);
            report.snapshot();
        }
    }
}

#[test]
fn crlf_blank_lines_named_files_and_numbers_make_no_difference() {
    let (input, answer) = case(&[(17, &[5, 13])]);
    let spaced = input.replace("\n2\n", "\n\n2\n").replace('\n', "\r\n");
    let problem = Problem::empty("")
        .file("cases/1.in", spaced)
        .file("cases/1.ans", answer.replace('\n', "\r\n"));
    problem.test(&double_all("wrong")).snapshot();

    let problem = problem.limits("input-file = 'double.in'\noutput-file = 'double.out'");
    problem.test("export RUN=cases-in-files; probe double-all-wrong").snapshot();

    let problem = Problem::empty("")
        .file("cases/1.in", "3\n1 1\n1 13\n1 2\n")
        .file("cases/1.ans", "Case #1: 2\nCase #2: 26\nCase #3: 4\n");
    let (problem, _) = problem.shrink("export RUN=numbered; probe double-all-wrong");
    assert_eq!(
        [problem.read("cases/shrunk-1.in"), problem.read("cases/shrunk-1.ans")],
        ["1\n1 13\n", "Case #1: 26\n"]
    );
}

#[test]
fn an_external_checker_names_no_test_and_a_spec_s_shows_where_it_was() {
    let problem = with_case("testlib-checker", &[(17, &[13])]);
    problem.script("external", "cmp -s \"$2\" \"$3\"");
    problem.test(&double_all("wrong")).sums_up("1 WA").snapshot();

    let no_log = "unset UPSOLVE_TEST_LOG; export RUN=cases; probe double-all-wrong";
    with_case("all-checker", &[(17, &[13])]).test(no_log).snapshot();
}

#[test]
fn one_case_shown_whole_is_its_failing_test() {
    let mut problem = with_case("", &[(17, &[5, 13])]);
    problem.set("case=1");
    problem.test(&double_all("wrong")).sums_up("1 WA").snapshot();
    assert_eq!(problem.read("kept/1.whole-input.txt"), problem.read("cases/1.in"));
}

#[test]
fn a_stored_case_is_cut_to_its_test_and_left_as_it_is() {
    for place in PLACES {
        let (problem, report) = with_case("", &[(place, &[5, 13])]).shrink(&double_all("wrong"));
        assert_eq!(report.snapshot().code, 0);
        assert_eq!(
            [problem.read("cases/shrunk-1.in"), problem.read("cases/shrunk-1.ans")],
            ["1\n2\n5\n13\n", "10\n26\n"]
        );
        assert_eq!(problem.read("cases/1.in"), case(&[(place, &[5, 13])]).0);
    }
}

#[test]
fn a_test_that_crashes_before_its_end_is_saved_whole_and_with_no_guessed_answer() {
    for (spec, answer) in [("", None), ("all-brute", Some("26\n12\n14\n"))] {
        let (problem, _) = with_case(spec, &[(17, &[13, 6, 7])]).shrink(&double_all("panic"));
        assert_eq!(problem.read("cases/shrunk-1.in"), "1\n3\n13\n6\n7\n");
        assert_eq!(
            std::fs::read_to_string(problem.path("cases/shrunk-1.ans")).ok().as_deref(),
            answer
        );
    }
}

#[test]
fn a_generator_program_s_input_is_saved_as_the_fewest_tests_that_fail() {
    for (fault, saved) in [("wrong", "1\n1\n13\n"), ("state", "2\n1\n13\n1\n14\n")] {
        let mut problem =
            Problem::empty("all-brute").file("input", case(&[(9, &[13]), (30, &[14])]).0);
        problem.script("gen", "cat \"$HERE/input\"");
        problem.set("gen=gen");
        let report = problem.stress(&double_all(fault));
        assert_eq!(
            report.text.contains("state from an earlier test"),
            fault == "state",
            "{}",
            report.text
        );
        assert_eq!(problem.read("cases/stress-1.in"), saved);
    }
}

#[test]
fn a_test_that_leaves_input_unread_is_the_suspect() {
    let problem = Problem::empty("")
        .file("cases/1.in", "3\n1 5\n3 13 1 7\n1 6\n")
        .file("cases/1.ans", "10\n26\n2\n14\n12\n");
    let (problem, report) = problem.shrink(&double_all("return"));
    assert_eq!(report.snapshot().code, 1);
    let problem = problem.file("format.txt", "t=1..9\nt times: n=1..9 a[n]=1..99");
    problem.test(&double_all("return")).snapshot();
}

#[test]
fn whatever_is_saved_for_a_planted_fault_the_right_solution_passes() {
    let (mut rng, mut saved) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..24 {
        let (mut input, mut answer) = (String::from("5\n"), String::new());
        for _ in 0..5 {
            let numbers: Vec<_> =
                (0..rng.usize(1..4)).map(|_| [1, 2, 13, 14][rng.usize(..4)]).collect();
            input += &format!("{}\n", numbers.len());
            input.extend(numbers.iter().map(|number| format!("{number}\n")));
            answer.extend(numbers.iter().map(|number| format!("{}\n", 2 * number)));
        }
        let fault = ["wrong", "panic", "bad-input", "return", "state"][round % 5];
        let problem = Problem::empty(["", "all-brute"][round % 2])
            .file("cases/1.in", input)
            .file("cases/1.ans", answer);
        let (problem, report) = problem.shrink(&double_all(fault));
        saved += usize::from(report.code == 0);
        let judged = problem.test(&double_all("right"));
        assert_eq!(judged.code, 0, "{fault}\n{}\n{}", report.text, judged.text);
    }
    assert!(saved >= 8, "{saved}");
}
