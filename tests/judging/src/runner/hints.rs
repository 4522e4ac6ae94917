//! The likely cause of a failure, and the line that fixes it.

use super::state::CaseRunner;
use judge::helper::{Checker, Verdict, tokens};
use judge::{Compare, Comparison};
use std::fs;
use std::path::Path;

/// Larger outputs are not read a second time.
const LARGEST_BYTES: u64 = 16 << 20;
/// The tolerances that statements give, the usual one first.
const TOLERANCES: [f64; 3] = [1e-6, 1e-4, 1e-3];

pub fn likely_cause(runner: &CaseRunner, verdict: Verdict) -> Option<String> {
    match verdict {
        Verdict::WrongAnswer if runner.context.judge.spec.interactor.is_none() => {
            near_miss(runner).or_else(|| unread_input(runner))
        }
        Verdict::TimeLimit if runner.log.is_noisy() => Some(format!(
            "hint: the solution wrote {} to stderr, which is slow; remove `dbg!` and `eprintln!`",
            indicatif::HumanBytes(runner.log.stderr_bytes)
        )),
        _ => None,
    }
}

fn near_miss(runner: &CaseRunner) -> Option<String> {
    let Checker::BuiltIn(how) = runner.context.judge.checker() else { return None };
    let (output, answer) = (&runner.files.output, &runner.files.answer);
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
    passes(Compare::AnyCase).then(|| letter_case(&found, &expected))
}

/// To loosen the comparison would leave the submission wrong.
fn letter_case(found: &[u8], expected: &[u8]) -> String {
    let differing = tokens(found).zip(tokens(expected)).find(|(own, right)| own != right);
    let remedy = match differing.map_or(&b""[..], |pair| pair.1) {
        b"Yes" | b"No" => "Write `out.spell_yes_no(\"Yes\", \"No\");` before `out.yes_no`",
        b"yes" | b"no" => "Write `out.spell_yes_no(\"yes\", \"no\");` before `out.yes_no`",
        _ => "Spell it as the answer does",
    };
    format!(
        "hint: only the letter case differs. {remedy}.\nOnly if the statement allows any case, write `.compare(judge::Compare::AnyCase)` before `.run()` in spec.rs."
    )
}

fn unread_input(runner: &CaseRunner) -> Option<String> {
    let line = runner.log.stopped_in_line.filter(|_| runner.log.tests == 0)?;
    let input = read(runner.pass_input())?;
    let mut lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
    let first = String::from_utf8_lossy(lines.next()?);
    let remedy = match first.trim().parse::<u32>() {
        Ok(_) => {
            ". If the first line is a count of tests, call `common::run_cases` in place of `common::run`"
        }
        Err(_) => "",
    };
    Some(format!(
        "hint: the solution stopped reading in line {line} of {}{remedy}",
        1 + lines.count()
    ))
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.metadata()
        .ok()
        .filter(|file| file.len() <= LARGEST_BYTES)
        .and_then(|_| fs::read(path).ok())
}

fn has_other_integer(found: &[u8], expected: &[u8]) -> bool {
    let [found, expected] = [found, expected].map(String::from_utf8_lossy);
    let is_integer =
        |token: &str| token.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit());
    let mut pairs = found.split_whitespace().zip(expected.split_whitespace());
    pairs.any(|(left, right)| left != right && is_integer(left) && is_integer(right))
}
