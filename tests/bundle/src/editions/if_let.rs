//! Edition 2024 drops the temporaries of an `if let` before its `else`, and older ones after it.
//!
//! The compiler's lint for this passes over `cell.borrow().get(…)` and all macros, so every such
//! `if let` is rewritten to a form that means the same in each edition.

use crate::edits::Edits;
use crate::syntax::{Token, Tokens};
use std::ops::Range;

/// Keeps the meaning of each `if let` in `range`, which was written for edition 2024 or before it.
pub fn keep_meaning(
    text: &str,
    tokens: &[Token],
    range: &Range<usize>,
    is_2024: bool,
    edits: &mut Edits,
) {
    for row in tokens.rows() {
        for at in (0..row.len()).filter(|&at| range.contains(&row[at].range.start)) {
            match IfLet::at(&row[at..]).filter(IfLet::makes_temporaries) {
                Some(parts) if is_2024 => parts.drop_before_else(edits),
                Some(parts) => parts.drop_after_else(text, row.before(at) == "else", edits),
                None => {}
            }
        }
    }
}

/// One with an `else`.
struct IfLet<'a> {
    /// From `if` to `=`.
    opening: &'a [Token],
    value: &'a [Token],
    then: &'a Token,
    otherwise: &'a Token,
    end: usize,
}

impl<'a> IfLet<'a> {
    fn at(tokens: &'a [Token]) -> Option<Self> {
        // A pattern may hold braces, and the value may not.
        let equals = |start: usize| {
            (start..tokens.len()).find(|&at| tokens.text(at) == "=" && tokens.before(at) != "..")
        };
        let block_after = |start: usize| {
            let value = if tokens.text(start + 1) == "let" { equals(start)? } else { start };
            (value + 2..tokens.len())
                .find(|&at| tokens.text(at) == "{" && !matches!(tokens.before(at), "!" | "unsafe"))
        };
        let then = ((tokens.text(0), tokens.text(1)) == ("if", "let"))
            .then(|| block_after(0))
            .flatten()?;
        let mut last = then;
        while tokens.text(last + 1) == "else" {
            last = if tokens.text(last + 2) == "if" { block_after(last + 2)? } else { last + 2 };
        }
        let (opening, value) = tokens[..then].split_at(equals(0)? + 1);
        let end = tokens.get(last).filter(|block| block.text == "{")?.range.end;
        (last > then).then(|| IfLet {
            opening,
            value,
            then: &tokens[then],
            otherwise: &tokens[then + 1],
            end,
        })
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

    /// A `let` statement drops its temporaries as it ends.
    fn drop_before_else(&self, edits: &mut Edits) {
        edits.insert(self.opening[0].range.start, "{ let if_let_value = ");
        edits.insert(self.then.range.start, "{ Some(");
        let middle =
            ") } else { None }; match if_let_value { Some(if_let_value) => if_let_value, None => ";
        edits.replace(self.then.range.end..self.otherwise.range.end, middle);
        edits.insert(self.end, " } }");
    }

    /// A `match` keeps them through all of its arms.
    fn drop_after_else(&self, text: &str, follows_else: bool, edits: &mut Edits) {
        let pattern = &text[self.opening[2..self.opening.len() - 1].range()];
        edits.replace(self.opening.range(), if follows_else { "{ match" } else { "match" });
        edits.insert(self.then.range.start, format!("{{ {pattern} => "));
        edits.replace(self.otherwise.range.clone(), ", _ =>");
        edits.insert(self.end, if follows_else { " } }" } else { " }" });
    }
}
