//! What a spec's process is asked to do, and how it answers.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs};

const JOB_VARIABLE: &str = "UPSOLVE_JOB";
const OPTIONS_VARIABLE: &str = "UPSOLVE_OPTIONS";
const RESULT_VARIABLE: &str = "UPSOLVE_ANSWER";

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
    /// Search for a failing input.
    Stress {
        /// Decides every input; fresh if absent.
        seed: Option<u64>,
        /// How many inputs to try.
        runs: Option<u32>,
        /// The command that started this, without seed and runs.
        command: String,
    },
}

/// The finer points of a [`Job`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Where the program comes from.
    pub origin: Origin,
    /// Judge only the cases whose names hold this text, and show each whole.
    pub case: Option<String>,
    /// Where to keep what is too large to show.
    pub keep_in: Option<PathBuf>,
    /// Judge nothing, and write the input of the first such case to this file.
    pub export_to: Option<PathBuf>,
    /// The command that shows a case whole, less its `CASE=`.
    pub test_command: Option<String>,
    /// The command that shrinks an official test with the jury's solution, less its `CASE=`.
    pub shrink_command: Option<String>,
    /// Whether an earlier job has named the files that are no cases.
    pub left_out_is_known: bool,
    /// A source or an executable, in place of the problem's own brute force.
    pub brute_force: Option<PathBuf>,
    /// A source or an executable, in place of the problem's own generator.
    pub generator: Option<PathBuf>,
    /// The executable for each source that the caller has built. A spec that needs another judges
    /// nothing, and names it in [`JobResult::unbuilt`].
    pub executables: Option<BTreeMap<PathBuf, PathBuf>>,
    /// Judge these seeds in place of the cases.
    pub scoring: Option<Scoring>,
    /// Added to the solution's environment.
    pub variables: Vec<(String, String)>,
    /// Judge nothing, and write one input from the generator.
    pub generating: Option<Generating>,
    /// Save a smaller form of the first failing case among those that [`case`](Self::case) selects.
    pub shrinks: bool,
    /// Whether a stress test leaves out the largest inputs of a format.
    pub skips_largest: bool,
}

/// Which input to generate, and where it goes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generating {
    /// Fresh if absent.
    pub seed: Option<u64>,
    /// The name of a [`Shape`](crate::Shape), for a largest input of the problem's format.
    pub shape: Option<String>,
    /// The file to write.
    pub file: PathBuf,
}

/// Which seeds to score, and where their results go.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scoring {
    /// Ranges that do not overlap.
    pub seeds: Vec<RangeInclusive<u64>>,
    /// How many seeds run at once.
    pub jobs: usize,
    /// The folder for the [scores](crate::scores), and for each seed's output and stderr.
    pub folder: PathBuf,
}

/// Where a judged program comes from.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The problem's crate, built with its checks on.
    Crate,
    /// Its bundle, built as the judge builds it.
    Bundle,
    /// Anywhere else.
    #[default]
    Other,
}

/// What a spec answers. One that ends with no answer has judged nothing.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JobResult {
    /// How the job ended.
    pub outcome: Outcome,
    /// The last line of its report.
    pub summary: String,
    /// How its cases ended, as in `2 AC, 1 WA`.
    pub verdicts: String,
    /// What deserves a word although it failed no case.
    pub warnings: Vec<String>,
    /// The checkers, interactors and other programs that it relied on.
    pub programs: Vec<PathBuf>,
    /// The role and the source of each program to build before the job is tried again.
    pub unbuilt: Vec<(String, PathBuf)>,
}

impl JobResult {
    pub(crate) fn new(outcome: Outcome, summary: String) -> Self {
        let (warnings, programs, unbuilt) = Default::default();
        let verdicts = if outcome == Outcome::Failed { "FAIL" } else { "" }.into();
        JobResult { outcome, summary, verdicts, warnings, programs, unbuilt }
    }

    /// Prints the warnings and the summary.
    pub fn show(&self) {
        self.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        if !self.summary.is_empty() {
            writeln!(io::stdout(), "{}", self.summary).ok();
        }
    }

    /// Hands it to whoever asked, if anyone did.
    pub(crate) fn give(&self) -> Result<()> {
        let Some(path) = env::var_os(RESULT_VARIABLE) else { return Ok(()) };
        Ok(fs::write(path, serde_json::to_vec(self)?)?)
    }
}

impl Job {
    /// The command that hands this job to the spec built at `spec`.
    pub fn command(&self, spec: &Path) -> Result<Command> {
        self.command_with(spec, &Options::default())
    }

    /// The same, with options.
    pub fn command_with(&self, spec: &Path, options: &Options) -> Result<Command> {
        // The spec runs in the problem's folder, so no path may depend on the caller's.
        let mut job = serde_json::to_value(self)?;
        job["folder"] = serde_json::to_value(path::absolute(&self.folder)?)?;
        job["program"] = serde_json::to_value(path::absolute(&self.program)?)?;
        let mut command = Command::new(path::absolute(spec)?);
        for variable in ["CARGO_TARGET_DIR", "TMPDIR"] {
            command.envs(
                env::var_os(variable).and_then(|at| Some((variable, path::absolute(at).ok()?))),
            );
        }
        command.current_dir(&self.folder).env(JOB_VARIABLE, job.to_string());
        command.env(OPTIONS_VARIABLE, serde_json::to_string(options)?).env_remove(RESULT_VARIABLE);
        Ok(command)
    }

    /// Runs the spec built at `spec` on this job, and gives its answer.
    pub fn perform(&self, spec: &Path, options: &Options) -> Result<JobResult> {
        // Beside the spec, since the temporary folder may be full.
        let file = tempfile::NamedTempFile::new_in(path::absolute(spec)?.with_file_name(""))?;
        let mut command = self.command_with(spec, options)?;
        let status =
            command.env(RESULT_VARIABLE, file.path()).status().context("cannot run the spec")?;
        match serde_json::from_slice(&fs::read(&file)?) {
            Ok(answer) => Ok(answer),
            Err(_) if status.code().is_some_and(|code| code <= 1) => {
                bail!("the spec ended with no verdict; its `main` must end in `Spec::new()….run()`")
            }
            Err(_) => bail!("the spec crashed: {status}"),
        }
    }

    /// The job that was handed to this process or, under `cargo test`, a test of the problem's solution.
    pub(crate) fn current() -> Result<(Self, Options)> {
        if let Ok(json) = env::var(JOB_VARIABLE) {
            let options = env::var(OPTIONS_VARIABLE).map(|json| serde_json::from_str(&json));
            return Ok((serde_json::from_str(&json)?, options.unwrap_or(Ok(Options::default()))?));
        }
        let hint = "a spec is run by `make test`, or by `cargo test` from Rust 1.94 on";
        let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").context(hint)?);
        let label = files::Names::read(&folder)?.binary;
        let program = env::var_os(format!("CARGO_BIN_EXE_{label}")).context(hint)?.into();
        let options = Options { origin: Origin::Crate, ..Options::default() };
        Ok((Job { folder, label, program, task: Task::Test }, options))
    }

    /// Whether only this process's exit code will tell how it went.
    pub(crate) fn is_told_by_exit_code() -> bool {
        env::var_os(RESULT_VARIABLE).is_none() && Self::current().is_ok()
    }
}

/// How a job ended. The value is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Every case that could be judged was accepted.
    Passed = 0,
    /// A case failed, or the job could not be done.
    Failed = 1,
    /// No case could be judged.
    NothingToJudge = 3,
}

impl Outcome {
    /// Reads a spec's exit; `None` means that it crashed. [`Job::perform`] is surer.
    pub fn of(status: ExitStatus) -> Option<Self> {
        [Outcome::Passed, Outcome::Failed, Outcome::NothingToJudge]
            .into_iter()
            .find(|&outcome| status.code() == Some(outcome as i32))
    }
}
