//! Tries inputs on several cores at once, until one fails.

use super::schedule::{self, FIRST_ROUND};
use super::trial::{self, Trial};
use crate::draw::{Draw, Drawn, Magnitude};
use crate::hooks::Generator;
use crate::runner::CaseRunner;
use crate::verdict::Verdict;
use indicatif::ProgressBar;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// How long a generator program's stress run goes on after a failure, in search of a smaller one.
const SEARCH_FOR_SMALLER: Duration = Duration::from_secs(3);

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
            let Some((run, seed, reach)) = self.next_run(&mut progress()) else { return };
            let (input, drawn) = match self.generator {
                Generator::Function(generate) => {
                    match trial::from_function(generate, self.timeout, Draw::random(seed, reach)) {
                        Ok(drawn) => (Ok(drawn.text.clone().into_bytes()), Some(drawn)),
                        Err(rejection) => (Err(rejection), None),
                    }
                }
                Generator::Program(program) => {
                    let seed = self.seed.wrapping_add(run.into());
                    (trial::from_program(runner, program, self.timeout, seed), None)
                }
            };
            if input.as_ref().is_ok_and(|input| !self.could_matter(input, &progress().findings)) {
                continue;
            }
            let trial = input.map_or_else(Trial::with_no_input, |input| Trial::of(runner, input));
            self.bar.inc(1);
            if trial.result.verdict == Verdict::Accepted {
                progress().findings.add_pass(&trial.input, drawn);
            } else {
                self.add_failure(&mut progress(), Failure { run, trial, drawn }, reach);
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
            let reach = schedule::reach(run % self.planned, self.planned);
            if reach.growth < progress.ceiling {
                return Some((run, seed, reach));
            }
        }
    }

    /// Once a generator program has found a fault, only a smaller input is worth judging.
    fn could_matter(&self, input: &[u8], findings: &Findings) -> bool {
        let known = findings.failure.as_ref().filter(|known| known.is_the_solutions());
        matches!(self.generator, Generator::Function(_))
            || known.is_none_or(|known| input.len() < known.trial.input.len())
    }

    fn add_failure(&self, progress: &mut Progress, failure: Failure, reach: Magnitude) {
        let is_program = matches!(self.generator, Generator::Program(_));
        let is_searching =
            progress.findings.failure.as_ref().is_some_and(Failure::is_the_solutions);
        let result = &failure.trial.result;
        let brute_force_hung = result.is_final && result.usage.is_none() && failure.drawn.is_some();
        if is_program && is_searching {
            // The search has its deadline.
        } else if is_program && failure.is_the_solutions() {
            (progress.end, progress.deadline) =
                (u32::MAX, Some(Instant::now() + SEARCH_FOR_SMALLER));
        } else if brute_force_hung && failure.run > 1 {
            // Smaller inputs may yet show a fault of the solution.
            progress.ceiling = progress.ceiling.min(0.7 * reach.growth);
        } else {
            progress.end = 0;
        }
        let rank = |failure: &Failure| {
            let is_ours = !failure.is_the_solutions();
            (
                is_ours,
                if is_program && !is_ours { failure.trial.input.len() } else { 0 },
                failure.run,
            )
        };
        let known = progress.findings.failure.take();
        progress.findings.failure = known.into_iter().chain([failure]).min_by_key(rank);
    }
}

impl Findings {
    fn add_pass(&mut self, input: &[u8], drawn: Option<Drawn>) {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        self.distinct.insert(hasher.finish());
        self.passed += 1;
        self.largest_bytes = self.largest_bytes.max(input.len());
        self.largest_number = self.largest_number.max(drawn.map(|drawn| drawn.largest));
    }
}
