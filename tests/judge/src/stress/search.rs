//! Tries inputs on several cores at once, until one fails.

use super::schedule::{self, FIRST_ROUND};
use super::trial::Trial;
use crate::draw::{Draw, Drawn, Magnitude};
use crate::generate;
use crate::hooks::Generator;
use crate::runner::CaseRunner;
use crate::verdict::{Result, Verdict};
use indicatif::ProgressBar;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// How long a generator program's stress run goes on after a failure, in search of a smaller one.
const SEARCH_FOR_SMALLER: Duration = Duration::from_secs(3);

/// The parts of a run.
pub const STAGES: [&str; 3] = ["the generator", "the brute force", "the solution and its check"];

/// The runs of one stress test, which the runners take in order.
pub struct StressRun<'a> {
    pub generator: &'a Generator,
    pub timeout: Duration,
    pub seed: u64,
    pub planned: u32,
    pub bar: ProgressBar,
}

/// What a stress run has come to.
#[derive(Default)]
pub struct Findings {
    pub passed: u32,
    /// Hashes of the inputs that passed.
    pub distinct: HashSet<u64>,
    pub largest_bytes: usize,
    /// The greatest magnitude that a spec's generator drew.
    pub largest_number: Option<u128>,
    pub failure: Option<Failure>,
    /// The time spent in each of the [`STAGES`].
    pub times: [Duration; 3],
}

/// A run that was not accepted.
pub struct Failure {
    pub run: u32,
    pub trial: Trial,
    /// How a spec's generator made its input.
    pub drawn: Option<Drawn>,
}

impl Failure {
    pub fn is_the_solutions(&self) -> bool {
        !matches!(self.trial.result.verdict, Verdict::Fail | Verdict::NotJudged)
    }

    /// Whether there was an input, and time ran out before the solution was started on it.
    fn is_slow_brute_force(&self) -> bool {
        self.drawn.is_some() && self.trial.result.is_final && self.trial.result.usage.is_none()
    }

    /// The solution's faults come first, then the smallest input that cannot be shrunk, then the
    /// earliest run.
    fn rank(&self) -> (bool, usize, u32) {
        let size_matters = self.is_the_solutions() && self.drawn.is_none();
        let size = if size_matters { self.trial.input.len() } else { 0 };
        (!self.is_the_solutions(), size, self.run)
    }
}

struct Progress {
    next: u32,
    /// The run before which the stress run ends.
    end: u32,
    deadline: Option<Instant>,
    /// Runs that would grow this far are passed over, since the brute force cannot follow.
    ceiling: f64,
    seeds: fastrand::Rng,
    findings: Findings,
}

impl StressRun<'_> {
    /// Every run that has started is finished, so the first failure is the same on any number of cores.
    pub fn run(&self, runners: &mut [CaseRunner], deadline: Option<Instant>) -> Findings {
        let progress = Mutex::new(Progress {
            next: 0,
            end: self.planned,
            deadline,
            ceiling: f64::INFINITY,
            seeds: fastrand::Rng::with_seed(self.seed),
            findings: Findings::default(),
        });
        thread::scope(|scope| {
            for runner in runners {
                scope.spawn(|| self.work(runner, || progress.lock().unwrap()));
            }
        });
        self.bar.finish_and_clear();
        progress.into_inner().unwrap().findings
    }

    fn work<'p>(&self, runner: &mut CaseRunner, progress: impl Fn() -> MutexGuard<'p, Progress>) {
        loop {
            let Some((run, seed, magnitude)) = self.next_run(&mut progress()) else { return };
            let started = Instant::now();
            let (input, drawn) = self.generate(runner, run, seed, magnitude);
            if input.as_ref().is_ok_and(|input| !self.could_matter(input, &progress().findings)) {
                continue;
            }
            let generating = started.elapsed();
            let trial = input.map_or_else(Trial::with_no_input, |input| Trial::of(runner, input));
            self.bar.inc(1);
            if trial.result.verdict == Verdict::Accepted {
                let answering = runner.log.brute_force_time;
                let times = [generating, answering, started.elapsed() - generating - answering];
                progress().findings.add_pass(&trial.input, drawn, times);
            } else {
                self.add_failure(&mut progress(), Failure { run, trial, drawn }, magnitude);
            }
        }
    }

    fn generate(
        &self,
        runner: &mut CaseRunner,
        run: u32,
        seed: u64,
        magnitude: Magnitude,
    ) -> (Result<Vec<u8>>, Option<Drawn>) {
        match self.generator {
            Generator::Function(generate) => {
                match generate::from_function(generate, self.timeout, Draw::random(seed, magnitude))
                {
                    Ok(drawn) => (Ok(drawn.text.clone().into_bytes()), Some(drawn)),
                    Err(rejection) => (Err(rejection), None),
                }
            }
            Generator::Program(program) => {
                let seed = self.seed.wrapping_add(run.into());
                (generate::from_program(runner, program, seed), None)
            }
        }
    }

    fn next_run(&self, progress: &mut Progress) -> Option<(u32, u64, Magnitude)> {
        loop {
            let run = progress.next;
            let is_late = progress.deadline.is_some_and(|deadline| Instant::now() > deadline);
            let has_failure = progress.findings.failure.is_some();
            if run >= progress.end || (is_late && (run >= FIRST_ROUND || has_failure)) {
                return None;
            }
            progress.next += 1;
            let seed = progress.seeds.u64(..);
            let magnitude = schedule::magnitude(run % self.planned, self.planned);
            if magnitude.growth < progress.ceiling {
                return Some((run, seed, magnitude));
            }
        }
    }

    /// Once a generator program has found a fault, only a smaller input is worth judging.
    fn could_matter(&self, input: &[u8], findings: &Findings) -> bool {
        let known = findings.failure.as_ref().filter(|known| known.is_the_solutions());
        matches!(self.generator, Generator::Function(_))
            || known.is_none_or(|known| input.len() < known.trial.input.len())
    }

    /// Decides how the stress run goes on after a failure, and keeps the one most worth reporting.
    fn add_failure(&self, progress: &mut Progress, failure: Failure, magnitude: Magnitude) {
        let known = progress.findings.failure.take();
        match self.generator {
            // Smaller inputs may yet show a fault of the solution.
            Generator::Function(_) if failure.is_slow_brute_force() && failure.run > 1 => {
                progress.ceiling = progress.ceiling.min(0.7 * magnitude.growth);
            }
            // The search for a smaller input is under way, and has its deadline.
            Generator::Program(_) if known.as_ref().is_some_and(Failure::is_the_solutions) => {}
            // A program's input cannot be shrunk, so more seeds are tried.
            Generator::Program(_) if failure.is_the_solutions() => {
                progress.end = u32::MAX;
                progress.deadline = Some(Instant::now() + SEARCH_FOR_SMALLER);
            }
            _ => progress.end = 0,
        }
        progress.findings.failure = known.into_iter().chain([failure]).min_by_key(Failure::rank);
    }
}

impl Findings {
    fn add_pass(&mut self, input: &[u8], drawn: Option<Drawn>, times: [Duration; 3]) {
        self.times.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        self.distinct.insert(hasher.finish());
        self.passed += 1;
        self.largest_bytes = self.largest_bytes.max(input.len());
        self.largest_number = self.largest_number.max(drawn.map(|drawn| drawn.largest));
    }
}
