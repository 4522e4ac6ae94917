//! When an `impl` is needed. No name leads to one, so it waits for the names in its header.

use super::mentions::{Mention, mentions};
use super::resolve::Namespace;
use super::units::{Index, Role, UnitId};
use crate::syntax::{Item, Token, Tokens};
use std::collections::HashMap;

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "str", "u8", "u16",
    "u32", "u64", "u128", "usize",
];
/// Aliases of aliases are followed this far.
const ALIAS_DEPTH: usize = 4;

/// One reason to keep a unit.
#[derive(Default)]
pub struct Condition<'a> {
    /// One unit of each list must be live.
    pub units: Vec<Vec<UnitId>>,
    /// The primitive types that it is implemented for.
    pub primitives: Vec<&'a str>,
}

/// For each unit that has them, the conditions of which any one is enough.
pub type Conditions<'a> = HashMap<UnitId, Vec<Condition<'a>>>;

pub fn of_all<'a>(index: &Index<'a>) -> Conditions<'a> {
    let of = |id: UnitId| {
        let (item, module) = (index[id].item?, index[id].module);
        let conditions = match &index[id].role {
            Role::TraitImpl | Role::InherentImpl => vec![of_impl(index, module, &item)],
            Role::MacroCall(expansion) if !expansion.impls.is_empty() => expansion
                .impls
                .iter()
                .map(|shape| of_generated_impl(index, module, shape, &item.core[2].inner))
                .collect(),
            Role::MacroCall(expansion) if expansion.names.is_empty() => vec![Condition::default()],
            Role::Fixture => vec![Condition::default()],
            _ => return None,
        };
        Some((id, conditions))
    };
    index.ids().filter_map(of).collect()
}

fn of_impl<'a>(index: &Index<'a>, module: UnitId, item: &Item<'a>) -> Condition<'a> {
    let (generics, of_trait, for_type) = item.impl_header();
    let parameters: Vec<_> = generics
        .windows(2)
        .filter(|pair| matches!(pair.text(0), "<" | ","))
        .map(|pair| pair[1].name())
        .collect();
    let units = [of_trait.unwrap_or_default(), for_type].into_iter();
    let units = units
        .flat_map(|tokens| local_types(index, module, tokens, &parameters, ALIAS_DEPTH))
        .collect();
    Condition {
        units,
        primitives: if for_type.len() == 1 { primitives(for_type) } else { Vec::new() },
    }
}

fn of_generated_impl<'a>(
    index: &Index<'a>,
    module: UnitId,
    shape: &Item<'a>,
    arguments: &'a [Token],
) -> Condition<'a> {
    let mut condition = of_impl(index, module, shape);
    if shape.impl_header().2.text(0) == "$" {
        condition.primitives = primitives(arguments);
    }
    // By the orphan rule, the header then gets a name of the library's from the arguments.
    if condition.units.is_empty() {
        let candidates = local_types(index, module, arguments, &[], ALIAS_DEPTH).concat();
        condition.units.extend((!candidates.is_empty()).then_some(candidates));
    }
    condition
}

fn primitives(tokens: &[Token]) -> Vec<&str> {
    tokens.words().map(Token::name).filter(|name| PRIMITIVES.contains(name)).collect()
}

/// For each path that names a type or trait of the library, the units that it may name.
fn local_types<'a>(
    index: &Index<'a>,
    module: UnitId,
    tokens: &'a [Token],
    parameters: &[&str],
    depth: usize,
) -> Vec<Vec<UnitId>> {
    let mut found = Vec::new();
    for mention in mentions(tokens) {
        let Mention::Path(path, Namespace::Item) = mention else { continue };
        let mut targets = index.targets(module, &path, Namespace::Item);
        targets.retain(|&id| {
            !parameters.contains(&path[0])
                && index[id]
                    .item
                    .is_some_and(|item| !matches!(item.keyword, "fn" | "const" | "static"))
        });
        // A type is in use under any of its names, so an alias stands for what it is made of.
        match targets
            .iter()
            .filter_map(|&id| Some((id, index[id].item?)))
            .find(|(_, item)| item.keyword == "type")
        {
            Some((id, alias)) if depth > 0 && targets.len() == 1 => {
                let definition =
                    alias.core.rsplit(|token| token.text == "=").next().unwrap_or_default();
                found.extend(local_types(index, index[id].module, definition, &[], depth - 1));
            }
            None if !targets.is_empty() => found.push(targets),
            _ => {}
        }
    }
    found
}
