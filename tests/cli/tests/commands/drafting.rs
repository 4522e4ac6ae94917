//! From a statement to a format and its reading code, and the largest inputs before a submission.

use crate::{DOUBLE, Sandbox, finish};

const STATEMENT: &str = r"Is the sum of the numbers even?
Input
The first line contains one integer $n$ ($1 \le n \le 1000$).
The second line contains $n$ integers $a_1, \ldots, a_n$ ($1 \le a_i \le 10^9$).
It is guaranteed that the sum is no square.
Output
Print YES or NO. You may print each letter in any case.
Example
Input
2
3 5
Output
YES
";
const TEMPLATE: &str = "fn main() {\n    common::run(|input, out| {\n    });\n}\n";

fn with_statement(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tests/template/src/main.rs", TEMPLATE);
    sandbox.upsolve(&["new", name]).passes();
    sandbox.write(&format!("problems/{name}/cases/sample-1.in"), "2\r\n3 5\r\n");
    sandbox.write(&format!("problems/{name}/cases/sample-1.ans"), "YES\n");
    sandbox.write("page.txt", STATEMENT);
    sandbox
}

#[test]
fn a_draft_finds_its_problem_and_overwrites_nothing_that_was_edited() {
    let sandbox = with_statement("drafted");
    sandbox.add("bystander", DOUBLE);
    sandbox
        .upsolve(&["draft", "--from=page.txt", "bystander"])
        .fails()
        .shows("the samples of drafted");
    finish(&mut sandbox.make(&["draft", "FROM=page.txt"]))
        .passes()
        .shows("drafted: wrote format.txt, which fits 1 sample")
        .shows("# check: It is guaranteed that the sum is no square.")
        .shows("set ignore-case = true")
        .shows("which reads n and a");
    let answer = "    out.line([\"yes\", \"no\"][a.iter().sum::<i64>() as usize % 2]);\n    });";
    sandbox.edit("problems/drafted/src/main.rs", "    });", answer);
    sandbox.upsolve(&["test", "drafted"]).passes().shows("1 AC");

    sandbox.edit("problems/drafted/Cargo.toml", "ignore-case = true", "ignore-case = false");
    sandbox.edit("problems/drafted/format.txt", "1000", "999");
    let read = || {
        ["Cargo.toml", "format.txt", "src/main.rs"]
            .map(|it| sandbox.read(&format!("problems/drafted/{it}")))
    };
    let before = read();
    sandbox
        .upsolve(&["draft", "--from=page.txt"])
        .passes()
        .shows("kept format.txt")
        .shows("input.vec(n)");
    assert_eq!(read(), before);
    sandbox.upsolve(&["test", "drafted"]).fails().shows("WA");
}

#[test]
fn code_is_written_from_a_format_alone_and_a_bad_page_changes_nothing() {
    let sandbox = with_statement("from-format");
    let draft = || finish(sandbox.command(&["draft", "from-format"]).env_remove("DISPLAY"));
    let before = sandbox.files();
    draft().fails().shows("FROM=");
    for (page, cause) in [
        (STATEMENT.replace("3 5", "3 7"), "another problem's"),
        (STATEMENT.replace("10^9", "4"), "does not fit sample 1"),
        ("x".repeat(17 << 20), "over 16 MB"),
    ] {
        sandbox.write("page.txt", &page.replace("any case", "capitals"));
        sandbox.upsolve(&["draft", "--from=page.txt", "from-format"]).fails().shows(cause);
    }
    assert_eq!(sandbox.files(), before);
    sandbox.write("problems/from-format/format.txt", "k=1..9\nb[k]=1..9\n");
    draft().passes().shows("which reads k and b");
}

#[test]
fn the_largest_inputs_stop_a_submission_that_overflows() {
    let sandbox = with_statement("overflowing");
    sandbox.upsolve(&["draft", "--from=page.txt"]).passes();
    let answer = "    out.yes_no(a.iter().fold(0, |sum, &x| sum + x as i32) % 2 == 0);\n    });";
    sandbox.edit("problems/overflowing/src/main.rs", "    });", answer);
    sandbox.edit(
        "problems/overflowing/Cargo.toml",
        "time-limit-ms = 2000",
        "url = 'https://codeforces.com/contest/1/problem/A'",
    );
    sandbox.set_for_codeforces("submit-with = ['true']");
    let submit = |more: &[&str]| finish(sandbox.make(&["submit", "P=overflowing"]).args(more));
    submit(&["LARGEST=0"]).passes().shows("submitted with true");
    submit(&[])
        .exits_with(2)
        .shows("src/main.rs:5")
        .shows("# check: It is guaranteed")
        .shows("saved as cases/limits-only/")
        .shows("nothing is submitted");

    sandbox.edit("problems/overflowing/src/main.rs", " as i32", "");
    submit(&[]).passes().shows("largest: ");
    assert!(!submit(&[]).passes().stdout.contains("largest: "));
    sandbox.edit("problems/overflowing/format.txt", "1000", "2000");
    submit(&[]).passes().shows("n=2000");
}
