//! Attributes that mean nothing, or the wrong thing, once crates share a file.

use super::cfg::Config;
use super::macros;
use crate::edits::Edits;
use crate::syntax::{Item, Kind, Token, Tokens, lex};
use anyhow::Result;

/// These only document or warn.
const INERT: [&str; 13] = [
    "diagnostic",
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

/// A library less the attributes that it can do without, but for those that a macro may look for.
pub fn strip(text: &str, config: &Config) -> Result<String> {
    let tokens = lex(text)?;
    let mut stripper =
        Stripper { text, config, macros: macros::defined(&tokens), edits: Edits::default() };
    stripper.walk(&tokens, Within { crate_root: true, ..Within::default() });
    Ok(stripper.edits.apply(text))
}

struct Stripper<'a> {
    text: &'a str,
    config: &'a Config,
    macros: Vec<(&'a str, Item<'a>)>,
    edits: Edits,
}

#[derive(Clone, Copy, Default)]
struct Within {
    crate_root: bool,
    /// The arguments of a macro that may match on attributes.
    matched_attributes: bool,
    /// The arguments of a macro that may put them in a `cfg`.
    predicates: bool,
}

impl Stripper<'_> {
    fn walk(&mut self, tokens: &[Token], within: Within) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let inner = Within { crate_root: false, ..within };
            if let Some(attribute) = attribute(&tokens[index..]) {
                index += attribute.len() - 1;
                let content = &tokens[index].inner;
                if !within.matched_attributes && is_needless(attribute, within.crate_root) {
                    self.edits.remove(attribute.range());
                } else if self.text[token.range.clone()].starts_with('/') {
                    // As a comment it would need its line break.
                    let bang = if attribute.len() == 3 { "!" } else { "" };
                    self.edits
                        .replace(attribute.range(), format!("#{bang}[doc = {}]", content.text(2)));
                }
            } else if let Some(arguments) = tokens.macro_arguments(index) {
                self.walk(&arguments.inner, self.within_call(token.name(), inner));
                index += 2;
            } else if let Some(is_on) =
                self.config.feature(&tokens[index..]).filter(|_| within.predicates)
            {
                self.edits.replace(
                    tokens[index..index + 3].range(),
                    if is_on { "all()" } else { "any()" },
                );
            } else if token.kind == Kind::Literal
                && token.text.ends_with('.')
                && tokens.before(index) != "."
            {
                // The formatter would run `0.` into a `..` or a `.` that follows.
                self.edits.insert(token.range.end, "0");
            } else {
                self.walk(&token.inner, inner);
            }
            index += 1;
        }
    }

    fn within_call(&self, name: &str, outer: Within) -> Within {
        let own: Vec<_> =
            self.macros.iter().filter(|(own, _)| *own == name).map(|(_, item)| item).collect();
        let is_standard = macros::is_standard(name) || name == "cfg_select";
        let looks =
            |item: &&Item| item.rules().any(|(pattern, _)| looks_for_attributes(&pattern.inner));
        let takes_predicates = |item: &&Item| {
            item.core.has("cfg") && item.rules().any(|(pattern, _)| !pattern.inner.has("feature"))
        };
        Within {
            crate_root: false,
            matched_attributes: outer.matched_attributes
                || (own.is_empty() && !is_standard)
                || own.iter().any(looks),
            predicates: own.iter().any(takes_predicates),
        }
    }
}

/// Whether a macro's pattern cares which attributes it gets. `$(#[$name:meta])*` does not.
fn looks_for_attributes(pattern: &[Token]) -> bool {
    (0..pattern.len()).any(|index| {
        let inner = &pattern[index].inner;
        let takes_any = inner.len() == 2
            && inner.text(0) == "#"
            && inner[1].inner.text(0) == "$"
            && pattern.text(index + 1) == "*";
        match attribute(&pattern[index..]).and_then(|found| found.last()) {
            Some(brackets) => {
                brackets.inner.text(0) == "$" || INERT.contains(&brackets.inner.text(0))
            }
            None => !takes_any && looks_for_attributes(inner),
        }
    })
}

/// Whether a library can do without an attribute. Those of a whole crate do not apply to a module.
fn is_needless(attribute: &[Token], is_crate_root: bool) -> bool {
    let content = &attribute[attribute.len() - 1].inner;
    // One with a metavariable may be part of a macro's pattern.
    let is_plain = !content.has("$");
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
