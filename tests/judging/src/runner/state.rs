//! Where a case is tried: its files, its limits, and the runs of the solution.

use crate::groups::Groups;
use crate::programs::BruteForce;
use crate::rules::Judge;
use crate::test_log::TestLog;
use judge::helper::{OUTPUT_LIMIT_BYTES, Points, Verdict};
use judge::{Rejection, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};
use system::{Ending, Finished, Launch, Launcher, Limits, Usage};
use workspace::Settings;

pub const NOWHERE: &str = "/dev/null";
/// Room for the debug information that a backtrace reads.
const BACKTRACE_BYTES: u64 = 256 << 20;
const BACKTRACE_TIME: Duration = Duration::from_millis(500);

/// A program to judge.
#[derive(Clone)]
pub struct Submission {
    /// What reports call it.
    pub label: String,
    /// Its executable.
    pub program: PathBuf,
    /// Where it comes from.
    pub origin: Origin,
    /// Its environment variables.
    pub variables: Vec<(String, String)>,
    /// The main stack that its judge gives it, where that matters.
    pub stack_bytes: Option<u64>,
    /// In place of the problem's.
    pub time_limit: Option<Duration>,
}

/// Where a judged program comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The problem's crate, built with its checks on.
    Crate,
    /// Its bundle, built as the judge builds it.
    Bundle,
    /// Anywhere else.
    Other,
}

impl Submission {
    /// With no variables.
    pub fn new(label: String, program: PathBuf, origin: Origin) -> Self {
        Submission {
            label,
            program,
            origin,
            variables: Vec::new(),
            stack_bytes: None,
            time_limit: None,
        }
    }
}

/// All that is known before the first case.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub judge: &'a Judge<'a>,
    pub submission: &'a Submission,
    pub brute_force: Option<&'a BruteForce>,
    pub groups: Option<&'a Groups>,
    pub detail: Detail<'a>,
}

/// How much is kept of each case.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail<'a> {
    /// What fits a screen.
    Excerpts,
    /// That, and a file with all of the solution's stderr.
    Stderr,
    /// All of it. What is too large to show is left in this folder.
    Whole(&'a Path),
}

impl<'a> Context<'a> {
    pub fn new(
        judge: &'a Judge,
        submission: &'a Submission,
        brute_force: Option<&'a BruteForce>,
    ) -> Self {
        Context { judge, submission, brute_force, groups: None, detail: Detail::Excerpts }
    }

    pub fn limits(&self) -> Limits {
        let cpu = self.submission.time_limit.unwrap_or_else(|| self.judge.time_limit());
        Limits {
            cpu,
            // Generous, so that a busy machine does not turn AC into TLE.
            wall: 2 * cpu + Duration::from_secs(1),
            memory_bytes: self.judge.problem.settings.memory_limit_bytes(),
            output_bytes: OUTPUT_LIMIT_BYTES,
        }
    }

    /// Whether a report shows all of a case, as for `CASE=`.
    pub fn shows_whole(&self) -> bool {
        matches!(self.detail, Detail::Whole(_))
    }
}

/// What an external program gave along with its verdict.
#[derive(Clone, Default)]
pub struct Remark {
    pub message: String,
    /// Whether its points are a share of what the case is worth.
    pub are_points_a_fraction: bool,
}

/// What follows a pass that was accepted.
#[derive(PartialEq)]
pub enum Step {
    Done(Points),
    /// Another pass, on this input.
    Again(Vec<u8>),
}

/// The scratch files of the case in hand.
pub struct Files {
    pub input: PathBuf,
    /// The input of a pass after the first.
    pub later_input: PathBuf,
    pub output: PathBuf,
    pub answer: PathBuf,
    pub stderr: PathBuf,
    /// A Kattis validator's folder, which lasts from pass to pass.
    pub feedback: PathBuf,
    /// Where a solution that uses `common::run_cases` tells of its tests.
    pub test_log: PathBuf,
}

impl Files {
    /// Makes way for the next case. To overwrite a file instead makes some file systems flush it.
    pub fn clear(&self) {
        for path in [&self.input, &self.output, &self.answer, &self.stderr, &self.test_log] {
            fs::remove_file(path).ok();
        }
    }

    pub fn forget_feedback(&self) {
        fs::remove_dir_all(&self.feedback).ok();
    }

    /// Fails if the disk is full.
    pub fn room(&self) -> Result {
        let probe = self.input.with_file_name("probe");
        let written = fs::write(&probe, [1; 1 << 16]);
        fs::remove_file(probe).ok();
        Ok(written?)
    }
}

/// What has been seen of the case in hand.
#[derive(Clone, Default)]
pub struct CaseLog {
    /// How many tests the input has, or 0 if the solution does not say.
    pub tests: usize,
    /// The last line that the solution read, if it says that it left some input unread.
    pub stopped_in_line: Option<usize>,
    pub has_answer: bool,
    /// Whether that answer is the brute force's.
    pub is_answer_computed: bool,
    /// Whether there is none because the brute force ran out of time.
    pub is_brute_force_slow: bool,
    pub pass: usize,
    /// The first lines of the input of that pass, if it is not the first.
    pub later_input: String,
    /// The most that a pass used. Absent if the solution never ran.
    pub usage: Option<Usage>,
    /// How the solution's last run ended.
    pub ending: Option<Ending>,
    pub stderr: String,
    pub stderr_bytes: u64,
    /// Whether the solution's memory went mostly to its stack.
    pub has_deep_stack: bool,
    pub brute_force_time: Duration,
    pub dialogue: Option<String>,
    /// The longest that a pass took on the clock.
    pub elapsed: Duration,
    pub remark: Remark,
    /// Whether this run is only for the report. Then a panic prints its frames, and a dialogue is
    /// recorded, both of which take time.
    pub is_rerun: bool,
}

impl CaseLog {
    /// Whether writing to stderr can have taken the time.
    pub fn is_noisy(&self) -> bool {
        self.stderr_bytes > 100_000
    }
}

pub struct CaseRunner<'a> {
    pub context: Context<'a>,
    pub files: Files,
    pub limits: Limits,
    pub launcher: Launcher,
    /// For an external interactor, which runs at the same time as the solution.
    pub second_launcher: Option<Launcher>,
    pub log: CaseLog,
    /// Whether the solution is to log each test, and not only their count.
    pub logs_each_test: bool,
    /// What the group of the case in hand passes to an external checker.
    pub checker_arguments: &'a [String],
}

impl<'a> CaseRunner<'a> {
    pub fn new(context: Context<'a>) -> io::Result<Self> {
        let launcher = Launcher::new()?;
        let [input, later_input, output, answer, stderr, feedback, test_log] =
            ["input", "later-input", "output", "answer", "stderr", "feedback", "test-log"]
                .map(|name| launcher.scratch(name));
        let files = Files { input, later_input, output, answer, stderr, feedback, test_log };
        Ok(CaseRunner {
            context,
            files,
            limits: context.limits(),
            launcher,
            second_launcher: None,
            log: CaseLog::default(),
            logs_each_test: false,
            checker_arguments: &[],
        })
    }

    /// The input of the pass in hand.
    pub fn pass_input(&self) -> &Path {
        if self.log.pass > 1 { &self.files.later_input } else { &self.files.input }
    }

    /// An empty folder for a run, but for the input if the problem names a file for it.
    pub fn folder_with_input(&self) -> io::Result<PathBuf> {
        let folder = self.launcher.empty_folder()?;
        if let Some(name) = &self.context.judge.problem.settings.input_file {
            fs::copy(self.pass_input(), folder.join(name))?;
        }
        Ok(folder)
    }

    /// Runs the solution on the pass's input, and leaves what it wrote in `files.output`.
    pub fn run_solution(&mut self) -> Result {
        let Settings { input_file, output_file, .. } = &self.context.judge.problem.settings;
        let folder = self.folder_with_input()?;
        let written = output_file.as_ref().map(|name| folder.join(name));
        let stdin = if input_file.is_some() { NOWHERE.as_ref() } else { self.pass_input() };
        let mut launch = self.solution_launch(stdin, &self.files.output, folder);
        launch.variables.push(("UPSOLVE_TEST_LOG".into(), self.files.test_log.clone()));
        if self.logs_each_test {
            let output = written.as_ref().unwrap_or(&self.files.output);
            launch.variables.push(("UPSOLVE_TEST_OUTPUT".into(), output.clone()));
        }
        self.launcher.start(launch)?;
        let mut ending = self.log_solution(self.launcher.finish().map_err(Rejection::fatal)?);
        let TestLog { count, stopped_in_line, .. } = TestLog::read(&self.files.test_log);
        (self.log.tests, self.log.stopped_in_line) = (count, stopped_in_line);

        if let (Some(written), Some(name)) = (written, output_file) {
            if written.is_file() {
                fs::rename(written, &self.files.output)?;
            } else if ending == Ending::Exit(0) {
                return Err(Rejection::wrong(format!("the solution wrote no {name}")));
            }
            if self.files.output.metadata()?.len() > OUTPUT_LIMIT_BYTES {
                ending = Ending::OutputLimit;
            }
        }
        self.require_clean_exit(&ending)
    }

    pub fn solution_launch(&self, stdin: &Path, stdout: &Path, folder: PathBuf) -> Launch {
        let Submission { program, variables, .. } = self.context.submission;
        let mut launch = Launch::new(program, stdin, stdout, self.limits);
        launch.variables.extend(variables.iter().map(|(name, value)| (name.clone(), value.into())));
        if self.log.is_rerun {
            launch.variables.push(("RUST_BACKTRACE".into(), "1".into()));
            launch.limits.memory_bytes += BACKTRACE_BYTES;
            launch.limits.cpu += BACKTRACE_TIME;
        }
        let keeps_stderr = self.log.is_rerun || self.context.detail != Detail::Excerpts;
        Launch {
            folder: Some(folder),
            has_bare_environment: true,
            stack_bytes: self.context.submission.stack_bytes,
            stderr: keeps_stderr.then(|| self.files.stderr.clone()),
            ..launch
        }
    }

    /// Notes a run of the solution, and gives how it ended.
    pub fn log_solution(&mut self, run: Finished) -> Ending {
        self.log.has_deep_stack = 2 * run.stack_bytes > run.usage.memory_bytes.max(8 << 20)
            || run.stderr.contains("has overflowed its stack");
        self.log.usage = Some(self.log.usage.unwrap_or_default().max(run.usage));
        self.log.elapsed = self.log.elapsed.max(run.elapsed);
        (self.log.stderr, self.log.ending) = (run.stderr, Some(run.ending.clone()));
        self.log.stderr_bytes += run.stderr_bytes;
        run.ending
    }

    /// Rejects a run that broke a limit or crashed.
    pub fn require_clean_exit(&self, ending: &Ending) -> Result {
        let Limits { cpu, wall, memory_bytes, output_bytes } = self.limits;
        let checks = match self.context.submission.origin {
            Origin::Crate => {
                ", with debug assertions and overflow checks on; `make bundle` judges without them"
            }
            Origin::Bundle | Origin::Other => "",
        };
        let stack = match self.context.submission.stack_bytes.map(|bytes| bytes >> 20) {
            _ if !self.log.has_deep_stack => String::new(),
            Some(megabytes @ ..256)
                if self.log.usage.is_some_and(|it| it.memory_bytes < 256 << 20) =>
            {
                format!(
                    ": the stack overflowed. The judge is taken to give `main` {megabytes} MB, and `common::run` gives a solution 256 MB"
                )
            }
            _ => ": the stack overflowed, so the recursion is endless or too deep".into(),
        };
        let (verdict, reason) = match ending {
            Ending::Exit(0) => return Ok(()),
            Ending::Exit(code) => (Verdict::RuntimeError, format!("exit code {code}")),
            Ending::Signal(signal) => (Verdict::RuntimeError, format!("killed by {signal}{stack}")),
            Ending::CpuLimit => {
                (Verdict::TimeLimit, format!("the solution took over {cpu:?} of CPU time{checks}"))
            }
            Ending::WallLimit => {
                (Verdict::TimeLimit, format!("the solution was still waiting after {wall:?}"))
            }
            Ending::Memory => {
                (Verdict::MemoryLimit, format!("over {} MB of memory{stack}", memory_bytes >> 20))
            }
            Ending::OutputLimit => {
                (Verdict::OutputLimit, format!("over {} MB of output", output_bytes >> 20))
            }
        };
        Err(Rejection::new(verdict, reason))
    }
}
