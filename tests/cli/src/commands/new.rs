//! Starts a problem.

use crate::judges::Judges;
use crate::template::{self, Contents};
use anyhow::Result;
use judging::report::print;
use workspace::{Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    /// Letters, digits, `-` and `_`, such as 1900a; or with its group, such as cf118/a
    name: String,
    /// A name from tests/judges.toml
    #[arg(long)]
    judge: Option<String>,
    /// Copy this problem, with its cases, in place of the template
    #[arg(long, value_name = "PROBLEM")]
    from: Option<String>,
}

pub fn run(Args { name, judge, from }: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let judge =
        judge.map(|name| Judges::read(&workspace.root)?.named(&name).cloned()).transpose()?;
    let original = from.map(|name| workspace.problem(Some(&name))).transpose()?;
    let path = name.strip_prefix("problems/").unwrap_or(&name);
    let contents = Contents { judge, ..Contents::default() };
    let problem = template::instantiate(&workspace, path, original.as_ref(), &contents)?;
    print(shown(&problem.solution()));
    Ok(())
}
