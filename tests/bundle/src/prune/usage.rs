//! What the compiler's list of instances says of each unit.

use super::resolve::Index;
use super::units::{Role, UnitId};
use crate::ir::Instance;
use crate::syntax::{Item, Token, Tokens};
use std::collections::{BTreeMap, HashSet};

/// Which method of these traits the standard library calls depends on its version, so one that is
/// uninstantiated here may run on the judge. The traits in a row stand in for one another.
const INTERCHANGEABLE: [&[&str]; 7] = [
    &["PartialEq", "PartialOrd", "Ord"],
    &["Iterator", "DoubleEndedIterator", "ExactSizeIterator"],
    &["Clone"],
    &["Extend"],
    &["Hash", "Hasher", "BuildHasher"],
    &["Read", "BufRead"],
    &["Write"],
];

pub struct Usage {
    /// For each unit, whether the list speaks for it and holds nothing of it.
    pub uninstantiated: Vec<bool>,
    /// The uninstantiated units that no running code calls either.
    pub uncalled: Vec<bool>,
    /// Those that an undecided `cfg` can reach, of which the list says nothing.
    pub unknown: Vec<bool>,
    /// The uninstantiated methods that another version of the standard library may call.
    pub callable_by_std: Vec<bool>,
    /// Whether an uninstantiated function that types still need loses its body.
    pub empties: bool,
}

impl Usage {
    pub fn new(
        index: &Index,
        instances: &[Instance],
        running: &[bool],
        unknown: Vec<bool>,
    ) -> Self {
        let names: HashSet<_> = instances.iter().map(|instance| instance.name.as_str()).collect();
        let has_no_instance = |id: UnitId| {
            let Some(item) = index[id].item.filter(|_| !unknown[id] && !running[id]) else {
                return false;
            };
            match &index[id].role {
                // What is evaluated at compile time is in no list.
                _ if item.keyword == "const" || item.prefix().has("const") => false,
                Role::Function | Role::Method | Role::Override => true,
                // Whether a type needs dropping shows even if none is dropped.
                Role::TraitImpl if trait_name(index, id) == "Drop" => false,
                // A blanket impl with no methods is how a trait's own methods are reached.
                Role::TraitImpl => {
                    let (generics, _, for_type) = item.impl_header();
                    !index[id].children.is_empty() || !generics.has(head(for_type))
                }
                Role::MacroCall(expansion) => {
                    let is_trait_impl =
                        |shape: &Item| shape.impl_header().1.is_some_and(|path| !path.has("Drop"));
                    !expansion.impls.is_empty() && expansion.impls.iter().any(is_trait_impl)
                }
                _ => false,
            }
        };
        let uninstantiated: Vec<_> = index.ids().map(has_no_instance).collect();

        let family = |id: UnitId| {
            let item = index[id].item.filter(|_| matches!(index[id].role, Role::TraitImpl))?;
            let row =
                INTERCHANGEABLE.iter().position(|row| row.contains(&trait_name(index, id)))?;
            Some((row, index[id].top, head(item.impl_header().2)))
        };
        let families: HashSet<_> =
            index.ids().filter(|&id| !uninstantiated[id]).filter_map(family).collect();
        let std_may_call = |id: UnitId| {
            let owner = index[id].parent;
            uninstantiated[id]
                && (trait_name(index, owner) == "Drop"
                    || family(owner).is_some_and(|family| families.contains(&family)))
        };
        let callable_by_std = index.ids().map(std_may_call).collect();
        // A trait's method whose override runs is called, though its own body is uninstantiated.
        let is_overridden = |id: UnitId| {
            matches!(index[index[id].parent].role, Role::Trait) && names.contains(index[id].name())
        };
        let uncalled = index.ids().map(|id| uninstantiated[id] && !is_overridden(id)).collect();
        Usage { uninstantiated, uncalled, unknown, callable_by_std, empties: false }
    }
}

/// For each unit, whether an instance comes from it.
pub fn running(index: &Index, instances: &[Instance]) -> Vec<bool> {
    let mut headers: BTreeMap<_, HashSet<_>> = BTreeMap::new();
    for instance in instances.iter().filter(|instance| instance.line > 0) {
        headers.entry(instance.line).or_default().insert(instance.impl_header());
    }
    let mut running: Vec<_> =
        index.ids().map(|id| headers.range(index.lines(id)).next().is_some()).collect();

    // A function from a macro is listed at the rules. It comes from the calls that can spell its
    // impl's header or, if none can, from any.
    let expansion = |id: UnitId| match &index[id].role {
        Role::MacroCall(expansion) => Some((id, &expansion.macros)),
        _ => None,
    };
    let calls: Vec<_> = index.ids().filter_map(expansion).collect();
    for rules in index.ids().filter(|&id| matches!(index[id].role, Role::MacroRules)) {
        let callers: Vec<_> = calls.iter().filter(|(_, macros)| macros.contains(&rules)).collect();
        for header in headers.range(index.lines(rules)).flat_map(|(_, headers)| headers) {
            let can_spell = |(call, macros): &&&(UnitId, &Vec<UnitId>)| {
                let texts = macros.iter().chain([call]).filter_map(|&id| index[id].item);
                header.iter().all(|name| texts.clone().any(|item| item.core.has(name)))
            };
            let spelling: Vec<_> = callers.iter().filter(can_spell).copied().collect();
            for (call, _) in if spelling.is_empty() { &callers } else { &spelling } {
                running[*call] = true;
            }
        }
    }
    running
}

/// The last segment of the trait that a unit implements, or nothing.
pub fn trait_name<'a>(index: &Index<'a>, id: UnitId) -> &'a str {
    let item = index[id].item.filter(|item| item.keyword == "impl");
    item.and_then(|item| item.impl_header().1).map_or("", head)
}

/// The name in a type or a trait that comes before its generic arguments.
pub fn head(path: &[Token]) -> &str {
    let plain = path.split(|token| token.text == "<").next().unwrap_or_default();
    if plain.has("$") { "$" } else { plain.last().map_or("", Token::name) }
}
