//! Imported subtasks give the points that their format does.

use crate::Sandbox;

fn with_problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.upsolve(&["new", "subtasks"]).passes();
    sandbox.make_unique("subtasks");
    sandbox
}

/// Tests 1 and 2 are `a`, 3 and 4 are `b`, and 5 is the sample. `b` has test 1 again.
fn kattis(sandbox: &Sandbox, settings: &[(&str, &str)]) {
    std::fs::remove_dir_all(sandbox.root.join("package")).ok();
    for name in
        ["secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4", "secret/b/again-1", "sample/5"]
    {
        ["in", "ans"].iter().for_each(|end| {
            sandbox.write(&format!("package/data/{name}.{end}"), &name[name.len() - 1..])
        });
    }
    sandbox.package("package", settings);
}

/// Imports the package, and judges a solution that is wrong on one test, for each of `totals`.
#[track_caller]
fn assert_totals(sandbox: &Sandbox, totals: &[(u32, &str)]) {
    std::fs::remove_dir_all(sandbox.root.join("problems/subtasks/cases")).ok();
    std::fs::remove_file(sandbox.root.join("problems/subtasks/groups.toml")).ok();
    sandbox.upsolve(&["import", "--from=package", "subtasks"]).passes();
    for (wrong, total) in totals {
        sandbox.script("solution", &format!("read n; echo $((n + (n == {wrong})))"));
        let judged = sandbox.upsolve(&["test", "subtasks", "--program=solution"]);
        judged.shows(&format!(", {total}\n")).exits_with(i32::from(*wrong > 0));
    }
}

#[test]
fn the_legacy_grader_follows_its_flags() {
    let sandbox = with_problem();
    let with = |root: &str, secret: &str, b: &str| {
        let a = "accept_score: 30\ngrader_flags: min";
        let files = [
            ("problem.yaml", "type: scoring"),
            ("data/testdata.yaml", root),
            ("data/secret/testdata.yaml", secret),
        ];
        kattis(
            &sandbox,
            &[
                &files[..],
                &[("data/secret/a/testdata.yaml", a), ("data/secret/b/testdata.yaml", b)],
            ]
            .concat(),
        );
    };
    let usual = "on_reject: continue\ngrader_flags: ignore_sample";
    with(usual, "grader_flags: accept_if_any_accepted", "accept_score: 70\ngrader_flags: min");
    assert_totals(
        &sandbox,
        &[
            (0, "100 of 100 points"),
            (1, "0 of 100 points"),
            (2, "70 of 100 points"),
            (5, "100 of 100 points"),
        ],
    );
    assert!(
        sandbox
            .read("problems/subtasks/groups.toml")
            .contains("name = \"a\"\npoints = 30.0\ncases = [\"official/secret/a/\"]")
    );

    // By default the sample has a point, and a failure stops every level.
    with("grader_flags: sum always_accept", "grader_flags: sum", "accept_score: 10");
    assert_totals(
        &sandbox,
        &[(4, "41 of 61 points"), (2, "1 of 61 points"), (5, "60 of 61 points")],
    );
    with("", "", "accept_score: 10");
    assert_totals(&sandbox, &[(4, "0 of 61 points, since the group b did not pass")]);
    with("", "", "accept_score: 10\ngrader_flags: always_accept");
    assert_totals(&sandbox, &[(4, "41 of 61 points")]);
    with(
        usual,
        "grader_flags: max always_accept",
        "accept_score: 60\nreject_score: 3\ngrader_flags: avg",
    );
    assert_totals(&sandbox, &[(3, "41 of 60 points")]);
    with(usual, "grading: custom", "");
    assert_totals(&sandbox, &[(3, "1 WA, 1 skipped")]);
}

#[test]
fn groups_of_2025_have_their_aggregation_dependencies_and_multipliers() {
    let sandbox = with_problem();
    let settings = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a\noutput_validator_args: [half]",
        ),
        (
            "output_validator/run",
            "#!/bin/sh\nread n; [ \"$n$4\" = 5half ] && echo 0.5 > \"$3/score_multiplier.txt\" && exit 42\nexit $((42 + (n != $(cat \"$2\"))))",
        ),
    ];
    kattis(&sandbox, &settings);
    assert_totals(
        &sandbox,
        &[
            (0, "100 of 100 points"),
            (2, "0 of 100 points"),
            (3, "80 of 100 points"),
            (4, "90 of 100 points"),
        ],
    );
}

#[test]
fn polygon_has_two_points_policies_and_dependencies() {
    let sandbox = with_problem();
    let description = r#"<problem><judging><testset name="tests"><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="1" points="10"/><test group="1" points="20"/><test group="2" points="25"/><test group="2" points="45"/></tests>
        <groups><group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups>
        </testset></judging><assets><checker><source path="check.py"/></checker></assets></problem>"#;
    let checker = "import sys\nassert sys.argv[4:7] == ['--testset', 'tests', '--group']\nexit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))";
    sandbox.package("package", &[("problem.xml", description), ("check.py", checker)]);
    for number in ["1", "2", "3", "4"] {
        sandbox.package("package/tests", &[(number, number), (&format!("{number}.a"), number)]);
    }
    assert_totals(
        &sandbox,
        &[(0, "100 of 100 points"), (2, "0 of 100 points"), (3, "75 of 100 points")],
    );

    // Half of test 2 halves its group, and the group that needs it.
    sandbox.edit(
        "package/problem.xml",
        "<judging>",
        "<judging treat-points-from-checker-as-percent='true'>",
    );
    sandbox.write("package/check.py", "import sys\nif int(open(sys.argv[2]).read()) == 3 > int(open(sys.argv[3]).read()):\n    print('points 50', file=sys.stderr); exit(7)");
    assert_totals(&sandbox, &[(2, "50 of 100 points")]);
}

#[test]
fn a_revised_package_judges_by_its_own_tests_and_groups() {
    let sandbox = with_problem();
    let import = || sandbox.upsolve(&["import", "--from=package", "subtasks"]).passes();
    let settings =
        |points| [("problem.yaml", "type: scoring"), ("data/secret/a/testdata.yaml", points)];
    kattis(&sandbox, &settings("accept_score: 10"));
    import();
    sandbox.edit("problems/subtasks/groups.toml", "name = \"a\"", "name = \"a\" # Mine.");
    import().shows("nothing changed");

    kattis(&sandbox, &settings("accept_score: 20"));
    std::fs::remove_file(sandbox.root.join("package/data/secret/b/4.in")).unwrap();
    import().shows("moved to replaced/1/groups.toml").shows("moved to replaced/1/cases/official");
    assert!(sandbox.read("problems/subtasks/replaced/1/groups.toml").contains("# Mine."));
    sandbox.script("solution", "read n; echo $((n + (n == 4)))");
    sandbox.upsolve(&["test", "subtasks", "--program=solution"]).passes().shows("43 of 43 points");
    import().shows("nothing changed");
}

#[test]
fn a_rule_that_was_not_followed_is_in_every_report_and_is_no_pass() {
    let sandbox = with_problem();
    sandbox.write(
        "problems/subtasks/src/main.rs",
        "fn main() { common::run(|input, out| out.line(input.read::<u8>())) }",
    );
    let status_after_import = |ini| {
        kattis(&sandbox, &[("domjudge-problem.ini", ini)]);
        sandbox.upsolve(&["import", "--from=package", "subtasks"]).passes();
        (sandbox.upsolve(&["test", "subtasks"]).passes(), sandbox.upsolve(&["list"]))
    };
    let (report, list) = status_after_import("special_compare = exact");
    report.shows("may differ").shows("special_compare");
    list.lacks("passed");
    sandbox.upsolve(&["test"]).shows("problems: 1 with rules that the import could not follow");
    let (report, list) = status_after_import("");
    report.lacks("may differ");
    list.shows("passed");
}

#[test]
fn a_missing_time_limit_is_measured_when_it_is_needed_or_else_called_assumed() {
    let sandbox = with_problem();
    let spin = |seconds| {
        format!(
            "import time\nn = input()\nwhile n == '4' and time.process_time() < {seconds}: pass\nprint(n)"
        )
    };
    let test = |program| sandbox.upsolve(&["test", "subtasks", "--program", program]);
    kattis(&sandbox, &[("problem.yaml", "limits: {time_multiplier: 10, time_resolution: 0.4}")]);
    sandbox.upsolve(&["import", "--from=package", "subtasks"]).passes();
    sandbox.write("endless.py", &spin(9.0));
    test("endless.py")
        .fails()
        .shows("over 2s")
        .shows("this limit is assumed")
        .shows("time-limit-ms");

    sandbox.write("package/submissions/accepted/slow.py", &spin(0.5));
    sandbox.upsolve(&["import", "--from=package", "subtasks"]).passes();
    sandbox.script("quick", "cat");
    test("quick").passes().lacks("timing");
    test("package/submissions/accepted/slow.py").passes().shows("timing the jury's slow.py");
    let settings = workspace::Settings::read(&sandbox.root.join("problems/subtasks")).unwrap();
    assert!(
        settings.time_limit_ms.get() >= 5200 && settings.time_limit_ms.get().is_multiple_of(400)
    );
    sandbox.upsolve(&["import", "--from=package", "subtasks"]).shows("nothing changed");
    test("package/submissions/accepted/slow.py").passes().lacks("timing");
}
