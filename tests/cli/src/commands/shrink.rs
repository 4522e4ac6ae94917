//! Saves a smaller form of a failing case.

use super::Named;
use crate::programs::{Programs, locate_any};
use anyhow::Result;
use judging::{Outcome, ShrinkArgs};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Take the first failing case whose name contains this text
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// Any right program, as a source or an executable, to answer the smaller inputs
    #[arg(long, value_name = "PATH")]
    brute: Option<PathBuf>,
    /// Judge this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
}

pub fn run(Args { named, case, brute, program }: Args) -> Result<Outcome> {
    let problem = named.load()?;
    let args = ShrinkArgs { case, brute_force: locate_any(&problem, &brute)? };
    let programs = Programs::new(&problem)?;
    let (judge, submission) = programs.prepare(program.as_deref())?;
    Ok(judging::shrink(&judge, &submission, &args)?.print())
}
