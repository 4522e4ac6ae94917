//! The library, divided into the pieces that can be kept or dropped.

use super::mentions::{Mention, Scanner};
use crate::flatten::passes_cfg_names;
use crate::syntax::{Import, Item, Kind, Token, Tokens, imports, inner_attributes, items};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

/// For each top-level module, those whose methods it can call.
pub type Visibility = BTreeMap<String, BTreeSet<String>>;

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
    /// One that a path names.
    Function,
    /// A type, constant, static or `extern` block.
    Definition,
    /// A trait's method, or an inherent method or constant. It stays if its name is used as a member.
    Method,
    /// A method in the `impl` of a trait. It stays while the trait's method does.
    Override,
    /// Something that the linker or the compiler looks for. It stays with its crate.
    AlwaysKept,
    /// One leaf of a `use`.
    Import(Import<'a>),
    /// A `use` within a body or the solution. It is taken to hold in the whole module.
    LocalImport(Import<'a>),
    MacroRules,
    /// A macro call among items.
    MacroCall(Expansion<'a>),
}

/// What a macro call may define.
#[derive(Default)]
pub struct Expansion<'a> {
    pub names: Vec<&'a str>,
    pub impls: Vec<Item<'a>>,
    /// The methods of the traits that it defines. They may be named by the arguments.
    pub trait_methods: BTreeSet<&'a str>,
    /// Whether a struct, enum, union or trait is among them.
    pub defines_types: bool,
    /// The rules that it may go through.
    pub macros: Vec<UnitId>,
}

pub struct Unit<'a> {
    pub role: Role<'a>,
    /// Absent for the root alone.
    pub item: Option<Item<'a>>,
    /// What it uses outside its children and, for a function, outside its body.
    pub mentions: Vec<Mention<'a>>,
    pub body_mentions: Vec<Mention<'a>>,
    /// Whether it must stay while its parent does, since a macro's shape depends on it.
    pub is_fixed: bool,
    /// The macro whose rules it stands in. Its paths then start wherever that is called.
    pub template: Option<UnitId>,
    pub parent: UnitId,
    pub children: Vec<UnitId>,
    /// The module that its paths start from.
    pub module: UnitId,
    /// The top-level module that it is in, or the root.
    pub top: UnitId,
}

impl<'a> Unit<'a> {
    pub fn name(&self) -> &'a str {
        let own = || self.item.and_then(|item| item.name()).map_or("", Token::name);
        self.import().map_or_else(own, Import::name)
    }

    pub fn import(&self) -> Option<&Import<'a>> {
        match &self.role {
            Role::Import(import) | Role::LocalImport(import) => Some(import),
            _ => None,
        }
    }

    pub fn is_const_fn(&self) -> bool {
        self.item.is_some_and(|item| item.prefix().has("const"))
    }

    pub fn contents(&self) -> &'a [Token] {
        self.item.map_or(&[], |item| item.contents())
    }

    /// For a function that has one.
    pub fn body(&self) -> Option<&'a Token> {
        let function = self.item.filter(|item| item.keyword == "fn")?;
        function.core.last().filter(|last| last.text == "{")
    }
}

/// All units, and the names that each module binds.
pub struct Units<'a> {
    /// The solution, and the library below it.
    pub text: &'a str,
    pub solution: &'a [Token],
    units: Vec<Unit<'a>>,
    /// Globs are bound as `*`.
    bindings: HashMap<UnitId, HashMap<&'a str, Vec<UnitId>>>,
    /// By top-level module and name, since a macro is in scope beyond its own module.
    macros: HashMap<(UnitId, &'a str), Vec<UnitId>>,
    /// Where each unit that is not a local import starts in the text.
    starts: HashSet<usize>,
    line_starts: Vec<usize>,
    visibility: &'a Visibility,
    /// Whether a macro's `cfg($name)` may be undecided.
    pub passes_cfg_names: bool,
}

impl<'a> std::ops::Index<UnitId> for Units<'a> {
    type Output = Unit<'a>;

    fn index(&self, id: UnitId) -> &Unit<'a> {
        &self.units[id]
    }
}

/// Where in a macro an item stands, if it does.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Plain,
    Rules,
    Arguments,
}

impl<'a> Units<'a> {
    pub fn new(
        text: &'a str,
        solution: &'a [Token],
        library: &'a [Token],
        visibility: &'a Visibility,
    ) -> Self {
        let root = Unit {
            role: Role::Module,
            item: None,
            mentions: Scanner::new(&HashSet::new(), false).scan(solution),
            body_mentions: Vec::new(),
            is_fixed: false,
            template: None,
            parent: ROOT,
            children: Vec::new(),
            module: ROOT,
            top: ROOT,
        };
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let passes_cfg_names = passes_cfg_names(solution) || passes_cfg_names(library);
        let (bindings, macros, starts) = Default::default();
        let units = vec![root];
        let mut all = Units {
            text,
            solution,
            units,
            bindings,
            macros,
            starts,
            line_starts,
            visibility,
            passes_cfg_names,
        };
        all.add_local_imports(ROOT, solution);
        items(library).for_each(|item| all.add_item(item, ROOT, Within::Plain, false));
        all
    }

    /// Records what a macro call may define.
    pub fn expand(&mut self, call: UnitId, expansion: Expansion<'a>) {
        expansion.names.iter().for_each(|name| self.bind(call, name));
        self.units[call].role = Role::MacroCall(expansion);
    }

    /// Whether a glob in `module` can import a unit. Any `pub` is taken to be enough.
    pub fn is_visible(&self, id: UnitId, module: UnitId) -> bool {
        let is_public = |item: Item| {
            matches!(item.keyword, "!" | "extern")
                || item.prefix().iter().any(|it| it.text == "pub")
        };
        self[id].item.is_some_and(is_public)
            || self[id].is_fixed
            || self[id].module == ROOT
            || self.ancestors(module).any(|outer| outer == self[id].module)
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

    /// Every macro of this name in the module's crate, since the order of the text decides among them.
    pub fn macros_named(&self, module: UnitId, name: &'a str) -> Vec<UnitId> {
        let mut all = self.macros.get(&(self[module].top, name)).cloned().unwrap_or_default();
        // One in a module with no `#[macro_use]` is in scope only there, unless it is imported.
        all.retain(|&id| {
            let is_passed_on = |outer: UnitId| {
                self[outer].item.is_some_and(|item| {
                    let inner = inner_attributes(item.contents());
                    item.prefix().has("macro_use") || inner.has("macro_use")
                })
            };
            let mut scopes = self.ancestors(self[id].module);
            let scope = scopes.find(|&outer| outer == self[id].top || !is_passed_on(outer));
            scope.is_none_or(|scope| self.ancestors(module).any(|outer| outer == scope))
        });
        all
    }

    /// A unit and all that it stands in, but for the root.
    pub fn ancestors(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(id), |&id| Some(self[id].parent)).take_while(|&id| id != ROOT)
    }

    /// Whether the crate of one unit can call the methods of another's.
    pub fn sees(&self, caller: UnitId, callee: UnitId) -> bool {
        let [caller, callee] = [caller, callee].map(|id| self[self[id].top].name());
        self.visibility.get(caller).is_none_or(|seen| seen.contains(callee))
    }

    /// Whether a unit starts at this token.
    pub fn starts_unit(&self, token: &Token) -> bool {
        self.starts.contains(&token.range.start)
    }

    /// The lines of the text that a unit covers, counted from 1.
    pub fn lines(&self, id: UnitId) -> RangeInclusive<usize> {
        let range = self[id].item.map_or(0..0, |item| item.tokens.range());
        let line = |offset| self.line_starts.partition_point(|&start| start <= offset);
        line(range.start)..=line(range.end)
    }

    fn add_item(&mut self, item: Item<'a>, parent: UnitId, within: Within, is_fixed: bool) {
        let is_for_linker = ["global_allocator", "no_mangle", "unsafe", "used", "export_name"]
            .iter()
            .any(|name| item.attribute(name).is_some());
        let role = match (item.keyword, &self[parent].role) {
            ("fn", Role::Trait) | ("fn" | "const", Role::InherentImpl) => Role::Method,
            ("fn", Role::TraitImpl) => Role::Override,
            (_, Role::Trait | Role::InherentImpl | Role::TraitImpl) => return,
            ("use", _) => return self.add_imports(item, parent, Role::Import, is_fixed),
            ("mod", _) => Role::Module,
            ("trait", _) => Role::Trait,
            ("impl", _) if item.impl_header().1.is_some() => Role::TraitImpl,
            ("impl", _) => Role::InherentImpl,
            ("macro_rules", _) => Role::MacroRules,
            ("!", _) => Role::MacroCall(Expansion::default()),
            _ if is_for_linker || item.core.text(1) == "_" => Role::AlwaysKept,
            ("fn", _) => Role::Function,
            _ => Role::Definition,
        };
        let id = self.push(
            role,
            item,
            parent,
            is_fixed || item.core.text(1) == "$" && item.keyword == "fn",
        );
        self.starts.insert(item.tokens[0].range.start);
        if item.name().is_some()
            && (matches!(self[parent].role, Role::Module) || item.keyword == "mod")
        {
            self.bind(id, self[id].name());
        }

        let contents = item.contents();
        match self[id].role {
            Role::Module => {
                return items(contents)
                    .for_each(|child| self.add_item(child, id, within, is_fixed));
            }
            Role::Trait | Role::InherentImpl | Role::TraitImpl => {
                self.add_nested(contents, id, within)
            }
            Role::MacroRules => item
                .rules()
                .for_each(|(_, expansion)| self.add_nested(&expansion.inner, id, Within::Rules)),
            Role::MacroCall(_) => self.add_nested(contents, id, Within::Arguments),
            _ if item.keyword == "extern" => {
                items(contents)
                    .filter_map(|foreign| foreign.name())
                    .for_each(|name| self.bind(id, name.name()));
            }
            _ => {}
        }
        let scanner = Scanner::new(&self.starts, within == Within::Arguments);
        let (header, body) =
            item.tokens.split_at(item.tokens.len() - usize::from(self[id].body().is_some()));
        (self.units[id].mentions, self.units[id].body_mentions) =
            (scanner.scan(header), scanner.scan(body));
        self.add_local_imports(id, item.tokens);
    }

    /// Adds the functions and impls among `tokens`, at any depth but that of another function.
    fn add_nested(&mut self, tokens: &'a [Token], parent: UnitId, within: Within) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let is_whole_item = index == 0 || ends_item(&tokens[..index]);
            let in_container = !matches!(self[parent].role, Role::MacroRules | Role::MacroCall(_));
            match Item::at(&tokens[index..]).filter(|_| tokens.before(index) != "$") {
                Some(item)
                    if match item.keyword {
                        "fn" => in_container || item.core.text(item.core.len() - 1) == "{",
                        "const" => matches!(self[parent].role, Role::InherentImpl),
                        "impl" => {
                            !in_container
                                && is_whole_item
                                && item.core.text(item.core.len() - 1) == "{"
                        }
                        "mod" => within == Within::Arguments && item.body().is_some(),
                        _ => false,
                    } =>
                {
                    // Nothing is known of where a loose function in a macro ends up.
                    let is_loose = !in_container && item.keyword != "impl";
                    self.add_item(
                        item,
                        parent,
                        within,
                        is_loose || !is_whole_item || within == Within::Arguments,
                    );
                    index += item.tokens.len();
                }
                // A macro's own patterns and its calls of others keep their shape.
                Some(item) if matches!(item.keyword, "!" | "macro_rules") || in_container => {
                    index += item.tokens.len()
                }
                _ => {
                    if tokens.before(index) != "!" {
                        self.add_nested(&token.inner, parent, within);
                    }
                    index += 1;
                }
            }
        }
    }

    fn add_local_imports(&mut self, owner: UnitId, tokens: &'a [Token]) {
        let own_start = self[owner].item.map(|item| item.tokens[0].range.start);
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let is_child = self.starts_unit(token) && Some(token.range.start) != own_start;
            let may_be_import = matches!(token.text.as_str(), "use" | "pub" | "#");
            match (is_child || may_be_import).then(|| Item::at(&tokens[index..])).flatten() {
                Some(item) if is_child => index += item.tokens.len(),
                Some(item) if item.keyword == "use" => {
                    self.add_imports(item, owner, Role::LocalImport, false);
                    index += item.tokens.len();
                }
                _ => {
                    self.add_local_imports(owner, &token.inner);
                    index += 1;
                }
            }
        }
    }

    fn add_imports(
        &mut self,
        item: Item<'a>,
        parent: UnitId,
        role: fn(Import<'a>) -> Role<'a>,
        is_fixed: bool,
    ) {
        for import in imports(&item) {
            let id = self.push(role(import), item, parent, is_fixed);
            self.bind(id, self[id].name());
        }
    }

    fn push(&mut self, role: Role<'a>, item: Item<'a>, parent: UnitId, is_fixed: bool) -> UnitId {
        let (id, outer) = (self.units.len(), &self[parent]);
        let module = if matches!(outer.role, Role::Module) { parent } else { outer.module };
        let top = if parent == ROOT && matches!(role, Role::Module) { id } else { outer.top };
        let template =
            if matches!(outer.role, Role::MacroRules) { Some(parent) } else { outer.template };
        let (mentions, body_mentions, children) = Default::default();
        let item = Some(item);
        self.units.push(Unit {
            role,
            item,
            mentions,
            body_mentions,
            is_fixed,
            template,
            parent,
            children,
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

/// Whether `tokens` end where an item does, and not in a `$vis` or a `$(#[$attribute])*`.
fn ends_item(tokens: &[Token]) -> bool {
    match tokens {
        [.., repeated, times]
            if matches!(times.text.as_str(), "*" | "+") && repeated.kind == Kind::Group =>
        {
            ends_item(&repeated.inner)
        }
        [.., hash, bang, _] if hash.text == "#" && bang.text == "!" => true,
        [.., last] => matches!(last.text.as_str(), ";" | "{"),
        [] => false,
    }
}
