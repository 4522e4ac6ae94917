//! When impls and methods are needed, which no path leads to.

use super::{Liveness, Need};
use crate::prune::conditions::{self, Condition};
use crate::prune::units::{ROOT, Role, UnitId};
use crate::prune::usage::{head, trait_name};
use std::rc::Rc;

impl Liveness<'_, '_> {
    /// What a unit that no path leads to is needed for by now, if it is not kept for that yet.
    pub(super) fn implicit_need(&self, id: UnitId) -> Option<Need> {
        let (index, live) = (self.index, &self.kept.live);
        let (unit, parent) = (&index[id], index[id].parent);
        let called = matches!(unit.role, Role::Method | Role::Override)
            .then(|| self.strongest_call(id))
            .flatten();
        if live[id] {
            let lacks_body =
                self.has_no_instance(id) && unit.body().is_some() && !self.needs_body[id];
            return called.filter(|&need| need == Need::Bodies && lacks_body);
        }
        let is_called = called.is_some_and(|need| self.admits(id, need));
        let is_needed = match (&unit.role, &index[parent].role) {
            (Role::Method, Role::Trait) => {
                live[parent] && (is_called || self.overrides.contains(unit.name()))
            }
            (Role::Method, _) => is_called && self.meets_conditions(parent),
            (Role::Override, _) => {
                live[parent] && {
                    let declarations = self.declarations(id);
                    declarations.is_empty()
                        || declarations.iter().any(|&declaration| live[declaration])
                }
            }
            // Macros may add methods that cannot be seen.
            (Role::InherentImpl, _) => {
                unit.contents().iter().any(|token| matches!(token.text.as_str(), "!" | "$"))
                    && self.meets_conditions(id)
            }
            (Role::TraitImpl | Role::MacroCall(_), _) => {
                !self.has_no_instance(id) && self.meets_conditions(id)
            }
            (Role::LocalImport(_), _) => parent == ROOT && live[ROOT] && !self.is_unused_import(id),
            _ => false,
        };
        let has_inner_impl = || {
            let is_owner = matches!(
                unit.role,
                Role::Function
                    | Role::Method
                    | Role::Override
                    | Role::Definition
                    | Role::AlwaysKept
            );
            is_owner && self.meets_conditions(id)
        };
        (is_needed || has_inner_impl()).then_some(Need::Signatures)
    }

    /// Whether the solution's `use` with this leaf names only crates that nothing else needs.
    fn is_unused_import(&self, leaf: UnitId) -> bool {
        let (index, live) = (self.index, &self.kept.live);
        let start = |id: UnitId| index[id].item.map(|item| item.tokens[0].range.start);
        index[ROOT].children.iter().filter(|&&id| start(id) == start(leaf)).all(|id| {
            let steps = index.imports[id].targets.iter().flatten().chain(&index.imports[id].route);
            let crates: Vec<_> =
                steps.map(|&step| index[step].top).filter(|&top| top != ROOT).collect();
            !live[*id] && !crates.is_empty() && crates.iter().all(|&top| !live[top])
        })
    }

    /// The greatest need among the uses of a method's name, in crates that can see it.
    fn strongest_call(&self, id: UnitId) -> Option<Need> {
        let is_override = matches!(self.index[id].role, Role::Override);
        let uses = self.members.get(self.index[id].name())?.iter();
        uses.filter(|&&(module, _)| {
            is_override || self.index[id].template.is_some() || self.index.sees(module, id)
        })
        .map(|&(_, need)| need)
        .max()
    }

    /// The methods of the library's traits that an override may stand for.
    pub(super) fn declarations(&self, id: UnitId) -> Vec<UnitId> {
        let index = self.index;
        let owner = index[id].parent;
        let conditions: Vec<_> =
            self.modules(owner).into_iter().map(|module| self.conditions(owner, module)).collect();
        let traits: Vec<_> = conditions
            .iter()
            .flat_map(|all| all.iter())
            .map(|condition| condition.of_trait.concat())
            .collect();
        if traits.iter().any(|choices| {
            choices.is_empty() || choices.iter().any(|&id| !matches!(index[id].role, Role::Trait))
        }) {
            return Vec::new();
        }
        let methods = traits.iter().flatten().flat_map(|&of_trait| &index[of_trait].children);
        methods.copied().filter(|&method| index[method].name() == index[id].name()).collect()
    }

    pub(super) fn conditions(&self, id: UnitId, module: UnitId) -> Rc<[Condition]> {
        let mut known = self.memo.conditions.borrow_mut();
        known
            .entry((id, module))
            .or_insert_with(|| conditions::of(self.index, id, module).into())
            .clone()
    }

    fn meets_conditions(&self, id: UnitId) -> bool {
        let live = &self.kept.live[..];
        let is_named = |lists: &[Vec<UnitId>]| {
            lists.iter().all(|choices| choices.iter().any(|&choice| live[choice]))
        };
        let is_met =
            |Condition { of_trait, types }: &Condition| is_named(of_trait) && is_named(types);
        let is_bound = self.assumptions.bounds.is_some_and(|bounds| match &self.index[id].role {
            Role::MacroCall(expansion) => expansion
                .impls
                .iter()
                .any(|shape| shape.impl_header().1.is_some_and(|path| bounds.contains(head(path)))),
            Role::TraitImpl => bounds.contains(trait_name(self.index, id)),
            _ => false,
        });
        let modules = self.modules(id);
        (is_bound && !modules.is_empty())
            || (live[self.index[id].top]
                && modules.into_iter().any(|module| self.conditions(id, module).iter().any(is_met)))
    }
}
