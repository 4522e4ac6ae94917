//! One rule for each kind of phrase that limits the input: sums, graphs, orders, ranges and letters.

use crate::expression::{self, split, variables};
use crate::model::{Id, Kind, Model, Term};
use crate::phrases::*;
use crate::relations::{self, compare};
use crate::strings::{self, take};

/// Takes its phrases out of a sentence. `None` means that it found one that it cannot express.
type Rule = fn(&mut Model, &[Id], &mut String) -> Option<()>;
pub const RULES: [Rule; 6] = [totals, graph, order, parity, range, letters];

/// With "$a=1$ or $a=-1$" as "$a∈{1,-1}$".
pub fn with_sets(sentence: &str) -> String {
    let either = pattern!(
        r"\$([a-z]+(?:_\{\w+\})?)=(-?\d+)\$,? or \$([a-z]+(?:_\{\w+\})?)=(-?\d+)\$|\$([a-z]+_\{\w+\})\$ is (?:either )?\$(-?\d+)\$ or \$(-?\d+)\$"
    );
    let set = |found: &regex_lite::Captures| match &found
        .iter()
        .skip(1)
        .flatten()
        .map(|it| it.as_str())
        .collect::<Vec<_>>()[..]
    {
        [name, first, other, second] if name == other => format!("${name}∈{{{first},{second}}}$"),
        [name, first, second] => format!("${name}∈{{{first},{second}}}$"),
        _ => found[0].into(),
    };
    either.replace_all(sentence, set).into_owned()
}

pub fn formulas(text: &str) -> impl Iterator<Item = &str> {
    text.split('$').skip(1).step_by(2)
}

/// The variables of a name, or of a list such as `(a_1,…,a_n)`.
pub fn named(model: &Model, formula: &str) -> Vec<Id> {
    let formula = formula.rsplit("=(").next().unwrap_or(formula);
    let pieces = split(formula.trim_matches(['(', ')', ' ']), &[',']);
    if pieces.contains(&"…") {
        return expression::name(pieces[0])
            .map(|(base, _)| model.find(base, Some("i")))
            .unwrap_or_default();
    }
    let found: Vec<_> = pieces.iter().map(|piece| variables(model, piece)).collect();
    if found.iter().any(Vec::is_empty) { Vec::new() } else { found.concat() }
}

/// The variables that a sentence with no subject speaks of.
fn or_latest(model: &Model, subjects: &[Id], is_meant: impl Fn(Id) -> bool) -> Vec<Id> {
    if !subjects.is_empty() {
        return subjects.into();
    }
    let earlier = (0..model.variables.len())
        .filter(|&id| model.focus.is_none_or(|line| model.variables[id].line <= line));
    let candidates: Vec<_> = earlier.filter(|&id| is_meant(id)).collect();
    let line = candidates.last().map(|&id| model.variables[id].line);
    candidates.into_iter().filter(|&id| Some(model.variables[id].line) == line).collect()
}

/// "The sum of n over all test cases does not exceed 2e5"
fn totals(model: &mut Model, _: &[Id], text: &mut String) -> Option<()> {
    *text = pattern!(r"\bneither (.*) nor (.*) exceeds\b")
        .replace(text, "$1 and $2 do not exceed")
        .into_owned();
    let clause = pattern!(
        r"\b(?:total sum|sums?|total)\b((?:[^$]|\$[^$]*\$)*?)(?:",
        AT_MOST,
        r"|\$≤\$) (\$[^$]+\$|\d[\d ]*\d)"
    );
    let overall = pattern!(
        r"(?:over|across|for|in|among|of|from|on) (?:all (?:of )?|the |each of the )+(?:the )?(?:\$\w\$ )?(?:given |input )?",
        TESTS,
        r"(?: (?:in|of|within) (?:a|one|the|each) (?:single )?(?:test|input)(?: file)?)?|in (?:a|one|the) (?:single )?test\b"
    );
    let (mut is_exact, is_overall) =
        (true, clause.is_match(text) && !take(text, overall).is_empty());
    for found in take(text, clause) {
        let (mut words, limit) =
            (found[0].clone(), expression::term(model, found[1].trim_matches('$'))?);
        let is_length = !take(&mut words, pattern!(r"\blengths?\b")).is_empty();
        let mut terms: Vec<_> = formulas(&words)
            .map(|formula| match named(model, formula) {
                ids if ids.is_empty() => Some(vec![expression::term(model, formula)?]),
                ids => Some(ids.into_iter().map(|id| model.term(id)).collect()),
            })
            .collect::<Option<Vec<_>>>()?
            .concat();
        if terms.is_empty() && is_length {
            terms.extend(
                (0..model.variables.len())
                    .filter(|&id| model.variables[id].kind == Some(Kind::Text))
                    .map(|id| model.term(id)),
            );
        }
        // "the sum of n and m" may be one sum or two.
        is_exact &= terms.len() == 1 + pattern!(r"\bsum\b").find_iter(&words).count();
        *text += &pattern!(r"\$[^$]*\$|\bsum\b|\bover\b|\bqueries\b").replace_all(&words, "");
        for term in terms {
            let id = term.latest()?;
            let term = match model.variables[id].count.is_some() && term.is_bare {
                true => Term {
                    text: format!("sum({})", model.variables[id].name),
                    is_bare: false,
                    ..term
                },
                false => term,
            };
            let line = &model.lines[model.variables[id].line];
            if term.text.contains('[') {
                return None;
            } else if term.text.starts_with("sum(")
                && !is_overall
                && line.within.len() <= usize::from(model.has_tests)
            {
                compare(model, term, '≤', limit.clone())?;
            } else {
                is_exact &= is_overall || !model.has_tests || line.within.len() == 1;
                model
                    .totals
                    .extend(Some((term, limit.clone())).filter(|it| !model.totals.contains(it)));
            }
        }
    }
    is_exact.then_some(())
}

/// The repeated line whose first two numbers have one variable for a bound.
pub fn edges(model: &Model) -> Option<usize> {
    let top =
        |id: Id| model.orders.iter().find(|it| it.low.variable() == Some(id)).map(|it| &it.high);
    (0..model.lines.len()).filter(|&line| model.is_row(line)).find(|&line| {
        match model.on_line(line)[..] {
            [first, second, ..] if model.variables[second].count.is_none() => {
                top(second).is_some_and(|it| !it.variables.is_empty())
                    && (top(first) == top(second)
                        || top(first).and_then(Term::variable) == Some(second))
            }
            _ => false,
        }
    })
}

pub fn has_edges_of_tree(model: &Model, line: usize) -> bool {
    model.lines[line]
        .within
        .last()
        .is_some_and(|&repetition| model.counts[repetition].ends_with("-1"))
}

fn graph(model: &mut Model, _: &[Id], text: &mut String) -> Option<()> {
    const LOOPS: &str = r"(?:self[- ]?)?loops?";
    const REPEATS: &str = r"(?:multi(?:ple)?|duplicated?|parallel|repeated)[- ]?(?:edges|roads)";
    const NONE: &str = r"(?:\bno|neither|without|(?:not|n['’]t) (?:contain|have)(?: any)?) ";
    let mut rest = text.clone();
    let mut rules = Vec::new();
    for (rule, phrase) in [
        ("tree", pattern!(r"\b(?:valid |undirected )?tree\b")),
        ("connected", pattern!(r"\bconnected\b")),
        (
            "simple",
            pattern!(
                r"\bsimple\b|",
                NONE,
                "(?:",
                LOOPS,
                "|",
                REPEATS,
                "),? (?:and|or|nor) (?:no )?(?:",
                LOOPS,
                "|",
                REPEATS,
                ")"
            ),
        ),
        ("loops", pattern!(NONE, LOOPS)),
        (
            "repeats",
            pattern!(
                NONE,
                REPEATS,
                r"|at most one (?:edge|road) between (?:any|each|every) (?:pair of|two) \w+"
            ),
        ),
    ] {
        rules.extend((!take(&mut rest, phrase).is_empty()).then_some(rule));
    }
    let Some(line) = edges(model).filter(|_| !rules.is_empty()) else { return Some(()) };
    *text = pattern!(r"\b(?:graph|edges|roads|forms?|does|do|undirected|describes?|represents?|make|constitute|structure|resulting)\b").replace_all(&rest, "").into_owned();
    let ends = model.on_line(line);
    for rule in rules {
        match rule {
            "tree" if !has_edges_of_tree(model, line) => return None,
            "loops" => compare(model, model.term(ends[0]), '≠', model.term(ends[1]))?,
            // `simple` rules out loops too, which is right only if something else does.
            "repeats" => {
                model.lines[line].rules.insert("simple");
                let is_ordered = model.orders.iter().any(|it| {
                    it.is_strict
                        && it.low.variable() == Some(ends[0])
                        && it.high.variable() == Some(ends[1])
                });
                (is_ordered || model.lines[line].conditions.iter().any(|it| it.contains("!=")))
                    .then_some(())?;
            }
            rule => drop(model.lines[line].rules.insert(rule)),
        }
    }
    Some(())
}

/// Distinct, sorted, or a permutation.
pub fn order(model: &mut Model, subjects: &[Id], text: &mut String) -> Option<()> {
    let is_list = |model: &Model, id: Id| {
        model.variables[id].count.is_some() || model.is_row(model.variables[id].line)
    };
    let ids = or_latest(model, subjects, |id| is_list(model, id));
    if ids.is_empty()
        || !ids.iter().all(|&id| is_list(model, id))
        || pattern!(
            r"not necessarily|\b(?:not|number of) (?:distinct|different|sorted)|\blengths? of \$"
        )
        .is_match(text)
    {
        return Some(());
    }
    let arrays = ids.iter().all(|&id| model.variables[id].count.is_some());
    let permutation = pattern!(
        r"\b(?:forms? )?(?:an? )?permutations?\b(?: of (?:length |size |(?:the )?(?:integers|numbers) )?(?:from )?(?:\$[^$]*\$)(?: to \$[^$]*\$)?)?"
    );
    if arrays
        && !pattern!(r"(?:for|to|in|by) (?:the|a) permutation").is_match(text)
        && !take(text, permutation).is_empty()
    {
        ids.iter().for_each(|&id| model.variables[id].rules.extend(["permutation"]));
    }
    if !take(
        text,
        pattern!(
            r"\b(?:distinct|different|unique)\b|\bno two \w+ are (?:the same|equal|identical)"
        ),
    )
    .is_empty()
    {
        take(text, pattern!(r"\b(?:pairs|points|segments|edges|rows)\b"));
        match arrays {
            // Two arrays may as well be meant to differ from each other.
            true => ids
                .iter()
                .try_for_each(|&id| relations::distinct(model, &[id]))
                .filter(|()| ids.len() == 1)?,
            false => relations::distinct(model, &ids)?,
        }
    }
    for (sign, phrase) in [
        ('≤', pattern!(r"(?:sorted )?(?:in )?non-?decreasing(?: order)?")),
        ('≥', pattern!(r"(?:sorted )?(?:in )?non-?increasing(?: order)?")),
        ('<', pattern!(r"(?:sorted )?(?:in )?strictly (?:increasing|ascending)(?: order)?")),
    ] {
        if let ([id], [_, ..]) = (&ids[..], &take(&mut text.clone(), phrase)[..]) {
            take(text, phrase);
            relations::in_order(model, *id, sign, false)?;
        }
    }
    Some(())
}

/// "n is even"
fn parity(model: &mut Model, subjects: &[Id], text: &mut String) -> Option<()> {
    let Some(found) =
        pattern!(r"^[^a-z]*(?:\$[^$]*\$|and|[ ,])+(?:is|are) (?:an? )?(even|odd)\b").captures(text)
    else {
        return Some(());
    };
    let remainder = u8::from(found[1].eq_ignore_ascii_case("odd"));
    for &id in subjects {
        let (line, term) = (model.variables[id].line, model.term(id).text);
        model.lines[line].conditions.push(format!("{term} % 2 == {remainder}"));
    }
    take(text, pattern!(r"\b(?:even|odd)\b"));
    (!subjects.is_empty()).then_some(())
}

/// "n is an integer between 1 and 100"
fn range(model: &mut Model, subjects: &[Id], text: &mut String) -> Option<()> {
    for found in
        take(text, pattern!(r"\bintegers? (?:between|from) ", COUNT, " (?:and|to|through) ", COUNT))
    {
        let [low, high] = [0, 1].map(|at| expression::term(model, &strings::count(&found[at])));
        for &id in Some(subjects).filter(|it| !it.is_empty())? {
            compare(model, low.clone()?, '≤', model.term(id))?;
            compare(model, model.term(id), '≤', high.clone()?)?;
        }
    }
    if !take(text, pattern!(r"(?:^|[^-])\bpositive\b")).is_empty() {
        subjects
            .iter()
            .try_for_each(|&id| compare(model, Term::constant("1"), '≤', model.term(id)))?;
    }
    Some(())
}

/// "S is a string of length N consisting of o and x"
fn letters(model: &mut Model, subjects: &[Id], text: &mut String) -> Option<()> {
    let is_text =
        |model: &Model, id: Id| matches!(model.variables[id].kind, Some(Kind::Text | Kind::Letter));
    let mut ids = or_latest(model, subjects, |id| is_text(model, id));
    if subjects.is_empty()
        && pattern!(r"^(?:each|all|both|every)\b.{0,14}\bstrings?\b|^(?:the|these) strings\b")
            .is_match(text)
    {
        ids = (0..model.variables.len())
            .filter(|&id| model.variables[id].kind == Some(Kind::Text))
            .collect();
    } else if subjects.is_empty()
        && !pattern!(r"\b(?:strings?|characters?|letters?|symbols?|cells?|lines?|grid|words?)\b")
            .is_match(text)
    {
        return Some(());
    }
    if let ([first, second], [_]) = (
        &ids[..],
        &take(
            text,
            pattern!(
                r"\blengths of (\$[^$]*\$ and \$[^$]*\$) are (?:equal|the same)|(ha)ve (?:equal|the same) lengths?"
            ),
        )[..],
    ) {
        model.variables[*second].length = Some(format!("|{}|", model.variables[*first].base));
    }
    *text = pattern!(r"\b(lengths?) of (?:(?:the|each|string|strings) )*\$[a-z]+(?:_\{\w\})?\$(?: and \$\w+\$)? (is|are|does)\b").replace(text, "$1 $2").into_owned();
    let says_string =
        pattern!(r"\b(?:is|are) (?:an? )?(?:[\w-]+ ){0,3}strings?\b|\bconsists? (?:only )?of\b")
            .is_match(text);
    let says_letter = pattern!(
        r"(?:\b(?:is|are)|=\$) (?:either |one of |an? )?(?:`|(?:lower|upper)case|character)"
    )
    .is_match(text);
    // These limit a string in other ways than by its alphabet.
    let is_partial = pattern!(r"\b(?:first|last|not|once|occurrences?|appears?|exists?|at (?:least|most) \S+ (?:`|of))\b|\bcontains? (?:at|an?|exactly|both)\b").is_match(text);
    if ids.is_empty()
        || is_partial
        || !(says_string || says_letter || ids.iter().all(|&id| is_text(model, id)))
        || text.contains(['≤', '<']) && !says_string && !says_letter && !text.contains('`')
    {
        return Some(());
    }
    for &id in &ids {
        let kind = &mut model.variables[id].kind;
        *kind = kind.filter(|&it| it != Kind::Number).or(Some(if says_string {
            Kind::Text
        } else {
            Kind::Letter
        }));
    }
    // The subject's own name is no letter.
    *text = pattern!(r"\b(characters? (?:of|in)) \$[a-z]\$").replace(text, "$1").into_owned();
    let verb = pattern!(r"\b(?:length|is|are|consists?|contains?|has|have)\b")
        .find(text)
        .filter(|_| !subjects.is_empty() && !text.contains('='))
        .map_or(0, |it| it.start());
    let mut said = text.split_off(verb);
    let result = strings::describe(model, &ids, &mut said);
    *text += &said;
    take(text, pattern!(r"\b(?:lengths?|english|latin|long|cells?)\b|\$[^$]*=\$"));
    result.map(drop)
}
