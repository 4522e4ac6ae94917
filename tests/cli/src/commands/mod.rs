//! One module for each subcommand.

pub mod build;
pub mod bundle;
pub mod clean;
pub mod debug;
pub mod generate;
pub mod import;
pub mod list;
pub mod listen;
pub mod new;
pub mod run;
pub mod runs;
pub mod score;
pub mod shrink;
pub mod stress;
pub mod submit;
pub mod test;
pub mod watch;

use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub struct Named {
    /// The problem's folder, a file in it, or a part of its name [default: the current folder's]
    problem: Option<String>,
}

#[derive(clap::Args)]
pub struct Port {
    /// The loopback port that the browser extensions use
    #[arg(long, default_value_t = 27121, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
}

#[derive(clap::Args)]
pub struct JudgeRustc {
    /// Build the bundle with this compiler, as the judge's version
    #[arg(long, value_name = "PATH", env = "JUDGE_RUSTC")]
    judge_rustc: Option<OsString>,
}

impl JudgeRustc {
    pub fn path(&self) -> Option<&Path> {
        self.judge_rustc.as_deref().map(Path::new)
    }
}

impl Named {
    pub fn find(&self) -> Result<Problem> {
        Workspace::find()?.problem(self.problem.as_deref())
    }
}
