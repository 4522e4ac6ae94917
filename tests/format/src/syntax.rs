//! A format, as the parser leaves it.

use crate::expression::{Condition, Expression, Failure, POSITION, Slot, Value};
use std::fmt;

/// A description of a problem's input.
#[derive(Debug)]
pub struct Format {
    pub(crate) statements: Vec<Statement>,
    pub(crate) totals: Vec<Total>,
    /// The name of each slot.
    pub(crate) names: Vec<String>,
    /// For each slot, whether it counts something: elements, rows or vertices.
    pub(crate) is_size: Vec<bool>,
    /// What the rules imply for single numbers, such as the most edges that a simple graph has.
    pub(crate) limits: Vec<Condition>,
    /// Its comments that start with `# check:`, which say what it does not hold an input to.
    pub checks: Vec<String>,
}

/// A mistake in a format, or a rule of it that cannot be met. It shows as `line:column: message`.
#[derive(Clone, Debug)]
pub struct FormatError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

/// A part of the format's text, for messages.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub text: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub enum Statement {
    /// Its alternatives, of which there is at least one.
    Line(Vec<Line>),
    Repeat(Repeat),
}

#[derive(Debug)]
pub struct Repeat {
    pub count: Expression,
    pub body: Vec<Statement>,
    /// The slots of `x` and of `x[i-1]`, for each name of the body that is used so.
    pub previous: Vec<(Slot, Slot)>,
    pub rule: Rule,
}

#[derive(Debug, Default)]
pub struct Line {
    pub items: Vec<Item>,
    pub conditions: Vec<(Condition, Rule)>,
    /// What holds among the rows of the repetition whose whole body this is.
    pub rows: RowRules,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowRules {
    pub distinct: bool,
    pub sorted: bool,
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub dag: bool,
}

#[derive(Debug)]
pub enum Item {
    Literal(String),
    Field(Field),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub slot: Slot,
    /// Present for an array or a string.
    pub length: Option<Expression>,
    pub domain: Domain,
    /// Whether it is the length of the string that follows, and so no token of its own.
    pub is_implicit: bool,
    pub distinct: bool,
    pub sorted: bool,
    /// What holds at each position of an array.
    pub each: Vec<(Condition, Rule)>,
    pub rule: Rule,
}

/// What a number, or each element, may be. Sets and alphabets are sorted.
#[derive(Clone, Debug)]
pub enum Domain {
    Range([Expression; 2]),
    Set(Vec<i128>),
    Letters(Vec<i128>),
}

/// `sum term <= limit`
#[derive(Debug)]
pub struct Total {
    pub term: Expression,
    pub limit: Expression,
    /// The last of the term's names to be read. The term is added each time that it is.
    pub trigger: Slot,
    pub rule: Rule,
}

impl Format {
    /// The body, if the input is a count and then that many of something which does not depend on it.
    /// Those may be tests, or as well the points of one test.
    pub(crate) fn outer_rows(&self) -> Option<&[Statement]> {
        let [Statement::Line(first), Statement::Repeat(rows)] = &self.statements[..] else {
            return None;
        };
        let [Line { items, .. }] = &first[..] else { return None };
        let [Item::Field(count)] = &items[..] else { return None };
        let is_independent = rows.count == Expression::Name(count.slot)
            && !fields(&rows.body).iter().any(|field| field.uses(count.slot))
            && rows.rows().is_none_or(|line| !line.rows.is_graph());
        is_independent.then_some(&rows.body)
    }

    /// A value for each slot, before anything is read.
    pub(crate) fn initial_values(&self) -> Vec<Value> {
        vec![Value::Number(0); self.names.len()]
    }
}

/// Every line and alternative, in the order of the text.
pub fn lines(statements: &[Statement]) -> Vec<&Line> {
    let mut found = Vec::new();
    for statement in statements {
        match statement {
            Statement::Line(alternatives) => found.extend(alternatives),
            Statement::Repeat(repeat) => found.extend(lines(&repeat.body)),
        }
    }
    found
}

/// Every field, in the same order.
pub fn fields(statements: &[Statement]) -> Vec<&Field> {
    lines(statements).into_iter().flat_map(Line::fields).collect()
}

impl Repeat {
    /// Sets `i`, and what is known of the row before it.
    pub fn start_row(&self, values: &mut [Value], position: i128) {
        values[POSITION] = Value::Number(position);
        for &(own, previous) in &self.previous {
            values[previous] =
                if position > 1 { values[own].clone() } else { Value::list(Vec::new()) };
        }
    }

    /// Its body, if that is one line with rules among its rows.
    pub fn rows(&self) -> Option<&Line> {
        let [Statement::Line(lines)] = &self.body[..] else { return None };
        lines.first().filter(|line| line.rows != RowRules::default())
    }
}

impl RowRules {
    pub fn is_graph(self) -> bool {
        self.tree || self.simple || self.connected || self.dag
    }
}

impl Line {
    /// One for each of its values.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.items.iter().filter_map(|item| match item {
            Item::Field(field) => Some(field),
            Item::Literal(_) => None,
        })
    }

    /// For a line of edges: the lowest vertex of its first number, and the highest of its second.
    pub fn vertices(&self) -> Option<[&Expression; 2]> {
        let mut ranges = self.fields().map(|field| match &field.domain {
            Domain::Range(range) if field.length.is_none() && !field.is_implicit => Some(range),
            _ => None,
        });
        let (first, second) = (ranges.next()??, ranges.next()??);
        let depends_on_row = |bound: &Expression| {
            bound.uses(POSITION) || self.fields().any(|field| bound.uses(field.slot))
        };
        let low = Some(&first[0]).filter(|low| !depends_on_row(low))?;
        Some([low, [&second[1], &first[1]].into_iter().find(|high| !depends_on_row(high))?])
    }
}

impl Field {
    pub fn uses(&self, slot: Slot) -> bool {
        self.length.as_ref().is_some_and(|length| length.uses(slot)) || self.domain.uses(slot)
    }
}

impl Domain {
    pub fn uses(&self, slot: Slot) -> bool {
        matches!(self, Domain::Range(bounds) if bounds.iter().any(|bound| bound.uses(slot)))
    }

    /// Whether it is bounded as the parents of a tree are, by the position alone.
    pub fn is_of_parents(&self) -> bool {
        matches!(self, Domain::Range([_, high]) if high.slots() == [POSITION])
    }

    /// The ends of a range, or the first and the last index of a set.
    pub fn span(&self, values: &[Value]) -> Result<(i128, i128), Failure> {
        match self {
            Domain::Range([low, high]) => Ok((low.evaluate(values)?, high.evaluate(values)?)),
            Domain::Set(members) | Domain::Letters(members) => Ok((0, members.len() as i128 - 1)),
        }
    }

    /// The value at a point of its [`span`](Self::span).
    pub fn at(&self, point: i128) -> i128 {
        match self {
            Domain::Range(_) => point,
            Domain::Set(members) | Domain::Letters(members) => members[point as usize],
        }
    }
}

impl Rule {
    pub fn error(&self, message: impl fmt::Display) -> FormatError {
        let message = format!("`{}`: {message}", self.text);
        FormatError { line: self.line, column: self.column, message }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for FormatError {}
