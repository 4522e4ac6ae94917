//! The likely cause of a wrong answer, and the line that fixes it.

use super::state::{CaseRunner, Origin};
use judge::helper::Checker;
use judge::helper::is_whitespace;
use judge::{Compare, Comparison};
use std::fs;
use std::path::Path;

/// Larger outputs are not read a second time.
const LARGEST_BYTES: u64 = 16 << 20;
/// The tolerances that statements give, the usual one first.
const TOLERANCES: [f64; 3] = [1e-6, 1e-4, 1e-3];

pub fn likely_cause(runner: &CaseRunner) -> Option<String> {
    let Checker::BuiltIn(how) = runner.context.judge.checker() else { return None };
    let (output, answer) = (&runner.files.output, &runner.files.answer);
    let read = |path: &Path| {
        path.metadata()
            .ok()
            .filter(|file| file.len() <= LARGEST_BYTES)
            .and_then(|_| fs::read(path).ok())
    };
    let (found, expected) = (read(output)?, read(answer)?);
    let passes = |how: Compare| Comparison::from(how).check(output, answer).is_ok();
    let advise = |cause: &str, line: String| {
        format!(
            "hint: {cause}. If the statement allows that, write this before `.run()` in spec.rs:\n  .compare(judge::Compare::{line})"
        )
    };
    if passes(Compare::Tokens) {
        return None;
    }
    // Large integers that differ slightly are simply wrong.
    let has_fractions = found.contains(&b'.') || expected.contains(&b'.');
    if has_fractions
        && !has_other_integer(&found, &expected)
        && !how.has_tolerance()
        && let Some(tolerance) =
            TOLERANCES.into_iter().find(|&error| passes(Compare::Floats(error)))
    {
        return Some(advise("the numbers differ only slightly", format!("Floats({tolerance:e})")));
    }
    if passes(Compare::AnyCase) {
        return Some(advise("only the letter case differs", "AnyCase".into()));
    }
    (sorted_bytes(&found) == sorted_bytes(&expected) && mixes_in_print(runner)).then(|| {
        "hint: the output is out of order, since `println!` overtakes what `out` has buffered. Write:\n  writeln!(out, …);".into()
    })
}

fn has_other_integer(found: &[u8], expected: &[u8]) -> bool {
    let [found, expected] = [found, expected].map(String::from_utf8_lossy);
    let is_integer =
        |token: &str| token.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit());
    let mut pairs = found.split_whitespace().zip(expected.split_whitespace());
    pairs.any(|(left, right)| left != right && is_integer(left) && is_integer(right))
}

fn sorted_bytes(text: &[u8]) -> Vec<u8> {
    let mut bytes: Vec<_> = text.iter().copied().filter(|&byte| !is_whitespace(byte)).collect();
    bytes.sort_unstable();
    bytes
}

fn mixes_in_print(runner: &CaseRunner) -> bool {
    let source = fs::read_to_string(runner.context.judge.problem.folder.join(workspace::SOLUTION))
        .unwrap_or_default();
    let code = source.lines().filter_map(|line| line.split("//").next());
    let mut words =
        code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '!'));
    runner.context.submission.origin != Origin::Other
        && source.contains("common")
        && words.any(|word| matches!(word, "print!" | "println!"))
}
