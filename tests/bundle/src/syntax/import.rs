//! The leaves of a `use` tree.

use super::{Item, Token, Tokens};

/// One name or glob that a `use` brings in.
#[derive(Clone)]
pub struct Import<'a> {
    /// Whether the path starts with `::`.
    pub is_global: bool,
    /// The path as written: it may end in `self` or `*`.
    pub segments: Vec<&'a Token>,
    pub rename: Option<&'a Token>,
}

pub fn imports<'a>(item: &Item<'a>) -> Vec<Import<'a>> {
    let root = Import { is_global: false, segments: Vec::new(), rename: None };
    leaves(&item.core[1..item.core.len() - 1], root)
}

fn leaves<'a>(tree: &'a [Token], mut import: Import<'a>) -> Vec<Import<'a>> {
    for (index, token) in tree.iter().enumerate() {
        match token.text.as_str() {
            "::" => import.is_global |= import.segments.is_empty(),
            "{" => {
                return token
                    .inner
                    .list()
                    .flat_map(|branch| leaves(branch, import.clone()))
                    .collect();
            }
            "as" => {
                import.rename = tree.get(index + 1);
                break;
            }
            _ => import.segments.push(token),
        }
    }
    if import.segments.is_empty() { Vec::new() } else { vec![import] }
}

impl<'a> Import<'a> {
    pub fn leaf(&self) -> &'a Token {
        self.segments[self.segments.len() - 1]
    }

    pub fn is_glob(&self) -> bool {
        self.leaf().text == "*"
    }

    /// The path of what is imported, or of what a glob opens.
    pub fn path(&self) -> Vec<&'a str> {
        let is_implied = self.is_glob() || (self.leaf().text == "self" && self.segments.len() > 1);
        let named = &self.segments[..self.segments.len() - usize::from(is_implied)];
        self.is_global
            .then_some("::")
            .into_iter()
            .chain(named.iter().map(|token| token.name()))
            .collect()
    }

    /// The name that it binds, or `*`.
    pub fn name(&self) -> &'a str {
        match self.rename {
            Some(rename) => rename.name(),
            None if self.is_glob() => "*",
            None => self.path().last().copied().unwrap_or_default(),
        }
    }
}
