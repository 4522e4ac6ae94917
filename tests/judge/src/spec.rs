//! How one problem is judged.

use crate::compare::Comparison;
use crate::dialogue::Dialogue;
use crate::draw::Draw;
use crate::helper::serve::{self, Functions};
use crate::helper::{Checker, ComputedCase, Description, ExternalProgram, Interactor, Protocol};
use crate::reader::Reader;
use crate::verdict::Result;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

/// A problem's checker, extra cases, generator, brute force and interactor, all of them optional.
#[must_use = "a spec does nothing until it is run"]
pub struct Spec {
    description: Description,
    functions: Functions,
}

/// A program, by its protocol and its path from the problem's folder. It is an executable, or a
/// Rust, C++, C or Python source, or a folder of sources or with `build` and `run` scripts.
#[derive(Clone, Copy, Debug)]
pub enum External {
    /// A testlib checker or interactor: exit code 0 is AC, 7 is points, and 1, 2, 4 and 8 are WA.
    Testlib(&'static str),
    /// A Kattis output validator: exit code 42 is AC, 43 is WA.
    Kattis(&'static str),
}

impl From<External> for ExternalProgram {
    fn from(external: External) -> Self {
        let (protocol, path) = match external {
            External::Testlib(path) => (Protocol::Testlib, path),
            External::Kattis(path) => (Protocol::Kattis, path),
        };
        ExternalProgram { protocol, program: path.into() }
    }
}

impl Spec {
    /// A spec that compares tokens on the files in `cases/`. Call it first in `main`.
    #[expect(clippy::new_without_default, reason = "it may take over the process")]
    pub fn new() -> Self {
        serve::connect();
        let description = Description {
            checker: None,
            interactor: None,
            next_passes: 0,
            checker_flags: Vec::new(),
            has_brute_force: false,
            has_generator: false,
            cases: Vec::new(),
            timeout: Duration::from_secs(10),
        };
        Spec { description, functions: Functions::default() }
    }

    /// Compares the output with the answer, by a [`Compare`](crate::Compare) or a [`Comparison`].
    pub fn compare(mut self, how: impl Into<Comparison>) -> Self {
        self.description.checker = Some(Checker::BuiltIn(how.into()));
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
        self.description.checker = Some(Checker::Function);
        self.functions.check = Some(Box::new(move |input, output, answer| {
            check(input, output, answer).map(|()| None)
        }));
        self
    }

    /// Judges as [`checker`](Self::checker) does, with a function that gives the case's points.
    /// No points at all is WA, unless the manifest has an `objective`.
    pub fn scorer(
        mut self,
        score: impl Fn(&mut Reader, &mut Reader, &mut Reader) -> Result<f64> + Send + Sync + 'static,
    ) -> Self {
        self.description.checker = Some(Checker::Scorer);
        self.functions.check =
            Some(Box::new(move |input, output, answer| score(input, output, answer).map(Some)));
        self
    }

    /// Makes inputs and scores outputs with the official tools of an AtCoder Heuristic Contest,
    /// which `make import` has put in `folder`.
    pub fn contest_tools(mut self, folder: &str) -> Self {
        let tools = ExternalProgram { protocol: Protocol::ContestTools, program: folder.into() };
        self.description.checker = Some(Checker::External(tools));
        self
    }

    /// Runs the solution once more, on what this function makes of the case's input and the last
    /// pass's output. The checker gets the case's input and the final output.
    pub fn next_pass(
        mut self,
        relay: impl Fn(&mut Reader, &mut Reader) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.description.next_passes += 1;
        self.functions.next_passes.push(Box::new(relay));
        self
    }

    /// Gives further arguments to a Kattis validator or a testlib checker, such as `"float_tolerance 1e-6"`.
    pub fn validator_flags(mut self, flags: &str) -> Self {
        self.description.checker_flags = flags.split_whitespace().map(String::from).collect();
        self
    }

    /// Judges with a testlib checker or a Kattis output validator.
    pub fn external_checker(mut self, checker: External) -> Self {
        self.description.checker = Some(Checker::External(ExternalProgram::from(checker)));
        self
    }

    /// Talks to the solution with a function that has the case's input to itself.
    pub fn interactor(
        mut self,
        interact: impl Fn(&mut Reader, &mut Dialogue) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.description.interactor = Some(Interactor::Function);
        self.functions.interact = Some(Box::new(interact));
        self
    }

    /// Talks to the solution with a testlib interactor or an interactive Kattis validator. A
    /// checker, if the spec has one too, then judges the testlib interactor's log.
    pub fn external_interactor(mut self, interactor: External) -> Self {
        self.description.interactor = Some(Interactor::External(ExternalProgram::from(interactor)));
        self
    }

    /// Computes the answer for any input that has none.
    pub fn brute_force(
        mut self,
        solve: impl Fn(&mut Reader) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.description.has_brute_force = true;
        self.functions.brute_force = Some(Box::new(solve));
        self
    }

    /// Makes inputs for `make stress` and `make score`. It must take all of its randomness from the [`Draw`].
    pub fn generator(
        mut self,
        generate: impl Fn(&mut Draw) -> String + Send + Sync + 'static,
    ) -> Self {
        self.description.has_generator = true;
        self.functions.generate = Some(Box::new(generate));
        self
    }

    /// Adds a case whose input is computed.
    pub fn case(mut self, name: &str, input: impl Fn() -> String + Send + Sync + 'static) -> Self {
        self.description.cases.push(ComputedCase { name: name.into(), family: name.into() });
        self.functions.cases.push(Box::new(input));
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
            let case = ComputedCase { name: format!("{name}={value}"), family: name.into() };
            self.description.cases.push(case);
            self.functions.cases.push(Box::new(move || input(value.clone())));
        }
        self
    }

    /// How long a checker, generator or brute force may take before it is FAIL; 10 s by default.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.description.timeout = timeout;
        self
    }

    /// Hands the spec to the judge. Call it last in `main`.
    pub fn run(self) -> ! {
        serve::connect().serve(self.description, self.functions)
    }
}
