//! What is known of an input: its lines, its variables, and their limits.

use std::collections::BTreeSet;

/// An index of [`Model::variables`], which are in the order of the input.
pub type Id = usize;

#[derive(Default)]
pub struct Model {
    pub variables: Vec<Variable>,
    pub lines: Vec<Line>,
    /// The formula for the count of each repetition.
    pub counts: Vec<String>,
    /// Whether the first repetition is that of the tests.
    pub has_tests: bool,
    /// Whether the statement draws the input, as AtCoder does.
    pub has_diagram: bool,
    pub orders: Vec<Order>,
    /// The term and the limit of each sum over the whole input.
    pub totals: Vec<(Term, Term)>,
    /// What was not understood.
    pub checks: Vec<String>,
    /// The sentences that are still to be read for facts, each with the line that it follows.
    pub unread: Vec<(String, Option<usize>)>,
    /// The first line that the sentence in hand has added.
    pub first_new_line: Option<usize>,
    /// The line that the sentence in hand speaks of.
    pub focus: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Variable {
    /// Its letters in the statement.
    pub base: String,
    /// As in `x_1` or `P_x`, where that is part of the name and no index.
    pub label: Option<String>,
    /// Whether those are the statement's, and not made up.
    pub has_name: bool,
    /// Whether the statement writes it with an index.
    pub is_indexed: bool,
    /// Its name in the format.
    pub name: String,
    pub line: usize,
    pub kind: Option<Kind>,
    /// For an array, the formula for its number of elements.
    pub count: Option<String>,
    /// For a string, that for its length.
    pub length: Option<String>,
    pub alphabet: String,
    /// The values that a number may have, if they are listed.
    pub members: Vec<String>,
    pub is_positive: bool,
    /// Whether its sentence speaks of the length of a string.
    pub is_length: bool,
    pub rules: BTreeSet<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Letter,
    Text,
}

#[derive(Clone, Default)]
pub struct Line {
    /// The repetitions that it is in, outermost first.
    pub within: Vec<usize>,
    /// The words that it starts with, if it is one of several alternatives.
    pub literal: Option<String>,
    pub rules: BTreeSet<&'static str>,
    pub conditions: Vec<String>,
}

/// An expression in the format's notation. A string stands for its length.
#[derive(Clone, PartialEq)]
pub struct Term {
    pub text: String,
    pub variables: Vec<Id>,
    /// Whether it is one variable and nothing else.
    pub is_bare: bool,
}

/// `low ≤ high`, or `low < high`.
#[derive(PartialEq)]
pub struct Order {
    pub low: Term,
    pub high: Term,
    pub is_strict: bool,
}

impl Term {
    pub fn constant(text: impl Into<String>) -> Self {
        Term { text: text.into(), variables: Vec::new(), is_bare: false }
    }

    pub fn variable(&self) -> Option<Id> {
        self.variables.first().copied().filter(|_| self.is_bare)
    }

    pub fn latest(&self) -> Option<Id> {
        self.variables.iter().copied().max()
    }
}

impl Model {
    pub fn repetition(&mut self, count: &str) -> usize {
        self.counts.push(count.into());
        self.counts.len() - 1
    }

    pub fn add_line(
        &mut self,
        within: &[usize],
        literal: Option<String>,
        variables: Vec<Variable>,
    ) {
        let line = self.lines.len();
        self.first_new_line.get_or_insert(line);
        self.lines.push(Line { within: within.into(), literal, ..Line::default() });
        for variable in variables {
            let label =
                variable.label.iter().flat_map(|it| it.chars()).filter(char::is_ascii_alphanumeric);
            let spelled: String = variable.base.chars().chain(label).collect();
            let is_free = |name: &String| {
                let is_taken = |other: &Variable| {
                    other.name == *name
                        && (other.line == line || self.lines[other.line].literal.is_none())
                };
                !self.variables[usize::from(self.has_tests)..].iter().any(is_taken)
                    && !["i", "sum", "min", "max", "len", "count", "times"].contains(&&**name)
            };
            let numbered = (2..).map(|number| format!("{}{number}", spelled.to_lowercase()));
            let name = [spelled.to_lowercase(), spelled.clone()]
                .into_iter()
                .chain(numbered)
                .find(is_free)
                .expect("numbers never end");
            self.variables.push(Variable { name, line, ..variable });
        }
    }

    pub fn remove_last_line(&mut self) {
        self.lines.pop();
        self.variables.retain(|it| it.line < self.lines.len());
        self.orders.retain(|it| it.low.latest().max(it.high.latest()) < Some(self.variables.len()));
    }

    /// With its names meaning what they do at a line.
    pub fn up_to(&self, line: usize) -> Model {
        Model {
            focus: Some(line),
            variables: self.variables.clone(),
            lines: self.lines.clone(),
            ..Model::default()
        }
    }

    pub fn on_line(&self, line: usize) -> Vec<Id> {
        (0..self.variables.len()).filter(|&id| self.variables[id].line == line).collect()
    }

    /// Whether a line is all that a repetition repeats, other than that of the tests.
    pub fn is_row(&self, line: usize) -> bool {
        let within = &self.lines[line].within;
        within.len() > usize::from(self.has_tests)
            && self.lines.iter().filter(|it| it.within.starts_with(within)).count() == 1
    }

    /// Whether one variable is still in scope where a later one is read.
    pub fn sees(&self, later: Id, earlier: Id) -> bool {
        let [own, other] = [later, earlier].map(|id| self.variables[id].line);
        own == other
            || (self.lines[own].within.starts_with(&self.lines[other].within)
                && self.lines[other].literal.is_none())
    }

    /// The variables that a name in a formula stands for: `x_i` may be both `x_1` and `x_2`.
    pub fn find(&self, base: &str, subscript: Option<&str>) -> Vec<Id> {
        let is_hidden = |line: usize| {
            let is_alternative = |line: usize| self.lines[line].literal.is_some();
            self.focus
                .is_some_and(|focus| focus != line && is_alternative(focus) && is_alternative(line))
        };
        let is_index = subscript
            .is_some_and(|it| pattern!(r"^[a-z](?:[-+]1)?(?:,?[a-z](?:[-+]1)?)*$").is_match(it));
        let preferences: [&dyn Fn(&Variable) -> bool; 3] = [
            &|it| it.label.as_deref() == subscript && !it.is_indexed,
            &|it| is_index && (it.is_indexed || it.label.is_some()),
            &|it| it.label.is_none() && (subscript.is_none() || is_index),
        ];
        for is_meant in preferences {
            let mut found: Vec<_> = (0..self.variables.len()).collect();
            found.retain(|&id| {
                self.variables[id].base == base
                    && !is_hidden(self.variables[id].line)
                    && is_meant(&self.variables[id])
            });
            // Of two with one name, a sentence means the last that has been introduced.
            let is_introduced =
                |&id: &Id| self.focus.is_none_or(|focus| self.variables[id].line <= focus);
            if let Some(last) =
                found.iter().copied().rfind(is_introduced).or(found.first().copied())
            {
                let is_alike =
                    |it: &Variable| it.label.is_some() || self.lines[it.line].literal.is_some();
                found.retain(|&id| {
                    id == last || (is_alike(&self.variables[id]) && is_alike(&self.variables[last]))
                });
                return found;
            }
        }
        Vec::new()
    }

    pub fn term(&self, id: Id) -> Term {
        let Variable { name, kind, count, .. } = &self.variables[id];
        let text = match (kind, count) {
            (Some(Kind::Text), _) => format!("len({name})"),
            (_, Some(_)) => format!("{name}[i]"),
            _ => name.clone(),
        };
        Term { text, variables: vec![id], is_bare: true }
    }

    pub fn check(&mut self, sentence: &str) {
        let text = sentence.replace(['$', '`'], "");
        let text = pattern!(r"([_^])(?:\{(\w+)\}|\((\w+)\))")
            .replace_all(&text, "$1$2$3")
            .replace(char::is_control, " ");
        if !self.checks.contains(&text) {
            self.checks.push(text);
        }
    }
}
