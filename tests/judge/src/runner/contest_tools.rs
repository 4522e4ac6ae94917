//! How the `vis` and the `tester` of an AtCoder Heuristic Contest are called, and what they mean.

use super::state::{CaseRunner, NOWHERE, Step};
use crate::hooks::Protocol;
use crate::process::{Launch, Limits};
use crate::verdict::{Rejection, Result};
use files::Objective;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// `tester` starts the solution itself, where no limit would apply to it alone. So it gets this in
/// the solution's place, which connects it to two named pipes.
const CONNECT: &str = r#"exec 7<&0; cat <&7 >"$1" & exec cat "$2" </dev/null 6>&- 7<&-"#;
/// Runs `tester`, and waits until its last reply is delivered: until then, descriptor 6 is open.
const RUN_TO_THE_END: &str = r#"exec 5>&1; exit $("$@" 6>&1 >&5; echo $?)"#;
/// Older contests draw the second.
const PICTURES: [&str; 2] = ["vis.html", "out.svg"];

/// Has `tester` write to the pipe `replies`, and read from the pipe `queries`.
pub fn tester(
    runner: &CaseRunner,
    tools: &Path,
    [replies, queries]: [&Path; 2],
    limits: Limits,
) -> Launch {
    let words = |words: &[&str]| words.iter().map(PathBuf::from).collect::<Vec<_>>();
    let arguments = [
        words(&["-c", RUN_TO_THE_END, "sh"]),
        vec![tools.join("tester")],
        words(&["sh", "-c", CONNECT, "sh"]),
        vec![replies.into(), queries.into()],
    ];
    let (stdin, stdout) = (runner.files.input.clone(), runner.files.output.clone());
    Launch { program: "/bin/sh".into(), arguments: arguments.concat(), stdin, stdout, limits }
}

/// Reads what either program printed. Both exit with 0 for an invalid output, and give it 0 points.
pub fn verdict(message: &str, objective: Objective) -> Result<Step> {
    let score_in = |line: &str| line.trim().strip_prefix("Score = ")?.parse::<f64>().ok();
    let reason: Vec<_> = message.lines().filter(|line| score_in(line).is_none()).collect();
    match (message.lines().filter_map(score_in).next_back(), reason.join("\n").trim()) {
        (None, _) => Err(Rejection::fail(format!("the tools printed no `Score = N`\n{message}"))),
        (Some(0.0), "") if objective == Objective::Min => {
            Err(Rejection::wrong("Score = 0, which the tools give to an invalid output"))
        }
        (Some(0.0), reason) if !reason.is_empty() => Err(Rejection::wrong(reason)),
        (score, _) => Ok(Step::Done(score)),
    }
}

/// Draws the last case into `folder`, if there are tools that can, and gives the picture's path.
pub fn draw(runner: &mut CaseRunner, folder: &Path) -> io::Result<Option<PathBuf>> {
    let hooks = runner.context.hooks;
    let vis = hooks.validator(Protocol::ContestTools).map(|tools| tools.program.join("vis"));
    let Some(program) = vis.filter(|vis| vis.is_file()) else { return Ok(None) };
    let arguments = vec![runner.files.input.clone(), runner.files.output.clone()];
    let (stdin, stdout, limits) = (NOWHERE.into(), NOWHERE.into(), Limits::within(hooks.timeout));
    runner.launcher.run_apart(Launch { program, arguments, stdin, stdout, limits })?;
    let drawn = runner.launcher.working_folder();
    let name = PICTURES.into_iter().find(|name| drawn.join(name).is_file());
    name.map(|name| fs::copy(drawn.join(name), folder.join(name)).map(|_| folder.join(name)))
        .transpose()
}
