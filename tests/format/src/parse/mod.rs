//! From the text of a format to its statements.

mod arithmetic;
mod limits;
mod line;
mod literals;
mod names;
mod sizes;
mod tokens;

use crate::expression::{Expression, Operator};
use crate::syntax::{Format, FormatError, Repeat, Rule, Statement, Total, fields};
use arithmetic::expression;
use names::Names;
use std::cell::RefCell;
use tokens::{Parsed, Text, end_of_line, expect, keyword, mistake, rule_since, symbol};
use winnow::Parser;
use winnow::combinator::{alt, opt};

const LONGEST_LINE: usize = 1000;
const MOST_LINES: usize = 1000;
/// How deep repetitions may be nested.
const DEEPEST: usize = 16;

/// A line of the format that is not blank.
#[derive(Clone, Copy)]
struct SourceLine<'a> {
    number: usize,
    indent: &'a str,
    text: &'a str,
}

impl Format {
    /// Reads the notation of `docs/format.md`.
    pub fn parse(source: &str) -> Result<Self, FormatError> {
        let (mut totals, mut lines) = (Vec::new(), Vec::new());
        for (text, number) in source.lines().flat_map(|line| line.split('\r')).zip(1..) {
            let content = text.trim_start();
            let line = SourceLine { number, indent: &text[..text.len() - content.len()], text };
            if content.is_empty() || content.starts_with('#') || content.starts_with("//") {
                continue;
            } else if text.len() > LONGEST_LINE || number > MOST_LINES {
                return Err(line.error(&format!(
                    "a format has at most {MOST_LINES} lines, of {LONGEST_LINE} bytes each"
                )));
            }
            if is_total(content) { &mut totals } else { &mut lines }.push(line);
        }
        if lines.is_empty() {
            return Err(FormatError {
                line: 1,
                column: 1,
                message: "the format describes no line of input".into(),
            });
        }

        let names = &RefCell::new(Names::default());
        let statements = block(&lines, names, 0)?;
        names.borrow_mut().open_all_scopes();
        let totals: Vec<_> =
            totals.iter().map(|line| line.parse(names, total)).collect::<Result<_, _>>()?;
        let names = names.take().into_spellings();
        let is_size = sizes::find(&statements, &totals, names.len());
        let limits = limits::find(&statements, &is_size);
        let checks =
            source.split(['\n', '\r']).map(str::trim).filter(|line| line.starts_with("# check:"));
        Ok(Format {
            statements,
            totals,
            names,
            is_size,
            limits,
            checks: checks.map(String::from).collect(),
        })
    }
}

/// `sum n <= 9` is, and `sum=1..9` and `sum l=1..n` are not.
fn is_total(content: &str) -> bool {
    let first_word = content.split(|letter: char| !tokens::is_in_name(letter)).next();
    let sign = content.chars().find(|letter| "=<>≤#|".contains(*letter));
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("sum"))
        && matches!(sign, Some('<' | '≤' | '>'))
}

/// The statements of lines that have the first one's indentation, each with the deeper lines below it.
fn block(
    mut lines: &[SourceLine],
    names: &RefCell<Names>,
    depth: usize,
) -> Result<Vec<Statement>, FormatError> {
    let (mut statements, indent) = (Vec::new(), lines[0].indent);
    while let [line, rest @ ..] = lines {
        if line.indent != indent {
            return Err(line.error(
                "this indentation matches no line above; use either tabs or spaces throughout",
            ));
        }
        let is_deeper = |next: &&SourceLine| {
            next.indent.len() > indent.len() && next.indent.starts_with(indent)
        };
        let (below, after) = rest.split_at(rest.iter().take_while(is_deeper).count());
        statements.push(statement(line, below, names, depth)?);
        lines = after;
    }
    Ok(statements)
}

fn statement(
    line: &SourceLine,
    below: &[SourceLine],
    names: &RefCell<Names>,
    depth: usize,
) -> Result<Statement, FormatError> {
    let scope = names.borrow().scope();
    let (counts, alternatives) = line.parse(names, |text| {
        let mut counts = Vec::new();
        while starts_repetition(text.input) {
            counts.push(count(text)?);
        }
        let is_header = !counts.is_empty() && opt(end_of_line).parse_next(text)?.is_some();
        let is_row = !counts.is_empty() || names.borrow().is_whole_body;
        Ok((counts, if is_header { None } else { Some(line::alternatives(text, is_row)?) }))
    })?;
    if depth + counts.len() > DEEPEST {
        return Err(line.error(&format!("repetitions are nested more than {DEEPEST} deep")));
    }
    let mut body = match (alternatives, below) {
        (Some(alternatives), []) => vec![Statement::Line(alternatives)],
        (Some(_), [next, ..]) => {
            return Err(
                next.error("this line is indented, but the one above does not end in `times:`")
            );
        }
        (None, []) => {
            return Err(line.error(
                "nothing follows `times:`; write the rest on this line, or indent it below",
            ));
        }
        (None, _) => {
            names.borrow_mut().is_whole_body = below.len() == 1;
            let body = block(below, names, depth + counts.len());
            names.borrow_mut().is_whole_body = false;
            body?
        }
    };
    if !counts.is_empty() {
        names.borrow_mut().close(scope);
    }
    for (count, rule) in counts.into_iter().rev() {
        let own = fields(&body);
        let is_own = |pair: &mut (_, _)| own.iter().any(|field| field.slot == pair.0);
        let previous = names.borrow_mut().previous.extract_if(.., is_own).collect();
        body = vec![Statement::Repeat(Repeat { count, body, previous, rule })];
    }
    Ok(body.remove(0))
}

/// Whether the word `times` comes before any field or comment.
fn starts_repetition(text: &str) -> bool {
    let before_fields = text.split(['=', '"', '#', '[']).next().unwrap_or(text);
    let mut words = before_fields.split(|letter: char| !tokens::is_in_name(letter));
    let is_field_name = text[before_fields.len()..].starts_with(['=', '['])
        && before_fields.trim_end().to_ascii_lowercase().ends_with("times");
    words.any(|word| word.eq_ignore_ascii_case("times")) && !is_field_name
}

/// `n-1 times:`
fn count(text: &mut Text) -> Parsed<(Expression, Rule)> {
    let start = *text;
    let count = expression(text)?;
    expect(keyword("times"), "`times:`").parse_next(text)?;
    let rule = rule_since(&start, text);
    opt(symbol(":")).parse_next(text)?;
    text.state.names.borrow_mut().open_position();
    Ok((count, rule))
}

/// `sum n <= 2e5`
fn total(text: &mut Text) -> Parsed<Total> {
    let start = *text;
    (keyword("sum"), opt(keyword("of"))).parse_next(text)?;
    text.state.sums_arrays = true;
    let term = expression(text)?;
    let margin = alt((symbol("<=").value(0), symbol("≤").value(0), symbol("<").value(1)));
    let margin =
        expect(margin, "`<=`, since only the upper end of a sum can be given").parse_next(text)?;
    let limit =
        Expression::binary(Operator::Subtract, expression(text)?, Expression::Number(margin));
    let rule = rule_since(&start, text);
    expect(end_of_line, "the end of the line").parse_next(text)?;
    let names = text.state.names.borrow();
    match names.defined_last(&term.slots()) {
        Some(trigger) => Ok(Total { term, limit, trigger, rule }),
        None => Err(mistake(&start, "this sum adds up no name")),
    }
}

impl<'a> SourceLine<'a> {
    fn parse<T>(
        &self,
        names: &'a RefCell<Names>,
        parser: impl FnOnce(&mut Text<'a>) -> Parsed<T>,
    ) -> Result<T, FormatError> {
        tokens::parse_line(self.text, self.number, names, parser)
    }

    fn error(&self, message: &str) -> FormatError {
        FormatError {
            line: self.number,
            column: self.indent.chars().count() + 1,
            message: message.into(),
        }
    }
}
