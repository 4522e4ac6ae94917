//! Keeps each library's meaning in a bundle of another edition. The solution is never changed.
//!
//! Compiled in the older of two editions, rustc's migration lints name the places where the two
//! disagree in silence. That serves either way round. A place in a library is fixed where that is
//! possible. Any other place, and any in the solution, gets a warning.

mod fixes;
mod if_let;
mod prelude;

use crate::draft::{self, Compiled, Draft};
use crate::edits::Edits;
use crate::flatten::Flat;
use crate::graph::{CrateId, Graph};
use crate::ir;
use crate::prune::Visibility;
use crate::rustc::{Report, Rustc};
use crate::syntax::{Token, Tokens, lex};
use anyhow::Result;
use fixes::{Finding, apply_sure_fixes};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::{fs, thread};

const IF_LET: &str = "when the temporaries of an `if let` are dropped";
/// Each lint, the edition that brought the change, and what differs.
const LINTS: [(&str, &str, &str); 11] = [
    ("array_into_iter", "2021", "what an array's `into_iter` gives"),
    ("non_fmt_panics", "2021", "the message of a panic"),
    ("rust_2021_incompatible_closure_captures", "2021", "what a closure captures"),
    ("rust_2021_incompatible_or_patterns", "2021", "what a macro's `pat` matches"),
    ("rust_2021_prelude_collisions", "2021", "which method is called"),
    ("boxed_slice_into_iter", "2024", "what a boxed slice's `into_iter` gives"),
    ("dependency_on_unit_never_type_fallback", "2024", "the type of a value that never comes"),
    ("edition_2024_expr_fragment_specifier", "2024", "what a macro's `expr` matches"),
    ("if_let_rescope", "2024", IF_LET),
    ("rust_2024_prelude_collisions", "2024", "which method is called"),
    ("tail_expr_drop_order", "2024", "when the temporaries at the end of a block are dropped"),
];
/// One fix may bring the next error to light, but not for long.
const ROUNDS: usize = 12;

/// Carries the drafts of one bundle to its edition.
pub struct Migration<'a> {
    pub graph: &'a Graph,
    pub flat: &'a Flat,
    pub rustc: &'a Rustc,
    pub visibility: &'a Visibility,
}

/// A crate's place in a draft.
struct Part<'a> {
    id: CrateId,
    edition: &'a str,
    range: Range<usize>,
}

/// What is to be done about a draft.
#[derive(Default)]
struct Changes {
    edits: Edits,
    /// The crate, the offset and the cause of each.
    warnings: Vec<(CrateId, usize, String)>,
}

impl Migration<'_> {
    /// Fixes a draft for the judge's edition, and compiles it. Its `if let`s are
    /// [rewritten](Self::rewrite_if_lets) already.
    pub fn compile(&self, original: &Draft) -> Result<Result<Compiled, Report>> {
        // The lints seldom ask for a fix, so the compiler starts without waiting for them.
        let (changes, unfixed) = thread::scope(|scope| {
            let unfixed = scope.spawn(|| ir::compile(self.rustc, &original.0));
            (self.changes(original), unfixed.join().expect("a check does not panic"))
        });
        let Changes { mut edits, warnings: places } = changes?;
        let has_fixes = !edits.is_empty();
        let (mut warnings, mut marked_warnings) = (Vec::new(), Vec::new());
        for (id, at, cause) in places {
            let warning = self.describe(id, line_at(&original.0, at), &cause);
            if id == 0 && !warnings.contains(&warning) {
                warnings.push(warning);
            } else if id != 0 && !marked_warnings.contains(&warning) {
                edits.insert(at, draft::mark(marked_warnings.len()));
                marked_warnings.push(warning);
            }
        }

        let mut draft = original.edited(&edits);
        // Marks change no instance, but they move the offsets in any errors.
        let mut result = match unfixed? {
            result if draft == *original || (result.is_ok() && !has_fixes) => result,
            _ => ir::compile(self.rustc, &draft.0)?,
        };
        for _ in 0..ROUNDS {
            let Err(report) = &result else { break };
            let Some(fixed) = apply_sure_fixes(&draft, report, self.target() >= "2024")? else {
                break;
            };
            (result, draft) = (ir::compile(self.rustc, &fixed.0)?, fixed);
        }
        Ok(result.map(|(instances, _)| Compiled { draft, instances, warnings, marked_warnings }))
    }

    /// What edition 2015 has of its own is in its paths, which are rewritten already.
    fn target(&self) -> &str {
        self.rustc.edition().max("2018")
    }

    fn parts(&self, draft: &Draft) -> Result<Vec<Part<'_>>> {
        let libraries =
            draft.modules()?.into_iter().map(|(name, range)| (self.flat.crates[&name].id, range));
        let part = |(id, range): (CrateId, _)| Part {
            id,
            edition: self.graph.crates[id].edition.as_str().max("2018"),
            range,
        };
        Ok(libraries.chain([(0, 0..draft.solution().len())]).map(part).collect())
    }

    fn changes(&self, draft: &Draft) -> Result<Changes> {
        let (parts, mut changes) = (&self.parts(draft)?, Changes::default());
        let mut by_older_edition: BTreeMap<&str, Vec<&Part>> = BTreeMap::new();
        for part in parts.iter().filter(|part| part.edition != self.target()) {
            by_older_edition.entry(part.edition.min(self.target())).or_default().push(part);
        }
        if by_older_edition.is_empty() {
            return Ok(changes);
        }

        let tokens = lex(&draft.0)?;
        thread::scope(|scope| {
            let start = |(older, group)| {
                (group, scope.spawn(move || self.lint(draft, parts, older, group)))
            };
            let groups = by_older_edition.iter().map(|(older, group)| (*older, &group[..]));
            let runs: Vec<_> = groups.map(start).collect();
            let conditional =
                draft.with_pruner(self.visibility, |it| Ok(it.conditional_ranges()))?;
            for (group, run) in runs {
                let (report, has_callers) = run.join().expect("a check does not panic")?;
                for part in group {
                    let mut unseen = conditional.clone();
                    if let Some(error) = report.errors.first() {
                        unseen.push(part.range.clone());
                        let cause = format!("its meaning could not be checked: {}", error.message);
                        changes.warnings.push((part.id, part.range.end - 1, cause));
                    } else if !has_callers {
                        unseen.extend(fixes::macro_ranges(&tokens));
                    }
                    self.warn_of_if_lets(draft, &tokens, part, &mut changes);
                    self.warn_of_reference_counts(&tokens, part, &mut changes);
                    self.follow_lints(draft, &tokens, part, &report, &mut changes);
                    warn_of_unseen_code(&tokens, part, &unseen, &mut changes);
                }
            }
            Ok(changes)
        })
    }

    /// Gives the lints' report, and whether all of the draft was compiled for it. Newer code that
    /// the older edition refuses is hidden, where the `group` can do without it.
    fn lint(
        &self,
        draft: &Draft,
        parts: &[Part],
        older: &str,
        group: &[&Part],
    ) -> Result<(Report, bool)> {
        let rustc = self.rustc.with_edition(older);
        let lints: Vec<_> =
            LINTS.iter().filter(|(_, since, _)| *since > older).map(|it| it.0).collect();
        let newer: Vec<_> =
            parts.iter().filter(|it| it.edition > older).map(|it| it.range.clone()).collect();
        let check = |text: &str| match older {
            "2018" => prelude::check_with_2021s(&rustc, text, &newer, &lints),
            _ => rustc.check(text, &lints),
        };
        let report = check(&draft.0)?;
        let needed: BTreeSet<_> = group.iter().flat_map(|part| self.graph.below(part.id)).collect();
        if report.errors.is_empty() || needed.contains(&0) {
            return Ok((report, true));
        }
        let mut hidden = Edits::default();
        for Part { range, .. } in parts.iter().filter(|part| !needed.contains(&part.id)) {
            hidden.replace(range.clone(), " ".repeat(range.len()));
        }
        Ok((check(&(hidden.apply(&draft.0) + "\nfn main() {}"))?, false))
    }

    fn crosses(&self, part: &Part, edition: &str) -> bool {
        (part.edition < edition) != (self.target() < edition)
    }

    /// Gives each library's `if let`s a form that means the same in every edition.
    pub fn rewrite_if_lets(&self, draft: &Draft) -> Result<Draft> {
        let (tokens, mut edits) = (lex(&draft.0)?, Edits::default());
        for part in
            self.parts(draft)?.iter().filter(|part| part.id != 0 && self.crosses(part, "2024"))
        {
            for found in if_let::with_temporaries(&tokens, &part.range) {
                found.keep_meaning(&draft.0, part.edition >= "2024", &mut edits);
            }
        }
        Ok(draft.edited(&edits))
    }

    /// For the solution, where a temporary may have a destructor.
    fn warn_of_if_lets(&self, draft: &Draft, tokens: &[Token], part: &Part, changes: &mut Changes) {
        let has_guards = ["RefCell", "Mutex", "RwLock"].iter().any(|name| tokens.has(name));
        if part.id == 0
            && self.crosses(part, "2024")
            && (has_guards || draft.solution().contains("Drop for"))
        {
            for found in if_let::with_temporaries(tokens, &part.range) {
                changes.warnings.push((0, found.start(), format!("that may change {IF_LET}")));
            }
        }
    }

    /// The lint on drop order passes over `Rc` and `Arc`, whose drops only these calls can see.
    fn warn_of_reference_counts(&self, tokens: &[Token], part: &Part, changes: &mut Changes) {
        let sees_count = |path: &&[Token]| {
            matches!(path.text(0), "Rc" | "Arc" | "Weak")
                && matches!(
                    path.text(2),
                    "get_mut" | "into_inner" | "strong_count" | "try_unwrap" | "weak_count"
                )
        };
        for path in tokens.rows().into_iter().flat_map(|row| row.windows(3)).filter(sees_count) {
            let at = path[0].range.start;
            if self.crosses(part, "2024") && part.range.contains(&at) {
                let cause = "that may change whether a temporary at the end of a block still counts as a reference";
                changes.warnings.push((part.id, at, cause.into()));
            }
        }
    }

    fn follow_lints(
        &self,
        draft: &Draft,
        tokens: &[Token],
        part: &Part,
        report: &Report,
        changes: &mut Changes,
    ) {
        for (lint, _, change) in LINTS.into_iter().filter(|(_, since, _)| self.crosses(part, since))
        {
            // A macro's text is reported once for each call.
            let mut seen = BTreeSet::new();
            for warning in report.lint(lint) {
                let place =
                    warning.spans.iter().filter(|span| span.is_primary).find_map(draft::range);
                let start = place.map(|place| place.start);
                let Some(at) = start.filter(|at| part.range.contains(at) && seen.insert(*at))
                else {
                    continue;
                };
                let finding = Finding { lint, warning, at, tokens };
                let is_settled = match part.id {
                    _ if finding.is_harmless(draft.solution()) => true,
                    0 => false,
                    _ if change == IF_LET => true,
                    _ if part.edition < self.target() => {
                        finding.keep_older_meaning(&mut changes.edits)
                    }
                    _ => finding.keep_newer_meaning(&mut changes.edits),
                };
                if !is_settled {
                    changes.warnings.push((part.id, at, format!("that may change {change}")));
                }
            }
        }
    }

    fn describe(&self, id: CrateId, line: &str, cause: &str) -> String {
        let krate = &self.graph.crates[id];
        let base = if id == 0 { &krate.workspace } else { krate.folder() };
        let place = self.flat.files[&id].iter().find_map(|file| {
            let number =
                fs::read_to_string(file).ok()?.lines().position(|own| own.trim() == line)? + 1;
            Some(format!(" at {}:{number}", file.strip_prefix(base).unwrap_or(file).display()))
        });
        let place = (line.len() > 3).then(|| format!("{}, in `{line}`", place.unwrap_or_default()));
        let (name, own, target) = (&krate.package.name, &krate.edition, self.rustc.edition());
        format!(
            "`{name}` is edition {own} and is bundled as {target}, and {cause}{}",
            place.unwrap_or_default()
        )
    }
}

/// Warns of what looks like a change, in code that the lints have not seen.
fn warn_of_unseen_code(
    tokens: &[Token],
    part: &Part,
    unseen: &[Range<usize>],
    changes: &mut Changes,
) {
    let is_call =
        |row: &&[Token]| [row.text(0), row.text(1), row.text(2)] == [".", "into_iter", "("];
    for call in tokens.rows().into_iter().flat_map(|row| row.windows(3)).filter(is_call) {
        let at = call[1].range.start;
        if part.range.contains(&at) && unseen.iter().any(|range| range.contains(&at)) {
            let cause = "that may change what `into_iter` gives, in code that is not compiled here";
            changes.warnings.push((part.id, at, cause.into()));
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
        let check = |draft: &Draft, edition| rustc.with_edition(edition).check(&draft.0, &[]);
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

fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default().trim()
}
