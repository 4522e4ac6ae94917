//! Sentences that limit the input. One counts as understood only if no word of it is left over.

use crate::model::{Kind, Model, Variable};
use crate::phrases::*;
use crate::relations::{self, is_relation};
use crate::rules::{RULES, edges, formulas, has_edges_of_tree, named, with_sets};
use crate::statement::{Statement, sentences};
use crate::strings::{self, take};

/// Reads the constraints, the sentences that described no line, and what the legend promises.
pub fn read_remaining(model: &mut Model, statement: &Statement) {
    let mut all = std::mem::take(&mut model.unread);
    all.extend(sentences(&statement.constraints).into_iter().map(|sentence| (sentence, None)));
    // A variable must be known for a string before `|s|` can be read.
    all.sort_by_key(|(sentence, _)| {
        !pattern!(r"\b(?:is|are) (?:an? )?(?:\w+ )?strings?\b|^each character\b").is_match(sentence)
    });
    let mut heading = None;
    for (sentence, line) in all {
        model.focus = line.or(heading);
        read_or_check(model, &sentence);
        // "For a query of the first type:" holds for the lines below it.
        if line.is_none()
            && (sentence.ends_with(':')
                || pattern!(r"\bintegers$").is_match(sentence.trim_end_matches('.')))
        {
            heading = model.focus.filter(|_| sentence.ends_with(':'));
        }
    }
    model.focus = None;
    find_lengths(model);
    // A statement with a diagram lists all of its limits.
    if !model.has_diagram || statement.constraints.is_empty() {
        read_legend(model, statement);
    }
    let is_directed = statement
        .legend
        .iter()
        .chain(&statement.input)
        .any(|it| pattern!(r"\b(?:directed|one-way|unidirectional)\b").is_match(it));
    if is_directed && model.lines.iter().any(|line| line.rules.contains("simple")) {
        model.check(
            "the graph may be directed, where `simple` also rules out an edge in both directions",
        );
    }
}

fn read_or_check(model: &mut Model, sentence: &str) {
    let before = model.variables.clone();
    if read(model, sentence).is_none() {
        // Letters that such a sentence quotes need not be any of the input's.
        for (variable, old) in
            model.variables.iter_mut().zip(before).filter(|it| !it.1.alphabet.is_empty())
        {
            variable.alphabet = old.alphabet;
        }
        model.check(sentence);
    }
}

/// "n — the length of the string" may be all that is said of that length.
fn find_lengths(model: &mut Model) {
    let mut lengths =
        (0..model.variables.len()).filter(|&id| model.variables[id].is_length).collect::<Vec<_>>();
    for id in 0..model.variables.len() {
        let is_bounded = model
            .orders
            .iter()
            .any(|it| it.low.variable() == Some(id) || it.high.variable() == Some(id));
        let Variable { kind: Some(Kind::Text), length: None, name, .. } =
            model.variables[id].clone()
        else {
            continue;
        };
        if let Some(length) = lengths.first().copied().filter(|&length| length < id && !is_bounded)
        {
            model.variables[id].length = Some(model.variables[length].base.clone());
            if lengths.len() > 1 {
                model.check(&format!(
                    "the length of {name} was taken to be {}",
                    model.variables[length].name
                ));
                lengths.remove(0);
            }
        }
    }
}

fn read_legend(model: &mut Model, statement: &Statement) {
    for sentence in sentences(&statement.legend) {
        let given = pattern!(GIVEN)
            .find(&sentence)
            .filter(|_| !sentence.contains('†') || sentence.len() < 200)
            .map_or("", |it| &sentence[it.end()..]);
        let edges = edges(model).filter(|&line| model.lines[line].rules.is_empty());
        if let Some(line) = edges.filter(|&line| {
            pattern!(r"\btree\b").is_match(&sentence) && has_edges_of_tree(model, line)
        }) {
            model.lines[line].rules.insert("tree");
        }
        let is_known = |word: &str| {
            let rule = [
                ("perm", "permutation"),
                ("dist", "distinct"),
                ("conn", "connected"),
                ("simp", "simple"),
                ("", "sorted"),
            ];
            let rule = rule.iter().find(|it| word.starts_with(it.0)).map_or("", |it| it.1);
            let mut all = model
                .variables
                .iter()
                .flat_map(|it| &it.rules)
                .chain(model.lines.iter().flat_map(|it| &it.rules));
            all.any(|&own| {
                own == rule
                    || own == "tree"
                    || (own, rule) == ("distinct", "permutation")
                    || (own, rule) == ("permutation", "distinct")
            })
        };
        let has_list = model
            .variables
            .iter()
            .any(|it| it.count.is_some() || it.kind == Some(Kind::Text) || model.is_row(it.line));
        let first_clause = pattern!(r"[,;]| and (?:decided|wants?|he|she|you)\b")
            .split(given)
            .next()
            .unwrap_or_default();
        let is_open = has_list
            && pattern!(STRUCTURE)
                .find_iter(first_clause)
                .any(|word| !is_known(&word.as_str().to_lowercase()));
        if is_open {
            model.check(&sentence);
        } else if pattern!(PROMISE).is_match(&sentence) {
            read_or_check(model, &sentence);
        }
    }
}

fn read(model: &mut Model, sentence: &str) -> Option<()> {
    let sentence = with_sets(sentence);
    let text = pattern!(LEAD_IN).replace(sentence.trim_end_matches(['.', ':', ';', ' ']), "");
    // One formula may be typeset as several.
    let text = pattern!(r"([≤<≥>=≠])\$ ?\$").replace_all(&text, "$1");
    let mut text = pattern!(r"\$ ?\$([≤<≥>≠])").replace_all(&text, "$1").into_owned();
    let is_layout = !pattern!(LAYOUT)
        .replace_all(&text, "")
        .contains(|it: char| it.is_alphanumeric() || it == '`' || relations::SIGNS.contains(&it))
        && !text.contains("one of");
    if is_layout
        || pattern!(r"\b(?:following|these) (?:\w+ )?(?:formats?|forms?|types)$").is_match(&text)
        || pattern!(NO_LIMIT).is_match(&text) && !pattern!(r"[≤<].*[^)]$").is_match(&text)
    {
        return Some(());
    }
    if let Some(found) = take(&mut text, pattern!(r"^(?:in|for) (?:an? |the |each )?(?:quer\w+ |operations? )?(?:of )?(?:the )?(?:type[ -]\$?(\d)\$?|(\w+) (?:type|kind|format))(?: of)?(?: quer\w+| operations?)?,?")).pop() {
        let number = ["first", "second", "third", "fourth"].iter().position(|it| *it == found[0]).map_or(found[0].parse().ok(), |at| Some(at + 1))?;
        model.focus = Some((0..model.lines.len()).filter(|&line| model.lines[line].literal.is_some()).nth(number.checked_sub(1)?)?);
    }
    if text.trim().is_empty() {
        return Some(());
    }
    let is_meaning = pattern!(MEANING).is_match(&text)
        && !pattern!(LIMITING).is_match(&text)
        && !text.contains(['≤', '<'])
        && model.focus.is_some();
    let is_conditional =
        pattern!(r"^(?:if|when)\b|\bthere (?:is|exists)\b|\bor\b.*[≤<≠]|[≤<≠].*\bor\b")
            .is_match(&text)
            && !pattern!(r"^if \$i ?≠ ?j\$|\bthere (?:is|are) (?:no|at most one)\b")
                .is_match(&text);
    if is_meaning {
        // "The letter x denotes …" lists the letters of a string that has none yet.
        let latest = (0..model.variables.len()).rfind(|&id| {
            Some(model.variables[id].line) == model.focus
                && model.variables[id].kind == Some(Kind::Text)
        });
        if let Some(id) =
            latest.filter(|&id| !model.variables[id].alphabet.contains('-') && !text.contains('='))
        {
            let alphabet = strings::take_alphabet(&mut text.replace('$', ""));
            let own = &mut model.variables[id].alphabet;
            *own += &alphabet.replace(|letter| own.contains(letter), "");
        }
        return Some(());
    } else if is_conditional {
        return None;
    }

    let before_verb =
        &text[..pattern!(r"\b(?:is|are|consists?|contains?|forms?|ha(?:s|ve)|only)\b|=")
            .find(&text)
            .map_or(0, |it| it.end())];
    let mut subjects: Vec<_> = formulas(&format!("{before_verb}$"))
        .flat_map(|formula| named(model, formula.trim_end_matches('=')))
        .collect();
    subjects.dedup();
    let (mut is_understood, original) = (true, text.clone());
    for rule in RULES {
        is_understood &= rule(model, &subjects, &mut text).is_some();
    }
    let rest = pattern!(r"\$[^$]*\$|", FILLER).replace_all(&text, "");
    let has_no_other_words = !rest.contains(|it: char| it.is_alphanumeric() || it == '`');
    for formula in formulas(&text) {
        is_understood &= match is_relation(formula) || formula.contains(['≤', '<']) {
            // Among other words, a relation may be any case, but a range is still that of its name.
            true => {
                (has_no_other_words || formula.matches(['≤', '<']).count() > 1)
                    && relations::read(model, formula)
            }
            false => {
                !named(model, formula).is_empty()
                    || pattern!(r"^\(?[ij](?:,[ij])?\)?$").is_match(formula)
            }
        };
    }
    let has_fact = text.contains(relations::SIGNS) || text != original;
    (is_understood && has_fact && has_no_other_words).then_some(())
}
