//! Formulas such as `1 ≤ l < r ≤ n`, and what each says of the variables.

use crate::expression::{self, name, split, variables};
use crate::model::{Id, Kind, Model, Order, Term};

pub const SIGNS: [char; 7] = ['≤', '<', '≥', '>', '=', '≠', '∈'];

/// A relation in brackets.
pub const BRACKETED: &str =
    r"\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*[≤<≠](?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)";

/// Operands, each a list such as `n,m`, with a sign between each two.
#[derive(Default)]
struct Chain<'a> {
    operands: Vec<Vec<&'a str>>,
    signs: Vec<char>,
}

pub fn is_relation(formula: &str) -> bool {
    split(formula, &SIGNS).len() > 1
}

/// Tells whether all of it was understood.
pub fn read(model: &mut Model, formula: &str) -> bool {
    // `(1≤i≤n)` may follow a relation, or a whole formula may be in brackets.
    let formula = pattern!(BRACKETED).replace_all(formula, ";$1;").into_owned();
    let clauses = split(formula.trim_end_matches(['.', ',', ' ']), &[';']);
    let all: Vec<_> =
        clauses.into_iter().filter(|it| is_relation(it)).flat_map(|it| chains(model, it)).collect();
    // Each is read, whatever comes of the others.
    let results: Vec<_> = all.into_iter().map(|chain| read_chain(model, chain)).collect();
    !results.contains(&None)
}

/// A comma either continues a list of names, or starts another chain.
fn chains<'a>(model: &Model, clause: &'a str) -> Vec<Chain<'a>> {
    let (mut found, mut rest) = (vec![Chain::default()], clause);
    let operands = split(clause, &SIGNS);
    for (index, operand) in operands.iter().enumerate() {
        let pieces: Vec<_> =
            split(operand, &[',']).into_iter().filter(|it| !it.is_empty()).collect();
        let is_name = |piece: &&str| {
            *piece == "…"
                || name(piece.trim_matches('|')).is_some()
                || !variables(model, piece).is_empty()
        };
        let is_inner = index > 0 && index + 1 < operands.len();
        let chain = found.last_mut().expect("there is one");
        if is_inner
            && pieces.len() > 1
            && (!pieces.iter().all(is_name)
                || chain.signs.len() > 1
                    && pieces.len() == 2
                    && name(operands[index + 1]).is_some())
        {
            chain.operands.push(pieces[..1].into());
            found.push(Chain { operands: vec![pieces[1..].into()], signs: Vec::new() });
        } else {
            chain.operands.push(pieces);
        }
        rest = rest.trim_start()[operand.len()..].trim_start();
        if let Some(sign) = rest.chars().next() {
            found.last_mut().expect("there is one").signs.push(sign);
            rest = &rest[sign.len_utf8()..];
        }
    }
    found
}

fn read_chain(model: &mut Model, mut chain: Chain) -> Option<()> {
    let is_index = |piece: &&str| {
        pattern!("^(?:[i-kx-z]|i-1)$").is_match(piece)
            && !variables(model, piece).iter().any(|&id| !model.variables[id].is_indexed)
    };
    let has_element = |piece: &&str| piece.contains('_') && !variables(model, piece).is_empty();
    if chain.operands.iter().flatten().any(is_index) {
        // Unless it is only the range of an index, as in `1 ≤ i ≤ n` or `1 ≤ j ≤ k_i`.
        let is_range = !chain.operands.iter().flatten().any(has_element)
            || matches!(&chain.operands[..], [low, index, _] if !low.iter().any(has_element) && index.iter().all(is_index));
        return if is_range { Some(()) } else { against_index(model, &chain) };
    }
    match (&chain.signs[..], &chain.operands[..]) {
        (['∈'], [names, set]) => return members(model, names, set.first()?),
        (['≠'], [left, right]) if left.len() == 1 && right.len() == 1 => {
            return differ(model, left[0], right[0]);
        }
        (['='], [left, right]) if left.iter().all(|it| it.starts_with('|')) && right.len() == 1 => {
            let length = expression::term(model, right[0])?;
            let ids: Vec<_> = left.iter().flat_map(|it| variables(model, it)).collect();
            if !ids.is_empty() && ids.iter().all(|&id| length.latest() < Some(id)) {
                ids.iter().for_each(|&id| model.variables[id].length = Some(right[0].into()));
                return Some(());
            }
        }
        (['='], [names, values]) if values.len() > 1 => {
            return members(model, names, &format!("{{{}}}", values.join(",")));
        }
        ([], _) => return None,
        _ => {}
    }
    // `a_1 < a_2 < … < a_n` and `a_i < a_{i+1}` are one operand, and an order among its elements.
    let (mut at, is_run) = (0, chain.operands.iter().any(|it| it[..] == ["…"]));
    // The first or the last may be fixed, which is more than a bound says.
    let is_fixed = is_run && chain.signs.contains(&'=');
    chain.signs.iter_mut().filter(|it| is_run && **it == '=').for_each(|sign| *sign = '≤');
    while at < chain.signs.len() {
        let base = |operand: &[&str]| {
            name(operand[0])
                .filter(|it| operand.len() == 1 && it.1.is_some())
                .map(|it| it.0.to_owned())
        };
        let (left, right) = (&chain.operands[at], &chain.operands[at + 1]);
        let is_labelled = |operand: &[&str]| {
            variables(model, operand[0]).iter().any(|&id| model.variables[id].label.is_some())
        };
        if left.is_empty() || right.is_empty() {
            return None;
        } else if let Some(own) = base(left).filter(|own| {
            right[..] == ["…"] || (base(right).as_ref() == Some(own) && !is_labelled(left))
        }) {
            let is_backward = left[0].ends_with("+1}") || right[0].ends_with("{i-1}");
            let is_whole = !pattern!(r"^\w+_\{i\}$").is_match(left[0]) || right[0].ends_with("1}");
            in_order(
                model,
                *model.find(&own, Some("i")).first().filter(|_| is_whole)?,
                chain.signs.remove(at),
                is_backward,
            )?;
            chain.operands.remove(at + 1);
        } else {
            at += 1;
        }
    }
    let terms: Vec<_> = chain
        .operands
        .iter()
        .map(|operand| terms(model, operand, chain.signs.len() > 1 || operand.len() > 1))
        .collect();
    let mut is_understood =
        !is_fixed && (terms.iter().all(Option::is_some) || chain.signs.is_empty());
    for (at, &sign) in chain.signs.iter().enumerate() {
        let (Some(left), Some(right)) = (&terms[at], &terms[at + 1]) else { continue };
        for (left, right) in
            left.iter().flat_map(|left| right.iter().map(move |right| (left, right)))
        {
            is_understood &= compare(model, left.clone(), sign, right.clone()).is_some();
        }
    }
    is_understood.then_some(())
}

/// `x_i ≠ i`, or `1 ≤ p_i < i`, where `i` counts from 1.
fn against_index(model: &mut Model, chain: &Chain) -> Option<()> {
    let mut plain =
        chain.operands.iter().flatten().filter(|it| **it != "i" && !it.ends_with("_{i}"));
    if let (['≠'], None) = (&chain.signs[..], plain.next()) {
        let [id] =
            chain.operands.concat().iter().flat_map(|it| variables(model, it)).collect::<Vec<_>>()
                [..]
        else {
            return None;
        };
        let (line, text) = (model.variables[id].line, model.term(id).text);
        model.lines[line].conditions.push(format!("{text} != i"));
        return Some(());
    }
    // The parents of the vertices from 2 on, where a format's `i` counts from 1.
    if let ([low, own, index], ['≤', sign]) = (&chain.operands[..], &chain.signs[..])
        && let ([low], [id]) = (&low[..], &variables(model, &own.concat())[..])
        && matches!((sign, &index[..]), ('<', ["i"]) | ('≤', ["i-1"]))
        && model.variables[*id].count.as_ref().is_some_and(|count| count.ends_with("-1"))
    {
        compare(model, expression::term(model, low)?, '≤', model.term(*id))?;
        return compare(model, model.term(*id), '≤', Term::constant("i"));
    }
    // The other bounds still hold.
    for (pair, &sign) in chain.operands.windows(2).zip(&chain.signs) {
        if let [Some(left), Some(right)] = [&pair[0], &pair[1]].map(|it| terms(model, it, true)) {
            left.iter()
                .zip(&right)
                .for_each(|(left, right)| _ = compare(model, left.clone(), sign, right.clone()));
        }
    }
    None
}

/// Between two bounds or in a list, `a_1` stands for each element.
fn terms(model: &Model, operand: &[&str], means_each: bool) -> Option<Vec<Term>> {
    let mut found = Vec::new();
    for piece in operand.iter().filter(|it| **it != "…") {
        let mut ids = variables(model, piece);
        if let Some((base, Some(_))) = name(piece).filter(|it| {
            ids.is_empty()
                && means_each
                && (operand.len() > 1 || it.1.is_some_and(|at| at.ends_with(['0', '1', '2'])))
        }) {
            ids = model.find(base, Some("i"));
        }
        let is_text =
            |&id: &Id| matches!(model.variables[id].kind, Some(Kind::Text | Kind::Letter));
        match ids.is_empty() {
            true => found.push(expression::term(model, piece)?),
            false if ids.iter().any(is_text) && !piece.starts_with('|') => return None,
            false => found.extend(ids.into_iter().map(|id| model.term(id))),
        }
    }
    found.dedup();
    Some(found)
}

pub fn compare(model: &mut Model, left: Term, sign: char, right: Term) -> Option<()> {
    let all = [&left.variables[..], &right.variables].concat();
    let latest = *all.iter().max()?;
    if let Some(&hidden) = all.iter().find(|&&id| !model.sees(latest, id)) {
        // One name in two alternatives is two variables.
        return model.lines[model.variables[hidden].line].literal.as_ref().map(drop);
    }
    // A sum over rows, and not over an array.
    if left.text.starts_with("sum(") && model.variables[latest].count.is_none() {
        let is_whole = !model.has_tests
            && sign == '≤'
            && left.variables.len() == 1
            && right.variables.is_empty();
        return is_whole.then(|| model.totals.push((left, right)));
    }
    let (low, high, is_strict) = match sign {
        '≤' | '<' => (left, right, sign == '<'),
        '≥' | '>' => (right, left, sign == '>'),
        '=' => {
            return compare(model, left.clone(), '≤', right.clone())
                .and(compare(model, left, '≥', right));
        }
        '≠' => {
            let line = model.variables[latest].line;
            let conditions = &mut model.lines[line].conditions;
            conditions.extend(
                Some(format!("{} != {}", left.text, right.text))
                    .filter(|it| !conditions.contains(it)),
            );
            return Some(());
        }
        _ => return None,
    };
    if let ([id], true) = (&low.variables[..], high.variables.is_empty())
        && low.text == format!("abs({})", model.term(*id).text)
    {
        let negated = if high.text.contains(['+', '-']) {
            format!("-({})", high.text)
        } else {
            format!("-{}", high.text)
        };
        model.orders.push(Order { low: Term::constant(negated), high: model.term(*id), is_strict });
        model.orders.push(Order { low: model.term(*id), high, is_strict });
    } else if !(low.text == "0" && !is_strict && high.text.starts_with("abs(")) {
        model
            .orders
            .extend(Some(Order { low, high, is_strict }).filter(|it| !model.orders.contains(it)));
    }
    Some(())
}

/// Each element of an array, or each row's value, stands so to the next.
pub fn in_order(model: &mut Model, id: Id, sign: char, is_backward: bool) -> Option<()> {
    let signs =
        [('≤', "<=", ">="), ('<', "<", ">"), ('≥', ">=", "<="), ('>', ">", "<"), ('≠', "!=", "!=")];
    let (_, forward, backward) = signs.into_iter().find(|it| it.0 == sign)?;
    let (sign, line) = (if is_backward { backward } else { forward }, model.variables[id].line);
    let is_alone = model.is_row(line) && model.on_line(line).len() == 1;
    let variable = &mut model.variables[id];
    let (name, is_array) =
        (variable.name.clone(), variable.count.is_some() || variable.kind == Some(Kind::Text));
    if sign.starts_with('<') && (is_array || is_alone) {
        let rules = if is_array { &mut variable.rules } else { &mut model.lines[line].rules };
        rules.extend(["sorted"].into_iter().chain((sign == "<").then_some("distinct")));
    } else if is_array || model.is_row(line) {
        let condition = format!("{name}[i-1] {sign} {name}{}", if is_array { "[i]" } else { "" });
        let conditions = &mut model.lines[line].conditions;
        conditions.extend(Some(condition).filter(|it| !conditions.contains(it)));
    } else {
        return None;
    }
    Some(())
}

fn members(model: &mut Model, names: &[&str], set: &str) -> Option<()> {
    let members = split(set.strip_prefix('{')?.strip_suffix('}')?, &[',']);
    let members: Vec<_> = members.into_iter().map(|it| it.trim_matches(['\'', '"', ' '])).collect();
    for name in names {
        for id in Some(variables(model, name)).filter(|it| !it.is_empty())? {
            let variable = &mut model.variables[id];
            let is_text = matches!(variable.kind, Some(Kind::Text | Kind::Letter));
            if !is_text && members.iter().all(|it| it.parse::<i64>().is_ok()) {
                variable.members = members.iter().map(|it| it.to_string()).collect();
            } else if members.iter().all(|it| it.len() == 1) {
                (variable.alphabet, variable.kind) =
                    (members.concat(), variable.kind.filter(|_| is_text).or(Some(Kind::Letter)));
            } else {
                return None;
            }
        }
    }
    Some(())
}

fn differ(model: &mut Model, left: &str, right: &str) -> Option<()> {
    let parts = |side: &str| {
        split(side.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(side), &[','])
            .into_iter()
            .map(|it| variables(model, it))
            .collect::<Vec<_>>()
    };
    let (own, other) = (parts(left).concat(), parts(right).concat());
    let swapped: Vec<_> = other.iter().rev().copied().collect();
    match own[..] {
        [id] if own == other && (left.ends_with("1}") || right.ends_with("1}")) => {
            in_order(model, id, '≠', false)
        }
        [_, ..] if own == other && !left.starts_with('|') => distinct(model, &own),
        [first, _] if own == swapped => {
            let line = model.variables[first].line;
            model.lines[line].rules.insert("simple");
            Some(())
        }
        [first, second] if other.len() == 2 && left.starts_with('(') => {
            let [a, b, c, d] = [first, second, other[0], other[1]].map(|id| model.term(id).text);
            let distance = Term {
                text: format!("abs({a}-{c})+abs({b}-{d})"),
                variables: [own, other].concat(),
                is_bare: false,
            };
            compare(model, distance, '≠', Term::constant("0"))
        }
        // Each element of one list against each of another.
        _ if left.ends_with("_{i}") && right.ends_with("_{j}") => None,
        _ => {
            let [left, right] = [left, right].map(|side| terms(model, &[side], false));
            let (left, right) = (left?, right?);
            left.iter()
                .flat_map(|left| right.iter().map(move |right| (left, right)))
                .try_for_each(|(left, right)| compare(model, left.clone(), '≠', right.clone()))
        }
    }
}

/// The elements of one array differ, or the rows do in these variables.
pub fn distinct(model: &mut Model, ids: &[Id]) -> Option<()> {
    let line = model.variables[*ids.first()?].line;
    let all = model.on_line(line);
    let is_ordered = |order: &Order| {
        order.is_strict
            && [order.low.variable(), order.high.variable()]
                == [ids.first().copied(), ids.get(1).copied()]
    };
    match ids {
        &[id] if model.variables[id].count.is_some() => {
            _ = model.variables[id].rules.insert("distinct")
        }
        _ if model.lines[line].within.is_empty() => return None,
        _ if ids == all => _ = model.lines[line].rules.insert("distinct"),
        // Edges with weights.
        [_, _] if all.starts_with(ids) && model.orders.iter().any(is_ordered) => {
            _ = model.lines[line].rules.insert("simple")
        }
        _ => {
            model.lines[line].rules.insert("distinct");
            return None;
        }
    }
    Some(())
}
