//! Statements in the manner of Codeforces and AtCoder, written for these tests.

use draft::{Judging, Statement, reading_code};
use input_format::Format;

const TESTS: &str =
    r"The first line contains one integer $t$ ($1 \le t \le 10^4$) — the number of test cases.";

fn prose(input: &str) -> Statement {
    Statement::parse(&format!("Input\n{input}\nOutput\nPrint it.")).unwrap()
}

fn diagram(constraints: &[&str], input: &str) -> Statement {
    let html =
        |text: &str| {
            let pieces = text.split('$').zip(["", "var"].iter().cycle());
            String::from_iter(pieces.map(|(it, tag)| {
                if tag.is_empty() { it.into() } else { format!("<var>{it}</var>") }
            }))
        };
    let items: String = constraints.iter().map(|it| format!("<li>{}</li>", html(it))).collect();
    let page = format!(
        "<h3>Constraints</h3><ul>{items}</ul><h3>Input</h3><p>The input is given in the following format:</p><pre>{}</pre><h3>Output</h3>",
        html(input)
    );
    Statement::parse(&page).unwrap()
}

fn judging(output: &str, answer: &str) -> Judging {
    Statement::parse(&format!("Input\nOne integer $n$.\nOutput\n{output}"))
        .unwrap()
        .judging(&[answer])
}

#[test]
fn prose_gives_tests_arrays_strings_and_totals() {
    let statement = prose(&format!(
        r"{TESTS}
The first line of each test case contains two integers $n$ and $m$ ($1 \le n \le 2 \cdot 10^5$, $1 \le m \le 10^4$).
The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 10^4$).
The third line contains a string $S$ of length $n$, consisting of the characters `L` and `R`.
It is guaranteed that the sum of $n$ over all test cases does not exceed $2 \cdot 10^5$."
    ));
    let format = statement.format(&["1\n2 5\n3 4\nLR\n"]).unwrap();
    assert_eq!(
        format,
        "t=1..1e4\nt times:\n  n=1..2e5 m=1..1e4\n  a[n]=1..1e4\n  s[n]=\"LR\"\nsum n <= 2e5\n"
    );

    let code = reading_code(&Format::parse(&format).unwrap(), &["Yes\n"]).unwrap();
    let template = "fn main() {\n    common::run(solve);\n}\n\nfn solve(i: &mut Input, o: &mut Output) {\n    mine();\n}\n";
    let solution = code.in_template(template).unwrap();
    let body = "    o.spell_yes_no(\"Yes\", \"No\");\n    let (n, m): (usize, i64) = i.read();\n    let a: Vec<i64> = i.vec(n);\n    let s = i.bytes();\n    mine();";
    assert_eq!(solution, template.replace("run(", "run_cases(").replace("    mine();", body));
}

#[test]
fn a_diagram_gives_rows_and_a_tree() {
    let constraints = [
        r"$2 \leq N \leq 2 \times 10^5$",
        r"$1 \leq u_i, v_i \leq N$",
        "The given graph is a tree.",
        "All input values are integers.",
    ];
    let statement = diagram(&constraints, "$N$\n$u_1$ $v_1$\n$\\vdots$\n$u_{N-1}$ $v_{N-1}$\n");
    assert_eq!(
        statement.format(&["3\n1 2\n3 2\n"]).unwrap(),
        "n=2..2e5\nn-1 times: u,v=1..n tree\n"
    );
    let error = statement.format(&["3\n1 2\n"]).unwrap_err().to_string();
    assert!(error.starts_with("no format was written") && error.contains("sample 1"), "{error}");
}

#[test]
fn each_limit_is_in_the_format_or_in_a_check() {
    for (limit, expected) in [
        (r"$A_i \neq i$", "where a[i] != i"),
        (r"$A_1 &lt; A_2 &lt; \dots &lt; A_N$", "distinct sorted"),
        (r"$A_i \neq B_j$", "# check: A_i≠B_j"),
        (r"$1 \leq A_i &lt; i$", "# check: 1≤A_i<i"),
        (r"$2 \leq A \leq 6$", "6)"),
        (r"$A_i \neq B_i$ or $A_i \neq N$", "# check: A_i≠B_i or"),
        ("An answer exists.", "# check: An answer exists."),
        (r"For each $1 \leq i \leq N$, there is a $j$ such that $A_j=i$.", "# check: For each"),
    ] {
        let constraints = [r"$1 \leq N \leq 100$", r"$1 \leq A_i, B_i \leq 10^9$", limit];
        let statement =
            diagram(&constraints, "$N$\n$A_1$ $\\ldots$ $A_N$\n$B_1$ $\\ldots$ $B_N$\n");
        let format = statement.format(&["2\n2 3\n4 5\n"]).unwrap();
        assert!(format.contains(expected), "{limit}: {format}");
        assert_eq!(format.contains("# check"), expected.starts_with('#'), "{format}");
    }
    let unbounded = prose("The only line contains one integer $n$.").format(&["5\n"]).unwrap();
    assert!(unbounded.contains("# check: n was assumed"), "{unbounded}");
}

#[test]
fn mathml_is_exact_and_flattened_text_is_refused() {
    let formula =
        "<math><mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>4</mn></msup></math>";
    let page = format!(
        "<div>Input</div><p>The only line contains one integer <math><mi>n</mi></math> ({formula}).</p>"
    );
    assert_eq!(Statement::parse(&page).unwrap().format(&["7\n"]).unwrap(), "n=1..1e4\n");
    for (page, cause) in [
        ("Input\nThe only line contains one integer n (1≤n≤104).", "flattened"),
        ("<p>A list of contests</p>", "no statement"),
    ] {
        assert!(Statement::parse(page).err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn a_comparison_is_loosened_only_as_far_as_the_statement_says() {
    let any_case = "Print YES or NO. You may print each letter in any case.";
    assert!(judging(any_case, "YES\nNO\n").ignores_case);
    assert!(!judging(any_case, "YES\nabBA\n").ignores_case);
    let error = judging("The absolute error must not exceed $10^{-6}$.", "0.5\n");
    assert_eq!((error.absolute_error, error.relative_error), (Some(1e-6), None));
    assert!(judging("If there are several answers, print any of them.", "1\n").has_several_answers);
    let smallest = "If there are several answers, print the lexicographically smallest.";
    assert_eq!(judging(smallest, "1\n"), Judging::default());
}

#[test]
fn every_kind_of_line_ending_gives_the_same_format() {
    let page = "<h3>Constraints</h3><p><var>1 \\le A, B \\le 9</var></p><h3>Input</h3>\
                <pre><var>A</var>\n<var>B</var>\n</pre><h3>Output</h3>";
    for ending in ["\n", "\r\n", "\r"] {
        let statement = Statement::parse(&page.replace('\n', ending)).unwrap();
        assert_eq!(statement.format(&["1\n2\n"]).unwrap(), "a=1..9\nb=1..9\n");
    }
}

#[test]
fn a_line_may_represent_a_string_with_no_name() {
    let statement = prose(
        "The first line represents a string. This string consists of lowercase Latin letters and its length is from $1$ to $50$.",
    );
    assert_eq!(statement.format(&["abc\n"]).unwrap(), "s[1..50]=\"a-z\"\n");
}
