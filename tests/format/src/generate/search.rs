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
    for (condition, end) in
        conditions.iter().flat_map(|condition| [(condition, low), (condition, high)])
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

/// The elements with their sum changed by `change`, which those from `start` on take up in turn.
pub fn moved(elements: &[i128], spans: &[Span], start: usize, mut change: i128) -> Vec<i128> {
    let mut moved = elements.to_vec();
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
