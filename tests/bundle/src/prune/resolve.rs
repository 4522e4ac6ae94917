//! From a path to the units that it may name.

use super::units::{Index, ROOT, Role, UnitId};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// The last segment of a type or an expression, which is no module and no macro.
    Item,
    /// A segment that another follows.
    Container,
    Macro,
    /// An import brings in all of them.
    Any,
}

/// One thing that a path may name.
#[derive(Clone)]
pub struct Hit {
    /// `None` for something outside the library, or behind a glob that cannot be seen into.
    pub target: Option<UnitId>,
    /// The imports and modules on the way there.
    pub route: Vec<UnitId>,
    /// How many segments are left after the target: variants, methods or associated items.
    pub members: usize,
}

/// The imports being followed, so that those that refer to each other do not loop. A glob is here
/// with the name that is sought behind it, or with none while its own path is resolved.
type Pending<'a> = Vec<(UnitId, Option<&'a str>)>;

/// What each path has come to, since every round of pruning asks again.
pub type Memo<'a> = RefCell<HashMap<(UnitId, Vec<&'a str>, Namespace), Rc<[Hit]>>>;

impl<'a> Index<'a> {
    pub fn resolve(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Rc<[Hit]> {
        let mut memo = self.memo.borrow_mut();
        let hits = memo.entry((module, path.into(), namespace));
        hits.or_insert_with(|| self.follow(module, path, namespace, &mut Vec::new()).into()).clone()
    }

    /// The units that a path names in the library.
    pub fn targets(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Vec<UnitId> {
        self.resolve(module, path, namespace).iter().filter_map(|hit| hit.target).collect()
    }

    /// Every name that a module can use unqualified.
    pub fn visible_names(&self, module: UnitId) -> BTreeSet<&'a str> {
        let mut opened = vec![module];
        let mut next = 0;
        while let Some(&current) = opened.get(next) {
            for &glob in self.bound(current, "*") {
                let targets = self.through(glob, Namespace::Container, &mut Vec::new()).into_iter();
                let fresh: Vec<_> = targets
                    .filter_map(|hit| hit.target)
                    .filter(|id| !opened.contains(id))
                    .collect();
                opened.extend(fresh);
            }
            next += 1;
        }
        opened.into_iter().flat_map(|module| self.names_in(module)).collect()
    }

    fn follow(
        &self,
        module: UnitId,
        path: &[&'a str],
        namespace: Namespace,
        pending: &mut Pending<'a>,
    ) -> Vec<Hit> {
        let Some((&first, rest)) = path.split_first() else { return Vec::new() };
        let mut hits = self.descend(module, path, namespace, pending);
        if rest.is_empty() && matches!(namespace, Namespace::Macro | Namespace::Any) {
            hits.extend(self.macros_named(module, first).iter().map(|&id| Hit::at(Some(id))));
        }
        // The solution's own modules are not indexed, so what they re-export is sought at its root.
        if module == ROOT
            && hits.iter().all(|hit| hit.target.is_none())
            && !matches!(first, "::" | "std" | "core")
        {
            hits.extend(self.follow(ROOT, rest, namespace, pending));
        }
        hits
    }

    fn descend(
        &self,
        module: UnitId,
        path: &[&'a str],
        namespace: Namespace,
        pending: &mut Pending<'a>,
    ) -> Vec<Hit> {
        let (first, rest) = (path[0], &path[1..]);
        let heads = match first {
            "crate" => vec![Hit::at(Some(ROOT))],
            "self" => vec![Hit::at(Some(module))],
            "super" => vec![Hit::at(Some(self[module].module))],
            _ => self.look_up(
                module,
                first,
                if rest.is_empty() { namespace } else { Namespace::Container },
                pending,
            ),
        };
        let mut hits = Vec::new();
        for head in heads {
            match head.target {
                Some(ROOT) if !rest.is_empty() => {
                    hits.extend(self.follow(ROOT, rest, namespace, pending))
                }
                Some(inner) if matches!(self[inner].role, Role::Module) && !rest.is_empty() => {
                    hits.extend(
                        self.descend(inner, rest, namespace, pending)
                            .into_iter()
                            .map(|hit| hit.after(&head)),
                    );
                }
                _ => hits.push(Hit { members: rest.len(), ..head }),
            }
        }
        hits
    }

    fn look_up(
        &self,
        module: UnitId,
        name: &'a str,
        namespace: Namespace,
        pending: &mut Pending<'a>,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        for &id in self.bound(module, name).iter().filter(|_| name != "*") {
            match (&self[id].role, namespace) {
                (Role::Import(_) | Role::LocalImport(_), _) => {
                    hits.extend(self.through(id, namespace, pending))
                }
                (Role::MacroCall(_), _) | (_, Namespace::Any) => hits.push(Hit::at(Some(id))),
                (_, Namespace::Macro)
                | (Role::Module, Namespace::Item)
                | (Role::Function, Namespace::Container) => {}
                _ => hits.push(Hit::at(Some(id))),
            }
        }
        // Only a type or a module is sure to hide what a glob brings: a function leaves room for a
        // type of its name. What a macro call or a `cfg` may not define hides nothing.
        let hides = |hit: &Hit| {
            let is_certain = |&id: &UnitId| {
                !matches!(self[id].role, Role::MacroCall(_) | Role::LocalImport(_))
                    && self[id].item.is_none_or(|item| item.attribute("cfg").is_none())
            };
            hit.target.is_some() && hit.target.iter().chain(&hit.route).all(is_certain)
        };
        let is_hidden = namespace == Namespace::Container && hits.iter().any(hides);
        // A glob's own path is not sought behind the module's globs, or each would try all the others.
        let globs = self.bound(module, "*");
        if !is_hidden && !globs.iter().any(|&glob| pending.contains(&(glob, None))) {
            // A glob that cannot be seen into is taken not to repeat a name that is bound here.
            let is_bound = hits.iter().any(|hit| {
                hit.target.is_some_and(|id| !matches!(self[id].role, Role::MacroCall(_)))
            });
            let behind =
                globs.iter().flat_map(|&glob| self.behind_glob(glob, name, namespace, pending));
            hits.extend(behind.filter(|hit| !is_bound || hit.target.is_some()));
        }
        hits
    }

    fn behind_glob(
        &self,
        glob: UnitId,
        name: &'a str,
        namespace: Namespace,
        pending: &mut Pending<'a>,
    ) -> Vec<Hit> {
        if pending.contains(&(glob, Some(name))) {
            return Vec::new();
        }
        let mut hits = Vec::new();
        pending.push((glob, Some(name)));
        for head in self.through(glob, Namespace::Container, pending) {
            let found = match head.target.filter(|&inner| matches!(self[inner].role, Role::Module))
            {
                Some(inner) => self.look_up(inner, name, namespace, pending),
                None => vec![Hit::at(None)],
            };
            hits.extend(found.into_iter().map(|hit| hit.after(&head)));
        }
        pending.pop();
        hits
    }

    /// What an import leads to.
    pub fn through(&self, id: UnitId, namespace: Namespace, pending: &mut Pending<'a>) -> Vec<Hit> {
        let (Role::Import(import) | Role::LocalImport(import)) = &self[id].role else {
            return Vec::new();
        };
        let (module, path) = (self[id].module, import.path());
        if pending.contains(&(id, None)) {
            return Vec::new();
        }
        pending.push((id, None));
        let mut hits = self.follow(module, &path, namespace, pending);
        // A first segment that names nothing here is a standard crate, or comes from the prelude.
        let first = &path[..path.len().min(1)];
        if hits.is_empty()
            && (import.is_glob() || self.follow(module, first, Namespace::Any, pending).is_empty())
        {
            hits.push(Hit::at(None));
        }
        pending.pop();
        hits.iter_mut().for_each(|hit| hit.route.push(id));
        hits
    }
}

impl Hit {
    fn at(target: Option<UnitId>) -> Self {
        Hit { target, route: Vec::new(), members: 0 }
    }

    fn after(mut self, head: &Hit) -> Self {
        self.route.extend(head.route.iter().chain(&head.target));
        self
    }
}
