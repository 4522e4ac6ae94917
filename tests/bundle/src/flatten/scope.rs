//! Which names hide a crate of the same spelling.

use crate::syntax::{Item, Token, Tokens, imports, items};
use std::collections::{BTreeMap, BTreeSet};

/// For the path of each glob that opens a module of another crate, the names that it brings.
pub type GlobNames = BTreeMap<Vec<String>, Vec<String>>;

/// The names that can start a path and that the items directly in `tokens` bind.
pub fn bound_names<'a>(tokens: &'a [Token], globs: &'a GlobNames) -> BTreeSet<&'a str> {
    items(tokens).flat_map(|item| bindings(&item, globs)).map(|(name, _)| name).collect()
}

/// The same for the public items of the module at `path` in a crate.
pub fn public_names(mut tokens: &[Token], path: &[String]) -> Vec<String> {
    for segment in path {
        let module =
            items(tokens).find(|item| item.keyword == "mod" && item.core[1].name() == segment);
        tokens = module.map_or(&[], |module| module.contents());
    }
    let public =
        items(tokens).filter(|item| item.prefix().last().is_some_and(|last| last.text == "pub"));
    let none = &GlobNames::new();
    public.flat_map(|item| bindings(&item, none)).filter(|it| it.1).map(|it| it.0.into()).collect()
}

/// The names that a crate gives to functions, and to nothing that can start a path.
pub fn function_names(tokens: &[Token]) -> BTreeSet<&str> {
    let after = |keywords: &[&str]| -> BTreeSet<_> {
        let pairs = tokens.rows().into_iter().flat_map(|row| row.windows(2));
        pairs.filter(|pair| keywords.contains(&pair.text(0))).map(|pair| pair[1].name()).collect()
    };
    &after(&["fn"]) - &after(&["mod", "struct", "enum", "union", "trait", "type", "as"])
}

/// A glob's path, as [`GlobNames`] has it.
pub fn glob_key(path: Vec<&str>) -> Vec<String> {
    path.into_iter().filter(|&segment| segment != "::").map(String::from).collect()
}

/// Each name that an item binds, and whether it hides a crate: `use either::{self}` does not, nor
/// does `use crate::gcd::gcd`, which is a function or a macro.
fn bindings<'a>(item: &Item<'a>, globs: &'a GlobNames) -> Vec<(&'a str, bool)> {
    let mut found = Vec::new();
    match item.keyword {
        "mod" | "struct" | "enum" | "union" | "trait" | "type" => {
            found.push((item.core[1].name(), true))
        }
        "use" => {
            for import in imports(item) {
                match globs.get(&glob_key(import.path())).filter(|_| import.is_glob()) {
                    Some(names) => found.extend(names.iter().map(|name| (name.as_str(), true))),
                    None => {
                        let path = import.path();
                        let above = path.split_last().map_or(&[][..], |(_, above)| above);
                        let name = import.name();
                        found.push((
                            name,
                            name != import.segments[0].name() && !above.contains(&name),
                        ));
                    }
                }
            }
        }
        _ => {}
    }
    found
}

/// The hiding names at some point of a crate.
#[derive(Clone)]
pub struct Scope<'a> {
    globs: &'a GlobNames,
    /// Those of each enclosing module, from the root inwards.
    modules: Vec<BTreeSet<&'a str>>,
    /// Those of the innermost module and of the blocks within it.
    visible: BTreeSet<&'a str>,
    /// The crates imported there by their own names, as in `use itertools;`.
    imported: BTreeSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn root(body: &'a [Token], globs: &'a GlobNames) -> Self {
        let (modules, visible, imported) = Default::default();
        Scope { globs, modules, visible, imported }.module(body)
    }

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
        let (visible, imported) = Default::default();
        let modules = [&self.modules[..], &[BTreeSet::new()]].concat();
        let mut inner = Scope { globs: self.globs, modules, visible, imported }.block(body);
        inner.modules[self.modules.len()] = inner.visible.clone();
        inner
    }

    pub fn block(&self, body: &'a [Token]) -> Self {
        let mut inner = self.clone();
        for item in items(body) {
            let hiding = bindings(&item, self.globs).into_iter().filter(|&(_, hides)| hides);
            inner.visible.extend(hiding.map(|(name, _)| name));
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
