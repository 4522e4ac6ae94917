//! Which names are sizes: small in a small input, and at their highest in a largest one.

use crate::expression::{CURRENT, Expression, Slot};
use crate::syntax::{Domain, Field, Statement, Total, fields};

/// A bound above this is that of an amount, since no solution could have an array of its length.
const LARGEST_SIZE: i128 = 10_000_000;

/// For each of the `slots`, whether it counts elements, rows or vertices.
pub fn find(statements: &[Statement], totals: &[Total], slots: usize) -> Vec<bool> {
    let all = fields(statements);
    let arrays = all.iter().filter(|field| field.length.is_some());
    let mut sure: Vec<_> =
        all.iter().flat_map(|field| &field.length).flat_map(Expression::slots).collect();
    let mut likely: Vec<_> =
        arrays.flat_map(|field| upper_bound(field)).flat_map(Expression::slots).collect();
    likely.extend(totals.iter().flat_map(|total| total.term.slots()));
    add_repetitions(statements, &mut sure, &mut likely);

    let could_be_size = |slot| {
        let own = all.iter().filter(|field| field.slot == slot && field.length.is_none());
        own.filter_map(|field| upper_bound(field))
            .any(|bound| matches!(bound, Expression::Number(..=LARGEST_SIZE)))
    };
    let is_size = |slot| sure.contains(&slot) || (likely.contains(&slot) && could_be_size(slot));
    (0..slots).map(|slot| slot > CURRENT && is_size(slot)).collect()
}

/// An earlier name that bounds the values of many rows, as in `m times: u,v=1..n`, is a likely size.
fn add_repetitions(statements: &[Statement], sure: &mut Vec<Slot>, likely: &mut Vec<Slot>) {
    for statement in statements {
        let Statement::Repeat(repeat) = statement else { continue };
        let vertices =
            repeat.rows().filter(|line| line.rows.is_graph()).and_then(|line| line.vertices());
        sure.extend(
            vertices.into_iter().flatten().chain([&repeat.count]).flat_map(Expression::slots),
        );
        let within = fields(&repeat.body);
        let bounds =
            within.iter().filter_map(|field| upper_bound(field)).flat_map(Expression::slots);
        likely.extend(bounds.filter(|&slot| within.iter().all(|field| field.slot != slot)));
        add_repetitions(&repeat.body, sure, likely);
    }
}

fn upper_bound(field: &Field) -> Option<&Expression> {
    if let Domain::Range([_, high]) = &field.domain { Some(high) } else { None }
}
