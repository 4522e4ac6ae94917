//! Finds the units in a library's tokens.

use super::{Expansion, ROOT, Role, Unit, UnitId, Units, Visibility};
use crate::flatten::passes_cfg_names;
use crate::prune::mentions::Scanner;
use crate::syntax::{Import, Item, Kind, Token, Tokens, imports, items};
use std::collections::HashSet;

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
