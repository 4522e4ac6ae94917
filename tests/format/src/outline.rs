//! A format as a program that reads it needs to know it.

use crate::expression::{Expression, Operator, POSITION, Slot, Summary, Value as Known};
use crate::syntax::{self, Domain, Field, Format, Statement};

/// A statement of a format.
pub enum Part {
    /// The items of each alternative.
    Line(Vec<Vec<Item>>),
    /// `count times:`
    Repeat {
        /// As an expression of Rust.
        count: String,
        /// What is repeated.
        body: Vec<Part>,
        /// Whether its rows are edges.
        is_graph: bool,
    },
}

/// A token, an array or a string of a line.
pub enum Item {
    /// A word that is always there.
    Literal(String),
    /// What has a name.
    Value(Value),
}

/// A field of a line.
pub struct Value {
    /// Its name.
    pub name: String,
    /// For an array or a string, as an expression of Rust.
    pub length: Option<String>,
    /// What it is, or what each element is.
    pub kind: ValueKind,
}

/// The kinds of field.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    /// An integer.
    Number {
        /// About the least that it can be.
        low: i128,
        /// About the most.
        high: i128,
        /// Whether it is a size, or is bounded by one.
        is_index: bool,
    },
    /// One letter.
    Letter,
    /// A string.
    Text,
}

struct Outliner<'a> {
    format: &'a Format,
    rename: &'a dyn Fn(&str) -> String,
    /// The least and the greatest value of each slot.
    ends: [Vec<Known>; 2],
    is_index: Vec<bool>,
    /// For the length of a string that the input does not give, the slot of that string.
    strings: Vec<Option<Slot>>,
}

impl Format {
    /// The names that it defines.
    pub fn names(&self) -> Vec<String> {
        syntax::fields(&self.statements)
            .iter()
            .map(|field| self.names[field.slot].clone())
            .collect()
    }

    /// Whether the input is a count, and then that many of something which does not depend on it.
    pub fn starts_with_count(&self) -> bool {
        self.outer_rows().is_some()
    }

    /// Its statements, with each name as `rename` has it.
    pub fn outline(&self, rename: &dyn Fn(&str) -> String) -> Vec<Part> {
        let mut ends = [self.initial_values(), self.initial_values()];
        (ends[0][POSITION], ends[1][POSITION]) =
            (Known::Number(1), Known::Number(self.greatest_size().into()));
        let mut is_index = self.is_size.clone();
        is_index[POSITION] = true;
        Outliner { format: self, rename, ends, is_index, strings: vec![None; self.names.len()] }
            .parts(&self.statements)
    }
}

impl Outliner<'_> {
    fn parts(&mut self, statements: &[Statement]) -> Vec<Part> {
        let part = |statement: &Statement| match statement {
            Statement::Line(lines) => {
                Part::Line(lines.iter().map(|line| self.items(line)).collect())
            }
            Statement::Repeat(repeat) => Part::Repeat {
                count: self.rust(&repeat.count, 0),
                body: self.parts(&repeat.body),
                is_graph: repeat.rows().is_some_and(|line| line.rows.is_graph()),
            },
        };
        statements.iter().map(part).collect()
    }

    fn items(&mut self, line: &syntax::Line) -> Vec<Item> {
        let mut items = Vec::new();
        for (at, item) in line.items.iter().enumerate() {
            match (item, line.items.get(at + 1)) {
                (syntax::Item::Literal(word), _) => items.push(Item::Literal(word.clone())),
                (syntax::Item::Field(field), Some(syntax::Item::Field(next)))
                    if field.is_implicit =>
                {
                    self.kind(field);
                    self.strings[field.slot] = Some(next.slot);
                }
                (syntax::Item::Field(field), _) => items.push(Item::Value(Value {
                    name: (self.rename)(&self.format.names[field.slot]),
                    length: field.length.as_ref().map(|length| self.rust(length, 0)),
                    kind: self.kind(field),
                })),
            }
        }
        items
    }

    fn kind(&mut self, field: &Field) -> ValueKind {
        let (low, high) = match &field.domain {
            Domain::Letters(_) => {
                return if field.length.is_some() { ValueKind::Text } else { ValueKind::Letter };
            }
            Domain::Set(members) => (members[0], members[members.len() - 1]),
            Domain::Range([low, high]) => {
                let values = |bound: &Expression| {
                    self.ends.iter().flat_map(|ends| bound.evaluate(ends)).collect::<Vec<_>>()
                };
                let is_bounded = matches!(high.slots()[..], [slot] if self.is_index[slot])
                    && !high.parts().iter().any(|it| {
                        matches!(it, Expression::Binary(Operator::Multiply | Operator::Power, _))
                    });
                self.is_index[field.slot] = self.format.is_size[field.slot] || is_bounded;
                (
                    values(low).into_iter().min().unwrap_or(i64::MIN.into()),
                    values(high).into_iter().max().unwrap_or(i64::MAX.into()),
                )
            }
        };
        for (ends, end) in self.ends.iter_mut().zip([low, high]) {
            ends[field.slot] =
                if field.length.is_some() { Known::list(vec![end]) } else { Known::Number(end) };
        }
        ValueKind::Number { low, high, is_index: self.is_index[field.slot] }
    }

    /// It is put in brackets if its operator binds less than `binding`.
    fn rust(&self, expression: &Expression, binding: u8) -> String {
        let name = |slot: Slot| (self.rename)(&self.format.names[slot]);
        match expression {
            Expression::Number(number) => number.to_string(),
            Expression::Name(slot) => self.strings[*slot]
                .map_or_else(|| name(*slot), |string| format!("{}.len()", name(string))),
            Expression::Element(slot, position) => {
                format!("{}[{} - 1] as usize", name(*slot), self.rust(position, 1))
            }
            Expression::Summary(summary, slot) => match summary {
                Summary::Sum => {
                    format!("{}.iter().map(|&it| it as usize).sum::<usize>()", name(*slot))
                }
                Summary::Min => format!("*{}.iter().min().unwrap() as usize", name(*slot)),
                Summary::Max => format!("*{}.iter().max().unwrap() as usize", name(*slot)),
                Summary::Count(wanted) => {
                    format!("{}.iter().filter(|&&it| it == {wanted}).count()", name(*slot))
                }
            },
            Expression::Binary(operator, sides) => {
                let [left, right] = &**sides;
                let (sign, own) = match operator {
                    Operator::Add => ("+", 1),
                    Operator::Subtract => ("-", 1),
                    Operator::Multiply => ("*", 2),
                    Operator::Divide => ("/", 2),
                    Operator::Remainder => ("%", 2),
                    Operator::Min => {
                        return format!(
                            "usize::min({}, {})",
                            self.rust(left, 0),
                            self.rust(right, 0)
                        );
                    }
                    Operator::Max => {
                        return format!(
                            "usize::max({}, {})",
                            self.rust(left, 0),
                            self.rust(right, 0)
                        );
                    }
                    Operator::Power => {
                        return format!(
                            "usize::pow({}, {} as u32)",
                            self.rust(left, 0),
                            self.rust(right, 3)
                        );
                    }
                };
                let text = format!("{} {sign} {}", self.rust(left, own), self.rust(right, own + 1));
                if own < binding { format!("({text})") } else { text }
            }
        }
    }
}
