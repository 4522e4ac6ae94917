//! Runs a solution on stdin, with no judge around it.

use anyhow::{Context, Result, bail};
use driver::Build;
use judging::{Outcome, report};
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{self, Command};
use workspace::ProblemDir;
use workspace::Settings;

/// Named files are filled from stdin, and printed.
pub fn run(problem: &ProblemDir) -> Result<Outcome> {
    let settings = Settings::read(&problem.folder)?;
    let mut solution = Command::new(build_solution(problem, &[])?);
    system::unix::with_stack(
        &mut solution,
        system::unix::usual_stack(settings.memory_limit_bytes()),
    );
    let Settings { input_file, output_file, .. } = settings;
    if input_file.is_none() && output_file.is_none() {
        return Err(system::unix::replace_process(&mut solution).into());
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

pub fn build_solution(problem: &ProblemDir, arguments: &[&str]) -> Result<PathBuf> {
    let _spinner = report::spinner(format!("building {}", problem.name));
    match Build::run(&problem.folder, arguments)?.solution() {
        Ok(built) => Ok(built.executable.clone().unwrap_or_default().into()),
        Err(errors) => bail!("{} does not compile:\n{errors}", problem.name),
    }
}
