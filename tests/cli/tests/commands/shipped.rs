//! The shipped problems: their limits, and their specs against planted faults.

use crate::{Finished, Sandbox, finish, repository};
use std::fs::File;
use std::process::Command;

impl Sandbox {
    fn with_examples(names: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        names.iter().for_each(|name| {
            sandbox.copy(&format!("problems/{name}"), &format!("problems/{name}"))
        });
        sandbox
    }

    fn make_on(&self, arguments: &[&str], input: &str) -> Finished {
        self.write("input", input);
        finish(self.make(arguments).stdin(File::open(self.root.join("input")).unwrap()))
    }
}

/// A copy of a shipped problem, since a stress test saves cases.
struct Planted {
    sandbox: Sandbox,
    problem: &'static str,
}

impl Planted {
    fn new(problem: &'static str) -> Self {
        Planted { sandbox: Sandbox::with_examples(&[problem]), problem }
    }

    /// Stresses a shell script, expects a failure, and gives the report and the input saved.
    fn stress(&self, script: &str, seed: &str) -> (Finished, String) {
        self.sandbox.script("wrong one", script);
        let report = self.sandbox.upsolve(&[
            "stress",
            self.problem,
            "--program",
            "wrong one",
            "--seed",
            seed,
        ]);
        let repeat =
            format!("make stress P={} PROGRAM='wrong one' SEED={seed} RUNS=1000", self.problem);
        let report = report.fails().shows("WA").shows(&repeat);
        let saved = report.stdout.lines().find_map(|line| line.strip_prefix("saved as ")).unwrap();
        let input = self.sandbox.read(&format!("problems/{}/{saved}", self.problem));
        (report, input)
    }
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn make_run_prints_the_answer_alone() {
    let sandbox = Sandbox::with_examples(&["n-queens", "fence-painting"]);
    let make = |arguments: &[&str], input| sandbox.make_on(arguments, input);
    assert_eq!(
        make(&["run", "P=n-queens"], "4").passes().stdout,
        "0-1, 1-3, 2-0, 3-2, .\n0-2, 1-0, 2-3, 3-1, .\n"
    );
    assert_eq!(make(&["run", "P=fence"], "7 10 4 8").passes().stdout, "6\n");
    make(&["run", "P=n-queen"], "").exits_with(2).shows("the nearest is n-queens");
    make(&["run", "P=$(error expanded)';echo `echo ran`"], "")
        .exits_with(2)
        .shows("$(error expanded)';echo `echo ran`");
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn input_past_a_limit_is_refused() {
    for (problem, input, expected) in [
        ("chef-and-squares", "1 10001", "a value in 1..=9999"),
        ("chef-and-squares", "1 4", "an odd K"),
        ("minimum-ties", "1 10001", "a value in 2..=10000"),
        ("fence-painting", "7 7", "a value in 8..=100"),
        ("n-queens", "17", "a value in 1..=16"),
        ("many-a-plus-b", "1 1000000000000000001 0", "a value in 0..=1000000000000000000"),
        ("guess-the-number", "maybe", "lower, higher or correct"),
    ] {
        Sandbox::with_examples(&[problem])
            .make_on(&["run", &format!("P={problem}")], input)
            .exits_with(2)
            .shows(&format!("expected {expected}"));
    }
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn minimum_ties_faults_are_explained_and_shrink_all_the_way() {
    let planted = Planted::new("minimum-ties");
    let table = |result: &str| {
        format!(
            "awk 'NR > 1 {{ n = $1; for (i = 1; i < n; i++) for (d = 1; i + d <= n; d++) print ({result}) }}'"
        )
    };
    let wrong_for_even = table("n == 2 ? 0 : 2 * d <= n ? 1 : -1");
    for seed in ["1", "2"] {
        let (report, input) = planted.stress(&wrong_for_even, seed);
        report.shows("team 3 has 3 points, team 1 has 6");
        assert_eq!(input, "1\n4\n");
    }
    planted.stress(&table("0"), "1").0.shows("3 ties, and 0 is possible");
    planted.stress(&table("2"), "1").0.shows("expected a value in -1..=1");
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn chef_and_squares_faults_are_explained() {
    let planted = Planted::new("chef-and-squares");
    let square = |cell: &str| {
        format!(
            "awk 'NR > 1 {{ k = $1; for (r = 0; r < k; r++) for (c = 0; c < k; c++) print ({cell}) % k + 1 }}'"
        )
    };
    for (cell, reason) in [
        ("r", "row 1 holds 1 twice"),
        ("c", "column 1 holds 1 twice"),
        ("k + r - c", "a 1 is 0 from the centre, and 1 is possible"),
    ] {
        let (report, input) = planted.stress(&square(cell), "1");
        report.shows(reason);
        assert_eq!(input, "1\n3\n");
    }
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn a_brackets_program_that_only_counts_is_shown_four_characters_at_most() {
    let planted = Planted::new("balanced-brackets");
    let counting = r#"awk '{ print gsub(/\(/, "") == gsub(/\)/, "") && gsub(/\[/, "") == gsub(/\]/, "") && gsub(/\{/, "") == gsub(/\}/, "") ? "true" : "false" }'"#;
    for seed in ["1", "2", "3"] {
        let input = planted.stress(counting, seed).1;
        assert!(input.len() <= 5, "{input:?}");
    }
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn a_guesser_that_counts_upwards_fails_at_eleven() {
    let guesser =
        "n=1; while echo $n && read reply && [ $reply != correct ]; do n=$((n + 1)); done";
    assert_eq!(Planted::new("guess-the-number").stress(guesser, "1").1, "11\n");
}

#[test]
#[ignore = "the examples are the user's to edit; .ci/run runs it"]
fn make_test_shows_the_case_that_is_asked_for() {
    Sandbox::with_examples(&["fence-painting"])
        .make_on(&["test", "P=fence", "CASE=sample"], "")
        .passes()
        .shows("fence-painting: 1 AC")
        .shows("answer:");
}

#[test]
#[ignore = "takes a while; .ci/run runs it"]
fn the_shipped_bundles_keep_their_budgets() {
    let bundles =
        driver::workspace_packages(&repository()).unwrap().target_directory.join("bundle");
    // The largest of those that build on Rust 1.63, and the one on a crate from the registry.
    for (problem, budget) in [("minimum-ties", 29_000), ("range-affine-range-sum", 50_000)] {
        let mut make = Command::new("make");
        make.args(["bundle", &format!("P={problem}")]).current_dir(repository());
        finish(make.env_remove("MAKEFLAGS").env_remove("MAKELEVEL")).passes().lacks("warning");
        assert!(bundles.join(format!("{problem}.rs")).metadata().unwrap().len() <= budget);
    }
}
