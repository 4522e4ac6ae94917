//! The live units as text again.

use super::units::{Index, ROOT, Role, UnitId};
use crate::syntax::{Import, Token, Tokens, inner_attributes};

pub fn render(index: &Index, live: &[bool], text: &str) -> String {
    Renderer { index, live, text }.children(ROOT)
}

struct Renderer<'a> {
    index: &'a Index<'a>,
    live: &'a [bool],
    text: &'a str,
}

impl<'a> Renderer<'a> {
    fn children(&self, parent: UnitId) -> String {
        let live: Vec<_> =
            self.index[parent].children.iter().copied().filter(|&child| self.live[child]).collect();
        let shares_a_line = |&left: &UnitId, &right: &UnitId| {
            self.import_stem(left).is_some_and(|stem| Some(stem) == self.import_stem(right))
        };
        live.chunk_by(shares_a_line).map(|units| self.units(units) + "\n").collect()
    }

    /// One unit, or several imports from one module.
    fn units(&self, ids: &[UnitId]) -> String {
        let unit = &self.index[ids[0]];
        let Some(item) = unit.item else { return String::new() };
        match (&unit.role, item.body()) {
            (Role::LocalImport(_), _) => String::new(),
            (Role::Import(_), _) => {
                let leaf = |import: &Import| match import.rename {
                    Some(rename) => format!("{} as {}", import.leaf().text, rename.text),
                    None => import.leaf().text.clone(),
                };
                let leaves: Vec<_> =
                    ids.iter().filter_map(|&id| self.import(id)).map(leaf).collect();
                format!(
                    "{}{{{}}};",
                    self.import_stem(ids[0]).unwrap_or_default(),
                    leaves.join(", ")
                )
            }
            (Role::Module | Role::Trait | Role::InherentImpl, Some(body)) => {
                let header = self.source(&item.tokens[..item.tokens.len() - 1]);
                format!(
                    "{header} {{{}\n{}}}",
                    self.source(inner_attributes(&body.inner)),
                    self.children(ids[0])
                )
            }
            _ => self.source(item.tokens).into(),
        }
    }

    fn import(&self, id: UnitId) -> Option<&Import<'a>> {
        match &self.index[id].role {
            Role::Import(import) => Some(import),
            _ => None,
        }
    }

    /// An import up to its last segment.
    fn import_stem(&self, id: UnitId) -> Option<String> {
        let import = self.import(id)?;
        let path: String = import.segments[..import.segments.len() - 1]
            .iter()
            .map(|segment| format!("{}::", segment.text))
            .collect();
        let prefix = self.source(self.index[id].item?.prefix());
        Some(format!("{prefix} use {}{path}", if import.is_global { "::" } else { "" }))
    }

    fn source(&self, tokens: &[Token]) -> &str {
        if tokens.is_empty() { "" } else { &self.text[tokens.range()] }
    }
}
