//! Prunes the library part with the compiler's help, until it builds and holds nothing unused.

use crate::edits::Edits;
use crate::flatten::Flat;
use crate::layout::format;
use crate::prune::{Hints, RARE_PRIMITIVES, prune};
use crate::rustc::{self, Report};
use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::ops::Range;

/// What judges compile a paste as.
const EDITIONS: [&str; 2] = ["2021", "2024"];
/// One fix or removal may bring the next to light, but not for long.
const ROUNDS: usize = 4;

/// A formatted library part, and what the compiler said of it below the solution.
struct Checked {
    library: String,
    report: Report,
}

/// Gives the formatted library part, and any warnings about it.
pub fn settle(flat: &Flat, edition: &str) -> Result<(String, Vec<String>)> {
    let by_names = format(flat, &prune(flat, &flat.library, &Hints::default())?)?;
    let mut best = mend(flat, by_names, edition)?;
    let mut warnings = Vec::new();
    if best.report.errors.is_empty() {
        best = trim(flat, best, edition)?;
    } else {
        // Macros can build names that no one mentions, and the whole library has them all.
        let whole = mend(flat, format(flat, &flat.library)?, edition)?;
        if !whole.report.errors.is_empty() {
            bail!("the paste does not compile:\n{}", best.report.rendered_errors());
        }
        let cause = &best.report.errors[0].message;
        warnings.push(format!("the libraries are pasted whole, since pruning them gave: {cause}"));
        best = whole;
    }

    let mut library = best.library;
    for other in EDITIONS.into_iter().filter(|&other| other != edition) {
        let mended = mend(flat, library.clone(), other)?;
        if let Some(error) = mended.report.errors.first() {
            let is_ours = error.spans.iter().all(|span| within_library(flat, span).is_some());
            let culprit = if is_ours { "a library" } else { "the solution" };
            warnings.push(format!(
                "{culprit} builds as edition {edition}, but not as {other}: {}",
                error.message
            ));
        }
        if mended.library != library && check(flat, &mended.library, edition)?.errors.is_empty() {
            library = mended.library;
        }
    }
    Ok((library, warnings))
}

fn check(flat: &Flat, library: &str, edition: &str) -> Result<Report> {
    rustc::check(&(flat.solution.clone() + library), edition)
}

/// Applies the fixes that rustc is sure of, for errors in the library part. This is what carries
/// code from one edition to another where only types tell how.
fn mend(flat: &Flat, mut library: String, edition: &str) -> Result<Checked> {
    let mut report = check(flat, &library, edition)?;
    for _ in 0..ROUNDS {
        let mut edits = Edits::default();
        let mut fixed = Vec::new();
        for span in report.errors.iter().flat_map(sure_fix) {
            // A macro's text is at fault once for each call.
            if let Some(range) = within_library(flat, span).filter(|range| !fixed.contains(range)) {
                fixed.push(range.clone());
                edits.replace(range, span.suggested_replacement.clone().unwrap_or_default());
            }
        }
        if edits.is_empty() {
            break;
        }
        library = edits.apply(&library);
        report = check(flat, &library, edition)?;
    }
    Ok(Checked { library, report })
}

fn sure_fix(error: &Diagnostic) -> &[DiagnosticSpan] {
    let is_sure = |span: &DiagnosticSpan| {
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
    };
    let mut fixes = error.children.iter().map(|help| &help.spans[..]);
    fixes.find(|spans| !spans.is_empty() && spans.iter().all(is_sure)).unwrap_or_default()
}

/// Removes what the compiler calls unused, as long as the rest still builds.
fn trim(flat: &Flat, mut best: Checked, edition: &str) -> Result<Checked> {
    let mut optional_primitives = RARE_PRIMITIVES.to_vec();
    for _ in 0..2 * ROUNDS {
        let is_unused = |warning: &&Diagnostic| {
            warning
                .code
                .as_ref()
                .is_some_and(|lint| matches!(&*lint.code, "dead_code" | "unused_imports"))
        };
        let spans =
            best.report.warnings.iter().filter(is_unused).flat_map(|warning| &warning.spans);
        let unused = spans
            .filter(|span| span.is_primary)
            .filter_map(|span| within_library(flat, span))
            .collect();
        let hints = Hints { unused, optional_primitives: optional_primitives.clone() };
        let library = format(flat, &prune(flat, &best.library, &hints)?)?;
        if library == best.library {
            break;
        }
        let report = check(flat, &library, edition)?;
        if report.errors.is_empty() {
            best = Checked { library, report };
        } else if optional_primitives.is_empty() {
            break;
        } else {
            // A type can be inferred and never written. The errors usually name it.
            let is_named = |primitive: &&str| {
                report.errors.iter().any(|error| error.message.contains(primitive))
            };
            let is_explained = optional_primitives.iter().any(is_named);
            optional_primitives.retain(|primitive| is_explained && !is_named(primitive));
        }
    }
    Ok(best)
}

/// A span's offsets in the library part, if it lies there.
fn within_library(flat: &Flat, span: &DiagnosticSpan) -> Option<Range<usize>> {
    let offset = |byte: u32| (byte as usize).checked_sub(flat.solution.len());
    Some(offset(span.byte_start)?..offset(span.byte_end)?).filter(|_| span.file_name == rustc::FILE)
}
