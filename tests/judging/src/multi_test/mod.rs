//! Finds which test failed, in an input that holds many.
//!
//! A solution that uses `common::run_cases` can log where each test starts, in its input and in its
//! output. That takes time, so it does so in a second run, and only after a failure.

mod answers;
mod isolate;
mod split;

pub use split::{QUICKLY, Split};

use crate::excerpt::{self, section};
use crate::rows::CaseResult;
use crate::runner::{CaseRunner, places, shown_or_kept};
use judge::helper::{ReadTo, Verdict};
use std::io;

/// For `CASE=`, a file with more lines than this is named, since the test is what matters.
const MOST_SHOWN_LINES: usize = 40;

/// Has the report of the failure that `runner` has just judged show the failing test, if there is one.
pub fn explain(runner: &CaseRunner, name: &str, result: &mut CaseResult) {
    let mut split = match Split::of(runner, result) {
        Ok(split) => split,
        Err(remark) => return result.remarks.extend(remark),
    };
    let (test, mut answer) = (split.failing, None);
    // A time limit is not worth a third wait.
    if result.verdict != Verdict::TimeLimit && !split.is_misread {
        let alone = split.trial(&[test]);
        match alone.result.verdict {
            // A kill for memory comes some time after its cause.
            verdict if result.verdict == Verdict::MemoryLimit && verdict != result.verdict => return,
            Verdict::NotJudged if result.verdict == Verdict::WrongAnswer => split.remarks.extend(
                (test > 0).then(|| "the first difference is in this test, but an earlier one may have printed too few or too many lines".into()),
            ),
            Verdict::Accepted | Verdict::NotJudged if test > 0 && split.remarks.is_empty() => {
                split.remarks.push("this test passes alone, so state from an earlier test is the likely cause".into());
            }
            _ => {}
        }
        answer = alone.answer;
    }
    if let Ok(excerpts) = excerpts(runner, &split, answer, name, result.read_to) {
        result.reason = format!("test {} of {}: {}", test + 1, split.log.count, result.reason);
        result.excerpts = excerpts;
        result.remarks.splice(..0, split.remarks);
    }
}

fn excerpts(
    runner: &CaseRunner,
    split: &Split,
    answer_alone: Option<Vec<u8>>,
    name: &str,
    read_to: ReadTo,
) -> io::Result<Vec<String>> {
    let test = split.failing;
    let input_title = if split.is_unfinished { "input, as far as it was read" } else { "input" };
    let output_title =
        if split.log.boundaries.len() > test + 1 { "output" } else { "output so far" };
    let mut parts =
        vec![(input_title, &split.tests[test][..]), (output_title, split.output_of(test))];
    let answer = split.answer.as_deref().unwrap_or_default();
    let own_answer =
        split.answer_parts.range(test).map(|range| &answer[range]).or(answer_alone.as_deref());
    parts.extend(own_answer.map(|own| ("answer", own)));

    let first_lines =
        |title, text: &[u8]| section(title, &excerpt::first_lines(text, text.len() as u64));
    let mut excerpts = Vec::new();
    for &(title, text) in &parts {
        excerpts.push(match runner.context.shows_whole() {
            true => shown_or_kept(runner, &format!("{name}.test"), title, text, usize::MAX)?,
            false => first_lines(title, text),
        });
    }
    let onward = split.answer_parts.start(test).filter(|_| own_answer.is_none());
    excerpts.extend(onward.map(|start| first_lines("answer, from this test on", &answer[start..])));
    if runner.context.shows_whole() {
        let files = [
            ("whole input", Some(&split.input)),
            ("whole output", Some(&split.output)),
            ("whole answer", split.answer.as_ref()),
        ];
        for (title, text) in files.into_iter().filter_map(|(title, text)| Some((title, text?))) {
            excerpts.push(shown_or_kept(runner, name, title, text, MOST_SHOWN_LINES)?);
        }
    } else if read_to.output.is_some() && !excerpt::fits(parts[1].1) {
        // The difference itself may be out of view.
        excerpts.splice(1.., places(runner, ReadTo { input: None, ..read_to })?);
    }
    Ok(excerpts)
}
