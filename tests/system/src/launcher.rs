//! Runs programs under limits, and measures them.
//!
//! A [`Launcher`] does this through a *supervisor*: a second, small copy of the current executable. A
//! child's peak memory starts from its parent's size, so only a small parent measures it truly.
//! And the supervisor, which Ctrl-C does not reach, cleans up when the judge ends in any way.

use crate::supervisor::{self, Request, send};
use crate::unix;
use crate::usage::{Finished, Launch};
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Mutex;

/// Runs one program at a time. The executable that uses it must call
/// [`serve_if_supervisor`](crate::serve_if_supervisor) first.
pub struct Launcher {
    supervisor: Child,
    replies: Mutex<BufReader<ChildStdout>>,
    /// The ID of the running program, once the supervisor has told it.
    running: Mutex<Option<u32>>,
    scratch: PathBuf,
}

impl Launcher {
    /// Starts a supervisor.
    pub fn new() -> io::Result<Self> {
        let mut command = unix::own_executable()?;
        command.env(supervisor::VARIABLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut supervisor = unix::in_own_group(&mut command)
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot start a supervisor: {error}")))?;
        let mut replies = BufReader::new(supervisor.stdout.take().expect("stdout is piped"));
        let scratch = receive(&mut replies)?;
        Ok(Launcher {
            supervisor,
            replies: Mutex::new(replies),
            running: Mutex::new(None),
            scratch,
        })
    }

    /// A path in a folder that is removed with the launcher.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// Starts a program, for [`finish`](Self::finish) to wait for.
    pub fn start(&self, launch: Launch) -> io::Result<()> {
        self.request(&Request::Start(Box::new(launch)))
    }

    /// Where the last program that was given an [empty folder](Self::empty_folder) ran.
    pub fn working_folder(&self) -> PathBuf {
        self.scratch("run")
    }

    /// The working folder, emptied of whatever ran there last.
    pub fn empty_folder(&self) -> io::Result<PathBuf> {
        let folder = self.working_folder();
        std::fs::remove_dir_all(&folder).ok();
        std::fs::create_dir(&folder).map(|()| folder)
    }

    /// Runs a program to its end, in an empty folder.
    pub fn run_apart(&self, launch: Launch) -> io::Result<Finished> {
        self.start(Launch { folder: Some(self.empty_folder()?), ..launch })?;
        self.finish()
    }

    /// Kills the program, if it is still running.
    pub fn stop(&self) -> io::Result<()> {
        self.request(&Request::Stop)
    }

    /// Waits until the program has its stdin and stdout open, and gives its ID.
    pub fn await_start(&self) -> io::Result<u32> {
        let mut running = self.running.lock().unwrap();
        let program = running.map_or_else(|| receive(&mut *self.replies.lock().unwrap()), Ok)?;
        Ok(*running.insert(program))
    }

    /// Waits until the program and all of its children are gone.
    pub fn finish(&self) -> io::Result<Finished> {
        let program = self.await_start()?;
        *self.running.lock().unwrap() = None;
        // A supervisor that was killed has left the program's children behind.
        receive(&mut *self.replies.lock().unwrap()).inspect_err(|_| unix::kill(program))
    }

    fn request(&self, request: &Request) -> io::Result<()> {
        let sent = send(&mut self.supervisor.stdin.as_ref().expect("stdin is piped"), request);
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

fn receive<T: DeserializeOwned>(replies: &mut impl BufRead) -> io::Result<T> {
    let line =
        replies.lines().next().ok_or_else(|| io::Error::other("the supervisor was killed"))??;
    serde_json::from_str::<Result<T, String>>(&line)?.map_err(io::Error::other)
}
