//! Makes each crate one text, and each library that is named a module below the solution.

mod attributes;
mod callers;
mod cfg;
mod files;
mod generated;
mod macros;
mod origins;
mod paths;
mod scope;
mod unused;

pub use cfg::{
    Config, PROCESSOR_GUARD, Truth, assume_processor, is_undecided, live_tokens, passes_cfg_names,
};
pub use macros::source_macros;

use crate::edits::Edits;
use crate::graph::{CrateId, Graph};
use crate::licence::Licence;
use crate::syntax::{Token, Tokens, imports, items, lex};
use anyhow::Result;
use origins::Origins;
use scope::GlobNames;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A solution and its whole libraries, with every path pointing within the one file.
pub struct Flat {
    pub solution: String,
    /// One top-level module for each library.
    pub library: String,
    /// By the name of the top-level module.
    pub crates: BTreeMap<String, BundledCrate>,
    /// The lints that the solution denies at its root, which must not reach the libraries.
    pub denied_lints: Vec<String>,
    /// The source files of each crate that was read.
    pub files: BTreeMap<CrateId, Vec<PathBuf>>,
    /// The crates that paths name and that the judge has.
    pub left_out: BTreeSet<CrateId>,
    pub origins: Origins,
}

/// What is known of a library besides its text.
pub struct BundledCrate {
    pub id: CrateId,
    /// Its module's path after `crate::`.
    pub path: String,
    pub licence: Option<Licence>,
    /// Whether it is part of the user's workspace.
    pub is_own: bool,
    /// For a procedural macro, which stands here as empty functions: the names that it defines.
    pub stubs: Vec<String>,
    /// The top-level modules whose methods it can call.
    pub sees: BTreeSet<String>,
}

/// Where a library stands in the bundle.
struct Location {
    name: String,
    /// A module around it, where its own name is taken.
    wrapper: Option<String>,
}

impl Location {
    /// Its path after `crate::`.
    fn path(&self) -> String {
        self.wrapper
            .as_ref()
            .map_or(self.name.clone(), |wrapper| format!("{wrapper}::{}", self.name))
    }

    fn top(&self) -> &String {
        self.wrapper.as_ref().unwrap_or(&self.name)
    }

    fn enclose(&self, text: &str) -> String {
        match &self.wrapper {
            Some(wrapper) => format!("mod {wrapper} {{ pub mod {} {{\n{text}\n}} }}\n", self.name),
            None => format!("mod {} {{\n{text}\n}}\n", self.name),
        }
    }
}

/// A library as one text.
struct Library {
    text: String,
    exported_macros: BTreeSet<String>,
    stubs: Vec<String>,
}

/// The libraries, each flattened when a path first names it.
struct Libraries<'a> {
    graph: &'a Graph,
    /// The edition that the bundle is compiled as.
    edition: &'a str,
    locations: Vec<Location>,
    solution_macros: macros::SolutionMacros,
    /// The libraries whose every macro the solution takes with `#[macro_use] extern crate`.
    macro_used: BTreeSet<CrateId>,
    done: BTreeMap<CrateId, Library>,
    offered: &'a BTreeSet<CrateId>,
    left_out: BTreeSet<CrateId>,
    files: BTreeMap<CrateId, Vec<PathBuf>>,
    origins: Origins,
}

impl Libraries<'_> {
    fn require(&mut self, id: CrateId) -> Result<&Library> {
        if !self.done.contains_key(&id) {
            let krate = &self.graph.crates[id];
            let library = if krate.is_procedural_macro() {
                let names = macros::procedural(&krate.source)?;
                let text = names.iter().map(|name| format!("pub fn {name}() {{}}\n")).collect();
                Library { text, exported_macros: BTreeSet::new(), stubs: names }
            } else {
                let (text, files) =
                    files::gather(krate, files::Role::Library, self.edition, &mut self.origins)?;
                self.files.insert(id, files);
                let text = attributes::strip(&text, &cfg::Config::of(krate))?;
                let text = macros::rename_private(&text, &self.solution_macros.left_in_scope)?;
                let text =
                    callers::split(self.graph, id, &text, &self.solution_macros.left_in_scope)?;
                paths::rewrite(self, id, &text, &GlobNames::new())?
            };
            self.done.insert(id, library);
        }
        Ok(&self.done[&id])
    }
}

/// Paths to the `offered` crates stay paths to other crates.
pub fn flatten(graph: &Graph, offered: &BTreeSet<CrateId>, edition: &str) -> Result<Flat> {
    let (text, own_files) =
        files::gather(graph.solution(), files::Role::Solution, edition, &mut Origins::default())?;
    let text = unused::without_unused_imports(graph.solution(), &text)?;
    let tokens = live_tokens(&text)?;
    let mut edits = Edits::default();
    let denied_lints = attributes::relax_forbids(&tokens, &mut edits);
    let globs = glob_names(graph, &tokens)?;
    let mut libraries = Libraries {
        graph,
        edition,
        locations: locations(graph, &tokens, &globs),
        solution_macros: macros::SolutionMacros::of(&tokens),
        macro_used: BTreeSet::new(),
        done: BTreeMap::new(),
        offered,
        left_out: BTreeSet::new(),
        files: BTreeMap::from([(0, own_files)]),
        origins: Origins::default(),
    };
    let mut solution = paths::rewrite(&mut libraries, 0, &edits.apply(&text), &globs)?.text;
    if !solution.ends_with('\n') {
        solution.push('\n');
    }

    let Libraries { locations, done, left_out, files, origins, .. } = libraries;
    let (library, crates) = (String::new(), BTreeMap::new());
    let mut flat = Flat { solution, library, crates, denied_lints, files, left_out, origins };
    for (id, library) in done.into_iter().filter(|(id, _)| !offered.contains(id)) {
        let krate = &graph.crates[id];
        flat.library += &locations[id].enclose(&library.text);
        let bundled = BundledCrate {
            id,
            path: locations[id].path(),
            licence: Licence::of(&krate.package, krate.folder())?
                .filter(|_| library.stubs.is_empty()),
            is_own: krate.package.source.is_none() && krate.folder().starts_with(&krate.workspace),
            stubs: library.stubs,
            sees: graph.below(id).into_iter().map(|below| locations[below].top().clone()).collect(),
        };
        flat.crates.insert(locations[id].top().clone(), bundled);
    }
    flat.library = flat.origins.take(&flat.library, 1 + flat.solution.matches('\n').count());
    Ok(flat)
}

/// What the solution's globs bring from its dependencies, since that can hide a crate's name.
fn glob_names(graph: &Graph, solution: &[Token]) -> Result<GlobNames> {
    let statements =
        solution.rows().into_iter().flat_map(items).filter(|item| item.keyword == "use");
    let globs = statements.flat_map(|item| imports(&item)).filter(|import| import.is_glob());
    let mut found = GlobNames::new();
    for path in globs.map(|glob| scope::glob_key(glob.path())) {
        let id = path.first().and_then(|name| graph.solution().dependencies.get(name));
        if let Some(krate) = id.map(|&id| &graph.crates[id]) {
            let tokens = lex(&files::gather(
                krate,
                files::Role::Library,
                &krate.edition,
                &mut Origins::default(),
            )?
            .0)?;
            found.insert(path.clone(), scope::public_names(&tokens, &path[1..]));
        }
    }
    Ok(found)
}

/// Gives each library the name that the solution knows it by, so that most paths need no change.
fn locations(graph: &Graph, solution: &[Token], globs: &GlobNames) -> Vec<Location> {
    let direct = &graph.solution().dependencies;
    let mut taken: BTreeSet<String> =
        scope::bound_names(solution, globs).into_iter().map(String::from).collect();
    let words: BTreeSet<_> = solution.words().map(Token::name).collect();
    let location = |(id, library): (CrateId, &crate::graph::Crate)| {
        let known_as =
            direct.iter().find(|(_, dependency)| **dependency == id).map(|(name, _)| name);
        let name = known_as.unwrap_or(&library.name).clone();
        // The solution may mean something else by the name of a crate that it cannot see.
        let is_ambiguous =
            known_as.is_none() && (words.contains(name.as_str()) || direct.contains_key(&name));
        let is_free = id == 0 || (!is_ambiguous && taken.insert(name.clone()));
        Location { wrapper: (!is_free).then(|| format!("crate_{id}")), name }
    };
    graph.crates.iter().enumerate().map(location).collect()
}
