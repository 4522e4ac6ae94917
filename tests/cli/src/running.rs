//! A solution with no judge around it: run, debugged, or built for release.

use anyhow::{Context, Result, bail};
use driver::{Build, Names};
use judge::{Job, Options, Outcome, Settings, Task, report};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use workspace::{Built, Problem, Workspace};

/// With nothing optimised, every line and variable is there.
const DEBUGGER_PROFILE: [&str; 4] = [
    "--profile=debugger",
    "--config=profile.debugger.inherits='dev'",
    "--config=profile.debugger.opt-level=0",
    "--config=profile.debugger.debug=true",
];

/// Runs the solution on stdin. Named files are filled from stdin, and printed.
pub fn run(problem: &Problem) -> Result<Outcome> {
    let Settings { input_file, output_file, .. } = Settings::read(&problem.folder)?;
    let mut solution = Command::new(build_solution(problem, &[])?);
    if input_file.is_none() && output_file.is_none() {
        return Err(solution.exec().into());
    }
    let folder = tempfile::tempdir()?;
    if let Some(name) = input_file {
        io::copy(&mut io::stdin(), &mut File::create(folder.path().join(name))?)?;
    }
    let status = solution.current_dir(&folder).status()?;
    if let Some(name) = output_file {
        match File::open(folder.path().join(&name)) {
            Ok(mut file) => drop(io::copy(&mut file, &mut io::stdout())?),
            Err(_) if status.success() => bail!("the solution wrote no {name}"),
            Err(_) => {}
        }
    }
    drop(folder);
    process::exit(status.code().with_context(|| format!("the solution ended with {status}"))?)
}

/// Opens a debugger on a case, stopped at the start of `solve`, and set to stop at a panic.
pub fn debug(problem: &Problem, case: Option<String>) -> Result<Outcome> {
    let settings = Settings::read(&problem.folder)?;
    let program = build_solution(problem, &DEBUGGER_PROFILE)?;
    let folder = program.with_file_name("cases").join(&problem.name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder)?;

    let mut redirection = None;
    if settings.interactive {
        eprintln!("this problem is interactive, so type the judge's replies yourself");
    } else {
        let mut options = Options::default();
        let name = settings.input_file.as_deref().unwrap_or("case.in");
        (options.case, options.export_to) = (case, Some(folder.join(name)));
        let (label, program) = (problem.name.clone(), program.clone());
        let job = Job { folder: problem.folder.clone(), label, program, task: Task::Test };
        match workspace::judge(&Built::of(problem)?, &job, &options).map(|answer| answer.outcome) {
            Some(Outcome::Passed) => {}
            outcome => return Ok(outcome.unwrap_or(Outcome::Failed)),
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
            debugger.arg(opening).args(steps.iter().flat_map(|step| [*flag, step]));
            let error = debugger.arg(&program).current_dir(&folder).exec();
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

fn build_solution(problem: &Problem, arguments: &[&str]) -> Result<PathBuf> {
    let _spinner = report::spinner(format!("building {}", problem.name));
    match Build::run(&problem.folder, arguments)?.solution() {
        Ok(built) => Ok(built.executable.clone().unwrap_or_default().into()),
        Err(errors) => bail!("{} does not compile:\n{errors}", problem.name),
    }
}

/// Builds solutions for release, and none of the other binaries beside them.
pub fn build(workspace: &Workspace, name: Option<String>) -> Result<Outcome> {
    let problems = match name {
        Some(name) => vec![workspace.problem(Some(&name))?],
        None => workspace.problems(),
    };
    let mut outcome = Outcome::Passed;
    for problem in problems {
        let binary = Names::read(&problem.folder)?.binary;
        let mut cargo = driver::cargo(&problem.folder);
        if !cargo.args(["build", "--release", "--bin", &binary]).status()?.success() {
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}
