//! Imports a package of official tests.

use crate::import::{self, Installed};
use crate::plural::count;
use anyhow::{Context, Result};
use judge::report::print;
use std::path::PathBuf;
use workspace::{Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    /// A folder or a zip file: a Kattis, Polygon or Library Checker package, a set of tests, or a
    /// heuristic contest's tools
    #[arg(long, value_name = "PATH")]
    from: PathBuf,
    /// The problem to create, or to add to [default: the package's name]
    problem: Option<String>,
}

pub fn run(Args { from, problem }: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    // No shell expands the `~` of `FROM=~/x` but Bash.
    let in_home = from.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map_or(from.clone(), |(rest, home)| home.join(rest));
    let installed = import::import(&workspace, &path, problem.as_deref())
        .with_context(|| format!("cannot import {}", from.display()))?;
    let Installed { problem, cases, samples, programs, calls_to_add, .. } = &installed;

    let tests = format!("{} ({})", count(*cases, "test"), count(*samples, "sample"));
    let mut parts: Vec<_> = programs.iter().map(|folder| format!("{folder}/")).collect();
    parts.splice(..0, (*cases > 0).then_some(tests));
    let note = if installed.has_changed { "" } else { "; nothing changed" };
    print(format_args!("{}  {}{note}", shown(&problem.solution()), parts.join(", ")));
    installed.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Workspace::warn_of_unpacked_tools(problem);
    if !calls_to_add.is_empty() {
        let spec = shown(&problem.folder.join("spec.rs"));
        print(format_args!("{spec} is yours, so it is unchanged. Add this before `.run()`:"));
        calls_to_add.iter().for_each(|call| print(format_args!("    {call}")));
    }
    Ok(())
}
