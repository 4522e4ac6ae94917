//! Judges one program on one input, in one pass or more.

mod answer;
mod bench;
mod check;
mod evidence;
mod external;
mod hints;
mod interaction;

pub use bench::Brief;
pub use external::describe_failure;

use crate::hooks::{Interactor, Points, Protocol};
use crate::process::Launcher;
use crate::report::Ruling;
use crate::verdict::{Rejection, Result, Verdict};
use bench::{Bench, Step};
use std::path::Path;
use std::{fs, io};

/// A validator that asks for more passes than this is taken to be stuck.
const MOST_PASSES: usize = 100;

pub struct Referee<'a> {
    bench: Bench<'a>,
}

impl<'a> Referee<'a> {
    pub fn new(brief: Brief<'a>) -> io::Result<Self> {
        Ok(Referee { bench: Bench::new(brief)? })
    }

    /// Makes way for the next case, and gives the path for its input.
    pub fn next_input(&self) -> &Path {
        self.bench.files.clear();
        &self.bench.files.input
    }

    /// The answer that the last case was held to.
    pub fn answer(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.bench.files.answer)
    }

    pub fn launcher(&mut self) -> &mut Launcher {
        &mut self.bench.launcher
    }

    /// Judges the solution on the input, which is called `name`.
    pub fn judge(&mut self, name: &str, stored_answer: Option<&Path>) -> Ruling {
        let bench = &mut self.bench;
        bench.trace = bench::Trace::default();
        let result = answer::prepare(bench, stored_answer).and_then(|()| play(bench));
        // Output that the disk had no room for is nobody's wrong answer.
        let result = result.map_err(|rejection| bench.files.room().err().unwrap_or(rejection));
        let mut ruling = result.map_or_else(Ruling::from, Ruling::accepted);
        (ruling.usage, ruling.stderr_bytes) = (bench.trace.usage, bench.trace.stderr_bytes);
        if let Err(error) = evidence::gather(bench, name, &mut ruling) {
            ruling.details.push(format!("the files of this case cannot be shown: {error}"));
        }
        if ruling.verdict == Verdict::RuntimeError && bench.brief.options.case.is_some() {
            // A backtrace takes time and memory, so the run that decides has none.
            bench.trace = bench::Trace { backtrace: true, ..bench::Trace::default() };
            play(bench).ok();
            ruling.details.extend(evidence::own_frames(bench));
        }
        ruling
    }
}

fn play(bench: &mut Bench) -> Result<Points> {
    bench.files.forget_feedback();
    for pass in 1..=MOST_PASSES {
        bench.trace.pass = pass;
        match play_one_pass(bench)? {
            Step::Again(input) => fs::write(&bench.files.later_input, input)?,
            Step::Done(Some(points)) if !points.is_finite() => {
                return Err(Rejection::fail(format!("the checker gave {points} points")));
            }
            Step::Done(Some(0.0)) => {
                return Err(Rejection::wrong(format!("0 points\n{}", bench.trace.remark)));
            }
            Step::Done(points) => return Ok(points),
        }
    }
    Err(Rejection::fatal(format!("the spec asks for more than {MOST_PASSES} passes")))
}

fn play_one_pass(bench: &mut Bench) -> Result<Step> {
    let hooks = bench.brief.hooks;
    let Some(interactor) = &hooks.interactor else {
        bench.run_solution()?;
        return check::output(bench);
    };
    let step = interaction::converse(bench, interactor)?;
    let has_log =
        matches!(interactor, Interactor::External(it) if it.protocol == Protocol::Testlib);
    if has_log && hooks.checker.is_some() { check::output(bench) } else { Ok(step) }
}
