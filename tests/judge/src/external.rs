//! Checkers and interactors that are programs of their own.

use crate::process::{Ending, Launch, Launcher, Limits, Run};
use crate::referee::Files;
use crate::{Rejection, Result, excerpt};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An executable, by its protocol and its path from the problem's folder.
#[derive(Clone, Copy, Debug)]
pub enum External {
    /// A testlib checker or interactor: exit code 0 is AC, 1 and 2 are WA.
    Testlib(&'static str),
    /// A Kattis output validator: exit code 42 is AC, 43 is WA.
    Kattis(&'static str),
}

/// An external program, ready to be called on one case.
pub(crate) struct Call<'a> {
    pub external: External,
    pub folder: &'a Path,
    pub files: &'a Files,
    pub time: Duration,
}

impl Call<'_> {
    /// Runs it as a checker.
    pub fn check(&self, launcher: &mut Launcher) -> Result {
        let stdin = match self.external {
            External::Testlib(_) => "/dev/null".into(),
            External::Kattis(_) => self.files.output.clone(),
        };
        let run = launcher.run(self.launch(stdin, "/dev/null".into())?)?;
        self.verdict("checker", &run)
    }

    /// The arguments are the same for an interactor, whose log takes the place of the output.
    pub fn launch(&self, stdin: PathBuf, stdout: PathBuf) -> io::Result<Launch> {
        let Files { input, output, answer, feedback } = self.files;
        fs::remove_dir_all(feedback).ok();
        fs::create_dir(feedback)?;
        let (program, arguments) = match self.external {
            External::Testlib(path) => (path, vec![input.clone(), output.clone(), answer.clone()]),
            External::Kattis(path) => {
                (path, vec![input.clone(), answer.clone(), feedback.join("")])
            }
        };
        let program = self.folder.join(program);
        Ok(Launch { program, arguments, stdin, stdout, limits: Limits::within(self.time) })
    }

    pub fn verdict(&self, role: &str, run: &Run) -> Result {
        let file = fs::read(self.files.feedback.join("judgemessage.txt")).unwrap_or_default();
        let message = excerpt::message(&(String::from_utf8_lossy(&file) + run.stderr.as_str()));
        let failure =
            |how: String| Rejection::fail(format!("the {role} {how}\n{message}").trim_end());
        Err(match (self.external, &run.ending) {
            (External::Testlib(_), Ending::Exit(0)) | (External::Kattis(_), Ending::Exit(42)) => {
                return Ok(());
            }
            (External::Testlib(_), Ending::Exit(1 | 2))
            | (External::Kattis(_), Ending::Exit(43)) => Rejection::wrong(if message.is_empty() {
                format!("the {role} gave no reason")
            } else {
                message
            }),
            (_, Ending::Exit(code)) => failure(format!("failed with exit code {code}")),
            (_, Ending::Signal(signal)) => failure(format!("was killed by {signal}")),
            (_, Ending::Busy | Ending::Idle) => Rejection::hang(role, self.time),
            (_, Ending::Memory | Ending::Flood) => failure("used over 8 GB".into()),
        })
    }
}
