//! From a failure of a pruned text to the least that may fix it.

use super::liveness::{Kept, Restored};
use super::render::render;
use super::resolve::Index;
use super::units::{ROOT, Role, UnitId};
use super::usage::{head, trait_name};
use crate::ir::compare::Difference;
use crate::rustc::FILE;
use crate::syntax::{Item, Token, Tokens, words_in};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::collections::{BTreeSet, HashSet};

const PRIMITIVES: [&str; 14] = [
    "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

/// What is wrong with a pruned text, as names and lines.
#[derive(Default)]
pub struct Failure {
    /// The names in its heading.
    names: BTreeSet<String>,
    /// Those, and the names in its explanation.
    context: BTreeSet<String>,
    lines: Vec<usize>,
    /// Whether the text compiles, and means something else.
    is_silent: bool,
}

impl Failure {
    pub fn of_error(error: &Diagnostic) -> Self {
        let quoted =
            |text: &str| text.split('`').skip(1).step_by(2).flat_map(words).collect::<Vec<_>>();
        let mut failure =
            Failure { names: quoted(&error.message).into_iter().collect(), ..Failure::default() };
        // What it suggests is mostly a list of other impls.
        let is_reason = |note: &&Diagnostic| {
            note.level == DiagnosticLevel::Note || note.message.contains("is not implemented")
        };
        let notes = error.children.iter().filter(is_reason);
        for diagnostic in [error].into_iter().chain(notes) {
            let labels = diagnostic.spans.iter().filter_map(|span| span.label.as_deref());
            failure.context.extend(labels.chain([diagnostic.message.as_str()]).flat_map(quoted));
        }
        let calls = |span| {
            std::iter::successors(Some(span), |span: &&DiagnosticSpan| {
                Some(&span.expansion.as_ref()?.span)
            })
        };
        let spans = error.spans.iter().flat_map(calls).filter(|span| span.file_name == FILE);
        failure.lines = spans.map(|span| span.line_start).collect();
        failure
    }

    /// For a function that runs in only one of the crate and the bundle, or that differs.
    pub fn of_difference(difference: &Difference) -> Self {
        let path = difference.expected.or(difference.found).map_or("", |it| &it.path);
        let names: BTreeSet<_> = words(path).collect();
        // The standard library picks other code for types with these, which have no methods to run.
        let markers = ["Copy", "Eq", "FusedIterator"].map(String::from);
        Failure {
            context: names.iter().cloned().chain(markers).collect(),
            names,
            lines: difference.found.iter().map(|it| it.line).collect(),
            is_silent: true,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    words_in(text).map(String::from)
}

/// How much is restored for a failure. Each is tried only if those before find nothing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Breadth {
    /// The items that it names, and the impls of a trait that it names for a type that it names,
    /// if they are for no other primitive types than it names.
    Exact,
    /// The same, whatever primitives they are for.
    Named,
    /// For a silent change: each constant, type, trait or import whose name is anywhere in the text.
    Mentioned,
    /// The impls of a trait that it names.
    ByTrait,
    /// The impls for a type that it names.
    ByType,
    /// All of the item that it points to.
    Item,
    /// All of the module that it points to.
    Module,
    /// For a silent change: all of the smallest crate that is not whole yet.
    Crate,
}

const BREADTHS: [Breadth; 8] = [
    Breadth::Exact,
    Breadth::Named,
    Breadth::Mentioned,
    Breadth::ByTrait,
    Breadth::ByType,
    Breadth::Item,
    Breadth::Module,
    Breadth::Crate,
];

pub struct Repair<'a, 'tokens> {
    pub index: &'a Index<'tokens>,
    pub kept: &'a Kept,
}

impl Repair<'_, '_> {
    /// Restores what each failure asks for, at the first breadth that finds anything. Tells whether
    /// anything was found.
    pub fn restore(&self, failures: &[Failure], restored: &mut Restored) -> bool {
        let is_silent = failures.iter().any(|failure| failure.is_silent);
        // One error often follows from another, so none is answered broadly while less will do.
        BREADTHS.into_iter().any(|breadth| {
            let found: Vec<_> = match breadth {
                Breadth::Mentioned | Breadth::Crate if !is_silent => Vec::new(),
                Breadth::Mentioned => self.mentioned(),
                Breadth::Crate => self.smallest_crate(),
                _ => {
                    failures.iter().flat_map(|failure| self.candidates(failure, breadth)).collect()
                }
            };
            restored.units.extend(&found);
            if breadth >= Breadth::Item {
                restored.bodies.extend(&found);
            }
            !found.is_empty()
        })
    }

    fn mentioned(&self) -> Vec<UnitId> {
        let (index, text) = (self.index, render(self.index, self.kept));
        let words: HashSet<_> = words_in(&text).collect();
        let is_mentioned = |&id: &UnitId| match &index[id].role {
            Role::Import(import) if import.is_glob() => self.kept.live[index[id].module],
            Role::Definition | Role::Trait | Role::Import(_) => words.contains(index[id].name()),
            _ => false,
        };
        index.ids().filter(|&id| !self.kept.live[id]).filter(is_mentioned).collect()
    }

    fn smallest_crate(&self) -> Vec<UnitId> {
        let index = self.index;
        let missing: Vec<_> =
            index.ids().filter(|&id| self.is_missing(id, Breadth::Crate)).collect();
        let smallest =
            missing.iter().map(|&id| index[id].top).min_by_key(|&top| index.lines(top).count());
        missing.into_iter().filter(|&id| Some(index[id].top) == smallest).collect()
    }

    fn is_missing(&self, id: UnitId, breadth: Breadth) -> bool {
        !matches!(self.index[id].role, Role::LocalImport(_))
            && (!self.kept.live[id] || (breadth >= Breadth::Item && !self.kept.whole[id]))
    }

    fn candidates(&self, failure: &Failure, breadth: Breadth) -> Vec<UnitId> {
        let index = self.index;
        let missing = index.ids().filter(|&id| self.is_missing(id, breadth));
        if breadth >= Breadth::Item {
            let is_wanted = |&id: &UnitId| {
                let is_kind =
                    matches!(index[id].role, Role::Module) == (breadth == Breadth::Module);
                is_kind
                    && id != ROOT
                    && failure.lines.iter().any(|line| index.lines(id).contains(line))
            };
            let mut around: Vec<_> = index.ids().filter(is_wanted).collect();
            if breadth == Breadth::Module {
                let outer: Vec<_> = around.iter().map(|&id| index[id].module).collect();
                around.retain(|id| !outer.contains(id));
            }
            let is_within = |id: UnitId| match breadth {
                Breadth::Module => around.contains(&index[id].module),
                _ => index.ancestors(id).any(|outer| around.contains(&outer)),
            };
            return missing.filter(|&id| is_within(id)).collect();
        }

        // A method that is not found stands for the traits that have it.
        let is_named_method = |&id: &UnitId| {
            matches!(index[id].role, Role::Method | Role::Override)
                && failure.names.contains(index[id].name())
        };
        let owners = index.ids().filter(is_named_method).map(|id| index[id].parent);
        let offering: BTreeSet<_> =
            owners.flat_map(|owner| [index[owner].name(), trait_name(index, owner)]).collect();
        let is_trait = |name: &str| {
            !name.is_empty() && (failure.context.contains(name) || offering.contains(name))
        };
        let names_any =
            |tokens: &[Token]| tokens.words().any(|word| failure.context.contains(word.name()));
        // With no arguments, a `$name` may be anything.
        let fits = |shape: &Item, arguments: Option<&[Token]>| {
            let (generics, of_trait, for_type) = shape.impl_header();
            let has_trait = match of_trait.map_or("", head) {
                "$" => {
                    arguments.is_none_or(|given| given.words().any(|word| is_trait(word.name())))
                }
                name => is_trait(name),
            };
            let has_type = match head(for_type) {
                "$" => arguments.is_none_or(names_any),
                name => {
                    failure.context.contains(name)
                        || (breadth != Breadth::ByType
                            && (generics.has(name) || matches!(name, "(" | "[")))
                }
            };
            match breadth {
                Breadth::Exact => {
                    let header = arguments.unwrap_or(shape.signature());
                    let primitives: Vec<_> = header
                        .words()
                        .map(Token::name)
                        .filter(|name| PRIMITIVES.contains(name))
                        .collect();
                    let is_for_named = primitives.is_empty()
                        || primitives.iter().any(|&name| failure.context.contains(name));
                    has_trait && has_type && is_for_named
                }
                Breadth::Named => has_trait && has_type,
                Breadth::ByTrait => has_trait,
                _ => has_type,
            }
        };
        let is_found = |&id: &UnitId| {
            let (unit, Some(item)) = (&index[id], index[id].item) else { return false };
            let is_in_use = unit.template.is_none_or(|rules| self.kept.live[rules]);
            let is_named = |name: &str| breadth <= Breadth::Named && failure.names.contains(name);
            is_in_use
                && match &unit.role {
                    Role::TraitImpl => fits(&item, None),
                    Role::MacroCall(expansion) => {
                        expansion.impls.iter().any(|shape| fits(shape, Some(&item.core[2].inner)))
                            || (expansion.impls.is_empty()
                                && expansion.names.iter().any(|name| is_named(name)))
                    }
                    Role::Method | Role::Override => {
                        is_named(unit.name()) && self.is_of_live_owner(id, failure)
                    }
                    Role::InherentImpl => false,
                    _ => is_named(unit.name()),
                }
        };
        missing.filter(is_found).collect()
    }

    /// Whether a method belongs to a trait or an impl that is kept, or to a type that is named.
    fn is_of_live_owner(&self, id: UnitId, failure: &Failure) -> bool {
        let owner = self.index[id].parent;
        match (&self.index[owner].role, self.index[owner].item) {
            (Role::InherentImpl, Some(item)) => {
                let name = head(item.impl_header().2);
                self.kept.live[owner] || name == "$" || failure.context.contains(name)
            }
            (Role::Trait, _) => true,
            _ => self.kept.live[owner],
        }
    }
}
