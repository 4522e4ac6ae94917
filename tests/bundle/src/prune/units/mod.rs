//! The library, divided into the pieces that can be kept or dropped.

mod collect;

use super::mentions::Mention;
use crate::syntax::{Import, Item, Token, Tokens, inner_attributes};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

/// For each top-level module, those whose methods it can call.
pub type Visibility = BTreeMap<String, BTreeSet<String>>;

pub type UnitId = usize;

/// The solution, which is also the module that the libraries stand in.
pub const ROOT: UnitId = 0;

pub enum Role<'a> {
    Module,
    Trait,
    /// An `impl` of no trait. It stays while one of its methods does.
    InherentImpl,
    /// It stays while all the library's names in its header do.
    TraitImpl,
    /// One that a path names.
    Function,
    /// A type, constant, static or `extern` block.
    Definition,
    /// A trait's method, or an inherent method or constant. It stays if its name is used as a member.
    Method,
    /// A method in the `impl` of a trait. It stays while the trait's method does.
    Override,
    /// Something that the linker or the compiler looks for. It stays with its crate.
    AlwaysKept,
    /// One leaf of a `use`.
    Import(Import<'a>),
    /// A `use` within a body or the solution. It is taken to hold in the whole module.
    LocalImport(Import<'a>),
    MacroRules,
    /// A macro call among items.
    MacroCall(Expansion<'a>),
}

/// What a macro call may define.
#[derive(Default)]
pub struct Expansion<'a> {
    pub names: Vec<&'a str>,
    pub impls: Vec<Item<'a>>,
    /// The methods of the traits that it defines. They may be named by the arguments.
    pub trait_methods: BTreeSet<&'a str>,
    /// Whether a struct, enum, union or trait is among them.
    pub defines_types: bool,
    /// The rules that it may go through.
    pub macros: Vec<UnitId>,
}

pub struct Unit<'a> {
    pub role: Role<'a>,
    /// Absent for the root alone.
    pub item: Option<Item<'a>>,
    /// What it uses outside its children and, for a function, outside its body.
    pub mentions: Vec<Mention<'a>>,
    pub body_mentions: Vec<Mention<'a>>,
    /// Whether it must stay while its parent does, since a macro's shape depends on it.
    pub is_fixed: bool,
    /// The macro whose rules it stands in. Its paths then start wherever that is called.
    pub template: Option<UnitId>,
    pub parent: UnitId,
    pub children: Vec<UnitId>,
    /// The module that its paths start from.
    pub module: UnitId,
    /// The top-level module that it is in, or the root.
    pub top: UnitId,
}

impl<'a> Unit<'a> {
    pub fn name(&self) -> &'a str {
        let own = || self.item.and_then(|item| item.name()).map_or("", Token::name);
        self.import().map_or_else(own, Import::name)
    }

    pub fn import(&self) -> Option<&Import<'a>> {
        match &self.role {
            Role::Import(import) | Role::LocalImport(import) => Some(import),
            _ => None,
        }
    }

    pub fn is_const_fn(&self) -> bool {
        self.item.is_some_and(|item| item.prefix().has("const"))
    }

    pub fn contents(&self) -> &'a [Token] {
        self.item.map_or(&[], |item| item.contents())
    }

    /// For a function that has one.
    pub fn body(&self) -> Option<&'a Token> {
        let function = self.item.filter(|item| item.keyword == "fn")?;
        function.core.last().filter(|last| last.text == "{")
    }
}

/// All units, and the names that each module binds.
pub struct Units<'a> {
    /// The solution, and the library below it.
    pub text: &'a str,
    pub solution: &'a [Token],
    units: Vec<Unit<'a>>,
    /// Globs are bound as `*`.
    bindings: HashMap<UnitId, HashMap<&'a str, Vec<UnitId>>>,
    /// By top-level module and name, since a macro is in scope beyond its own module.
    macros: HashMap<(UnitId, &'a str), Vec<UnitId>>,
    /// Where each unit that is not a local import starts in the text.
    starts: HashSet<usize>,
    line_starts: Vec<usize>,
    visibility: &'a Visibility,
    /// Whether a macro's `cfg($name)` may be undecided.
    pub passes_cfg_names: bool,
}

impl<'a> std::ops::Index<UnitId> for Units<'a> {
    type Output = Unit<'a>;

    fn index(&self, id: UnitId) -> &Unit<'a> {
        &self.units[id]
    }
}

impl<'a> Units<'a> {
    /// Whether a glob in `module` can import a unit. Any `pub` is taken to be enough.
    pub fn is_visible(&self, id: UnitId, module: UnitId) -> bool {
        let is_public = |item: Item| {
            matches!(item.keyword, "!" | "extern")
                || item.prefix().iter().any(|it| it.text == "pub")
        };
        self[id].item.is_some_and(is_public)
            || self[id].is_fixed
            || self[id].module == ROOT
            || self.ancestors(module).any(|outer| outer == self[id].module)
    }

    pub fn ids(&self) -> std::ops::Range<UnitId> {
        0..self.units.len()
    }

    pub fn bound(&self, module: UnitId, name: &str) -> &[UnitId] {
        self.bindings.get(&module).and_then(|names| names.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn names_in(&self, module: UnitId) -> impl Iterator<Item = &'a str> {
        self.bindings.get(&module).into_iter().flat_map(|names| names.keys().copied())
    }

    /// Every macro of this name in the module's crate, since the order of the text decides among them.
    pub fn macros_named(&self, module: UnitId, name: &'a str) -> Vec<UnitId> {
        let mut all = self.macros.get(&(self[module].top, name)).cloned().unwrap_or_default();
        // One in a module with no `#[macro_use]` is in scope only there, unless it is imported.
        all.retain(|&id| {
            let is_passed_on = |outer: UnitId| {
                self[outer].item.is_some_and(|item| {
                    let inner = inner_attributes(item.contents());
                    item.prefix().has("macro_use") || inner.has("macro_use")
                })
            };
            let mut scopes = self.ancestors(self[id].module);
            let scope = scopes.find(|&outer| outer == self[id].top || !is_passed_on(outer));
            scope.is_none_or(|scope| self.ancestors(module).any(|outer| outer == scope))
        });
        all
    }

    /// A unit and all that it stands in, but for the root.
    pub fn ancestors(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(id), |&id| Some(self[id].parent)).take_while(|&id| id != ROOT)
    }

    /// Whether the crate of one unit can call the methods of another's.
    pub fn sees(&self, caller: UnitId, callee: UnitId) -> bool {
        let [caller, callee] = [caller, callee].map(|id| self[self[id].top].name());
        self.visibility.get(caller).is_none_or(|seen| seen.contains(callee))
    }

    /// Whether a unit starts at this token.
    pub fn starts_unit(&self, token: &Token) -> bool {
        self.starts.contains(&token.range.start)
    }

    /// The lines of the text that a unit covers, counted from 1.
    pub fn lines(&self, id: UnitId) -> RangeInclusive<usize> {
        let range = self[id].item.map_or(0..0, |item| item.tokens.range());
        let line = |offset| self.line_starts.partition_point(|&start| start <= offset);
        line(range.start)..=line(range.end)
    }
}
