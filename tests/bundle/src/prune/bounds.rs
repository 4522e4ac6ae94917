//! What generic code can call without naming it.

use super::mentions::Mention;
use super::resolve::Index;
use super::units::{Role, UnitId};
use super::usage::head;
use crate::syntax::{Item, Token, Tokens};
use std::collections::BTreeSet;

/// Foreign traits whose bounds let code call another's methods, and that other.
const IMPLIED: [(&str, &[&str]); 13] = [
    ("BufRead", &["Read"]),
    ("Copy", &["Clone"]),
    ("DerefMut", &["Deref"]),
    ("DoubleEndedIterator", &["Iterator"]),
    ("Eq", &["PartialEq"]),
    ("Error", &["Debug", "Display"]),
    ("ExactSizeIterator", &["Iterator"]),
    ("Into", &["From"]),
    ("IntoIterator", &["Iterator"]),
    ("Ord", &["PartialEq", "PartialOrd"]),
    ("PartialOrd", &["PartialEq"]),
    ("ToString", &["Display"]),
    ("TryInto", &["From", "TryFrom"]),
];

/// Bounds through which code can run a closure or a function that it was handed.
const CALLBACKS: [&str; 5] = ["Fn", "FnMut", "FnOnce", "Future", "Iterator"];

/// Whether a unit decides if code of its callers' is instantiated.
pub fn takes_callbacks(index: &Index, id: UnitId) -> bool {
    of(index, id).iter().any(|bound| CALLBACKS.contains(bound))
}

/// The names of the traits through which a unit may call the impls of types that it never names.
pub fn of<'a>(index: &Index<'a>, id: UnitId) -> BTreeSet<&'a str> {
    let is_generic = |item: &Item| match item.keyword {
        "fn" | "impl" => {
            item.core[1..item.core.len() - 1].has("<") || item.signature()[1..].has("impl")
        }
        keyword => keyword == "trait",
    };
    let owners = index.ancestors(id).filter_map(|outer| index[outer].item).filter(is_generic);
    let mut pending: Vec<_> = owners.flat_map(|item| bounding_words(&item)).collect();
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            pending.extend(
                IMPLIED.iter().filter(|(bound, _)| *bound == name).flat_map(|(_, others)| *others),
            );
            // A trait of the library's has supertraits, and bounds on its associated types.
            let own = index
                .ids()
                .filter(|&id| matches!(index[id].role, Role::Trait) && index[id].name() == name);
            for mention in own.flat_map(|id| &index[id].mentions) {
                if let Mention::Path(path, _) = mention {
                    pending.extend(path.last());
                }
            }
        }
    }
    found
}

/// The words of an item's signature, less the trait that it implements, which bounds nothing.
fn bounding_words<'a>(item: &Item<'a>) -> Vec<&'a str> {
    let mut words: Vec<_> = item.signature().words().map(Token::name).collect();
    let own_trait = (item.keyword == "impl").then(|| item.impl_header().1).flatten().map(head);
    if let Some(at) = words.iter().position(|&word| Some(word) == own_trait) {
        words.remove(at);
    }
    words
}
