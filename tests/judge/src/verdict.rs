//! The verdict of one case.

use crate::helper::wire::wire;
use std::fmt::{self, Display};
use std::io::ErrorKind;

/// The result of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// AC.
    Accepted,
    /// WA.
    WrongAnswer,
    /// TLE.
    TimeLimit,
    /// MLE.
    MemoryLimit,
    /// RE: a signal, a panic or any other non-zero exit.
    RuntimeError,
    /// OLE.
    OutputLimit,
    /// CE.
    CompileError,
    /// FAIL: a fault of the checker, generator or case files, never of the solution.
    Fail,
    /// The solution ran well, but there is nothing to hold its output to.
    NotJudged,
}

impl Verdict {
    /// Whether it fails a run.
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::NotJudged)
    }

    /// Whether it is a failure, and by no fault of the spec.
    pub fn blames_the_solution(self) -> bool {
        self.is_failure() && self != Verdict::Fail
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::OutputLimit => "OLE",
            Verdict::CompileError => "CE",
            Verdict::Fail => "FAIL",
            Verdict::NotJudged => "not judged",
        })
    }
}

/// What checkers, interactors and brute forces give.
pub type Result<T = ()> = std::result::Result<T, Rejection>;

/// A verdict other than AC, with its reason.
#[derive(Debug)]
pub struct Rejection {
    /// Never AC.
    pub verdict: Verdict,
    /// What a report says.
    pub reason: String,
    /// Whether later cases would only waste time in the same way.
    pub is_final: bool,
    /// Whether a program or function of the spec's ran out of time.
    pub is_hang: bool,
    /// Where a checker had got to.
    pub read_to: Box<ReadTo>,
}

/// Where a token or line starts.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// From 1.
    pub line: u64,
    /// In bytes.
    pub offset: u64,
}

/// The last thing that a checker read of each file before it rejected, if it read any.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadTo {
    /// In the input.
    pub input: Option<Position>,
    /// In the output.
    pub output: Option<Position>,
    /// In the answer.
    pub answer: Option<Position>,
}

wire!(enum Verdict {
    0 Accepted, 1 WrongAnswer, 2 TimeLimit, 3 MemoryLimit, 4 RuntimeError, 5 OutputLimit,
    6 CompileError, 7 Fail, 8 NotJudged
});
wire!(struct Rejection { verdict, reason, is_final, is_hang, read_to });
wire!(struct Position { line, offset });
wire!(struct ReadTo { input, output, answer });

impl Rejection {
    /// The solution is wrong: WA.
    pub fn wrong(reason: impl Display) -> Self {
        Self::new(Verdict::WrongAnswer, reason)
    }

    /// The spec or a case file is wrong: FAIL.
    pub fn fail(reason: impl Display) -> Self {
        Self::new(Verdict::Fail, reason)
    }

    /// Any verdict. An exceeded limit is final.
    pub fn new(verdict: Verdict, reason: impl Display) -> Self {
        use Verdict::{MemoryLimit, OutputLimit, TimeLimit};
        Rejection {
            verdict,
            reason: reason.to_string(),
            is_final: matches!(verdict, TimeLimit | MemoryLimit | OutputLimit),
            is_hang: false,
            read_to: Box::default(),
        }
    }

    pub(crate) fn at(self, read_to: ReadTo) -> Self {
        Rejection { read_to: Box::new(read_to), ..self }
    }

    /// For an output that there is nothing to hold to.
    pub fn no_answer() -> Self {
        Self::new(Verdict::NotJudged, "this input has no answer")
    }

    /// For a function or a program of the spec's that ran out of time.
    pub fn hang(role: &str, timeout: std::time::Duration) -> Self {
        Rejection {
            is_hang: true,
            ..Self::fatal(format!("the {role} did not finish within {timeout:?}"))
        }
    }

    /// A FAIL that every later case would repeat.
    pub fn fatal(reason: impl Display) -> Self {
        Rejection { is_final: true, ..Self::fail(reason) }
    }
}

impl Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Rejection {}

impl From<std::io::Error> for Rejection {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::fatal(format!(
                "the temporary folder, {}, is full: {error}",
                std::env::temp_dir().display()
            )),
            _ => Self::fail(error),
        }
    }
}

/// Returns WA unless the condition holds. The reason is formatted, or else is the condition's text.
///
/// ```
/// fn level(points: u32, first: u32) -> judge::Result {
///     judge::ensure!(points == first, "team 3 has {points} points, team 1 has {first}");
///     Ok(())
/// }
/// assert!(level(6, 6).is_ok() && level(7, 6).is_err());
/// ```
#[macro_export]
macro_rules! ensure {
    ($condition:expr $(,)?) => {
        $crate::ensure!($condition, "`{}` does not hold ({}:{})", stringify!($condition), file!(), line!());
    };
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Rejection::wrong(format!($($reason)+)));
        }
    };
}
