//! The run of a format's largest inputs that comes before a submission.

use crate::built::Built;
use crate::passes;
use crate::programs::Programs;
use anyhow::Result;
use driver::Stamp;
use judging::{Outcome, format_file, report};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};
use workspace::Problem;

/// How long the run may go on once the bundle is ready.
const LONGEST_WAIT: Duration = Duration::from_secs(4);

/// That the solution has passed the largest inputs, until one of its files changes.
pub struct Record<'a> {
    problem: &'a Problem,
    stamp: Stamp,
}

impl<'a> Record<'a> {
    /// Take it before the problem is built.
    pub fn of(problem: &'a Problem) -> Result<Self> {
        let name = format!("upsolve/largest/{:016x}.json", driver::hash(&problem.folder));
        Ok(Record {
            problem,
            stamp: Stamp::new(driver::target_folder(&problem.folder)?.join(name), ()),
        })
    }

    pub fn store(&self, programs: &Programs) -> Result<()> {
        let lock_file = self.problem.root.join("Cargo.lock");
        let inputs = [programs.sources(), passes::own_files(self.problem), vec![lock_file]];
        Ok(self.stamp.store(&inputs.concat(), &[], ())?)
    }
}

/// Does `work` meanwhile. Inputs that cannot be made are no fault of the solution, so they only get a warning.
pub fn run_during<T: Send>(problem: &Problem, work: impl FnOnce() -> T + Send) -> (T, Outcome) {
    let finished = OnceLock::new();
    thread::scope(|scope| {
        let worker = scope.spawn(|| (work(), finished.set(Instant::now())).0);
        let outcome =
            run(problem, &|| Some(*finished.get()? + LONGEST_WAIT)).unwrap_or_else(|error| {
                report::warn(format_args!("the largest inputs were not run: {error:#}"));
                Outcome::NothingToJudge
            });
        (worker.join().expect("a build does not panic"), outcome)
    })
}

fn run(problem: &Problem, deadline: &dyn Fn() -> Option<Instant>) -> Result<Outcome> {
    let record = Record::of(problem)?;
    if format_file::read(&problem.folder)?.is_none() {
        return Ok(Outcome::NothingToJudge);
    } else if record.stamp.load::<()>().is_some() {
        return Ok(Outcome::Passed);
    }
    // The crate has overflow checks, and its bundle has none.
    let (built, programs) = (Built::quietly(problem)?, Programs::new(problem)?);
    // The bundle's own report shows why one of these does not build.
    let (Ok(solution), Ok(spec)) = (programs.solution(&built), built.spec()) else {
        return Ok(Outcome::NothingToJudge);
    };
    let outcome = judging::try_largest(&programs.judge(spec)?, &solution, deadline)?;
    if outcome == Outcome::Passed {
        record.store(&programs)?;
    }
    Ok(outcome)
}
