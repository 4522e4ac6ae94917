//! When an `impl` is needed. No name leads to one, so it waits for the names in its header.

use super::expansion;
use super::mentions::{Mention, Namespace, Scanner};
use super::resolve::Index;
use super::units::{Expansion, Role, UnitId};
use crate::syntax::{Item, Token, Tokens, items};
use std::collections::HashSet;

/// Aliases of aliases are followed this far.
const ALIAS_DEPTH: usize = 4;

/// One reason to keep a unit: that one unit of each list is live.
#[derive(Clone, Default)]
pub struct Condition {
    /// The library's trait that is implemented, if it is one.
    pub of_trait: Vec<Vec<UnitId>>,
    pub types: Vec<Vec<UnitId>>,
}

/// The conditions of which any one is enough to keep a unit, whose paths start from `module`.
pub fn of(index: &Index, id: UnitId, module: UnitId) -> Vec<Condition> {
    let Some(item) = index[id].item else { return Vec::new() };
    match &index[id].role {
        Role::TraitImpl | Role::InherentImpl => vec![of_impl(index, module, &item)],
        // Nothing is known of what it defines.
        Role::MacroCall(expansion) if expansion.impls.is_empty() && expansion.names.is_empty() => {
            vec![Condition::default()]
        }
        Role::MacroCall(expansion) => of_expansion(index, module, expansion, &item),
        Role::AlwaysKept => vec![Condition::default()],
        Role::Function | Role::Method | Role::Override | Role::Definition => {
            of_inner_impls(index, module, &item)
        }
        _ => Vec::new(),
    }
}

fn of_impl<'a>(index: &Index<'a>, module: UnitId, item: &Item<'a>) -> Condition {
    let (generics, of_trait, for_type) = item.impl_header();
    let parameters: Vec<_> = generics
        .windows(2)
        .filter(|pair| matches!(pair.text(0), "<" | ","))
        .map(|pair| pair[1].name())
        .collect();
    let local = |tokens| local_types(index, module, tokens, &parameters, ALIAS_DEPTH);
    let (trait_head, trait_arguments) = split_arguments(of_trait.unwrap_or_default());
    let (type_head, type_arguments) = split_arguments(for_type);
    let mut condition = Condition { of_trait: local(trait_head), types: local(type_head) };
    // `Heap::new()` finds `impl Heap<Marker>` with no word of `Marker`.
    if of_trait.is_some() {
        condition.types.extend([trait_arguments, type_arguments].into_iter().flat_map(local));
    }
    condition
}

fn split_arguments(path: &[Token]) -> (&[Token], &[Token]) {
    path.split_at(path.iter().position(|token| token.text == "<").unwrap_or(path.len()))
}

fn of_expansion<'a>(
    index: &Index<'a>,
    module: UnitId,
    expansion: &Expansion<'a>,
    call: &Item<'a>,
) -> Vec<Condition> {
    let of_shape = |shape| {
        let mut condition = of_impl(index, module, shape);
        // By the orphan rule, the header then gets a name of the library's from the arguments.
        if condition.of_trait.is_empty() && condition.types.is_empty() {
            let candidates =
                local_types(index, module, &call.core[2].inner, &[], ALIAS_DEPTH).concat();
            condition.types.extend((!candidates.is_empty()).then_some(candidates));
        }
        condition
    };
    expansion.impls.iter().map(of_shape).collect()
}

/// An `impl` within a body holds everywhere, unless it is for something defined there too.
fn of_inner_impls<'a>(index: &Index<'a>, module: UnitId, owner: &Item<'a>) -> Vec<Condition> {
    let bodies = owner.core.iter().filter(|token| token.text == "{");
    let inner: Vec<_> = bodies.flat_map(|body| body.inner.rows()).flat_map(statements).collect();
    let is_type = |item: &&Item| matches!(item.keyword, "struct" | "enum" | "union" | "trait");
    let own_types: HashSet<_> =
        inner.iter().filter(is_type).filter_map(Item::name).map(Token::name).collect();
    let names_own_type =
        |tokens: &[Token]| tokens.words().any(|word| own_types.contains(word.name()));
    let conditions = |item: &Item<'a>| match item.keyword {
        "impl" if !names_own_type(item.signature()) => vec![of_impl(index, module, item)],
        "!" if !names_own_type(item.core) => {
            let expansion = expansion::of(index, module, item);
            // One that defines a type is taken to implement things for it.
            if expansion.names.is_empty() {
                of_expansion(index, module, &expansion, item)
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    };
    inner.iter().flat_map(conditions).collect()
}

/// The items of a row that start a statement, as `-> impl Trait {` does not.
fn statements(row: &[Token]) -> impl Iterator<Item = Item<'_>> {
    items(row).filter(move |item| {
        let start = row.partition_point(|token| token.range.start < item.tokens[0].range.start);
        matches!(row.before(start), "" | ";" | "{")
    })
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
    for mention in Scanner::new(&HashSet::new(), false).scan(tokens) {
        let Mention::Path(path, Namespace::Item) = mention else { continue };
        let hits = index.resolve(module, &path, Namespace::Item);
        let keyword = |id: UnitId| index[id].item.map_or("", |item| item.keyword);
        let mut targets: Vec<_> = hits.iter().filter_map(|hit| hit.target).collect();
        targets.retain(|&id| {
            !parameters.contains(&path[0]) && !matches!(keyword(id), "" | "fn" | "const" | "static")
        });
        targets.dedup();
        // A macro call may only seem to define it, and under another `cfg` it may be a foreign type.
        let is_named_import = |&id: &UnitId| index[id].name() != "*";
        let may_be_foreign = targets.iter().all(|&id| keyword(id) == "!")
            && !targets.iter().any(|&id| defines_type(index, id))
            || hits
                .iter()
                .any(|hit| hit.target.is_none() && hit.route.first().is_some_and(is_named_import));
        match targets[..] {
            _ if may_be_foreign => {}
            // A type is in use under any of its names, so an alias stands for what it is made of.
            [alias] if keyword(alias) == "type" && depth > 0 => {
                let definition = index[alias]
                    .item
                    .and_then(|item| item.core.rsplit(|token| token.text == "=").next());
                let head = split_arguments(definition.unwrap_or_default()).0;
                found.extend(local_types(index, index[alias].module, head, &[], depth - 1));
            }
            _ if targets.iter().any(|&id| keyword(id) == "type") => {}
            _ => found.push(targets),
        }
    }
    found
}

fn defines_type(index: &Index, call: UnitId) -> bool {
    matches!(&index[call].role, Role::MacroCall(expansion) if expansion.defines_types)
}
