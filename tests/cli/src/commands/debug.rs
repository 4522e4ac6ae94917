//! Opens a debugger on a case.

use super::Named;
use super::run::build_solution;
use crate::built::BuiltSpec;
use crate::programs::Programs;
use anyhow::{Context, Result, bail};
use judging::Outcome;
use judging::report;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

/// With nothing optimised, every line and variable is there.
const DEBUGGER_PROFILE: [&str; 4] = [
    "--profile=debugger",
    "--config=profile.debugger.inherits='dev'",
    "--config=profile.debugger.opt-level=0",
    "--config=profile.debugger.debug=true",
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Text in the case's name [default: the first case]
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
}

/// The debugger stops at the start of `solve`, and at a panic.
pub fn run(Args { named, case }: Args) -> Result<Outcome> {
    let problem = &named.load()?;
    let settings = &problem.settings;
    let program = build_solution(problem, &DEBUGGER_PROFILE)?;
    let folder = program.with_file_name("cases").join(&problem.name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder)?;

    let mut redirection = None;
    if settings.interactive {
        report::status("this problem is interactive, so type the judge's replies yourself");
    } else {
        let name = settings.input_file.as_deref().unwrap_or("case.in");
        let programs = Programs::new(problem)?;
        let judge = programs.judge(BuiltSpec::of(problem)?)?;
        match judging::write_case(&judge, case.as_deref(), &folder.join(name))?.print() {
            Outcome::Passed => {}
            outcome => return Ok(outcome),
        }
        redirection = settings.input_file.is_none().then_some(name);
    }

    let line = first_line(&problem.solution())?;
    let gdb = [
        "set breakpoint pending on".into(),
        "break core::panicking::panic_fmt".into(),
        format!("tbreak main.rs:{line}"),
        redirection.map_or("run".into(), |file| format!("run < {file}")),
    ];
    let lldb = [
        "breakpoint set --func-regex panicking::panic_fmt".into(),
        format!("breakpoint set --one-shot true --file main.rs --line {line}"),
        format!("settings set target.input-path {}", redirection.unwrap_or("/dev/tty")),
        "run".into(),
    ];
    let mut debuggers =
        [("gdb", ["--quiet", "-ex"], gdb), ("lldb", ["--no-use-colors", "-o"], lldb)];
    debuggers.rotate_left(cfg!(target_os = "macos").into());
    for (name, [opening, flag], steps) in debuggers.iter().filter(|(name, ..)| is_installed(name)) {
        // Rust's wrapper shows vectors and strings as such.
        for name in [&format!("rust-{name}"), *name] {
            let mut debugger = Command::new(name);
            system::unix::with_stack(
                &mut debugger,
                system::unix::usual_stack(settings.memory_limit_bytes()),
            );
            debugger.arg(opening).args(steps.iter().flat_map(|step| [*flag, step]));
            let error = system::unix::replace_process(debugger.arg(&program).current_dir(&folder));
            if error.kind() != ErrorKind::NotFound {
                return Err(error).with_context(|| format!("cannot run {name}"));
            }
        }
    }
    bail!("debugging needs `gdb` or `lldb`, and neither is installed")
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// The first line within `solve`, or else within `main`.
fn first_line(solution: &Path) -> Result<usize> {
    let source = fs::read_to_string(solution)?;
    let find = |function| source.lines().position(|line| line.contains(function));
    Ok(find("fn solve(").or(find("fn main(")).unwrap_or(0) + 1)
}
