//! The values of one line.

use super::plan::{self, Plan, Shape, Span};
use super::{Generator, Result, Stop, retry, search};
use crate::expression::{Condition, Expression, POSITION, Slot, Value};
use crate::graph::Edge;
use crate::syntax::{Domain, Field, Line, fields};

/// How often a random value is drawn again, before it is moved to meet a condition.
const DRAWS: usize = 8;

impl<'a> Generator<'a> {
    /// The first two values are those of the `edge`, if there is one.
    pub(super) fn line(&mut self, line: &'a Line, edge: Option<Edge>) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(line.items.len());
        for (index, field) in line.fields().enumerate() {
            let is_settled_here = |condition: &&Condition| {
                condition.uses(field.slot)
                    && !line.fields().skip(index + 1).any(|it| condition.uses(it.slot))
            };
            let shares = self.shares(field);
            let own =
                line.conditions.iter().map(|(condition, _)| condition).filter(is_settled_here);
            let conditions: Vec<_> = own.chain(&shares).collect();
            self.values[field.slot] = match (edge.filter(|_| index < 2), &field.length) {
                (Some(edge), _) => Value::Number(self.vertex(field, [edge.0, edge.1][index])?),
                (_, None) => Value::Number(self.scalar(field, &conditions)?),
                (_, Some(length)) => self.list(field, length, &conditions)?,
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

    /// Adds a field's value to the size of the input, and to the sums.
    fn account_for(&mut self, field: &Field) -> Result<()> {
        let elements = self.values[field.slot].elements();
        self.bytes += match field.domain {
            Domain::Letters(_) => elements.len() + 1,
            _ => elements.iter().map(|&number| width(number)).sum(),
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
        let share = |(total, used): (&crate::syntax::Total, &i128)| {
            let term = total
                .term
                .uses(field.slot)
                .then(|| self.with_later_guessed(&total.term, field.slot))?;
            let share =
                total.limit.evaluate(&self.values).ok()?.saturating_sub(*used) / self.rows_left;
            Some(Condition {
                sides: [term, Expression::Number(share)],
                allowed: [true, true, false],
            })
        };
        totals.filter_map(share).collect()
    }

    /// A term such as `n*m`, for choosing `n`. A later size is taken to equal this one, which makes a
    /// grid square, or to be at its lowest, which makes it a line.
    fn with_later_guessed(&self, term: &Expression, slot: Slot) -> Expression {
        match term {
            Expression::Binary(operator, sides) => Expression::Binary(
                *operator,
                Box::new(sides.each_ref().map(|it| self.with_later_guessed(it, slot))),
            ),
            Expression::Name(other) | Expression::Summary(_, other) if *other > slot => {
                let is_square = self.failures == (0, 0) && self.shape() != Some(Shape::Highest);
                let later =
                    fields(&self.format.statements).into_iter().find(|it| it.slot == *other);
                match later.map(|field| &field.domain) {
                    Some(Domain::Range(_)) if is_square && self.format.is_size[*other] => {
                        Expression::Name(slot)
                    }
                    Some(Domain::Range([low, _])) => low.clone(),
                    _ => Expression::Number(0),
                }
            }
            known => known.clone(),
        }
    }

    fn span(&self, field: &Field) -> Result<Span> {
        match field.domain.span(&self.values).map_err(|cause| retry(&field.rule, cause))? {
            (low, high) if low > high => {
                Err(retry(&field.rule, format!("the range {low}..{high} is empty")))
            }
            span => Ok(span),
        }
    }

    fn vertex(&self, field: &Field, vertex: i128) -> Result<i128> {
        let (low, high) = self.span(field)?;
        let fits = (low..=high).contains(&vertex);
        if fits { Ok(vertex) } else { Err(retry(&field.rule, "an edge does not fit these ranges")) }
    }

    fn scalar(&mut self, field: &Field, conditions: &[&Condition]) -> Result<i128> {
        let span = self.span(field)?;
        let set = |values: &mut [Value], point| {
            values[field.slot] = Value::Number(field.domain.at(point))
        };
        let (tests, mut wanted) = (self.tests.take(), 0);
        for _ in 0..DRAWS {
            wanted = match tests {
                Some(tests) => tests.clamp(span.0, span.1),
                None if self.format.is_size[field.slot] => self.size(span),
                None => self.point(field, span, self.row),
            };
            set(&mut self.values, wanted);
            if conditions.iter().all(|condition| condition.holds(&self.values) == Ok(true)) {
                return Ok(field.domain.at(wanted));
            }
        }
        // With none found, the rule that fails is named when it is checked.
        let found = search::nearest(conditions, &mut self.values, wanted, span, set);
        self.wasted += if found.is_none() { 50 } else { 0 };
        Ok(field.domain.at(found.unwrap_or(if self.format.is_size[field.slot] {
            span.0
        } else {
            wanted
        })))
    }

    fn size(&mut self, (low, high): Span) -> i128 {
        let failures = (self.failures.0 + self.failures.1) as i128;
        let few = |sizes: i128| (low, high.min(low + (sizes - 1).max(0) + failures / 2));
        let (low, high) = match self.plan {
            Plan::Small { sizes, .. } => few(sizes.into()),
            Plan::Largest(Shape::ManyTests) if self.format.totals.is_empty() => few(3),
            // After a failure some sizes stay at their highest, and the others fall ever further.
            Plan::Largest(_) if failures == 0 || self.rng.bool() => return high,
            Plan::Largest(_) => {
                return low
                    + (self.rng.i128((high - low) / 2..=high - low)
                        >> self.rng.u32(..=(failures as u32 / 3).min(126)));
            }
        };
        self.rng.i128(low..=high)
    }

    /// For a value that counts nothing, at an index among some count of them.
    fn point(&mut self, field: &Field, span: Span, (index, count): (usize, usize)) -> i128 {
        match self.plan {
            _ if self.failures.1 > 2 || self.failures.0 > 8 => plan::scattered(span, &mut self.rng),
            Plan::Largest(_) if self.failures.1 > 0 => self.rng.i128(span.0..=span.1),
            Plan::Largest(shape) => plan::shaped(shape, span, index, count, &mut self.rng),
            Plan::Small { .. } => {
                let (low, high) = self.windows[field.slot].within(span, 1, &mut self.rng);
                self.rng.i128(low..=high)
            }
        }
    }

    fn list(
        &mut self,
        field: &Field,
        length: &Expression,
        conditions: &[&Condition],
    ) -> Result<Value> {
        let count = self.count(length, &field.rule)?;
        let is_text = matches!(field.domain, Domain::Letters(_));
        self.ensure_room(count.saturating_mul(if is_text { 1 } else { 2 }), 0, &field.rule)?;
        let outer = self.values[POSITION].clone();
        let spans = self.spans(field, count);
        self.values[POSITION] = outer;
        let spans = spans?;
        let span_at = |index: usize| spans[index.min(spans.len() - 1)];

        let points = match spans.last() {
            None => Vec::new(),
            Some(&span) if field.distinct => self.distinct(field, span, count)?,
            Some(&(low, high)) => {
                // One large array is refused before it is made.
                let bound =
                    if self.shape() == Some(Shape::Lowest) { low } else { high.max(-low) / 2 };
                self.ensure_room(
                    if is_text {
                        0
                    } else {
                        count.saturating_mul(width(field.domain.at(bound.clamp(low, high))))
                    },
                    0,
                    &field.rule,
                )?;
                (0..count).map(|index| self.point(field, span_at(index), (index, count))).collect()
            }
        };
        let value = |mut points: Vec<i128>| {
            if field.sorted {
                points.sort_unstable();
            }
            points.iter_mut().for_each(|point| *point = field.domain.at(*point));
            Value::list(points)
        };
        if conditions.is_empty() || field.distinct || count == 0 {
            return Ok(value(points));
        }

        let spans: Vec<_> = (0..count).map(span_at).collect();
        let room = |end: fn(&Span) -> i128| {
            let gaps = spans.iter().zip(&points).map(|(span, point)| end(span) - point);
            gaps.fold(0, i128::saturating_add).clamp(-1 << 125, 1 << 125)
        };
        let (start, tries) = (self.rng.usize(..count), std::cell::Cell::new(0));
        let set = |values: &mut [Value], change| {
            tries.set(tries.get() + 1);
            values[field.slot] = value(search::moved(&points, &spans, start, change));
        };
        if search::nearest(conditions, &mut self.values, 0, (room(|it| it.0), room(|it| it.1)), set)
            .is_none()
        {
            self.wasted += tries.get() * count / 4;
        }
        Ok(self.values[field.slot].clone())
    }

    /// The span of each element, or of the first if all have the same.
    fn spans(&mut self, field: &Field, count: usize) -> Result<Vec<Span>> {
        let count = if field.domain.uses(POSITION) { count } else { count.min(1) };
        let span = |position| {
            self.values[POSITION] = Value::Number(position as i128);
            self.span(field)
        };
        (1..=count).map(span).collect()
    }

    fn distinct(
        &mut self,
        field: &Field,
        (low, high): Span,
        count: usize,
    ) -> std::result::Result<Vec<i128>, Stop> {
        let len = count as i128;
        let span = match self.plan {
            _ if self.failures.1 > 0 => (low, high),
            Plan::Small { .. } => {
                self.windows[field.slot].within((low, high), len + len / 2, &mut self.rng)
            }
            Plan::Largest(Shape::Highest) => (low.max(high - len + 1), high),
            Plan::Largest(Shape::Lowest) => (low, high.min(low + len - 1)),
            Plan::Largest(_) => (low, high),
        };
        let too_few = || retry(&field.rule, format!("it has fewer than {count} different values"));
        let mut points = plan::distinct(span, count, &mut self.rng).ok_or_else(too_few)?;
        match self.shape().filter(|_| self.failures.1 == 0) {
            Some(Shape::Ascending) => points.sort_unstable(),
            Some(Shape::Descending) => points.sort_unstable_by(|left, right| right.cmp(left)),
            _ => {}
        }
        Ok(points)
    }
}

/// The bytes of a number and the space after it.
fn width(number: i128) -> usize {
    usize::from(number < 0) + number.unsigned_abs().max(1).ilog10() as usize + 2
}
