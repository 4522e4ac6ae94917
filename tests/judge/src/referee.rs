//! Judges one program on one input.

use crate::dialogue::{self, Pipes, Record};
use crate::excerpt::{self, section};
use crate::external::Call;
use crate::guard::guarded;
use crate::process::{Ending, Launch, Launcher, Limits, Run, Usage};
use crate::reader::{Reader, Role};
use crate::spec::{Checker, Interactor};
use crate::{Compare, External, Job, Metadata, Rejection, Result, Spec, Verdict, cases};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const OUTPUT_LIMIT_BYTES: u64 = 256 << 20;

/// The scratch files of the case in hand.
#[derive(Clone)]
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: PathBuf,
    pub feedback: PathBuf,
}

impl Files {
    /// Makes way for the next case. To overwrite a file instead makes some file systems flush it.
    pub fn clear(&self) {
        for path in [&self.input, &self.output, &self.answer] {
            fs::remove_file(path).ok();
        }
    }
}

/// What came of one case.
pub struct Ruling {
    pub verdict: Verdict,
    pub is_final: bool,
    /// Absent if the solution never ran.
    pub usage: Option<Usage>,
    /// The reason and the evidence, cut to fit a screen.
    pub details: Vec<String>,
}

impl From<Rejection> for Ruling {
    fn from(Rejection { verdict, reason, is_final }: Rejection) -> Self {
        Ruling { verdict, is_final, usage: None, details: vec![excerpt::message(&reason)] }
    }
}

pub struct Referee<'a> {
    pub spec: &'a Spec,
    pub job: &'a Job,
    pub files: Files,
    pub launcher: Launcher,
    /// For an external interactor, which runs at the same time as the solution.
    second_launcher: Option<Launcher>,
    limits: Limits,
}

impl<'a> Referee<'a> {
    pub fn new(spec: &'a Spec, job: &'a Job, metadata: &Metadata) -> io::Result<Self> {
        let launcher = Launcher::new()?;
        let [input, output, answer, feedback] =
            ["input", "output", "answer", "feedback"].map(|name| launcher.scratch(name));
        let limits = Limits {
            cpu: metadata.time_limit(),
            // Generous, so that a busy machine does not turn AC into TLE.
            wall: 2 * metadata.time_limit() + Duration::from_secs(1),
            memory_bytes: metadata.memory_limit_bytes(),
            output_bytes: OUTPUT_LIMIT_BYTES,
        };
        let files = Files { input, output, answer, feedback };
        Ok(Referee { spec, job, files, launcher, second_launcher: None, limits })
    }

    /// Judges the solution on `files.input`. An error means that it could not be run at all.
    pub fn judge(&mut self, answer: Option<&Path>) -> io::Result<Ruling> {
        let has_answer = match self.prepare_answer(answer) {
            Ok(has_answer) => has_answer,
            Err(rejection) => {
                let mut ruling = Ruling::from(rejection);
                ruling.details.push(section("input", &excerpt::head(&self.files.input)?));
                return Ok(ruling);
            }
        };
        let (run, result, dialogue) = match &self.spec.interactor {
            Some(interactor) => {
                let record = Record::default();
                let (run, result) = self.converse(interactor, &record, has_answer)?;
                (run, result, Some(record.lock().show()))
            }
            None => {
                let launch = self.launch(self.files.input.clone(), self.files.output.clone());
                let run = self.launcher.run(launch)?;
                let result = self.conduct(&run.ending).and_then(|()| self.check(has_answer));
                (run, result, None)
            }
        };

        let accepted = Ruling {
            verdict: Verdict::Accepted,
            is_final: false,
            usage: None,
            details: Vec::new(),
        };
        let mut ruling = result.map_or_else(Ruling::from, |()| accepted);
        ruling.usage = Some(run.usage);
        let stderr =
            run.stderr.lines().filter(|line| !line.starts_with("note: run with `RUST_BACKTRACE"));
        let stderr = excerpt::message(&stderr.collect::<Vec<_>>().join("\n"));
        if ruling.verdict != Verdict::Accepted {
            ruling.details.push(section("input", &excerpt::head(&self.files.input)?));
            let is_stock = matches!(self.spec.checker, None | Some(Checker::Stock(_)));
            let checker_objects = ruling.verdict == Verdict::WrongAnswer && !is_stock;
            if let Some(dialogue) = dialogue {
                ruling.details.push(section("dialogue", &dialogue));
            } else if checker_objects || ruling.verdict == Verdict::NotJudged {
                ruling.details.push(section("output", &excerpt::head(&self.files.output)?));
            }
        }
        if !stderr.is_empty() {
            ruling.details.push(section("stderr", &stderr));
        }
        Ok(ruling)
    }

    /// Fills `files.answer` from the stored answer or the brute force, and tells whether it could.
    fn prepare_answer(&self, stored: Option<&Path>) -> Result<bool> {
        match (stored, self.spec.brute_force.clone()) {
            (Some(stored), _) => cases::copy_as_plain_text(stored, &self.files.answer)?,
            (None, Some(solve)) => {
                let mut input = Reader::open(Role::Input, &self.files.input)?;
                let answer = guarded("brute force", self.spec.patience, move || {
                    // Whatever it objects to, the solution has had no part in it.
                    solve(&mut input).map_err(|rejection| Rejection::fail(rejection.reason))
                })?;
                let ending = if answer.ends_with('\n') { "" } else { "\n" };
                fs::write(&self.files.answer, answer + ending)?;
            }
            (None, None) => fs::write(&self.files.answer, "")?,
        }
        Ok(stored.is_some() || self.spec.brute_force.is_some())
    }

    fn launch(&self, stdin: PathBuf, stdout: PathBuf) -> Launch {
        let program = self.job.program.clone();
        Launch { program, arguments: Vec::new(), stdin, stdout, limits: self.limits }
    }

    /// Rejects a run that broke a limit or crashed.
    fn conduct(&self, ending: &Ending) -> Result {
        let Limits { cpu, wall, memory_bytes, output_bytes } = self.limits;
        let (verdict, reason) = match ending {
            Ending::Exit(0) => return Ok(()),
            Ending::Exit(code) => (Verdict::RuntimeError, format!("exit code {code}")),
            Ending::Signal(signal) => (Verdict::RuntimeError, format!("killed by {signal}")),
            Ending::Busy => (Verdict::TimeLimit, format!("over {cpu:?} of CPU time")),
            Ending::Idle => (Verdict::TimeLimit, format!("still waiting after {wall:?}")),
            Ending::Memory => {
                (Verdict::MemoryLimit, format!("over {} MB of memory", memory_bytes >> 20))
            }
            Ending::Flood => {
                (Verdict::OutputLimit, format!("over {} MB of output", output_bytes >> 20))
            }
        };
        Err(Rejection::new(verdict, reason))
    }

    fn check(&mut self, has_answer: bool) -> Result {
        let files = &self.files;
        match self.spec.checker.as_ref().unwrap_or(&Checker::Stock(Compare::Tokens)) {
            Checker::Stock(how) if has_answer => how.check(&files.output, &files.answer),
            Checker::Stock(_) => Err(Rejection::no_answer()),
            Checker::Function(check) => {
                let check = check.clone();
                let mut input = Reader::open(Role::Input, &files.input)?;
                let mut output = Reader::open(Role::Output, &files.output)?;
                let role = if has_answer { Role::Answer } else { Role::MissingAnswer };
                let mut answer = Reader::open(role, &files.answer)?;
                guarded("checker", self.spec.patience, move || {
                    check(&mut input, &mut output, &mut answer)?;
                    output.end()
                })
            }
            &Checker::External(external) => {
                let call =
                    Call { external, folder: &self.job.folder, files, time: self.spec.patience };
                call.check(&mut self.launcher).map_err(|mut rejection| {
                    if !has_answer {
                        rejection.reason +=
                            "\n(the checker was given an empty answer, as this input has none)";
                    }
                    rejection
                })
            }
        }
    }

    /// An interactor that fails or rejects first decides; then a limit or a crash; then its verdict.
    fn converse(
        &mut self,
        interactor: &Interactor,
        record: &Record,
        has_answer: bool,
    ) -> io::Result<(Run, Result)> {
        let pipes = Pipes::of(&self.launcher)?;
        self.launcher.start(self.launch(pipes.stdin.clone(), pipes.stdout.clone()))?;
        let solution = pipes.connect()?;
        let time = self.limits.wall + self.spec.patience;
        let verdict = match interactor {
            Interactor::Function(interact) => {
                dialogue::with_function(interact.clone(), &self.files.input, solution, record, time)
            }
            &Interactor::External(external) => {
                let launcher = match &mut self.second_launcher {
                    Some(launcher) => launcher,
                    empty => empty.insert(Launcher::new()?),
                };
                let call = Call { external, folder: &self.job.folder, files: &self.files, time };
                dialogue::with_program(&call, launcher, solution, record)
            }
        };
        let left_first = record.lock().interactor_left_first();
        let flooded = || record.lock().solution_bytes > OUTPUT_LIMIT_BYTES;
        let decides = verdict
            .as_ref()
            .is_err_and(|rejection| left_first || rejection.verdict == Verdict::Fail);
        if decides || flooded() {
            self.launcher.stop()?;
        }
        let run = self.launcher.finish()?;
        let has_log = matches!(interactor, Interactor::External(External::Testlib(_)));
        let result = match run.ending {
            _ if flooded() => self.conduct(&Ending::Flood),
            // An interactor may fail only because its partner was stopped in mid-sentence.
            Ending::Idle if !left_first => self.conduct(&run.ending).map_err(|mut rejection| {
                rejection.reason += ", and so was the interactor.\nDid the solution forget to flush? Call `out.flush()` before reading a reply.";
                rejection
            }),
            _ if decides => verdict,
            _ => self.conduct(&run.ending).and(verdict),
        };
        let checks_log = has_log && self.spec.checker.is_some();
        Ok((run, result.and_then(|()| if checks_log { self.check(has_answer) } else { Ok(()) })))
    }
}
