//! Pruning by reachability: keeps what the solution can reach by name.

use crate::draft::{Compiled, Draft};
use crate::prune::{Failure, Restored, Visibility};
use crate::rustc::Report;
use anyhow::Result;

/// One restoration may bring the next to light, but not for long.
const ROUNDS: usize = 12;

/// A draft that does not compile, and its errors.
pub struct Rejected {
    pub draft: Draft,
    pub report: Report,
}

/// Prunes `whole`, and gives what `compile` makes of the result.
///
/// A macro can build a name that nothing mentions, so the compiler's errors bring back what they
/// ask for. Errors that are `hopeless` end that at once. The last resort is to keep everything.
pub fn prune(
    whole: &Draft,
    visibility: &Visibility,
    compile: impl Fn(&Draft) -> Result<Result<Compiled, Report>>,
    is_hopeless: impl Fn(&Report) -> bool,
) -> Result<Result<Compiled, Rejected>> {
    whole.with_pruner(visibility, |pruner| {
        let (mut restored, mut first) = (Restored::default(), None);
        for _ in 0..ROUNDS {
            let kept = pruner.keep(None, &restored);
            let draft = Draft(pruner.render(&kept));
            let report = match compile(&draft)? {
                Ok(compiled) => return Ok(Ok(compiled)),
                Err(report) if is_hopeless(&report) => return Ok(Err(Rejected { draft, report })),
                Err(report) => report,
            };
            let failures: Vec<_> = report.errors.iter().map(Failure::of_error).collect();
            first.get_or_insert(Rejected { draft, report });
            if !pruner.repair(&kept, &failures, &mut restored) {
                break;
            }
        }

        let first = first.expect("a round has failed");
        let Ok(mut compiled) = compile(whole)? else { return Ok(Err(first)) };
        let cause = &first.report.errors[0].message;
        compiled
            .warnings
            .push(format!("the libraries are bundled whole, since pruning them gave: {cause}"));
        Ok(Ok(compiled))
    })
}
