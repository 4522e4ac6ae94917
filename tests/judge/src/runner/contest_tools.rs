//! How the programs of an AtCoder Heuristic Contest are called, and what they mean.

use super::state::{CaseRunner, Step};
use crate::process::{Launch, Limits};
use crate::verdict::{Rejection, Result};
use files::Objective;
use std::fs;
use std::path::{Path, PathBuf};

/// `tester` starts the solution itself, where no limit would apply to it alone. So it gets this in
/// the solution's place, which leaves a file to show that it ran, and connects it to two named pipes.
const CONNECT: &str = r#": >"$3"; exec 7<&0; cat <&7 >"$1" & exec cat "$2" </dev/null 6>&- 7<&-"#;
const CONNECTED: &str = "tester-connected";
/// Runs `tester`, and waits until its last reply is delivered: until then, descriptor 6 is open.
const RUN_TO_THE_END: &str = r#"exec 5>&1; exit $("$@" 6>&1 >&5; echo $?)"#;
pub const UNSUPPORTED: &str = "tools that are called in another way are not supported";

/// Has `tester` write to the pipe `replies`, and read from the pipe `queries`.
pub fn tester(
    runner: &CaseRunner,
    tools: &Path,
    [replies, queries]: [&Path; 2],
    limits: Limits,
) -> Launch {
    let (stdin, stdout, connected) = (
        runner.files.input.clone(),
        runner.files.output.clone(),
        runner.launcher.scratch(CONNECTED),
    );
    fs::remove_file(&connected).ok();
    let takes_input_path = runner
        .context
        .hooks
        .contest_tools
        .and_then(|tools| tools.tester)
        .is_some_and(|it| it.takes_input_path);
    let words = |words: &[&str]| words.iter().map(PathBuf::from).collect::<Vec<_>>();
    let arguments = [
        words(&["-c", RUN_TO_THE_END, "sh"]),
        vec![tools.join("tester")],
        Vec::from_iter(takes_input_path.then(|| stdin.clone())),
        words(&["sh", "-c", CONNECT, "sh"]),
        vec![replies.into(), queries.into(), connected],
    ];
    Launch { program: "/bin/sh".into(), arguments: arguments.concat(), stdin, stdout, limits }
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
pub fn verdict(message: &str, stdout: &str, code: i32, objective: Objective) -> Result<Step> {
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
        (Some(0.0), "") if objective == Objective::Min => {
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
