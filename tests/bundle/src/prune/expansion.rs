//! What a macro call among items may define, judged from the shape of its rules and arguments.

use super::mentions::Namespace;
use super::resolve::Index;
use super::units::{Expansion, Role, UnitId, Units};
use crate::syntax::{Item, Kind, Token, Tokens};

/// Resolves imports twice: to find each call's macro, and then with the names that the calls define.
pub fn index(units: Units) -> Index {
    let index = Index::new(units);
    let calls = index.ids().filter(|&id| matches!(index[id].role, Role::MacroCall(_)));
    let expansions: Vec<_> =
        calls.filter_map(|id| Some((id, of(&index, index[id].module, &index[id].item?)))).collect();
    let mut units = index.units;
    expansions.into_iter().for_each(|(call, expansion)| units.expand(call, expansion));
    Index::new(units)
}

pub fn of<'a>(index: &Index<'a>, module: UnitId, call: &Item<'a>) -> Expansion<'a> {
    let arguments = call.core[2].inner.words().map(Token::name).collect();
    let mut expander = Expander { index, module, arguments, found: Expansion::default() };
    expander.add_call(call);
    expander.found
}

struct Expander<'i, 'a> {
    index: &'i Index<'a>,
    module: UnitId,
    /// The words of the outermost call, any of which a `$name` may be.
    arguments: Vec<&'a str>,
    found: Expansion<'a>,
}

impl<'a> Expander<'_, 'a> {
    fn add_call(&mut self, call: &Item<'a>) {
        // The arguments may be passed through, as by `thread_local!`.
        self.add_items(&call.core[2].inner);
        let segments =
            call.prefix().iter().filter(|token| token.is_segment()).chain(&call.core[..1]);
        let path: Vec<_> = segments.map(Token::name).collect();
        for rules in self.index.targets(self.module, &path, Namespace::Macro) {
            if !self.found.macros.contains(&rules) {
                self.found.macros.push(rules);
                for (_, expansion) in self.index[rules].item.iter().flat_map(Item::rules) {
                    self.add_items(&expansion.inner);
                }
            }
        }
    }

    fn add_items(&mut self, mut tokens: &'a [Token]) {
        while let Some(first) = tokens.first() {
            let Some(item) = Item::at(tokens) else {
                if first.kind == Kind::Group {
                    self.add_items(&first.inner);
                }
                tokens = &tokens[1..];
                continue;
            };
            tokens = &tokens[item.tokens.len()..];
            let words = |arguments: &[&'a str]| {
                [Vec::from_iter(item.core.words().map(Token::name)), arguments.into()].concat()
            };
            match (item.keyword, item.name().map(Token::name)) {
                ("!", _) => self.add_call(&item),
                ("impl", _) => self.found.impls.push(item),
                // An unnamed constant is there for the impls in it.
                ("const", Some("_")) => self.add_items(&item.core[2..]),
                (_, Some("$")) => self.found.names.extend(&self.arguments),
                (_, Some(name)) => self.found.names.push(name),
                (_, None) => self.found.names.extend(words(&self.arguments)),
            }
            self.found.defines_types |=
                matches!(item.keyword, "struct" | "enum" | "union" | "trait");
            if item.keyword == "trait" {
                self.found.trait_methods.extend(words(&self.arguments));
            }
        }
    }
}
