//! The second cut: what never runs goes, and comes back only as far as types need it.

use crate::draft::Draft;
use crate::flatten::Config;
use crate::ir::{self, Instances};
use crate::prune::{BREADTHS, Failure, Pruner, Restored, Usage, Visibility};
use crate::rustc::Rustc;
use anyhow::Result;

/// After this many checks a cut is given up.
const ROUNDS: usize = 24;
/// Stands in each emptied body while a cut is checked, so that the list shows if one can run.
const TRIPWIRE: (&str, &str) =
    ("crate::an_emptied_body()", "\nfn an_emptied_body() -> ! { loop {} }\n");

/// How a draft stands to the limit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fit {
    Formatted,
    /// Only with some of its layout given up, if at all.
    Tight,
    TooLarge,
}

/// Gives the first cut that fits formatted, or else the smallest: bodies are emptied only when
/// removing things will not do. A cut that starts out worse than `worst` is not pursued.
pub fn cut(
    draft: &Draft,
    visibility: &Visibility,
    rustc: &Rustc,
    worst: Fit,
    fit: impl Fn(&Draft) -> Result<Fit>,
) -> Result<Draft> {
    let (report, before) = ir::list(rustc, &draft.0)?;
    let here = Config::exactly(rustc.unoptimised().cfgs()?);
    // With other `cfg`s than the judge's it may not compile, and then there are no facts.
    if !report.errors.is_empty() {
        return Ok(draft.clone());
    }
    let shadows_unreachable = draft.0.contains("macro_rules! unreachable");
    let filler = if shadows_unreachable { "::std::unreachable!()" } else { "unreachable!()" };
    draft.with_pruner(visibility, |pruner| {
        let cutter = Cutter { pruner, rustc, before: &before, filler };
        let mut facts = pruner.usage(&before, &here);
        let mut best = draft.clone();
        for empties in [false, true] {
            facts.empties = empties;
            // Restoring only adds, so a cut that starts out too large stays so.
            let is_worth_settling =
                |draft: &Draft| Ok(fit(draft)? <= if empties { worst } else { Fit::Formatted });
            if let Some(cut) = cutter.settle(&facts, is_worth_settling)? {
                best = cut;
                if fit(&best)? == Fit::Formatted {
                    break;
                }
            }
        }
        Ok(best)
    })
}

struct Cutter<'a, 'tokens> {
    pruner: &'a Pruner<'tokens>,
    rustc: &'a Rustc,
    before: &'a Instances,
    filler: &'a str,
}

impl Cutter<'_, '_> {
    /// A cut that compiles, and instantiates just what the uncut text does.
    fn settle(
        &self,
        facts: &Usage,
        is_worth_settling: impl Fn(&Draft) -> Result<bool>,
    ) -> Result<Option<Draft>> {
        let (everything, mut restored) = (self.pruner.everything(), Restored::default());
        for _ in 0..ROUNDS {
            let mut kept = self.pruner.keep(Some(facts), &restored);
            if !is_worth_settling(&Draft(self.pruner.render(&kept, self.filler)))? {
                break;
            }
            let text = self.pruner.render(&kept, TRIPWIRE.0) + TRIPWIRE.1;
            let (report, after) = ir::list(self.rustc, &text)?;
            let failures: Vec<_> = match report.errors.is_empty() {
                true => {
                    self.before.symmetric_difference(&after).map(Failure::of_instance).collect()
                }
                false => report.errors.iter().map(Failure::of_error).collect(),
            };
            if failures.is_empty() {
                self.pruner.drop_unused_imports(&mut kept, facts, &report);
                return Ok(Some(Draft(self.pruner.render(&kept, self.filler))));
            }
            if !self.pruner.repair(&kept, &everything, &failures, &BREADTHS, &mut restored) {
                break;
            }
        }
        Ok(None)
    }
}
