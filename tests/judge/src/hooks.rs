//! What a spec describes: plain data and functions.

use crate::compare::Comparison;
use crate::dialogue::Dialogue;
use crate::draw::Draw;
use crate::reader::Reader;
use crate::verdict::Result;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What an accepted output earned, if the problem has points.
pub type Points = Option<f64>;

pub type CheckFn = dyn Fn(&mut Reader, &mut Reader, &mut Reader) -> Result<Points> + Send + Sync;
pub type InteractFn = dyn Fn(&mut Reader, &mut Dialogue) -> Result + Send + Sync;
pub type NextPassFn = dyn Fn(&mut Reader, &mut Reader) -> Result<String> + Send + Sync;
pub type BruteFn = dyn Fn(&mut Reader) -> Result<String> + Send + Sync;
pub type GenerateFn = dyn Fn(&mut Draw) -> String + Send + Sync;

/// A program, by its protocol and its path from the problem's folder. It is an executable, or a
/// Rust, C++, C or Python source, or a folder of sources or with `build` and `run` scripts.
#[derive(Clone, Copy, Debug)]
pub enum External {
    /// A testlib checker or interactor: exit code 0 is AC, 7 is points, and 1, 2, 4 and 8 are WA.
    Testlib(&'static str),
    /// A Kattis output validator: exit code 42 is AC, 43 is WA.
    Kattis(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Testlib,
    Kattis,
    /// The official tools of a heuristic contest. The program is the folder of their executables.
    ContestTools,
}

/// An external checker or interactor.
pub struct ExternalProgram {
    pub protocol: Protocol,
    pub program: PathBuf,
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

pub enum Checker {
    BuiltIn(Comparison),
    Function(Arc<CheckFn>),
    External(ExternalProgram),
}

pub enum Interactor {
    Function(Arc<InteractFn>),
    External(ExternalProgram),
}

pub enum BruteForce {
    Function(Arc<BruteFn>),
    Program(PathBuf),
}

pub enum Generator {
    Function(Arc<GenerateFn>),
    Program(PathBuf),
    Format(input_format::Format),
}

/// A case whose input the spec computes.
pub struct Computed {
    pub name: String,
    /// Cases of one family may share a row.
    pub family: String,
    pub input: Arc<dyn Fn() -> String + Send + Sync>,
}

pub struct Hooks {
    pub checker: Option<Checker>,
    pub interactor: Option<Interactor>,
    pub next_passes: Vec<Arc<NextPassFn>>,
    pub checker_flags: Vec<String>,
    pub brute_force: Option<BruteForce>,
    pub generator: Option<Generator>,
    /// A program that accepts or rejects an input.
    pub input_validator: Option<PathBuf>,
    /// What the folder of a contest's official tools offers.
    pub contest_tools: Option<files::ContestTools>,
    pub computed: Vec<Computed>,
    pub timeout: Duration,
    /// Whether the checker is a function that gives points.
    pub has_scorer: bool,
}

impl Default for Hooks {
    fn default() -> Self {
        Hooks {
            checker: None,
            interactor: None,
            next_passes: Vec::new(),
            checker_flags: Vec::new(),
            brute_force: None,
            generator: None,
            input_validator: None,
            contest_tools: None,
            computed: Vec::new(),
            timeout: Duration::from_secs(10),
            has_scorer: false,
        }
    }
}

impl Hooks {
    /// The checker or the interactor, if it is a program with this protocol.
    pub fn external(&self, protocol: Protocol) -> Option<&ExternalProgram> {
        match (&self.checker, &self.interactor) {
            (Some(Checker::External(it)), _) | (_, Some(Interactor::External(it)))
                if it.protocol == protocol =>
            {
                Some(it)
            }
            _ => None,
        }
    }

    pub fn checker(&self) -> &Checker {
        self.checker.as_ref().unwrap_or(&const { Checker::BuiltIn(Comparison::tokens()) })
    }
}
