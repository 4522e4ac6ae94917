//! The limits within a sentence that describes a line of the input.

use crate::model::{Kind, Model};
use crate::phrases::*;
use crate::relations::{self, compare};
use crate::rules::{edges, formulas, has_edges_of_tree, order, with_sets};
use crate::strings::{self, take};

/// For a sentence that has added the lines from `first` on. `words` are those after its verb.
pub fn read(model: &mut Model, first: usize, sentence: &str, words: &str) {
    model.focus = Some(model.lines.len() - 1);
    let own: Vec<_> = (first..model.lines.len()).flat_map(|line| model.on_line(line)).collect();
    let (mut words, mut is_understood) = (words.to_owned(), true);
    if let [id] = own[..]
        && model.variables[id].kind.is_none()
        && pattern!(r"\bstring\b").is_match(&words)
    {
        model.variables[id].kind = Some(Kind::Text);
    }
    let texts: Vec<_> = own
        .iter()
        .copied()
        .filter(|&id| matches!(model.variables[id].kind, Some(Kind::Text | Kind::Letter)))
        .collect();
    if !texts.is_empty() {
        // A string's own name is no letter of it.
        texts
            .iter()
            .for_each(|&id| words = words.replace(&format!("${}$", model.variables[id].base), " "));
        is_understood &= strings::describe(model, &texts, &mut words).is_some();
    }
    let is_of_letters = |formula: &str| {
        !texts.is_empty() && pattern!(r"^[a-z]+_\{[a-z,]+\} ?[=∈]").is_match(formula)
    };
    let sentence_as_written = sentence;
    let sentence = &with_sets(if model.lines[first].literal.is_some() {
        sentence.split_once(',').filter(|it| it.0.starts_with("If")).map_or(sentence, |it| it.1)
    } else {
        sentence
    });
    // After "if", a relation is a case and no limit.
    let (plain, conditional) = sentence.split_at(
        pattern!(r"\b(?:if|when)\b").find(sentence).map_or(sentence.len(), |it| it.start()),
    );
    let formulas: Vec<_> =
        formulas(plain).filter(|it| it.contains(relations::SIGNS) && !is_of_letters(it)).collect();
    is_understood &= !conditional.contains(['≤', '<'])
        && !pattern!(r"[≤<=≠][^$]*\$,? or\b")
            .is_match(&plain.replace('=', if texts.is_empty() { "=" } else { "" }));
    if formulas.iter().filter(|formula| !relations::read(model, formula)).count() > 0 {
        // It may name a variable of a later line.
        model.unread.push((
            formulas.iter().map(|it| format!("${it}$")).collect::<Vec<_>>().join(", "),
            model.focus,
        ));
    }
    if pattern!(r"(?:^|[^-])\bpositive").is_match(&words) {
        own.iter().for_each(|&id| model.variables[id].is_positive = true);
    }
    if pattern!(r"\b(?:lengths?|sizes?) of (?:\w+ ){0,3}strings?\b").is_match(&words) {
        own.iter().for_each(|&id| model.variables[id].is_length = true);
    }
    let lists: Vec<_> =
        own.iter().copied().filter(|&id| model.variables[id].count.is_some()).collect();
    let is_row = model.is_row(first);
    let differ = pattern!(r"\b(?:two|three|four) (?:distinct|different) (?:positive )?integers");
    if lists.is_empty() && !take(&mut words, differ).is_empty() {
        for (at, &id) in own.iter().enumerate() {
            own[..at]
                .iter()
                .for_each(|&other| _ = compare(model, model.term(other), '≠', model.term(id)));
        }
    }
    for found in take(&mut words, pattern!(r"(\$[^$]*\$ (?:is|are) (?:even|odd))\b")) {
        model.unread.push((found.concat(), model.focus));
    }
    if !lists.is_empty() || is_row {
        is_understood &=
            order(model, if lists.is_empty() { &own } else { &lists }, &mut words).is_some();
    }
    if edges(model) == Some(first)
        && has_edges_of_tree(model, first)
        && !take(&mut words, pattern!(r"\btree\b")).is_empty()
    {
        model.lines[first].rules.insert("tree");
    }
    // A single number may be the size of a tree or a permutation, or what is to be done at most.
    let meaning =
        pattern!(r" [—–-] |—|, where|, the\b").find(&words).map_or(words.len(), |it| it.start());
    let said =
        if lists.is_empty() && !is_row && texts.is_empty() { &words[..meaning] } else { &words };
    let said = pattern!(r"(?:of|in|on) the (?:\w+ )?trees?\b|\btrees\b|top-down order|from (?:left to right|top to bottom)|\bconnected (?:by|to|with)\b|\bare connected\b|in (?:the|this|that) order|exactly \S+ (?:integer|number|line)").replace_all(said, "");
    if !is_understood
        || pattern!(LIMITING).is_match(&said)
        || pattern!(r"\bguaranteed\b|\b(?:is|are) (?:an? )?(?:even|odd|prime)\b").is_match(&words)
    {
        model.check(sentence_as_written);
    }
}
