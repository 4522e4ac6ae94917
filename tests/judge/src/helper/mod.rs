//! What a spec's process and the judge say to each other. Specs need none of this.
//!
//! The judge starts a spec as a *helper*, with [`VARIABLE`] set and a socket for its stdin, so that
//! nothing that it prints can corrupt a message. The helper sends its [`Description`], and then
//! answers each [`Request`] with a `Result`. Inputs and outputs go by path.

pub(crate) mod serve;
pub(crate) mod wire;

pub use crate::draw::{Choices, List, Magnitude, Randomness};
pub use crate::reader::{is_whitespace, tokens};
pub use crate::text::escaped;
pub use crate::transcript::{Recorder, Speaker, Transcript};
pub use crate::verdict::{Position, ReadTo, Verdict};
pub use wire::Wire;

use crate::compare::Comparison;
use crate::verdict::Result;
use std::path::PathBuf;
use std::time::Duration;
use wire::wire;

/// Set for a helper.
pub const VARIABLE: &str = "UPSOLVE_HELPER";
/// The most that a solution may write.
pub const OUTPUT_LIMIT_BYTES: u64 = 256 << 20;

/// What an accepted output earned, if the problem has points.
pub type Points = Option<f64>;

/// All of a spec but the code of its functions.
#[derive(Clone, PartialEq)]
pub struct Description {
    /// What judges an output, if the spec says.
    pub checker: Option<Checker>,
    /// What talks to the solution.
    pub interactor: Option<Interactor>,
    /// How many passes follow the first.
    pub next_passes: usize,
    /// Further arguments for an external checker.
    pub checker_flags: Vec<String>,
    /// Whether it has a function for answers.
    pub has_brute_force: bool,
    /// Whether it has a function for inputs.
    pub has_generator: bool,
    /// The cases whose inputs it computes.
    pub cases: Vec<ComputedCase>,
    /// How long its functions and programs may take.
    pub timeout: Duration,
}

/// What judges an output.
#[derive(Clone, PartialEq)]
pub enum Checker {
    /// A comparison with the answer.
    BuiltIn(Comparison),
    /// A function of the spec's.
    Function,
    /// One that gives points.
    Scorer,
    /// A program.
    External(ExternalProgram),
}

/// What talks to a solution.
#[derive(Clone, PartialEq)]
pub enum Interactor {
    /// A function of the spec's.
    Function,
    /// A program.
    External(ExternalProgram),
}

/// A checker or an interactor that is a program of its own.
#[derive(Clone, PartialEq)]
pub struct ExternalProgram {
    /// How it is called.
    pub protocol: Protocol,
    /// Its path.
    pub program: PathBuf,
}

/// How an external program is called, and gives its verdict.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// As testlib's are.
    Testlib,
    /// As Kattis's output validators are.
    Kattis,
    /// As a heuristic contest's official tools are. The program is their folder.
    ContestTools,
}

/// A case whose input the spec computes.
#[derive(Clone, PartialEq)]
pub struct ComputedCase {
    /// What reports call it.
    pub name: String,
    /// Cases of one family may share a row.
    pub family: String,
}

/// A call of one of the spec's functions.
pub enum Request {
    /// Writes the input of a computed case.
    Case { index: usize, input: PathBuf },
    /// Writes an input from the generator, and gives its [`Choices`]. The lists among those are
    /// empty unless they are wanted.
    Generate { randomness: Randomness, input: PathBuf, wants_choices: bool },
    /// Writes the brute force's answer.
    BruteForce { input: PathBuf, answer: PathBuf },
    /// Gives the checker's [`Points`].
    Check { input: PathBuf, output: PathBuf, answer: Option<PathBuf> },
    /// Gives the input of the pass after the one at `index`, as a `String`.
    NextPass { index: usize, input: PathBuf, output: PathBuf },
    /// Has two answers: the first once both named pipes are open, and then an [`Interaction`].
    Interact { input: PathBuf, queries: PathBuf, replies: PathBuf, keeps_all: bool },
}

/// How a function's talk with a solution went.
pub struct Interaction {
    /// The input of another pass, if it accepts and asks for one.
    pub result: Result<Option<String>>,
    /// What was said.
    pub transcript: Transcript,
    /// Whether it read to the end of the solution's output.
    pub saw_the_end: bool,
}

wire!(struct Description {
    checker, interactor, next_passes, checker_flags, has_brute_force, has_generator, cases, timeout
});
wire!(enum Checker { 0 BuiltIn(how), 1 Function, 2 Scorer, 3 External(program) });
wire!(enum Interactor { 0 Function, 1 External(program) });
wire!(struct ExternalProgram { protocol, program });
wire!(enum Protocol { 0 Testlib, 1 Kattis, 2 ContestTools });
wire!(struct ComputedCase { name, family });
wire!(struct Interaction { result, transcript, saw_the_end });
wire!(enum Request {
    0 Case { index, input },
    1 Generate { randomness, input, wants_choices },
    2 BruteForce { input, answer },
    3 Check { input, output, answer },
    4 NextPass { index, input, output },
    5 Interact { input, queries, replies, keeps_all }
});
