//! The live units as text again. Every line keeps its number, so the compiler's reports still apply.

use super::liveness::Kept;
use super::resolve::Index;
use super::units::{ROOT, Role, UnitId};
use crate::edits::Edits;
use crate::syntax::{Import, Item, Kind, Token, Tokens};
use std::collections::HashSet;
use std::ops::Range;

/// The whole text, with `unreachable!()` in each emptied body.
pub fn render(index: &Index, kept: &Kept) -> String {
    let is_shadowed = index.text.contains("macro_rules! unreachable");
    let filler = if is_shadowed { "::std::unreachable!()" } else { "unreachable!()" };
    let mut renderer =
        Renderer { index, kept, filler, edits: Edits::default(), gone: HashSet::new() };
    renderer.children(ROOT);
    renderer.edits.apply(index.text)
}

struct Renderer<'a, 'tokens> {
    index: &'a Index<'tokens>,
    kept: &'a Kept,
    filler: &'a str,
    edits: Edits,
    /// Where each removed item starts.
    gone: HashSet<usize>,
}

impl Renderer<'_, '_> {
    fn children(&mut self, parent: UnitId) {
        let index = self.index;
        let start = |id: UnitId| index[id].item.map(|item| item.tokens[0].range.start);
        for units in index[parent].children.chunk_by(|&left, &right| start(left) == start(right)) {
            let (id, unit) = (units[0], &index[units[0]]);
            let Some(item) = unit.item else { continue };
            match (&unit.role, unit.body()) {
                (Role::LocalImport(_), _) if parent != ROOT || self.kept.live[id] => {}
                (Role::Import(_), _) => self.imports(&item, units),
                _ if !self.kept.live[id] => {
                    self.gone.insert(item.tokens[0].range.start);
                    self.replace(item.tokens.range(), "");
                }
                (_, Some(body)) if !self.kept.whole[id] => {
                    self.replace(body.range.clone(), &format!("{{ {} }}", self.filler));
                    if let Some(attribute) = item.attribute("inline") {
                        self.replace(attribute.range(), "");
                    }
                }
                _ => {
                    self.children(id);
                    if matches!(unit.role, Role::MacroRules) {
                        for (_, expansion) in item.rules() {
                            self.clear_repetitions(&expansion.inner);
                        }
                    }
                }
            }
        }
    }

    fn replace(&mut self, range: Range<usize>, text: &str) {
        let breaks = self.index.text[range.clone()].matches('\n').count();
        self.edits.replace(range, text.to_owned() + &"\n".repeat(breaks));
    }

    /// Removes each `$(…)*` that has nothing left to repeat. Tells whether all of `tokens` is gone.
    fn clear_repetitions(&mut self, tokens: &[Token]) -> bool {
        let (mut at, mut is_all_gone) = (0, !tokens.is_empty());
        while let Some(token) = tokens.get(at) {
            let is_repetition = token.text == "$" && tokens.is(at + 1, Kind::Group);
            at += if self.gone.contains(&token.range.start) {
                Item::at(&tokens[at..]).map_or(1, |item| item.tokens.len())
            } else if is_repetition && self.clear_repetitions(&tokens[at + 1].inner) {
                let len = if matches!(tokens.text(at + 2), "*" | "+" | "?") { 3 } else { 4 };
                self.replace(tokens[at..at + len].range(), "");
                len
            } else {
                is_all_gone = false;
                if tokens.before(at) != "$" {
                    self.clear_repetitions(&token.inner);
                }
                1
            };
        }
        is_all_gone
    }

    /// The live leaves of one `use`, in an import for each module that they come from.
    fn imports(&mut self, item: &Item, leaves: &[UnitId]) {
        let live = leaves.iter().filter(|&&id| self.kept.live[id]);
        let live: Vec<_> = live.filter_map(|&id| self.index[id].import()).collect();
        if live.len() == leaves.len() {
            return;
        }
        let stem = |import: &Import| {
            let modules = import.segments[..import.segments.len() - 1]
                .iter()
                .map(|segment| format!("{}::", segment.text));
            String::from(if import.is_global { "::" } else { "" }) + &modules.collect::<String>()
        };
        let leaf = |import: &&Import| match import.rename {
            Some(rename) => format!("{} as {}", import.leaf().text, rename.text),
            None => import.leaf().text.clone(),
        };
        let prefix = match item.prefix() {
            [] => String::new(),
            prefix => self.index.text[prefix.range()].replace('\n', " "),
        };
        let line = |group: &[&Import]| {
            format!(
                "{prefix} use {}{{{}}};",
                stem(group[0]),
                group.iter().map(leaf).collect::<Vec<_>>().join(", ")
            )
        };
        let text: String =
            live.chunk_by(|left, right| stem(left) == stem(right)).map(line).collect();
        self.replace(item.tokens.range(), &text);
    }
}
