//! Heuristic problems: seeds, scores and runs.

use crate::{Running, Sandbox, appears, eventually, finish};
use std::time::Duration;

/// The input is a number, and the score is what the solution prints.
const SPEC: &str = "fn main() { judge::Spec::new().scorer(|_, output, _| output.read()).run() }";
const GEN: &str = r#"fn main() {
    let seeds = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    std::fs::create_dir("in").unwrap();
    std::fs::write("in/0000.txt", format!("{}\n", seeds.trim().parse::<u64>().unwrap() + 10)).unwrap();
}"#;
const VIS: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    match output.trim().parse::<u64>() {
        Ok(score) => println!("Score = {score}"),
        Err(_) => println!("Illegal output\nScore = 0"),
    }
    std::fs::write("vis.html", output).unwrap();
}"#;
/// Sends the input, reads one line, and says goodbye without waiting.
const TESTER: &str = r#"use std::{io::{self, BufRead, Write}, process::{Command, Stdio}};
fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let mut child = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut to = child.stdin.take().unwrap();
    io::copy(&mut io::stdin(), &mut to).unwrap();
    let line = io::BufReader::new(child.stdout.take().unwrap()).lines().next().map_or(String::new(), Result::unwrap);
    println!("{line}");
    writeln!(to, "1").ok();
    match line.parse::<u64>() {
        Ok(score) => eprintln!("Score = {score}"),
        Err(_) => eprintln!("Illegal output\nScore = 0"),
    }
}"#;

impl Sandbox {
    /// A solution that prints an expression of `n`, the input, and then reads on to the end.
    pub fn solve(&self, name: &str, expression: &str) {
        let main = format!(
            "fn main() {{ let mut lines = std::io::stdin().lines(); let n: i64 = lines.next().unwrap().unwrap().parse().unwrap();
             eprintln!(\"Score = 999\"); println!(\"{{}}\", {expression}); lines.count(); }}"
        );
        self.write(&format!("problems/{name}/src/main.rs"), &main);
    }

    pub fn add_scored(&self, name: &str, settings: &str) {
        self.upsolve(&["new", name]).passes();
        self.write(&format!("problems/{name}/spec.rs"), SPEC);
        self.script(&format!("problems/{name}/gen.py"), "echo $(($1 + 10))");
        self.edit(&format!("problems/{name}/Cargo.toml"), "time-limit-ms = 2000", settings);
    }

    /// The seed, the verdict and the score of each of a run's rows.
    fn scores(&self, name: &str, run: u32) -> Vec<String> {
        let table = self.read(&format!("problems/{name}/runs/{run}/scores.csv"));
        table.lines().map(|row| row.split(',').take(3).collect::<Vec<_>>().join(",")).collect()
    }

    fn add_tools(&self, name: &str, has_tester: bool) {
        // A sandbox is offline, so it cannot fetch the crates that AtCoder's problems start with.
        self.write(
            "tests/judges.toml",
            "[atcoder]\nrust = '1.89'\neditions = ['2024']\nflags = ['-O']",
        );
        let manifest = "[package]\nname = 'tools'\nedition = '2021'";
        let files = [
            ("tools/Cargo.toml", manifest),
            ("tools/src/bin/gen.rs", GEN),
            ("tools/src/bin/vis.rs", VIS),
            ("tools/src/bin/tester.rs", TESTER),
        ];
        self.zip("tools.zip", &files[..3 + usize::from(has_tester)]);
        self.upsolve(&["import", "--from=tools.zip"]).fails().shows("P=");
        self.upsolve(&["import", "--from=tools.zip", name]).passes();
        let (manifest, limits) =
            (format!("problems/{name}/Cargo.toml"), "time-limit-ms = 300\nobjective = 'min'");
        self.edit(&manifest, "time-limit-ms = 2000", limits);
    }
}

#[test]
fn runs_are_kept_and_compared() {
    let sandbox = Sandbox::new();
    sandbox.add_scored("scored", "objective = 'max'");
    let score = |expression, arguments: &[&str]| {
        sandbox.solve("scored", expression);
        finish(&mut sandbox.make(&[&["score", "P=scored", "SEEDS=0-3"], arguments].concat()))
    };
    // With the crate's checks on, this would panic.
    score("{ debug_assert!(false); n }", &[]).passes().shows("total 46, mean 11.5 (higher");
    assert_eq!(
        sandbox.scores("scored", 1),
        ["seed,verdict,score", "0,AC,10", "1,AC,11", "2,AC,12", "3,AC,13"]
    );
    assert!(sandbox.read("problems/scored/runs/1/source/main.rs").contains("debug_assert"));
    assert_eq!(sandbox.read("problems/scored/runs/1/out/0003.txt"), "13\n");
    assert_eq!(sandbox.read("problems/scored/runs/1/err/0003.txt"), "Score = 999\n");

    score("2 * n", &["JOBS=3"])
        .passes()
        .shows("against run 1, on 4 seeds: 4 wins, 0 losses, 0 ties")
        .shows("+11.5, 95% interval +9.45 to +13.55: better")
        .shows("relative change: +100%, 95% interval +100% to +100%: better");
    score("2 * n", &["SEEDS=7"]).passes().shows("34 points").shows("  17\n");
    score("[25, 22, 20, 26][n as usize - 10]", &[])
        .passes()
        .shows("against run 2, on 4 seeds: 1 win, 1 loss, 2 ties")
        .shows("within the noise")
        .shows("lost most: seed 2 (24 to 20)");
    score("n / 2", &["AGAINST=1"]).passes().shows("against run 1").shows(": worse");
    score("n", &["AGAINST=9"]).exits_with(2).shows("there is no run 9");
    for (seeds, cause) in [("5-1", "backwards"), ("1-5,3", "repeats"), ("0-99999999999", "at most")]
    {
        score("n", &[&format!("SEEDS={seeds}")]).exits_with(2).shows(cause);
    }

    let saved_by_a_spreadsheet =
        sandbox.read("problems/scored/runs/1/scores.csv").replace('\n', "\r\n");
    sandbox
        .write("problems/scored/runs/1/scores.csv", &format!("\u{FEFF}{saved_by_a_spreadsheet}"));
    let list = finish(&mut sandbox.make(&["runs", "P=scored"]))
        .passes()
        .shows("1    4      0       46     11.5   47.50%");
    assert_eq!(list.stdout.lines().count(), 6);
    sandbox.upsolve(&["new", "scored-copy", "--from=scored"]).passes();
    assert!(!sandbox.root.join("problems/scored-copy/runs").exists());
}

#[test]
fn a_scorer_and_a_generator_program_are_enough_and_any_program_is_scored() {
    let sandbox = Sandbox::new();
    sandbox.add_scored("unstated", "");
    sandbox.solve("unstated", "n");
    sandbox.upsolve(&["test", "unstated"]).passes().shows("3 PTS, 33 points");
    sandbox.script("other", "echo 5");
    let score = |more| finish(&mut sandbox.make(&["score", "P=unstated", "SEEDS=0-1", more]));
    score("PROGRAM=other").passes().shows("total 10");
    score("JUDGE_RUSTC=./absent").exits_with(2).shows("cannot run");
    sandbox.write(
        "problems/unstated/src/main.rs",
        "fn main() { println!(\"{}\", [1].iter().map(|gen| gen).count()) }",
    );
    sandbox.edit("problems/unstated/Cargo.toml", "2024", "2021");
    score("JOBS=1").passes().shows("warning: the solution builds as edition 2021, but not as 2024");
}

#[test]
fn both_kinds_of_official_tools_give_honest_scores() {
    let sandbox = Sandbox::new();
    for (name, has_tester) in [("by-vis", false), ("by-tester", true)] {
        sandbox.add_tools(name, has_tester);
        sandbox.solve(name, "n");
        sandbox.upsolve(&["test", name]).passes().shows("3 PTS, 33 points");
        sandbox.upsolve(&["score", name, "--seeds=0-4"]).passes().shows("total 60");

        let faults = "match n { 10 => -1, 11 => panic!(), 12 => loop {}, 13 => 0, _ => 7 }";
        sandbox.solve(name, faults);
        sandbox
            .upsolve(&["score", name, "--seeds=0-4"])
            .fails()
            .shows("Illegal output")
            .shows("total 7 (1 of 5 seeds), mean 7 (1 of 5 seeds) (lower is better)")
            .shows("best: 20.00%")
            .shows("1 win, 4 losses");
        assert_eq!(sandbox.scores(name, 2)[1..], ["0,WA,", "1,RE,", "2,TLE,", "3,WA,", "4,AC,7"]);
        sandbox.upsolve(&["runs", name]).passes().shows("90.00%");

        sandbox.upsolve(&["score", name, "--seeds=77"]).passes().shows("runs/3/vis.html");
        assert_eq!(sandbox.read(&format!("problems/{name}/runs/3/vis.html")), "7\n");
        sandbox
            .upsolve(&["runs", name, "--run=1", "--seeds=2"])
            .passes()
            .shows("runs/1/0002-vis.html");
        assert_eq!(sandbox.read(&format!("problems/{name}/runs/1/0002-vis.html")), "12\n");
    }

    // With no `tester`, the solution's input ends after the seed's.
    std::fs::remove_file(sandbox.root.join("problems/by-tester/contest-tools/_src/bin/tester.rs"))
        .unwrap();
    sandbox.solve("by-tester", "n + lines.by_ref().count() as i64");
    sandbox
        .upsolve(&["score", "by-tester", "--seeds=0-1"])
        .passes()
        .shows("total 21")
        .shows("the tools changed");
}

#[test]
fn the_import_says_which_kind_of_tools_it_found() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/judges.toml", "");
    let tools = [
        ("Cargo.toml", ""),
        ("src/bin/gen.rs", GEN),
        ("src/bin/score.rs", VIS),
        ("src/bin/tester.rs", TESTER),
    ];
    for (name, readme, kind) in [
        ("own", "Run score.", "not interactive, and scored by score.rs"),
        ("official", "Run tester.", "is interactive"),
    ] {
        sandbox.package(name, &[&tools[..], &[("README.md", readme)]].concat());
        sandbox.upsolve(&["import", "--from", name, name]).passes().shows(kind);
    }
}

#[test]
fn tools_unpacked_by_hand_get_the_command_that_imports_them() {
    let sandbox = Sandbox::new();
    for name in ["by-hand", "by-hand-too"] {
        sandbox.upsolve(&["new", name]).passes();
        let manifest = "[package]\nname = 'tools'\nedition = '2021'";
        sandbox.write(&format!("problems/{name}/tools/Cargo.toml"), manifest);
        sandbox.write(&format!("problems/{name}/tools/src/bin/gen.rs"), GEN);
        // With one such folder Cargo still works, and `test` finds no cases.
        for (command, code) in [("test", if name == "by-hand" { 3 } else { 1 }), ("score", 1)] {
            sandbox
                .upsolve(&[command, name])
                .exits_with(code)
                .shows(&format!("make import FROM=problems/{name}/tools P={name}"));
        }
        assert!(!sandbox.root.join(format!("problems/{name}/runs/1")).exists());
    }
}

#[test]
fn an_interrupted_run_keeps_its_seeds_and_another_runs_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.add_scored("stopped", "time-limit-ms = 60000\nobjective = 'max'");
    sandbox.solve("stopped", "{ if n == 12 { std::thread::park() } n - 10 }");
    let mut command = sandbox.command(&["score", "stopped", "--jobs=1"]);
    system::unix::in_own_group(&mut command);
    let first = Running::start(command);
    assert!(appears(
        &sandbox.root.join("problems/stopped/runs/1/scores.csv"),
        Duration::from_secs(300)
    ));
    assert!(eventually(Duration::from_secs(60), || sandbox.scores("stopped", 1).len() == 3));

    sandbox.upsolve(&["score", "stopped", "--seeds=3-4"]).passes().shows("run 2: 2 seeds");
    // Not Ctrl-C's own signal, which is ignored if the tests run as a script's background job.
    let interrupt = format!("kill -TERM -{}", first.child.id());
    finish(&mut sandbox.program("sh", &["-c", &interrupt])).passes();
    assert_eq!(first.wait(), None);
    assert_eq!(sandbox.scores("stopped", 1)[1..], ["0,AC,0", "1,AC,1"]);
}

#[test]
fn scores_are_compared_only_in_a_known_direction_and_by_one_scorer() {
    let sandbox = Sandbox::new();
    sandbox.add_scored("undirected", "memory-limit-mb = 99");
    sandbox.script("cost", "read n; echo $((COST + n))");
    let score = |costs: &str| {
        sandbox
            .upsolve(&[
                "score",
                "undirected",
                "--program=cost",
                "--seeds=0-3",
                &format!("--params=COST={costs}"),
            ])
            .passes()
    };
    for report in [score("100,300"), score("300"), sandbox.upsolve(&["runs", "undirected"])] {
        let report = report.shows("311.5").shows("objective = \"min\"");
        ["better", "worse", "wins", "rank", "%"]
            .into_iter()
            .fold(report, |it, word| it.lacks(word));
    }
    sandbox.edit("problems/undirected/Cargo.toml", "memory-limit-mb = 99", "objective = 'min'");
    sandbox
        .upsolve(&["runs", "undirected", "--run=2"])
        .passes()
        .shows(": worse")
        .shows("best: 35.79%");

    sandbox.write("problems/undirected/spec.rs", &format!("{SPEC} // Corrected."));
    score("300").shows("best: 100.00%");
}
