//! Judges one problem, or many as crates and as bundles.

use super::{Named, list};
use crate::programs::{Programs, make_command};
use crate::{batch, passes};
use anyhow::Result;
use judging::report::Summary;
use judging::{Outcome, TestArgs};
use std::path::PathBuf;
use std::time::SystemTime;
use workspace::{Problem, Workspace, jury};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Judge this source or executable in place of the solution
    #[arg(long, value_name = "PATH", conflicts_with_all = ["only", "changed"])]
    program: Option<PathBuf>,
    /// Judge only the cases whose names contain this text, and show each whole
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["only", "changed"])]
    case: Option<String>,
    #[command(flatten)]
    filter: list::Args,
    /// Only the problems that have changed since they last passed such a run
    #[arg(long)]
    changed: bool,
}

pub fn run(Args { named, program, case, filter, changed }: Args) -> Result<Outcome> {
    let (workspace, here) = (Workspace::find()?, std::env::current_dir()?);
    let is_at_top = here == workspace.root || here == workspace.root.join("problems");
    let selects_many = filter.only.is_some() || changed;
    let selects_one = named.problem.is_some() || program.is_some() || case.is_some();
    anyhow::ensure!(
        !(selects_many && selects_one),
        "name one problem, or give ONLY= or CHANGED=, but not both"
    );
    if selects_many || (is_at_top && !selects_one) {
        return batch::judge(&workspace, filter.matching(&workspace)?, changed);
    }
    judge_one(&named.load()?, &program, case)
}

/// Judges the solution, or a `program` in its place. A run of the solution on every case is recorded.
pub fn judge_one(
    problem: &Problem,
    program: &Option<PathBuf>,
    case: Option<String>,
) -> Result<Outcome> {
    let is_recorded = program.is_none() && case.is_none();
    let reference = jury::accepted_solutions(problem)
        .into_iter()
        .find(|it| it.is_file() && !problem.settings.interactive);
    let shrink_command =
        || make_command("shrink", problem, &[("PROGRAM", program), ("BRUTE", &reference)]).ok();
    let args = TestArgs {
        case,
        keep_in: driver::target_folder(&problem.folder)?.join("upsolve/cases").join(&problem.name),
        test_command: Some(make_command("test", problem, &[("PROGRAM", program)])?),
        shrink_command: reference.is_some().then(shrink_command).flatten(),
        left_out_is_known: false,
    };
    let (programs, started) = (Programs::new(problem)?, SystemTime::now());
    let judged = programs
        .prepare(program.as_deref())
        .and_then(|(judge, submission)| judging::test(&judge, &submission, &args));
    if is_recorded {
        passes::record(problem, started, judged.as_ref().is_ok_and(Summary::is_full_pass))?;
    }
    judged.map(|summary| summary.print())
}
