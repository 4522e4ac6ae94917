//! What a spec's process is asked to do, and how it answers.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

const VARIABLE: &str = "UPSOLVE_JOB";

/// One request to a spec.
#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The problem's folder.
    pub folder: PathBuf,
    /// What the report calls the program.
    pub label: String,
    /// The executable to judge.
    pub program: PathBuf,
    /// What to do with it.
    pub task: Task,
}

/// The two things that a spec can do.
#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Judge every case.
    Test,
    /// Hunt for a failing input.
    Stress {
        /// Decides every input; fresh if absent.
        seed: Option<u64>,
        /// How many inputs to try.
        runs: Option<u32>,
        /// The command that started this, without seed and runs.
        command: String,
    },
}

impl Job {
    /// The command that hands this job to the spec built at `spec`.
    pub fn command(&self, spec: &Path) -> Result<Command> {
        let mut command = Command::new(spec);
        command.env(VARIABLE, serde_json::to_string(self)?);
        Ok(command)
    }

    /// The job that was handed to this process or, under `cargo test`, a test of the problem's own binary.
    pub(crate) fn current() -> Result<Self> {
        if let Ok(json) = env::var(VARIABLE) {
            return Ok(serde_json::from_str(&json)?);
        }
        let hint = "a spec is run by `make test`, or by `cargo test` from Rust 1.94 on";
        let folder = env::var_os("CARGO_MANIFEST_DIR").context(hint)?.into();
        let binary = env::vars_os().find_map(|(key, path)| {
            Some((key.to_str()?.strip_prefix("CARGO_BIN_EXE_")?.to_owned(), path.into()))
        });
        let (label, program) = binary.context(hint)?;
        Ok(Job { folder, label, program, task: Task::Test })
    }
}

/// How a job ended. The value is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every case that could be judged was accepted.
    Passed = 0,
    /// A case failed, or the job could not be done.
    Failed = 1,
    /// No case could be judged.
    NothingToJudge = 3,
}

impl Outcome {
    /// Reads a spec's exit; `None` means that it crashed.
    pub fn of(status: ExitStatus) -> Option<Self> {
        [Outcome::Passed, Outcome::Failed, Outcome::NothingToJudge]
            .into_iter()
            .find(|&outcome| status.code() == Some(outcome as i32))
    }
}
