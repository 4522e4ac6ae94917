//! What a macro call among items may define, judged from the shape of its rules and arguments.

use super::resolve::Namespace;
use super::units::{Index, UnitId};
use crate::syntax::{Item, Kind, Token, Tokens};

#[derive(Default)]
pub struct Expansion<'a> {
    pub names: Vec<&'a str>,
    pub impls: Vec<Item<'a>>,
    /// The methods of the traits that it defines. They may be named by the arguments.
    pub trait_methods: Vec<&'a str>,
    macros_seen: Vec<UnitId>,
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
            if !self.macros_seen.contains(&rules) {
                self.macros_seen.push(rules);
                let body = index[rules].item.and_then(|item| item.body());
                for arm in body
                    .iter()
                    .flat_map(|body| body.inner.windows(2))
                    .filter(|arm| arm.text(0) == "=>")
                {
                    self.add_items(index, module, &arm[1].inner, arguments);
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
                (keyword, Some("$")) => {
                    let is_lower = matches!(keyword, "fn" | "mod" | "macro_rules");
                    self.names.extend(
                        arguments
                            .iter()
                            .filter(|word| word.starts_with(char::is_lowercase) == is_lower),
                    );
                }
                (_, Some(name)) => self.names.push(name),
                (_, None) => self
                    .names
                    .extend(item.core.words().map(Token::name).chain(arguments.iter().copied())),
            }
            if item.keyword == "trait" {
                self.trait_methods
                    .extend(item.core.words().map(Token::name).chain(arguments.iter().copied()));
            }
        }
    }
}
