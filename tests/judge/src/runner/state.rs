//! Where a case is tried: its files, its limits, and the runs of the solution.

use crate::groups::Groups;
use crate::hooks::{Hooks, Points};
use crate::job::{Job, Options, Origin};
use crate::mode::{Kind, Mode};
use crate::process::{DetailedRun, Ending, Launch, Launcher, Limits, SpawnOptions, Usage};
use crate::test_log::TestLog;
use crate::verdict::{Rejection, Result, Verdict};
use files::Settings;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

pub const OUTPUT_LIMIT_BYTES: u64 = 256 << 20;
pub const NOWHERE: &str = "/dev/null";

/// All that is known before the first case.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub hooks: &'a Hooks,
    pub job: &'a Job,
    pub options: &'a Options,
    pub settings: &'a Settings,
    pub mode: Mode<'a>,
    pub kind: Kind,
    pub groups: Option<&'a Groups>,
}

impl Context<'_> {
    /// Whether a report shows all of a case, as for `CASE=`.
    pub fn shows_whole(&self) -> bool {
        self.options.case.is_some() && matches!(self.mode, Mode::Test)
    }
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
    /// What a checker printed along with its points.
    pub remark: String,
    /// Whether those are a share of what the case is worth.
    pub are_points_a_fraction: bool,
    /// Whether a panic is to print its frames.
    pub backtrace: bool,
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
        let limits = Limits {
            cpu: context.settings.time_limit(),
            // Generous, so that a busy machine does not turn AC into TLE.
            wall: 2 * context.settings.time_limit() + Duration::from_secs(1),
            memory_bytes: context.settings.memory_limit_bytes(),
            output_bytes: OUTPUT_LIMIT_BYTES,
        };
        let files = Files { input, later_input, output, answer, stderr, feedback, test_log };
        Ok(CaseRunner {
            context,
            files,
            limits,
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
    pub fn folder_with_input(&self) -> io::Result<SpawnOptions> {
        let spawn = self.launcher.empty_folder()?;
        if let Some(file) = named(&spawn, &self.context.settings.input_file) {
            fs::copy(self.pass_input(), file)?;
        }
        Ok(spawn)
    }

    /// Runs the solution on the pass's input, and leaves what it wrote in `files.output`.
    pub fn run_solution(&mut self) -> Result {
        let Settings { input_file, output_file, .. } = self.context.settings;
        let mut spawn = self.folder_with_input()?;
        let written = named(&spawn, output_file);
        spawn.variables.push(("UPSOLVE_TEST_LOG".into(), self.files.test_log.clone()));
        if self.logs_each_test {
            let output = written.as_ref().unwrap_or(&self.files.output);
            spawn.variables.push(("UPSOLVE_TEST_OUTPUT".into(), output.clone()));
        }
        let stdin = if input_file.is_some() { NOWHERE.into() } else { self.pass_input().into() };
        self.start_solution(stdin, self.files.output.clone(), spawn)?;
        let mut ending = self.finish_solution()?;
        self.log.tests = TestLog::read(&self.files.test_log).count;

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

    pub fn start_solution(
        &mut self,
        stdin: PathBuf,
        stdout: PathBuf,
        mut spawn: SpawnOptions,
    ) -> Result {
        spawn.variables.extend(
            self.context.options.variables.iter().map(|(name, value)| (name.clone(), value.into())),
        );
        let (program, backtrace) = (self.context.job.program.clone(), self.log.backtrace);
        let limits = if backtrace { Limits::within(2 * self.limits.wall) } else { self.limits };
        let launch = Launch { program, arguments: Vec::new(), stdin, stdout, limits };
        let mode = self.context.mode;
        let keeps_stderr = self.context.shows_whole() || matches!(mode, Mode::Score(_));
        let stderr = keeps_stderr.then(|| self.files.stderr.clone());
        Ok(self.launcher.start_in(launch, SpawnOptions { stderr, backtrace, ..spawn })?)
    }

    pub fn finish_solution(&mut self) -> Result<Ending> {
        let DetailedRun { run, stderr_bytes, stack_bytes, elapsed } =
            self.launcher.finish_detailed().map_err(Rejection::fatal)?;
        self.log.has_deep_stack = 2 * stack_bytes > run.usage.memory_bytes.max(8 << 20)
            || run.stderr.contains("has overflowed its stack");
        self.log.usage = Some(self.log.usage.unwrap_or_default().max(run.usage));
        self.log.elapsed = self.log.elapsed.max(elapsed);
        (self.log.stderr, self.log.ending) = (run.stderr, Some(run.ending.clone()));
        self.log.stderr_bytes += stderr_bytes;
        Ok(run.ending)
    }

    /// Rejects a run that broke a limit or crashed.
    pub fn require_clean_exit(&self, ending: &Ending) -> Result {
        let Limits { cpu, wall, memory_bytes, output_bytes } = self.limits;
        let checks = match self.context.options.origin {
            Origin::Crate => {
                ", with debug assertions and overflow checks on; `make bundle` judges without them"
            }
            Origin::Bundle | Origin::Other => "",
        };
        let stack = match self.log.has_deep_stack {
            true => ": the stack overflowed, so the recursion is endless or too deep",
            false => "",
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

/// The path of a named file in a run's folder.
pub fn named(spawn: &SpawnOptions, name: &Option<String>) -> Option<PathBuf> {
    Some(spawn.folder.as_ref()?.join(name.as_ref()?))
}
