//! Macros by example, which are not scoped as other items are.

use crate::syntax::{Item, Token, Tokens, items, lex};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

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

/// The names that the root file of a procedural macro defines.
pub fn procedural(source: &Path) -> Result<Vec<String>> {
    let tokens = lex(&std::fs::read_to_string(source)?)?;
    let name = |item: Item| match item.attribute("proc_macro_derive") {
        Some(derive) => Some(derive[1].inner.get(1)?.inner.text(0).to_owned()),
        None => {
            item.attribute("proc_macro").or(item.attribute("proc_macro_attribute"))?;
            Some(item.name()?.text.clone())
        }
    };
    Ok(items(&tokens).filter_map(name).collect())
}

/// What stands in for `#[macro_export]`, which would put the macros at the root of the bundle, among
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
