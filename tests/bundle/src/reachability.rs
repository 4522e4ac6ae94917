//! The first cut: what the solution can reach by name, in a form that its edition compiles.

use crate::draft::Draft;
use crate::editions::{Migration, apply_sure_fixes};
use crate::flatten::{BundledCrate, Flat};
use crate::graph::CrateId;
use crate::prune::{BREADTHS, Failure, Restored, Visibility};
use crate::rustc::Report;
use anyhow::Result;

/// One fix or restoration may bring the next to light, but not for long.
const ROUNDS: usize = 12;

/// Why no cut compiles.
pub enum Obstacle {
    ProceduralMacro(CrateId),
    Errors(String),
}

pub struct Cut {
    pub draft: Draft,
    pub warnings: Vec<String>,
}

/// What names reach, unchecked.
pub fn prune(draft: &Draft, visibility: &Visibility) -> Result<Draft> {
    draft.with_pruner(visibility, |pruner| {
        Ok(Draft(pruner.render(&pruner.keep(None, &Restored::default()), "")))
    })
}

/// Makes sure of `pruned`, which came from `whole`.
pub fn settle(
    whole: &Draft,
    pruned: Draft,
    visibility: &Visibility,
    migration: &mut Migration,
) -> Result<Result<Cut, Obstacle>> {
    let migrate = |migration: &mut Migration, draft: &Draft, insists| {
        let unseen = draft.with_pruner(visibility, |pruner| Ok(pruner.selected_ranges()))?;
        migration.run(draft, &unseen, insists)
    };
    // What compiles in the older editions lacks nothing.
    let migrated = migrate(migration, &pruned, false)?;
    let has_migrated = migrated.is_some();
    let base = migrated.as_ref().filter(|migrated| **migrated != pruned).unwrap_or(whole);
    let mut cut = match repair(base, migrated.clone().unwrap_or(pruned), visibility, migration)? {
        Ok(cut) => cut,
        obstacle => return Ok(obstacle),
    };
    if !has_migrated {
        cut.draft = migrate(migration, &cut.draft, true)?.unwrap_or(cut.draft);
    }
    Ok(Ok(cut))
}

/// Brings back from `whole` what the errors ask for: macros can build names that no one mentions.
fn repair(
    whole: &Draft,
    pruned: Draft,
    visibility: &Visibility,
    migration: &Migration,
) -> Result<Result<Cut, Obstacle>> {
    let Migration { rustc, flat, .. } = migration;
    let mut report = rustc.check(&pruned.0, &[])?;
    if report.errors.is_empty() {
        return Ok(Ok(Cut { draft: pruned, warnings: Vec::new() }));
    }
    let (first_cause, first_errors) = (report.errors[0].message.clone(), report.rendered_errors());
    whole.with_pruner(visibility, |pruner| {
        let (everything, mut restored, mut warnings) =
            (pruner.everything(), Restored::default(), Vec::new());
        let (mut kept, mut draft) = (pruner.keep(None, &restored), pruned);
        for round in 1.. {
            let failures: Vec<_> = report.errors.iter().map(Failure::of_error).collect();
            if let Some(id) = procedural_macro(flat, &report, &failures) {
                return Ok(Err(Obstacle::ProceduralMacro(id)));
            }
            let is_missed =
                pruner.repair(&kept, &everything, &failures, &BREADTHS[..2], &mut restored);
            if !is_missed && let Some(fixed) = fix(&draft, &report, migration)? {
                return Ok(Ok(Cut { draft: fixed, warnings }));
            }
            if round < ROUNDS
                && (is_missed
                    || pruner.repair(&kept, &everything, &failures, &BREADTHS[2..], &mut restored))
            {
                kept = pruner.keep(None, &restored);
            } else if warnings.is_empty() {
                warnings.push(format!(
                    "the libraries are bundled whole, since pruning them gave: {first_cause}"
                ));
                kept = pruner.everything();
            } else {
                break;
            }
            draft = Draft(pruner.render(&kept, ""));
            report = rustc.check(&draft.0, &[])?;
            if report.errors.is_empty() {
                return Ok(Ok(Cut { draft, warnings }));
            }
        }
        Ok(Err(Obstacle::Errors(first_errors)))
    })
}

/// The draft with rustc's sure fixes, if they are all that it takes.
fn fix(draft: &Draft, report: &Report, migration: &Migration) -> Result<Option<Draft>> {
    let allows_new_syntax = migration.rustc.edition() >= "2024";
    let mut fixed = apply_sure_fixes(draft, report, allows_new_syntax);
    for _ in 0..ROUNDS {
        let Some(draft) = fixed else { break };
        let report = migration.rustc.check(&draft.0, &[])?;
        if report.errors.is_empty() {
            return Ok(Some(draft));
        }
        fixed = apply_sure_fixes(&draft, &report, allows_new_syntax);
    }
    Ok(None)
}

/// The crate whose macro the compiler misses, if it is a procedural one.
fn procedural_macro(flat: &Flat, report: &Report, failures: &[Failure]) -> Option<CrateId> {
    let unresolved = report.errors.iter().zip(failures).filter(|(error, _)| {
        error.message.contains("macro") || error.message.starts_with("cannot find")
    });
    let missed: Vec<_> = unresolved.flat_map(|(_, failure)| failure.names()).collect();
    let is_missed =
        |bundled: &&BundledCrate| bundled.stubs.iter().any(|name| missed.contains(&name));
    flat.crates.values().find(is_missed).map(|bundled| bundled.id)
}
