//! The built-in ways to compare an output with an answer.

use crate::helper::wire::wire;
use crate::reader::{Reader, Role};
use crate::text::quoted;
use crate::verdict::{Position, ReadTo, Rejection, Result};
use std::path::Path;

/// A built-in comparison, for [`Spec::compare`](crate::Spec::compare).
#[derive(Clone, Copy, Debug)]
pub enum Compare {
    /// The same tokens, however they are spaced. This is the default.
    Tokens,
    /// The same lines, apart from whitespace at their ends and blank lines at the very end.
    Lines,
    /// The same tokens in any letter case.
    AnyCase,
    /// The same tokens, but numbers may differ by this much, absolutely or relatively. It must be
    /// at least 0 and under 1.
    Floats(f64),
}

/// A comparison that no [`Compare`] describes, built from [`tokens`](Self::tokens).
///
/// ```
/// judge::Comparison::tokens().ignore_ascii_case().absolute_error(1e-4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Comparison {
    unit: Unit,
    case: Case,
    absolute_error: Option<f64>,
    relative_error: Option<f64>,
}

/// The pieces that are compared one by one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Token,
    Line,
    TokenOrWhitespace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    Exact,
    AnyAscii,
    Any,
}

wire!(struct Comparison { unit, case, absolute_error, relative_error });
wire!(enum Unit { 0 Token, 1 Line, 2 TokenOrWhitespace });
wire!(enum Case { 0 Exact, 1 AnyAscii, 2 Any });

impl From<Compare> for Comparison {
    fn from(how: Compare) -> Self {
        let tokens = Comparison::tokens();
        match how {
            Compare::Tokens => tokens,
            Compare::Lines => Comparison { unit: Unit::Line, ..tokens },
            Compare::AnyCase => Comparison { case: Case::Any, ..tokens },
            Compare::Floats(error) => tokens.absolute_error(error).relative_error(error),
        }
    }
}

impl Comparison {
    /// The same tokens, however they are spaced.
    pub const fn tokens() -> Self {
        let (unit, case) = (Unit::Token, Case::Exact);
        Comparison { unit, case, absolute_error: None, relative_error: None }
    }

    /// Takes `A` to `Z` for `a` to `z`.
    pub fn ignore_ascii_case(self) -> Self {
        Comparison { case: Case::AnyAscii, ..self }
    }

    /// Requires the same whitespace before, between and after the tokens.
    pub fn exact_whitespace(self) -> Self {
        Comparison { unit: Unit::TokenOrWhitespace, ..self }
    }

    /// Accepts a number that is this close to the answer.
    pub fn absolute_error(self, error: f64) -> Self {
        Comparison { absolute_error: Some(error), ..self }
    }

    /// Accepts a number that differs from the answer by this fraction of it, which is under 1.
    pub fn relative_error(self, error: f64) -> Self {
        Comparison { relative_error: Some(error), ..self }
    }

    /// Whether numbers may differ.
    pub fn has_tolerance(self) -> bool {
        self.absolute_error.or(self.relative_error).is_some()
    }

    /// Refuses a tolerance under which wrong numbers would pass, or none would.
    pub fn validate(self) -> Result {
        let relative = self.relative_error.filter(|error| !(0.0..1.0).contains(error));
        let absolute = self.absolute_error.filter(|error| !(0.0..f64::INFINITY).contains(error));
        relative.or(absolute).map_or(Ok(()), |error| {
            Err(Rejection::fail(format!(
                "{error:e} is no tolerance: give one from 0 to under 1, such as 1e-6"
            )))
        })
    }

    /// Compares two files.
    pub fn check(self, output: &Path, answer: &Path) -> Result {
        let mut found = Reader::open(Role::Output, output)?;
        let mut expected = Reader::open(Role::Answer, answer)?;
        loop {
            let present = (self.next(&mut found)?, self.next(&mut expected)?);
            if present == (false, false) {
                return Ok(());
            }
            if self.matches(&found.text, &expected.text) {
                continue;
            }
            // A long line is shown from near its first difference.
            let pairs = found.text.iter().zip(&expected.text);
            let alike = pairs.take_while(|(left, right)| left == right).count();
            let starts_letter = |&at: &usize| found.text.get(at).is_none_or(|byte| byte >> 6 != 2);
            let skipped = (0..=alike.saturating_sub(24)).rev().find(starts_letter).unwrap_or(0);
            let name = |reader: &Reader, present| match present {
                true if skipped > 0 => format!("…{}", quoted(&reader.text[skipped..])),
                true => quoted(&reader.text),
                false => "the end".into(),
            };
            let place = |reader: &Reader| {
                Some(Position { offset: reader.start.offset + alike as u64, ..reader.start })
            };
            let rejection = Rejection::wrong(format!(
                "line {}: expected {}, found {}{}",
                found.start.line,
                name(&expected, present.1),
                name(&found, present.0),
                code_points(&expected.text, &found.text).unwrap_or_default(),
            ));
            return Err(rejection.at(ReadTo {
                input: None,
                output: place(&found),
                answer: place(&expected),
            }));
        }
    }

    /// At the end the text is empty, which only a blank line equals.
    fn next(self, reader: &mut Reader) -> Result<bool> {
        match self.unit {
            Unit::Token => reader.next_token(),
            Unit::Line => reader.next_line(),
            Unit::TokenOrWhitespace => reader.next_token_or_whitespace(),
        }
    }

    fn matches(self, found: &[u8], expected: &[u8]) -> bool {
        let lowered = |text| str::from_utf8(text).ok().map(str::to_lowercase);
        found == expected
            || matches!(self.unit, Unit::Line if found.trim_ascii_end() == expected.trim_ascii_end())
            || match self.case {
                Case::Exact => false,
                Case::AnyAscii => found.eq_ignore_ascii_case(expected),
                Case::Any => lowered(found).is_some_and(|found| Some(found) == lowered(expected)),
            }
            || self.is_close(found, expected)
    }

    fn is_close(self, found: &[u8], expected: &[u8]) -> bool {
        let number =
            |text| str::from_utf8(text).ok()?.parse::<f64>().ok().filter(|x| x.is_finite());
        let Some((found, expected)) = number(found).zip(number(expected)) else { return false };
        let errors = [self.absolute_error, self.relative_error.map(|error| error * expected.abs())];
        // This forgives the rounding of a difference of exactly the tolerance.
        let rounding = f64::EPSILON * found.abs().max(expected.abs());
        errors.into_iter().flatten().any(|error| (found - expected).abs() <= error + rounding)
    }
}

/// Tells apart the first letters that differ, where they may look alike, as Latin and Cyrillic C do.
fn code_points(expected: &[u8], found: &[u8]) -> Option<String> {
    let mut pairs = str::from_utf8(expected).ok()?.chars().zip(str::from_utf8(found).ok()?.chars());
    let (expected, found) = pairs.find(|(expected, found)| expected != found)?;
    (!expected.is_ascii() || !found.is_ascii())
        .then(|| format!(" (U+{:04X} against U+{:04X})", expected as u32, found as u32))
}
