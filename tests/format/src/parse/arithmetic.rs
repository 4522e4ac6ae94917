//! Expressions and conditions.

use super::names::Name;
use super::tokens::{Parsed, Text, expect, mistake, name, number, quoted, spaces, symbol};
use crate::expression::{Condition, Expression, Operator, Summary};
use winnow::Parser;
use winnow::combinator::{alt, not, opt, preceded, separated, terminated};
use winnow::token::one_of;

/// How deep brackets, signs and powers may be nested.
const DEEPEST: usize = 20;

pub fn expression(text: &mut Text) -> Parsed<Expression> {
    let start = *text;
    let sign = alt(('+'.value(Operator::Add), one_of(['-', '−']).value(Operator::Subtract)));
    let expression = chain(text, product, sign)?;
    match expression.slots().is_empty().then(|| expression.evaluate(&[])) {
        Some(Err(cause)) => Err(mistake(&start, cause)),
        _ => Ok(expression),
    }
}

fn product(text: &mut Text) -> Parsed<Expression> {
    let times = one_of(['*', '·', '⋅', '×']).value(Operator::Multiply);
    let divide = terminated('/', not('/')).value(Operator::Divide);
    chain(text, power, alt((times, divide, '%'.value(Operator::Remainder))))
}

/// Operands with operators between them, from left to right.
fn chain<'a>(
    text: &mut Text<'a>,
    operand: fn(&mut Text) -> Parsed<Expression>,
    operator: impl Parser<Text<'a>, Operator, winnow::error::ErrMode<super::tokens::Mistake>>,
) -> Parsed<Expression> {
    let (mut left, mut next) = (operand(text)?, opt(preceded(spaces, operator)));
    while let Some(operator) = next.parse_next(text)? {
        left = Expression::binary(operator, left, operand(text)?);
    }
    Ok(left)
}

/// `-10^9` is the negative of a power, as in a statement.
fn power(text: &mut Text) -> Parsed<Expression> {
    text.state.depth += 1;
    if text.state.depth > DEEPEST {
        return Err(mistake(text, format!("this is nested more than {DEEPEST} deep")));
    }
    let result = if opt(preceded(spaces, one_of(['-', '−']))).parse_next(text)?.is_some() {
        Expression::binary(Operator::Subtract, Expression::Number(0), power(text)?)
    } else {
        let base =
            expect(alt((number.map(Expression::Number), bracketed, named)), "a number or a name")
                .parse_next(text)?;
        match opt(alt((symbol("^"), symbol("**")))).parse_next(text)? {
            Some(_) => Expression::binary(Operator::Power, base, power(text)?),
            None => base,
        }
    };
    text.state.depth -= 1;
    Ok(result)
}

fn bracketed(text: &mut Text) -> Parsed<Expression> {
    preceded(symbol("("), terminated(expression, expect(symbol(")"), "`)`"))).parse_next(text)
}

/// A name, or a call.
fn named(text: &mut Text) -> Parsed<Expression> {
    let start = *text;
    let word = name(text)?;
    if opt(symbol("(")).parse_next(text)?.is_some() {
        let call = call(&word.to_ascii_lowercase(), &start, text)?;
        return expect(symbol(")"), "`)`").value(call).parse_next(text);
    }
    let found = text.state.names.borrow().find(word);
    match found.ok_or_else(|| mistake(&start, text.state.names.borrow().explain_unknown(word)))? {
        Name { slot, length: None, .. } => Ok(Expression::Name(slot)),
        Name { slot, .. } if text.state.sums_arrays => Ok(Expression::Summary(Summary::Sum, slot)),
        _ => Err(mistake(
            &start,
            format!(
                "`{word}` has many elements; use sum({word}), min({word}), max({word}) or len({word})"
            ),
        )),
    }
}

/// From after the opening bracket.
fn call(function: &str, start: &Text, text: &mut Text) -> Parsed<Expression> {
    let names = text.state.names;
    let list = name.verify_map(|word| {
        let Name { slot, length, .. } = names.borrow().find(word)?;
        Some((slot, length?))
    });
    match (function, opt(list).parse_next(text)?) {
        ("len", Some((_, length))) => Ok(length),
        ("sum", Some((slot, _))) => Ok(Expression::Summary(Summary::Sum, slot)),
        ("min", Some((slot, _))) => Ok(Expression::Summary(Summary::Min, slot)),
        ("max", Some((slot, _))) => Ok(Expression::Summary(Summary::Max, slot)),
        ("count", Some((slot, _))) => {
            let letter = quoted.verify_map(|letter: &str| {
                (letter.len() == 1).then(|| letter.as_bytes()[0].into())
            });
            let wanted = preceded(symbol(","), alt((letter, constant)));
            let wanted = expect(wanted, "a comma and one letter in quotes").parse_next(text)?;
            Ok(Expression::Summary(Summary::Count(wanted), slot))
        }
        ("min" | "max", None) => {
            let operator = if function == "min" { Operator::Min } else { Operator::Max };
            let all: Vec<_> = separated(1.., expression, symbol(",")).parse_next(text)?;
            Ok(all
                .into_iter()
                .reduce(|left, right| Expression::binary(operator, left, right))
                .expect("there is one"))
        }
        ("len" | "sum" | "count", None) => {
            // This reports an unknown name as such.
            expression(text)?;
            Err(mistake(start, format!("`{function}` takes an array or a string")))
        }
        _ => Err(mistake(
            start,
            format!("there is no function `{function}`; there are min, max, sum, len and count"),
        )),
    }
}

/// An expression with no names.
pub fn constant(text: &mut Text) -> Parsed<i128> {
    let start = *text;
    match expression(text)? {
        Expression::Number(number) => Ok(number),
        _ => Err(mistake(&start, "only a fixed number can stand here")),
    }
}

/// One comparison for each sign in a chain such as `1 <= l < r`.
pub fn comparisons(text: &mut Text) -> Parsed<Vec<Condition>> {
    let sign = || {
        let allowed = alt((
            alt(("<=", "≤")).value([true, true, false]),
            alt((">=", "≥")).value([false, true, true]),
            alt(("!=", "≠")).value([true, false, true]),
            alt(("==", "=")).value([false, true, false]),
            "<".value([true, false, false]),
            ">".value([false, false, true]),
        ));
        preceded(spaces, allowed)
    };
    let (mut left, mut found) = (expression(text)?, Vec::new());
    let mut next = Some(expect(sign(), "one of < <= == != >= >").parse_next(text)?);
    while let Some(allowed) = next {
        let right = expression(text)?;
        found.push(Condition { sides: [left, right.clone()], allowed });
        (left, next) = (right, opt(sign()).parse_next(text)?);
    }
    Ok(found)
}
