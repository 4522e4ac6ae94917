//! Which names hide a crate of the same spelling.

use crate::syntax::{Item, Token, imports, items};
use std::collections::BTreeSet;

/// The names that can start a path and that the items directly in `tokens` bind.
pub fn bound_names(tokens: &[Token]) -> BTreeSet<&str> {
    items(tokens).flat_map(|item| bindings(&item)).map(|(name, _)| name).collect()
}

/// Each name that an item binds, and whether it hides a crate: `use either::{self}` does not.
fn bindings<'a>(item: &Item<'a>) -> Vec<(&'a str, bool)> {
    match item.keyword {
        "mod" | "struct" | "enum" | "union" | "trait" | "type" => vec![(item.core[1].name(), true)],
        "use" => imports(item)
            .iter()
            .map(|import| (import.name(), import.name() != import.segments[0].name()))
            .collect(),
        _ => Vec::new(),
    }
}

/// The hiding names at some point of a crate.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// Those of each enclosing module, from the root inwards.
    modules: Vec<BTreeSet<&'a str>>,
    /// Those of the innermost module and of the blocks within it.
    visible: BTreeSet<&'a str>,
    /// The crates imported there by their own names, as in `use itertools;`.
    imported: BTreeSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn hides(&self, name: &str) -> bool {
        self.visible.contains(name)
    }

    pub fn imports(&self, name: &str) -> bool {
        self.imported.contains(name)
    }

    /// How many modules lie between here and the crate's root.
    pub fn depth(&self) -> usize {
        self.modules.len() - 1
    }

    pub fn module(&self, body: &'a [Token]) -> Self {
        let mut inner = Scope { modules: self.modules.clone(), ..Scope::default() };
        inner.modules.push(BTreeSet::new());
        let mut inner = inner.block(body);
        inner.modules[self.modules.len()] = inner.visible.clone();
        inner
    }

    pub fn block(&self, body: &'a [Token]) -> Self {
        let mut inner = self.clone();
        for item in items(body) {
            inner.visible.extend(
                bindings(&item).into_iter().filter(|&(_, hides)| hides).map(|(name, _)| name),
            );
            let leaves = if item.keyword == "use" { imports(&item) } else { Vec::new() };
            let whole_crates = leaves.iter().filter(|import| import.path() == [import.name()]);
            inner.imported.extend(whole_crates.map(|import| import.name()));
            for glob in leaves.iter().filter(|import| import.is_glob()) {
                let opened = match glob.path()[..] {
                    ["crate"] => self.modules.first(),
                    ["super"] => self.modules.iter().nth_back(1),
                    _ => None,
                };
                inner.visible.extend(opened.into_iter().flatten());
            }
        }
        inner
    }
}
