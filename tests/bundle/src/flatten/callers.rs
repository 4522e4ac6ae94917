//! An exported macro sees the features, the macros and the `pub(crate)` of whichever crate calls it.
//!
//! So it is resolved for the solution, and where its own crate would see something else, that
//! crate gets a copy to call.

use super::caveats::Caveat;
use super::cfg::{Config, resolve};
use super::macros;
use crate::edits::Edits;
use crate::graph::{CrateId, Graph};
use crate::syntax::{Item, Token, Tokens, lex};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

pub const COPY_SUFFIX: &str = "_within_its_crate";

#[derive(Default)]
pub struct Register {
    /// The exported macros that hold a `cfg`: crate, name and rules.
    conditional: Vec<(CrateId, String, String)>,
    /// Those that call a macro which the solution defines anew: crate and name.
    shadowed: Vec<(CrateId, String)>,
}

impl Register {
    /// Resolves the exported macros in a library's text. The solution has macros with `taken` names.
    pub fn split(
        &mut self,
        graph: &Graph,
        id: CrateId,
        text: &str,
        taken: &BTreeSet<String>,
    ) -> Result<String> {
        let tokens = lex(text)?;
        let mut exported = macros::defined(&tokens);
        ensure_features_are_named(graph, id, &exported)?;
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
            self.conditional.push((id, name.to_string(), rules.into()));
        }
        for (name, item) in &exported {
            let calls_taken = macros::called(item.contents())
                .any(|called| taken.contains(called.name()) && macros::is_standard(called.name()));
            self.shadowed.extend(calls_taken.then(|| (id, name.to_string())));
            if (calls_taken || writes_pub_crate(item))
                && !calls(&tokens, &[*name].into()).is_empty()
            {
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

    /// For a third crate that calls a macro in which the solution's own macros take effect.
    pub fn caveats(&self, graph: &Graph, caller: CrateId, text: &str) -> Vec<Caveat> {
        let below = graph.below(caller);
        let theirs =
            self.shadowed.iter().filter(|(home, _)| *home != caller && below.contains(home));
        let caveat = |(home, name): &(CrateId, String)| {
            let line = text.lines().find(|line| line.contains(&format!("{name}!")))?.trim();
            let (caller, home) = (&graph.crates[caller].package.name, &graph.crates[*home].name);
            let warning = format!(
                "`{caller}` calls `{home}::{name}!` in `{line}`, which in the bundle uses the solution's own version of a standard macro; rename that one"
            );
            Some(Caveat { code: format!("{name}!"), warning })
        };
        theirs.filter_map(caveat).collect()
    }

    /// Refuses a third crate that calls such a macro, and would see other than the solution does.
    pub fn ensure_agrees(&self, graph: &Graph, caller: CrateId, text: &str) -> Result<()> {
        let [theirs, solution] = [caller, 0].map(|id| Config::of(&graph.crates[id]));
        let is_called = |(home, name, _): &&(CrateId, String, String)| {
            *home != caller
                && graph.below(caller).contains(home)
                && text.contains(&format!("{name}!"))
        };
        for (home, name, rules) in self.conditional.iter().filter(is_called) {
            ensure!(
                resolve(rules, &theirs)? == resolve(rules, &solution)?,
                "`{}` cannot be bundled: it calls `{}::{name}!`, which tests a feature that it and the solution do not share; give the solution the same feature",
                graph.crates[caller].package.name,
                graph.crates[*home].name
            );
        }
        Ok(())
    }
}

fn writes_pub_crate(item: &Item) -> bool {
    let mut pairs = item.contents().rows().into_iter().flat_map(|row| row.windows(2));
    pairs.any(|pair| pair.text(0) == "pub" && pair[1].inner.text(0) == "crate")
}

fn calls<'a>(tokens: &'a [Token], names: &BTreeSet<&str>) -> Vec<&'a Token> {
    macros::called(tokens).filter(|name| names.contains(name.name())).collect()
}

/// In a bundle every feature that is still tested is off, so `feature = $name` is right only in a
/// crate with none on.
fn ensure_features_are_named(graph: &Graph, id: CrateId, macros: &[(&str, Item)]) -> Result<()> {
    let krate = &graph.crates[id];
    let takes_feature = |item: &Item| {
        item.rules().flat_map(|(_, expansion)| expansion.inner.rows()).any(|row| {
            row.windows(3)
                .any(|key| [key.text(0), key.text(1), key.text(2)] == ["feature", "=", "$"])
        })
    };
    let culprit = macros.iter().find(|(_, item)| takes_feature(item));
    let has_features = krate.features.iter().any(|feature| feature != "default");
    match culprit {
        Some((name, _)) if has_features => anyhow::bail!(
            "`{}` cannot be bundled: its macro `{name}!` takes the name of a feature as an argument",
            krate.package.name
        ),
        _ => Ok(()),
    }
}
