//! The steps from a graph to a bundle, in order.

use crate::destination::Destination;
use crate::draft::{self, Draft};
use crate::editions::{Migration, Warnings, apply_sure_fixes};
use crate::features;
use crate::flatten::{self, Flat};
use crate::graph::{CrateId, Graph};
use crate::instances::{self, Fit};
use crate::layout::{self, Density};
use crate::prune::Visibility;
use crate::reachability::{self, Obstacle};
use crate::rustc::Rustc;
use crate::syntax::words_in;
use anyhow::{Context, Result, anyhow, bail};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A library part under this size is not worth the compiler's time, if it is all the user's own.
const SMALL_BYTES: usize = 4000;
/// What a crate's notices are taken to need, in a rough estimate.
const LICENCE_ROOM: usize = 2500;
/// A judge that is not known compiles a bundle as one of these.
const USUAL_EDITIONS: [&str; 2] = ["2021", "2024"];

/// One source file that stands for a crate.
#[derive(Debug)]
pub struct BundleText {
    /// The solution, and below it the library part.
    pub text: String,
    /// What the library part gave up to fit.
    pub density: Density,
    /// What falls short, such as another edition that it does not build in.
    pub warnings: Vec<String>,
}

/// A bundle, with what it takes to build it and to tell when it is out of date.
#[non_exhaustive]
pub struct Bundle {
    /// The bundle.
    pub paste: BundleText,
    /// How its judge compiles it.
    pub rustc: Rustc,
    /// The crates that it takes from the judge, each with its version.
    pub left_out: Vec<String>,
    /// Whether it holds a library from the user's workspace.
    pub holds_own_library: bool,
    /// The files and folders that it was made from, less the lock file.
    pub inputs: Vec<PathBuf>,
}

impl std::ops::Deref for Bundle {
    type Target = BundleText;

    fn deref(&self) -> &BundleText {
        &self.paste
    }
}

impl Bundle {
    /// Whether the bundle holds this word, in its code or elsewhere.
    pub fn has_word(&self, word: &str) -> bool {
        words_in(&self.paste.text).any(|own| own == word)
    }
}

/// Bundles the graph's solution into at most `limit` bytes, for a judge of which no more is known.
pub fn bundle(graph: &Graph, limit: usize) -> Result<BundleText> {
    Ok(bundle_for(graph, &Destination::within(limit))?.paste)
}

/// Bundles the graph's solution for a judge.
pub fn bundle_for(graph: &Graph, destination: &Destination) -> Result<Bundle> {
    let flat = flatten::flatten(graph, &destination.offered(graph))?;
    let rustc = compiler(graph, destination, &flat)?;
    let visibility =
        flat.crates.iter().map(|(name, bundled)| (name.clone(), bundled.sees.clone())).collect();
    let assembly = Assembly { graph, destination, flat: &flat, rustc: &rustc, visibility };
    let (text, bundled) = assembly.run()?;

    let describe = |&id: &CrateId| {
        let package = &graph.crates[id].package;
        match destination.offers[package.name.as_str()].version() {
            there if *there == package.version => format!("{} {there}", package.name),
            there => format!("{} {there} (checked here with {})", package.name, package.version),
        }
    };
    let manifests = graph
        .crates
        .iter()
        .flat_map(|krate| [krate.folder().into(), krate.package.manifest_path.clone().into()]);
    let licences = flat
        .crates
        .values()
        .flat_map(|bundled| &bundled.licence)
        .flat_map(|licence| &licence.files);
    Ok(Bundle {
        paste: text,
        left_out: flat.left_out.iter().map(describe).collect(),
        holds_own_library: flat
            .crates
            .values()
            .any(|krate| krate.is_own && bundled.contains(&krate.id)),
        inputs: flat
            .files
            .values()
            .flatten()
            .chain(licences)
            .cloned()
            .chain(manifests)
            .chain([graph.solution().workspace.join("Cargo.toml")])
            .collect(),
        rustc,
    })
}

fn compiler(graph: &Graph, destination: &Destination, flat: &Flat) -> Result<Rustc> {
    let rustc = Rustc::new(destination.edition(graph), destination.flags.clone());
    let mut rustc = rustc.with_program(graph.rustc());
    if !flat.left_out.is_empty() {
        // As the judge has them: proconio, for one, reads otherwise with debug assertions on.
        let build = driver::Build::run(graph.solution().folder(), &["--release"])?;
        for krate in flat.left_out.iter().map(|&id| &graph.crates[id]) {
            let built = build
                .library(&krate.package.id)
                .with_context(|| format!("`{}` does not build", krate.name))?;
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

struct Assembly<'a> {
    graph: &'a Graph,
    destination: &'a Destination,
    flat: &'a Flat,
    rustc: &'a Rustc,
    visibility: Visibility,
}

impl Assembly<'_> {
    /// Gives the bundle, and the crates in it.
    fn run(&self) -> Result<(BundleText, BTreeSet<CrateId>)> {
        let Assembly { graph, flat, rustc, visibility, .. } = self;
        let limit = self.destination.limit;
        let whole = Draft::new(&flat.solution, &flat.library);
        let pruned = reachability::prune(&whole, visibility)?;
        let reached = self.crates_in(&pruned)?;
        let mut doubts = Warnings::default();
        let mut migration = Migration { graph, flat, rustc, doubts: &mut doubts };
        let cut = reachability::settle(&whole, pruned, visibility, &mut migration)?;
        let reachability::Cut { draft, mut warnings } =
            cut.map_err(|obstacle| self.refusal(obstacle, &reached))?;
        let mut drafts = vec![draft.clone()];
        let (draft, guard) = self.prune_by_instances(draft)?;
        drafts
            .push(Draft(draft.with_pruner(visibility, |pruner| Ok(pruner.without_idle_crates()))?));

        let (draft, doubts) = self.last_that_compiles(drafts, &doubts)?;
        warnings.extend(doubts);
        let bundled = self.crates_in(&draft)?;
        if let Some(id) = self.native_library(&draft)? {
            let krate = &graph.crates[id];
            let advice = features::advice(graph, &[id].into());
            bail!(
                "`{}` cannot be bundled: its build script links native code, {}{advice}",
                krate.package.name,
                krate.native_libraries.join(", ")
            );
        }
        let draft = self.for_other_edition(draft, &mut warnings)?;

        let mut text = String::new();
        for density in [Density::Formatted, Density::Unindented, Density::Unbroken] {
            text = self.set(&draft, density, guard)?;
            if text.len() <= limit {
                return Ok((BundleText { text, density, warnings }, bundled));
            }
        }
        let parts =
            layout::largest_parts(&text[..text.len() - guard.len()], draft.solution().len())?;
        let notes: String = warnings.iter().map(|warning| format!("\nnote: {warning}")).collect();
        let advice = features::advice(graph, &bundled);
        bail!(
            "the bundle takes {} bytes at its densest, over the limit of {limit}:\n{parts}{notes}{advice}",
            text.len()
        )
    }

    /// Gives the cut, and what must follow it in the bundle.
    fn prune_by_instances(&self, draft: Draft) -> Result<(Draft, &'static str)> {
        let has_third_party = self
            .crates_in(&draft)?
            .iter()
            .any(|&id| self.graph.crates[id].package.source.is_some());
        let is_small =
            dense_len(draft.library()) <= SMALL_BYTES && self.fit(&draft)? == Fit::Formatted;
        if is_small && !has_third_party && self.native_library(&draft)?.is_none() {
            return Ok((draft, ""));
        }
        let cut = |draft: &Draft, worst| {
            instances::cut(draft, &self.visibility, self.rustc, worst, |draft| self.fit(draft))
        };
        let Some(library) = flatten::assume_processor(draft.library())? else {
            return Ok((cut(&draft, Fit::TooLarge)?, ""));
        };
        let portable = cut(&draft, Fit::Tight)?;
        if self.fit(&portable)? != Fit::TooLarge {
            return Ok((portable, ""));
        }
        Ok((cut(&Draft::new(draft.solution(), &library), Fit::TooLarge)?, flatten::PROCESSOR_GUARD))
    }

    fn fit(&self, draft: &Draft) -> Result<Fit> {
        let limit = self.destination.limit;
        // Formatting takes time, and changes the size by less than this.
        let size = dense_len(draft.library());
        if size / 2 > limit {
            return Ok(Fit::TooLarge);
        } else if draft.solution().len() + 2 * size + LICENCE_ROOM * self.flat.crates.len() < limit
        {
            return Ok(Fit::Formatted);
        }
        let formatted = self.format(draft)?;
        let fits = |density| anyhow::Ok(self.set(&formatted, density, "")?.len() <= limit);
        Ok(if fits(Density::Formatted)? {
            Fit::Formatted
        } else if fits(Density::Unbroken)? {
            Fit::Tight
        } else {
            Fit::TooLarge
        })
    }

    /// Formatted, with the doubts that are left in it.
    fn last_that_compiles(
        &self,
        mut drafts: Vec<Draft>,
        doubts: &Warnings,
    ) -> Result<(Draft, Vec<String>)> {
        drafts.dedup();
        let mut errors = String::new();
        for draft in drafts.iter().rev() {
            let (draft, warnings) = doubts.settle(draft);
            let draft = self.format(&draft)?;
            errors = self.rustc.check(&draft.0, &[])?.rendered_errors();
            if errors.is_empty() {
                return Ok((draft, warnings));
            }
        }
        bail!("the bundle does not compile:\n{errors}")
    }

    /// Where the judge is not known, lets the library build in either usual edition if it can do so
    /// with no new syntax, and else warns.
    fn for_other_edition(&self, mut draft: Draft, warnings: &mut Vec<String>) -> Result<Draft> {
        let own = self.rustc.edition();
        let others = USUAL_EDITIONS
            .into_iter()
            .filter(|&other| other != own && self.destination.editions.is_empty());
        for other in others {
            let rustc = self.rustc.with_edition(other);
            let mut report = rustc.check(&draft.0, &[])?;
            while let Some(fixed) = apply_sure_fixes(&draft, &report, own >= "2024") {
                let again = rustc.check(&fixed.0, &[])?;
                if again.errors.len() >= report.errors.len()
                    || !self.rustc.check(&fixed.0, &[])?.errors.is_empty()
                {
                    break;
                }
                (draft, report) = (fixed, again);
            }
            if let Some(error) = report.errors.first() {
                let is_ours = error
                    .spans
                    .iter()
                    .filter_map(draft::range)
                    .all(|range| range.start >= draft.solution().len());
                let culprit = if is_ours { "a library" } else { "the solution" };
                warnings.push(format!(
                    "{culprit} builds as edition {own}, but not as {other}: {}",
                    error.message
                ));
            }
        }
        Ok(draft)
    }

    fn format(&self, draft: &Draft) -> Result<Draft> {
        let library =
            layout::format(self.flat, draft.library(), self.destination.repository.as_deref())?;
        Ok(Draft::new(draft.solution(), &library))
    }

    fn set(&self, formatted: &Draft, density: Density, guard: &str) -> Result<String> {
        Ok(format!(
            "{}{}{guard}",
            formatted.solution(),
            layout::squeeze(formatted.library(), density)?
        ))
    }

    fn crates_in(&self, draft: &Draft) -> Result<BTreeSet<CrateId>> {
        Ok(draft.modules()?.iter().map(|(name, _)| self.flat.crates[name].id).collect())
    }

    fn native_library(&self, draft: &Draft) -> Result<Option<CrateId>> {
        let links = |&id: &CrateId| !self.graph.crates[id].native_libraries.is_empty();
        if !(0..self.graph.crates.len()).any(|id| links(&id)) {
            return Ok(None);
        }
        Ok(self.crates_in(draft)?.into_iter().chain([0]).find(links))
    }

    fn refusal(&self, obstacle: Obstacle, reached: &BTreeSet<CrateId>) -> anyhow::Error {
        match obstacle {
            Obstacle::ProceduralMacro(id) => anyhow!(
                "`{}` cannot be bundled: it is a procedural macro{}",
                self.graph.crates[id].package.name,
                features::advice(self.graph, &[id].into())
            ),
            Obstacle::Errors(errors) => {
                let (own, edition) = (&self.graph.solution().edition, self.rustc.edition());
                let note = if own == edition {
                    String::new()
                } else {
                    format!("\nnote: the judge has no edition {own}, so it was built as {edition}")
                };
                anyhow!(
                    "the bundle does not compile:\n{errors}{note}{}",
                    features::advice(self.graph, reached)
                )
            }
        }
    }
}

/// About the size of a text at its densest.
fn dense_len(text: &str) -> usize {
    text.split_ascii_whitespace().map(str::len).sum()
}
