//! The protocols of checkers and interactors that are programs of their own.

use super::contest_tools;
use super::state::{CaseRunner, Remark, Step};
use crate::excerpt;
use judge::helper::{ExternalProgram, Protocol};
use judge::{Rejection, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};
use system::{Ending, Finished, Launch, Limits};
use workspace::Objective;

/// An external program, ready to be called on one pass.
pub struct Call<'a> {
    role: &'static str,
    external: &'a ExternalProgram,
    flags: Vec<PathBuf>,
    input: PathBuf,
    /// For an interactor, its log.
    output: PathBuf,
    feedback: PathBuf,
    time: Duration,
    objective: Option<Objective>,
    /// Which of a contest's tools scores an output.
    scorer: &'static str,
}

impl<'a> Call<'a> {
    pub fn new(
        role: &'static str,
        external: &'a ExternalProgram,
        runner: &CaseRunner,
        time: Duration,
    ) -> Self {
        let (judge, files) = (runner.context.judge, &runner.files);
        // After a spec's own passes, the checker gets the case's input.
        let input = if judge.spec.next_passes == 0 { runner.pass_input() } else { &files.input };
        let (output, feedback) = (files.output.clone(), files.feedback.clone());
        let flags = judge
            .spec
            .checker_flags
            .iter()
            .chain(runner.checker_arguments)
            .map(PathBuf::from)
            .collect();
        let objective = runner.context.judge.problem.settings.objective;
        let scorer = judge.contest_tools.and_then(|tools| tools.scorer).unwrap_or("vis");
        Call {
            role,
            external,
            flags,
            input: input.into(),
            output,
            feedback,
            time,
            objective,
            scorer,
        }
    }

    pub fn launch(&self, answer: &Path, stdin: &Path, stdout: &Path) -> io::Result<Launch> {
        fs::create_dir_all(&self.feedback)?;
        let (input, mut program) = (self.input.clone(), self.external.program.clone());
        let arguments = match self.external.protocol {
            // A testlib interactor would take a further argument for the file of its report.
            Protocol::Testlib if self.role != "checker" => {
                vec![input, self.output.clone(), answer.into()]
            }
            Protocol::Testlib => {
                [&[input, self.output.clone(), answer.into()], &self.flags[..]].concat()
            }
            Protocol::Kattis => {
                [&[input, answer.into(), self.feedback.join("")], &self.flags[..]].concat()
            }
            Protocol::ContestTools => {
                program.push(self.scorer);
                vec![input, self.output.clone()]
            }
        };
        Ok(Launch { arguments, ..Launch::new(program, stdin, stdout, Limits::within(self.time)) })
    }

    /// Reads how it ended, and fills the `remark`.
    pub fn verdict(&self, run: &Finished, stdout: &str, remark: &mut Remark) -> Result<Step> {
        let text = |name| {
            Some(String::from_utf8_lossy(&fs::read(self.feedback.join(name)).ok()?).into_owned())
        };
        let files =
            ["judgemessage.txt", "teammessage.txt"].map(|name| text(name).unwrap_or_default());
        let parts = [&files[0], &files[1], &run.stderr, stdout].map(str::trim_end);
        let message =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        remark.message = excerpt::message(&message);
        let points = |text: &str| {
            let number = text.split_whitespace().next().and_then(|word| word.parse().ok());
            let unclear = || {
                Rejection::fail(format!("the {} gave no number of points\n{message}", self.role))
            };
            number.ok_or_else(unclear)
        };
        // The exit code of testlib's `_pc(k)` is k, so only its message tells it from the others.
        let partial = run.stderr.lines().find_map(|line| line.strip_prefix("partially correct ("));
        match (self.external.protocol, &run.ending) {
            (Protocol::Testlib, Ending::Exit(_)) if partial.is_some() => Ok(Step::Done(
                partial.and_then(|rest| rest.split(')').next()).map(points).transpose()?,
            )),
            (Protocol::ContestTools, &Ending::Exit(code @ (0 | 1))) => {
                contest_tools::verdict(&message, stdout, code, self.objective)
            }
            (Protocol::Testlib, Ending::Exit(0)) => Ok(Step::Done(None)),
            (Protocol::Testlib, Ending::Exit(7)) => {
                let after =
                    run.stderr.split_once("points ").map_or(&*run.stderr, |(_, after)| after);
                Ok(Step::Done(Some(points(after)?)))
            }
            (Protocol::Kattis, Ending::Exit(42)) => match self.take_next_input() {
                Some(input) => Ok(Step::Again(input)),
                None => {
                    let (score, fraction) = (text("score.txt"), text("score_multiplier.txt"));
                    remark.are_points_a_fraction = score.is_none() && fraction.is_some();
                    Ok(Step::Done(score.or(fraction).as_deref().map(points).transpose()?))
                }
            },
            (Protocol::Testlib, Ending::Exit(1 | 2 | 4 | 8))
            | (Protocol::Kattis, Ending::Exit(43)) => {
                let silence = format!("the {} gave no reason", self.role);
                Err(Rejection::wrong(if remark.message.is_empty() {
                    &silence
                } else {
                    &remark.message
                }))
            }
            (_, ending) => Err(describe_failure(self.role, ending, &message, self.time)),
        }
    }

    /// This is the one file of the feedback folder that the next pass must not find.
    fn take_next_input(&self) -> Option<Vec<u8>> {
        let path = self.feedback.join("nextpass.in");
        fs::read(&path).ok().filter(|_| fs::remove_file(path).is_ok())
    }
}

/// The FAIL of a program of the spec's that ended badly, with its `message`.
pub fn describe_failure(role: &str, ending: &Ending, message: &str, time: Duration) -> Rejection {
    let how = match ending {
        Ending::Exit(code) => format!("failed with exit code {code}"),
        Ending::Signal(signal) => format!("was killed by {signal}"),
        Ending::CpuLimit | Ending::WallLimit => return Rejection::hang(role, time),
        Ending::Memory | Ending::OutputLimit => "used over 8 GB".into(),
    };
    Rejection::fail(format!("the {role} {how}\n{}", excerpt::message(message)).trim_end())
}
