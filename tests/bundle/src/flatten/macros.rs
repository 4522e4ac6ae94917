//! Macros by example, which are not scoped as other items are.

use crate::syntax::{Item, Token, Tokens, items};
use std::collections::BTreeSet;

/// The macros of the prelude that a solution might replace with its own.
pub const STANDARD: [&str; 21] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Every `macro_rules!` at any depth, by name.
pub fn defined(tokens: &[Token]) -> Vec<(&str, Item<'_>)> {
    let definitions =
        tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "macro_rules");
    definitions
        .filter_map(|item| Some((item.name()?.name(), item)))
        .filter(|(name, _)| *name != "$")
        .collect()
}

/// What stands in for `#[macro_export]`, which would put the macros at the root of the paste, among
/// the solution's names. It opens the library's module, since a macro must precede its uses.
pub fn exports(definitions: &[String], names: &BTreeSet<String>) -> String {
    if names.is_empty() {
        return String::new();
    }
    let (definitions, names) =
        (definitions.join("\n"), Vec::from_iter(names.iter().cloned()).join(", "));
    format!(
        "#[macro_use] mod exported_macros {{\n{definitions}\npub(crate) use {{{names}}};\n}}\n\
         pub(crate) use self::exported_macros::{{{names}}};\n"
    )
}
