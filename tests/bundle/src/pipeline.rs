//! The stages from a graph to a bundle, in order.

use crate::destination::Destination;
use crate::draft::{self, Compiled, Draft};
use crate::editions::{self, Migration};
use crate::flatten::{self, Caveat, Flat};
use crate::graph::Graph;
use crate::layout::{self, Density, Fit, Layout};
use crate::prune::Visibility;
use crate::reachability::{self, Reachable};
use crate::reference::Reference;
use crate::refusals::{self, procedural_macro};
use crate::rustc::Rustc;
use crate::syntax::words_in;
use crate::{instances, ir};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::thread;

/// One source file that stands for a crate.
pub struct Bundle {
    /// The solution, and below it the library part.
    pub text: String,
    /// What the library part gave up to fit.
    pub density: Density,
    /// What falls short, such as another edition that it does not build in.
    pub warnings: Vec<String>,
    /// How its judge compiles it.
    pub rustc: Rustc,
    /// The crates that it takes from the judge, each with its version.
    pub left_out: Vec<String>,
    /// Whether it contains a library from the user's workspace.
    pub holds_own_library: bool,
    /// The files and folders that it was made from, less the lock file.
    pub inputs: Vec<PathBuf>,
}

impl Bundle {
    /// Whether the bundle contains this word, in its code or elsewhere.
    pub fn has_word(&self, word: &str) -> bool {
        words_in(&self.text).any(|own| own == word)
    }
}

/// Bundles the graph's solution into at most `limit` bytes, for a judge of which no more is known.
pub fn bundle(graph: &Graph, limit: usize) -> Result<Bundle> {
    bundle_for(graph, &Destination::within(limit))
}

/// Bundles the graph's solution for a judge.
pub fn bundle_for(graph: &Graph, destination: &Destination) -> Result<Bundle> {
    let flat = &flatten::flatten(graph, &destination.offered(graph), destination.edition(graph))?;
    let rustc = compiler(graph, destination, flat)?;
    let layout =
        Layout { flat, limit: destination.limit, repository: destination.repository.as_deref() };
    let visibility: Visibility =
        flat.crates.iter().map(|(name, krate)| (name.clone(), krate.sees.clone())).collect();

    let migration = Migration { graph, flat, rustc: &rustc, visibility: &visibility };
    let reachable = keep_reachable(&migration, destination)?;
    let (pruned, guard) = prune_to_fit(&reachable, &visibility, &rustc, &layout)?;
    let crates = pruned.crates(flat)?;
    refusals::ensure_no_native_code(graph, &crates)?;

    let Compiled { mut warnings, marked_warnings, .. } = reachable;
    let marked = marked_warnings.into_iter().enumerate();
    warnings.extend(
        marked.filter(|(at, _)| pruned.library().contains(&draft::mark(*at))).map(|it| it.1),
    );
    let is_kept = |caveat: &&Caveat| pruned.0.contains(&caveat.code);
    warnings.extend(flat.caveats.iter().filter(is_kept).map(|caveat| caveat.warning.clone()));
    let mut formatted = layout.format(&pruned)?;
    if destination.editions.is_empty() {
        formatted = editions::fix_for_usual_editions(formatted, &rustc, &mut warnings)?;
    }
    let (text, density) = layout.loosest(&formatted, guard)?;
    if text.len() > destination.limit {
        let parts =
            layout::largest_parts(&text[..text.len() - guard.len()], pruned.solution().len())?;
        return Err(refusals::too_large(
            graph,
            &crates,
            [text.len(), layout.limit],
            &parts,
            &warnings,
        ));
    }

    Ok(Bundle {
        text,
        density,
        warnings,
        left_out: flat.left_out.iter().map(|&id| destination.describe_offer(graph, id)).collect(),
        holds_own_library: flat.crates.values().any(|it| it.is_own && crates.contains(&it.id)),
        inputs: inputs(graph, flat),
        rustc,
    })
}

/// Prunes by reachability, to a text that is the same program as the unpruned one or has a warning.
fn keep_reachable(migration: &Migration, destination: &Destination) -> Result<Compiled> {
    let Migration { graph, flat, rustc, visibility } = *migration;
    let whole = &migration.rewrite_if_lets(&Draft::new(&flat.solution, &flat.library))?;
    let compile = &|draft: &Draft| migration.compile(draft);
    // Few libraries compile whole as edition 2015, and it differs from 2018 only in their paths.
    let usual = &rustc.with_edition(rustc.edition().max("2018"));
    let result = thread::scope(|scope| {
        let reference = Reference::start(scope, whole, usual, compile);
        whole.with_pruner(visibility, |pruner| {
            let is_hopeless = |report: &_| procedural_macro(flat, report).is_some();
            let keep = |restored: &_| pruner.keep(None, restored);
            reachability::prune(pruner, keep, &reference, compile, is_hopeless)
        })
    })?;
    let Reachable { mut compiled, unchecked } =
        result.map_err(|rejected| refusals::explain(graph, flat, destination, &rejected))?;
    if let Some((offset, error)) = unchecked {
        let module = whole.modules()?.into_iter().find(|(_, range)| range.contains(&offset));
        let name = &graph.crates[module.map_or(0, |(name, _)| flat.crates[&name].id)].package.name;
        compiled.warnings.push(format!(
            "the bundle was not compared with the unpruned program, since `{name}` does not compile whole in one file: {error}"
        ));
    }
    Ok(compiled)
}

/// Prunes by instances. If that does not fit, the code for other processors goes too, and the
/// second result is the text that must then end the bundle.
fn prune_to_fit(
    reachable: &Compiled,
    visibility: &Visibility,
    rustc: &Rustc,
    layout: &Layout,
) -> Result<(Draft, &'static str)> {
    let prune = |compiled: &Compiled, worst| {
        instances::prune(compiled, visibility, rustc, worst, |draft| layout.fit(draft))
    };
    let portable = prune(reachable, Fit::Tight)?;
    if layout.fit(&portable)? != Fit::TooLarge {
        return Ok((portable, ""));
    }
    if let Some(library) = flatten::assume_processor(reachable.draft.library())?
        && let draft = Draft::new(reachable.draft.solution(), &library)
        && let Ok((instances, _)) = ir::compile(rustc, &draft.0)?
    {
        let compiled = Compiled::new(draft, instances);
        return Ok((prune(&compiled, Fit::TooLarge)?, flatten::PROCESSOR_GUARD));
    }
    // The refusal is to name the smallest size that can be had.
    Ok((prune(reachable, Fit::TooLarge)?, ""))
}

fn compiler(graph: &Graph, destination: &Destination, flat: &Flat) -> Result<Rustc> {
    let rustc = Rustc::new(destination.edition(graph), destination.flags.clone());
    let mut rustc = rustc.with_program(graph.rustc());
    let mut words = words_in(&flat.solution).chain(words_in(&flat.library));
    rustc.tests_debug_assertions = words.any(|word| word == "debug_assertions");
    if !flat.left_out.is_empty() {
        // As the judge has them: proconio, for one, reads otherwise with debug assertions on.
        let build = driver::Build::run(graph.solution().folder(), &["--release"])?;
        for krate in flat.left_out.iter().map(|&id| &graph.crates[id]) {
            let built = build.library(&krate.package.id);
            let built = built.with_context(|| format!("`{}` does not build", krate.name))?;
            rustc.add_externs(build.extern_flags(&krate.name, built));
        }
        rustc.add_externs(build.search_flags());
    }
    let is_left_out = |name: &str| flat.left_out.iter().any(|&id| graph.crates[id].name == name);
    for krate in flat.crates.values().map(|bundled| &graph.crates[bundled.id]) {
        if destination.offers.contains_key(krate.package.name.as_str()) && !is_left_out(&krate.name)
        {
            rustc.add_other_version(&krate.name);
        }
    }
    Ok(rustc)
}

fn inputs(graph: &Graph, flat: &Flat) -> Vec<PathBuf> {
    let packages = graph
        .crates
        .iter()
        .flat_map(|krate| [krate.folder().into(), krate.folder().join("Cargo.toml")]);
    let licences = flat.crates.values().flat_map(|krate| &krate.licence).flat_map(|it| &it.files);
    let sources = flat.files.values().flatten().chain(licences).cloned();
    sources.chain(packages).chain([graph.solution().workspace.join("Cargo.toml")]).collect()
}
