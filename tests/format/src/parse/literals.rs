//! Literal words and alphabets, where a slip would otherwise pass for text.

use super::tokens::{Parsed, Text, mistake};
use crate::syntax::{Item, Line};

const KEYWORDS: [&str; 9] =
    ["distinct", "sorted", "tree", "simple", "connected", "dag", "permutation", "where", "times"];

/// Refuses what is far more likely a slip than a word of the input.
pub fn add_literal(line: &mut Line, word: &str, start: &Text) -> Parsed<()> {
    let (lower, follows_field) = (word.to_lowercase(), line.fields().next().is_some());
    let is_like = |keyword: &&str| {
        strsim::damerau_levenshtein(keyword, lower.trim_end_matches(':')) <= 1 + keyword.len() / 8
            && keyword.len() > 3
    };
    let is_name = start.state.names.borrow().find(word).is_some_and(|name| name.spelling == word);
    let advice = match KEYWORDS.into_iter().find(is_like).filter(|_| !line.items.is_empty()) {
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None if is_name && word.chars().any(char::is_lowercase) => {
            "a name needs a range, and a count needs `times:`".into()
        }
        None if word.contains("..")
            || (word.len() > 1 && word.contains(['=', '<', '≤']))
            || word.ends_with(':') =>
        {
            "write a field as `n=1..9`, a repetition as `n times:`, and a condition after `where`"
                .into()
        }
        None if follows_field && !word.chars().all(|it| it.is_ascii_alphanumeric()) => {
            "a bound has only numbers, earlier names, + - * / % ^ ( ), min and max".into()
        }
        None if word.contains(['(', '[', '"']) && word.contains(char::is_alphanumeric) => {
            "a total is written as `sum n <= 9`, and any other condition after `where`".into()
        }
        None => {
            line.items.push(Item::Literal(word.into()));
            return Ok(());
        }
    };
    Err(mistake(
        start,
        format!(
            "unexpected `{}`: {advice} (a word that the input has can be put in quotes)",
            word.escape_debug()
        ),
    ))
}

/// For a word in lower case that ends a line of fields, or is in a line with none.
pub fn unknown_rule(word: &str, start: &Text) -> Parsed<()> {
    let rules = KEYWORDS[..7].join(", ");
    Err(mistake(
        start,
        format!(
            "unexpected `{}`: a rule follows its field, and is one of {rules}, or `where …` (a word that the input has can be put in quotes)",
            word.escape_debug()
        ),
    ))
}

/// A `-` or `..` between two digits or two letters is a range, and any other is itself.
pub fn alphabet(letters: &str) -> Result<Vec<i128>, &'static str> {
    if letters.is_empty() || !letters.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(
            "an alphabet has visible ASCII characters and no spaces, since a string is one token",
        );
    }
    let (bytes, is_plain) = (letters.as_bytes(), u8::is_ascii_alphanumeric);
    let is_list = bytes.len() % 2 == 1
        && bytes.len() > 1
        && bytes.iter().skip(1).step_by(2).all(|&it| it == b',');
    if is_list || bytes.windows(3).any(|it| it[1] == b',' && is_plain(&it[0]) && is_plain(&it[2])) {
        return Err(
            "write an alphabet with no commas, as in \"01\"; put a `,` that is a letter last",
        );
    }
    let (mut rest, mut found) = (letters.as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let (last, len) = match *rest {
            [_, b'-', last, ..] if is_plain(&first) && is_plain(&last) => (last, 3),
            [_, b'.', b'.', last, ..] if is_plain(&first) && is_plain(&last) => (last, 4),
            _ => (first, 1),
        };
        if len > 1 && (first > last || !(first..=last).all(|byte| byte.is_ascii_alphanumeric())) {
            return Err(
                "a range of letters must rise within a-z, A-Z or 0-9; put a `-` that is a letter last",
            );
        }
        found.extend((first..=last).map(i128::from));
        rest = &rest[len..];
    }
    Ok(found)
}
