//! An exported macro sees the features, the macros and the `pub(crate)` of whichever crate calls it.
//!
//! So it is resolved for the solution, and where its own crate would see something else, that
//! crate gets a copy to call.

use super::cfg::{Config, resolve};
use super::macros;
use crate::edits::Edits;
use crate::graph::{CrateId, Graph};
use crate::syntax::{Item, Token, Tokens, lex};
use anyhow::Result;
use std::collections::BTreeSet;

pub const COPY_SUFFIX: &str = "_within_its_crate";

/// Resolves the exported macros in a library's text. The solution has macros with `taken` names.
pub fn split(graph: &Graph, id: CrateId, text: &str, taken: &BTreeSet<String>) -> Result<String> {
    let tokens = lex(text)?;
    let mut exported = macros::defined(&tokens);
    exported.retain(|(_, item)| item.attribute("macro_export").is_some());
    let [own, solution] = [id, 0].map(|caller| Config::of(&graph.crates[caller]));

    let mut copied = BTreeSet::new();
    for (name, item) in exported
        .iter()
        .filter(|(_, item)| item.core.words().any(|word| word.text.starts_with("cfg")))
    {
        let rules = &text[item.core.range()];
        if resolve(rules, &own)? != resolve(rules, &solution)? {
            copied.insert(*name);
        }
    }
    for (name, item) in &exported {
        let calls_taken = macros::called(item.contents())
            .any(|called| taken.contains(called.name()) && macros::is_standard(called.name()));
        if (calls_taken || writes_pub_crate(item)) && !calls(&tokens, &[*name].into()).is_empty() {
            copied.insert(*name);
        }
    }
    // A macro that calls one of them sees its caller's features too.
    while let Some((name, _)) = exported
        .iter()
        .find(|(name, item)| !copied.contains(name) && !calls(item.core, &copied).is_empty())
    {
        copied.insert(name);
    }

    let (mut edits, mut renames) = (Edits::default(), Edits::default());
    for call in calls(&tokens, &copied) {
        edits.insert(call.range.end, COPY_SUFFIX);
        renames.insert(call.range.end, COPY_SUFFIX);
    }
    for (name, item) in &exported {
        let mut definitions = resolve(&text[item.core.range()], &solution)?;
        if copied.contains(name) {
            renames.insert(item.core[2].range.end, COPY_SUFFIX);
            let copy = resolve(&renames.apply_within(text, item.core.range()), &own)?;
            definitions += &format!("\n{} {copy}", &text[item.prefix().range()]);
        }
        edits.replace(item.core.range(), definitions);
    }
    Ok(edits.apply(text))
}

fn writes_pub_crate(item: &Item) -> bool {
    let mut pairs = item.contents().rows().into_iter().flat_map(|row| row.windows(2));
    pairs.any(|pair| pair.text(0) == "pub" && pair[1].inner.text(0) == "crate")
}

fn calls<'a>(tokens: &'a [Token], names: &BTreeSet<&str>) -> Vec<&'a Token> {
    macros::called(tokens).filter(|name| names.contains(name.name())).collect()
}
