//! Decides which library items a solution needs.
//!
//! Names are followed without types, which errs on the side of keeping. The compiler's [`Usage`]
//! then removes what never runs, except where an undecided `cfg` can reach.
//!
//! Each module imports only from those before it: `mentions`, `units`, `resolve`, `expansion`,
//! `usage`, `conditions`, `bounds`, `undecided`, `liveness`, `render`, `repair`.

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
pub use repair::Failure;
pub use units::Visibility;
pub use usage::Usage;

use crate::flatten::{Config, live_tokens};
use crate::ir::Instance;
use crate::rustc::Report;
use crate::syntax::Token;
use anyhow::Result;
use liveness::{Assumptions, Memo};
use resolve::Index;
use std::collections::BTreeSet;
use units::{ROOT, Role, UnitId, Units};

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

/// Prunes one text in any number of ways.
pub struct Pruner<'a> {
    index: Index<'a>,
    memo: Memo,
}

impl<'a> Pruner<'a> {
    pub fn new(source: &'a Source, visibility: &'a Visibility) -> Self {
        let (solution, library) = source.tokens.split_at(source.library_start);
        let index = expansion::index(Units::new(source.text, solution, library, visibility));
        Pruner { index, memo: Memo::default() }
    }

    /// What the solution needs, by names and by any usage.
    pub fn keep(&self, usage: Option<&Usage>, restored: &Restored) -> Kept {
        let assumptions = Assumptions { usage, restored: Some(restored), bounds: None };
        liveness::mark_live(&self.index, &self.memo, assumptions, &[ROOT])
    }

    /// What the instances that the compiler listed, with the `cfg`s that it has `here`, say of this text.
    pub fn usage(&self, instances: &[Instance], here: &Config) -> Usage {
        let index = &self.index;
        let running = usage::running(index, instances);
        // Code that is compiled here and never runs can run on the judge only if varying code calls it.
        let may_run = |&id: &UnitId| {
            let is_impl = index[id].item.is_some_and(|item| matches!(item.keyword, "impl" | "!"));
            let is_listed = (index[id].body().is_some() || is_impl) && !index[id].is_const_fn();
            !is_listed || running[id] || undecided::may_be_hidden(index, id, here)
        };
        let varying = undecided::varying(index, &index.ids().filter(may_run).collect::<Vec<_>>());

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
                .for_each(|(it, is_reached)| *it |= is_reached);
        }
    }

    /// For each unit, whether code may call it when nothing is known of that code's types.
    fn reach_by_names(&self, roots: &[UnitId]) -> Vec<bool> {
        let index = &self.index;
        let bounds: BTreeSet<_> = roots.iter().flat_map(|&id| bounds::of(index, id)).collect();
        // A macro's rules are read where it is called.
        let macros: BTreeSet<_> = roots.iter().filter_map(|&id| index[id].template).collect();
        let calls = index.ids().filter(|&id| match &index[id].role {
            Role::MacroCall(expansion) => {
                expansion.macros.iter().any(|rules| macros.contains(rules))
            }
            _ => false,
        });
        let roots: Vec<_> = roots.iter().copied().chain(calls).collect();
        let assumptions = Assumptions { bounds: Some(&bounds), ..Assumptions::default() };
        liveness::mark_live(index, &self.memo, assumptions, &roots).live
    }

    /// Restores the least that may answer the failures. Tells whether there was anything.
    pub fn repair(&self, kept: &Kept, failures: &[Failure], restored: &mut Restored) -> bool {
        repair::Repair { index: &self.index, kept }.restore(failures, restored)
    }

    /// Drops the imports that the compiler calls unused in the text that `kept` gave.
    pub fn drop_unused_imports(&self, kept: &mut Kept, usage: &Usage, report: &Report) {
        let index = &self.index;
        let spans = report.lint("unused_imports").flat_map(|warning| &warning.spans);
        for span in spans.filter(|span| span.is_primary) {
            let [line] = &span.text[..] else { continue };
            let text: String = line
                .text
                .chars()
                .take(line.highlight_end - 1)
                .skip(line.highlight_start - 1)
                .collect();
            let is_meant = |&id: &UnitId| {
                matches!(index[id].role, Role::Import(_))
                    && kept.live[id]
                    && text.rsplit([' ', ':']).next() == Some(index[id].name())
                    && index.lines(id).contains(&span.line_start)
            };
            if let [id] = index.ids().filter(is_meant).collect::<Vec<_>>()[..] {
                kept.live[id] = usage.unknown[id] || index[id].is_fixed;
            }
        }
    }

    /// The text of what is kept, with every line where it was.
    pub fn render(&self, kept: &Kept) -> String {
        render::render(&self.index, kept)
    }
}
