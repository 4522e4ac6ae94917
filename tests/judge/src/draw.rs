//! The randomness that a generator uses, recorded as a list of choices.

use crate::helper::wire::wire;
use std::ops::{Range, RangeInclusive};

/// How many of the latest integers are candidates for the length of a list.
const LENGTH_CANDIDATES: usize = 16;
/// A replay that wants this many choices more than it has is stuck in a retry loop.
const LONGEST_OVERRUN: usize = 1000;

/// A source of random values for a generator.
///
/// Each value comes from recorded choices, where 0 is the simplest. A failing input is shrunk by
/// running the generator again on fewer and lower choices, so it is always one that the generator
/// could have made.
pub struct Draw {
    source: Source,
    choices: Vec<u128>,
    lists: Vec<List>,
    /// The integers drawn in the open list elements and outside all lists: value and choice index.
    integers: Vec<(i128, usize)>,
    depth: usize,
    largest: u128,
}

/// How far an integer strays from its simplest value: by up to `least`, or by the width of its range
/// to the power of `growth` if that is more.
#[derive(Clone, Copy)]
pub struct Magnitude {
    /// For the narrowest ranges.
    pub least: u128,
    /// From 0 to 1.
    pub growth: f64,
}

impl Magnitude {
    /// Over the whole range.
    pub const WHOLE: Magnitude = Magnitude { least: 2, growth: 1.0 };
}

/// What [`Draw::int`] takes: `low..=high` or `low..end`.
pub trait IntRange<T> {
    /// Its start, its end, and whether the end belongs to it.
    fn bounds(self) -> (T, T, bool);
}

impl<T> IntRange<T> for RangeInclusive<T> {
    fn bounds(self) -> (T, T, bool) {
        let (start, end) = self.into_inner();
        (start, end, true)
    }
}

impl<T> IntRange<T> for Range<T> {
    fn bounds(self) -> (T, T, bool) {
        (self.start, self.end, false)
    }
}

enum Source {
    Random { rng: fastrand::Rng, reach: Magnitude },
    Replay(Vec<u128>),
}

/// Where the elements of a list lie among the choices.
pub struct List {
    /// The index of a choice that seems to have set the length.
    pub length: usize,
    /// How many lists it is within.
    pub depth: usize,
    /// Where each element starts, and then where the last one ends.
    pub bounds: Vec<usize>,
}

/// Where a [`Draw`] takes its choices from.
pub enum Randomness {
    /// New ones.
    Seeded { seed: u64, reach: Magnitude },
    /// These, and then zeros.
    Replay(Vec<u128>),
}

/// How an input was made.
pub struct Choices {
    /// In the order that they were drawn.
    pub values: Vec<u128>,
    /// The lists among them.
    pub lists: Vec<List>,
    /// The greatest magnitude among the input's integers.
    pub largest: u128,
}

wire!(struct Magnitude { least, growth });
wire!(struct List { length, depth, bounds });
wire!(enum Randomness { 0 Seeded { seed, reach }, 1 Replay(choices) });
wire!(struct Choices { values, lists, largest });

impl Draw {
    /// A source for a fixed case: the same values for the same seed, over their whole ranges.
    pub fn seeded(seed: u64) -> Self {
        Self::new(Randomness::Seeded { seed, reach: Magnitude::WHOLE })
    }

    /// A source as the judge makes one.
    pub fn new(randomness: Randomness) -> Self {
        let source = match randomness {
            Randomness::Seeded { seed, reach } => {
                Source::Random { rng: fastrand::Rng::with_seed(seed), reach }
            }
            Randomness::Replay(choices) => Source::Replay(choices),
        };
        let (choices, lists, integers) = Default::default();
        Draw { source, choices, lists, integers, depth: 0, largest: 0 }
    }

    /// What has been drawn. That can be millions of numbers, so they are given only if wanted.
    pub fn finish(self, wants_choices: bool) -> Choices {
        let (values, lists) =
            if wants_choices { (self.choices, self.lists) } else { Default::default() };
        Choices { values, lists, largest: self.largest }
    }

    /// An integer in `range`. It is near zero in the early runs, and shrinks towards zero.
    #[track_caller]
    pub fn int<T: Copy + TryInto<i128> + TryFrom<i128>>(&mut self, range: impl IntRange<T>) -> T {
        let (start, end, holds_end) = range.bounds();
        let (Ok(low), Ok(end)): (Result<i128, _>, Result<i128, _>) =
            (start.try_into(), end.try_into())
        else {
            panic!("a range must lie within i128");
        };
        let dots = if holds_end { "..=" } else { ".." };
        assert!(low < end || (holds_end && low == end), "the range {low}{dots}{end} is empty");
        let high = end - i128::from(!holds_end);
        let value = if high <= 0 || (low < 0 && self.choose(1) == 1) {
            high.min(0).wrapping_sub_unsigned(self.distance(high.min(0).abs_diff(low)))
        } else {
            low.max(0).wrapping_add_unsigned(self.distance(low.max(0).abs_diff(high)))
        };
        self.largest = self.largest.max(value.unsigned_abs());
        self.integers.push((value, self.choices.len() - 1));
        T::try_from(value).ok().expect("the value lies between two of its type")
    }

    /// One of `options`, each as likely as the others. It shrinks towards the first.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        let last = options.len().checked_sub(1).expect("there is nothing to pick from");
        options[self.choose(last as u128) as usize].clone()
    }

    /// `len` elements. If `len` came from [`int`](Self::int), shrinking can drop any of them.
    pub fn vec<T>(&mut self, len: usize, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let outer = self.integers.len();
        let mut bounds = vec![self.choices.len()];
        self.depth += 1;
        let mut next = |_| {
            let value = element(self);
            self.integers.truncate(outer);
            bounds.push(self.choices.len());
            value
        };
        let values = (0..len).map(&mut next).collect();
        self.depth -= 1;
        for &(value, length) in self.integers.iter().rev().take(LENGTH_CANDIDATES) {
            if value == len as i128 {
                self.lists.push(List { length, depth: self.depth, bounds: bounds.clone() });
            }
        }
        values
    }

    /// `len` characters of `alphabet`.
    pub fn string(&mut self, len: usize, alphabet: &str) -> String {
        let letters: Vec<_> = alphabet.chars().collect();
        self.vec(len, |draw| draw.pick(&letters)).into_iter().collect()
    }

    /// The numbers 1 to `n` in any order. It shrinks towards the rising one.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut order = Vec::new();
        self.vec(n, |draw| {
            let last = order.len();
            order.push(last + 1);
            order.swap(last, last - draw.choose(last as u128) as usize);
        });
        order
    }

    /// The `n - 1` edges of a tree on vertices 1 to `n`, each as (parent, child) with the parent
    /// the smaller. Stars and long paths are as common as bushy trees.
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        let shape = self.choose(3);
        let mut edges = Vec::new();
        let mut child = 0;
        self.vec(n, |draw| {
            child += 1;
            let earlier = child as u128 - 1;
            let parent = match shape {
                _ if child == 1 => return,
                2 => earlier - draw.choose(1.min(earlier - 1)),
                3 => 1 + draw.choose(1.min(earlier - 1)),
                _ => 1 + draw.choose(earlier - 1),
            };
            edges.push((parent as usize, child));
        });
        edges
    }

    fn choose(&mut self, most: u128) -> u128 {
        self.record(most, |rng, _| rng.u128(..=most))
    }

    fn distance(&mut self, most: u128) -> u128 {
        self.record(most, |rng, Magnitude { least, growth }| {
            let grown = if growth < 1.0 { (most as f64).powf(growth) as u128 } else { most };
            let reach = grown.max(least).min(most);
            // Faults gather at the ends of a range.
            match rng.u8(..8) {
                0 => reach,
                1 => rng.u128(..=reach.min(2)),
                _ => rng.u128(..=reach),
            }
        })
    }

    fn record(
        &mut self,
        most: u128,
        random: impl FnOnce(&mut fastrand::Rng, Magnitude) -> u128,
    ) -> u128 {
        let index = self.choices.len();
        let choice = match &mut self.source {
            Source::Random { rng, reach } => random(rng, *reach),
            Source::Replay(choices) => {
                assert!(index < choices.len() + LONGEST_OVERRUN, "ran out of choices");
                choices.get(index).map_or(0, |&choice| choice.min(most))
            }
        };
        self.choices.push(choice);
        choice
    }
}

#[cfg(test)]
mod tests {
    use super::{Draw, Magnitude, Randomness};
    use std::collections::BTreeSet;

    fn runs() -> impl Iterator<Item = Draw> {
        (0..1000).map(Draw::seeded)
    }

    #[test]
    fn integers_start_small_and_reach_both_ends() {
        let reach = Magnitude { least: 2, growth: 0.0 };
        let early = |seed| Draw::new(Randomness::Seeded { seed, reach });
        assert!((0..99).all(|seed| early(seed).int(1..=1_000_000) <= 3));
        assert!(BTreeSet::from_iter(runs().map(|mut draw| draw.int(0..3))).into_iter().eq(0..3));
        for (low, high) in [(-3, 5), (-9, -2), (7, 7), (i128::MIN, i128::MAX)] {
            let seen: BTreeSet<_> =
                runs().flat_map(|mut draw| draw.vec(9, |draw| draw.int(low..=high))).collect();
            assert_eq!((seen.first(), seen.last()), (Some(&low), Some(&high)));
        }
    }

    #[test]
    fn every_permutation_is_drawn() {
        let seen: BTreeSet<_> = runs().map(|mut draw| draw.permutation(4)).collect();
        assert_eq!(seen.len(), 24);
        assert!(seen.iter().all(|order| (1..=4).all(|value| order.contains(&value))));
    }

    #[test]
    fn every_tree_with_rising_labels_is_drawn() {
        let seen: BTreeSet<_> = runs().map(|mut draw| draw.tree(5)).collect();
        assert_eq!(seen.len(), 24);
        for edges in seen {
            assert!(edges.iter().map(|edge| edge.1).eq(2..=5));
            assert!(edges.iter().all(|&(parent, child)| (1..child).contains(&parent)));
        }
    }
}
