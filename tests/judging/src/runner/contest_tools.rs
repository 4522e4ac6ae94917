//! How the programs of an AtCoder Heuristic Contest are called, and what they mean.

use super::state::{CaseRunner, Step};
use judge::{Rejection, Result};
use std::fs;
use std::path::{Path, PathBuf};
use system::Launch;
use workspace::Objective;

/// `tester` starts the solution itself, where no limit would apply to it alone. So it gets this in
/// the solution's place, which leaves a file to show that it ran, and connects it to descriptors 8 and 9.
const CONNECT: &str = r#": >"$1"; exec 7<&0; cat <&7 >&9 & exec cat <&8 6>&- 7<&- 9>&-"#;
const CONNECTED: &str = "tester-connected";
/// Moves the solution's pipes to those descriptors, and runs `tester` on the input and the output
/// file. It waits until the last reply is delivered: until then, descriptor 6 is open.
const RUN_TO_THE_END: &str =
    r#"exec 8<&0 9>&1 <"$1" 5>"$2" >&5; shift 2; exit $("$@" 6>&1 >&5; echo $?)"#;
pub const UNSUPPORTED: &str = "tools that are called in another way are not supported";

/// Has `tester` talk to the solution on the stdin and stdout of `launch`.
pub fn tester(runner: &CaseRunner, tools: &Path, launch: Launch) -> Launch {
    let (input, connected) = (&runner.files.input, runner.launcher.scratch(CONNECTED));
    fs::remove_file(&connected).ok();
    let tester = runner.context.judge.contest_tools.and_then(|tools| tools.tester);
    let words = |words: &[&str]| words.iter().map(PathBuf::from).collect::<Vec<_>>();
    let arguments = [
        words(&["-c", RUN_TO_THE_END, "sh"]),
        vec![input.clone(), runner.files.output.clone(), tools.join("tester")],
        Vec::from_iter(tester.filter(|it| it.takes_input_path).map(|_| input.clone())),
        words(&["sh", "-c", CONNECT, "sh"]),
        vec![connected],
    ];
    Launch { program: "/bin/sh".into(), arguments: arguments.concat(), ..launch }
}

/// Whatever a `tester` says is not about the solution unless it has started that.
pub fn require_connection(runner: &CaseRunner, message: &str) -> Result {
    match runner.launcher.scratch(CONNECTED).exists() {
        true => Ok(()),
        false => Err(Rejection::fatal(format!(
            "the tester did not start the solution as `tester COMMAND <INPUT`: {UNSUPPORTED}\n{message}"
        ))),
    }
}

/// Reads what a tool printed before it exited with 0 or 1. Most give an invalid output 0 points and
/// exit with 0, some give it no score, and some exit with 1.
pub fn verdict(
    message: &str,
    stdout: &str,
    code: i32,
    objective: Option<Objective>,
) -> Result<Step> {
    // The first contest's `vis` prints a bare number.
    let score_in = |line: &str| {
        let number = line
            .trim()
            .strip_prefix("Score = ")
            .or((line.trim() == stdout.trim()).then_some(line.trim()));
        number?.parse::<f64>().ok()
    };
    let scores: Vec<_> = message.lines().filter_map(score_in).collect();
    let reason =
        message.lines().filter(|line| score_in(line).is_none()).collect::<Vec<_>>().join("\n");
    match (scores.last(), reason.trim()) {
        (None, usage) if usage.to_lowercase().contains("usage:") => {
            Err(Rejection::fatal(format!("{UNSUPPORTED}\n{usage}")))
        }
        (None, "") => Err(Rejection::wrong("the tools printed no `Score = N`")),
        (_, "") if code != 0 => Err(Rejection::wrong("the tools exited with 1")),
        (Some(0.0), "") if objective != Some(Objective::Max) => {
            Err(Rejection::wrong("Score = 0, which the tools give to an invalid output"))
        }
        (score, reason)
            if !reason.is_empty() && (score.is_none() || code != 0 || scores.contains(&0.0)) =>
        {
            Err(Rejection::wrong(reason))
        }
        (score, _) => Ok(Step::Done(score.copied())),
    }
}
