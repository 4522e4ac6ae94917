//! The verdict of one case.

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
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::NotJudged)
    }

    /// Whether it is a failure, and by no fault of the spec.
    pub(crate) fn blames_the_solution(self) -> bool {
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
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
    /// Whether later cases would only waste time in the same way.
    pub(crate) is_final: bool,
    /// Whether a program or function of the spec's ran out of time.
    pub(crate) is_hang: bool,
    pub(crate) read_to: Box<ReadTo>,
}

/// Where a token or line starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub line: u64,
    pub offset: u64,
}

/// The last thing that a checker read of each file before it rejected, if it read any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadTo {
    pub input: Option<Position>,
    pub output: Option<Position>,
    pub answer: Option<Position>,
}

impl Rejection {
    /// The solution is wrong: WA.
    pub fn wrong(reason: impl Display) -> Self {
        Self::new(Verdict::WrongAnswer, reason)
    }

    /// The spec or a case file is wrong: FAIL.
    pub fn fail(reason: impl Display) -> Self {
        Self::new(Verdict::Fail, reason)
    }

    pub(crate) fn new(verdict: Verdict, reason: impl Display) -> Self {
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

    pub(crate) fn no_answer() -> Self {
        Self::new(Verdict::NotJudged, "this input has no answer")
    }

    pub(crate) fn hang(role: &str, timeout: std::time::Duration) -> Self {
        Rejection {
            is_hang: true,
            ..Self::fatal(format!("the {role} did not finish within {timeout:?}"))
        }
    }

    /// A FAIL that every later case would repeat.
    pub(crate) fn fatal(reason: impl Display) -> Self {
        Rejection { is_final: true, ..Self::fail(reason) }
    }
}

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
