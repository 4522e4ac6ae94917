//! Splits seeds by a value that the solution reported for each.

/// With more different values than this, seeds are split into ranges.
const MOST_VALUES: usize = 8;
const RANGES: usize = 5;

pub fn as_number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Each group's label and items, in the order of their values. Items with no value come last.
pub fn split<T>(items: Vec<(Option<&str>, T)>) -> Vec<(String, Vec<T>)> {
    let (mut valued, mut others) = (Vec::new(), Vec::new());
    for (value, item) in items {
        match value {
            Some(value) => valued.push((value, item)),
            None => others.push(item),
        }
    }
    let key = |value: &str| as_number(value).unwrap_or(f64::INFINITY);
    valued.sort_by(|(left, _), (right, _)| key(left).total_cmp(&key(right)).then(left.cmp(right)));
    let (total, distinct) =
        (valued.len(), valued.chunk_by(|left, right| left.0 == right.0).count());

    let mut groups: Vec<(&str, &str, Vec<T>)> = Vec::new();
    for (index, (value, item)) in valued.into_iter().enumerate() {
        let is_full = distinct <= MOST_VALUES || index * RANGES >= groups.len() * total;
        match groups.last_mut() {
            Some((_, last, items)) if *last == value || !is_full => {
                *last = value;
                items.push(item);
            }
            _ => groups.push((value, value, vec![item])),
        }
    }
    let labelled = groups.into_iter().map(|(first, last, items)| {
        (if first == last { first.into() } else { format!("{first} to {last}") }, items)
    });
    labelled.chain((!others.is_empty()).then(|| ("(no value)".into(), others))).collect()
}

#[cfg(test)]
mod tests {
    fn split(values: &str) -> String {
        let items =
            values.split(' ').map(|value| (Some(value).filter(|&it| it != "_"), ())).collect();
        super::split(items)
            .iter()
            .map(|(label, items)| format!("{label}: {}", items.len()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn few_values_stand_alone_and_many_make_ranges_that_keep_equal_ones_together() {
        assert_eq!(split("10 9 _ big 10"), "9: 1, 10: 2, big: 1, (no value): 1");
        assert_eq!(
            split("10 9 8 7 6 5 4 3 2 1"),
            "1 to 2: 2, 3 to 4: 2, 5 to 6: 2, 7 to 8: 2, 9 to 10: 2"
        );
        assert_eq!(
            split("1 1 1 1 1 1 1 2 3 4 5 6 7 8 9"),
            "1: 7, 2: 1, 3: 1, 4 to 6: 3, 7 to 9: 3"
        );
    }
}
