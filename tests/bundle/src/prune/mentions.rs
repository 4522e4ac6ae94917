//! The names that some code uses.

use crate::syntax::{Item, Kind, Token, Tokens, words_in};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// The last segment of a type or an expression, which is no module and no macro.
    Item,
    /// A segment that another follows.
    Container,
    Macro,
    /// An import brings in all of them.
    Any,
}

pub enum Mention<'a> {
    Path(Vec<&'a str>, Namespace),
    /// A name that only types could resolve, as in `.name(` or `<T>::name`.
    Member(&'a str),
    /// A method that is defined here, for a trait that may be any.
    Override(&'a str),
}

/// Reads one unit's code, and passes over the other units within it.
pub struct Scanner<'s> {
    unit_starts: &'s HashSet<usize>,
    in_macro: bool,
}

impl<'s> Scanner<'s> {
    /// In a macro's arguments a bare word may become anything.
    pub fn new(unit_starts: &'s HashSet<usize>, in_macro: bool) -> Self {
        Scanner { unit_starts, in_macro }
    }

    pub fn scan<'a>(&self, tokens: &'a [Token]) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        self.row(tokens, true, &mut found);
        found
    }

    fn row<'a>(&self, tokens: &'a [Token], is_outermost: bool, found: &mut Vec<Mention<'a>>) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let (before, next) = (tokens.before(index), tokens.text(index + 1));
            let is_other_unit = !is_outermost && self.unit_starts.contains(&token.range.start);
            match token.kind {
                // Imports are units of their own.
                _ if is_other_unit || token.text == "use" => {
                    index += Item::at(&tokens[index..]).map_or(0, |item| item.tokens.len() - 1);
                }
                Kind::Group => {
                    let in_macro = self.in_macro || before == "!";
                    Scanner { in_macro, ..*self }.row(&token.inner, false, found);
                }
                Kind::Literal if self.in_macro => found.extend(captures(token)),
                Kind::Word if before == "$" => {}
                Kind::Word if before == "." => {
                    let may_be_call = matches!(next, "(" | "::" | "$") || self.in_macro;
                    found.extend(may_be_call.then(|| Mention::Member(token.name())));
                }
                Kind::Word if before == "fn" && !self.in_macro => {
                    found.extend((!is_outermost).then(|| Mention::Override(token.name())));
                }
                Kind::Word if token.is_segment() => index = self.path(tokens, index, found),
                _ => {}
            }
            index += 1;
        }
    }

    /// Gives the index of the path's last segment.
    fn path<'a>(&self, tokens: &'a [Token], start: usize, found: &mut Vec<Mention<'a>>) -> usize {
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
        let is_bare_argument = self.in_macro && last == start;
        if is_bare_argument || tokens.before(start) == "::" {
            found.push(Mention::Member(path[0]));
        }
        if is_bare_argument {
            found.push(Mention::Path(path.clone(), Namespace::Macro));
            found.push(Mention::Override(path[0]));
        }
        let goes_on_in_macro = tokens.text(last + 1) == "::" && tokens.text(last + 2) == "$";
        found.push(Mention::Path(
            path,
            if goes_on_in_macro { Namespace::Container } else { Namespace::Item },
        ));
        last
    }
}

/// The names that a format string may capture.
fn captures(literal: &Token) -> impl Iterator<Item = Mention<'_>> {
    let placeholders = literal.text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let words = placeholders.flat_map(words_in);
    // A width such as `0WIDTH$` has its flag in front.
    words.map(|word| Mention::Path(vec![word.trim_start_matches('0')], Namespace::Item))
}

/// The methods that the operators among `tokens` may call.
pub fn operator_methods(tokens: &[Token]) -> impl Iterator<Item = &'static str> {
    let methods = |token: &Token| -> &'static [&'static str] {
        match token.text.as_str() {
            "+" => &["add", "add_assign"],
            "-" => &["neg", "sub", "sub_assign"],
            "*" => &["deref", "deref_mut", "mul", "mul_assign"],
            "/" => &["div", "div_assign"],
            "%" => &["rem", "rem_assign"],
            "&" => &["bitand", "bitand_assign"],
            "|" => &["bitor", "bitor_assign"],
            "^" => &["bitxor", "bitxor_assign"],
            "!" => &["ne", "not"],
            "=" => &["eq"],
            "<" | ">" => {
                &["ge", "gt", "le", "lt", "partial_cmp", "shl", "shl_assign", "shr", "shr_assign"]
            }
            "[" => &["index", "index_mut"],
            "." => &["deref", "deref_mut"],
            "for" => &["into_iter", "next"],
            _ => &[],
        }
    };
    tokens.rows().into_iter().flatten().flat_map(methods).copied()
}
