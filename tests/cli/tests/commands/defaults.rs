//! Ordinary habits give the right result, or else a message that names the cause.

use crate::{DOUBLE, Sandbox, finish};

const IMPORT: &str = "use common::buffered::println;";

/// A solution with this body, on its second line.
fn solution(body: &str) -> String {
    format!(
        "fn main() {{ common::run(|input, out| {{ let n: u32 = input.read();\n{body}\n}}); }}\n"
    )
}

fn set(sandbox: &Sandbox, name: &str, line: &str) {
    sandbox.edit(&format!("problems/{name}/Cargo.toml"), "time-limit-ms = 2000", line);
}

#[test]
fn output_that_could_be_reordered_or_lost_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.add("mixed", DOUBLE);
    for (body, remedy) in [
        ("if n == 0 { println!(\"0\") } out.line(2 * n);", "use common::buffered"),
        (
            "use std::io::Write; std::io::stdout().write_all(b\"4\").unwrap(); out.line(n / 10);",
            "bypasses",
        ),
        (
            "out.line(2 * n); std::thread::spawn(|| std::process::exit(0)).join().ok();",
            "out.exit()",
        ),
    ] {
        sandbox.write("problems/mixed/src/main.rs", &solution(body));
        sandbox.upsolve(&["test", "mixed"]).fails().shows("src/main.rs:2: error").shows(remedy);
    }
    sandbox.upsolve(&["bundle", "mixed", "--force"]).fails().shows("src/main.rs:2: error");

    for body in [
        "println!(\"{}\", 2 * n); out.flush();".into(),
        format!("{IMPORT} out.write(n / 5); println!(\"2\"); std::process::exit(0)"),
    ] {
        sandbox.write("problems/mixed/src/main.rs", &solution(&body));
        sandbox.upsolve(&["test", "mixed"]).passes();
        sandbox.upsolve(&["bundle", "mixed"]).passes();
    }
}

#[test]
fn a_solution_gets_none_of_the_users_variables() {
    let sandbox = Sandbox::new();
    let body = "out.line(2 * n as usize + [\"K\", \"P\", \"SEED\"].map(std::env::var).iter().flatten().count());";
    sandbox.add("bare-environment", &solution(body));
    finish(&mut sandbox.make(&["test", "P=bare-environment", "K=2"])).passes();
}

#[test]
fn a_bundle_has_the_stack_of_its_judge() {
    let sandbox = Sandbox::new();
    let deep = "fn deep(n: u32) -> u32 { let pad = std::hint::black_box([n; 256]); if n == 0 { 42 } else { deep(n - 1).max(std::hint::black_box(&pad)[0] % 2) } }\n";
    sandbox.add("stacked", &format!("{deep}fn main() {{ println!(\"{{}}\", deep(20_000)) }}"));
    sandbox.upsolve(&["bundle", "stacked"]).fails().shows("8 MB, and `common::run` gives");
    sandbox.write("tests/judges.toml", "[roomy]\nstack-mb = 128");
    set(&sandbox, "stacked", "judge = 'roomy'");
    sandbox.upsolve(&["bundle", "stacked"]).passes();
}

#[test]
fn with_several_answers_only_a_checker_calls_an_output_wrong() {
    let sandbox = Sandbox::new();
    sandbox.add("several", &solution("assert!(n > 0); out.line(n);"));
    set(&sandbox, "several", "several-answers = true");
    let report = sandbox.upsolve(&["bundle", "several"]).passes().shows("1 not checked");
    report.shows("| 42").lacks("AC").lacks("WA");
    sandbox.upsolve(&["list"]).passes().lacks("passed");

    sandbox.write(
        "problems/several/checker.py",
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)",
    );
    sandbox.upsolve(&["test", "several"]).fails().shows("1 WA");
    sandbox.write("problems/several/cases/1.in", "20\n");
    sandbox.upsolve(&["test", "several"]).passes().shows("1 AC");
    sandbox.write(
        "problems/several/spec.rs",
        "fn main() { judge::Spec::new().compare(judge::Compare::Tokens).run() }",
    );
    sandbox.write("problems/several/cases/2.in", "0\n");
    let report = sandbox.upsolve(&["test", "several"]).fails().shows("1 RE, 1 not checked");
    report.shows("the checker is that of spec.rs, not checker.py");
}

#[test]
fn an_interactor_is_found_by_name_and_needs_no_flush() {
    let sandbox = Sandbox::new();
    sandbox.add("named-interactor", &solution("out.line(2 * n); input.read::<String>();"));
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nright = input() == '42'\nprint('bye')\nsys.exit(not right)";
    sandbox.write("problems/named-interactor/interactor.py", interactor);
    sandbox.upsolve(&["test", "named-interactor"]).passes().shows("1 AC");
    sandbox.write("problems/named-interactor/cases/1.in", "20\n");
    sandbox.upsolve(&["test", "named-interactor"]).fails().shows("1 WA");
}

#[test]
fn passed_is_listed_only_while_every_input_is_known_to_pass() {
    let sandbox = Sandbox::new();
    sandbox.add("listed-pass", DOUBLE);
    for changed in ["spec.rs", "cases/1.ans"].map(|file| format!("problems/listed-pass/{file}")) {
        sandbox.upsolve(&["test", "listed-pass"]).passes();
        sandbox.upsolve(&["list"]).passes().shows("passed");
        sandbox.restore(&changed, &(sandbox.read(&changed) + "\n"));
        sandbox.upsolve(&["list"]).passes().lacks("passed");
    }
    sandbox.write("problems/listed-pass/cases/2.in", "1\n");
    sandbox.upsolve(&["test", "listed-pass"]).passes();
    sandbox.upsolve(&["list"]).passes().lacks("passed");
}

#[test]
fn a_report_names_the_likely_cause() {
    let sandbox = Sandbox::new();
    sandbox.add("hinted", DOUBLE);
    set(&sandbox, "hinted", "time-limit-ms = 200");
    for (body, input, answer, hint) in [
        (
            "out.line(n);",
            "2\n5\n6\n",
            "5\n6\n",
            "line 1 of 3. If the first line is a count of tests, call `common::run_cases`",
        ),
        ("out.yes_no(n > 0);", "1\n", "Yes\n", "out.spell_yes_no(\"Yes\", \"No\")"),
        (
            "out.line([n, u32::MAX].iter().sum::<u32>());",
            "1\n",
            "0\n",
            "at problems/hinted/src/main.rs:2",
        ),
        ("while dbg!(n) > 0 {} out.line(n);", "1\n", "0\n", "remove `dbg!`"),
    ] {
        sandbox.write("problems/hinted/src/main.rs", &solution(body));
        sandbox.write("problems/hinted/cases/1.in", input);
        sandbox.write("problems/hinted/cases/1.ans", answer);
        sandbox.upsolve(&["test", "hinted"]).fails().shows(hint);
    }
}

#[test]
fn buffered_prints_bundle_as_edition_2015() {
    let sandbox = Sandbox::new();
    sandbox.add(
        "old-edition",
        &format!("{IMPORT}\n{}", solution("out.write(n / 5); println!(\"2\");")),
    );
    sandbox.write("tests/judges.toml", "[old]\neditions = ['2015']");
    set(&sandbox, "old-edition", "judge = 'old'");
    sandbox.upsolve(&["bundle", "old-edition"]).passes().shows("as edition 2015");
}

#[test]
fn a_run_fails_if_imported_tests_are_missing() {
    let sandbox = Sandbox::new();
    sandbox.add("cloned", DOUBLE);
    sandbox.write(
        "problems/cloned/groups.toml",
        "[[group]]\nname = 'all'\ncases = ['1', 'official/secret/']",
    );
    sandbox.upsolve(&["test", "cloned"]).fails().shows("1 AC").shows("import the package again");
}
