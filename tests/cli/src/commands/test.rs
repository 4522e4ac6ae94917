//! Judges one problem, or many as crates and as bundles.

use super::{Named, list};
use crate::{batch, passes};
use anyhow::Result;
use judge::Outcome;
use std::path::PathBuf;
use workspace::{Problem, Request, Workspace};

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
    let problem = named.find()?;
    match (program, case) {
        (None, None) => judge_solution(&problem),
        (program, case) => Request { program, ..Request::default() }.test(&problem, case),
    }
}

/// Judges the solution on every case, and records whether it passed.
pub fn judge_solution(problem: &Problem) -> Result<Outcome> {
    let outcome = Request::default().test(problem, None)?;
    passes::record(problem, outcome)?;
    Ok(outcome)
}
