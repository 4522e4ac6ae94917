//! What a program is given, and what it has used.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// A program to run. Its stdin and stdout are files or named pipes, and are opened in that order.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    /// The executable.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<PathBuf>,
    /// What it reads.
    pub stdin: PathBuf,
    /// Where it writes.
    pub stdout: PathBuf,
    /// When it is stopped.
    pub limits: Limits,
    /// Its working folder, if not that of this process.
    pub folder: Option<PathBuf>,
    /// A file for all of its stderr, up to the limit on its output.
    pub stderr: Option<PathBuf>,
    /// Added to its environment.
    pub variables: Vec<(String, PathBuf)>,
    /// Whether it inherits only the variables that any program needs to start.
    pub has_bare_environment: bool,
    /// The limit on its main stack, if not that of [`usual_stack`](crate::unix::usual_stack).
    pub stack_bytes: Option<u64>,
}

impl Launch {
    /// With no arguments, and with the folder and the environment of this process.
    pub fn new(
        program: impl Into<PathBuf>,
        stdin: impl Into<PathBuf>,
        stdout: impl Into<PathBuf>,
        limits: Limits,
    ) -> Self {
        let (program, stdin, stdout) = (program.into(), stdin.into(), stdout.into());
        let (arguments, folder, stderr, variables, has_bare_environment, stack_bytes) =
            Default::default();
        Launch {
            program,
            arguments,
            stdin,
            stdout,
            limits,
            folder,
            stderr,
            variables,
            has_bare_environment,
            stack_bytes,
        }
    }
}

/// What a program and its children may use together.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock, for a program that waits.
    pub wall: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
    /// The size of a file on stdout.
    pub output_bytes: u64,
}

impl Limits {
    /// For a program that is trusted with everything but ending.
    pub fn within(time: Duration) -> Self {
        Limits { cpu: time, wall: time, memory_bytes: 8 << 30, output_bytes: 8 << 30 }
    }
}

/// How a program ended. A broken limit outranks the exit that followed from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// With this exit code.
    Exit(i32),
    /// By the signal of this name.
    Signal(String),
    /// Over its CPU time.
    CpuLimit,
    /// Over its time on the clock, with CPU time to spare.
    WallLimit,
    /// Over its memory.
    Memory,
    /// Over its output.
    OutputLimit,
}

/// A finished run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// What it used.
    pub usage: Usage,
    /// The start and the end of its stderr.
    pub stderr: String,
    /// The length of all of it.
    pub stderr_bytes: u64,
    /// The largest that its main stack was seen to be.
    pub stack_bytes: u64,
    /// Time on the clock.
    pub elapsed: Duration,
}

/// What a run used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User and system time.
    pub cpu: Duration,
    /// Peak resident memory.
    pub memory_bytes: u64,
}

impl Usage {
    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        Usage {
            cpu: self.cpu.max(other.cpu),
            memory_bytes: self.memory_bytes.max(other.memory_bytes),
        }
    }
}
