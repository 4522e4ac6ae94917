//! Why a crate cannot be bundled, and what to change.

use crate::check::Checked;
use crate::destination::Destination;
use crate::editions::Migration;
use crate::features;
use crate::flatten::Flat;
use crate::graph::{CrateId, Graph};
use crate::ir::compare::Difference;
use crate::rustc::Report;
use crate::syntax::words_in;
use anyhow::{Error, Result, anyhow, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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
pub fn explain(graph: &Graph, flat: &Flat, destination: &Destination, rejected: &Checked) -> Error {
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
    errors.extend(flat.files.values().flatten().filter_map(|file| module_by_macro(file)));
    let crates = rejected.draft.crates(flat).unwrap_or_default();
    let advice = second_copies(graph, flat, &crates) + &features::advice(graph, &crates);
    anyhow!("the bundle does not compile:\n{errors}{}{advice}", note.unwrap_or_default())
}

/// A help line, if a macro in `file` has `mod $name;`.
fn module_by_macro(file: &Path) -> Option<String> {
    let declares = |line: &str| {
        let rest = line.split_once("mod $").map_or("", |it| it.1);
        rest.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_').starts_with(';')
    };
    let line = std::fs::read_to_string(file).ok()?.lines().position(declares)? + 1;
    Some(format!(
        "\nhelp: {}:{line} declares modules in a macro, whose files cannot be found; write each `mod name;` in place of its call",
        file.display()
    ))
}

/// Names the first functions that differ between a crate and its bundle, with the likely cause of each.
pub fn describe(migration: &Migration, differences: &[Difference]) -> Vec<String> {
    const LISTED: usize = 3;
    // One that runs in only one of the two is called by one that differs.
    let mut differences: Vec<_> = differences.iter().collect();
    differences.sort_by_key(|it| it.expected.is_none() || it.found.is_none());
    let is_changed = |it: &Difference| it.expected.and(it.found).is_some();
    let first_kind =
        differences.iter().take_while(|it| is_changed(it) == is_changed(differences[0]));
    let line = |difference: &&Difference| {
        let Some(instance) = difference.expected else {
            return format!(
                "`{}` runs only in the bundle",
                difference.found.map_or("", |it| &it.path)
            );
        };
        let graph = migration.graph;
        let file = instance.file.canonicalize().unwrap_or_default();
        let has_file =
            |files: &[PathBuf]| files.iter().any(|it| it.canonicalize().is_ok_and(|it| it == file));
        let krate = &graph.crates
            [migration.flat.files.iter().find(|it| has_file(it.1)).map_or(0, |it| *it.0)];
        let (own, edition) = (&krate.edition, migration.edition);
        let name = "a name or a macro in it means something else in one file; write its full path";
        let cause = match ["2021", "2024"].map(|since| migration.crosses(krate, since)) {
            [false, false] => name.into(),
            [_, drops] => format!(
                "`{}` is edition {own} and is bundled as {edition}, which changes {}; or else {name}",
                krate.package.name,
                if drops {
                    "when temporaries are dropped (bind them with `let`), and what a boxed slice's `into_iter` gives"
                } else {
                    "what closures capture, and what an array's `into_iter` gives"
                }
            ),
        };
        let file = file.strip_prefix(&graph.solution().workspace).unwrap_or(&file).display();
        let place =
            if instance.line > 0 { format!(" at {file}:{}", instance.line) } else { String::new() };
        format!("`{}`{place}: {cause}", instance.path)
    };
    first_kind.take(LISTED).map(line).collect()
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
