//! An input as a tree of values, and as text.

use crate::expression::Value;
use crate::syntax::{Domain, Format, Item, Line, Statement};

/// An input that fits its format.
#[derive(Clone)]
pub struct Input<'a> {
    pub(crate) format: &'a Format,
    pub(crate) nodes: Vec<Node>,
}

/// What one statement of the format stands for.
#[derive(Clone, Debug)]
pub enum Node {
    /// Which alternative it is, and a value for each of that one's fields.
    Line(usize, Vec<Value>),
    /// The nodes of the body, for each time round.
    Repeat(Vec<Vec<Node>>),
}

impl Input<'_> {
    /// With one space between tokens, and a line feed after each line.
    pub fn text(&self) -> Vec<u8> {
        print(&self.format.statements, &self.nodes)
    }

    /// The text of each test, if the format is a count and then that many of something.
    pub fn tests(&self) -> Option<Vec<Vec<u8>>> {
        match (&self.format.statements[..], &self.nodes[..]) {
            (
                [Statement::Line(_), Statement::Repeat(tests)],
                [Node::Line(_, count), Node::Repeat(rows)],
            ) if count.len() == 1 && *count[0].elements() == [rows.len() as i128] => {
                Some(rows.iter().map(|row| print(&tests.body, row)).collect())
            }
            _ => None,
        }
    }
}

/// The values of a row that is one line.
pub fn row_values(row: &[Node]) -> &[Value] {
    match row {
        [Node::Line(_, values)] => values,
        _ => &[],
    }
}

/// What rows are compared by, for `sorted` and `distinct`. The length of a string does not count.
pub fn row_key(line: &Line, row: &[Node]) -> Vec<Vec<i128>> {
    let shown = line.fields().zip(row_values(row)).filter(|(field, _)| !field.is_implicit);
    shown.map(|(_, value)| value.elements().to_vec()).collect()
}

pub fn print(statements: &[Statement], nodes: &[Node]) -> Vec<u8> {
    let mut text = Vec::new();
    print_onto(statements, nodes, &mut text);
    text
}

fn print_onto(statements: &[Statement], nodes: &[Node], text: &mut Vec<u8>) {
    for pair in statements.iter().zip(nodes) {
        match pair {
            (Statement::Line(lines), Node::Line(chosen, values)) => {
                print_line(&lines[*chosen], values, text)
            }
            (Statement::Repeat(repeat), Node::Repeat(rows)) => {
                rows.iter().for_each(|row| print_onto(&repeat.body, row, text));
            }
            _ => unreachable!("a tree has the shape of its format"),
        }
    }
}

fn print_line(line: &Line, values: &[Value], text: &mut Vec<u8>) {
    let (mut values, start) = (values.iter(), text.len());
    for item in &line.items {
        let field = match item {
            Item::Field(field) => field,
            Item::Literal(word) => {
                text.extend(word.bytes().chain([b' ']));
                continue;
            }
        };
        let value = values.next().expect("each field has a value");
        if matches!(field.domain, Domain::Letters(_)) {
            let letters = value.letters();
            text.reserve(letters.len() + 2);
            text.extend_from_slice(&letters);
            text.extend((!letters.is_empty()).then_some(b' '));
        } else if !field.is_implicit {
            for &number in value.elements().iter() {
                text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                text.push(b' ');
            }
        }
    }
    if text.len() > start {
        text.pop();
    }
    text.push(b'\n');
}
