//! Keeps each crate's meaning in a bundle of another edition.
//!
//! Compiled in the older of two editions, rustc's migration lints name the places where the two
//! disagree in silence. That serves either way round. What can be fixed is, and the rest is marked
//! as a doubt, which becomes a warning if its code stays in the bundle.

mod fixes;
mod if_let;
mod prelude;

pub use fixes::apply_sure_fixes;

use crate::draft::{self, Draft};
use crate::edits::Edits;
use crate::flatten::Flat;
use crate::graph::{CrateId, Graph};
use crate::rustc::{Report, Rustc};
use crate::syntax::{Token, Tokens, lex};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::{fs, thread};

/// Each lint, the edition that brought the change, and what differs.
const LINTS: [(&str, &str, &str); 10] = [
    ("array_into_iter", "2021", "what an array's `into_iter` gives"),
    ("non_fmt_panics", "2021", "the message of a panic"),
    ("rust_2021_incompatible_closure_captures", "2021", "what a closure captures"),
    ("rust_2021_incompatible_or_patterns", "2021", "what a macro's `pat` matches"),
    ("rust_2021_prelude_collisions", "2021", "which method is called"),
    ("boxed_slice_into_iter", "2024", "what a boxed slice's `into_iter` gives"),
    ("dependency_on_unit_never_type_fallback", "2024", "the type of a value that never comes"),
    ("edition_2024_expr_fragment_specifier", "2024", "what a macro's `expr` matches"),
    ("rust_2024_prelude_collisions", "2024", "which method is called"),
    ("tail_expr_drop_order", "2024", "when the temporaries at the end of a block are dropped"),
];

/// Warnings that hold only while a mark is in the text.
#[derive(Default)]
pub struct Warnings(Vec<String>);

impl Warnings {
    fn mark(&mut self, warning: String) -> String {
        self.0.push(warning);
        Self::comment(self.0.len() - 1)
    }

    fn comment(number: usize) -> String {
        format!("/* doubt {number} */")
    }

    /// Takes the marks out of the solution too, which is never formatted.
    pub fn settle(&self, draft: &Draft) -> (Draft, Vec<String>) {
        let (mut text, mut warnings) = (draft.0.clone(), Vec::new());
        for (number, warning) in self
            .0
            .iter()
            .enumerate()
            .filter(|(number, _)| draft.0.contains(&Self::comment(*number)))
        {
            text = text.replace(&Self::comment(number), "");
            warnings.extend((!warnings.contains(warning)).then(|| warning.clone()));
        }
        (Draft(text), warnings)
    }
}

/// A crate whose edition is not the bundle's, and its place in the text.
struct OtherEdition<'a> {
    id: CrateId,
    edition: &'a str,
    range: Range<usize>,
}

/// Carries the crates of one bundle to its edition.
pub struct Migration<'a> {
    pub graph: &'a Graph,
    pub flat: &'a Flat,
    pub rustc: &'a Rustc,
    pub doubts: &'a mut Warnings,
}

impl Migration<'_> {
    /// Gives `None` for a draft that does not compile in the older editions, unless it `insists`.
    /// `unseen` is code that this machine's `cfg`s may hide from the compiler.
    pub fn run(
        &mut self,
        draft: &Draft,
        unseen: &[Range<usize>],
        insists: bool,
    ) -> Result<Option<Draft>> {
        let (graph, target) = (self.graph, self.rustc.edition());
        let mut by_older: BTreeMap<&str, Vec<OtherEdition>> = BTreeMap::new();
        for (id, range) in self.places(draft)? {
            // What edition 2015 has of its own is in its paths, which are rewritten already.
            let edition = graph.crates[id].edition.as_str().max("2018");
            if edition != target {
                by_older.entry(edition.min(target)).or_default().push(OtherEdition {
                    id,
                    edition,
                    range,
                });
            }
        }
        let this = &*self;
        let reports: Result<Vec<_>> = thread::scope(|scope| {
            let lint =
                |(older, others): (&&str, &Vec<OtherEdition>)| this.lint(draft, older, others);
            let runs: Vec<_> =
                by_older.iter().map(|group| scope.spawn(move || lint(group))).collect();
            runs.into_iter().map(|run| run.join().expect("a check does not panic")).collect()
        });
        let reports = reports?;
        if !insists && reports.iter().any(|(report, _)| !report.errors.is_empty()) {
            return Ok(None);
        }

        let (tokens, mut edits) = (lex(&draft.0)?, Edits::default());
        for (others, (report, has_callers)) in by_older.values().zip(&reports) {
            for other in others {
                let mut unseen = unseen.to_vec();
                if !report.errors.is_empty() {
                    unseen.push(other.range.clone());
                    let cause =
                        format!("its meaning could not be checked: {}", report.errors[0].message);
                    let end = other.range.end - usize::from(other.id != 0);
                    edits.insert(end, self.doubt(other, "", &cause));
                } else if !has_callers {
                    unseen.extend(fixes::macro_ranges(&tokens));
                }
                let is_2024 = other.edition >= "2024";
                if is_2024 != (target >= "2024") {
                    if_let::keep_meaning(&draft.0, &tokens, &other.range, is_2024, &mut edits);
                }
                self.migrate(draft, &tokens, other, report, &mut edits);
                self.doubt_the_unseen(draft, &tokens, other, &unseen, &mut edits);
            }
        }
        Ok(Some(draft.edited(&edits)))
    }

    /// Gives the lints' report, and whether all of the draft was compiled for it. Newer code that
    /// the older edition refuses is blanked out, where the others can do without it.
    fn lint(&self, draft: &Draft, older: &str, others: &[OtherEdition]) -> Result<(Report, bool)> {
        let rustc = self.rustc.with_edition(older);
        let lints: Vec<_> =
            LINTS.iter().filter(|(_, since, _)| *since > older).map(|(lint, ..)| *lint).collect();
        let report = self.check_as_older(&rustc, draft, &draft.0, &lints)?;
        let needed: BTreeSet<_> =
            others.iter().flat_map(|other| self.graph.below(other.id)).collect();
        if report.errors.is_empty() || needed.contains(&0) {
            return Ok((report, true));
        }
        let mut hidden = Edits::default();
        for (_, range) in self.places(draft)?.into_iter().filter(|(id, _)| !needed.contains(id)) {
            hidden.replace(range.clone(), " ".repeat(range.len()));
        }
        Ok((
            self.check_as_older(
                &rustc,
                draft,
                &(hidden.apply(&draft.0) + "\nfn main() {}"),
                &lints,
            )?,
            false,
        ))
    }

    /// Checks a `text` that has the draft's offsets. In edition 2018, newer crates get their prelude.
    fn check_as_older(
        &self,
        rustc: &Rustc,
        draft: &Draft,
        text: &str,
        lints: &[&str],
    ) -> Result<Report> {
        if rustc.edition() != "2018" {
            return rustc.check(text, lints);
        }
        let is_newer = |(id, _): &(CrateId, _)| self.graph.crates[*id].edition.as_str() > "2018";
        let newer: Vec<_> =
            self.places(draft)?.into_iter().filter(is_newer).map(|(_, range)| range).collect();
        prelude::check_with_2021s(rustc, text, &newer, lints)
    }

    /// Where each crate stands in the text.
    fn places(&self, draft: &Draft) -> Result<Vec<(CrateId, Range<usize>)>> {
        let libraries =
            draft.modules()?.into_iter().map(|(name, range)| (self.flat.crates[&name].id, range));
        Ok(libraries.chain([(0, 0..draft.solution().len())]).collect())
    }

    fn migrate(
        &mut self,
        draft: &Draft,
        tokens: &[Token],
        other: &OtherEdition,
        report: &Report,
        edits: &mut Edits,
    ) {
        let target = self.rustc.edition();
        let mut seen = BTreeSet::new();
        let is_crossed = |since: &str| (other.edition < since) != (target < since);
        for (lint, _, change) in LINTS.into_iter().filter(|(_, since, _)| is_crossed(since)) {
            for warning in report.lint(lint) {
                let place =
                    warning.spans.iter().filter(|span| span.is_primary).find_map(draft::range);
                // A macro's text is at fault once for each call.
                let Some(place) = place.filter(|place| {
                    other.range.contains(&place.start) && seen.insert((lint, place.start))
                }) else {
                    continue;
                };
                let finding = fixes::Finding { lint, warning, place: place.clone(), tokens };
                let is_fixed = finding.is_harmless(draft.solution())
                    || if other.edition < target {
                        finding.keep_older_meaning(edits)
                    } else {
                        finding.keep_newer_meaning(edits)
                    };
                if !is_fixed {
                    edits.insert(
                        place.start,
                        self.doubt(
                            other,
                            line_at(&draft.0, place.start),
                            &format!("that may change {change}"),
                        ),
                    );
                }
            }
        }
    }

    /// Marks what looks like a change, in code that the lints have not seen.
    fn doubt_the_unseen(
        &mut self,
        draft: &Draft,
        tokens: &[Token],
        other: &OtherEdition,
        unseen: &[Range<usize>],
        edits: &mut Edits,
    ) {
        let is_call =
            |row: &&[Token]| [row.text(0), row.text(1), row.text(2)] == [".", "into_iter", "("];
        for call in tokens.rows().into_iter().flat_map(|row| row.windows(3)).filter(is_call) {
            let start = call[1].range.start;
            if other.range.contains(&start) && unseen.iter().any(|range| range.contains(&start)) {
                let cause =
                    "that may change what `into_iter` gives, in code that is not compiled here";
                edits.insert(start, self.doubt(other, line_at(&draft.0, start), cause));
            }
        }
    }

    fn doubt(&mut self, other: &OtherEdition, line: &str, cause: &str) -> String {
        let krate = &self.graph.crates[other.id];
        let in_file = |file: &std::path::PathBuf| {
            let number =
                fs::read_to_string(file).ok()?.lines().position(|own| own.trim() == line)?;
            Some(format!(
                " at {}:{}",
                file.strip_prefix(krate.folder()).unwrap_or(file).display(),
                number + 1
            ))
        };
        let place = match line {
            "" => String::new(),
            _ => {
                self.flat.files[&other.id].iter().find_map(in_file).unwrap_or_default()
                    + &format!(", in `{line}`")
            }
        };
        self.doubts.mark(format!(
            "`{}` is edition {} and is bundled as {}, and {cause}{place}",
            krate.package.name,
            krate.edition,
            self.rustc.edition()
        ))
    }
}

fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default().trim()
}
