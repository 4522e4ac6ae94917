//! The names that some code uses.

use super::resolve::Namespace;
use crate::syntax::{Item, Kind, Token, Tokens};

pub enum Mention<'a> {
    Path(Vec<&'a str>, Namespace),
    /// A name that only types could resolve, as in `.name(` or `<T>::name`.
    Member(&'a str),
    /// A method that an `impl` defines for the trait of this name.
    Override {
        method: &'a str,
        of: &'a str,
    },
}

pub fn mentions(tokens: &[Token]) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    scan(tokens, false, &mut found);
    found
}

/// In a macro's arguments a bare word may become anything.
fn scan<'a>(tokens: &'a [Token], in_macro: bool, found: &mut Vec<Mention<'a>>) {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let before = tokens.before(index);
        match token.kind {
            Kind::Group => scan(&token.inner, in_macro || before == "!", found),
            Kind::Literal => scan_literal(token, in_macro, found),
            // Imports are units of their own.
            Kind::Word if token.text == "use" => {
                index += Item::at(&tokens[index..]).map_or(0, |item| item.tokens.len() - 1)
            }
            Kind::Word if token.text == "impl" => {
                found.extend(Item::at(&tokens[index..]).iter().flat_map(overrides))
            }
            Kind::Word if before == "." => {
                if matches!(tokens.text(index + 1), "(" | "::") {
                    found.push(Mention::Member(token.name()));
                }
            }
            Kind::Word if before == "fn" && !in_macro => {}
            Kind::Word if token.is_segment() => index = scan_path(tokens, index, in_macro, found),
            _ => {}
        }
        index += 1;
    }
}

/// Gives the index of the path's last segment.
fn scan_path<'a>(
    tokens: &'a [Token],
    start: usize,
    in_macro: bool,
    found: &mut Vec<Mention<'a>>,
) -> usize {
    let mut path = vec![tokens[start].name()];
    let mut last = start;
    while tokens.text(last + 1) == "::" && tokens.is(last + 2, Kind::Word) {
        last += 2;
        path.push(tokens[last].name());
    }
    if tokens.macro_arguments(last).is_some() {
        if matches!(tokens.text(last), "write" | "writeln") {
            found.push(Mention::Member("write_fmt"));
        }
        found.push(Mention::Path(path, Namespace::Macro));
        return last;
    }
    let is_bare_argument = in_macro && last == start;
    if is_bare_argument || tokens.before(start) == "::" {
        found.push(Mention::Member(path[0]));
    }
    if is_bare_argument {
        found.push(Mention::Path(path.clone(), Namespace::Macro));
    }
    found.push(Mention::Path(path, Namespace::Item));
    last
}

/// A float mentions the type that it defaults to, and a format string the names that it captures.
fn scan_literal<'a>(literal: &'a Token, in_macro: bool, found: &mut Vec<Mention<'a>>) {
    let text = literal.text.as_str();
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        if !text.starts_with("0x") && text.trim_end_matches("size").contains(['.', 'e', 'E']) {
            found.push(Mention::Path(vec!["f64"], Namespace::Item));
        }
    } else if in_macro {
        let placeholders = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
        let words = placeholders.flat_map(|inner| {
            inner.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        });
        // A width such as `0WIDTH$` has its flag in front.
        found.extend(
            words.map(|word| Mention::Path(vec![word.trim_start_matches('0')], Namespace::Item)),
        );
    }
}

fn overrides<'a>(item: &Item<'a>) -> Vec<Mention<'a>> {
    let (Some(path), Some(body)) = (item.impl_header().1, item.body()) else { return Vec::new() };
    let of = path.iter().take_while(|token| token.text != "<").last().map_or("", Token::name);
    let methods = body.inner.windows(2).filter(|pair| pair.text(0) == "fn");
    methods.map(|pair| Mention::Override { method: pair[1].name(), of }).collect()
}
