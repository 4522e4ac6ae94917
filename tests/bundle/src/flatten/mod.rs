//! Makes each crate one text, and each library that is named a module below the solution.

mod attributes;
mod cfg;
mod files;
mod macros;
mod paths;
mod scope;

pub use cfg::{depends_on_platform, live_tokens};

use crate::edits::Edits;
use crate::graph::{CrateId, Graph};
use crate::licence::Licence;
use crate::syntax::{Token, Tokens};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// A solution and its whole libraries, with every path pointing within the one file.
pub struct Flat {
    pub solution: String,
    /// One top-level module for each library.
    pub library: String,
    /// By the name of the top-level module.
    pub crates: BTreeMap<String, Pasted>,
    /// The lints that the solution denies at its root, which must not reach the libraries.
    pub denied_lints: Vec<String>,
}

/// What is known of a library besides its text.
pub struct Pasted {
    pub licence: Option<Licence>,
    /// The top-level modules whose methods it can call.
    pub sees: BTreeSet<String>,
}

/// Where a library stands in the paste.
struct Home {
    name: String,
    /// A module around it, where its own name is taken.
    wrapper: Option<String>,
}

impl Home {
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
}

/// The libraries, each flattened when a path first names it.
struct Libraries<'a> {
    graph: &'a Graph,
    homes: Vec<Home>,
    /// These are in scope in the library part too, since that comes later in the file.
    solution_macros: BTreeSet<String>,
    done: BTreeMap<CrateId, Library>,
}

impl Libraries<'_> {
    fn require(&mut self, id: CrateId) -> Result<&Library> {
        if !self.done.contains_key(&id) {
            let text = files::gather(&self.graph.crates[id], files::Role::Library)?;
            let library = paths::rewrite(self, id, &text)?;
            self.done.insert(id, library);
        }
        Ok(&self.done[&id])
    }
}

pub fn flatten(graph: &Graph) -> Result<Flat> {
    let text = files::gather(graph.solution(), files::Role::Solution)?;
    let tokens = live_tokens(&text)?;
    let mut edits = Edits::default();
    let denied_lints = attributes::relax_forbids(&tokens, &mut edits);
    let mut libraries = Libraries {
        graph,
        homes: homes(graph, &tokens),
        solution_macros: macros::defined(&tokens)
            .into_iter()
            .map(|(name, _)| name.into())
            .collect(),
        done: BTreeMap::new(),
    };
    let mut solution = paths::rewrite(&mut libraries, 0, &edits.apply(&text))?.text;
    if !solution.ends_with('\n') {
        solution.push('\n');
    }

    let mut flat = Flat { solution, library: String::new(), crates: BTreeMap::new(), denied_lints };
    for (&id, library) in &libraries.done {
        let home = &libraries.homes[id];
        flat.library += &home.enclose(&library.text);
        let sees =
            graph.below(id).into_iter().map(|below| libraries.homes[below].top().clone()).collect();
        flat.crates
            .insert(home.top().clone(), Pasted { licence: graph.crates[id].licence()?, sees });
    }
    Ok(flat)
}

/// Gives each library the name that the solution knows it by, so that most paths need no change.
fn homes(graph: &Graph, solution: &[Token]) -> Vec<Home> {
    let direct = &graph.solution().dependencies;
    let mut taken: BTreeSet<String> =
        scope::bound_names(solution).into_iter().map(String::from).collect();
    let words: BTreeSet<_> = solution.words().map(Token::name).collect();
    let home = |(id, library): (CrateId, &crate::Crate)| {
        let known_as =
            direct.iter().find(|(_, dependency)| **dependency == id).map(|(name, _)| name);
        let name = known_as.unwrap_or(&library.name).clone();
        // The solution may mean something else by the name of a crate that it cannot see.
        let is_ambiguous =
            known_as.is_none() && (words.contains(name.as_str()) || direct.contains_key(&name));
        let is_free = id == 0 || (!is_ambiguous && taken.insert(name.clone()));
        Home { wrapper: (!is_free).then(|| format!("crate_{id}")), name }
    };
    graph.crates.iter().enumerate().map(home).collect()
}
