//! Tries inputs on several cores at once, until one fails.

use super::schedule::{self, Extent, FIRST_ROUND};
use crate::generate;
use crate::multi_test::QUICKLY;
use crate::programs::Generator;
use crate::report;
use crate::runner::{AnswerSource, CaseRunner, Trial};
use crate::validator::Validator;
use indicatif::ProgressBar;
use judge::Result;
use judge::helper::{Magnitude, Randomness, Verdict};
use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

/// How long a generator program's stress run goes on after a failure, in search of a smaller one.
const SEARCH_FOR_SMALLER: Duration = Duration::from_secs(3);

/// A brute force that takes this much longer than at its fastest gets no input that is further beyond the small ones. In the
/// first runs, which reach each size once, it has four times as long.
const QUICK: Duration = Duration::from_millis(100);
const FIRST_RUNS: u32 = 200;

/// The parts of a run.
pub const STAGES: [&str; 3] = ["the generator", "the brute force", "the solution and its check"];

/// The runs of one stress test, which the runners take in order.
pub struct Search<'a> {
    pub generator: &'a Generator<'a>,
    pub validator: &'a Validator,
    pub seed: u64,
    pub planned: u32,
    pub time_budget: Option<Duration>,
}

/// What a stress run has come to.
#[derive(Default)]
pub struct Findings {
    pub accepted: u32,
    /// Inputs that ran within the limits, and had no answer.
    pub unchecked: u32,
    /// Inputs that the validator rejected, and why it did so last.
    pub rejected: u32,
    pub last_objection: String,
    /// How many tests the inputs that passed had, where the solution says.
    pub tests: usize,
    /// Hashes of the inputs that passed.
    pub distinct: HashSet<u64>,
    pub largest_bytes: usize,
    /// The greatest magnitude that a spec's generator drew.
    pub largest_number: Option<u128>,
    /// The least extents of a format's inputs that were given up.
    pub limits: Vec<Extent>,
    /// Outputs that were not the answer, in a problem with several.
    pub differing: u32,
    pub is_out_of_time: bool,
    pub failure: Option<Failure>,
    /// By the clock.
    pub time: Duration,
    /// The time spent in each of the [`STAGES`].
    pub times: [Duration; 3],
}

/// A run that failed.
pub struct Failure {
    pub run: u32,
    pub trial: Trial,
    /// How a spec's generator makes its input again.
    pub randomness: Randomness,
}

/// What decides one input.
#[derive(Clone, Copy)]
struct InputPlan {
    index: u32,
    seed: u64,
    magnitude: Magnitude,
    extent: Extent,
}

/// How far a search has come.
pub struct Progress {
    next: u32,
    /// The run before which the stress run ends.
    end: u32,
    deadline: Option<Instant>,
    /// Runs that would grow this far are passed over, since the brute force cannot follow.
    ceiling: f64,
    fastest_answer: Duration,
    seeds: fastrand::Rng,
    pub findings: Findings,
}

impl Search<'_> {
    /// Before the first run.
    pub fn start(&self) -> Progress {
        Progress {
            next: 0,
            end: 0,
            deadline: None,
            ceiling: f64::INFINITY,
            fastest_answer: Duration::MAX,
            seeds: fastrand::Rng::with_seed(self.seed),
            findings: Findings::default(),
        }
    }

    /// Goes on until run `end`. Every run that has started is finished, so the first failure is the same
    /// on any number of cores.
    pub fn run(&self, runners: &mut [CaseRunner], progress: &mut Progress, end: u32) {
        let (started, label) = (Instant::now(), &runners[0].context.submission.label);
        let bar = report::progress(label, self.planned.into()).with_position(progress.next.into());
        progress.end = end.min(self.planned);
        progress.deadline =
            self.time_budget.map(|budget| started + budget.saturating_sub(progress.findings.time));
        let shared = Mutex::new(&mut *progress);
        thread::scope(|scope| {
            for runner in runners {
                scope.spawn(|| self.work(runner, &bar, &shared));
            }
        });
        bar.finish_and_clear();
        progress.findings.time += started.elapsed();
    }

    fn work(&self, runner: &mut CaseRunner, bar: &ProgressBar, shared: &Mutex<&mut Progress>) {
        let progress = || shared.lock().unwrap();
        // The sizes of a format's inputs are not the user's choice, so a slow brute force is no fault.
        let is_format = matches!(self.generator, Generator::Format(_));
        let source = if is_format { QUICKLY } else { AnswerSource::BruteForce };
        loop {
            let Some(run) = self.next_run(&mut progress(), self.validator.exists()) else {
                return;
            };
            let started = Instant::now();
            let (input, largest_number) = self.generate(runner, run);
            let is_far = is_format && run.extent.is_far();
            // A format may allow more than can be made.
            if is_far && input.is_err() {
                continue;
            }
            if input.as_ref().is_ok_and(|input| !self.could_matter(input, &progress().findings)) {
                continue;
            }
            bar.inc(1);
            let input = match input
                .and_then(|input| Ok((self.validator.objection(&runner.launcher, &input)?, input)))
            {
                Ok((Some(objection), _)) => {
                    let findings = &mut progress().findings;
                    (findings.rejected, findings.last_objection) =
                        (findings.rejected + 1, objection);
                    continue;
                }
                other => other.map(|(_, input)| input),
            };
            let (generating, has_input) = (started.elapsed(), input.is_ok());
            let mut trial = input
                .map_or_else(Trial::with_no_input, |input| Trial::of(runner, input, None, source));
            let has_crashed = is_far && trial.result.usage.is_none();
            let answering = runner.log.brute_force_time;
            let quick = progress().fastest_answer(answering)
                + QUICK * if run.index < FIRST_RUNS { 4 } else { 1 };
            let is_slow =
                runner.log.is_brute_force_slow || (is_far && answering.max(generating) > quick);
            if is_format && has_input && (is_slow || has_crashed) {
                progress().findings.add_limit(run.extent.blamed());
                if has_crashed {
                    continue;
                }
            }
            if trial.result.verdict.is_failure() {
                if has_input && !trial.is_the_solutions() {
                    trial.result = runner.with_evidence("stress", trial.result);
                }
                self.add_failure(
                    &mut progress(),
                    Failure { run: run.index, trial, randomness: run.randomness() },
                    run.magnitude,
                );
            } else {
                let times = [generating, answering, started.elapsed() - generating - answering];
                progress().findings.add_pass(&trial, runner.log.tests, largest_number, times);
            }
        }
    }

    /// With the input comes the greatest number that a spec's generator drew.
    fn generate(&self, runner: &CaseRunner, run: InputPlan) -> (Result<Vec<u8>>, Option<u128>) {
        let (judge, file) = (runner.context.judge, runner.next_input());
        let largest = match self.generator {
            Generator::Format(format) => {
                return (
                    generate::from_format(judge, format, run.extent.plan(), run.seed)
                        .map(|it| it.text),
                    None,
                );
            }
            Generator::Function => generate::from_function(judge, run.randomness(), file, false)
                .map(|it| Some(it.largest)),
            program => {
                let seed = self.seed.wrapping_add(run.index.into());
                generate::write_seed(judge, &runner.launcher, program, seed, file).map(|()| None)
            }
        };
        match largest {
            Ok(largest) => (fs::read(file).map_err(Into::into), largest),
            Err(rejection) => (Err(rejection), None),
        }
    }

    fn next_run(&self, progress: &mut Progress, has_validator: bool) -> Option<InputPlan> {
        loop {
            let index = progress.next;
            let is_late = progress.deadline.is_some_and(|deadline| Instant::now() > deadline);
            if index >= progress.end {
                return None;
            } else if is_late && (index >= FIRST_ROUND || progress.findings.failure.is_some()) {
                progress.findings.is_out_of_time = true;
                return None;
            }
            progress.next += 1;
            let magnitude = schedule::magnitude(index % self.planned, self.planned);
            let format =
                if let Generator::Format(format) = self.generator { Some(format) } else { None };
            let greatest = format.map_or(0, |format| format.greatest_size());
            let extent = schedule::extent(index, magnitude, greatest, has_validator);
            let run = InputPlan { index, seed: progress.seeds.u64(..), magnitude, extent };
            let is_left_out = progress.findings.limits.iter().any(|&limit| extent.is_beyond(limit));
            if magnitude.growth < progress.ceiling && !is_left_out {
                return Some(run);
            }
        }
    }

    /// Once a generator program has found a fault, only a smaller input is worth judging.
    fn could_matter(&self, input: &[u8], findings: &Findings) -> bool {
        let known = findings.failure.as_ref().filter(|known| known.trial.is_the_solutions());
        !matches!(self.generator, Generator::Program(_))
            || known.is_none_or(|known| input.len() < known.trial.input.len())
    }

    /// Decides how the stress run goes on after a failure, and keeps the one most worth reporting.
    fn add_failure(&self, progress: &mut Progress, failure: Failure, magnitude: Magnitude) {
        let (known, result) = (progress.findings.failure.take(), &failure.trial.result);
        let is_slow_brute_force = result.is_final && result.usage.is_none();
        match self.generator {
            // Smaller inputs may yet show a fault of the solution.
            Generator::Function if is_slow_brute_force && failure.run > 1 => {
                progress.ceiling = progress.ceiling.min(0.7 * magnitude.growth);
            }
            // The search for a smaller input is under way, and has its deadline.
            Generator::Program(_)
                if known.as_ref().is_some_and(|known| known.trial.is_the_solutions()) => {}
            // A program's input cannot be shrunk, so more seeds are tried.
            Generator::Program(_) if failure.trial.is_the_solutions() => {
                progress.end = u32::MAX;
                progress.deadline = Some(Instant::now() + SEARCH_FOR_SMALLER);
            }
            _ => progress.end = 0,
        }
        // The solution's faults come first, then the smallest input that cannot be shrunk, then the
        // earliest run.
        let rank = |Failure { run, trial, .. }: &Failure| {
            let size_matters =
                trial.is_the_solutions() && matches!(self.generator, Generator::Program(_));
            (!trial.is_the_solutions(), if size_matters { trial.input.len() } else { 0 }, *run)
        };
        progress.findings.failure = known.into_iter().chain([failure]).min_by_key(rank);
    }
}

impl InputPlan {
    fn randomness(self) -> Randomness {
        Randomness::Seeded { seed: self.seed, reach: self.magnitude }
    }
}

impl Progress {
    /// The least time that the brute force has taken, which is that to start it.
    fn fastest_answer(&mut self, time: Duration) -> Duration {
        if !time.is_zero() {
            self.fastest_answer = self.fastest_answer.min(time);
        }
        self.fastest_answer.min(time)
    }
}

impl Findings {
    fn add_limit(&mut self, limit: Extent) {
        if !self.limits.iter().any(|&known| limit.is_beyond(known)) {
            self.limits.retain(|known| !known.is_beyond(limit));
            self.limits.push(limit);
        }
    }

    fn add_pass(
        &mut self,
        trial: &Trial,
        tests: usize,
        largest_number: Option<u128>,
        times: [Duration; 3],
    ) {
        self.times.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        let mut hasher = DefaultHasher::new();
        trial.input.hash(&mut hasher);
        self.distinct.insert(hasher.finish());
        self.differing += u32::from(trial.result.differs);
        match trial.result.verdict {
            Verdict::Accepted => self.accepted += 1,
            _ => self.unchecked += 1,
        }
        self.tests += tests;
        self.largest_bytes = self.largest_bytes.max(trial.input.len());
        self.largest_number = self.largest_number.max(largest_number);
    }
}
