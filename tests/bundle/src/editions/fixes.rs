//! The edits that carry code from one edition to another.

use crate::draft::{self, Draft};
use crate::edits::Edits;
use crate::rustc::Report;
use crate::syntax::{Kind, Token, Tokens, items, lex};
use anyhow::Result;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::BTreeSet;
use std::ops::Range;

/// Syntax that only compilers with edition 2024 are sure to have.
const NEW_SYNTAX: [&str; 3] = ["use<", "unsafe", "expr_2021"];

/// Applies the fixes that rustc is sure of for errors in the library, if there are any. This is what
/// carries code to another edition where only types tell how.
pub fn apply_sure_fixes(
    draft: &Draft,
    report: &Report,
    allows_new_syntax: bool,
) -> Result<Option<Draft>> {
    let (mut edits, mut fixed) = (Edits::default(), BTreeSet::new());
    if !allows_new_syntax && capture_lifetimes(draft, report, &mut edits)? {
        return Ok(Some(draft.edited(&edits)));
    }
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
    Ok((!edits.is_empty()).then(|| draft.edited(&edits)))
}

/// In edition 2024 a returned `impl Trait` captures every lifetime. Before it, rustc suggests
/// `use<'a>`, which older compilers lack; a bound on a trait that all types have says the same.
fn capture_lifetimes(draft: &Draft, report: &Report, edits: &mut Edits) -> Result<bool> {
    const TRAIT: &str = "pub trait Captures<'a> {} impl<'a, T: ?Sized> Captures<'a> for T {} ";
    let errors =
        report.errors.iter().filter(|it| it.code.as_ref().is_some_and(|it| it.code == "E0700"));
    let mut fixes = errors.flat_map(|error| &error.children).map(|help| &help.spans[..]);
    let Some(spans) =
        fixes.find(|spans| spans.iter().any(|span| replacement(span).contains("use<")))
    else {
        return Ok(false);
    };
    let is_here = |(_, range): &(_, Range<usize>)| range.contains(&(spans[0].byte_start as usize));
    let Some((name, module)) = draft.modules()?.into_iter().find(is_here) else { return Ok(false) };
    if name_lifetimes(&lex(&draft.0)?, spans[0].byte_start as usize - 1, edits) {
        return Ok(true);
    }
    if !draft.0[module.clone()].contains("trait Captures<'a>") {
        edits.insert(module.end - 1, TRAIT);
    }
    for (span, range) in spans.iter().filter_map(|span| Some((span, draft::range(span)?))) {
        let (before, rest) =
            replacement(span).split_once("use<").unwrap_or((replacement(span), ""));
        let (captured, after) = rest.split_once('>').unwrap_or_default();
        let lifetimes = captured.split(", ").filter(|parameter| parameter.starts_with('\''));
        let bounds: Vec<_> = lifetimes.map(|it| format!("crate::{name}::Captures<{it}>")).collect();
        edits.replace(range, format!("{before}{}{after}", bounds.join(" + ")));
    }
    Ok(true)
}

/// Names the lifetimes in the parameters of the function at `offset`, if `'_` could mean several.
fn name_lifetimes(tokens: &[Token], offset: usize, edits: &mut Edits) -> bool {
    let mut functions =
        tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "fn");
    let Some(function) = functions.find(|item| item.signature().range().contains(&offset)) else {
        return false;
    };
    let is_parameters =
        |&at: &usize| function.core.text(at) == "(" && !function.core.before(at).starts_with("Fn");
    let parameters =
        (0..function.core.len()).find(is_parameters).map_or(&[][..], |at| &function.core[at].inner);
    let is_elided = |&at: &usize| {
        parameters.text(at) == "'_"
            || (parameters.text(at) == "&" && !parameters.is(at + 1, Kind::Lifetime))
    };
    let elided: Vec<_> = (0..parameters.len()).filter(is_elided).collect();
    if elided.len() < 2 {
        return false;
    }
    for &at in &elided {
        let reference = if parameters.text(at) == "&" { "&" } else { "" };
        edits.replace(parameters[at].range.clone(), format!("{reference}'input{at} "));
    }
    let names: String = elided.iter().map(|at| format!("'input{at}, ")).collect();
    match function.core.text(2) {
        "<" => edits.insert(function.core[2].range.end, names),
        _ => edits.insert(function.core[1].range.end, format!("<{names}>")),
    }
    true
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
    pub at: usize,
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
        let name =
            macros.find(|item| item.tokens.range().contains(&self.at)).and_then(|item| item.name());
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
