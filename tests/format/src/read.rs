//! Reads an input by its format, a token at a time as a solution does.

use crate::expression::{CURRENT, Condition, Expression, Failure, POSITION, Value};
use crate::graph;
use crate::input::{Input, Node, row_key};
use crate::syntax::{Domain, Field, Format, FormatError, Item, Line, Repeat, Rule, Statement};
use crate::{LARGEST_INPUT_BYTES, MOST_LINES};
use std::collections::HashSet;
use std::fmt;

/// Where an input breaks its format. It shows as one sentence, with the value and the rule.
#[derive(Debug)]
pub struct Mismatch {
    /// The line of the input, from 1.
    pub line: usize,
    problem: String,
    rule: Option<Rule>,
}

/// A [`Mismatch`] by its offset, since most are those of an alternative that is not the one.
struct Fault<'a> {
    offset: usize,
    problem: String,
    rule: Option<&'a Rule>,
}

type Result<'a, T> = std::result::Result<T, Fault<'a>>;

struct Reader<'a, 'text> {
    format: &'a Format,
    text: &'text [u8],
    /// The start of the last token, and of what is unread.
    token_start: usize,
    offset: usize,
    values: Vec<Value>,
    totals: Vec<i128>,
    rows: usize,
}

impl Format {
    /// Checks an input against every rule.
    pub fn read(&self, text: &[u8]) -> std::result::Result<Input<'_>, Mismatch> {
        let (values, totals) = (self.initial_values(), vec![0; self.totals.len()]);
        let mut reader =
            Reader { format: self, text, token_start: 0, offset: 0, values, totals, rows: 0 };
        let nodes = reader.whole().map_err(|Fault { offset, problem, rule }| {
            let line = 1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count();
            Mismatch { line, problem, rule: rule.cloned() }
        })?;
        Ok(Input { format: self, nodes })
    }
}

impl<'a, 'text> Reader<'a, 'text> {
    fn whole(&mut self) -> Result<'a, Vec<Node>> {
        let beyond_rules = |offset, problem| Err(Fault { offset, problem, rule: None });
        if self.text.len() > LARGEST_INPUT_BYTES {
            return beyond_rules(0, format!("the input is over {} MB", LARGEST_INPUT_BYTES >> 20));
        }
        let nodes = self.statements(&self.format.statements)?;
        match self.token() {
            [] => Ok(nodes),
            extra => beyond_rules(
                self.token_start,
                format!("{} follows the end of the format", quoted(extra)),
            ),
        }
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<'a, Vec<Node>> {
        let mut nodes = Vec::with_capacity(statements.len());
        for statement in statements {
            nodes.push(match statement {
                Statement::Line(lines) => self.alternatives(lines)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
            });
        }
        Ok(nodes)
    }

    /// The first that fits. If none does, the fault is that of the one that got furthest.
    fn alternatives(&mut self, lines: &'a [Line]) -> Result<'a, Node> {
        let (offset, totals, mut furthest) = (self.offset, self.totals.clone(), None::<Fault>);
        for (index, line) in lines.iter().enumerate() {
            match self.line(line) {
                Ok(values) => return Ok(Node::Line(index, values)),
                Err(fault) if furthest.as_ref().is_some_and(|it| it.offset >= fault.offset) => {}
                Err(fault) => furthest = Some(fault),
            }
            self.offset = offset;
            self.totals.clone_from(&totals);
        }
        Err(furthest.expect("a line has an alternative"))
    }

    fn line(&mut self, line: &'a Line) -> Result<'a, Vec<Value>> {
        let mut values = Vec::with_capacity(line.items.len());
        for item in &line.items {
            match item {
                Item::Field(field) => values.push(self.field(field)?),
                Item::Literal(word) => {
                    let token = self.token();
                    let problem = || format!("expected {word:?}, found {}", quoted(token));
                    self.require(token == word.as_bytes(), &line.rule, problem)?;
                }
            }
        }
        self.require_all(&line.conditions)?;
        Ok(values)
    }

    fn require_all(&self, conditions: &'a [(Condition, Rule)]) -> Result<'a, ()> {
        for (condition, rule) in conditions {
            let holds = self.evaluated(condition.holds(&self.values), rule)?;
            self.require(holds, rule, || {
                let [left, right] =
                    condition.sides.each_ref().map(|it| it.evaluate(&self.values).unwrap_or(0));
                format!("the two sides are {left} and {right}")
            })?;
        }
        Ok(())
    }

    fn field(&mut self, field: &'a Field) -> Result<'a, Value> {
        let value = match (&field.length, &field.domain) {
            (None, _) if field.is_implicit => {
                let offset = self.offset;
                let length = self.token().len() as i128;
                self.offset = offset;
                Value::Number(self.member(field, length)?)
            }
            (None, Domain::Letters(_)) => Value::Number(self.string(field, 1)?[0].into()),
            (None, _) => Value::Number(self.number(field)?),
            (Some(length), _) => self.list(field, length)?,
        };
        self.values[field.slot] = value.clone();
        for (index, total) in self.format.totals.iter().enumerate() {
            if total.trigger == field.slot {
                let term = self.evaluated(total.term.evaluate(&self.values), &total.rule)?;
                let limit = self.evaluated(total.limit.evaluate(&self.values), &total.rule)?;
                self.totals[index] = self.totals[index].saturating_add(term);
                let sum = self.totals[index];
                self.require(sum <= limit, &total.rule, || format!("the sum reaches {sum}"))?;
            }
        }
        Ok(value)
    }

    fn list(&mut self, field: &'a Field, length: &Expression) -> Result<'a, Value> {
        let (length, outer) = (self.count(length, &field.rule)?, self.values[POSITION].clone());
        let list = self.elements(field, length);
        self.values[POSITION] = outer;
        let list = list?;
        if field.sorted || field.distinct {
            self.check_order(field, &list.elements())?;
        }
        Ok(list)
    }

    fn elements(&mut self, field: &'a Field, length: usize) -> Result<'a, Value> {
        if matches!(field.domain, Domain::Letters(_)) {
            self.values[CURRENT] = Value::string(self.string(field, length)?.into());
        } else {
            self.values[CURRENT] = Value::list(Vec::new());
            for index in 0..length {
                self.values[POSITION] = Value::Number(index as i128 + 1);
                let element = self.number(field)?;
                self.values[CURRENT].end_with(index, element);
            }
        }
        for position in (1..=length).take_while(|_| !field.each.is_empty()) {
            self.values[POSITION] = Value::Number(position as i128);
            self.require_all(&field.each)?;
        }
        Ok(self.values[CURRENT].clone())
    }

    fn check_order(&self, field: &'a Field, elements: &[i128]) -> Result<'a, ()> {
        let name = &self.format.names[field.slot];
        if let Some(at) =
            (1..elements.len()).find(|&at| field.sorted && elements[at - 1] > elements[at])
        {
            let problem = format!("element {} of {name} is less than the one before it", at + 1);
            return Err(self.fault(&field.rule, problem));
        }
        if field.distinct {
            let mut sorted = elements.to_vec();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(
                    self.fault(&field.rule, format!("{name} has {} twice", shown(field, pair[0])))
                );
            }
        }
        Ok(())
    }

    fn string(&mut self, field: &'a Field, length: usize) -> Result<'a, &'text [u8]> {
        let token = if length == 0 { &[] } else { self.token() };
        self.require(token.len() == length, &field.rule, || {
            format!(
                "expected a string of length {length}, found {} of length {}",
                quoted(token),
                token.len()
            )
        })?;
        let mut is_checked = [false; 256];
        for &letter in
            token.iter().filter(|&&it| !std::mem::replace(&mut is_checked[usize::from(it)], true))
        {
            self.member(field, letter.into())?;
        }
        Ok(token)
    }

    fn number(&mut self, field: &'a Field) -> Result<'a, i128> {
        let token = self.token();
        match str::from_utf8(token).ok().and_then(|text| text.parse().ok()) {
            Some(number) => self.member(field, number),
            None => {
                Err(self
                    .fault(&field.rule, format!("expected an integer, found {}", quoted(token))))
            }
        }
    }

    fn member(&self, field: &'a Field, value: i128) -> Result<'a, i128> {
        let (low, high) = self.evaluated(field.domain.span(&self.values), &field.rule)?;
        let name = &self.format.names[field.slot];
        match &field.domain {
            Domain::Range(_) => self.require((low..=high).contains(&value), &field.rule, || {
                format!("{name} has the value {value}, which is not in {low}..{high}")
            }),
            Domain::Set(members) | Domain::Letters(members) => {
                let problem = || format!("{name} has the value {}", shown(field, value));
                self.require(members.binary_search(&value).is_ok(), &field.rule, problem)
            }
        }?;
        Ok(value)
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Result<'a, Node> {
        let count = self.count(&repeat.count, &repeat.rule)?;
        self.rows = self.rows.saturating_add(count);
        let is_in_limit = self.rows <= MOST_LINES;
        self.require(is_in_limit, &repeat.rule, || format!("that makes over {MOST_LINES} lines"))?;
        let (outer, mut rows, mut starts) = (self.values[POSITION].clone(), Vec::new(), Vec::new());
        for position in 1..=count {
            repeat.start_row(&mut self.values, position as i128);
            rows.push(self.statements(&repeat.body)?);
            starts.push(self.token_start);
        }
        self.values[POSITION] = outer;
        if let Some(line) = repeat.rows() {
            self.check_rows(line, &rows).map_err(|(row, problem)| {
                let offset = row.map_or(self.token_start, |row| starts[row]);
                Fault { offset, problem, rule: Some(&line.rule) }
            })?;
        }
        Ok(Node::Repeat(rows))
    }

    fn check_rows(
        &self,
        line: &Line,
        rows: &[Vec<Node>],
    ) -> std::result::Result<(), (Option<usize>, String)> {
        if line.rows.sorted || line.rows.distinct {
            let keys: Vec<_> = rows.iter().map(|row| row_key(line, row)).collect();
            let mut seen = HashSet::new();
            for (index, key) in keys.iter().enumerate() {
                if line.rows.sorted && index > 0 && keys[index - 1] > *key {
                    return Err((Some(index), "this row is less than the one before it".into()));
                } else if line.rows.distinct && !seen.insert(key) {
                    return Err((Some(index), "this row is there twice".into()));
                }
            }
        }
        let Some(ends) = line.vertices().filter(|_| line.rows.is_graph()) else { return Ok(()) };
        let [low, high] =
            ends.map(|end| end.evaluate(&self.values).map_err(|cause| (None, cause.into())));
        let edges: Vec<_> = rows.iter().map(|row| graph::edge(row)).collect();
        graph::check(line.rows, high? - low? + 1, &edges)
    }

    fn count(&self, count: &Expression, rule: &'a Rule) -> Result<'a, usize> {
        let count = self.evaluated(count.evaluate(&self.values), rule)?;
        count.try_into().map_err(|_| self.fault(rule, format!("the count is {count}")))
    }

    /// Empty at the end of the input.
    fn token(&mut self) -> &'text [u8] {
        let is_space = |byte: &u8| matches!(byte, 9..=13 | b' ');
        let Some(skipped) = self.text[self.offset..].iter().position(|byte| !is_space(byte)) else {
            return &[];
        };
        self.token_start = self.offset + skipped;
        let token = self.text[self.token_start..].split(is_space).next().unwrap_or_default();
        self.offset = self.token_start + token.len();
        token
    }

    fn evaluated<T>(
        &self,
        result: std::result::Result<T, Failure>,
        rule: &'a Rule,
    ) -> Result<'a, T> {
        result.map_err(|cause| self.fault(rule, cause.into()))
    }

    fn require(
        &self,
        holds: bool,
        rule: &'a Rule,
        problem: impl FnOnce() -> String,
    ) -> Result<'a, ()> {
        if holds { Ok(()) } else { Err(self.fault(rule, problem())) }
    }

    fn fault(&self, rule: &'a Rule, problem: String) -> Fault<'a> {
        Fault { offset: self.token_start, problem, rule: Some(rule) }
    }
}

fn quoted(token: &[u8]) -> String {
    match token.len() {
        0 => "the end".into(),
        1..=40 => format!("\"{}\"", token.escape_ascii()),
        _ => format!("\"{}…\"", token[..40].escape_ascii()),
    }
}

fn shown(field: &Field, value: i128) -> String {
    if matches!(field.domain, Domain::Letters(_)) {
        quoted(&[value as u8])
    } else {
        value.to_string()
    }
}

impl Mismatch {
    /// For an input that the generator made.
    pub(crate) fn into_format_error(self) -> FormatError {
        self.rule
            .unwrap_or(Rule { text: "the format".into(), line: 1, column: 1 })
            .error(self.problem)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.problem)?;
        let Some(Rule { text, line, column }) = &self.rule else { return Ok(()) };
        write!(formatter, "; the rule is `{text}`, at format.txt:{line}:{column}")
    }
}

impl std::error::Error for Mismatch {}
