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

/// The errors that another time of dropping can cause.
pub const BORROW_ERRORS: [&str; 6] = ["E0499", "E0502", "E0505", "E0506", "E0597", "E0716"];
/// The others that an edition can cause. A fix for any further one would hide a mistake in pruning.
const OTHER_ERRORS: [&str; 4] = ["E0133", "E0700", "E0782", "E0783"];

/// Applies the fixes that rustc is sure of for errors in the library, if there are any. This is what
/// carries code to another edition where only types tell how.
pub fn apply_sure_fixes(
    draft: &Draft,
    report: &Report,
    allows_new_syntax: bool,
) -> Result<Option<Draft>> {
    let mut captures = Edits::default();
    if !allows_new_syntax && capture_lifetimes(draft, report, &mut captures)? {
        return Ok(Some(draft.edited(&captures)));
    }
    let (mut edits, mut fixed) = (Edits::default(), BTreeSet::new());
    let is_of_edition = |error: &&Diagnostic| {
        error
            .code
            .as_ref()
            .is_none_or(|it| BORROW_ERRORS.iter().chain(&OTHER_ERRORS).any(|own| *own == it.code))
    };
    for spans in report.errors.iter().filter(is_of_edition).filter_map(sure_fix) {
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
    let is_capture = |error: &&Diagnostic| error.code.as_ref().is_some_and(|it| it.code == "E0700");
    let Some(error) = report.errors.iter().find(is_capture) else { return Ok(false) };
    let is_type = |span: &&DiagnosticSpan| {
        span.label.as_ref().is_some_and(|it| it.starts_with("opaque type"))
    };
    let Some(opaque) = error.spans.iter().find(is_type).and_then(draft::range) else {
        return Ok(false);
    };
    let is_here = |(_, range): &(_, Range<usize>)| range.contains(&opaque.start);
    let Some((name, module)) = draft.modules()?.into_iter().find(is_here) else { return Ok(false) };
    if name_lifetimes(&lex(&draft.0)?, opaque.start, edits) {
        return Ok(true);
    }
    if !draft.0[module.clone()].contains("trait Captures<'a>") {
        edits.insert(module.end - 1, TRAIT);
    }
    let mut helps = error.children.iter().map(|help| &help.spans[..]);
    let Some(spans) =
        helps.find(|spans| spans.iter().any(|span| replacement(span).contains("use<")))
    else {
        // rustc suggests nothing for a lifetime that it cannot trace to a parameter.
        let is_new = !draft.0[opaque.clone()].contains("Captures<'_>");
        edits.insert(opaque.start + "impl".len(), format!(" crate::{name}::Captures<'_> +"));
        return Ok(is_new);
    };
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
 // A block's last temporaries are then dropped before its variables, as in edition 2024.
 || (diagnostic.code.as_ref().is_some_and(|it| it.code == "E0597") && replacement(span).contains(" x"))
    };
    let mut fixes = diagnostic.children.iter().map(|help| &help.spans[..]);
    fixes.find(|spans| !spans.is_empty() && spans.iter().all(is_sure))
}

pub fn replacement(span: &DiagnosticSpan) -> &str {
    span.suggested_replacement.as_deref().unwrap_or_default()
}

pub fn apply(spans: &[DiagnosticSpan], edits: &mut Edits) {
    for (span, range) in spans.iter().filter_map(|span| Some((span, draft::range(span)?))) {
        edits.replace(range, replacement(span));
    }
}

/// The suggestion of a lint on `into_iter` that iterates by value.
pub fn by_value(warning: &Diagnostic) -> Option<&[DiagnosticSpan]> {
    let is_by_value = |span: &DiagnosticSpan| {
        replacement(span).contains("IntoIterator::")
            || span.suggested_replacement.as_deref() == Some("")
    };
    warning.children.iter().map(|help| &help.spans[..]).find(|spans| spans.iter().any(is_by_value))
}
