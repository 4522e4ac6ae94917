//! Removes the library items that a solution does not need.
//!
//! Names are followed without types, which errs on the side of keeping. The compiler's [`Usage`]
//! then remove what never runs, except where an undecided `cfg` can reach.

mod bounds;
mod conditions;
mod expansion;
mod liveness;
mod mentions;
mod render;
mod repair;
mod resolve;
#[cfg(test)]
mod tests;
mod undecided;
mod units;
mod usage;

pub use liveness::{Kept, Restored};
pub use repair::{BREADTHS, Failure};
pub use units::Visibility;
pub use usage::Usage;

use crate::edits::Edits;
use crate::flatten::{Config, live_tokens};
use crate::ir::Instances;
use crate::rustc::Report;
use crate::syntax::{Token, Tokens};
use anyhow::Result;
use liveness::{Assumptions, Memo};
use repair::Breadth;
use std::collections::BTreeSet;
use std::ops::Range;
use units::{Index, ROOT, Role, UnitId};

/// The tokens of a solution and of the library below it.
pub struct Source<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    library_start: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, solution_len: usize) -> Result<Self> {
        let tokens = live_tokens(text)?;
        let library_start = tokens.partition_point(|token| token.range.start < solution_len);
        Ok(Source { text, tokens, library_start })
    }
}

/// Cuts one text in any number of ways.
pub struct Pruner<'a> {
    index: Index<'a>,
    memo: Memo,
}

impl<'a> Pruner<'a> {
    pub fn new(source: &'a Source, visibility: &'a Visibility) -> Self {
        let (solution, library) = source.tokens.split_at(source.library_start);
        Pruner {
            index: Index::new(source.text, solution, library, visibility),
            memo: Memo::default(),
        }
    }

    pub fn everything(&self) -> Kept {
        let all = vec![true; self.index.ids().len()];
        Kept { live: all.clone(), whole: all }
    }

    /// What the solution needs, by names and by any usage.
    pub fn keep(&self, usage: Option<&Usage>, restored: &Restored) -> Kept {
        self.spread(
            Assumptions { usage, restored: Some(restored), ..Assumptions::default() },
            &[ROOT],
        )
    }

    /// What the instances that the compiler listed, with the `cfg`s that it has `here`, say of this text.
    pub fn usage(&self, instances: &Instances, here: &Config) -> Usage {
        let index = &self.index;
        let running = usage::running(index, instances);
        // Code that is compiled here and never runs can run on the judge only if other varying code calls it.
        let may_run = |id: UnitId| {
            let is_listed = index[id].item.is_some_and(|item| {
                (index[id].body().is_some() || matches!(item.keyword, "impl" | "!"))
                    && !item.prefix().has("const")
            });
            !is_listed || running[id] || undecided::may_be_hidden(index, id, here)
        };
        let varying = undecided::varying(index, &index.ids().map(may_run).collect::<Vec<_>>());

        // Varying code counts once the solution reaches it, and then it may reach more.
        let mut unknown = vec![false; running.len()];
        varying.iter().for_each(|&id| unknown[id] = true);
        let mut roots = Vec::new();
        loop {
            let usage = Usage::new(index, instances, &running, unknown.clone());
            let live = self.keep(Some(&usage), &Restored::default()).live;
            let reached: Vec<_> = varying.iter().copied().filter(|&id| live[id]).collect();
            if reached == roots {
                return usage;
            }
            roots = reached;
            unknown
                .iter_mut()
                .zip(self.reach_by_names(&roots))
                .for_each(|(unknown, is_reached)| *unknown |= is_reached);
        }
    }

    /// For each unit, whether code may call it when nothing is known of that code's types.
    fn reach_by_names(&self, roots: &[UnitId]) -> Vec<bool> {
        let bounds: BTreeSet<_> =
            roots.iter().flat_map(|&id| bounds::of(&self.index, id)).collect();
        // A macro's rules are read where it is called.
        let calls = self.index.ids().filter(|&id| self.expands_to_any(id, roots));
        let roots: Vec<_> = roots.iter().copied().chain(calls).collect();
        self.spread(Assumptions { bounds: Some(&bounds), ..Assumptions::default() }, &roots).live
    }

    fn expands_to_any(&self, call: UnitId, units: &[UnitId]) -> bool {
        let Role::MacroCall(expansion) = &self.index[call].role else { return false };
        units
            .iter()
            .filter_map(|&id| self.index[id].template)
            .any(|rules| expansion.macros.contains(&rules))
    }

    /// The places of the code that is compiled under some `cfg`s only.
    pub fn selected_ranges(&self) -> Vec<Range<usize>> {
        let selected = self.index.ids().filter(|&id| undecided::has_cfg(&self.index, id));
        selected.filter_map(|id| Some(self.index[id].item?.tokens.range())).collect()
    }

    /// Restores what the failures ask for, out of what is `enough`. Tells whether there was any.
    pub fn repair(
        &self,
        kept: &Kept,
        enough: &Kept,
        failures: &[Failure],
        breadths: &[Breadth],
        restored: &mut Restored,
    ) -> bool {
        repair::Repair { index: &self.index, kept, enough: &enough.live }
            .restore(failures, breadths, restored)
    }

    /// Drops the imports that the compiler calls unused in the text that `kept` gave.
    pub fn drop_unused_imports(&self, kept: &mut Kept, usage: &Usage, report: &Report) {
        let index = &self.index;
        for span in report
            .lint("unused_imports")
            .flat_map(|warning| &warning.spans)
            .filter(|span| span.is_primary)
        {
            let Some(line) = span.text.first().filter(|_| span.line_start == span.line_end) else {
                continue;
            };
            let text: String = line
                .text
                .chars()
                .take(line.highlight_end - 1)
                .skip(line.highlight_start - 1)
                .collect();
            let name = text.rsplit([' ', ':']).next().unwrap_or_default();
            let is_meant = |&id: &UnitId| {
                matches!(index[id].role, Role::Import(_))
                    && kept.live[id]
                    && index[id].name() == name
                    && index.lines(id).contains(&span.line_start)
            };
            if let [id] = index.ids().filter(is_meant).collect::<Vec<_>>()[..] {
                kept.live[id] = usage.is_unknown(id) || index[id].is_fixed;
            }
        }
    }

    /// The text less the crates that the solution imports and never uses, and less those imports.
    pub fn without_idle_crates(&self) -> String {
        let index = &self.index;
        let assumptions = Assumptions { drops_idle_imports: true, ..Assumptions::default() };
        let used = self.spread(assumptions, &[ROOT]).live;
        let leaves = index[ROOT]
            .children
            .iter()
            .copied()
            .filter(|&id| matches!(index[id].role, Role::LocalImport(_)));
        let crates_of = |id: UnitId| {
            let hits = index.through(id, resolve::Namespace::Any, &mut Vec::new());
            let tops = hits
                .into_iter()
                .flat_map(|hit| hit.route.into_iter().chain(hit.target))
                .map(|step| index[step].top);
            tops.filter(|&top| top != ROOT).collect::<BTreeSet<_>>()
        };
        let range = |id: UnitId| index[id].item.map_or(0..0, |item| item.tokens.range());
        let leaves: Vec<_> = leaves.collect();
        let (mut edits, mut roots) = (Edits::default(), vec![ROOT]);
        for statement in leaves.chunk_by(|&left, &right| range(left) == range(right)) {
            let is_idle = |&id: &UnitId| {
                let tops = crates_of(id);
                !tops.is_empty() && tops.iter().all(|&top| !used[top])
            };
            if statement.iter().all(is_idle) {
                let Range { start, end } = range(statement[0]);
                let fills_its_lines =
                    index.text[..start].ends_with('\n') && index.text[end..].starts_with('\n');
                edits.remove(start..end + usize::from(fills_its_lines));
            } else {
                roots.extend(statement);
            }
        }
        let used = self.spread(assumptions, &roots).live;
        let crates =
            index[ROOT].children.iter().filter(|&&id| matches!(index[id].role, Role::Module));
        crates.filter(|&&id| !used[id]).for_each(|&id| edits.remove(range(id)));
        edits.apply(index.text)
    }

    /// The text with `filler` in each emptied body, and every line where it was.
    pub fn render(&self, kept: &Kept, filler: &str) -> String {
        render::render(&self.index, kept, filler)
    }

    fn spread(&self, assumptions: Assumptions, roots: &[UnitId]) -> Kept {
        liveness::spread(&self.index, &self.memo, assumptions, roots)
    }
}
