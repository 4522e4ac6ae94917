//! The values of one line, and what they add to the input's size and sums.

use super::{Generator, Result, retry};
use crate::expression::{Condition, Expression, Value};
use crate::graph::Edge;
use crate::syntax::{Domain, Field, Line, Total};

impl<'a> Generator<'a> {
    /// The first two values are those of the `edge`, if there is one.
    pub(super) fn line(&mut self, line: &'a Line, edge: Option<Edge>) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(line.items.len());
        for (index, field) in line.fields().enumerate() {
            self.values[field.slot] = match edge.filter(|_| index < 2) {
                Some(edge) => Value::Number(self.vertex(field, [edge.0, edge.1][index])?),
                None => self.field(line, index, field)?,
            };
            self.account_for(field)?;
            values.push(self.values[field.slot].clone());
        }
        self.lines += 1;
        for (condition, rule) in &line.conditions {
            if !condition.holds(&self.values).map_err(|cause| retry(rule, cause))? {
                return Err(retry(rule, "no values were found for which it holds"));
            }
        }
        Ok(values)
    }

    fn field(&mut self, line: &'a Line, index: usize, field: &'a Field) -> Result<Value> {
        let shares = self.shares(field);
        let own = line.conditions.iter().map(|(condition, _)| condition);
        let (mut settled, mut open) = (Vec::new(), Vec::new());
        let shared = self.format.limits.iter().chain(&shares).map(|it| (it, true));
        for (condition, spans_lines) in
            own.map(|it| (it, false)).chain(shared).filter(|it| it.0.uses(field.slot))
        {
            let later: Vec<_> = match spans_lines {
                true => (field.slot + 1..self.values.len())
                    .filter(|&slot| condition.uses(slot))
                    .map(|slot| self.numbers.get(&slot).copied())
                    .collect(),
                false => line
                    .fields()
                    .skip(index + 1)
                    .filter(|it| condition.uses(it.slot))
                    .map(|it| it.length.is_none().then_some(it))
                    .collect(),
            };
            // Nothing can be guessed of a later array.
            match later.into_iter().collect::<Option<Vec<_>>>() {
                Some(later) if later.is_empty() => settled.push(condition),
                later => open.extend(later.map(|later| (condition, later))),
            }
        }
        match &field.length {
            None => self.number(field, &settled, &open).map(Value::Number),
            Some(length) => self.list(field, length, &settled),
        }
    }

    /// Adds a field's value to the size of the input, and to the sums.
    fn account_for(&mut self, field: &Field) -> Result<()> {
        let value = &self.values[field.slot];
        if self.format.is_size[field.slot] {
            self.greatest[field.slot] =
                self.greatest[field.slot].max(value.elements().first().copied());
        }
        self.bytes += match field.domain {
            Domain::Letters(_) => value.letters().len() + 1,
            _ => value.elements().iter().map(|&number| width(number)).sum(),
        };
        for (total, sum) in self.format.totals.iter().zip(&mut self.totals) {
            if total.trigger == field.slot {
                let [term, limit] = [&total.term, &total.limit]
                    .map(|it| it.evaluate(&self.values).map_err(|cause| retry(&total.rule, cause)));
                *sum = sum.saturating_add(term?);
                if *sum > limit? {
                    return Err(retry(&total.rule, "even the lowest values exceed it"));
                }
            }
        }
        self.ensure_room(0, 0, &field.rule)
    }

    /// For each sum that a field is part of, the condition that this row takes only its share.
    fn shares(&self, field: &Field) -> Vec<Condition> {
        let totals = self.format.totals.iter().zip(&self.totals);
        let share = |(total, used): (&Total, &i128)| {
            let share =
                total.limit.evaluate(&self.values).ok()?.saturating_sub(*used) / self.rows_left;
            Some(Condition::at_most(total.term.clone(), Expression::Number(share)))
        };
        totals.filter(|(total, _)| total.term.uses(field.slot)).filter_map(share).collect()
    }

    fn vertex(&self, field: &Field, vertex: i128) -> Result<i128> {
        let (low, high) = self.span(field)?;
        let fits = (low..=high).contains(&vertex);
        if fits { Ok(vertex) } else { Err(retry(&field.rule, "an edge does not fit these ranges")) }
    }
}

/// The bytes of a number and the space after it.
pub fn width(number: i128) -> usize {
    usize::from(number < 0) + number.unsigned_abs().max(1).ilog10() as usize + 2
}
