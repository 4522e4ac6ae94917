//! Honest comparisons of runs, parameters, and groups of seeds.

use crate::{Sandbox, finish};
use serde_json::Value;

/// The input of seed `s` is `s + 10`, and the score is what the script prints.
fn score(sandbox: &Sandbox, script: &str, arguments: &[&str]) -> crate::Finished {
    sandbox.script("scored.sh", &format!("read n; {script}"));
    finish(
        &mut sandbox
            .make(&[&["score", "P=tuned", "PROGRAM=scored.sh", "SEEDS=0-19"], arguments].concat()),
    )
}

fn tuned() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add_scored("tuned", "objective = 'max'");
    sandbox.make_unique("tuned");
    sandbox
}

#[test]
fn a_comparison_is_never_better_for_the_wrong_reason() {
    let sandbox = tuned();
    score(&sandbox, "echo $((n < 25 ? 100 : 100000))", &[]).passes();
    sandbox.write("problems/tuned/runs/.gitignore", "mine");
    let small_seeds_gain = score(&sandbox, "echo $((n < 25 ? 150 : 98000))", &[]).passes();
    small_seeds_gain.shows(": worse\nrelative change: +34.86%").shows("%: better");
    assert_eq!(sandbox.read("problems/tuned/runs/.gitignore"), "mine");

    let crashes = score(&sandbox, "echo 200; exit $((n > 14))", &["AGAINST=1"]).exits_with(2);
    crashes
        .shows("20 seeds: 15 new failures; 5 wins")
        .shows("+100%: 15 new failures")
        .lacks(": better");
    score(&sandbox, "echo $((n < 25 ? 150 : 0))", &["AGAINST=1"])
        .passes()
        .shows(": unclear")
        .lacks(": better");

    sandbox.script("problems/tuned/gen.py", "echo $(($1 < 2 ? $1 + 10 : 99))");
    let other_inputs = score(&sandbox, "echo $((n < 25 ? 150 : 1))", &["AGAINST=2"]).passes();
    other_inputs
        .shows("the inputs of 18 seeds differ")
        .shows("on 2 seeds: 0 wins")
        .shows("best: 97.50%")
        .lacks("tools changed");

    sandbox.edit("problems/tuned/runs/1/scores.csv", "\n3,AC,", "\n3, ac ,");
    sandbox.upsolve(&["runs", "tuned", "--run=1"]).passes().shows("0 failed");
    sandbox.edit("problems/tuned/runs/1/scores.csv", " ac ", "OK");
    sandbox
        .upsolve(&["runs", "tuned"])
        .passes()
        .shows("line 5 of")
        .shows("\"OK\" is no verdict")
        .shows("200 (5 of 20 seeds)");
    sandbox.upsolve(&["runs", "tuned", "--run=1"]).fails().shows("no scores that can be read");
    for (run, separator, name) in [(2, ";", "semicolons"), (3, "\t", "tabs")] {
        sandbox.edit(&format!("problems/tuned/runs/{run}/scores.csv"), ",", separator);
        sandbox
            .upsolve(&["runs", "tuned", "--run=5"])
            .passes()
            .shows(&format!("separated by {name}"));
    }
}

#[test]
fn each_combination_is_a_run_and_the_best_comes_first() {
    let sandbox = tuned();
    let script = "echo $((1000 * A + (n + B) % 2))";
    let ranked = score(&sandbox, script, &["PARAMS=A=1,2 B=0,1", "NOTE=it's $HOME"])
        .passes()
        .shows("making 4 runs of 20 seeds");
    ranked
        .shows("1     3    A=2 B=0")
        .shows("0%: cannot be told apart")
        .shows("1 of the other 3 cannot")
        .shows("%: worse");
    sandbox.upsolve(&["runs", "tuned"]).passes().shows("A=2 B=1     (scored.sh) it's $HOME");

    let result: Value = serde_json::from_str(
        &score(&sandbox, script, &["PARAMS=A=3 B=0", "JSON=1"]).passes().stdout,
    )
    .unwrap();
    assert_eq!((&result["mean"], &result["parameters"]["A"]), (&3000.5.into(), &"3".into()));
    assert_eq!(result["comparison"]["relative"]["verdict"], "better");

    let many = format!(
        "PARAMS={}",
        ["A", "B", "C", "D", "E"].map(|name| format!("{name}=1,2,3,4")).join(" ")
    );
    for (parameters, cause) in [
        (&*many, "more than 1000 runs"),
        ("PARAMS=A=1, 2", "empty value"),
        ("PARAMS=A=1,B=2", "not a comma"),
    ] {
        score(&sandbox, script, &[parameters]).exits_with(2).shows(cause);
    }
}

#[test]
fn data_lines_split_a_comparison_and_stay_text() {
    let sandbox = tuned();
    let data = r#"echo "[DATA] size = $((n / 20))" >&2; echo '[DATA] <a>,"b" = =1+<&' >&2; echo '[DATA] score=-5' >&2"#;
    score(&sandbox, &format!("{data}; echo 100"), &[]).passes();
    let grouped = score(
        &sandbox,
        &format!("{data}; seq 5000 >&2; echo $((n < 20 ? 110 : 90))"),
        &["BY=size"],
    )
    .passes();
    grouped
        .shows("0     10     110   +10%")
        .shows("-10%: worse")
        .shows("chart: problems/tuned/runs/2/by-size-against-1.svg");
    let table = sandbox.read("problems/tuned/runs/2/scores.csv");
    assert!(
        table.starts_with("seed,verdict,score,ms,input,\"<a>,\"\"b\"\"\",data:score,size\n")
            && table.contains(",'=1+<&,-5,0\n"),
        "{table}"
    );

    sandbox.write("problems/tuned/src/main.rs", "does not compile");
    let result: Value = serde_json::from_str(
        &sandbox.upsolve(&["runs", "tuned", "--by=<a>,\"b\"", "--json"]).passes().stdout,
    )
    .unwrap();
    assert_eq!(result["by"]["groups"][0]["value"], "=1+<&");
    let chart = std::fs::read_to_string(result["by"]["chart"].as_str().unwrap()).unwrap();
    let chart = roxmltree::Document::parse(&chart).unwrap();
    assert_eq!(chart.descendants().filter(|node| node.has_tag_name("circle")).count(), 20);
    assert!(chart.descendants().any(|node| node.text().map(str::trim) == Some("=1+<&")));
    sandbox.upsolve(&["runs", "tuned", "--by=width"]).fails().shows("no line `[DATA] width");

    let seed = sandbox
        .upsolve(&["runs", "tuned", "--run=2", "--seeds=8"])
        .passes()
        .shows("runs/2/err/0008.txt")
        .shows("  5000\n");
    assert!(seed.shows("runs/inputs/0008-").stdout.lines().count() < 40);
}
