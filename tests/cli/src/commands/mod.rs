//! One module for each subcommand.

pub mod build;
pub mod bundle;
pub mod clean;
pub mod debug;
pub mod draft;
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
pub mod warm_up;
pub mod watch;

use anyhow::Result;
use judging::report;
use std::ffi::OsString;
use std::path::Path;
use workspace::{Problem, ProblemDir, Workspace};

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
pub struct Largest {
    /// Whether to run a format's largest inputs
    #[arg(long, value_name = "0|1", default_value = "1", value_parser = clap::builder::BoolishValueParser::new(), action = clap::ArgAction::Set)]
    largest: bool,
}

#[derive(clap::Args)]
pub struct JudgeRustc {
    /// Build the bundle with this compiler, as the judge's version
    #[arg(long, value_name = "PATH", env = "JUDGE_RUSTC")]
    judge_rustc: Option<OsString>,
}

/// How to report on a run of `score`.
#[derive(clap::Args)]
pub struct Reporting {
    /// The run to compare with [default: the previous one]
    #[arg(long, value_name = "RUN")]
    against: Option<u32>,
    /// Split the comparison by the value of the solution's `[DATA] NAME = value` line
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Print the result as JSON, and nothing else on stdout
    #[arg(long)]
    json: bool,
}

impl Reporting {
    /// Under `--json`, keeps stdout for the result.
    fn begin(&self) {
        if self.json {
            report::reserve_stdout();
        }
    }

    fn print_json(&self, result: impl FnOnce() -> serde_json::Value) -> Result<()> {
        if self.json {
            report::print_data(format!("{}\n", result()).as_bytes())?;
        }
        Ok(())
    }
}

impl JudgeRustc {
    pub fn path(&self) -> Option<&Path> {
        self.judge_rustc.as_deref().map(Path::new)
    }
}

impl Named {
    pub fn load(&self) -> Result<Problem> {
        Problem::load(&self.find()?)
    }

    pub fn find(&self) -> Result<ProblemDir> {
        Workspace::find()?.problem(self.problem.as_deref())
    }
}
