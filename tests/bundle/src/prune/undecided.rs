//! The code that may call other things on the judge than it does here, for an undecided `cfg`.
//!
//! That is code with such a `cfg` in or around it, and code that uses a name whose type may differ
//! for one: an alias, a constant, a macro, or a function that takes or gives such a thing. So is
//! code that hands a closure to any of these, which may call it only there.

use super::bounds;
use super::mentions::Mention;
use super::resolve::{Hit, Namespace};
use super::units::{Index, ROOT, Role, UnitId};
use super::usage::head;
use crate::flatten::{Config, Truth, is_undecided};
use crate::syntax::{Item, Token, Tokens, inner_attributes};
use std::collections::{BTreeSet, HashMap};

/// How far it shows that a unit's type may differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Leak {
    None,
    /// Through a private field.
    InItsCrate,
    Anywhere,
}

/// Those among the `live` units.
pub fn varying(index: &Index, live: &[bool]) -> Vec<UnitId> {
    let has_cfg = |id: UnitId| {
        let is_call = matches!(index[id].role, Role::MacroCall(_));
        index[id].item.is_some_and(|item| {
            is_selected(index, &item) || (is_call && holds_cfg(index, item.tokens, true))
        })
    };
    let mut analysis = Analysis {
        index,
        selected: index.ids().map(has_cfg).collect(),
        leaks: vec![Leak::None; live.len()],
        by_name: HashMap::new(),
        chosen_methods: HashMap::new(),
    };
    let units: Vec<_> = index.ids().filter(|&id| live[id]).collect();
    for &id in units
        .iter()
        .filter(|&&id| matches!(index[id].role, Role::Function | Role::Method | Role::Override))
    {
        analysis.by_name.entry(index[id].name()).or_default().push(id);
    }
    for module in units.iter().map(|&id| index[id].module).collect::<BTreeSet<_>>() {
        analysis.chosen_methods.insert(module, analysis.methods_of_chosen_traits(module));
    }
    while analysis.spread(&units) {}
    units.into_iter().filter(|&id| analysis.varies(id)).collect()
}

/// Whether the compiler may have passed over a unit, with the `cfg`s that it has `here`.
pub fn may_be_hidden(index: &Index, id: UnitId, here: &Config) -> bool {
    let may_be_off = |item: Item| {
        let inner = inner_attributes(item.contents());
        let attributes = item.prefix().iter().chain(inner).map(|brackets| &brackets.inner[..]);
        let mut conditions =
            attributes.filter(|content| content.text(0) == "cfg" && content.len() == 2);
        conditions.any(|content| here.evaluate(index.text, &content[1].inner) != Truth::Known(true))
    };
    // A macro such as `cfg_if!` selects among its arguments in a way of its own.
    let selects = |outer: UnitId| {
        matches!(index[outer].role, Role::MacroCall(_))
            && index[outer].item.is_some_and(|item| holds_cfg(index, item.tokens, true))
    };
    index.ancestors(id).any(|outer| selects(outer) || index[outer].item.is_some_and(may_be_off))
}

/// Whether an undecided `cfg` is on a unit, or in a function's body.
pub fn has_cfg(index: &Index, id: UnitId) -> bool {
    let in_body = index[id].body().is_some_and(|body| holds_cfg(index, &body.inner, true));
    in_body || index[id].item.is_some_and(|item| is_selected(index, &item))
}

/// Whether an item is there under some `cfg`s only.
fn is_selected(index: &Index, item: &Item) -> bool {
    let inner = inner_attributes(item.contents());
    holds_cfg(index, item.prefix(), true) || holds_cfg(index, inner, true)
}

/// Other units within `tokens` do not count.
fn holds_cfg(index: &Index, tokens: &[Token], is_outermost: bool) -> bool {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if !is_outermost && index.starts_unit(token) {
            at += Item::at(&tokens[at..]).map_or(1, |item| item.tokens.len());
        } else if is_undecided(index.text, &tokens[at..], index.passes_cfg_names)
            || holds_cfg(index, &token.inner, false)
        {
            return true;
        } else {
            at += 1;
        }
    }
    false
}

struct Analysis<'a, 'tokens> {
    index: &'a Index<'tokens>,
    selected: Vec<bool>,
    leaks: Vec<Leak>,
    by_name: HashMap<&'tokens str, Vec<UnitId>>,
    /// For each module, the methods of the traits that a `cfg` brings into its scope.
    chosen_methods: HashMap<UnitId, BTreeSet<&'tokens str>>,
}

impl<'tokens> Analysis<'_, 'tokens> {
    fn is_under_cfg(&self, id: UnitId) -> bool {
        self.index.ancestors(id).any(|outer| self.selected[outer])
    }

    /// Whether callers are checked alike whichever function of this one's name they get.
    fn is_like_its_namesakes(&self, id: UnitId) -> bool {
        let index = self.index;
        let signature = |id: UnitId| {
            let item = index[id]
                .item
                .filter(|item| item.keyword == "fn" && !item.prefix().has("const"))?;
            let tokens = item.signature().rows().into_iter().flat_map(|row| {
                // The names of parameters may differ.
                (0..row.len()).filter(|&at| row.text(at + 1) != ":").map(|at| row.text(at))
            });
            Some(tokens.collect::<Vec<_>>())
        };
        let same_names = self.by_name.get(index[id].name()).into_iter().flatten();
        let mut rivals = same_names
            .filter(|&&other| index[other].top == index[id].top && self.is_under_cfg(other));
        signature(id)
            .is_some_and(|own| rivals.all(|&other| signature(other).as_ref() == Some(&own)))
    }

    /// Whether another method may be called in this one's place where a `cfg` takes it away: a
    /// trait's default, say. If its type goes with it, its callers vary for that.
    fn has_fallback(&self, id: UnitId) -> bool {
        let index = self.index;
        let is_method = |id: UnitId| matches!(index[id].role, Role::Method | Role::Override);
        if !is_method(id) || !self.is_under_cfg(id) {
            return false;
        }
        let owner = index[index[id].parent].item.filter(|item| item.keyword == "impl");
        let own_type = owner.map_or("", |item| head(item.impl_header().2));
        let types = index.targets(index[id].module, &[own_type], Namespace::Item);
        if types.iter().any(|&id| self.is_under_cfg(id)) {
            return false;
        }
        let is_namesake = |&other: &UnitId| {
            other != id && is_method(other) && index[other].name() == index[id].name()
        };
        let same_names: Vec<_> = index.ids().filter(is_namesake).collect();
        // With none, it is the standard library's that stands in.
        same_names.is_empty() || same_names.iter().any(|&other| !self.is_under_cfg(other))
    }

    fn methods_of_chosen_traits(&self, module: UnitId) -> BTreeSet<&'tokens str> {
        let index = self.index;
        let names = index.visible_names(module).into_iter();
        let hits = names.flat_map(|name| index.resolve(module, &[name], Namespace::Item).to_vec());
        let chosen = hits.filter(|hit| hit.route.iter().any(|&step| self.selected[step]));
        let traits =
            chosen.filter_map(|hit| hit.target).filter(|&id| matches!(index[id].role, Role::Trait));
        traits.flat_map(|id| &index[id].children).map(|&method| index[method].name()).collect()
    }

    /// One round over the units. Tells whether any has come to leak further.
    fn spread(&mut self, units: &[UnitId]) -> bool {
        let index = self.index;
        let mut has_grown = false;
        for &id in units {
            let Some(item) = index[id].item.filter(|item| !matches!(item.keyword, "mod" | "use"))
            else {
                continue;
            };
            let own_text = if item.keyword == "fn" { item.signature() } else { item.tokens };
            let is_open = (self.is_under_cfg(id) && !self.is_like_its_namesakes(id))
                || self.has_fallback(id)
                || holds_cfg(index, own_text, true)
                || ((item.returns_opaque() || item.prefix().has("const")) && self.varies(id))
                || (item.keyword == "fn" && self.varies(id) && bounds::takes_callbacks(index, id));
            let parent = Some(index[id].parent)
                .filter(|&parent| !matches!(index[parent].role, Role::Module));
            let mut leak = match is_open {
                true => Leak::Anywhere,
                false => self
                    .leak_of(id, &index[id].mentions)
                    .max(parent.map_or(Leak::None, |parent| self.leaks[parent])),
            };
            if item.keyword == "struct" && !self.is_under_cfg(id) && !has_public_field(&item) {
                leak = leak.min(Leak::InItsCrate);
            }
            let mut affected = vec![id];
            // An associated type is reached through operators and loops, with no name.
            if matches!(index[id].role, Role::TraitImpl) && item.core.has("type") {
                let paths = index[id].mentions.iter().filter_map(|mention| match mention {
                    Mention::Path(path, namespace) => {
                        Some(index.targets(index[id].module, path, *namespace))
                    }
                    _ => None,
                });
                affected.extend(
                    paths.flatten().filter(|&target| item.signature().has(index[target].name())),
                );
            }
            for id in affected {
                has_grown |= leak > self.leaks[id];
                self.leaks[id] = self.leaks[id].max(leak);
            }
        }
        has_grown
    }

    /// The most that any of a unit's `mentions` leaks into it.
    fn leak_of(&self, id: UnitId, mentions: &[Mention<'tokens>]) -> Leak {
        let index = self.index;
        let seen = |target: UnitId| match self.leaks[target] {
            Leak::InItsCrate if index[target].top != index[id].top => Leak::None,
            leak => leak,
        };
        let of_member = |name: &str| {
            let methods = self.by_name.get(name).into_iter().flatten().copied();
            let visible = methods.filter(|&method| {
                !matches!(index[method].role, Role::Function) && index.sees(id, method)
            });
            match self.chosen_methods[&index[id].module].contains(name) {
                true => Leak::Anywhere,
                false => visible.map(seen).max().unwrap_or(Leak::None),
            }
        };
        let of_mention = |mention: &Mention<'tokens>| match mention {
            Mention::Member(name) => of_member(name),
            Mention::Override(_) => Leak::None,
            Mention::Path(path, namespace) => {
                let hits = index.resolve(index[id].module, path, *namespace);
                if self.is_chosen_by_cfg(path, &hits) {
                    return Leak::Anywhere;
                }
                let of_hit = hits.iter().filter_map(|hit| hit.target).map(seen);
                let members = hits.iter().map(|hit| hit.members).max().unwrap_or(path.len() - 1);
                of_hit
                    .chain(path[path.len() - members..].iter().map(|name| of_member(name)))
                    .max()
                    .unwrap_or(Leak::None)
            }
        };
        mentions.iter().map(of_mention).max().unwrap_or(Leak::None)
    }

    /// Whether a `cfg` decides what a path names. Twins do not count: each is under a `cfg` itself,
    /// and their callers are checked alike.
    fn is_chosen_by_cfg(&self, path: &[&str], hits: &[Hit]) -> bool {
        let is_conditional = |hit: &Hit| {
            let is_opaque_glob =
                |step: UnitId| hit.target.is_none() && self.index[step].name() == "*";
            hit.route.iter().any(|&step| self.selected[step] && !is_opaque_glob(step))
                || hit.target.is_some_and(|id| self.is_function_under_cfg(id))
        };
        let is_twin = |id: UnitId| {
            self.is_function_under_cfg(id)
                && path.last() == Some(&self.index[id].name())
                && self.is_like_its_namesakes(id)
        };
        let are_twins = hits.len() > 1 && hits.iter().all(|hit| hit.target.is_some_and(is_twin));
        hits.iter().any(is_conditional) && !are_twins
    }

    fn is_function_under_cfg(&self, id: UnitId) -> bool {
        matches!(self.index[id].role, Role::Function) && self.is_under_cfg(id)
    }

    fn varies(&self, id: UnitId) -> bool {
        let (index, unit) = (self.index, &self.index[id]);
        let holds_cfg = match unit.item {
            Some(item) => item.keyword != "mod" && holds_cfg(index, item.tokens, true),
            None => holds_cfg(index, index.solution, true),
        };
        let is_leaked_into = |mentions| self.leak_of(id, mentions) != Leak::None;
        holds_cfg
            || (id != ROOT && self.is_under_cfg(id))
            || self.leaks[id] != Leak::None
            || is_leaked_into(&unit.mentions)
            || is_leaked_into(&unit.body_mentions)
    }
}

fn has_public_field(item: &Item) -> bool {
    let fields = item.core.iter().flat_map(|token| token.inner.list());
    fields.into_iter().any(|field| {
        let is_restricted = |at: usize| {
            field
                .get(at + 1)
                .is_some_and(|group| matches!(group.inner.text(0), "in" | "super" | "self"))
        };
        (0..field.len()).any(|at| field.text(at) == "pub" && !is_restricted(at))
    })
}
