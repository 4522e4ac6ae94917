//! Places where rewriting, or another edition, may change what a macro does.

use super::macros;
use crate::syntax::{Item, Token, Tokens};
use std::collections::BTreeSet;

/// A warning that holds if its `code` stays in the bundle.
#[derive(PartialEq)]
pub struct Caveat {
    pub code: String,
    pub warning: String,
}

/// A macro call whose arguments have been rewritten.
pub struct RewrittenCall {
    pub package: String,
    pub name: String,
    pub before: String,
    pub after: String,
}

/// What the crates' macros are like, and which of their calls have changed.
#[derive(Default)]
pub struct Caveats {
    /// For each macro, by its name in any crate: the macros that it calls.
    calls: Vec<(String, BTreeSet<String>)>,
    /// The macros that see how a path is spelt.
    see_spelling: BTreeSet<String>,
    pub rewritten: Vec<RewrittenCall>,
    pub others: Vec<Caveat>,
}

impl Caveats {
    pub fn add_macros(&mut self, tokens: &[Token]) {
        for (name, item) in macros::defined(tokens) {
            let called: BTreeSet<_> =
                macros::called(item.contents()).map(|it| it.name().into()).collect();
            if called.contains("stringify") || chooses_by_spelling(&item) {
                self.see_spelling.insert(name.into());
            }
            self.calls.push((name.into(), called));
        }
    }

    pub fn finish(mut self) -> Vec<Caveat> {
        // A macro may pass its arguments on.
        while let Some((name, _)) = self.calls.iter().find(|(name, called)| {
            !self.see_spelling.contains(name) && !called.is_disjoint(&self.see_spelling)
        }) {
            self.see_spelling.insert(name.clone());
        }
        let calls =
            self.rewritten.into_iter().filter(|call| self.see_spelling.contains(&call.name));
        let mut caveats = self.others;
        caveats.extend(calls.map(|RewrittenCall { package, name, before, after }| Caveat {
            warning: format!(
                "in `{package}`, `{}` becomes `{}`, and `{name}!` may print or match that differently; import the name with `use`, or rename it",
                on_one_line(&before),
                on_one_line(&after)
            ),
            code: after,
        }));
        caveats.dedup();
        caveats
    }
}

/// Whether a longer path, or `r#gen` for `gen`, may select another of a macro's rules.
fn chooses_by_spelling(item: &Item) -> bool {
    let has_spelling =
        |pattern: &Token| ["::", "crate", "gen"].iter().any(|it| pattern.inner.has(it));
    item.rules().count() > 1 && item.rules().any(|(pattern, _)| has_spelling(pattern))
}

fn on_one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(100).collect()
}
