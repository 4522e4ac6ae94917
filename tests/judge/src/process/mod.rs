//! Runs programs under limits, and measures them.
//!
//! A [`Launcher`] does this through a *supervisor*: a second, small copy of the current executable. A
//! child's peak memory starts from its parent's size, so only a small parent measures it truly.
//! And the supervisor, which Ctrl-C does not reach, cleans up when the judge ends in any way.

mod supervisor;
mod system;

pub use supervisor::serve_if_supervisor;
pub(crate) use system::at_exit;
pub use system::{
    defer_interrupts, die_with_parent, divert_stdout, in_own_group, is_interrupted, kill,
    make_fifo, with_stack,
};
// The names of earlier releases.
pub use {defer_interrupts as outlast_interrupts, serve_if_supervisor as serve_if_warden};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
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
}

/// Where and how a program is started. By default, as its parent was.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SpawnOptions {
    /// Its working folder.
    pub folder: Option<PathBuf>,
    /// A file for all of its stderr, up to the limit on its output.
    pub stderr: Option<PathBuf>,
    /// Whether a panic prints its frames, which takes tens of megabytes.
    pub backtrace: bool,
    /// Added to its environment.
    pub variables: Vec<(String, PathBuf)>,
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
}

/// A finished run, with what only the judge asks about.
#[derive(Serialize, Deserialize)]
pub(crate) struct DetailedRun {
    pub run: Finished,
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

#[derive(Serialize, Deserialize)]
enum Request {
    Start(Box<Launch>, SpawnOptions),
    Stop,
}

/// Runs one program at a time. The executable that uses it must call [`serve_if_supervisor`] first.
pub struct Launcher {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    scratch: PathBuf,
}

impl Launcher {
    /// Starts a supervisor.
    pub fn new() -> io::Result<Self> {
        let program = std::env::current_exe()?;
        let mut command = Command::new(&program);
        command.env(supervisor::VARIABLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut supervisor = system::in_own_group(&mut command).spawn().map_err(|error| {
            io::Error::other(format!("cannot start {} as a supervisor: {error}", program.display()))
        })?;
        let mut replies = BufReader::new(supervisor.stdout.take().expect("stdout is piped"));
        let scratch = receive(&mut replies)?;
        Ok(Launcher { supervisor, replies, scratch })
    }

    /// A path in a folder that is removed with the launcher.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// Runs a program to its end.
    pub fn run(&mut self, launch: Launch) -> io::Result<Finished> {
        self.start(launch)?;
        self.finish()
    }

    /// Starts a program, for [`finish`](Self::finish) to wait for.
    pub fn start(&mut self, launch: Launch) -> io::Result<()> {
        self.start_in(launch, SpawnOptions::default())
    }

    pub(crate) fn start_in(&mut self, launch: Launch, spawn: SpawnOptions) -> io::Result<()> {
        self.request(&Request::Start(Box::new(launch), spawn))
    }

    /// Where the last program that was given an [empty folder](Self::empty_folder) ran.
    pub(crate) fn working_folder(&self) -> PathBuf {
        self.scratch("run")
    }

    /// Options with an empty working folder, whatever ran there last.
    pub(crate) fn empty_folder(&self) -> io::Result<SpawnOptions> {
        let folder = self.working_folder();
        std::fs::remove_dir_all(&folder).ok();
        std::fs::create_dir(&folder)?;
        Ok(SpawnOptions { folder: Some(folder), ..SpawnOptions::default() })
    }

    /// Runs a program to its end, in an empty folder.
    pub(crate) fn run_apart(&mut self, launch: Launch) -> io::Result<Finished> {
        self.start_in(launch, self.empty_folder()?)?;
        self.finish()
    }

    /// Kills the program, if it is still running.
    pub fn stop(&mut self) -> io::Result<()> {
        self.request(&Request::Stop)
    }

    /// Waits until the program and all of its children are gone.
    pub fn finish(&mut self) -> io::Result<Finished> {
        Ok(self.finish_detailed()?.run)
    }

    pub(crate) fn finish_detailed(&mut self) -> io::Result<DetailedRun> {
        let program: u32 = receive(&mut self.replies)?;
        // A supervisor that was killed has left the program's children behind.
        receive(&mut self.replies).inspect_err(|_| kill(program))
    }

    fn request(&mut self, request: &Request) -> io::Result<()> {
        let sent = send(self.supervisor.stdin.as_mut().expect("stdin is piped"), request);
        sent.map_err(|error| io::Error::other(format!("the supervisor was killed: {error}")))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Waiting closes the supervisor's stdin, which is its sign to leave.
        if !self.supervisor.wait().is_ok_and(|status| status.success()) {
            std::fs::remove_dir_all(&self.scratch).ok();
        }
    }
}

fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(replies: &mut impl BufRead) -> io::Result<T> {
    let line =
        replies.lines().next().ok_or_else(|| io::Error::other("the supervisor was killed"))??;
    serde_json::from_str::<Result<T, String>>(&line)?.map_err(io::Error::other)
}
