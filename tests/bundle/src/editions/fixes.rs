//! The edits that carry code from one edition to another.

use crate::draft::{self, Draft};
use crate::edits::Edits;
use crate::rustc::Report;
use crate::syntax::{Token, Tokens, items};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::BTreeSet;
use std::ops::Range;

/// Syntax that only compilers with edition 2024 are sure to have.
const NEW_SYNTAX: [&str; 3] = ["use<", "unsafe", "expr_2021"];

/// Applies the fixes that rustc is sure of for errors in the library, if there are any. This is what
/// carries code to another edition where only types tell how.
pub fn apply_sure_fixes(draft: &Draft, report: &Report, allows_new_syntax: bool) -> Option<Draft> {
    let (mut edits, mut fixed) = (Edits::default(), BTreeSet::new());
    for spans in report.errors.iter().filter_map(sure_fix) {
        let is_new = |span: &DiagnosticSpan| {
            NEW_SYNTAX.iter().any(|syntax| replacement(span).contains(syntax))
        };
        let is_in_library = |span: &DiagnosticSpan| {
            draft::range(span).is_some_and(|range| range.start >= draft.solution().len())
        };
        // A macro's text is at fault once for each call.
        if spans.iter().all(is_in_library)
            && (allows_new_syntax || !spans.iter().any(is_new))
            && fixed.insert(spans[0].byte_start)
        {
            apply(spans, &mut edits);
        }
    }
    (!edits.is_empty()).then(|| draft.edited(&edits))
}

fn sure_fix(diagnostic: &Diagnostic) -> Option<&[DiagnosticSpan]> {
    let is_sure = |span: &DiagnosticSpan| {
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
    };
    let mut fixes = diagnostic.children.iter().map(|help| &help.spans[..]);
    fixes.find(|spans| !spans.is_empty() && spans.iter().all(is_sure))
}

fn replacement(span: &DiagnosticSpan) -> &str {
    span.suggested_replacement.as_deref().unwrap_or_default()
}

fn apply(spans: &[DiagnosticSpan], edits: &mut Edits) {
    for (span, range) in spans.iter().filter_map(|span| Some((span, draft::range(span)?))) {
        edits.replace(range, replacement(span));
    }
}

/// A place where a migration lint has fired.
pub struct Finding<'a> {
    pub lint: &'a str,
    pub warning: &'a Diagnostic,
    pub place: Range<usize>,
    pub tokens: &'a [Token],
}

impl Finding<'_> {
    /// Whether the two editions can be told apart here by nothing in the bundle. The lint on drop
    /// order takes any generic type to have a destructor, which only the solution could supply.
    pub fn is_harmless(&self, solution: &str) -> bool {
        match self.lint {
            "edition_2024_expr_fragment_specifier" => !self.is_passed_new_expressions(),
            "tail_expr_drop_order" => {
                let has_destructor =
                    |note: &&Diagnostic| note.message.contains("custom destructor");
                self.warning.children.iter().filter(has_destructor).count() < 2
                    && !solution.contains("Drop for")
            }
            _ => false,
        }
    }

    /// Tells whether the place is safe in the newer edition now.
    pub fn keep_older_meaning(&self, edits: &mut Edits) -> bool {
        sure_fix(self.warning).map(|spans| apply(spans, edits)).is_some()
    }

    /// Tells whether the place is safe in the older edition now.
    pub fn keep_newer_meaning(&self, edits: &mut Edits) -> bool {
        match self.lint {
            "array_into_iter" | "boxed_slice_into_iter" => {
                let mut helps = self.warning.children.iter().map(|help| &help.spans);
                let by_value = helps.find(|spans| {
                    spans.iter().any(|span| {
                        replacement(span).contains("IntoIterator::")
                            || span.suggested_replacement.as_deref() == Some("")
                    })
                });
                by_value.map(|spans| apply(spans, edits)).is_some()
            }
            _ => false,
        }
    }

    /// Whether any call of the macro here has an `_` or a `const` block, which only 2024's `expr` matches.
    fn is_passed_new_expressions(&self) -> bool {
        let rows = self.tokens.rows();
        let mut macros =
            rows.iter().flat_map(|row| items(row)).filter(|item| item.keyword == "macro_rules");
        let name = macros
            .find(|item| item.tokens.range().contains(&self.place.start))
            .and_then(|item| item.name());
        let calls = rows.iter().flat_map(|row| {
            (0..row.len())
                .filter(|&at| name.is_some_and(|name| name.text == row.text(at)))
                .filter_map(|at| row.macro_arguments(at))
        });
        calls.flat_map(|arguments| arguments.inner.rows()).any(|row| {
            (0..row.len()).any(|at| {
                let stands_alone = matches!(row.before(at), "" | "," | ";" | "=>")
                    && matches!(row.text(at + 1), "" | "," | ";" | "=>");
                (row.text(at) == "_" && stands_alone)
                    || (row.text(at) == "const" && row.text(at + 1) == "{")
            })
        })
    }
}

/// Where macros are defined.
pub fn macro_ranges(tokens: &[Token]) -> Vec<Range<usize>> {
    let all = tokens.rows().into_iter().flat_map(items);
    all.filter(|item| item.keyword == "macro_rules").map(|item| item.tokens.range()).collect()
}
