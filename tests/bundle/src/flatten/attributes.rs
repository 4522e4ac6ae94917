//! Attributes that mean nothing, or the wrong thing, once crates share a file.

use crate::edits::Edits;
use crate::syntax::{Token, Tokens};

/// These only document or warn.
const INERT: [&str; 12] = [
    "allow",
    "clippy",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "path",
    "rustfmt",
    "warn",
    "non_exhaustive",
];

/// The attribute that starts `tokens`, inner or outer, from its `#` to its brackets.
pub fn attribute(tokens: &[Token]) -> Option<&[Token]> {
    match (tokens.text(0), tokens.text(1), tokens.text(2)) {
        ("#", "[", _) => Some(&tokens[..2]),
        ("#", "!", "[") => Some(&tokens[..3]),
        _ => None,
    }
}

/// Whether a library can do without an attribute. Those of a whole crate do not apply to a module.
pub fn is_needless(attribute: &[Token], is_crate_root: bool) -> bool {
    let content = &attribute[attribute.len() - 1].inner;
    // One with a metavariable may be part of a macro's pattern.
    let is_plain = !content.rows().into_iter().flatten().any(|token| token.text == "$");
    let is_inert = INERT.contains(&content.text(0)) && is_plain;
    is_inert || (is_crate_root && attribute.text(1) == "!" && content.text(0) != "cfg")
}

/// Turns the solution's `#![forbid]` into `#![deny]`, which the library part can allow, and gives
/// the lints of both.
pub fn relax_forbids(root: &[Token], edits: &mut Edits) -> Vec<String> {
    let mut lints = Vec::new();
    for inner in root.windows(3).filter(|row| attribute(row).is_some_and(|found| found.len() == 3))
    {
        if let [level, names] = &inner[2].inner[..]
            && matches!(level.name(), "deny" | "forbid")
        {
            edits.replace(level.range.clone(), "deny");
            lints.extend(
                names.inner.list().filter(|name| name.len() == 1).map(|name| name[0].text.clone()),
            );
        }
    }
    lints
}
