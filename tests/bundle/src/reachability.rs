//! Pruning by reachability: keeps what the solution can reach by name, and more wherever the result
//! would not be the same program.

use crate::draft::{Compiled, Draft};
use crate::prune::{Failure, Kept, Pruner, Restored};
use crate::reference::{Check, Compile, Reference, first_error};
use crate::rustc::Report;
use anyhow::Result;

/// One restoration may bring the next to light, but not for long.
const ROUNDS: usize = 16;

/// A draft that does not compile, and its errors.
pub struct Rejected {
    pub draft: Draft,
    pub report: Report,
}

/// A pruned draft that compiles.
pub struct Reachable {
    pub compiled: Compiled,
    /// The offset and the text of an error that kept it from being compared with the whole text.
    pub unchecked: Option<(usize, String)>,
}

/// Renders what `keep` selects, and restores items until that compiles and equals the `reference`.
/// Errors that are `hopeless` end that at once. The last resort is to keep everything.
pub fn prune(
    pruner: &Pruner,
    keep: impl Fn(&Restored) -> Kept,
    reference: &Reference,
    compile: Compile,
    is_hopeless: impl Fn(&Report) -> bool,
) -> Result<Result<Reachable, Rejected>> {
    let (mut restored, mut first_rejected, mut first_compiled) = (Restored::default(), None, None);
    for _ in 0..ROUNDS {
        let kept = keep(&restored);
        let draft = Draft(pruner.render(&kept));
        let failures = match compile(&draft)? {
            Ok(compiled) => match reference.compare(&compiled.instances)? {
                Check::Same => return Ok(Ok(Reachable { compiled, unchecked: None })),
                Check::Unknown(cause) => {
                    return Ok(Ok(Reachable { compiled, unchecked: Some(cause.clone()) }));
                }
                Check::Differs(whole) => {
                    let failures = Failure::of_differences(whole, &compiled.instances);
                    first_compiled.get_or_insert(compiled);
                    failures
                }
            },
            Err(report) if is_hopeless(&report) => return Ok(Err(Rejected { draft, report })),
            Err(report) => {
                let failures = report.errors.iter().map(Failure::of_error).collect();
                first_rejected.get_or_insert(Rejected { draft, report });
                failures
            }
        };
        if !pruner.repair(&kept, &failures, &mut restored) {
            break;
        }
    }

    // Not the reference, which may lack code that runs.
    let draft = reference.whole().clone();
    let mut compiled = match (compile(&draft)?, first_compiled) {
        (Ok(compiled), _) => compiled,
        (Err(report), None) => {
            return Ok(Err(first_rejected.unwrap_or(Rejected { draft, report })));
        }
        // The difference may come from what the reference had to leave out.
        (Err(report), Some(compiled)) => {
            return Ok(Ok(Reachable { compiled, unchecked: Some(first_error(&draft, &report)) }));
        }
    };
    let cause =
        first_rejected.as_ref().map_or("another program", |it| &it.report.errors[0].message);
    compiled
        .warnings
        .push(format!("the libraries are bundled whole, since pruning them gave: {cause}"));
    Ok(Ok(Reachable { compiled, unchecked: None }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prune::Visibility;
    use crate::rustc::Rustc;

    /// Prunes with an analysis that drops the constant `UP`, and gives what the result prints.
    fn with_wrong_analysis(heeds_restorations: bool) -> (String, Compiled) {
        let solution = "use shelf::*;\nfn main() { print!(\"{}\", matches!(DOWN, UP)) }\n";
        let library =
            "mod shelf {\npub const UP: u8 = 0;\npub const DOWN: u8 = 1;\npub fn unused() {}\n}";
        let (whole, rustc) = (Draft::new(solution, library), Rustc::new("2021", Vec::new()));
        let compile = |draft: &Draft| {
            let result = crate::ir::compile(&rustc, &draft.0)?;
            Ok(result.map(|(instances, _)| Compiled::new(draft.clone(), instances)))
        };
        let reachable = whole.with_pruner(&Visibility::new(), |pruner| {
            let without = |id: usize, restored: &Restored| {
                let mut kept = pruner.keep(None, restored);
                kept.live[id] = heeds_restorations && restored.units.contains(&id);
                kept
            };
            let lacks_up = |&id: &usize| {
                let text = pruner.render(&without(id, &Restored::default()));
                text.contains("const DOWN") && !text.contains("const UP")
            };
            let up = (1..).find(lacks_up).unwrap();
            std::thread::scope(|scope| {
                let reference = Reference::start(scope, &whole, &rustc, &compile);
                prune(pruner, |restored| without(up, restored), &reference, &compile, |_| false)
            })
        });
        let compiled = reachable.unwrap().ok().unwrap().compiled;
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        rustc.compile(&compiled.draft.0, &program).unwrap();
        let stdout = std::process::Command::new(program).output().unwrap().stdout;
        (String::from_utf8(stdout).unwrap(), compiled)
    }

    #[test]
    fn a_constant_that_a_wrong_analysis_drops_is_restored() {
        let (printed, Compiled { draft, warnings, .. }) = with_wrong_analysis(true);
        assert_eq!((&*printed, draft.0.contains("unused"), warnings.len()), ("false", false, 0));
    }

    #[test]
    fn where_nothing_can_be_restored_the_library_stays_whole() {
        let (printed, Compiled { warnings, .. }) = with_wrong_analysis(false);
        assert_eq!(printed, "false");
        assert!(warnings[0].contains("bundled whole"), "{warnings:?}");
    }
}
