//! Token trees that are easy to match on.

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, LineColumn, TokenStream, TokenTree};
use std::ops::Range;

/// Keywords that a path may follow, as in `impl ::a::B`.
const KEYWORDS: [&str; 20] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "loop", "match",
    "move", "mut", "pub", "ref", "return", "use", "where", "while",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    Punctuation,
    Group,
}

/// A doc comment appears as the attribute that it stands for.
pub struct Token {
    pub kind: Kind,
    /// For a group, its opening bracket. `::`, `..`, `->` and `=>` are one token each.
    pub text: String,
    pub range: Range<usize>,
    pub inner: Vec<Token>,
}

pub fn lex(text: &str) -> Result<Vec<Token>> {
    let stream = text.parse().map_err(|error: proc_macro2::LexError| {
        anyhow!("line {} is not made of Rust's tokens", error.span().start().line)
    })?;
    let tokens = convert(stream, &Offsets::of(text));
    // No span outlives this call, and each text would otherwise be remembered for good.
    proc_macro2::extra::invalidate_current_thread_spans();
    Ok(tokens)
}

/// The runs of letters, digits and `_` in a text that need not be Rust.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// Where each character of each line starts. `Span::byte_range` would double the lexer's time.
struct Offsets(Vec<Vec<usize>>);

impl Offsets {
    fn of(text: &str) -> Self {
        let mut start = 0;
        let lines = text.split('\n').map(|line| {
            let columns = line.char_indices().map(|(offset, _)| offset).chain([line.len()]);
            let offsets = columns.map(|offset| start + offset).collect();
            start += line.len() + 1;
            offsets
        });
        Offsets(lines.collect())
    }

    fn at(&self, place: LineColumn) -> usize {
        self.0[place.line - 1][place.column]
    }
}

fn convert(stream: TokenStream, offsets: &Offsets) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for tree in stream {
        let (start, end) = (offsets.at(tree.span().start()), || offsets.at(tree.span().end()));
        // Looking up a place is the dearest part of lexing. The marks of a doc comment have its range.
        let range = match &tree {
            TokenTree::Punct(mark) if !matches!(mark.as_char(), '#' | '!' | '=' | '\'') => {
                start..start + 1
            }
            _ => start..end(),
        };
        let (kind, text, inner) = match tree {
            TokenTree::Ident(word) => (Kind::Word, word.to_string(), Vec::new()),
            TokenTree::Literal(literal) => (Kind::Literal, literal.to_string(), Vec::new()),
            TokenTree::Punct(mark) => (Kind::Punctuation, mark.to_string(), Vec::new()),
            TokenTree::Group(group) => {
                let bracket = match group.delimiter() {
                    Delimiter::Brace => "{",
                    Delimiter::Bracket => "[",
                    Delimiter::Parenthesis | Delimiter::None => "(",
                };
                (Kind::Group, bracket.into(), convert(group.stream(), offsets))
            }
        };
        let touching = tokens.last_mut().filter(|last| last.range.end == range.start);
        match touching.map(|last| (is_one_token(&last.text, &text), last)) {
            Some((true, last)) => {
                last.kind = if kind == Kind::Word { Kind::Lifetime } else { kind };
                last.text += &text;
                last.range.end = range.end;
            }
            _ => tokens.push(Token { kind, text, range, inner }),
        }
    }
    tokens
}

fn is_one_token(first: &str, second: &str) -> bool {
    matches!((first, second), ("'", _) | (":", ":") | (".", ".") | ("-" | "=", ">"))
}

impl Token {
    /// A word without its `r#`.
    pub fn name(&self) -> &str {
        self.text.strip_prefix("r#").unwrap_or(&self.text)
    }

    /// Whether `::` after this token continues a path.
    pub fn is_segment(&self) -> bool {
        self.kind == Kind::Word && !KEYWORDS.contains(&self.text.as_str())
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        syn::parse_str::<syn::LitStr>(&self.text).ok().map(|literal| literal.value())
    }
}

/// Looking about in a row of tokens, with no fear of its ends.
pub trait Tokens {
    /// The text at `index`, or nothing.
    fn text(&self, index: usize) -> &str;
    /// The text before `index`, or nothing.
    fn before(&self, index: usize) -> &str;
    fn is(&self, index: usize, kind: Kind) -> bool;
    /// The arguments, if `index` is the name in a macro call.
    fn macro_arguments(&self, index: usize) -> Option<&Token>;
    /// From the first token to the last, of which there must be one.
    fn range(&self) -> Range<usize>;
    /// The parts between commas.
    fn list(&self) -> impl Iterator<Item = &[Token]>;
    /// This row and every row within it.
    fn rows(&self) -> Vec<&[Token]>;
    /// The words at any depth.
    fn words(&self) -> impl Iterator<Item = &Token>;
    /// Whether a token at any depth has this text.
    fn has(&self, text: &str) -> bool;
}

impl Tokens for [Token] {
    fn text(&self, index: usize) -> &str {
        self.get(index).map_or("", |token| &token.text)
    }

    fn before(&self, index: usize) -> &str {
        self.text(index.wrapping_sub(1))
    }

    fn is(&self, index: usize, kind: Kind) -> bool {
        self.get(index).is_some_and(|token| token.kind == kind)
    }

    fn macro_arguments(&self, index: usize) -> Option<&Token> {
        let is_call = self.text(index + 1) == "!" && self[index].is_segment();
        self.get(index + 2).filter(|group| is_call && group.kind == Kind::Group)
    }

    fn range(&self) -> Range<usize> {
        self[0].range.start..self[self.len() - 1].range.end
    }

    fn list(&self) -> impl Iterator<Item = &[Token]> {
        self.split(|token| token.text == ",").filter(|part| !part.is_empty())
    }

    fn rows(&self) -> Vec<&[Token]> {
        let groups = self.iter().filter(|token| token.kind == Kind::Group);
        [self].into_iter().chain(groups.flat_map(|group| group.inner.rows())).collect()
    }

    fn has(&self, text: &str) -> bool {
        self.iter().any(|token| token.text == text || token.inner.has(text))
    }

    fn words(&self) -> impl Iterator<Item = &Token> {
        self.rows().into_iter().flatten().filter(|token| token.kind == Kind::Word)
    }
}
