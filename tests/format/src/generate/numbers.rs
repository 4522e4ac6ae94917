//! One number: a size, or a value that counts nothing.

use super::plan::{self, Plan, Span};
use super::shape::{self, Shape};
use super::{FREE_FAILURES, Generator, Result, retry, search};
use crate::expression::{Condition, Value};
use crate::syntax::Field;

/// How often a random value is drawn again, before it is moved to meet a condition.
const DRAWS: usize = 8;
/// Above this, the sizes of a small input are drawn on every scale.
const FEW: u32 = 30;

/// A condition, and the later fields that it has a say in too.
pub type Open<'c, 'a> = (&'c Condition, Vec<&'a Field>);

/// What a later number is taken to be.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    Low,
    High,
    Equal,
}

impl Generator<'_> {
    pub(super) fn span(&self, field: &Field) -> Result<Span> {
        match field.domain.span(&self.values).map_err(|cause| retry(&field.rule, cause))? {
            (low, high) if low > high => {
                Err(retry(&field.rule, format!("the range {low}..{high} is empty")))
            }
            span => Ok(span),
        }
    }

    /// One that meets the `settled` conditions, and leaves the `open` ones possible.
    pub(super) fn number(
        &mut self,
        field: &Field,
        settled: &[&Condition],
        open: &[Open],
    ) -> Result<i128> {
        let (mut span, is_size) = (self.span(field)?, self.format.is_size[field.slot]);
        let set = |values: &mut [Value], point| {
            values[field.slot] = Value::Number(field.domain.at(point))
        };
        let (tests, mut wanted) = (self.tests.take(), 0);
        for _ in 0..DRAWS {
            wanted = match tests {
                Some(tests) => self.count_of_tests(tests, span),
                None if is_size => self.size(field, span, settled),
                None => self.point(field, span, self.row),
            };
            if let Some(narrower) = self.leaving_room(field, span, wanted, open) {
                (span, wanted) = (narrower, wanted.clamp(narrower.0, narrower.1));
                if !is_size {
                    continue;
                }
            }
            set(&mut self.values, wanted);
            if settled.iter().all(|condition| condition.holds(&self.values) == Ok(true)) {
                return Ok(field.domain.at(wanted));
            }
        }
        // With none found, the rule that fails is named when it is checked.
        let found = search::nearest(settled, &mut self.values, wanted, span, set);
        self.wasted += if found.is_none() { 50 } else { 0 };
        Ok(field.domain.at(found.unwrap_or(if is_size { span.0 } else { wanted })))
    }

    /// A narrower span, if `wanted` would leave the later fields no room.
    fn leaving_room(
        &mut self,
        field: &Field,
        span: Span,
        wanted: i128,
        open: &[Open],
    ) -> Option<Span> {
        let shape = self.shape().filter(|_| self.failures.0 + self.failures.1 < FREE_FAILURES);
        let is_size = &self.format.is_size;
        let planned = |later: &Field| match shape.filter(|_| is_size[later.slot]) {
            Some(Shape::Greatest(slot)) if slot == later.slot => Some(Guess::High),
            None | Some(Shape::Greatest(_) | Shape::Least(_) | Shape::Middle(_)) => None,
            Some(_) => Some(if is_size[field.slot] { Guess::Equal } else { Guess::High }),
        };
        let values = &mut self.values;
        // How far the condition is from holding, for any values of the later fields between two guesses.
        let mut gap = |point: i128, is_planned: bool| {
            values[field.slot] = Value::Number(field.domain.at(point));
            let gaps = open.iter().map(|(condition, later)| {
                let [first, second] = [Guess::Low, Guess::High].map(|free| {
                    for later in later {
                        let (low, high) =
                            later.domain.span(values).ok().filter(|it| it.0 <= it.1)?;
                        let guess = match planned(later).filter(|_| is_planned).unwrap_or(free) {
                            Guess::Low => low,
                            Guess::High => high,
                            Guess::Equal => point.clamp(low, high),
                        };
                        values[later.slot] = Value::Number(later.domain.at(guess));
                    }
                    let [left, right] =
                        condition.sides.each_ref().map(|side| side.evaluate(values).ok());
                    Some(left? - right?)
                });
                let (Some(first), Some(second)) = (first, second) else { return 0 };
                let mut signs = first.min(second).signum()..=first.max(second).signum();
                let may_hold = signs.any(|sign| condition.allowed[(sign + 1) as usize]);
                if may_hold { 0 } else { 1 + first.abs().min(second.abs()) }
            });
            gaps.max().unwrap_or(0)
        };
        if gap(wanted, true) == 0 {
            return None;
        }
        search::narrowed(span, wanted, |point| gap(point, true) == 0).or_else(|| {
            let is_favoured =
                matches!(shape, Some(Shape::Greatest(_))) && gap(span.0, true) < gap(wanted, true);
            if is_favoured {
                return Some((span.0, span.0));
            }
            (gap(wanted, false) > 0)
                .then(|| search::narrowed(span, wanted, |point| gap(point, false) == 0))?
        })
    }

    /// It is halved after every other failure.
    fn count_of_tests(&mut self, tests: i128, (low, high): Span) -> i128 {
        let halvings = self.failures.0.saturating_sub(1) / 2;
        let (most, count) = (
            tests.clamp(low, high),
            (tests.min(high) >> halvings.min(126)).max(1).clamp(low, high),
        );
        self.is_short |= count < most && self.shape().is_some();
        count
    }

    fn size(&mut self, field: &Field, (low, high): Span, settled: &[&Condition]) -> i128 {
        let failures = self.failures.0 + self.failures.1;
        let few = |sizes: u32| high.min(low + i128::from(sizes.max(1) - 1) + failures as i128 / 2);
        match self.plan {
            Plan::Small { sizes: sizes @ ..=FEW, .. } => self.rng.i128(low..=few(sizes)),
            Plan::Small { sizes, .. } => {
                let near_most = low + self.rng.i128(i128::from(sizes) / 2..=sizes.into());
                let any = plan::scattered((low, few(sizes)), &mut self.rng);
                if failures == 0 && self.rng.u8(..3) > 0 { near_most.min(high) } else { any }
            }
            Plan::Largest(Shape::ManyTests) if self.format.totals.is_empty() => {
                self.rng.i128(low..=few(3))
            }
            Plan::Largest(Shape::Least(slot)) if slot == field.slot && failures == 0 => low,
            Plan::Largest(Shape::Middle(slot)) if slot == field.slot && failures == 0 => {
                let set = |values: &mut [Value], point| {
                    values[slot] = Value::Number(field.domain.at(point))
                };
                let ends = [low, high].map(|end| {
                    search::nearest(settled, &mut self.values, end, (low, high), set).unwrap_or(end)
                });
                ends[0].midpoint(ends[1])
            }
            // After failures some sizes stay at their highest, and the others fall ever further.
            Plan::Largest(_) if failures < FREE_FAILURES || self.rng.bool() => high,
            Plan::Largest(_) => {
                self.is_short = true;
                let distance = self.rng.i128((high - low) / 2..=high - low);
                low + (distance >> self.rng.u32(..=(failures as u32 / 3).min(126)))
            }
        }
    }

    /// For a value that counts nothing, at an index among some count of them.
    pub(super) fn point(&mut self, field: &Field, span: Span, place: (usize, usize)) -> i128 {
        let follows_rows =
            || self.format.names.contains(&format!("{}[i-1]", self.format.names[field.slot]));
        match self.plan {
            // Random steps in one direction would soon use up the range.
            _ if !self.failures.0.is_multiple_of(3)
                && self.failures.1 == 0
                && field.length.is_none()
                && follows_rows() =>
            {
                shape::value(
                    [Shape::Ascending, Shape::Descending][self.failures.0 % 3 - 1],
                    span,
                    place,
                    &mut self.rng,
                )
            }
            _ if self.failures.1 > 2 || self.failures.0 > 8 => plan::scattered(span, &mut self.rng),
            Plan::Largest(_) if self.failures.1 > 0 || self.failures.0 > 1 => {
                self.rng.i128(span.0..=span.1)
            }
            Plan::Largest(Shape::TallTree) if field.domain.is_of_parents() => {
                span.0.max(span.1 - place.0 as i128 % 2)
            }
            Plan::Largest(shape @ (Shape::Prime | Shape::PowerOfTwo | Shape::ManyDivisors))
                if shape::fixed_high(field).is_some() =>
            {
                let number = self
                    .special
                    .entry(span.1)
                    .or_insert_with(|| shape::special_number(shape, span.1));
                number.filter(|number| (span.0..=span.1).contains(number)).unwrap_or(span.1)
            }
            Plan::Largest(shape) => shape::value(shape, span, place, &mut self.rng),
            Plan::Small { .. } => {
                let (low, high) = self.windows[field.slot].within(span, 1, &mut self.rng);
                self.rng.i128(low..=high)
            }
        }
    }
}
