//! Saves a smaller form of a failing case.

use super::Named;
use anyhow::Result;
use judge::Outcome;
use std::path::PathBuf;
use workspace::Request;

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
    Request { program, brute_force: brute, generator: None }.shrink(&named.find()?, case)
}
