//! The code that may call other things on the judge than it does here.
//!
//! Code *varies* if an undecided `cfg` is on it or in it, or if it uses a name whose declaration
//! differs between `cfg`s. Whatever varying code can reach by name is kept whole.

use super::bounds;
use super::mentions::{Mention, Namespace};
use super::resolve::{Hit, Index};
use super::units::{Role, UnitId};
use crate::flatten::{Config, Truth, is_undecided};
use crate::syntax::{Item, Token, Tokens, inner_attributes};
use std::collections::{HashMap, HashSet};

/// Those among `units` that vary.
pub fn varying(index: &Index, units: &[UnitId]) -> Vec<UnitId> {
    let mut conditional: Vec<_> =
        index.ids().map(|id| index.ancestors(id).any(|outer| has_cfg_on(index, outer))).collect();
    // An import is as conditional as the way to what it names.
    while let Some((&id, _)) = index.imports.iter().find(|(id, import)| {
        let modules =
            import.targets.iter().flatten().filter(|&&it| matches!(index[it].role, Role::Module));
        let mut steps = import.route.iter().chain(modules);
        !conditional[**id] && steps.any(|&step| conditional[step] && !is_opaque_glob(index, step))
    }) {
        conditional[id] = true;
    }

    let mut known =
        Declarations { index, conditional, differ: HashSet::new(), methods: HashMap::new() };
    while known.extend(units) {}
    let varies =
        |&id: &UnitId| known.conditional[id] || known.differ.contains(&id) || known.code_varies(id);
    units.iter().copied().filter(varies).collect()
}

struct Declarations<'i, 'a> {
    index: &'i Index<'a>,
    /// For each unit, whether it is there under some `cfg`s only.
    conditional: Vec<bool>,
    /// The units whose declarations differ between `cfg`s.
    differ: HashSet<UnitId>,
    /// The methods among those, by name.
    methods: HashMap<&'a str, Vec<UnitId>>,
}

impl<'a> Declarations<'_, 'a> {
    /// One round over the units. Tells whether it found any more that differ.
    fn extend(&mut self, units: &[UnitId]) -> bool {
        let (index, before) = (self.index, self.differ.len());
        for &id in units {
            if self.differ.contains(&id) || !self.declaration_differs(id) {
                continue;
            }
            self.differ.insert(id);
            match index[id].role {
                Role::Method | Role::Override => {
                    self.methods.entry(index[id].name()).or_default().push(id)
                }
                // Operators and loops reach an associated type with no name, so its owner stands for it.
                Role::TraitImpl if index[id].contents().has("type") => {
                    let header =
                        index[id].item.iter().flat_map(|item| item.impl_header().2.words());
                    let types = header.flat_map(|it| {
                        index.targets(index[id].module, &[it.name()], Namespace::Item)
                    });
                    self.differ.extend(types);
                }
                _ => {}
            }
        }
        self.differ.len() > before
    }

    /// A declaration is all of an item but a function's body, unless callers depend on that too.
    fn declaration_differs(&self, id: UnitId) -> bool {
        let (index, unit) = (self.index, &self.index[id]);
        let Some(item) = unit.item.filter(|item| !matches!(item.keyword, "mod" | "use")) else {
            return false;
        };
        let is_function = item.keyword == "fn";
        let shows_body =
            || item.returns_opaque() || unit.is_const_fn() || bounds::takes_callbacks(index, id);
        (self.conditional[id] && !matches!(unit.role, Role::Function))
            || self.differ.contains(&unit.parent)
            || contains_cfg(index, if is_function { item.signature() } else { item.tokens }, true)
            || self.uses_any(id, &unit.mentions)
            || (is_function && (self.conditional[id] || self.code_varies(id)) && shows_body())
    }

    fn code_varies(&self, id: UnitId) -> bool {
        let (index, unit) = (self.index, &self.index[id]);
        let tokens = unit
            .item
            .map_or(index.solution, |item| if item.keyword == "mod" { &[] } else { item.tokens });
        contains_cfg(index, tokens, true)
            || self.uses_any(id, &unit.mentions)
            || self.uses_any(id, &unit.body_mentions)
    }

    fn uses_any(&self, user: UnitId, mentions: &[Mention<'a>]) -> bool {
        mentions.iter().any(|mention| match mention {
            Mention::Override(_) => false,
            Mention::Member(name) => self.member_differs(user, name),
            Mention::Path(path, namespace) => {
                let hits = self.index.resolve(self.index[user].module, path, *namespace);
                let members = hits.iter().map(|hit| hit.members).max().unwrap_or(path.len() - 1);
                (hits.iter().any(|hit| self.is_conditional(hit)) && !self.are_alike(&hits))
                    || hits.iter().filter_map(|hit| hit.target).any(|id| self.differ.contains(&id))
                    || path[path.len() - members..]
                        .iter()
                        .any(|name| self.member_differs(user, name))
            }
        })
    }

    /// With no types to go by, any method of the name counts, and so does a conditional import of a
    /// trait that has one.
    fn member_differs(&self, user: UnitId, name: &str) -> bool {
        let index = self.index;
        let has_method =
            |id: UnitId| index[id].children.iter().any(|&method| index[method].name() == name);
        let is_imported =
            |hit: &Hit| self.is_conditional(hit) && hit.target.is_some_and(has_method);
        self.methods.get(name).into_iter().flatten().any(|&method| index.sees(user, method))
            || index.traits_in_scope(index[user].module).iter().any(is_imported)
    }

    fn is_conditional(&self, hit: &Hit) -> bool {
        let mut steps = hit.route.iter().chain(&hit.target);
        steps.any(|&step| self.conditional[step] && !is_opaque_glob(self.index, step))
    }

    /// Whether a path names, under every `cfg`, a function with one name and signature.
    fn are_alike(&self, hits: &[Hit]) -> bool {
        let signature = |hit: &Hit| {
            let id = hit.target.filter(|&id| {
                self.conditional[id] && matches!(self.index[id].role, Role::Function)
            })?;
            let rows = self.index[id].item?.signature().rows().into_iter();
            // The names of parameters may differ.
            let words = rows.flat_map(|row| {
                (0..row.len()).filter(|&at| row.text(at + 1) != ":").map(|at| row.text(at))
            });
            Some(words.collect::<Vec<_>>())
        };
        let first = signature(&hits[0]);
        hits.len() > 1 && first.is_some() && hits.iter().all(|hit| signature(hit) == first)
    }
}

/// Such a glob is taken to bring every name, so it says nothing of any one.
fn is_opaque_glob(index: &Index, id: UnitId) -> bool {
    let is_module =
        |target: &Option<UnitId>| target.is_some_and(|id| matches!(index[id].role, Role::Module));
    index[id].name() == "*" && !index.imports[&id].targets.iter().any(is_module)
}

/// Whether the compiler may have passed over a unit, with the `cfg`s that it has `here`.
pub fn may_be_hidden(index: &Index, id: UnitId, here: &Config) -> bool {
    let may_be_off = |item: Item| {
        let attributes = item.prefix().iter().chain(inner_attributes(item.contents()));
        let mut conditions =
            attributes.map(|it| &it.inner[..]).filter(|it| it.text(0) == "cfg" && it.len() == 2);
        conditions.any(|content| here.evaluate(index.text, &content[1].inner) != Truth::Known(true))
    };
    let is_call = |outer: UnitId| matches!(index[outer].role, Role::MacroCall(_));
    index.ancestors(id).any(|outer| {
        (is_call(outer) && has_cfg_on(index, outer)) || index[outer].item.is_some_and(may_be_off)
    })
}

/// A macro such as `cfg_if!` selects among its arguments in a way of its own.
fn has_cfg_on(index: &Index, id: UnitId) -> bool {
    index[id].item.is_some_and(|item| {
        contains_cfg(index, if item.keyword == "!" { item.tokens } else { item.prefix() }, true)
            || contains_cfg(index, inner_attributes(item.contents()), true)
    })
}

/// Other units within `tokens` do not count.
fn contains_cfg(index: &Index, tokens: &[Token], is_outermost: bool) -> bool {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if !is_outermost && index.starts_unit(token) {
            at += Item::at(&tokens[at..]).map_or(1, |item| item.tokens.len());
        } else if is_undecided(index.text, &tokens[at..], index.passes_cfg_names)
            || contains_cfg(index, &token.inner, false)
        {
            return true;
        } else {
            at += 1;
        }
    }
    false
}
