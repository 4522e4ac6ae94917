//! One module for each subcommand.

pub mod build;
pub mod bundle;
pub mod debug;
pub mod listen;
pub mod new;
pub mod run;
pub mod stress;
pub mod submit;
pub mod test;
pub mod watch;

use anyhow::Result;
use workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub struct Named {
    /// The problem's folder, a file in it, or a part of its name [default: the current folder's]
    problem: Option<String>,
}

impl Named {
    pub fn find(&self) -> Result<Problem> {
        Workspace::find()?.problem(self.problem.as_deref())
    }
}
