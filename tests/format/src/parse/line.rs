//! One line of input: its fields, literals, rules and conditions.

use super::arithmetic::{comparisons, constant, expression};
use super::literals::{add_literal, alphabet, unknown_rule};
use super::tokens::{
    Parsed, Text, end_of_line, expect, keyword, mistake, name, quoted, rule_since, spaces, symbol,
};
use crate::expression::{CURRENT, Expression, Operator, POSITION};
use crate::syntax::{Domain, Field, Item, Line, RowRules};
use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, separated, terminated};
use winnow::token::{one_of, take_till};

/// To the end of the line. `is_row` says that this line is all that a repetition repeats.
pub fn alternatives(text: &mut Text, is_row: bool) -> Parsed<Vec<Line>> {
    let (scope, mut lines) = (text.state.names.borrow().scope(), Vec::new());
    loop {
        let start = *text;
        let (line, stray) = line(text, is_row)?;
        let has_more = opt(symbol("|")).parse_next(text)?.is_some();
        let is_alone = !has_more && lines.is_empty();
        if let Some((word, start)) = stray.filter(|_| is_alone || line.fields().next().is_some()) {
            unknown_rule(word, &start)?;
        }
        if has_more || !lines.is_empty() {
            text.state.names.borrow_mut().close(scope);
            if line.rows != RowRules::default() {
                return Err(mistake(
                    &start,
                    "a rule among rows cannot be combined with alternatives",
                ));
            }
        }
        lines.push(line);
        if !has_more {
            return Ok(lines);
        }
    }
}

/// With it comes the first bare word in lower case that no field follows.
fn line<'a>(text: &mut Text<'a>, is_row: bool) -> Parsed<(Line, Option<(&'a str, Text<'a>)>)> {
    let (start, mut line, mut stray) = (*text, Line::default(), None);
    while opt(peek(alt((end_of_line, symbol("|").void())))).parse_next(text)?.is_none() {
        let before = *text;
        if opt(peek((name, spaces, one_of(['=', '[', ','])))).parse_next(text)?.is_some() {
            line.items.extend(fields(text)?.into_iter().map(Item::Field));
            stray = None;
            // As in `n=1..9, m=1..9`.
            opt(alt((symbol(","), symbol(";")))).parse_next(text)?;
        } else if opt(keyword("where")).parse_next(text)?.is_some() {
            conditions(text, &mut line)?;
        } else if let Some(word) = opt(quoted).parse_next(text)? {
            line.items.extend(word.split_whitespace().map(|word| Item::Literal(word.into())));
        } else {
            let word = preceded(
                spaces,
                take_till(1.., |it: char| it.is_whitespace() || "|#".contains(it)),
            )
            .parse_next(text)?;
            let items = line.items.len();
            add_word(&mut line, word, is_row, &before)?;
            if line.items.len() > items && word.contains(char::is_lowercase) {
                stray.get_or_insert((word, before));
            }
        }
    }
    line.rule = rule_since(&start, text);
    if line.items.is_empty() {
        return Err(mistake(&start, "expected a field such as `n=1..9`, or a word"));
    } else if line.rows.is_graph() && line.vertices().is_none() {
        return Err(mistake(
            &start,
            "a line of edges must start with two numbers in a range of vertices, as in `u,v=1..n`",
        ));
    }
    Ok((line, stray))
}

fn conditions(text: &mut Text, line: &mut Line) -> Parsed<()> {
    loop {
        let (start, names) = (*text, text.state.names);
        let own: Vec<_> =
            line.fields().filter(|it| it.length.is_some()).map(|it| it.slot).collect();
        let is_at_position = |part: &Expression| matches!(part, Expression::Element(slot, at) if *slot == CURRENT || (own.contains(slot) && at.uses(POSITION)));
        let array = line.items.iter_mut().rev().find_map(|item| match item {
            Item::Field(field) if field.length.is_some() => Some(field),
            _ => None,
        });
        let scope = names.borrow().scope();
        if let Some(array) = &array {
            names.borrow_mut().open_array(array.slot);
        }
        let chain = comparisons(text)?;
        names.borrow_mut().close(scope);
        let chain = chain.into_iter().map(|it| (it, rule_since(&start, text)));
        let (each, whole): (Vec<_>, Vec<_>) =
            chain.partition(|it| it.0.sides.iter().flat_map(Expression::parts).any(is_at_position));
        array.into_iter().for_each(|array| array.each.extend_from_slice(&each));
        line.conditions.extend(whole);
        if opt(peek(alt((keyword("or"), symbol("||"))))).parse_next(text)?.is_some() {
            return Err(mistake(
                text,
                "a condition has no `or`; write alternatives with `|`, or a validator",
            ));
        } else if opt(alt((keyword("and"), symbol("&&"), symbol(",")))).parse_next(text)?.is_none()
        {
            return Ok(());
        }
    }
}

/// A rule such as `distinct`, or else a literal.
fn add_word(line: &mut Line, word: &str, is_row: bool, start: &Text) -> Parsed<()> {
    let (lower, follows_field) =
        (word.trim_end_matches(',').to_lowercase(), line.fields().next().is_some());
    let has_elements = |field: &Field| {
        // The strings of a repeated line are its rows.
        field.length.is_some() && !(is_row && matches!(field.domain, Domain::Letters(_)))
    };
    // Each array of `a[n],b[n]=1..n distinct`, which are those that share the last one's text.
    let last_rule =
        line.fields().last().filter(|last| has_elements(last)).map(|last| last.rule.column);
    let arrays = line.items.iter_mut().filter_map(|item| match item {
        Item::Field(field) if Some(field.rule.column) == last_rule && field.length.is_some() => {
            Some(field)
        }
        _ => None,
    });
    match (&*lower, last_rule) {
        _ if !follows_field => return add_literal(line, word, start),
        ("distinct", Some(_)) => arrays.for_each(|field| field.distinct = true),
        ("permutation", Some(_)) => arrays.for_each(make_permutation),
        ("sorted", Some(_)) => arrays.for_each(|field| field.sorted = true),
        ("distinct" | "permutation", _) => line.rows.distinct = true,
        ("sorted", _) => line.rows.sorted = true,
        ("tree", _) => line.rows.tree = true,
        ("simple", _) => line.rows.simple = true,
        ("connected", _) => line.rows.connected = true,
        ("dag", _) => line.rows.dag = true,
        _ => return add_literal(line, word, start),
    }
    match is_row || line.rows == RowRules::default() {
        true => Ok(()),
        false => Err(mistake(
            start,
            format!(
                "here `{word}` needs a repeated line of its own, as in `m times: u,v=1..n {lower}`; for two numbers, write `where a != b`"
            ),
        )),
    }
}

/// Of as many values as it has elements, from its lowest on.
fn make_permutation(field: &mut Field) {
    field.distinct = true;
    if let (Domain::Range([low, high]), Some(length)) = (&mut field.domain, &field.length) {
        let steps = Expression::binary(Operator::Subtract, length.clone(), Expression::Number(1));
        let last = if *low == Expression::Number(1) {
            length.clone()
        } else {
            Expression::binary(Operator::Add, low.clone(), steps)
        };
        if *high != last {
            *high = Expression::binary(Operator::Min, last, high.clone());
        }
    }
}

/// `a,b[n]=1..9`
fn fields(text: &mut Text) -> Parsed<Vec<Field>> {
    let (start, names) = (*text, text.state.names);
    let length = preceded(
        symbol("["),
        terminated((expression, opt(upper_bound)), expect(symbol("]"), "`]`")),
    );
    let heads: Vec<_> = separated(1.., (name, opt(length)), symbol(",")).parse_next(text)?;
    if text.input.starts_with('[') {
        return Err(mistake(text, "an array has one length; write a grid as `n times: a[m]=…`"));
    }
    let scope = names.borrow().scope();
    if heads.iter().any(|(_, length)| length.is_some()) {
        names.borrow_mut().open_position();
        names.borrow_mut().current = heads.iter().map(|head| head.0.into()).collect();
    }
    // In `p[n]=permutation` the word is left to be read as a rule.
    let is_permutation =
        opt(terminated(opt(symbol("=")), peek(keyword("permutation")))).parse_next(text)?;
    let domain = match (is_permutation, &heads[0].1) {
        (Some(_), Some((length, _))) => Domain::Range([Expression::Number(1), length.clone()]),
        (Some(_), None) => {
            return Err(mistake(&start, "a permutation needs a length, as in `p[n]=permutation`"));
        }
        (None, _) => preceded(expect(symbol("="), "`=`"), domain).parse_next(text)?,
    };
    names.borrow_mut().close(scope);

    let (rule, mut fields) = (rule_since(&start, text), Vec::new());
    let mut add = |spelling: &str, length: Option<Expression>, domain, is_implicit| {
        let is_text = matches!(domain, Domain::Letters(_));
        let slot = names.borrow_mut().define(spelling, length.clone(), is_text);
        fields.push(Field {
            slot,
            length,
            domain,
            is_implicit,
            distinct: false,
            sorted: false,
            each: Vec::new(),
            rule: rule.clone(),
        });
        slot
    };
    for (spelling, length) in heads {
        let length = match length {
            Some((low, Some(high))) if matches!(domain, Domain::Letters(_)) => {
                // An empty string is no token.
                let range = Domain::Range([
                    Expression::binary(Operator::Max, low, Expression::Number(1)),
                    high,
                ]);
                Some(Expression::Name(add(&format!("len({spelling})"), None, range, true)))
            }
            Some((_, Some(_))) => {
                return Err(mistake(
                    &start,
                    "only a string can have a range as its length; give an array's length, as in `a[n]`",
                ));
            }
            other => other.map(|(length, _)| length),
        };
        add(spelling, length, domain.clone(), false);
    }
    Ok(fields)
}

fn upper_bound(text: &mut Text) -> Parsed<Expression> {
    preceded((alt((symbol("..="), symbol(".."), symbol("…"))), not('.')), expression)
        .parse_next(text)
}

fn domain(text: &mut Text) -> Parsed<Domain> {
    let start = *text;
    let sorted = |mut members: Vec<i128>| {
        members.sort_unstable();
        members.dedup();
        members
    };
    if let Some(letters) = opt(quoted).parse_next(text)? {
        if text.input.starts_with("..") {
            return Err(mistake(
                &start,
                "write a range of letters within one pair of quotes, as in \"a-z\"",
            ));
        }
        return Ok(Domain::Letters(sorted(
            alphabet(letters).map_err(|cause| mistake(&start, cause))?,
        )));
    } else if opt(symbol("{")).parse_next(text)?.is_some() {
        text.state.is_in_list = true;
        let members =
            terminated(separated(1.., constant, symbol(",")), expect(symbol("}"), "`,` or `}`"))
                .parse_next(text)?;
        text.state.is_in_list = false;
        return Ok(Domain::Set(sorted(members)));
    }
    let low = expression(text)?;
    match (opt(upper_bound).parse_next(text)?, low) {
        (Some(Expression::Number(high)), Expression::Number(low)) if low > high => {
            Err(mistake(&start, format!("the range {low}..{high} is empty")))
        }
        (Some(high), low) => Ok(Domain::Range([low, high])),
        // `n=1-9` would be -8.
        (None, Expression::Number(_))
            if rule_since(&start, text).text.trim_start_matches('-').contains('-') =>
        {
            Err(mistake(&start, "write a range with two points, as in `1..9`"))
        }
        (None, only) => Ok(Domain::Range([only.clone(), only])),
    }
}
