//! What is known of the judge that a bundle is for.

use crate::graph::{CrateId, Graph};
use cargo_metadata::semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Where a bundle is going.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The most bytes that it takes.
    pub limit: usize,
    /// The editions that it has; none if that is not known.
    pub editions: Vec<String>,
    /// What it passes to rustc besides the edition.
    pub flags: Vec<String>,
    /// The crates that it has, by the names of their packages.
    pub offers: BTreeMap<String, Offer>,
    /// Where the user's own libraries are published.
    pub repository: Option<String>,
}

/// A crate that a judge has.
#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "a version such as \"1.2.3\", or a table with a version and features"
)]
pub enum Offer {
    /// With its default features.
    Plain(Version),
    /// With more.
    WithFeatures {
        /// Its version.
        version: Version,
        /// The features that it has besides the default ones.
        features: Vec<String>,
    },
}

impl Destination {
    /// A judge of which only the limit is known.
    pub fn within(limit: usize) -> Self {
        let (editions, offers) = Default::default();
        Destination { limit, editions, flags: vec!["-O".into()], offers, repository: None }
    }

    /// The edition that the bundle is compiled as: the solution's, if the judge has it.
    pub(crate) fn edition<'a>(&'a self, graph: &'a Graph) -> &'a str {
        let own = &graph.solution().edition;
        if self.editions.contains(own) { own } else { self.editions.iter().max().unwrap_or(own) }
    }

    /// The judge's version of a crate that it offers.
    pub(crate) fn describe_offer(&self, graph: &Graph, id: CrateId) -> String {
        let package = &graph.crates[id].package;
        match self.offers[package.name.as_str()].version() {
            there if *there == package.version => format!("{} {there}", package.name),
            there => format!("{} {there} (checked here with {})", package.name, package.version),
        }
    }

    /// How to do without bundling a crate, if the judge has another version of one above it.
    pub(crate) fn advice(&self, graph: &Graph, unwanted: CrateId) -> Option<String> {
        let above = graph
            .solution()
            .dependencies
            .values()
            .filter(|&&id| graph.below(id).contains(&unwanted));
        above.map(|&id| &graph.crates[id].package).find_map(|package| {
            let (name, there) = (&package.name, self.offers.get(package.name.as_str())?.version());
            (*there != package.version).then(|| {
                format!("\nhelp: the judge has {name} {there}; ask for that version in Cargo.toml, and it need not be bundled")
            })
        })
    }

    /// The crates whose place the judge's own can take.
    pub(crate) fn offered(&self, graph: &Graph) -> BTreeSet<CrateId> {
        // What a crate of the judge's turns on in its dependencies is on there too.
        let mut offered = BTreeSet::new();
        while let Some(id) =
            (1..graph.crates.len()).filter(|id| !offered.contains(id)).find(|&id| {
                let offer = self.offers.get(graph.crates[id].package.name.as_str());
                offer.is_some_and(|offer| offer.serves(graph, id, &offered))
            })
        {
            offered.insert(id);
        }
        offered
    }
}

impl Offer {
    pub(crate) fn version(&self) -> &Version {
        let (Offer::Plain(version) | Offer::WithFeatures { version, .. }) = self;
        version
    }

    /// Whether it can take the place of a crate, beside those that are `offered` already.
    fn serves(&self, graph: &Graph, id: CrateId, offered: &BTreeSet<CrateId>) -> bool {
        let krate = &graph.crates[id];
        let is_compatible = |(older, newer): (&Version, &Version)| {
            VersionReq::parse(&format!("^{older}")).is_ok_and(|wanted| wanted.matches(newer))
        };
        let (here, there) = (&krate.package.version, self.version());
        let mut on_judge = vec!["default"];
        if let Offer::WithFeatures { features, .. } = self {
            on_judge.extend(features.iter().map(String::as_str));
        }

        let (mut asked, mut suits_all) = (Vec::new(), true);
        for (user, above) in graph.crates.iter().enumerate() {
            if above.dependencies.values().any(|&below| below == id) {
                let is_offered = offered.contains(&user);
                let list = if is_offered { &mut on_judge } else { &mut asked };
                list.extend(crate::features::asked_of(above, &krate.package.name));
                let mut declared =
                    above.package.dependencies.iter().filter(|it| it.name == *krate.package.name);
                suits_all &= is_offered || declared.any(|dependency| dependency.req.matches(there));
            }
        }
        let on_judge = crate::features::implied(&krate.package, on_judge);
        krate.package.source.as_ref().is_some_and(|source| source.is_crates_io())
            && is_compatible((here.min(there), here.max(there)))
            && suits_all
            && asked.iter().all(|feature| on_judge.contains(feature))
    }
}
