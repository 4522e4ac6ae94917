//! What a macro call among items may define, judged from the shape of its rules and arguments.

use super::resolve::Namespace;
use super::units::{Index, UnitId};
use crate::syntax::{Item, Kind, Token, Tokens};
use std::collections::BTreeSet;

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

impl<'a> Expansion<'a> {
    pub fn of(index: &Index<'a>, module: UnitId, call: &Item<'a>) -> Self {
        let mut expansion = Expansion::default();
        let arguments: Vec<_> = call.core[2].inner.words().map(Token::name).collect();
        expansion.add_call(index, module, call, &arguments);
        expansion
    }

    fn add_call(
        &mut self,
        index: &Index<'a>,
        module: UnitId,
        call: &Item<'a>,
        arguments: &[&'a str],
    ) {
        // The arguments may be passed through, as by `thread_local!`.
        self.add_items(index, module, &call.core[2].inner, arguments);
        let segments =
            call.prefix().iter().filter(|token| token.is_segment()).chain(&call.core[..1]);
        for rules in
            index.targets(module, &segments.map(Token::name).collect::<Vec<_>>(), Namespace::Macro)
        {
            if !self.macros.contains(&rules) {
                self.macros.push(rules);
                for (_, expansion) in index[rules].item.iter().flat_map(Item::rules) {
                    self.add_items(index, module, &expansion.inner, arguments);
                }
            }
        }
    }

    fn add_items(
        &mut self,
        index: &Index<'a>,
        module: UnitId,
        mut tokens: &'a [Token],
        arguments: &[&'a str],
    ) {
        while let Some(first) = tokens.first() {
            let Some(item) = Item::at(tokens) else {
                if first.kind == Kind::Group {
                    self.add_items(index, module, &first.inner, arguments);
                }
                tokens = &tokens[1..];
                continue;
            };
            tokens = &tokens[item.tokens.len()..];
            match (item.keyword, item.name().map(Token::name)) {
                ("!", _) => self.add_call(index, module, &item, arguments),
                ("impl", _) => self.impls.push(item),
                // An unnamed constant is there for the impls in it.
                ("const", Some("_")) => self.add_items(index, module, &item.core[2..], arguments),
                (_, Some("$")) => self.names.extend(arguments),
                (_, Some(name)) => self.names.push(name),
                (_, None) => self
                    .names
                    .extend(item.core.words().map(Token::name).chain(arguments.iter().copied())),
            }
            self.defines_types |= matches!(item.keyword, "struct" | "enum" | "union" | "trait");
            if item.keyword == "trait" {
                self.trait_methods
                    .extend(item.core.words().map(Token::name).chain(arguments.iter().copied()));
            }
        }
    }
}
