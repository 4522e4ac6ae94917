//! Imports a package of official tests, or a contest of them.

use crate::import::{Installed, Source, left_out_warning};
use crate::plural::count;
use anyhow::{Context, Result, ensure};
use judging::Outcome;
use judging::report::{self, print};
use std::path::{Path, PathBuf};
use system::unix::{defer_interrupts, is_interrupted};
use workspace::{Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    /// A folder or a zip file: a Kattis, DOMjudge, Polygon or Library Checker package, a contest of
    /// those, a set of tests, or a heuristic contest's tools
    #[arg(long, value_name = "PATH")]
    from: PathBuf,
    /// The problem or the contest to create, or to add to [default: the package's name]
    problem: Option<String>,
}

pub fn run(Args { from, problem }: Args) -> Result<Outcome> {
    let workspace = Workspace::find()?;
    // No shell expands the `~` of `FROM=~/x` but Bash.
    let in_home = from.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map_or(from.clone(), |(rest, home)| home.join(rest));
    defer_interrupts(|| import(&workspace, &path, problem.as_deref()))
        .with_context(|| format!("cannot import {}", from.display()))
}

fn import(workspace: &Workspace, from: &Path, name: Option<&str>) -> Result<Outcome> {
    let source = Source::open(workspace, from)?;
    source.left_out.iter().for_each(|folder| report::warn(left_out_warning(folder)));
    if !source.is_contest() {
        report(&source.import(name)?);
        return Ok(Outcome::Passed);
    }
    let (members, mut failed) = (source.members(name)?, Vec::new());
    for (member, number) in members.iter().zip(1..) {
        ensure!(!is_interrupted(), "interrupted");
        report::status(format_args!("[{number}/{}] {}", members.len(), member.label));
        match source.import_member(member) {
            Ok(installed) => report(&installed),
            Err(error) => {
                report::status(format_args!("error: {error:#}"));
                failed.push((&member.label, error));
            }
        }
    }
    print(format_args!(
        "\nimported {} of {}",
        members.len() - failed.len(),
        count(members.len(), "package")
    ));
    failed.iter().for_each(|(label, error)| print(format_args!("failed: {label}: {error:#}")));
    Ok(if failed.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

fn report(installed: &Installed) {
    let Installed { problem, cases, samples, groups, programs, calls_to_add, .. } = installed;
    let tests =
        (*cases > 0).then(|| format!("{} ({})", count(*cases, "test"), count(*samples, "sample")));
    let groups = (*groups > 0).then(|| count(*groups, "group"));
    let parts: Vec<_> = tests
        .into_iter()
        .chain(groups)
        .chain(programs.iter().map(|folder| format!("{folder}/")))
        .collect();
    let note = if installed.has_changed { "" } else { "; nothing changed" };
    print(format_args!("{}  {}{note}", shown(&problem.solution()), parts.join(", ")));
    installed.notes.iter().for_each(print);
    installed.warnings.iter().for_each(report::warn);
    problem.unpacked_tools().inspect(|advice| report::warn(advice));
    if !calls_to_add.is_empty() {
        let spec = shown(&problem.folder.join("spec.rs"));
        print(format_args!("{spec} is yours, so it is unchanged. Add this before `.run()`:"));
        calls_to_add.iter().for_each(|call| print(format_args!("    {call}")));
    }
}
