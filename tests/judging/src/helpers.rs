//! Calls a spec's functions, in processes that can be killed.

use judge::helper::{self, Description, Request, Wire};
use judge::{Rejection, Result};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;
use system::unix::{self, Socket};

/// The running copies of one spec. There are as many as have been needed at once.
pub struct Helpers {
    spec: PathBuf,
    folder: PathBuf,
    pub description: Description,
    idle: Mutex<Vec<Helper>>,
}

/// A request whose answers are awaited. Its helper is killed unless it gives the last.
pub struct Call<'a> {
    helpers: &'a Helpers,
    helper: Helper,
    role: &'a str,
    timeout: Duration,
}

struct Helper {
    process: Child,
    socket: BufReader<Socket>,
}

impl Helpers {
    /// Starts the executable of a spec, in its problem's folder.
    pub fn start(spec: &Path, folder: &Path) -> Result<Self> {
        let (helper, description) = Helper::start(spec, folder)?;
        let idle = Mutex::new(vec![helper]);
        Ok(Helpers { spec: spec.into(), folder: folder.into(), description, idle })
    }

    /// Gives the one answer to a request, or the FAIL of the function that has this `role`.
    pub fn call<T: Wire>(&self, role: &str, timeout: Duration, request: Request) -> Result<T> {
        self.begin(role, timeout, request)?.last_answer()
    }

    pub fn begin<'a>(
        &'a self,
        role: &'a str,
        timeout: Duration,
        request: Request,
    ) -> Result<Call<'a>> {
        let idle = self.idle.lock().unwrap().pop();
        let helper = idle.map_or_else(|| self.start_another(), Ok)?;
        let socket = helper.socket.get_ref();
        socket.set_read_timeout(Some(timeout.max(Duration::from_millis(1))))?;
        // A helper that has ended is found out when its answer is read.
        request.send(socket).ok();
        Ok(Call { helpers: self, helper, role, timeout })
    }

    fn start_another(&self) -> Result<Helper> {
        match Helper::start(&self.spec, &self.folder)? {
            (helper, description) if description == self.description => Ok(helper),
            _ => Err(Rejection::fatal("the spec describes another problem each time that it runs")),
        }
    }
}

impl Call<'_> {
    pub fn answer<T: Wire>(&mut self) -> Result<T> {
        self.receive()?
    }

    pub fn last_answer<T: Wire>(mut self) -> Result<T> {
        let answer = self.receive()?;
        self.helpers.idle.lock().unwrap().push(self.helper);
        answer
    }

    fn receive<T: Wire>(&mut self) -> Result<Result<T>> {
        Wire::decode(&mut self.helper.socket).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Rejection::hang(self.role, self.timeout),
            _ => Rejection::fail(format!(
                "the {} ended the spec's process, with no verdict ({})",
                self.role,
                self.helper.end()
            )),
        })
    }
}

impl Helper {
    fn start(spec: &Path, folder: &Path) -> Result<(Self, Description)> {
        let mut command = Command::new(spec);
        // What a spec prints is for its author, and no part of a report.
        command.env(helper::VARIABLE, "1").current_dir(folder).stdout(io::stderr());
        let socket = unix::socket_for_stdin(unix::in_own_group(&mut command))?;
        let process = command
            .spawn()
            .map_err(|error| Rejection::fatal(format!("cannot run the spec: {error}")))?;
        // It holds the other end of the socket, which would hide the helper's end.
        drop(command);
        let mut helper = Helper { process, socket: BufReader::new(socket) };
        match Description::decode(&mut helper.socket) {
            Ok(description) => Ok((helper, description)),
            Err(_) => Err(Rejection::fatal(format!(
                "the spec ended with no verdict ({}); its `main` must end in `Spec::new()….run()`",
                helper.end()
            ))),
        }
    }

    /// Kills it and its children, and says how it ended.
    fn end(&mut self) -> String {
        unix::kill(self.process.id());
        self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            self.end();
        }
    }
}
