//! Why a crate cannot be bundled, and what to change.

use crate::destination::Destination;
use crate::features;
use crate::flatten::Flat;
use crate::graph::{CrateId, Graph};
use crate::reachability::Rejected;
use crate::rustc::Report;
use crate::syntax::words_in;
use anyhow::{Error, Result, anyhow, bail};
use std::collections::BTreeSet;

/// The crate whose macro the compiler misses, if it is a procedural one.
pub fn procedural_macro(flat: &Flat, report: &Report) -> Option<CrateId> {
    let messages = report.errors.iter().map(|error| &error.message);
    let unresolved =
        messages.filter(|text| text.contains("macro") || text.starts_with("cannot find"));
    let quoted = unresolved.flat_map(|text| text.split('`').skip(1).step_by(2));
    let missed: BTreeSet<_> = quoted.flat_map(words_in).collect();
    let mut crates = flat.crates.values();
    crates
        .find(|krate| krate.stubs.iter().any(|name| missed.contains(name.as_str())))
        .map(|it| it.id)
}

/// For a draft that does not compile.
pub fn explain(
    graph: &Graph,
    flat: &Flat,
    destination: &Destination,
    rejected: &Rejected,
) -> Error {
    if let Some(id) = procedural_macro(flat, &rejected.report) {
        let package = &graph.crates[id].package;
        let advice =
            destination.advice(graph, id).unwrap_or_else(|| features::advice(graph, &[id].into()));
        return anyhow!("`{}` cannot be bundled: it is a procedural macro{advice}", package.name);
    }
    let (own, edition) = (&graph.solution().edition, destination.edition(graph));
    let note = (own != edition)
        .then(|| format!("\nnote: the judge has no edition {own}, so it was built as {edition}"));
    let mut errors = rejected.report.rendered_errors();
    // The solution keeps its line numbers, so its errors can open the file that its author edits.
    if let [source] = &flat.files[&0][..] {
        let path = source.strip_prefix(&graph.solution().workspace).unwrap_or(source).display();
        for line in 1..=rejected.draft.solution().lines().count() {
            errors = errors.replace(&format!(" main.rs:{line}:"), &format!(" {path}:{line}:"));
        }
    }
    let crates = rejected.draft.crates(flat).unwrap_or_default();
    let advice = second_copies(graph, flat, &crates) + &features::advice(graph, &crates);
    anyhow!("the bundle does not compile:\n{errors}{}{advice}", note.unwrap_or_default())
}

/// A note for each of the bundled `crates` that a crate of the judge's uses too, in the judge's copy.
fn second_copies(graph: &Graph, flat: &Flat, crates: &BTreeSet<CrateId>) -> String {
    let note = |&id: &CrateId| {
        let user = flat.left_out.iter().find(|&&user| graph.below(user).contains(&id))?;
        let [name, user] = [id, *user].map(|id| &graph.crates[id].package.name);
        Some(format!(
            "\nnote: the judge's `{user}` uses the judge's own `{name}`, whose types and traits are not those of the bundled one; the table of judges does not offer `{name}` in this version with these features"
        ))
    };
    crates.iter().filter_map(note).collect()
}

pub fn ensure_no_native_code(graph: &Graph, crates: &BTreeSet<CrateId>) -> Result<()> {
    for &id in crates.iter().chain(&[0]) {
        let krate = &graph.crates[id];
        if !krate.native_libraries.is_empty() {
            let (libraries, advice) =
                (krate.native_libraries.join(", "), features::advice(graph, &[id].into()));
            bail!(
                "`{}` cannot be bundled: its build script links native code, {libraries}{advice}",
                krate.package.name
            );
        }
    }
    Ok(())
}

pub fn too_large(
    graph: &Graph,
    crates: &BTreeSet<CrateId>,
    [size, limit]: [usize; 2],
    parts: &str,
    warnings: &[String],
) -> Error {
    let notes: String = warnings.iter().map(|warning| format!("\nnote: {warning}")).collect();
    let advice = features::advice(graph, crates);
    anyhow!(
        "the bundle takes {size} bytes at its densest, over the limit of {limit}:\n{parts}{notes}{advice}"
    )
}
