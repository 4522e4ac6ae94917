//! Pruning by instances: what never runs goes, and comes back only as far as types need it.

use crate::draft::{Compiled, Draft};
use crate::flatten::Config;
use crate::ir;
use crate::layout::Fit;
use crate::prune::{Failure, Pruner, Restored, Usage, Visibility};
use crate::rustc::Rustc;
use anyhow::Result;

/// After this many checks the pruning is given up.
const ROUNDS: usize = 24;

/// Gives the first result that fits formatted, or else the smallest: bodies are emptied only when
/// removing items will not do. A result that would fit worse than `worst` is not pursued. Where no
/// result is shown to be the same program, the original stands.
pub fn prune(
    original: &Compiled,
    visibility: &Visibility,
    rustc: &Rustc,
    worst: Fit,
    fit: impl Fn(&Draft) -> Result<Fit>,
) -> Result<Draft> {
    let here = Config::exactly(rustc.unoptimised().cfgs()?);
    original.draft.with_pruner(visibility, |pruner| {
        let mut usage = pruner.usage(&original.instances, &here);
        let mut best = original.draft.clone();
        for (empties, worst) in [(false, Fit::Formatted), (true, worst)] {
            usage.empties = empties;
            // Restoring only adds, so a result that starts out too large stays so.
            let is_worth_checking = |draft: &Draft| Ok(fit(draft)? <= worst);
            if let Some(pruned) =
                restore_until_same(original, pruner, &usage, rustc, is_worth_checking)?
            {
                best = pruned;
                if fit(&best)? == Fit::Formatted {
                    break;
                }
            }
        }
        Ok(best)
    })
}

fn restore_until_same(
    original: &Compiled,
    pruner: &Pruner,
    usage: &Usage,
    rustc: &Rustc,
    is_worth_checking: impl Fn(&Draft) -> Result<bool>,
) -> Result<Option<Draft>> {
    let mut restored = Restored::default();
    for _ in 0..ROUNDS {
        let mut kept = pruner.keep(Some(usage), &restored);
        let draft = Draft(pruner.render(&kept));
        if draft.library().trim().is_empty() && draft == original.draft {
            return Ok(Some(draft));
        } else if !is_worth_checking(&draft)? {
            break;
        }
        let failures = match ir::compile(rustc, &draft.0)? {
            Ok((instances, report)) if instances == original.instances => {
                pruner.drop_unused_imports(&mut kept, usage, &report);
                return Ok(Some(Draft(pruner.render(&kept))));
            }
            Ok((instances, _)) => Failure::of_differences(&original.instances, &instances),
            Err(report) => report.errors.iter().map(Failure::of_error).collect(),
        };
        if !pruner.repair(&kept, &failures, &mut restored) {
            break;
        }
    }
    Ok(None)
}
