//! The words, numbers and signs of the notation, and errors with their places.

use super::names::Names;
use crate::syntax::{FormatError, Rule};
use std::cell::RefCell;
use winnow::combinator::{alt, eof, opt, preceded};
use winnow::error::{ErrMode, ParserError};
use winnow::token::{one_of, take_till, take_while};
use winnow::{Parser, Stateful};

const NO_FLOATS: &str = "a format has only integers; for floats, write a generator program";
pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// What is left of a line.
pub type Text<'a> = Stateful<&'a str, State<'a>>;
pub type Parsed<T> = Result<T, ErrMode<Mistake>>;

#[derive(Clone, Copy)]
pub struct State<'a> {
    pub names: &'a RefCell<Names>,
    /// Whether an array's bare name stands for its sum.
    pub sums_arrays: bool,
    /// Whether a comma may separate two numbers here.
    pub is_in_list: bool,
    /// How many expressions are open.
    pub depth: usize,
    line: &'a str,
    number: usize,
}

#[derive(Debug)]
pub struct Mistake {
    /// How many bytes of the line follow it.
    rest: usize,
    message: String,
}

impl std::fmt::Debug for State<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}", self.number)
    }
}

impl ParserError<Text<'_>> for Mistake {
    type Inner = Self;

    fn from_input(text: &Text) -> Self {
        Mistake { rest: text.input.trim_start().len(), message: String::new() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

pub fn parse_line<'a, T>(
    line: &'a str,
    number: usize,
    names: &'a RefCell<Names>,
    parser: impl FnOnce(&mut Text<'a>) -> Parsed<T>,
) -> Result<T, FormatError> {
    let state = State { names, sums_arrays: false, is_in_list: false, depth: 0, line, number };
    parser(&mut Stateful { input: line, state }).map_err(|error| {
        let (ErrMode::Backtrack(mistake) | ErrMode::Cut(mistake)) = error else {
            unreachable!("the line is whole")
        };
        let message =
            if mistake.message.is_empty() { "this cannot be read".into() } else { mistake.message };
        FormatError { line: number, column: state.column(mistake.rest), message }
    })
}

impl State<'_> {
    fn column(&self, rest: usize) -> usize {
        self.line[..self.line.len() - rest].chars().count() + 1
    }
}

/// An error at the start of `text`, after which nothing else is tried.
pub fn mistake(text: &Text, message: impl Into<String>) -> ErrMode<Mistake> {
    ErrMode::Cut(Mistake { message: message.into(), ..Mistake::from_input(text) })
}

/// Makes it an error if `parser` does not match.
pub fn expect<'a, T>(
    mut parser: impl Parser<Text<'a>, T, ErrMode<Mistake>>,
    wanted: &'static str,
) -> impl FnMut(&mut Text<'a>) -> Parsed<T> {
    move |text| {
        opt(parser.by_ref()).parse_next(text)?.ok_or_else(|| {
            match text.input.split_whitespace().next() {
                Some(found) => {
                    mistake(text, format!("expected {wanted}, found `{}`", found.escape_debug()))
                }
                None => mistake(text, format!("expected {wanted}, found the end of the line")),
            }
        })
    }
}

/// The text that has been parsed between two states.
pub fn rule_since(start: &Text, now: &Text) -> Rule {
    let from = start.input.trim_start();
    let text = from[..from.len().saturating_sub(now.input.len())].trim_end().into();
    Rule { text, line: start.state.number, column: start.state.column(from.len()) }
}

pub fn spaces<'a>(text: &mut Text<'a>) -> Parsed<&'a str> {
    take_while(0.., char::is_whitespace).parse_next(text)
}

pub fn symbol<'a>(sign: &'static str) -> impl Parser<Text<'a>, &'a str, ErrMode<Mistake>> {
    preceded(spaces, sign)
}

/// A comment ends a line too.
pub fn end_of_line(text: &mut Text) -> Parsed<()> {
    preceded(spaces, alt((eof, "#", "//"))).void().parse_next(text)
}

pub fn is_in_name(letter: char) -> bool {
    (letter.is_alphanumeric() && !SUPERSCRIPTS.contains(letter)) || letter == '_'
}

pub fn name<'a>(text: &mut Text<'a>) -> Parsed<&'a str> {
    let word = take_while(1.., is_in_name).verify(|word: &str| !word.starts_with(char::is_numeric));
    preceded(spaces, word).parse_next(text)
}

/// In any letter case.
pub fn keyword<'a>(wanted: &'static str) -> impl Parser<Text<'a>, &'a str, ErrMode<Mistake>> {
    name.verify(move |word: &str| word.eq_ignore_ascii_case(wanted))
}

/// Text in straight or curly quotes.
pub fn quoted<'a>(text: &mut Text<'a>) -> Parsed<&'a str> {
    let closing = match preceded(spaces, one_of(['"', '\'', '“'])).parse_next(text)? {
        '“' => '”',
        straight => straight,
    };
    let content = take_till(0.., closing).parse_next(text)?;
    expect(closing, "a closing quote").parse_next(text)?;
    Ok(content)
}

/// Such as `200000`, `200_000`, `2e5` or `1.5e5`.
pub fn number(text: &mut Text) -> Parsed<i128> {
    spaces(text)?;
    let start = *text;
    let digits = || (one_of('0'..='9'), take_while(0.., ('0'..='9', '_', '\''))).take();
    let exponent = preceded((one_of(['e', 'E']), opt('+')), digits());
    let (whole, fraction, exponent) =
        (digits(), opt(preceded('.', digits())), opt(exponent)).parse_next(text)?;

    let is_group = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_in_groups = match text.input.chars().next() {
        Some(',') => {
            is_group(&text.input[1..])
                && (!text.state.is_in_list || text.input[1..].starts_with('0'))
        }
        Some(space) if space.is_whitespace() => is_group(&text.input[space.len_utf8()..]),
        _ => false,
    };
    if is_in_groups || (exponent.is_none() && fraction.is_some_and(is_group)) {
        return Err(mistake(
            &start,
            "write a number with no spaces, commas or points in it, as in 200000, 200_000 or 2e5",
        ));
    } else if fraction.is_some() && exponent.is_none() {
        return Err(mistake(&start, NO_FLOATS));
    } else if text.input.starts_with(is_in_name) {
        return Err(mistake(
            text,
            "a number runs into a name; for a product write `2*n`, and for a power `10^5`",
        ));
    }
    let bare = |digits: &str| digits.replace(['_', '\''], "");
    let fraction = bare(fraction.unwrap_or_default()).trim_end_matches('0').to_owned();
    let too_large = || mistake(&start, "this number overflows 128 bits");
    let exponent: u32 = bare(exponent.unwrap_or("0")).parse().map_err(|_| too_large())?;
    let zeros = exponent.checked_sub(fraction.len() as u32);
    let zeros = zeros.ok_or_else(|| mistake(&start, NO_FLOATS))?;
    let mantissa = (bare(whole) + &fraction).parse::<i128>().ok();
    mantissa
        .and_then(|it| it.checked_mul(10i128.checked_pow(zeros)?))
        .filter(|&it| it < 1 << 125)
        .ok_or_else(too_large)
}
