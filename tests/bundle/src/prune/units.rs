//! The library, divided into the pieces that can be kept or dropped.

use super::expansion::Expansion;
use crate::flatten::depends_on_platform;
use crate::syntax::{Import, Item, Token, Tokens, imports, inner_attributes, items};
use std::collections::HashMap;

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
    Function,
    /// A type, constant, static or `extern` block.
    Definition,
    /// An inherent or default method or constant, which stays if its name is used as a member.
    Method,
    /// Something that stays with its parent, such as a required method.
    Part,
    /// Something that the linker or the compiler looks for. It stays with its crate.
    Fixture,
    /// One leaf of a `use`.
    Import(Import<'a>),
    /// A `use` within a body. It is taken to hold in the whole module, and never printed alone.
    LocalImport(Import<'a>),
    MacroRules,
    /// A macro call among items.
    MacroCall(Expansion<'a>),
}

pub struct Unit<'a> {
    pub role: Role<'a>,
    /// Absent for the root alone.
    pub item: Option<Item<'a>>,
    /// What it needs in order to compile. For a container that is its header.
    pub code: &'a [Token],
    /// Its name as written, where the compiler would point.
    pub anchor: Option<&'a Token>,
    pub parent: UnitId,
    pub children: Vec<UnitId>,
    /// The module that its paths start from.
    pub module: UnitId,
    /// The top-level module that it is in, or the root.
    pub top: UnitId,
}

/// All units, and the names that each module binds.
pub struct Index<'a> {
    units: Vec<Unit<'a>>,
    /// Globs are bound as `*`.
    bindings: HashMap<UnitId, HashMap<&'a str, Vec<UnitId>>>,
    /// By top-level module and name, since a macro is in scope beyond its own module.
    macros: HashMap<(UnitId, &'a str), Vec<UnitId>>,
}

impl<'a> std::ops::Index<UnitId> for Index<'a> {
    type Output = Unit<'a>;

    fn index(&self, id: UnitId) -> &Unit<'a> {
        &self.units[id]
    }
}

impl<'a> Index<'a> {
    pub fn new(solution: &'a [Token], library: &'a [Token]) -> Self {
        let root = Unit {
            role: Role::Module,
            item: None,
            code: solution,
            anchor: None,
            parent: ROOT,
            children: Vec::new(),
            module: ROOT,
            top: ROOT,
        };
        let mut index =
            Index { units: vec![root], bindings: HashMap::new(), macros: HashMap::new() };
        index.add_local_imports(ROOT);
        items(library).for_each(|item| index.add_item(item, ROOT));
        // Only now can a call find its macro.
        for id in index.ids() {
            if let (Role::MacroCall(_), Some(call)) = (&index[id].role, index[id].item) {
                let expansion = Expansion::of(&index, index[id].module, &call);
                expansion.names.iter().for_each(|name| index.bind(id, name));
                index.units[id].role = Role::MacroCall(expansion);
            }
        }
        index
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

    /// The module's own macros of this name, or else any in its crate.
    pub fn macros_named(&self, module: UnitId, name: &'a str) -> Vec<UnitId> {
        let all = self.macros.get(&(self[module].top, name)).cloned().unwrap_or_default();
        let own: Vec<_> = all.iter().copied().filter(|&id| self[id].module == module).collect();
        if own.is_empty() { all } else { own }
    }

    /// Whether a `cfg` that only the judge's compiler can decide is in the unit or around it.
    pub fn varies_by_platform(&self, id: UnitId, text: &str) -> bool {
        let unit = &self[id];
        let (Some(item), false) = (unit.item, unit.top == ROOT) else { return false };
        let inner_attributes = item.body().map_or(&[][..], |body| inner_attributes(&body.inner));
        [item.prefix(), unit.code, inner_attributes]
            .into_iter()
            .any(|tokens| depends_on_platform(text, tokens))
            || self.varies_by_platform(unit.parent, text)
    }

    fn add_item(&mut self, item: Item<'a>, parent: UnitId) {
        let is_sought = ["global_allocator", "no_mangle", "unsafe", "used"]
            .iter()
            .any(|name| item.attribute(name).is_some());
        let role = match (item.keyword, &self[parent].role) {
            ("fn", Role::Trait)
                if item.body().is_some() && item.core.text(item.core.len() - 1) == "{" =>
            {
                Role::Method
            }
            ("fn" | "const", Role::InherentImpl) => Role::Method,
            (_, Role::Trait | Role::InherentImpl) => Role::Part,
            ("use", _) => return self.add_imports(item, parent, Role::Import),
            ("mod", _) => Role::Module,
            ("trait", _) => Role::Trait,
            ("impl", _) if item.impl_header().1.is_some() => Role::TraitImpl,
            ("impl", _) => Role::InherentImpl,
            ("macro_rules", _) => Role::MacroRules,
            ("!", _) => Role::MacroCall(Expansion::default()),
            _ if is_sought || item.core.text(1) == "_" => Role::Fixture,
            ("fn", _) => Role::Function,
            _ => Role::Definition,
        };
        let is_container = matches!(role, Role::Module | Role::Trait | Role::InherentImpl);
        let code = match role {
            Role::Module => &[],
            _ => &item.tokens[..item.tokens.len() - usize::from(is_container)],
        };
        let id = self.push(role, item, code, item.name(), parent);
        let contents = item.body().into_iter().flat_map(|body| items(&body.inner));
        if let (Some(name), Role::Module) = (item.name(), &self[parent].role) {
            self.bind(id, name.name());
        }
        if is_container {
            contents.for_each(|child| self.add_item(child, id));
        } else if item.keyword == "extern" {
            contents
                .filter_map(|foreign| foreign.name())
                .for_each(|name| self.bind(id, name.name()));
        } else {
            self.add_local_imports(id);
        }
    }

    fn add_local_imports(&mut self, owner: UnitId) {
        let code = self[owner].code;
        let starts =
            code.rows().into_iter().flat_map(|row| (0..row.len()).map(move |start| &row[start..]));
        for item in starts.filter(|rest| rest.text(0) == "use").filter_map(Item::at) {
            self.add_imports(item, owner, Role::LocalImport);
        }
    }

    fn add_imports(&mut self, item: Item<'a>, parent: UnitId, role: fn(Import<'a>) -> Role<'a>) {
        for import in imports(&item) {
            let (name, anchor) = (import.name(), import.leaf());
            let id = self.push(role(import), item, &[], Some(anchor), parent);
            self.bind(id, name);
        }
    }

    fn push(
        &mut self,
        role: Role<'a>,
        item: Item<'a>,
        code: &'a [Token],
        anchor: Option<&'a Token>,
        parent: UnitId,
    ) -> UnitId {
        let id = self.units.len();
        let module =
            if matches!(self[parent].role, Role::Module) { parent } else { self[parent].module };
        let top =
            if parent == ROOT && matches!(role, Role::Module) { id } else { self[parent].top };
        self.units.push(Unit {
            role,
            item: Some(item),
            code,
            anchor,
            parent,
            children: Vec::new(),
            module,
            top,
        });
        self.units[parent].children.push(id);
        id
    }

    fn bind(&mut self, id: UnitId, name: &'a str) {
        let Unit { module, top, ref role, .. } = self.units[id];
        if matches!(role, Role::MacroRules) {
            self.macros.entry((top, name)).or_default().push(id);
        } else {
            self.bindings.entry(module).or_default().entry(name).or_default().push(id);
        }
    }
}
