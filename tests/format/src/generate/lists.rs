//! An array or a string.

use super::lines::width;
use super::plan::{self, Plan, Span};
use super::shape::Shape;
use super::{Generator, Result, retry, search};
use crate::expression::{CURRENT, Condition, Expression, Operator, POSITION, Summary, Value};
use crate::syntax::{Domain, Field};

impl Generator<'_> {
    pub(super) fn list(
        &mut self,
        field: &Field,
        length: &Expression,
        conditions: &[&Condition],
    ) -> Result<Value> {
        let (count, outer) = (self.count(length, &field.rule)?, self.values[POSITION].clone());
        let is_text = matches!(field.domain, Domain::Letters(_));
        self.ensure_room(count.saturating_mul(if is_text { 1 } else { 2 }), 0, &field.rule)?;
        let is_plain =
            conditions.is_empty() && field.each.is_empty() && !field.distinct && !field.sorted;
        if is_text && is_plain {
            let span = self.span(field)?;
            let letter = |index| field.domain.at(self.point(field, span, (index, count))) as u8;
            return Ok(Value::string((0..count).map(letter).collect()));
        }
        let points = self.points(field, count);
        self.values[POSITION] = outer;
        let (points, spans) = points?;
        if conditions.is_empty() || field.distinct || count == 0 {
            return Ok(value(field, points));
        }
        Ok(self.meeting(field, conditions, &points, &spans))
    }

    /// With them comes the span of each, or of the first if all have the same.
    fn points(&mut self, field: &Field, count: usize) -> Result<(Vec<i128>, Vec<Span>)> {
        let mut spans = Vec::new();
        self.values[CURRENT] = Value::list(Vec::new());
        for position in 1..=if field.domain.uses(POSITION) && !field.domain.uses(CURRENT) {
            count
        } else {
            count.min(1)
        } {
            self.values[POSITION] = Value::Number(position as i128);
            spans.push(self.span(field)?);
        }
        let mut points = match spans.last() {
            None => Vec::new(),
            Some(&span) if field.distinct => self.distinct(field, span, count)?,
            Some(&(low, high)) => {
                // One large array is refused before it is made.
                let typical =
                    if self.shape() == Some(Shape::Lowest) { low } else { high.max(-low) / 2 };
                let bytes = if matches!(field.domain, Domain::Letters(_)) {
                    1
                } else {
                    width(field.domain.at(typical.clamp(low, high)))
                };
                self.ensure_room(count.saturating_mul(bytes), 0, &field.rule)?;
                (0..count)
                    .map(|index| {
                        self.point(field, spans[index.min(spans.len() - 1)], (index, count))
                    })
                    .collect()
            }
        };
        if !field.each.is_empty() || field.domain.uses(CURRENT) {
            self.follow_neighbours(field, &mut points)?;
        }
        Ok((points, spans))
    }

    /// Moves each element in turn, until its bounds and conditions hold.
    fn follow_neighbours(&mut self, field: &Field, points: &mut [i128]) -> Result<()> {
        // A condition is often an order, in which random steps would soon use up the range.
        match self.failures.1 % 3 {
            0 => {}
            1 => points.sort_unstable(),
            _ => points.sort_unstable_by(|left, right| right.cmp(left)),
        }
        let (conditions, count) = (Vec::from_iter(field.each.iter().map(|it| &it.0)), points.len());
        let is_ahead = |part: &Expression| {
            let next = Expression::binary(
                Operator::Add,
                Expression::Name(POSITION),
                Expression::Number(1),
            );
            *part == Expression::Element(CURRENT, next.into())
        };
        let looks_ahead =
            conditions.iter().flat_map(|it| &it.sides).flat_map(Expression::parts).any(is_ahead);
        for index in 0..count {
            self.values[POSITION] = Value::Number(index as i128 + 1);
            let span = self.span(field)?;
            let mut wanted = points[index];
            if field.domain.uses(CURRENT) {
                let step = (span.1 - span.0) / (count - index) as i128;
                let near =
                    [span, (span.0, span.0 + step), (span.1 - step, span.1)][self.failures.1 % 3];
                wanted = self.point(field, near, (index, count));
            }
            let set = |values: &mut [Value], point| {
                values[CURRENT].end_with(index, field.domain.at(point))
            };
            let mut found = Some(wanted);
            for position in
                [index + 1].into_iter().chain((looks_ahead && index > 0).then_some(index))
            {
                self.values[POSITION] = Value::Number(position as i128);
                found = found.and_then(|point| {
                    search::nearest(&conditions, &mut self.values, point, span, set)
                });
            }
            let point = found.ok_or_else(|| {
                retry(&field.each[0].1, "no values were found for which it holds")
            })?;
            // An element that has the value already takes the one that is given up.
            let other = (field.distinct && point != points[index])
                .then(|| points.iter().position(|&it| it == point));
            match other.flatten() {
                Some(other) => points.swap(index, other),
                None => points[index] = point,
            }
        }
        Ok(())
    }

    /// The array with its sum moved until the `conditions` hold, if they can be made to.
    fn meeting(
        &mut self,
        field: &Field,
        conditions: &[&Condition],
        points: &[i128],
        spans: &[Span],
    ) -> Value {
        let spans: Vec<_> =
            (0..points.len()).map(|index| spans[index.min(spans.len() - 1)]).collect();
        let room = |end: fn(&Span) -> i128| {
            let gaps = spans.iter().zip(points).map(|(span, point)| end(span) - point);
            gaps.fold(0, i128::saturating_add).clamp(-1 << 125, 1 << 125)
        };
        let room = (room(|it| it.0).min(0), room(|it| it.1).max(0));
        let (start, tries) = (self.rng.usize(..points.len()), std::cell::Cell::new(0));
        let is_spread = self.shape().map_or(self.rng.bool(), |shape| shape != Shape::OneDiffers);
        let set = |values: &mut [Value], change| {
            tries.set(tries.get() + 1);
            values[field.slot] =
                value(field, search::moved(points, &spans, start, change, is_spread));
        };
        // Each try costs a whole array, so a bound on the sum is gone to at once.
        set(&mut self.values, 0);
        let sum = Expression::Summary(Summary::Sum, field.slot);
        let excess =
            conditions.iter().filter(|it| it.holds(&self.values) != Ok(true)).find_map(|it| {
                let side = it.sides.iter().position(|side| *side == sum)?;
                Some(
                    it.sides[1 - side].evaluate(&self.values).ok()?
                        - sum.evaluate(&self.values).ok()?,
                )
            });
        let wanted = excess.unwrap_or(0).clamp(room.0, room.1);
        if search::nearest(conditions, &mut self.values, wanted, room, set).is_none() {
            self.wasted += tries.get() * points.len() / 4;
        }
        self.values[field.slot].clone()
    }

    fn distinct(&mut self, field: &Field, (low, high): Span, count: usize) -> Result<Vec<i128>> {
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

fn value(field: &Field, mut points: Vec<i128>) -> Value {
    if field.sorted {
        points.sort_unstable();
    }
    points.iter_mut().for_each(|point| *point = field.domain.at(*point));
    Value::list(points)
}
