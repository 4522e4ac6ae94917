//! One line of input: its fields, literals, rules and conditions.

use super::arithmetic::{comparisons, constant, expression};
use super::tokens::{
    Parsed, Text, end_of_line, expect, keyword, mistake, name, quoted, rule_since, spaces, symbol,
};
use crate::expression::{Expression, Operator};
use crate::syntax::{Domain, Field, Item, Line, RowRules};
use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, separated, terminated};
use winnow::token::{one_of, take_till};

const KEYWORDS: [&str; 8] =
    ["distinct", "sorted", "tree", "simple", "connected", "dag", "where", "times"];

/// To the end of the line. `is_row` says that this line is all that a repetition repeats.
pub fn alternatives(text: &mut Text, is_row: bool) -> Parsed<Vec<Line>> {
    let (scope, mut lines) = (text.state.names.borrow().scope(), Vec::new());
    loop {
        let start = *text;
        let line = line(text, is_row)?;
        let has_more = opt(symbol("|")).parse_next(text)?.is_some();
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

fn line(text: &mut Text, is_row: bool) -> Parsed<Line> {
    let (start, mut line) = (*text, Line::default());
    while opt(peek(alt((end_of_line, symbol("|").void())))).parse_next(text)?.is_none() {
        let before = *text;
        if opt(peek((name, spaces, one_of(['=', '[', ','])))).parse_next(text)?.is_some() {
            line.items.extend(fields(text)?.into_iter().map(Item::Field));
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
            add_word(&mut line, word, is_row, &before)?;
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
    Ok(line)
}

fn conditions(text: &mut Text, line: &mut Line) -> Parsed<()> {
    loop {
        let start = *text;
        let chain = comparisons(text)?;
        line.conditions.extend(chain.into_iter().map(|it| (it, rule_since(&start, text))));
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
        ("sorted", Some(_)) => arrays.for_each(|field| field.sorted = true),
        ("distinct", _) => line.rows.distinct = true,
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

/// Refuses what is far more likely a slip than a word of the input.
fn add_literal(line: &mut Line, word: &str, start: &Text) -> Parsed<()> {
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
    expect(symbol("="), "`=`").parse_next(text)?;
    let scope = names.borrow().scope();
    if heads.iter().any(|(_, length)| length.is_some()) {
        names.borrow_mut().open_position();
    }
    let domain = domain(text)?;
    names.borrow_mut().close(scope);

    let (rule, mut fields) = (rule_since(&start, text), Vec::new());
    let mut add = |spelling: &str, length: Option<Expression>, domain, is_implicit| {
        let slot = names.borrow_mut().define(spelling, length.clone());
        fields.push(Field {
            slot,
            length,
            domain,
            is_implicit,
            distinct: false,
            sorted: false,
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
        return Ok(Domain::Letters(sorted(
            alphabet(letters).map_err(|cause| mistake(&start, cause))?,
        )));
    } else if opt(symbol("{")).parse_next(text)?.is_some() {
        let members =
            terminated(separated(1.., constant, symbol(",")), expect(symbol("}"), "`,` or `}`"));
        return members.map(|members| Domain::Set(sorted(members))).parse_next(text);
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

/// A `-` between two digits or two letters is a range, and any other is itself.
fn alphabet(letters: &str) -> Result<Vec<i128>, &'static str> {
    if letters.is_empty() || !letters.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(
            "an alphabet has visible ASCII characters and no spaces, since a string is one token",
        );
    }
    let (mut rest, mut found) = (letters.as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let (last, len) = match *rest {
            [_, b'-', last, ..]
                if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() =>
            {
                (last, 3)
            }
            _ => (first, 1),
        };
        if len == 3 && (first > last || !(first..=last).all(|byte| byte.is_ascii_alphanumeric())) {
            return Err(
                "a range of letters must rise within a-z, A-Z or 0-9; put a `-` that is a letter last",
            );
        }
        found.extend((first..=last).map(i128::from));
        rest = &rest[len..];
    }
    Ok(found)
}
