//! Finds the least of the libraries that is still the same program.
//!
//! What the solution cannot reach by name goes first, and then what never runs in the crate. Items come
//! back while the result does not compile, or differs.

use crate::check::{Checked, Checker};
use crate::draft::Draft;
use crate::flatten::{Config, PROCESSOR_GUARD, assume_processor};
use crate::ir::{Instance, Program};
use crate::layout::{Fit, Layout};
use crate::prune::{Pruner, Restored, Usage, Visibility};
use crate::refusals::procedural_macro;
use anyhow::Result;

/// After this many checks a way of pruning is given up.
const ROUNDS: usize = 24;

pub struct Search<'a> {
    pub checker: &'a Checker<'a>,
    pub visibility: &'a Visibility,
    pub layout: &'a Layout<'a>,
    /// The `cfg`s that the checks have.
    pub here: &'a Config,
}

/// What a text is held to, and where in the text its functions are.
pub struct Target<'a> {
    pub program: &'a Program,
    pub instances: &'a [Instance],
}

impl Search<'_> {
    /// What the solution can reach by name, with no check.
    pub fn reachable(&self, whole: &Draft) -> Result<Draft> {
        whole.with_pruner(self.visibility, |pruner| {
            Ok(Draft(pruner.render(&pruner.keep(None, &Restored::default()))))
        })
    }

    /// The same, restored until it is the `expected` program. If it never is, the result is the first
    /// text that compiles, or else the first of all.
    pub fn by_names(&self, whole: &Draft, expected: &Program) -> Result<Checked> {
        whole.with_pruner(self.visibility, |pruner| {
            Ok(self.restore(pruner, None, expected, |_| Ok(true))?.expect("every draft is checked"))
        })
    }

    /// Prunes by instances. If that does not fit, the code for other processors goes too, and the
    /// second result is the text that must then end the bundle.
    pub fn to_fit(
        &self,
        reachable: &Draft,
        target: &Target,
    ) -> Result<Option<(Draft, &'static str)>> {
        let portable = self.by_instances(reachable, target, Fit::Tight)?;
        if portable.is_some() || self.layout.fit(reachable)? != Fit::TooLarge {
            return Ok(portable.map(|draft| (draft, "")));
        }
        let (draft, ending) = match assume_processor(reachable.library())? {
            Some(library) => (&Draft::new(reachable.solution(), &library), PROCESSOR_GUARD),
            None => (reachable, ""),
        };
        // If this does not fit either, a refusal names its size.
        Ok(self.by_instances(draft, target, Fit::TooLarge)?.map(|draft| (draft, ending)))
    }

    /// Gives the first result that fits formatted, or else the smallest: bodies are emptied only when
    /// removing items will not do. A result that would fit worse than `worst` is not pursued.
    fn by_instances(
        &self,
        reachable: &Draft,
        target: &Target,
        worst: Fit,
    ) -> Result<Option<Draft>> {
        reachable.with_pruner(self.visibility, |pruner| {
            let mut usage = pruner.usage(target.instances, self.here);
            for (empties, worst) in [(false, Fit::Formatted), (true, worst)] {
                usage.empties = empties;
                // Restoring only adds, so a result that starts out too large stays so.
                let is_worth_checking = |draft: &Draft| Ok(self.layout.fit(draft)? <= worst);
                if let Some(checked) =
                    self.restore(pruner, Some(&usage), target.program, is_worth_checking)?
                {
                    return Ok(checked.failures.is_empty().then_some(checked.draft));
                }
            }
            Ok(None)
        })
    }

    /// Gives the first check with no failure, or else the most telling one.
    fn restore(
        &self,
        pruner: &Pruner,
        usage: Option<&Usage>,
        expected: &Program,
        is_worth_checking: impl Fn(&Draft) -> Result<bool>,
    ) -> Result<Option<Checked>> {
        let (mut restored, mut most_telling) = (Restored::default(), None::<Checked>);
        for _ in 0..ROUNDS {
            let mut kept = pruner.keep(usage, &restored);
            let draft = Draft(pruner.render(&kept));
            if !is_worth_checking(&draft)? {
                return Ok(None);
            }
            let mut checked = self.checker.check(&draft, expected)?;
            if checked.failures.is_empty() {
                if let Some(usage) = usage.filter(|_| checked.draft == draft) {
                    pruner.drop_unused_imports(&mut kept, usage, &checked.report);
                    checked.draft = Draft(pruner.render(&kept));
                }
                return Ok(Some(checked));
            } else if procedural_macro(self.checker.migration.flat, &checked.report).is_some() {
                return Ok(Some(checked));
            }
            let is_repaired = pruner.repair(&kept, &checked.failures, &mut restored);
            if most_telling
                .as_ref()
                .is_none_or(|first| first.program.is_none() && checked.program.is_some())
            {
                most_telling = Some(checked);
            }
            if !is_repaired {
                break;
            }
        }
        Ok(most_telling)
    }
}
