//! Looks for a value that meets some conditions, near one that does not.

use super::plan::Span;
use crate::expression::{Condition, Value};

/// How far the neighbours of a value are tried one by one, as for `n % 6 == 0`.
const NEIGHBOURS: i128 = 12;

/// A point of `span` near `wanted` at which all `conditions` hold. `set` puts a point's value into
/// `values`, which are left at the point that is found.
pub fn nearest(
    conditions: &[&Condition],
    values: &mut [Value],
    wanted: i128,
    (low, high): Span,
    set: impl Fn(&mut [Value], i128),
) -> Option<i128> {
    let holds_at = |values: &mut [Value], point| {
        set(values, point);
        conditions.iter().all(|condition| condition.holds(values) == Ok(true))
    };
    let around = |centre: i128| {
        let points = (1..=NEIGHBOURS).flat_map(move |step| [centre - step, centre + step]);
        [centre].into_iter().chain(points).filter(|point| (low..=high).contains(point))
    };
    if let Some(found) = around(wanted).find(|&point| holds_at(values, point)) {
        return Some(found);
    }
    // Most conditions change only once between a value and an end of its range.
    set(values, wanted);
    let broken: Vec<_> = conditions.iter().filter(|it| it.holds(values) != Ok(true)).collect();
    for (condition, end) in
        broken.iter().flat_map(|condition| [(condition, low), (condition, high)])
    {
        let mut order_at = |point| {
            set(values, point);
            condition.order(values)
        };
        let (mut same, mut other, order) = (wanted, end, order_at(wanted));
        if order_at(end) == order {
            continue;
        }
        while (same - other).abs() > 1 {
            let middle = same + (other - same) / 2;
            *(if order_at(middle) == order { &mut same } else { &mut other }) = middle;
        }
        if let Some(found) = around(other).find(|&point| holds_at(values, point)) {
            return Some(found);
        }
    }
    None
}

/// The part of `span` nearest to `wanted` in which `holds`, if that reaches one of its ends.
pub fn narrowed(span: Span, wanted: i128, mut holds: impl FnMut(i128) -> bool) -> Option<Span> {
    let end = [span.0, span.1].into_iter().find(|&end| holds(end))?;
    let (mut inside, mut outside) = (end, wanted);
    while (inside - outside).abs() > 1 {
        let middle = inside + (outside - inside) / 2;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    Some((end.min(inside), end.max(inside)))
}

/// The elements with their sum changed by `change`. If it `is_spread`, each takes a share by the room
/// that it has. Those from `start` on take the rest in turn.
pub fn moved(
    elements: &[i128],
    spans: &[Span],
    start: usize,
    mut change: i128,
    is_spread: bool,
) -> Vec<i128> {
    let mut moved = elements.to_vec();
    if is_spread && change != 0 {
        let is_rising = change > 0;
        let room = |index: usize| if is_rising { spans[index].1 } else { spans[index].0 } - elements[index];
        let share =
            change as f64 / (0..elements.len()).map(|index| room(index) as f64).sum::<f64>();
        for (index, element) in moved.iter_mut().enumerate() {
            let step = (room(index) as f64 * share) as i128;
            *element = (*element + step).clamp(spans[index].0, spans[index].1);
            change -= *element - elements[index];
        }
    }
    for index in (start..elements.len()).chain(0..start) {
        if change == 0 {
            break;
        }
        let step = change.clamp(spans[index].0 - moved[index], spans[index].1 - moved[index]);
        moved[index] += step;
        change -= step;
    }
    moved
}
