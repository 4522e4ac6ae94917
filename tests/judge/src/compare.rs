//! The stock ways to hold an output to an answer.

use crate::excerpt::{around, quoted, section};
use crate::reader::{Reader, Role};
use crate::verdict::{Rejection, Result};
use std::path::Path;

/// A stock comparison, for [`Spec::compare`](crate::Spec::compare).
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

impl Compare {
    /// Refuses a tolerance under which wrong numbers would pass, or none would.
    pub(crate) fn validate(self) -> Result {
        match self {
            Compare::Floats(tolerance) if !(0.0..1.0).contains(&tolerance) => {
                Err(Rejection::fail(format!(
                    "Compare::Floats({tolerance:e}) is no tolerance: give one from 0 to under 1, such as 1e-6"
                )))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check(self, output: &Path, answer: &Path) -> Result {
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
            let place = |path, reader: &Reader| {
                around(path, reader.start.line, reader.start.offset + alike as u64)
            };
            return Err(Rejection::wrong(format!(
                "line {}: expected {}, found {}{}\n{}\n{}",
                found.start.line,
                name(&expected, present.1),
                name(&found, present.0),
                code_points(&expected.text, &found.text).unwrap_or_default(),
                section("output", &place(output, &found)?),
                section("answer", &place(answer, &expected)?),
            )));
        }
    }

    /// At the end the text is empty, which only a blank line equals.
    fn next(self, reader: &mut Reader) -> Result<bool> {
        match self {
            Compare::Lines => reader.next_line(),
            _ => reader.next_token(),
        }
    }

    fn matches(self, found: &[u8], expected: &[u8]) -> bool {
        let lowered = |text| str::from_utf8(text).ok().map(str::to_lowercase);
        let number =
            |text| str::from_utf8(text).ok()?.parse::<f64>().ok().filter(|x| x.is_finite());
        found == expected
            || match self {
                Compare::Tokens => false,
                Compare::Lines => found.trim_ascii_end() == expected.trim_ascii_end(),
                Compare::AnyCase => {
                    lowered(found).is_some_and(|found| Some(found) == lowered(expected))
                }
                Compare::Floats(tolerance) => {
                    number(found).zip(number(expected)).is_some_and(|(found, expected)| {
                        // The last term forgives the rounding of a difference of exactly the tolerance.
                        (found - expected).abs()
                            <= (tolerance + f64::EPSILON) * expected.abs().max(1.0)
                    })
                }
            }
    }
}

/// Tells apart the first letters that differ, where they may look alike, as Latin and Cyrillic C do.
fn code_points(expected: &[u8], found: &[u8]) -> Option<String> {
    let mut pairs = str::from_utf8(expected).ok()?.chars().zip(str::from_utf8(found).ok()?.chars());
    let (expected, found) = pairs.find(|(expected, found)| expected != found)?;
    (!expected.is_ascii() || !found.is_ascii())
        .then(|| format!(" (U+{:04X} against U+{:04X})", expected as u32, found as u32))
}

#[cfg(test)]
mod tests {
    use super::Compare::{self, *};

    fn reason(how: Compare, output: &str, answer: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["output", "answer"].map(|name| folder.path().join(name));
        std::fs::write(&paths[0], output).unwrap();
        std::fs::write(&paths[1], answer).unwrap();
        how.check(&paths[0], &paths[1]).err().map(|rejection| rejection.reason)
    }

    #[test]
    fn each_comparison_forgives_only_what_it_should() {
        for (how, output, answer, accepted) in [
            (Tokens, "\n1\t2 \r\n", "1\n2", true),
            (Tokens, "", "\n", true),
            (Tokens, "1", "1 2", false),
            (Tokens, "1 2", "1", false),
            (Tokens, "01", "1", false),
            (Tokens, "yes", "YES", false),
            (Lines, "a b \r\nc\n\n", "a b\nc", true),
            (Lines, "\na\n", "a\n", false),
            (Lines, " a\n", "a\n", false),
            (Lines, "a\nb\n", "a b\n", false),
            (Lines, "a\n\n\nb", "a\n", false),
            (AnyCase, "Yes ДА", "YES да", true),
            (AnyCase, "yes", "no", false),
            (Floats(1e-6), "0.0000009 x", "0 x", true),
            (Floats(1e-6), "1000000900", "1e9", true),
            (Floats(0.1), "0.4", "0.3", true),
            (Floats(1e-6), "0.0000011", "0", false),
            (Floats(1e-6), "1000001100", "1e9", false),
            (Floats(1e-6), "NaN", "1", false),
            (Floats(1e-6), "inf", "1e308", false),
            (Floats(1e-6), "1", "inf", false),
            (Floats(1e-6), "", "0", false),
        ] {
            assert_eq!(
                reason(how, output, answer).is_none(),
                accepted,
                "{how:?} {output:?} {answer:?}"
            );
        }
    }

    #[test]
    fn a_difference_is_shown_with_its_line_and_neighbours() {
        let expected = "line 3: expected \"5\", found \"6\"\n\
                        output:\n      2 | 2\n  >   3 | 4 6\n      4 | 7\n\
                        answer:\n      2 | 2\n  >   3 | 4 5";
        assert_eq!(reason(Tokens, "1\n2\n4 6\n7\n8\n", "1\n2\n4 5\n").unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_seen_shows_in_a_difference() {
        for (output, shown) in [
            ("C\u{200B}", r#"found "C\u{200b}""#),
            ("\u{FEFF}C", r#"found "\u{feff}C""#),
            ("C\u{FE0F}", r#"found "C\u{fe0f}""#),
            ("C\u{AD}", r#"found "C\u{ad}""#),
            ("C\u{3164}", r#"found "C\u{3164}""#),
            ("\u{421}", "(U+0043 against U+0421)"),
        ] {
            let reason = reason(Tokens, output, "C").unwrap();
            assert!(reason.contains(shown), "{reason}");
        }
    }

    #[test]
    fn a_difference_deep_in_a_long_line_is_in_view() {
        let line = |middle| format!("{0}{middle}{0}", "7 ".repeat(50_000));
        for how in [Tokens, Lines] {
            let reason = reason(how, &line("bad "), &line("good ")).unwrap();
            assert!(
                reason.contains("7 bad 7") && reason.contains("7 good 7") && reason.len() < 500,
                "{reason}"
            );
        }
    }
}
