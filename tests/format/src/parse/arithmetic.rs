//! Expressions and conditions.

use super::names::Name;
use super::tokens::{
    Parsed, SUPERSCRIPTS, Text, expect, mistake, name, number, quoted, spaces, symbol,
};
use crate::expression::{CURRENT, Condition, Expression, Operator, POSITION, Summary};
use winnow::Parser;
use winnow::combinator::{alt, not, opt, preceded, separated, terminated};
use winnow::token::{one_of, take_while};

/// How deep brackets, signs and powers may be nested.
const DEEPEST: usize = 20;
const FUNCTIONS: [&str; 6] = ["abs", "count", "len", "max", "min", "sum"];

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
        let (start, right) = (*text, operand(text)?);
        if let (
            Operator::Multiply,
            Expression::Number(_),
            Expression::Number(101..=109 | 1010..=1018),
        ) = (operator, &left, &right)
        {
            return Err(mistake(
                &start,
                "this looks like a power that was pasted from a page; write it as in `2*10^5`",
            ));
        }
        left = Expression::binary(operator, left, right);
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
            alt((number.map(Expression::Number), letter.map(Expression::Number), bracketed, named));
        let base = expect(base, "a number or a name").parse_next(text)?;
        if let Some(exponent) = opt(superscript).parse_next(text)? {
            Expression::binary(Operator::Power, base, Expression::Number(exponent))
        } else if opt(alt((symbol("^"), symbol("**")))).parse_next(text)?.is_some() {
            Expression::binary(Operator::Power, base, power(text)?)
        } else if text.input.starts_with('(') {
            Expression::binary(Operator::Multiply, base, power(text)?)
        } else {
            base
        }
    };
    text.state.depth -= 1;
    Ok(result)
}

fn superscript(text: &mut Text) -> Parsed<i128> {
    let digit = |letter| SUPERSCRIPTS.chars().position(|it| it == letter).map(|at| at as i128);
    let digits = take_while(1..=3, |letter| digit(letter).is_some()).parse_next(text)?;
    Ok(digits.chars().filter_map(digit).fold(0, |number, digit| 10 * number + digit))
}

/// One letter in quotes, as in `s[i] != "a"`.
fn letter(text: &mut Text) -> Parsed<i128> {
    quoted.verify_map(|it: &str| (it.len() == 1).then(|| it.as_bytes()[0].into())).parse_next(text)
}

fn bracketed(text: &mut Text) -> Parsed<Expression> {
    preceded(symbol("("), terminated(expression, expect(symbol(")"), "`)`"))).parse_next(text)
}

/// A name, an element or a call.
fn named(text: &mut Text) -> Parsed<Expression> {
    let (start, names) = (*text, text.state.names);
    let word = name(text)?;
    let (function, found) = (word.to_ascii_lowercase(), names.borrow().find(word));
    if (found.is_none() || FUNCTIONS.contains(&&*function))
        && opt(symbol("(")).parse_next(text)?.is_some()
    {
        let is_in_list = std::mem::replace(&mut text.state.is_in_list, true);
        let call = call(&function, &start, text)?;
        text.state.is_in_list = is_in_list;
        return expect(symbol(")"), "`)`").value(call).parse_next(text);
    }
    let position =
        opt(preceded('[', terminated(expression, expect(symbol("]"), "`]`")))).parse_next(text)?;
    if let Some(position) = &position
        && names.borrow().current.iter().any(|own| own == word)
    {
        return Ok(Expression::Element(CURRENT, position.clone().into()));
    }
    let found = found.ok_or_else(|| mistake(&start, names.borrow().explain_unknown(word)))?;
    let row = |back| {
        Expression::binary(Operator::Subtract, Expression::Name(POSITION), Expression::Number(back))
    };
    match (found, position) {
        (Name { slot, length: None, .. }, None | Some(Expression::Name(POSITION))) => {
            Ok(Expression::Name(slot))
        }
        (Name { slot, length: None, .. }, Some(position)) if position == row(1) => {
            Ok(Expression::Element(names.borrow_mut().previous_of(slot), position.into()))
        }
        (Name { length: None, .. }, Some(_)) => {
            Err(mistake(&start, format!("of the rows before, only `{word}[i-1]` can be used")))
        }
        (Name { slot, .. }, Some(position)) => Ok(Expression::Element(slot, position.into())),
        (Name { length: Some(length), is_text: true, .. }, None) if text.state.sums_arrays => {
            Ok(length)
        }
        (Name { slot, .. }, None) if text.state.sums_arrays => {
            Ok(Expression::Summary(Summary::Sum, slot))
        }
        _ => Err(mistake(
            &start,
            format!(
                "`{word}` has many elements; use {word}[i], sum({word}), min({word}), max({word}) or len({word})"
            ),
        )),
    }
}

/// From after the opening bracket.
fn call(function: &str, start: &Text, text: &mut Text) -> Parsed<Expression> {
    let names = text.state.names;
    let list = terminated(name, not('[')).verify_map(|word| {
        let Name { slot, length, is_text, .. } = names.borrow().find(word)?;
        Some((slot, length?, is_text))
    });
    match (function, opt(list).parse_next(text)?) {
        ("len", Some((_, length, _))) => Ok(length),
        ("sum", Some((.., true))) => {
            Err(mistake(start, "a string has no sum; use len(s) or count(s,\"1\")"))
        }
        ("abs", None) => {
            let value = expression(text)?;
            let negated =
                Expression::binary(Operator::Subtract, Expression::Number(0), value.clone());
            Ok(Expression::binary(Operator::Max, value, negated))
        }
        ("sum", Some((slot, ..))) => Ok(Expression::Summary(Summary::Sum, slot)),
        ("min", Some((slot, ..))) => Ok(Expression::Summary(Summary::Min, slot)),
        ("max", Some((slot, ..))) => Ok(Expression::Summary(Summary::Max, slot)),
        ("count", Some((slot, ..))) => {
            let wanted = preceded(symbol(","), constant);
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
            format!("there is no function `{function}`; there are {}", FUNCTIONS.join(", ")),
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
