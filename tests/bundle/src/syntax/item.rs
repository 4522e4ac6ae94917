//! Where an item starts and ends, and what it is called.

use super::{Kind, Token, Tokens};

/// An item, or something in a macro that is shaped like one.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    /// All of it, attributes included.
    pub tokens: &'a [Token],
    /// From its keyword on, or from the last segment of a macro call's path.
    pub core: &'a [Token],
    /// `fn`, `impl`, `use` and so on; `crate` for `extern crate`, and `!` for a macro call.
    pub keyword: &'a str,
}

/// The items that stand directly in `tokens`. Anything between them is passed over.
pub fn items(mut tokens: &[Token]) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        while !tokens.is_empty() {
            let item = Item::at(tokens);
            tokens = &tokens[item.map_or(1, |item| item.tokens.len())..];
            if item.is_some() {
                return item;
            }
        }
        None
    })
}

impl<'a> Item<'a> {
    /// The item at the front of `tokens`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let mut start = 0;
        loop {
            start += match (tokens.text(start), tokens.text(start + 1)) {
                ("#", "[") | ("pub", "(") => 2,
                ("const", "fn" | "unsafe" | "async" | "extern") | ("extern", "fn" | "crate") => 1,
                ("extern", _) if tokens.text(start + 2) == "fn" => 2,
                ("pub" | "unsafe" | "async" | "safe" | "::", _) => 1,
                ("$", "crate") => 1,
                (_, "::") if tokens[start].is_segment() => 1,
                _ => break,
            };
        }
        let core = &tokens[start..];
        let is_named = core.is(1, Kind::Word) || core.text(1) == "$";
        let semicolon = || core.iter().position(|token| token.text == ";");
        // Braces among generic arguments are not the body.
        let is_body = |&index: &usize| {
            let is_argument = matches!(core.before(index), "<" | "," | "=")
                && matches!(core.text(index + 1), ">" | ",");
            core.text(index) == "{" && !is_argument
        };
        let body = || (0..core.len()).find(|index| is_body(index) || core.text(*index) == ";");
        let (keyword, last) = match core.text(0) {
            keyword @ ("const" | "static" | "type" | "crate") if is_named => {
                (keyword, semicolon()?)
            }
            keyword @ ("fn" | "mod" | "struct" | "enum" | "union" | "trait") if is_named => {
                (keyword, body()?)
            }
            keyword @ ("impl" | "extern") => (keyword, body().filter(|&last| last > 0)?),
            "use" if core.text(1) != "<" => ("use", semicolon()?),
            "macro_rules" if core.text(1) == "!" => ("macro_rules", body()?),
            _ if core.macro_arguments(0).is_some() && core.text(3) == ";" => ("!", 3),
            _ if core.macro_arguments(0).is_some()
                && core.text(2) == "{"
                && !matches!(core.text(3), ">" | "," | "." | "?") =>
            {
                ("!", 2)
            }
            _ => return None,
        };
        Some(Item { tokens: &tokens[..=start + last], core: &core[..=last], keyword })
    }

    /// The name that it defines. In a macro that may be `$`.
    pub fn name(&self) -> Option<&'a Token> {
        match self.keyword {
            "impl" | "extern" | "use" | "!" => None,
            "macro_rules" => self.core.get(2),
            _ => self.core.get(1 + usize::from(self.core.text(1) == "mut")),
        }
    }

    /// Its attributes, visibility and qualifiers.
    pub fn prefix(&self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - self.core.len()]
    }

    /// The `#` and the brackets of the attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&'a [Token]> {
        self.prefix().windows(2).find(|pair| pair.text(0) == "#" && pair[1].inner.text(0) == name)
    }

    /// Its last group: the body in braces, or a macro's rules or arguments.
    pub fn body(&self) -> Option<&'a Token> {
        let is_macro = matches!(self.keyword, "!" | "macro_rules");
        self.core
            .iter()
            .rev()
            .take(1 + usize::from(is_macro))
            .find(|token| token.kind == Kind::Group)
    }

    /// What is within its [`body`](Self::body), or nothing.
    pub fn contents(&self) -> &'a [Token] {
        self.body().map_or(&[], |body| &body.inner)
    }

    /// For a `macro_rules!`: the pattern and the expansion of each rule.
    pub fn rules(&self) -> impl Iterator<Item = (&'a Token, &'a Token)> + use<'a> {
        let rows = self.contents().windows(3);
        rows.filter(|row| row.text(1) == "=>").map(|row| (&row[0], &row[2]))
    }

    /// For a function: all of it from `fn` to its body.
    pub fn signature(&self) -> &'a [Token] {
        &self.core[..self.core.len() - 1]
    }

    /// Whether it is a function with `impl Trait` anywhere in its result, whose type only its body tells.
    pub fn returns_opaque(&self) -> bool {
        let mut result = self.signature().split(|token| token.text == "->").skip(1);
        self.keyword == "fn" && result.any(|part| part.has("impl"))
    }

    /// For an `impl`: its generic parameters, its trait if it has one, and its type.
    pub fn impl_header(&self) -> (&'a [Token], Option<&'a [Token]>, &'a [Token]) {
        let header = &self.core[1..self.core.len() - 1];
        let mut depth = 0;
        let mut outside = (0..header.len()).filter(|&index| {
            depth += i32::from(header.text(index) == "<") - i32::from(header.text(index) == ">");
            depth == 0
        });
        let start =
            if header.text(0) == "<" { outside.next().map_or(0, |close| close + 1) } else { 0 };
        let outside: Vec<_> = outside.collect();
        let find = |keyword| outside.iter().copied().find(|&index| header.text(index) == keyword);
        let end = find("where").unwrap_or(header.len());
        match find("for").filter(|&split| split < end) {
            Some(split) => (&header[..start], Some(&header[start..split]), &header[split + 1..end]),
            None => (&header[..start], None, &header[start..end]),
        }
    }
}

/// The `#![…]` that open a body.
pub fn inner_attributes(body: &[Token]) -> &[Token] {
    &body[..3 * body
        .chunks_exact(3)
        .take_while(|row| row.text(0) == "#" && row.text(1) == "!")
        .count()]
}
