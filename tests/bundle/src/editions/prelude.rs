//! Adds edition 2021's prelude to code that is checked as edition 2018.

use crate::edits::Edits;
use crate::rustc::{Report, Rustc};
use crate::syntax::{Tokens, items, lex};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::ops::Range;

const PRELUDE: &str = "\nmod lent_prelude { pub use std::convert::{TryFrom, TryInto}; pub use std::iter::FromIterator; }";
const IMPORT: &str = "use crate::lent_prelude::*;";

/// Checks `text` with the prelude in each module within `ranges`. Warnings have the offsets of `text`.
pub fn check_with_2021s(
    rustc: &Rustc,
    text: &str,
    ranges: &[Range<usize>],
    lints: &[&str],
) -> Result<Report> {
    let tokens = lex(text)?;
    let modules = tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "mod");
    let mut ends: Vec<_> =
        modules.filter_map(|module| Some(module.body()?.range.end - 1)).collect();
    ends.retain(|end| ranges.iter().any(|range| range.contains(end)));
    ends.sort_unstable();
    let mut edits = Edits::default();
    ends.iter().for_each(|&end| edits.insert(end, IMPORT));

    let mut report = rustc.check(&[&edits.apply(text), PRELUDE, IMPORT].concat(), lints)?;
    let moved: Vec<_> =
        ends.iter().enumerate().map(|(before, end)| end + before * IMPORT.len()).collect();
    report.warnings.iter_mut().for_each(|warning| move_back(warning, &moved));
    Ok(report)
}

fn move_back(diagnostic: &mut Diagnostic, imports: &[usize]) {
    for offset in
        diagnostic.spans.iter_mut().flat_map(|span| [&mut span.byte_start, &mut span.byte_end])
    {
        *offset -=
            (IMPORT.len() * imports.partition_point(|&start| start < *offset as usize)) as u32;
    }
    diagnostic.children.iter_mut().for_each(|child| move_back(child, imports));
}
