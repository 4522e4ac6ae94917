//! The ways in which a heuristic contest's tools are called, and answer.

use crate::{DOUBLE, Problem};

/// Tools with one more program than `gen`, which is a script with this `source` to show.
fn with_tool(name: &str, source: &str, script: &str) -> Problem {
    let mut problem =
        Problem::empty("contest-tools").file(&format!("tools/src/bin/{name}.rs"), source);
    problem.set("case=seed=4");
    problem.script("tools/gen", "mkdir in; cat > in/0000.txt");
    problem.script(&format!("tools/{name}"), script);
    problem
}

#[test]
fn a_scorer_may_reject_in_any_of_the_ways_that_contests_have() {
    for (script, summary) in [
        ("echo Score = $(cat \"$2\")", "1 PTS, 8 points in all"),
        ("cat \"$2\"", "1 PTS, 8 points in all"),
        ("echo illegal; echo Score = 0", "1 WA"),
        ("echo illegal >&2", "1 WA"),
        ("echo Score = 5; exit 1", "1 WA"),
        ("echo 'Usage: score <a> <b> <c>' >&2", "1 FAIL"),
        ("exit 101", "1 FAIL"),
    ] {
        with_tool("score", "", script).test(DOUBLE).sums_up(summary);
    }
}

#[test]
fn a_tester_is_called_as_its_source_says_or_is_not_supported() {
    let takes_path = "[ -f \"$1\" ] || { echo \"no such file: $1\" >&2; exit 1; }; input=$1; shift; echo Score = $(\"$@\" < \"$input\") | { seq 9999; cat; seq 9999; } >&2";
    with_tool("tester", "Usage: {} <input> <command>", takes_path)
        .test(DOUBLE)
        .sums_up("1 PTS, 8 points in all");
    with_tool("tester", "", takes_path).test(DOUBLE).sums_up("1 FAIL").snapshot();
    for ending in ["", "echo Score = 0 >&2; exit 1"] {
        with_tool("tester", "", &format!("\"$@\" > /dev/null; echo illegal >&2; {ending}"))
            .test(DOUBLE)
            .sums_up("1 WA");
    }
}
