//! Edition 2024 drops the temporaries of an `if let` before its `else`, and older ones after it.
//!
//! Where that makes a difference, the `if let` gets a form that means the same in each edition.

use crate::edits::Edits;
use crate::syntax::{Kind, Token, Tokens};
use std::ops::Range;

/// Each `if let` in `range` that has an `else`, and whose temporaries may matter.
pub fn with_temporaries<'a>(tokens: &'a [Token], range: &Range<usize>) -> Vec<IfLet<'a>> {
    let starts = tokens.rows().into_iter().flat_map(|row| (0..row.len()).map(move |at| (row, at)));
    let within = starts.filter(|&(row, at)| range.contains(&row[at].range.start));
    let found = within.filter_map(|(row, at)| IfLet::at(&row[at..], row.before(at) == "else"));
    found.filter(IfLet::makes_temporaries).collect()
}

/// The `=` after the pattern that starts at `start`.
fn equals(tokens: &[Token], start: usize) -> Option<usize> {
    (start..tokens.len()).find(|&at| tokens.text(at) == "=" && tokens.before(at) != "..")
}

/// The block that belongs to the `if` at `start`, past any in its pattern and its value.
fn block_of(tokens: &[Token], start: usize) -> Option<usize> {
    let (mut at, mut owed) = (start, 0);
    loop {
        let follows_operator = tokens.is(at.wrapping_sub(1), Kind::Punctuation)
            && !matches!(tokens.before(at), "?" | ">" | "..");
        match tokens.get(at)?.text.as_str() {
            "let" => at = equals(tokens, at)?,
            "if" | "match" | "while" | "for" | "loop" => owed += 1,
            "{" if follows_operator => {}
            "{" if matches!(tokens.before(at), "else" | "unsafe" | "const" | "if" | "match") => {}
            "{" if owed == 1 => return Some(at),
            "{" => owed -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// One with an `else`.
pub struct IfLet<'a> {
    follows_else: bool,
    /// From `if` to `=`.
    opening: &'a [Token],
    value: &'a [Token],
    then: &'a Token,
    otherwise: &'a Token,
    end: usize,
}

impl<'a> IfLet<'a> {
    fn at(tokens: &'a [Token], follows_else: bool) -> Option<Self> {
        let is_if_let = (tokens.text(0), tokens.text(1)) == ("if", "let");
        let then = is_if_let.then(|| block_of(tokens, 0))??;
        let mut last = then;
        while tokens.text(last + 1) == "else" {
            last =
                if tokens.text(last + 2) == "if" { block_of(tokens, last + 2)? } else { last + 2 };
        }
        let (opening, value) = tokens[..then].split_at(equals(tokens, 0)? + 1);
        let end = tokens.get(last).filter(|block| block.text == "{")?.range.end;
        (last > then).then(|| IfLet {
            follows_else,
            opening,
            value,
            then: &tokens[then],
            otherwise: &tokens[then + 1],
            end,
        })
    }

    pub fn start(&self) -> usize {
        self.opening[0].range.start
    }

    /// Rewrites it to mean in any edition what it does in 2024, or before it.
    pub fn keep_meaning(&self, text: &str, is_2024: bool, edits: &mut Edits) {
        if is_2024 { self.drop_before_else(edits) } else { self.drop_after_else(text, edits) }
    }

    /// Whether the result of a call may be borrowed, and so outlive the call.
    fn makes_temporaries(&self) -> bool {
        let is_used = |row: &&[Token]| {
            let is_borrowed = row.iter().any(|token| matches!(&*token.text, "&" | "*"));
            row.windows(2)
                .any(|pair| pair.text(0) == "(" && matches!(pair.text(1), "." | "[" | "?"))
                || (is_borrowed && row.iter().any(|token| token.text == "("))
        };
        self.value.rows().iter().any(is_used) || self.value.has("$") || self.opening.has("ref")
    }

    /// A statement drops its temporaries as it ends, and a `break` drops those of its branch.
    fn drop_before_else(&self, edits: &mut Edits) {
        let label = format!("'if_let_{}", self.start());
        edits.insert(self.start(), format!("{{ {label}: {{ "));
        edits.insert(self.then.range.start, format!("{{ break {label} ("));
        edits.replace(self.otherwise.range.clone(), format!(")}}; break {label} ("));
        edits.insert(self.end, "); } }");
    }

    /// A `match` keeps them through all of its arms.
    fn drop_after_else(&self, text: &str, edits: &mut Edits) {
        let follows_else = self.follows_else;
        let pattern = &text[self.opening[2..self.opening.len() - 1].range()];
        edits.replace(self.opening.range(), if follows_else { "{ match" } else { "match" });
        edits.insert(self.then.range.start, format!("{{ {pattern} => "));
        edits.replace(self.otherwise.range.clone(), ", _ =>");
        edits.insert(self.end, if follows_else { " } }" } else { " }" });
    }
}
