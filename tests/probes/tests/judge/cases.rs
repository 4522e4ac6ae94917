use crate::{DOUBLE, Problem};

#[test]
fn cases_run_in_natural_order_with_large_ones_last() {
    let mut problem = Problem::empty("").file("cases/._1.in", "junk");
    for name in ["10", "2", "secret/1", "a.b", "1"] {
        problem = problem
            .file(&format!("cases/{name}.in"), "1\n")
            .file(&format!("cases/{name}.out"), "2\n");
    }
    let report = problem.file("cases/1.in", "1\n".repeat(9999)).test(DOUBLE).sums_up("5 AC");
    let names: Vec<_> =
        report.text.lines().filter_map(|row| row.split_whitespace().nth(1)).collect();
    assert_eq!(names[..5], ["2", "10", "a.b", "secret/1", "1"]);
}

#[test]
fn files_from_windows_give_the_same_verdicts() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let problem = Problem::empty("")
        .file("cases/1.in", "\u{FEFF}21\r\n")
        .file("cases/1.ans", "\u{FEFF}42\r\n")
        .file("cases/2.in", utf16("\u{FEFF}4\r\n"))
        .file("cases/2.ans", utf16("\u{FEFF}8\r\n"));
    problem.test(DOUBLE).sums_up("2 AC");
    problem.test("echo 1").sums_up("2 WA");
}

#[test]
fn an_input_with_no_answer_goes_to_the_checker_or_the_brute_force() {
    let problem = |spec| Problem::empty(spec).file("cases/1.in", "21\n");
    for spec in ["checker", "brute", "answer-checker brute"] {
        problem(spec).test(DOUBLE).sums_up("1 AC");
        problem(spec).test("echo 7").sums_up("1 WA");
    }
    for spec in ["", "answer-checker"] {
        problem(spec).test("echo 7").sums_up("1 not judged").snapshot();
    }
    problem("").test("exit 1").sums_up("1 RE");
}

#[test]
fn long_runs_fold_and_few_failures_are_explained() {
    let report = Problem::new("checker twenty-cases").test(DOUBLE).sums_up("21 AC");
    assert_eq!(report.snapshot().text.lines().count(), 3);
    Problem::new("checker twenty-cases").test("echo 42").sums_up("1 AC, 20 WA").snapshot();
}

#[test]
fn nothing_to_judge_is_not_a_pass() {
    assert_eq!(Problem::empty("").test(DOUBLE).snapshot().code, 3);
    assert_eq!(Problem::new("").limits("interactive = true").test(DOUBLE).snapshot().code, 3);
}

#[test]
fn a_mistyped_limit_is_refused() {
    assert_eq!(Problem::new("").limits("time-limit = 1").test(DOUBLE).snapshot().code, 1);
    assert_eq!(Problem::new("").limits("time-limit-ms = 0").test(DOUBLE).snapshot().code, 1);
}

#[test]
fn every_visible_file_is_judged_or_named() {
    let mut problem = Problem::empty("");
    let pairs = [
        ("A.IN", "a.ans"),
        ("3.in.txt", "3.out.txt"),
        ("input4.txt", "output4.txt"),
        ("in4.txt", "out4.txt"),
        ("05", "05.a"),
        ("in/x.in", "out/x.out"),
        ("I.1", "O.1"),
    ];
    for (number, (input, answer)) in pairs.into_iter().enumerate() {
        problem = problem.file(&format!("cases/{input}"), format!("{number}\n"));
        problem = problem.file(&format!("cases/{answer}"), format!("{}\n", 2 * number));
    }
    for other in ["notes.md", "4.in~", "9.ans", "data/invalid_input/1.in"] {
        problem = problem.file(&format!("cases/{other}"), "x");
    }
    std::os::unix::fs::symlink("me@host.1", problem.path("cases/.#1.in")).unwrap();
    system::unix::make_fifo(&problem.path("cases/8.in")).unwrap();
    let report = problem.test(DOUBLE).sums_up("7 AC").snapshot();
    report.snapshot();
    problem.test("echo 99").sums_up("7 WA");

    std::os::unix::fs::symlink("gone", problem.path("cases/6.in")).unwrap();
    problem.test(DOUBLE).sums_up("7 AC, 1 FAIL").snapshot();
}
