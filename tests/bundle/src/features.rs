//! Which features bring which crates into a bundle, and the manifest line that does without them.

use crate::graph::{Crate, CrateId, Graph};
use cargo_metadata::{DependencyKind, Package};
use std::collections::BTreeSet;

/// `features`, and all that they turn on: other features, and entries such as `dep:x` or `x/y`.
pub fn implied<'a>(package: &'a Package, mut features: Vec<&'a str>) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    while let Some(feature) = features.pop() {
        if found.insert(feature) {
            features
                .extend(package.features.get(feature).into_iter().flatten().map(String::as_str));
        }
    }
    found
}

/// The features that `user` turns on in its dependency `package`, in its declaration or by its own.
pub fn asked_of<'a>(user: &'a Crate, package: &str) -> Vec<&'a str> {
    let own = implied(&user.package, user.features.iter().map(String::as_str).collect());
    let declarations = user.package.dependencies.iter();
    let mut asked = Vec::new();
    for declared in
        declarations.filter(|it| it.name == package && it.kind == DependencyKind::Normal)
    {
        let name = declared.rename.as_ref().unwrap_or(&declared.name);
        let passed_on = own.iter().filter_map(|entry| entry.split_once('/'));
        asked.extend(passed_on.filter(|(to, _)| to.trim_end_matches('?') == name).map(|it| it.1));
        asked.extend(declared.features.iter().map(String::as_str));
    }
    asked
}

/// For each of the solution's dependencies whose features bring in one of the `unwanted` crates,
/// what to write in its place.
pub fn advice(graph: &Graph, unwanted: &BTreeSet<CrateId>) -> String {
    let line = |(name, &id): (&String, &CrateId)| {
        let krate = &graph.crates[id];
        let features =
            krate.features.iter().map(String::as_str).filter(|&feature| feature != "default");
        let (dropped, kept): (Vec<_>, Vec<_>) =
            features.partition(|feature| brings_in(graph, id, feature, unwanted));
        let package = &krate.package;
        let dependency = graph
            .solution()
            .package
            .dependencies
            .iter()
            .find(|dependency| dependency.name == *package.name)?;
        let source = match &dependency.path {
            Some(path) => format!("path = {path:?}"),
            None => format!("version = \"{}\"", dependency.req.to_string().trim_start_matches('^')),
        };
        let (key, rename) = match &dependency.rename {
            Some(key) => (key.as_str(), format!("package = \"{}\", ", package.name)),
            None => (package.name.as_str(), String::new()),
        };
        (!dropped.is_empty()).then(|| format!(
            "\nhelp: use nothing that needs `{name}`'s features {}, and write in Cargo.toml:\n  {key} = {{ {rename}{source}, default-features = false, features = {kept:?} }}",
            dropped.join(", ")
        ))
    };
    graph.solution().dependencies.iter().filter_map(line).collect()
}

/// Whether a feature turns on an optional dependency that leads to an unwanted crate.
fn brings_in(graph: &Graph, id: CrateId, feature: &str, unwanted: &BTreeSet<CrateId>) -> bool {
    let krate = &graph.crates[id];
    implied(&krate.package, vec![feature]).into_iter().any(|entry| {
        let (name, inner) = entry.trim_start_matches("dep:").split_once('/').unzip();
        let name = name.unwrap_or(entry.trim_start_matches("dep:"));
        let declared = krate
            .package
            .dependencies
            .iter()
            .find(|dependency| dependency.rename.as_ref().unwrap_or(&dependency.name) == name);
        // A weak `x?/y` turns nothing on, and matches no name.
        let Some(declared) = declared else { return false };
        let mut below = krate.dependencies.values().copied();
        below.find(|&below| *graph.crates[below].package.name == declared.name).is_some_and(
            |below| {
                (declared.optional && !graph.below(below).is_disjoint(unwanted))
                    || inner.is_some_and(|inner| brings_in(graph, below, inner, unwanted))
            },
        )
    })
}
