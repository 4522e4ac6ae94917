//! The stages from a graph to a bundle, in order.

use crate::check::Checker;
use crate::destination::Destination;
use crate::draft::Draft;
use crate::editions::{self, Migration};
use crate::flatten::{self, Config, Flat};
use crate::graph::Graph;
use crate::layout::{self, Density, Layout};
use crate::prune::Visibility;
use crate::rustc::{FILE, Rustc};
use crate::search::{Search, Target};
use crate::syntax::words_in;
use crate::{reference, refusals};
use anyhow::{Context, Result};
use driver::Build;
use std::path::PathBuf;
use std::thread;

/// The crates that a judge offers, optimised as it has them: proconio, for one, reads otherwise with
/// debug assertions on. Cargo builds the solution too, which is never run.
const OFFERED_PROFILE: [&str; 4] = [
    "--profile=offered",
    "--config=profile.offered.inherits='release'",
    "--config=profile.offered.opt-level=0",
    "--config=profile.offered.package.'*'.opt-level=3",
];

/// One source file that stands for a crate.
pub struct Bundle {
    /// The solution, and below it the library part.
    pub text: String,
    /// What the library part gave up to fit.
    pub density: Density,
    /// What falls short, such as another edition that it does not build in.
    pub warnings: Vec<String>,
    /// A line for each of the first functions that mean something else than in the crate.
    pub differences: Vec<String>,
    /// How its judge compiles it.
    pub rustc: Rustc,
    /// The crates that it takes from the judge, each with its version.
    pub left_out: Vec<String>,
    /// Whether it contains a library from the user's workspace.
    pub holds_own_library: bool,
    /// Whether it speaks of Windows or Unix anywhere but in `common`, which is tested on both.
    pub names_platform: bool,
    /// The files and folders that it was made from, less the lock file.
    pub inputs: Vec<PathBuf>,
}

/// Bundles the graph's solution into at most `limit` bytes, for a judge of which no more is known.
pub fn bundle(graph: &Graph, limit: usize) -> Result<Bundle> {
    bundle_for(graph, &Destination::within(limit))
}

/// Bundles the graph's solution for a judge.
pub fn bundle_for(graph: &Graph, destination: &Destination) -> Result<Bundle> {
    let edition = destination.edition(graph);
    let flat = &flatten::flatten(graph, &destination.offered(graph), edition)?;
    let rustc = compiler(graph, destination, flat, &graph.build)?.unoptimised();
    let checker = &Checker::new(Migration { graph, flat, edition }, rustc.clone());
    let (limit, repository) = (destination.limit, destination.repository.as_deref());
    let layout = &Layout { flat, limit, repository, lints: &checker.lints };
    let (pruned, offered) = thread::scope(|scope| {
        let offered =
            scope.spawn(|| (!flat.left_out.is_empty()).then(|| build_offered(graph)).transpose());
        (
            prune(checker, layout, &rustc, destination),
            offered.join().expect("a build does not panic"),
        )
    });
    let Pruned { draft, ending, differences } = pruned?;
    let crates = draft.crates(flat)?;
    refusals::ensure_no_native_code(graph, &crates)?;

    let (mut formatted, mut warnings) = (layout.format(&draft)?, Vec::new());
    if destination.editions.is_empty() {
        formatted = editions::fix_for_usual_editions(formatted, &rustc, &mut warnings)?;
    }
    let (text, density) = layout.loosest(&formatted, ending)?;
    if text.len() > limit {
        let parts =
            layout::largest_parts(&text[..text.len() - ending.len()], draft.solution().len())?;
        return Err(refusals::too_large(graph, &crates, [text.len(), limit], &parts, &warnings));
    }

    Ok(Bundle {
        text,
        density,
        warnings,
        differences,
        left_out: flat.left_out.iter().map(|&id| destination.describe_offer(graph, id)).collect(),
        holds_own_library: flat.crates.values().any(|it| it.is_own && crates.contains(&it.id)),
        names_platform: names_platform(&draft)?,
        inputs: inputs(graph, flat),
        rustc: compiler(graph, destination, flat, offered?.as_ref().unwrap_or(&graph.build))?,
    })
}

/// Builds the solution's dependencies as a judge that offers them does.
pub fn build_offered(graph: &Graph) -> Result<Build> {
    Build::run(graph.solution().folder(), &OFFERED_PROFILE)
}

struct Pruned {
    draft: Draft,
    /// The text that must end the bundle.
    ending: &'static str,
    differences: Vec<String>,
}

fn prune(
    checker: &Checker,
    layout: &Layout,
    rustc: &Rustc,
    destination: &Destination,
) -> Result<Pruned> {
    let Migration { graph, flat, .. } = checker.migration;
    let visibility: &Visibility =
        &flat.crates.iter().map(|(name, krate)| (name.clone(), krate.sees.clone())).collect();
    let whole = Draft::new(&flat.solution, &flat.library);
    let (expected, cfgs) = (reference::program(graph, flat)?, rustc.cfgs()?);
    let search = Search { checker, visibility, layout, here: &Config::exactly(cfgs) };
    let target =
        Target { program: &expected, instances: &reference::instances_in_text(&expected, flat) };
    if let Some((draft, ending)) = search.to_fit(&search.reachable(&whole)?, &target)? {
        return Ok(Pruned { draft, ending, differences: Vec::new() });
    }

    // Names have missed something, or the bundle differs from its crate.
    let named = search.by_names(&whole, &expected)?;
    let Some(program) = &named.program else {
        return Err(refusals::explain(graph, flat, destination, &named));
    };
    let differences = refusals::describe(
        &checker.migration,
        &checker.differences(&named.draft, &expected, program),
    );
    let in_text = program.instances().filter(|it| it.file.ends_with(FILE));
    let target =
        Target { program, instances: &in_text.map(|it| it.at(it.line)).collect::<Vec<_>>() };
    let (draft, ending) = search.to_fit(&named.draft, &target)?.unwrap_or((named.draft, ""));
    Ok(Pruned { draft, ending, differences })
}

/// The judge's compiler, with the crates that it offers taken from `build`.
fn compiler(graph: &Graph, destination: &Destination, flat: &Flat, build: &Build) -> Result<Rustc> {
    let rustc = Rustc::new(destination.edition(graph), destination.flags.clone());
    let mut rustc = rustc.with_program(graph.rustc());
    for krate in flat.left_out.iter().map(|&id| &graph.crates[id]) {
        let built = build.library(&krate.package.id);
        let built = built.with_context(|| format!("`{}` does not build", krate.name))?;
        rustc.add_externs(build.extern_flags(&krate.name, built));
    }
    rustc.add_externs(build.search_flags().into_iter().filter(|_| !flat.left_out.is_empty()));
    let is_left_out = |name: &str| flat.left_out.iter().any(|&id| graph.crates[id].name == name);
    for krate in flat.crates.values().map(|bundled| &graph.crates[bundled.id]) {
        if destination.offers.contains_key(krate.package.name.as_str()) && !is_left_out(&krate.name)
        {
            rustc.add_other_version(&krate.name);
        }
    }
    Ok(rustc)
}

fn names_platform(draft: &Draft) -> Result<bool> {
    let libraries = draft.modules()?.into_iter().filter(|(name, _)| name != "common");
    let texts = libraries.map(|(_, range)| &draft.0[range]).chain([draft.solution()]);
    Ok(texts.flat_map(words_in).any(|word| matches!(word, "windows" | "unix")))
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
