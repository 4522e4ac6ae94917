//! Marks as live the solution and everything that it needs.

mod implicit;

use super::conditions::Condition;
use super::mentions::{Mention, Namespace, operator_methods};
use super::resolve::Index;
use super::units::{ROOT, Role, UnitId};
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

/// What a marking pass starts from, and goes by.
#[derive(Clone, Copy, Default)]
pub struct Assumptions<'a> {
    pub usage: Option<&'a Usage>,
    /// Units that stay whatever the names and the usage say, since the compiler missed them.
    pub restored: Option<&'a Restored>,
    /// Traits whose impls are needed for every type, since generic code may get any.
    pub bounds: Option<&'a BTreeSet<&'a str>>,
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

/// What does not change from one marking pass to the next.
#[derive(Default)]
pub struct Memo {
    conditions: RefCell<HashMap<UnitInModule, Rc<[Condition]>>>,
}

pub fn mark_live(index: &Index, memo: &Memo, assumptions: Assumptions, roots: &[UnitId]) -> Kept {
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
    let mut pending: Vec<_> =
        roots.iter().chain(restored).map(|&id| (id, Need::Signatures)).collect();
    while !pending.is_empty() {
        pending.into_iter().for_each(|(id, need)| liveness.keep(id, need));
        while let Some(reading) = liveness.unread.pop() {
            liveness.read(reading);
        }
        pending = index.ids().filter_map(|id| Some((id, liveness.implicit_need(id)?))).collect();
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
    fn has_no_instance(&self, id: UnitId) -> bool {
        self.assumptions.usage.is_some_and(|usage| usage.uninstantiated[id])
    }

    /// Whether a mention with this need finds the unit.
    fn admits(&self, id: UnitId, need: Need) -> bool {
        let is_function = self.index[id].item.is_some_and(|item| item.keyword == "fn");
        let is_uncalled = self.assumptions.usage.is_some_and(|usage| usage.uncalled[id]);
        need > Need::WhatRuns || !is_function || !is_uncalled || self.kept.live[id]
    }

    /// Marks a unit as live, along with what cannot do without it, and queues its code to be read.
    fn keep(&mut self, id: UnitId, need: Need) {
        let (index, unit) = (self.index, &self.index[id]);
        let needs_body = self.may_run_on_the_judge_alone(id, need);
        let gains_body = needs_body && !self.needs_body[id];
        if self.kept.live[id] && !gains_body {
            return;
        }
        self.kept.live[id] = true;
        self.needs_body[id] = needs_body;
        self.kept.whole[id] = needs_body || !self.can_be_emptied(id);

        match unit.role {
            // Its rules are read where it is called.
            Role::MacroRules => {}
            Role::Import(_) | Role::LocalImport(_) => self.keep_resolvable(id),
            _ => self.modules(id).into_iter().for_each(|module| self.queue(id, module)),
        }
        if self.may_override_any_trait(id) {
            self.overrides.insert(unit.name());
        }
        // An import within a body is no reason to keep that body, and a library none to keep the solution.
        if !matches!(unit.role, Role::LocalImport(_)) && unit.parent != ROOT {
            self.keep(unit.parent, Need::Signatures);
        }
        let keeps_imports = self.kept.whole[id] && id != ROOT;
        for &child in &unit.children {
            if index[child].is_fixed
                || (keeps_imports && matches!(index[child].role, Role::LocalImport(_)))
            {
                self.keep(child, Need::Signatures);
            }
        }
    }

    fn may_run_on_the_judge_alone(&self, id: UnitId, need: Need) -> bool {
        let std_may_call = self.assumptions.usage.is_some_and(|usage| usage.callable_by_std[id]);
        (need == Need::Bodies || std_may_call)
            && self.has_no_instance(id)
            && self.index[id].body().is_some()
    }

    /// A function in a macro may, where it is not known which trait it ends up under.
    fn may_override_any_trait(&self, id: UnitId) -> bool {
        let unit = &self.index[id];
        let is_in_rules = matches!(unit.role, Role::Override) && unit.template.is_some();
        unit.is_fixed || (is_in_rules && self.declarations(id).is_empty())
    }

    /// An import must resolve, even if what it names is never used.
    fn keep_resolvable(&mut self, id: UnitId) {
        let (unit, import) = (&self.index[id], &self.index.imports[&id]);
        let targets = || import.targets.iter().flatten();
        let needs_all = matches!(unit.role, Role::LocalImport(_)) || unit.name() == "*";
        if needs_all || !targets().any(|&target| self.kept.live[target]) {
            self.keep_all(targets(), Need::Signatures);
        }
        self.keep_all(&import.route, Need::Signatures);
    }

    fn can_be_emptied(&self, id: UnitId) -> bool {
        let unit = &self.index[id];
        // A hidden type is taken from the body, and an impl in it holds everywhere.
        let returns_opaque = unit.item.is_some_and(|item| item.returns_opaque());
        self.assumptions.usage.is_some_and(|usage| usage.empties)
            && self.has_no_instance(id)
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

    /// Queues a unit's declaration to be read from `module`, and its body if that is kept.
    fn queue(&mut self, unit: UnitId, module: UnitId) {
        let need = self.need_of_code(unit);
        // The names of a function's parameters are no calls.
        let header_need = if self.index[unit].body().is_some() { Need::WhatRuns } else { need };
        self.unread.push(Reading { unit, is_body: false, module, need: header_need });
        if self.kept.whole[unit] {
            self.unread.push(Reading { unit, is_body: true, module, need });
        }
    }

    /// How much the names in a unit's code keep.
    fn need_of_code(&self, id: UnitId) -> Need {
        let is_function =
            id == ROOT || (self.index[id].body().is_some() && !self.index[id].is_const_fn());
        let runs_here = self
            .assumptions
            .usage
            .is_some_and(|usage| !usage.uninstantiated[id] && !usage.unknown[id]);
        if self.needs_body[id] {
            Need::Bodies
        } else if is_function && runs_here {
            Need::WhatRuns
        } else {
            Need::Signatures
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
                self.keep_all(hit.target.iter().chain(&hit.route), need);
            }
            if let Some(rules) = hit.target.filter(|&id| matches!(index[id].role, Role::MacroRules))
            {
                self.unread.push(Reading { unit: rules, is_body: false, module, need });
                if self.callers.entry(rules).or_default().insert(module) {
                    let within = (rules + 1..index.ids().len())
                        .take_while(|&id| index[id].template == Some(rules));
                    let live: Vec<_> = within.filter(|&id| self.kept.live[id]).collect();
                    live.into_iter().for_each(|id| self.queue(id, module));
                }
            }
        }
        let members = hits.iter().map(|hit| hit.members).max().unwrap_or(path.len() - 1);
        path[path.len() - members..].iter().for_each(|name| self.use_member(name, module, need));
    }

    fn keep_all<'u>(&mut self, units: impl IntoIterator<Item = &'u UnitId>, need: Need) {
        units.into_iter().filter(|&&id| id != ROOT).for_each(|&id| self.keep(id, need));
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
        let in_scope = index.traits_in_scope(module);
        // What comes from elsewhere may be a trait too.
        let offering: Vec<_> =
            in_scope.iter().filter(|hit| hit.target.is_none_or(offers)).collect();
        self.keep_all(
            offering.iter().flat_map(|hit| hit.target.iter().chain(&hit.route)),
            Need::Signatures,
        );
    }
}
