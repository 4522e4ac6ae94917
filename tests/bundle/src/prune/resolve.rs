//! From a path to the units that it may name.
//!
//! Every import is resolved once, as a fixed point over all modules. A path then needs one lookup
//! for each segment.

use super::mentions::Namespace;
use super::units::{ROOT, Role, UnitId, Units};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

/// One thing that a path may name.
#[derive(Clone, Default)]
pub struct Hit {
    /// `None` for something outside the library, or behind a glob that cannot be seen into.
    pub target: Option<UnitId>,
    /// The modules and imports that the path goes through. Each import has a route of its own.
    pub route: Vec<UnitId>,
    /// How many segments are left after the target: variants, methods or associated items.
    pub members: usize,
}

/// What an import leads to.
#[derive(Default)]
pub struct Resolution {
    pub targets: BTreeSet<Option<UnitId>>,
    pub route: BTreeSet<UnitId>,
}

/// What a module's globs bring into it, at any distance.
#[derive(Default)]
struct Globbed<'a> {
    names: HashMap<&'a str, Vec<UnitId>>,
    /// For each module that is opened, the globs on the way there.
    routes: BTreeMap<UnitId, Vec<UnitId>>,
    /// The globs of enums and of other crates' modules.
    opaque: Vec<UnitId>,
}

type PathKey<'a> = (UnitId, Vec<&'a str>, Namespace);

/// The units, with their imports resolved.
pub struct Index<'a> {
    pub units: Units<'a>,
    pub imports: BTreeMap<UnitId, Resolution>,
    globbed: RefCell<HashMap<UnitId, Rc<Globbed<'a>>>>,
    paths: RefCell<HashMap<PathKey<'a>, Rc<[Hit]>>>,
    traits: RefCell<HashMap<UnitId, Rc<[Hit]>>>,
}

impl<'a> std::ops::Deref for Index<'a> {
    type Target = Units<'a>;

    fn deref(&self) -> &Units<'a> {
        &self.units
    }
}

impl<'a> Index<'a> {
    pub fn new(units: Units<'a>) -> Self {
        let paths: Vec<_> =
            units.ids().filter_map(|id| Some((id, units[id].import()?.path()))).collect();
        let imports = paths.iter().map(|(id, _)| (*id, Resolution::default())).collect();
        let (globbed, traits) = Default::default();
        let mut index = Index { units, imports, globbed, paths: RefCell::default(), traits };
        while index.extend_imports(&paths) {}
        // A first segment that names nothing by now is a standard crate, or comes from the prelude.
        let is_foreign = |(id, path): &&(UnitId, Vec<&'a str>)| {
            let first =
                || index.follow(index[*id].module, &path[..path.len().min(1)], Namespace::Any);
            index.imports[id].targets.is_empty() && (index[*id].name() == "*" || first().is_empty())
        };
        for (id, _) in paths.iter().filter(is_foreign).collect::<Vec<_>>() {
            index.imports.entry(*id).or_default().targets.insert(None);
        }
        while index.extend_imports(&paths) {}
        index
    }

    /// Follows each import with what is known so far. Tells whether any leads further than before.
    fn extend_imports(&mut self, paths: &[(UnitId, Vec<&'a str>)]) -> bool {
        self.globbed.take();
        let mut has_grown = false;
        for (id, path) in paths {
            let namespace =
                if self[*id].name() == "*" { Namespace::Container } else { Namespace::Any };
            let hits = self.follow(self[*id].module, path, namespace);
            let known = self.imports.entry(*id).or_default();
            for hit in hits {
                has_grown |= known.targets.insert(hit.target);
                known.route.extend(hit.route);
            }
        }
        has_grown
    }

    pub fn resolve(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Rc<[Hit]> {
        let mut known = self.paths.borrow_mut();
        let hits = known.entry((module, path.into(), namespace));
        hits.or_insert_with(|| self.follow(module, path, namespace).into()).clone()
    }

    /// The units that a path names in the library.
    pub fn targets(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Vec<UnitId> {
        self.resolve(module, path, namespace).iter().filter_map(|hit| hit.target).collect()
    }

    /// What a module can name unqualified and may be a trait.
    pub fn traits_in_scope(&self, module: UnitId) -> Rc<[Hit]> {
        self.traits.borrow_mut().entry(module).or_insert_with(|| self.list_traits(module)).clone()
    }

    fn list_traits(&self, module: UnitId) -> Rc<[Hit]> {
        let globbed = self.globbed(module);
        let names: BTreeSet<_> =
            self.names_in(module).chain(globbed.names.keys().copied()).collect();
        let hits = names.into_iter().flat_map(|name| self.look_up(module, name, Namespace::Item));
        let may_be_trait = |id: UnitId| matches!(self[id].role, Role::Trait | Role::MacroCall(_));
        hits.filter(|hit| hit.target.is_none_or(may_be_trait)).collect()
    }

    fn follow(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Vec<Hit> {
        let Some((&first, rest)) = path.split_first() else { return Vec::new() };
        if matches!(first, "::" | "std" | "core") && self.bound(module, first).is_empty() {
            return Vec::new();
        }
        let mut hits = self.descend(module, path, namespace);
        if rest.is_empty() && matches!(namespace, Namespace::Macro | Namespace::Any) {
            hits.extend(self.macros_named(module, first).into_iter().map(Hit::at));
        }
        // The solution's own modules are not indexed, so what they re-export is sought at its root.
        if module == ROOT && hits.iter().all(|hit| hit.target.is_none()) {
            hits.extend(self.follow(ROOT, rest, namespace));
        }
        hits
    }

    fn descend(&self, module: UnitId, path: &[&'a str], namespace: Namespace) -> Vec<Hit> {
        let (first, rest) = (path[0], &path[1..]);
        let heads = match first {
            "crate" => vec![Hit::at(ROOT)],
            "self" => vec![Hit::at(module)],
            "super" => vec![Hit::at(self[module].module)],
            _ if rest.is_empty() => self.look_up(module, first, namespace),
            _ => self.look_up(module, first, Namespace::Container),
        };
        let mut hits = Vec::new();
        for head in heads {
            match head.target.filter(|_| !rest.is_empty()) {
                Some(ROOT) => hits.extend(self.follow(ROOT, rest, namespace)),
                Some(inner) if matches!(self[inner].role, Role::Module) => {
                    let route = [&head.route[..], &[inner]].concat();
                    hits.extend(
                        self.descend(inner, rest, namespace).into_iter().map(|it| it.after(&route)),
                    );
                }
                _ => hits.push(Hit { members: rest.len(), ..head }),
            }
        }
        hits
    }

    fn look_up(&self, module: UnitId, name: &'a str, namespace: Namespace) -> Vec<Hit> {
        let own = self.bound(module, name).iter().filter(|_| name != "*");
        let mut hits: Vec<_> = own.flat_map(|&id| self.meanings(id, namespace)).collect();
        // Only a type or a module is sure to hide what a glob brings: a function leaves room for a
        // type of its name. What a macro call or a `cfg` may not define hides nothing.
        let is_certain = |&id: &UnitId| {
            !matches!(self[id].role, Role::MacroCall(_) | Role::LocalImport(_))
                && self[id].item.is_none_or(|item| item.attribute("cfg").is_none())
        };
        let hides =
            |hit: &Hit| hit.target.is_some() && hit.target.iter().chain(&hit.route).all(is_certain);
        if namespace == Namespace::Container && hits.iter().any(hides) {
            return hits;
        }

        let globbed = self.globbed(module);
        let route_to =
            |id: UnitId| globbed.routes.get(&self[id].module).map_or(&[][..], Vec::as_slice);
        // A glob that cannot be seen into is taken not to repeat a name that is bound here.
        let is_definition = |id: UnitId| !matches!(self[id].role, Role::MacroCall(_));
        if !hits.iter().any(|hit| hit.target.is_some_and(is_definition)) {
            let behind =
                |&glob: &UnitId| Hit { route: vec![glob], ..Hit::default() }.after(route_to(glob));
            hits.extend(globbed.opaque.iter().map(behind));
        }
        for &id in globbed.names.get(name).into_iter().flatten() {
            hits.extend(
                self.meanings(id, namespace).into_iter().map(|hit| hit.after(route_to(id))),
            );
        }
        hits
    }

    /// What a binding stands for in a namespace: itself, or what it imports.
    fn meanings(&self, id: UnitId, namespace: Namespace) -> Vec<Hit> {
        let mut hits = match self.imports.get(&id) {
            Some(import) => import
                .targets
                .iter()
                .map(|&target| Hit { target, route: vec![id], members: 0 })
                .collect(),
            None => vec![Hit::at(id)],
        };
        hits.retain(|hit| match (hit.target.map(|id| &self[id].role), namespace) {
            (None | Some(Role::MacroCall(_)), _) | (_, Namespace::Any) => true,
            (Some(Role::MacroRules), _) => namespace == Namespace::Macro,
            (_, Namespace::Macro) | (Some(Role::Module), Namespace::Item) => false,
            (role, _) => !matches!((role, namespace), (Some(Role::Function), Namespace::Container)),
        });
        hits
    }

    fn globbed(&self, module: UnitId) -> Rc<Globbed<'a>> {
        self.globbed
            .borrow_mut()
            .entry(module)
            .or_insert_with(|| self.open_globs(module).into())
            .clone()
    }

    fn open_globs(&self, origin: UnitId) -> Globbed<'a> {
        let mut globbed = Globbed::default();
        let visible = |module, name| {
            self.bound(module, name).iter().filter(|&&id| self.is_visible(id, origin))
        };
        let mut opened_by: BTreeMap<UnitId, Vec<UnitId>> = BTreeMap::new();
        let mut pending = vec![origin];
        while let Some(module) = pending.pop() {
            for &glob in visible(module, "*") {
                for target in &self.imports[&glob].targets {
                    match target.filter(|&inner| matches!(self[inner].role, Role::Module)) {
                        Some(inner) if inner == origin => {}
                        Some(inner) => {
                            pending.extend((!opened_by.contains_key(&inner)).then_some(inner));
                            opened_by.entry(inner).or_default().push(glob);
                        }
                        None => globbed.opaque.push(glob),
                    }
                }
            }
        }

        for &module in opened_by.keys() {
            for name in self.names_in(module).filter(|&name| name != "*") {
                globbed.names.entry(name).or_default().extend(visible(module, name));
            }
            // Walk back to the origin along every glob that leads here.
            let (mut route, mut seen, mut pending) =
                (Vec::new(), BTreeSet::from([module]), vec![module]);
            while let Some(module) = pending.pop() {
                for &glob in opened_by.get(&module).into_iter().flatten() {
                    route.push(glob);
                    pending.extend(seen.insert(self[glob].module).then_some(self[glob].module));
                }
            }
            globbed.routes.insert(module, route);
        }
        globbed
    }
}

impl Hit {
    fn at(target: UnitId) -> Self {
        Hit { target: Some(target), ..Hit::default() }
    }

    fn after(mut self, route: &[UnitId]) -> Self {
        self.route.extend(route);
        self
    }
}
