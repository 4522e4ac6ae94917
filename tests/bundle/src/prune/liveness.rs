//! Spreads from the solution to everything that it needs.

use super::conditions::{Condition, Conditions};
use super::mentions::{Mention, mentions};
use super::resolve::{Hit, Namespace};
use super::units::{Index, ROOT, Role, UnitId};
use crate::flatten::Flat;
use std::collections::{BTreeSet, HashMap, HashSet};

pub struct Liveness<'a, 'tokens> {
    index: &'a Index<'tokens>,
    conditions: &'a Conditions<'tokens>,
    flat: &'a Flat,
    banned: &'a BTreeSet<UnitId>,
    live: Vec<bool>,
    /// Code still to be read, and the module that its paths start from. A macro's rules are read
    /// once for each module that calls it.
    unread: Vec<(UnitId, UnitId)>,
    read: HashSet<(UnitId, UnitId)>,
    /// Member names, and the modules that use each.
    members: HashMap<&'tokens str, HashSet<UnitId>>,
    /// Methods and their traits.
    overrides: HashSet<(&'tokens str, &'tokens str)>,
    /// The optional primitives that no live code has mentioned.
    absent_primitives: Vec<&'a str>,
    traits_in_scope: HashMap<UnitId, Vec<Hit>>,
}

impl<'a, 'tokens> Liveness<'a, 'tokens> {
    pub fn new(
        index: &'a Index<'tokens>,
        conditions: &'a Conditions<'tokens>,
        flat: &'a Flat,
        banned: &'a BTreeSet<UnitId>,
        optional_primitives: &[&'a str],
    ) -> Self {
        Liveness {
            index,
            conditions,
            flat,
            banned,
            live: vec![false; index.ids().len()],
            unread: Vec::new(),
            read: HashSet::new(),
            members: HashMap::new(),
            overrides: HashSet::new(),
            absent_primitives: optional_primitives.to_vec(),
            traits_in_scope: HashMap::new(),
        }
    }

    /// For each unit, whether `roots` need it.
    pub fn spread_from(mut self, roots: &[UnitId]) -> Vec<bool> {
        // Every unit stands in the root, but the solution's code counts only if it is asked for.
        self.live[ROOT] = !roots.contains(&ROOT);
        let mut due = roots.to_vec();
        while !due.is_empty() {
            due.into_iter().for_each(|id| self.keep(id));
            while let Some((id, module)) = self.unread.pop() {
                if self.read.insert((id, module)) {
                    mentions(self.index[id].code)
                        .into_iter()
                        .for_each(|mention| self.take(mention, module));
                }
            }
            due = self.index.ids().filter(|&id| !self.live[id] && self.is_due(id)).collect();
        }
        self.live
    }

    fn keep(&mut self, id: UnitId) {
        if std::mem::replace(&mut self.live[id], true) {
            return;
        }
        let index = self.index;
        let unit = &index[id];
        match &unit.role {
            Role::MacroRules => {}
            // An import must resolve, even if what it names is never used.
            Role::Import(_) | Role::LocalImport(_) => {
                let hits = index.through(id, Namespace::Any, &mut Vec::new());
                if matches!(unit.role, Role::LocalImport(_))
                    || !hits.iter().any(|hit| hit.target.is_some_and(|id| self.live[id]))
                {
                    hits.iter().for_each(|hit| self.keep_all(hit));
                }
            }
            _ => self.unread.push((id, unit.module)),
        }
        // An import within a body is no reason to keep that body.
        if !matches!(unit.role, Role::LocalImport(_)) {
            self.keep(unit.parent);
        }
        for &child in &unit.children {
            if matches!(index[child].role, Role::Part | Role::LocalImport(_)) {
                self.keep(child);
            }
        }
    }

    fn keep_all(&mut self, hit: &Hit) {
        hit.target.iter().chain(&hit.route).for_each(|&id| self.keep(id));
    }

    /// Keeps a hit, unless the compiler has found a part of it unused.
    fn reach(&mut self, hit: &Hit) {
        if !hit.target.iter().chain(&hit.route).any(|id| self.banned.contains(id)) {
            self.keep_all(hit);
        }
    }

    fn take(&mut self, mention: Mention<'tokens>, module: UnitId) {
        match mention {
            Mention::Member(name) => self.use_member(name, module),
            Mention::Override { method, of } => drop(self.overrides.insert((method, of))),
            Mention::Path(path, namespace) => {
                self.absent_primitives.retain(|primitive| !path.contains(primitive));
                let hits = self.index.resolve(module, &path, namespace);
                for hit in &hits {
                    self.reach(hit);
                    let rules = hit.target.filter(|_| namespace == Namespace::Macro);
                    self.unread.extend(rules.map(|rules| (rules, module)));
                }
                let members = hits.iter().map(|hit| hit.members).max().unwrap_or(path.len() - 1);
                path[path.len() - members..].iter().for_each(|name| self.use_member(name, module));
            }
        }
    }

    /// A member may belong to any trait in scope that has one of its name.
    fn use_member(&mut self, name: &'tokens str, module: UnitId) {
        if !self.members.entry(name).or_default().insert(module) {
            return;
        }
        let index = self.index;
        let offers = |id: UnitId| match &index[id].role {
            Role::MacroCall(expansion) => expansion.trait_methods.contains(&name),
            Role::Trait => index[id]
                .children
                .iter()
                .any(|&child| index[child].anchor.is_none_or(|own| own.name() == name)),
            _ => false,
        };
        let in_scope = self.traits_in_scope.entry(module).or_insert_with(|| {
            // Whether something from the standard library is a trait shows only in its capital.
            let names = index
                .visible_names(module)
                .into_iter()
                .filter(|name| !name.starts_with(char::is_lowercase));
            names.flat_map(|name| index.resolve(module, &[name], Namespace::Item)).collect()
        });
        let offering: Vec<_> =
            in_scope.iter().filter(|hit| hit.target.is_none_or(offers)).cloned().collect();
        offering.iter().for_each(|hit| self.reach(hit));
    }

    /// Whether a unit that no path leads to is needed by now.
    fn is_due(&self, id: UnitId) -> bool {
        let unit = &self.index[id];
        match (&unit.role, unit.anchor, &self.index[unit.parent]) {
            (Role::Method, Some(name), parent) => {
                let is_called = !self.banned.contains(&id) && self.is_called(name.name(), unit.top);
                match parent.anchor {
                    Some(of) => {
                        self.live[unit.parent]
                            && (is_called || self.overrides.contains(&(name.name(), of.name())))
                    }
                    None => is_called && self.holds(unit.parent),
                }
            }
            // Macros may add methods that cannot be seen.
            (Role::InherentImpl, ..) => {
                unit.children.iter().any(|&child| matches!(self.index[child].role, Role::Part))
                    && self.holds(id)
            }
            _ => self.holds(id),
        }
    }

    /// Whether a crate that can see the library `top` uses a member of this name.
    fn is_called(&self, name: &str, top: UnitId) -> bool {
        let crate_name = |top: UnitId| self.index[top].anchor.map_or("", |name| name.name());
        let sees = |caller: UnitId| {
            caller == ROOT || self.flat.crates[crate_name(caller)].sees.contains(crate_name(top))
        };
        self.members
            .get(name)
            .is_some_and(|modules| modules.iter().any(|&module| sees(self.index[module].top)))
    }

    fn holds(&self, id: UnitId) -> bool {
        let is_met = |Condition { units, primitives }: &Condition| {
            let is_named =
                units.iter().all(|choices| choices.iter().any(|&choice| self.live[choice]));
            let is_absent = !primitives.is_empty()
                && primitives.iter().all(|name| self.absent_primitives.contains(name));
            is_named && !is_absent && (!units.is_empty() || self.live[self.index[id].top])
        };
        self.conditions.get(&id).is_some_and(|conditions| conditions.iter().any(is_met))
    }
}
