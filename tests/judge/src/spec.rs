//! How one problem is judged.

use crate::job::{Job, Outcome, Task};
use crate::referee::Referee;
use crate::report::print;
use crate::{Compare, Dialogue, Draw, External, Metadata, Reader, Result, process, stress, suite};
use std::fmt::Display;
use std::io;
use std::sync::Arc;
use std::time::Duration;

type CheckFn = dyn Fn(&mut Reader, &mut Reader, &mut Reader) -> Result + Send + Sync;
pub(crate) type InteractFn = dyn Fn(&mut Reader, &mut Dialogue) -> Result + Send + Sync;
type BruteFn = dyn Fn(&mut Reader) -> Result<String> + Send + Sync;
pub(crate) type GenerateFn = dyn Fn(&mut Draw) -> String + Send + Sync;

pub(crate) enum Checker {
    Stock(Compare),
    Function(Arc<CheckFn>),
    External(External),
}

pub(crate) enum Interactor {
    Function(Arc<InteractFn>),
    External(External),
}

/// A case whose input the spec computes.
pub(crate) struct Computed {
    pub name: String,
    /// Cases of one family may share a row.
    pub family: String,
    pub input: Arc<dyn Fn() -> String + Send + Sync>,
}

/// A problem's checker, extra cases, generator, brute force and interactor, all of them optional.
#[must_use = "a spec does nothing until it is run"]
pub struct Spec {
    pub(crate) checker: Option<Checker>,
    pub(crate) interactor: Option<Interactor>,
    pub(crate) brute_force: Option<Arc<BruteFn>>,
    pub(crate) generator: Option<Arc<GenerateFn>>,
    pub(crate) computed: Vec<Computed>,
    pub(crate) patience: Duration,
}

impl Spec {
    /// A spec that compares tokens on the files in `cases/`. Call it first in `main`.
    #[expect(clippy::new_without_default, reason = "it may take over the process")]
    pub fn new() -> Self {
        process::serve_if_warden();
        Spec {
            checker: None,
            interactor: None,
            brute_force: None,
            generator: None,
            computed: Vec::new(),
            patience: Duration::from_secs(10),
        }
    }

    /// Holds the output to the answer in a stock way.
    pub fn compare(mut self, how: Compare) -> Self {
        self.checker = Some(Checker::Stock(how));
        self
    }

    /// Judges with a function of the input, the output and the answer, in that order.
    ///
    /// Output that it leaves unread is WA. Reading an answer that does not exist leaves the case
    /// not judged.
    pub fn checker(
        mut self,
        check: impl Fn(&mut Reader, &mut Reader, &mut Reader) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.checker = Some(Checker::Function(Arc::new(check)));
        self
    }

    /// Judges with a testlib checker or a Kattis output validator.
    pub fn external_checker(mut self, checker: External) -> Self {
        self.checker = Some(Checker::External(checker));
        self
    }

    /// Talks to the solution with a function that has the case's input to itself.
    pub fn interactor(
        mut self,
        interact: impl Fn(&mut Reader, &mut Dialogue) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.interactor = Some(Interactor::Function(Arc::new(interact)));
        self
    }

    /// Talks to the solution with a testlib interactor or an interactive Kattis validator. A
    /// checker, if the spec has one too, then judges the testlib interactor's log.
    pub fn external_interactor(mut self, interactor: External) -> Self {
        self.interactor = Some(Interactor::External(interactor));
        self
    }

    /// Computes the answer for any input that has none.
    pub fn brute_force(
        mut self,
        solve: impl Fn(&mut Reader) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.brute_force = Some(Arc::new(solve));
        self
    }

    /// Makes inputs for `make stress`. It must take all of its randomness from the [`Draw`].
    pub fn generator(
        mut self,
        generate: impl Fn(&mut Draw) -> String + Send + Sync + 'static,
    ) -> Self {
        self.generator = Some(Arc::new(generate));
        self
    }

    /// Adds a case whose input is computed.
    pub fn case(mut self, name: &str, input: impl Fn() -> String + Send + Sync + 'static) -> Self {
        let (name, family, input) = (name.into(), name.into(), Arc::new(input));
        self.computed.push(Computed { name, family, input });
        self
    }

    /// Adds a case called `name=value` for each value.
    pub fn cases<T: Display + Clone + Send + Sync + 'static>(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = T>,
        input: impl Fn(T) -> String + Send + Sync + 'static,
    ) -> Self {
        let input = Arc::new(input);
        for value in values {
            let input = input.clone();
            self.computed.push(Computed {
                name: format!("{name}={value}"),
                family: name.into(),
                input: Arc::new(move || input(value.clone())),
            });
        }
        self
    }

    /// How long a checker, generator or brute force may take before it is FAIL; 10 s by default.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Does what the process was started for, reports on stdout, and exits.
    pub fn run(self) -> ! {
        let outcome = self.perform().unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            Outcome::Failed
        });
        std::process::exit(outcome as i32)
    }

    fn perform(&self) -> anyhow::Result<Outcome> {
        let job = Job::current()?;
        let metadata = Metadata::read(&job.folder)?;
        if metadata.interactive && self.interactor.is_none() {
            print(format_args!("{}: interactive, so it needs an interactor in spec.rs", job.label));
            return Ok(Outcome::NothingToJudge);
        }
        let referee = || Referee::new(self, &job, &metadata);
        match &job.task {
            Task::Test => suite::run(&mut referee()?),
            Task::Stress { seed, runs, command } => {
                let referees = (0..stress::lanes()).map(|_| referee());
                stress::run(referees.collect::<io::Result<_>>()?, *seed, *runs, command)
            }
        }
    }
}
