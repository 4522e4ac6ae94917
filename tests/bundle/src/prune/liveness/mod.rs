//! Spreads from the solution to everything that it needs.

mod due;

use super::conditions::Condition;
use super::mentions::{Mention, operator_methods};
use super::resolve::{Hit, Namespace};
use super::units::{Index, ROOT, Role, UnitId};
use super::usage::Usage;
use crate::syntax::Tokens;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

/// How much a mention keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Need {
    /// The compiler's list covers the code that it is in, so only what runs.
    WhatRuns,
    /// All of its name, as far as types need it.
    Signatures,
    /// All of its name with their bodies, since it may run on the judge.
    Bodies,
}

/// What a spread starts from, and goes by.
#[derive(Clone, Copy, Default)]
pub struct Assumptions<'a> {
    pub usage: Option<&'a Usage>,
    /// Units that stay whatever the names and the usage say, since the compiler missed them.
    pub restored: Option<&'a Restored>,
    /// Traits whose impls are needed for every type, since generic code may get any.
    pub bounds: Option<&'a BTreeSet<&'a str>>,
    /// Whether an import of the solution's stays only if something uses it.
    pub drops_idle_imports: bool,
}

#[derive(Default)]
pub struct Restored {
    pub units: BTreeSet<UnitId>,
    /// Those that keep their bodies too.
    pub bodies: BTreeSet<UnitId>,
}

/// For each unit, whether it stays, and whether its body does.
pub struct Kept {
    pub live: Vec<bool>,
    pub whole: Vec<bool>,
}

type UnitInModule = (UnitId, UnitId);

/// What does not change from one spread to the next.
#[derive(Default)]
pub struct Memo {
    conditions: RefCell<HashMap<UnitInModule, Rc<[Condition]>>>,
    in_scope: RefCell<HashMap<UnitId, Rc<[Hit]>>>,
}

pub fn spread(index: &Index, memo: &Memo, assumptions: Assumptions, roots: &[UnitId]) -> Kept {
    let count = index.ids().len();
    let mut liveness = Liveness {
        index,
        memo,
        assumptions,
        kept: Kept { live: vec![false; count], whole: vec![false; count] },
        needs_body: vec![false; count],
        unread: Vec::new(),
        read: HashSet::new(),
        callers: HashMap::new(),
        members: HashMap::new(),
        overrides: HashSet::new(),
    };
    let restored = assumptions.restored.iter().flat_map(|restored| &restored.units);
    let mut due: Vec<_> = roots.iter().chain(restored).map(|&id| (id, Need::Signatures)).collect();
    while !due.is_empty() {
        due.into_iter().for_each(|(id, need)| liveness.keep(id, need));
        while let Some(reading) = liveness.unread.pop() {
            liveness.read(reading);
        }
        due = index.ids().filter_map(|id| Some((id, liveness.newly_due(id)?))).collect();
    }
    liveness.kept
}

/// Code to be read. A macro's rules are read once for each module that calls it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    unit: UnitId,
    is_body: bool,
    module: UnitId,
    need: Need,
}

struct Liveness<'a, 'tokens> {
    index: &'a Index<'tokens>,
    memo: &'a Memo,
    assumptions: Assumptions<'a>,
    kept: Kept,
    /// Whether a unit has been kept for [`Need::Bodies`].
    needs_body: Vec<bool>,
    unread: Vec<Reading>,
    read: HashSet<Reading>,
    /// For each macro, the modules that call it.
    callers: HashMap<UnitId, BTreeSet<UnitId>>,
    /// Member names, and the modules that use each.
    members: HashMap<&'tokens str, HashSet<(UnitId, Need)>>,
    overrides: HashSet<&'tokens str>,
}

impl<'tokens> Liveness<'_, 'tokens> {
    fn is_idle(&self, id: UnitId) -> bool {
        self.assumptions.usage.is_some_and(|usage| usage.is_idle(id))
    }

    /// Whether a mention with this need finds the unit.
    fn admits(&self, id: UnitId, need: Need) -> bool {
        let is_function = self.index[id].item.is_some_and(|item| item.keyword == "fn");
        let is_uncalled = self.assumptions.usage.is_some_and(|usage| usage.is_uncalled(id));
        need > Need::WhatRuns || !is_function || !is_uncalled || self.kept.live[id]
    }

    fn keep(&mut self, id: UnitId, need: Need) {
        let (index, unit) = (self.index, &self.index[id]);
        let is_spare = self.assumptions.usage.is_some_and(|usage| usage.is_spare(id));
        let needs_body =
            (need == Need::Bodies || is_spare) && self.is_idle(id) && unit.body().is_some();
        if self.kept.live[id] && (self.needs_body[id] || !needs_body) {
            return;
        }
        self.kept.live[id] = true;
        self.needs_body[id] = needs_body;
        self.kept.whole[id] = needs_body || !self.can_be_emptied(id);
        match &unit.role {
            Role::MacroRules => {}
            // An import must resolve, even if what it names is never used.
            Role::Import(_) | Role::LocalImport(_) => {
                let hits = index.through(id, Namespace::Any, &mut Vec::new());
                if matches!(unit.role, Role::LocalImport(_))
                    || !hits.iter().any(|hit| hit.target.is_some_and(|id| self.kept.live[id]))
                {
                    hits.iter().for_each(|hit| self.keep_all(hit, Need::Signatures));
                }
            }
            _ => self.modules(id).into_iter().for_each(|module| self.schedule(id, module)),
        }
        // A loose function in a macro may implement any trait's method.
        if unit.is_fixed
            || (matches!(unit.role, Role::Override)
                && self.declarations(id).is_empty()
                && unit.template.is_some())
        {
            self.overrides.insert(unit.name());
        }
        // An import within a body is no reason to keep that body, and a library none to keep the solution.
        if !matches!(unit.role, Role::LocalImport(_)) && unit.parent != ROOT {
            self.keep(unit.parent, Need::Signatures);
        }
        let keeps_imports =
            self.kept.whole[id] && !(id == ROOT && self.assumptions.drops_idle_imports);
        for &child in &unit.children {
            if index[child].is_fixed
                || (keeps_imports && matches!(index[child].role, Role::LocalImport(_)))
            {
                self.keep(child, Need::Signatures);
            }
        }
    }

    fn can_be_emptied(&self, id: UnitId) -> bool {
        let unit = &self.index[id];
        // A hidden type is taken from the body, and an impl in it holds everywhere.
        let returns_opaque = unit.item.is_some_and(|item| item.returns_opaque());
        self.assumptions.usage.is_some_and(|usage| usage.empties)
            && self.is_idle(id)
            && unit.body().is_some()
            && !returns_opaque
            && !self.assumptions.restored.is_some_and(|restored| restored.bodies.contains(&id))
            && self.conditions(id, unit.module).is_empty()
    }

    /// The modules that a unit's paths start from.
    fn modules(&self, id: UnitId) -> Vec<UnitId> {
        match self.index[id].template {
            Some(rules) => self.callers.get(&rules).into_iter().flatten().copied().collect(),
            None => vec![self.index[id].module],
        }
    }

    fn schedule(&mut self, unit: UnitId, module: UnitId) {
        let is_code = unit == ROOT || self.index[unit].body().is_some();
        let is_constant = self.index[unit].item.is_some_and(|item| item.prefix().has("const"));
        let need = match self.assumptions.usage {
            _ if self.needs_body[unit] => Need::Bodies,
            Some(usage)
                if is_code && !is_constant && !usage.is_idle(unit) && !usage.is_unknown(unit) =>
            {
                Need::WhatRuns
            }
            _ => Need::Signatures,
        };
        // The names of parameters are no calls.
        let header_need = if is_code && unit != ROOT { Need::WhatRuns } else { need };
        self.unread.push(Reading { unit, is_body: false, module, need: header_need });
        if self.kept.whole[unit] {
            self.unread.push(Reading { unit, is_body: true, module, need });
        }
    }

    fn read(&mut self, reading: Reading) {
        let Reading { unit, is_body, module, need } = reading;
        if !self.read.insert(reading) {
            return;
        }
        let unit = &self.index[unit];
        for mention in if is_body { &unit.body_mentions } else { &unit.mentions } {
            match mention {
                Mention::Member(name) => self.use_member(name, module, need),
                Mention::Override(name) => drop(self.overrides.insert(name)),
                Mention::Path(path, namespace) => self.use_path(path, *namespace, module, need),
            }
        }
        if let Some(body) = unit.body().filter(|_| is_body && need == Need::Bodies) {
            operator_methods(&body.inner).for_each(|name| self.use_member(name, module, need));
        }
    }

    fn use_path(
        &mut self,
        path: &[&'tokens str],
        namespace: Namespace,
        module: UnitId,
        need: Need,
    ) {
        let index = self.index;
        let hits = index.resolve(module, path, namespace);
        for hit in hits.iter() {
            if hit.target.is_none_or(|id| self.admits(id, need)) {
                self.keep_all(hit, need);
            }
            if let Some(rules) = hit.target.filter(|&id| matches!(index[id].role, Role::MacroRules))
            {
                self.unread.push(Reading { unit: rules, is_body: false, module, need });
                if self.callers.entry(rules).or_default().insert(module) {
                    let within = (rules + 1..index.ids().len())
                        .take_while(|&id| index[id].template == Some(rules));
                    let live: Vec<_> = within.filter(|&id| self.kept.live[id]).collect();
                    live.into_iter().for_each(|id| self.schedule(id, module));
                }
            }
        }
        let members = hits.iter().map(|hit| hit.members).max().unwrap_or(path.len() - 1);
        path[path.len() - members..].iter().for_each(|name| self.use_member(name, module, need));
    }

    fn keep_all(&mut self, hit: &Hit, need: Need) {
        let units = hit.target.iter().chain(&hit.route);
        units.filter(|&&id| id != ROOT).for_each(|&id| self.keep(id, need));
    }

    /// A member may belong to any trait in scope that has one of its name.
    fn use_member(&mut self, name: &'tokens str, module: UnitId, need: Need) {
        if !self.members.entry(name).or_default().insert((module, need)) {
            return;
        }
        let index = self.index;
        let offers = |id: UnitId| match &index[id].role {
            Role::MacroCall(expansion) => expansion.trait_methods.contains(name),
            Role::Trait => {
                let is_method =
                    |&child: &UnitId| index[child].name() == name && self.admits(child, need);
                let contents = index[id].contents();
                // Its constants and what its macro calls define are not units.
                let is_other = |at: usize| {
                    (contents.text(at) == name && contents.before(at) != "fn")
                        || contents.macro_arguments(at).is_some()
                };
                index[id].children.iter().any(is_method) || (0..contents.len()).any(is_other)
            }
            _ => false,
        };
        let in_scope = self.in_scope(module);
        // What comes from elsewhere may be a trait too.
        let offering: Vec<_> =
            in_scope.iter().filter(|hit| hit.target.is_none_or(offers)).collect();
        offering.into_iter().for_each(|hit| self.keep_all(hit, Need::Signatures));
    }

    fn in_scope(&self, module: UnitId) -> Rc<[Hit]> {
        let index = self.index;
        let list = || {
            let hits = index
                .visible_names(module)
                .into_iter()
                .flat_map(|name| index.resolve(module, &[name], Namespace::Item).to_vec());
            hits.filter(|hit| {
                hit.target
                    .is_none_or(|id| matches!(index[id].role, Role::Trait | Role::MacroCall(_)))
            })
            .collect()
        };
        self.memo.in_scope.borrow_mut().entry(module).or_insert_with(list).clone()
    }
}
