//! Keeps each library's meaning in a bundle of another edition. The solution is never changed.
//!
//! An older library gets the fixes that rustc's migration lints gave as Cargo built it. Any other
//! fix waits for an error or a difference. The comparison with the crate then judges them all.

mod fixes;
mod if_let;

use crate::draft::{self, Draft};
use crate::edits::Edits;
use crate::flatten::Flat;
use crate::graph::{Crate, Graph};
use crate::ir::compare::Tolerance;
use crate::rustc::{Report, Rustc};
use crate::syntax::{Tokens, items, lex};
use anyhow::Result;
use fixes::{BORROW_ERRORS, apply_sure_fixes, replacement};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

/// Each lint whose first suggestion carries code forward, and the edition that needs it.
pub const LINTS: [(&str, &str); 11] = [
    ("array_into_iter", "2021"),
    ("bare_trait_objects", "2021"),
    ("ellipsis_inclusive_range_patterns", "2021"),
    ("non_fmt_panics", "2021"),
    ("rust_2021_incompatible_closure_captures", "2021"),
    ("rust_2021_prelude_collisions", "2021"),
    ("boxed_slice_into_iter", "2024"),
    ("missing_unsafe_on_extern", "2024"),
    ("rust_2024_incompatible_pat", "2024"),
    ("rust_2024_prelude_collisions", "2024"),
    ("unsafe_attr_outside_unsafe", "2024"),
];
/// Those of them that can carry newer code back, by another suggestion.
pub const BACKWARD_LINTS: [(&str, &str); 2] = [LINTS[0], LINTS[6]];

/// What carries a `file` of a library forward to the bundle's `edition`.
pub fn forward_fixes(krate: &Crate, file: &Path, edition: &str) -> Edits {
    let (mut edits, mut fixed) = (Edits::default(), BTreeSet::new());
    for warning in &krate.warnings {
        let is_needed = |(lint, since): &(&str, &str)| {
            warning.code.as_ref().is_some_and(|it| it.code == *lint)
                && *krate.edition < **since
                && *since <= edition
        };
        let mut helps =
            warning.children.iter().map(|help| &help.spans).filter(|_| LINTS.iter().any(is_needed));
        let is_here = |span: &_| krate.is_in(span, file) && span.suggested_replacement.is_some();
        // A macro's text is reported once for each call.
        if let Some(spans) = helps.find(|spans| !spans.is_empty() && spans.iter().all(is_here))
            && fixed.insert(spans[0].byte_start)
        {
            spans.iter().for_each(|it| {
                edits.replace(it.byte_start as usize..it.byte_end as usize, replacement(it))
            });
        }
    }
    edits
}

/// Carries the drafts of one bundle to its edition.
pub struct Migration<'a> {
    pub graph: &'a Graph,
    pub flat: &'a Flat,
    pub edition: &'a str,
}

impl Migration<'_> {
    /// Whether a change that came with edition `since` lies between a crate and the bundle.
    pub fn crosses(&self, krate: &Crate, since: &str) -> bool {
        (*krate.edition < *since) != (self.edition < since)
    }

    pub fn tolerance(&self) -> Tolerance {
        let crosses = |since| {
            let ids = self.flat.crates.values().map(|it| it.id).chain([0]);
            ids.map(|id| &self.graph.crates[id]).any(|krate| self.crosses(krate, since))
        };
        Tolerance {
            crosses_editions: crosses("2021") || crosses("2024"),
            has_other_captures: crosses("2021"),
        }
    }

    /// Fixes what a report shows, and the `if let`s of the functions at the `differing` lines.
    pub fn fix(
        &self,
        draft: &Draft,
        report: &Report,
        differing: &[usize],
    ) -> Result<Option<Draft>> {
        let libraries: Vec<_> = draft
            .modules()?
            .into_iter()
            .map(|(name, range)| (&self.graph.crates[self.flat.crates[&name].id], range))
            .collect();
        let crossing = |since, at: usize| {
            libraries
                .iter()
                .find(|(krate, range)| range.contains(&at) && self.crosses(krate, since))
                .map(|it| it.0)
        };
        let (tokens, mut edits) = (lex(&draft.0)?, Edits::default());
        for (lint, since) in BACKWARD_LINTS {
            let by_value = report.lint(lint).filter_map(fixes::by_value);
            by_value
                .filter(|spans| crossing(since, spans[0].byte_start as usize).is_some())
                .for_each(|it| fixes::apply(it, &mut edits));
        }

        let borrow_errors = report
            .errors
            .iter()
            .filter(|it| it.code.as_ref().is_some_and(|it| BORROW_ERRORS.contains(&&*it.code)));
        let lines: Vec<_> = borrow_errors
            .flat_map(|it| &it.spans)
            .map(|it| it.line_start)
            .chain(differing.iter().copied())
            .collect();
        let is_suspect =
            |range: &Range<usize>| lines.iter().any(|&line| draft.lines(range).contains(&line));
        let functions = tokens
            .rows()
            .into_iter()
            .flat_map(items)
            .filter(|item| item.keyword == "fn" && !lines.is_empty());
        let mut rewritten = BTreeSet::new();
        for range in functions.map(|function| function.tokens.range()) {
            if let Some(krate) = crossing("2024", range.start).filter(|_| is_suspect(&range)) {
                for found in if_let::with_temporaries(&tokens, &range)
                    .iter()
                    .filter(|it| rewritten.insert(it.start()))
                {
                    found.keep_meaning(&draft.0, *krate.edition >= *"2024", &mut edits);
                }
            }
        }
        match edits.is_empty() {
            true => apply_sure_fixes(draft, report, self.edition >= "2024"),
            false => Ok(Some(draft.edited(&edits))),
        }
    }
}

/// For a judge that is not known: lets the library build as both 2021 and 2024 if it can do so
/// with no new syntax, and else warns.
pub fn fix_for_usual_editions(
    mut draft: Draft,
    rustc: &Rustc,
    warnings: &mut Vec<String>,
) -> Result<Draft> {
    let own = rustc.edition();
    for other in ["2021", "2024"].into_iter().filter(|&other| other != own) {
        let check = |draft: &Draft, edition| rustc.with_edition(edition).check(&draft.0);
        let mut report = check(&draft, other)?;
        while let Some(fixed) = apply_sure_fixes(&draft, &report, false)? {
            let again = check(&fixed, other)?;
            if again.errors.len() >= report.errors.len() || !check(&fixed, own)?.errors.is_empty() {
                break;
            }
            (draft, report) = (fixed, again);
        }
        if let Some(error) = report.errors.first() {
            let mut places = error.spans.iter().filter_map(draft::range);
            let is_library = places.all(|range| range.start >= draft.solution().len());
            let culprit = if is_library { "a library" } else { "the solution" };
            warnings.push(format!(
                "{culprit} builds as edition {own}, but not as {other}: {}",
                error.message
            ));
        }
    }
    Ok(draft)
}
