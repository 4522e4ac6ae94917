//! Compiles drafts, and holds each to the program that it must be.

use crate::draft::Draft;
use crate::editions::{BACKWARD_LINTS, Migration};
use crate::flatten::source_macros;
use crate::ir::compare::{self, Difference};
use crate::ir::{CrateNames, Instance, Program};
use crate::prune::Failure;
use crate::rustc::{FILE, Report, Rustc};
use crate::syntax::{Tokens, items, lex};
use anyhow::Result;
use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

/// One fix may bring the next error to light, but not for long.
const ROUNDS: usize = 12;

pub struct Checker<'a> {
    pub migration: Migration<'a>,
    /// With the judge's `cfg`s, and nothing optimised.
    rustc: Rustc,
    names: CrateNames,
    /// The lints that deny by default, or by the solution's wish, and that the libraries must allow.
    pub lints: RefCell<BTreeSet<String>>,
    /// Each line that a fix has changed, by its number and its text, so that later drafts start with it.
    fixed_lines: RefCell<HashMap<(usize, String), String>>,
}

/// What came of one draft.
pub struct Checked {
    /// With its fixes.
    pub draft: Draft,
    /// Absent if it does not compile.
    pub program: Option<Program>,
    pub report: Report,
    /// Its errors, or else its differences.
    pub failures: Vec<Failure>,
}

impl<'a> Checker<'a> {
    pub fn new(migration: Migration<'a>, rustc: Rustc) -> Self {
        let Migration { graph, flat, .. } = migration;
        let name =
            |id: usize| CrateNames::of_library(&graph.crates[id].name, &graph.solution().name);
        let modules = flat.crates.values().map(|it| (it.path.clone(), name(it.id))).collect();
        let names = CrateNames { root: FILE.trim_end_matches(".rs").into(), modules };
        let lints = flat.denied_lints.iter().cloned().chain(["static_mut_refs".into()]).collect();
        Checker {
            migration,
            rustc,
            names,
            lints: RefCell::new(lints),
            fixed_lines: RefCell::default(),
        }
    }

    /// Compiles a draft, with what fixes its edition needs, and compares it with `expected`.
    pub fn check(&self, original: &Draft, expected: &Program) -> Result<Checked> {
        let (mut draft, mut rounds) = (self.with_known_fixes(original), 0..ROUNDS);
        loop {
            let heard = BACKWARD_LINTS.iter().map(|it| it.0).chain(["unused_imports"]);
            let mut flags: Vec<_> = heard.map(|lint| format!("--force-warn={lint}")).collect();
            // That one cannot be forced, so its lints are added as they fire.
            flags.extend(
                self.lints
                    .borrow()
                    .iter()
                    .filter(|it| *it != "warnings")
                    .map(|lint| format!("--force-warn={lint}")),
            );
            let (program, report) = Program::compile(&self.rustc, &draft.0, &flags, &self.names)?;
            let differences = program
                .as_ref()
                .map(|it| self.differences(&draft, expected, it))
                .unwrap_or_default();
            let changed: Vec<_> =
                differences.iter().filter_map(|it| Some(it.expected.and(it.found)?.line)).collect();
            let mut failures: Vec<_> = report.errors.iter().map(Failure::of_error).collect();
            failures.extend(differences.iter().map(Failure::of_difference));

            if !failures.is_empty() && rounds.next().is_some() {
                if self.allow_lints(&report) {
                    continue;
                } else if let Some(fixed) = self.migration.fix(&draft, &report, &changed)? {
                    self.remember(original, &fixed);
                    draft = fixed;
                    continue;
                }
            }
            return Ok(Checked { draft, program, report, failures });
        }
    }

    pub fn differences<'p>(
        &self,
        draft: &Draft,
        expected: &'p Program,
        found: &'p Program,
    ) -> Vec<Difference<'p>> {
        let describing =
            LazyCell::new(|| lines_that_describe_the_source(draft).unwrap_or_default());
        let describes = |it: &Instance| describing.iter().any(|lines| lines.contains(&it.line));
        compare::differences(expected, found, &self.migration.tolerance(), describes)
    }

    /// Tells whether any of the errors were those of new lints.
    fn allow_lints(&self, report: &Report) -> bool {
        let codes = report.errors.iter().filter_map(|error| Some(&error.code.as_ref()?.code));
        let mut lints = self.lints.borrow_mut();
        let before = lints.len();
        lints.extend(codes.filter(|code| !code.starts_with('E')).cloned());
        lints.len() > before
    }

    /// Fixes keep every line's number.
    fn remember(&self, original: &Draft, fixed: &Draft) {
        let pairs = original
            .0
            .split('\n')
            .zip(fixed.0.split('\n'))
            .enumerate()
            .filter(|(_, (old, new))| old != new);
        self.fixed_lines
            .borrow_mut()
            .extend(pairs.map(|(at, (old, new))| ((at, old.into()), new.into())));
    }

    fn with_known_fixes(&self, draft: &Draft) -> Draft {
        let known = self.fixed_lines.borrow();
        let line = |(at, line): (usize, &str)| {
            known.get(&(at, line.into())).map_or(line.into(), String::clone)
        };
        Draft(draft.0.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// Those of the functions that use `line!` or the like.
fn lines_that_describe_the_source(draft: &Draft) -> Result<Vec<RangeInclusive<usize>>> {
    let tokens = lex(&draft.0)?;
    let describes = source_macros(&tokens);
    let all = tokens
        .rows()
        .into_iter()
        .flat_map(items)
        .filter(|it| matches!(it.keyword, "fn" | "macro_rules"));
    Ok(all
        .filter(|item| describes(item.tokens))
        .map(|item| draft.lines(&item.tokens.range()))
        .collect())
}
