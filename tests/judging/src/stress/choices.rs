//! Makes a failing input smaller, by editing the choices that it was generated from.

use judge::helper::List;
use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::time::Instant;

/// Passes whose cost is quadratic wait until there are no more choices than this.
const FEW_CHOICES: usize = 100;

/// An input, and how it was made.
pub struct Drawn {
    pub text: String,
    pub choices: Vec<u128>,
    pub lists: Vec<List>,
}

/// The simplest input found before `deadline` that `replay` makes and that still `fails`.
pub fn shrink(
    found: Drawn,
    deadline: Instant,
    mut replay: impl FnMut(Vec<u128>) -> Option<Drawn>,
    mut fails: impl FnMut(&str) -> bool,
) -> String {
    let mut shrinker = Shrinker {
        best: found,
        deadline,
        replay: &mut replay,
        fails: &mut fails,
        passing: HashSet::new(),
        hasher: RandomState::new(),
    };
    let passes = [
        Shrinker::drop_elements,
        Shrinker::lower_each,
        Shrinker::drop_element_pairs,
        Shrinker::drop_blocks,
        Shrinker::lower_pairs,
    ];
    // After any gain the cheap passes get another turn first.
    let mut next = 0;
    while next < passes.len() && !shrinker.is_late() {
        let before = shrinker.best.choices.clone();
        passes[next](&mut shrinker);
        next = if shrinker.best.choices == before || next == 0 { next + 1 } else { 0 };
    }
    shrinker.best.text
}

struct Shrinker<'a> {
    best: Drawn,
    deadline: Instant,
    replay: &'a mut dyn FnMut(Vec<u128>) -> Option<Drawn>,
    fails: &'a mut dyn FnMut(&str) -> bool,
    /// Hashes of the inputs that were tried and did not fail.
    passing: HashSet<u64>,
    hasher: RandomState,
}

/// Lists that share a length and a depth, as two arrays of n values do, lose elements together.
type Group = (usize, usize);

impl Shrinker<'_> {
    fn is_late(&self) -> bool {
        Instant::now() > self.deadline
    }

    /// Keeps the edited choices if they are fewer or lower, and their input fails too.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<u128>)) -> bool {
        if self.is_late() {
            return false;
        }
        let mut choices = self.best.choices.clone();
        edit(&mut choices);
        let Some(drawn) = (self.replay)(choices) else {
            return false;
        };
        let hash = self.hasher.hash_one(&drawn.text);
        let is_simpler =
            (drawn.choices.len(), &drawn.choices) < (self.best.choices.len(), &self.best.choices);
        if !is_simpler || self.passing.contains(&hash) {
            return false;
        }
        let fails = drawn.text == self.best.text || (self.fails)(&drawn.text);
        if fails {
            self.best = drawn;
        } else {
            self.passing.insert(hash);
        }
        fails
    }

    fn groups(&self) -> BTreeSet<Group> {
        self.best.lists.iter().map(|list| (list.length, list.depth)).collect()
    }

    fn lists(&self, group: Group) -> impl Iterator<Item = &List> {
        self.best.lists.iter().filter(move |list| (list.length, list.depth) == group)
    }

    fn len(&self, group: Group) -> usize {
        self.lists(group).next().map_or(0, |list| list.bounds.len() - 1)
    }

    /// Drops the elements in some rising, disjoint ranges from each list of a group.
    fn attempt_without(&mut self, group: Group, elements: &[Range<usize>]) -> bool {
        let spans = |list: &List| {
            elements
                .iter()
                .map(|range| list.bounds[range.start]..list.bounds[range.end])
                .collect::<Vec<_>>()
        };
        let spans: Vec<_> = self.lists(group).flat_map(spans).collect();
        let dropped: usize = elements.iter().map(Range::len).sum();
        let Some(length) = self.best.choices[group.0].checked_sub(dropped as u128) else {
            return false;
        };
        self.attempt(|choices| {
            choices[group.0] = length;
            spans.into_iter().rev().for_each(|span| drop(choices.drain(span)));
        })
    }

    fn drop_elements(&mut self) {
        // Dropping elements moves the later lists, so the next group is looked up afresh.
        let mut from = (0, 0);
        while let Some(&group) = self.groups().range(from..).next().filter(|_| !self.is_late()) {
            let mut size = self.len(group);
            while size > 0 {
                let mut start = 0;
                while start + size <= self.len(group) {
                    if !self.attempt_without(group, std::slice::from_ref(&(start..start + size))) {
                        start += size;
                    }
                }
                size /= 2;
            }
            from = (group.0, group.1 + 1);
        }
    }

    /// For faults that need a balance, such as a bracket and its partner.
    fn drop_element_pairs(&mut self) {
        for group in self.groups() {
            for (first, second) in self.pairs(self.len(group)) {
                if self.attempt_without(group, &[first..first + 1, second..second + 1]) {
                    return;
                }
            }
        }
    }

    /// For lists that the generator made with a loop of its own: any choice may be a count, and
    /// any few choices after it an element.
    fn drop_blocks(&mut self) {
        let len = self.best.choices.len();
        for count in (0..len).filter(|_| len <= FEW_CHOICES) {
            let mut lowered = self.best.choices.clone();
            lowered[count] = lowered[count].saturating_sub(1);
            if (self.replay)(lowered.clone()).is_none_or(|drawn| drawn.choices.len() >= len) {
                continue;
            }
            for (start, end) in
                self.pairs(len + 1).filter(|&(start, end)| start > count && end - start <= 8)
            {
                if self.attempt(|choices| *choices = [&lowered[..start], &lowered[end..]].concat())
                {
                    return;
                }
            }
        }
    }

    fn lower_each(&mut self) {
        let mut index = 0;
        while index < self.best.choices.len() && !self.is_late() {
            self.lower(&[index]);
            index += 1;
        }
    }

    /// For faults that need two values equal, or a set distance apart.
    fn lower_pairs(&mut self) {
        for (first, second) in self.pairs(self.best.choices.len()) {
            self.lower(&[first, second]);
        }
    }

    /// Lowers some choices by one amount, as far as it can.
    fn lower(&mut self, indices: &[usize]) {
        let least = |shrinker: &Self| {
            indices
                .iter()
                .map(|&index| shrinker.best.choices.get(index).copied().unwrap_or(0))
                .min()
                .unwrap_or(0)
        };
        let lower_to = |shrinker: &mut Self, target: u128| {
            let amount = least(shrinker).saturating_sub(target);
            amount > 0
                && shrinker
                    .attempt(|choices| indices.iter().for_each(|&index| choices[index] -= amount))
        };
        // A fault need not grow with the value: it may strike only even numbers, say. So the lowest
        // values are all tried, and each probe of the bisection tries its neighbours too.
        if (0..8).any(|target| lower_to(self, target)) {
            return;
        }
        let mut low = 8;
        while low < least(self) {
            let middle = low + (least(self) - low) / 2;
            if !(0..3).any(|step| lower_to(self, middle - step)) {
                low = middle + 1;
            }
        }
    }

    /// All pairs of indices below `len`, or none while there are too many choices.
    fn pairs(&self, len: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let len = if self.best.choices.len() <= FEW_CHOICES { len } else { 0 };
        (0..len).flat_map(move |first| (first + 1..len).map(move |second| (first, second)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge::Draw;
    use judge::helper::Randomness;
    use std::time::Duration;

    /// Searches and shrinks from many seeds, and expects the same input from all.
    fn assert_shrinks_to(
        expected: &[i64],
        generate: fn(&mut Draw) -> Vec<i64>,
        fails: fn(&[i64]) -> bool,
    ) {
        let make = |mut draw: Draw| {
            let text = serde_json::to_string(&generate(&mut draw)).unwrap();
            let choices = draw.finish(true);
            Drawn { text, choices: choices.values, lists: choices.lists }
        };
        let fails = |text: &str| fails(&serde_json::from_str::<Vec<i64>>(text).unwrap());
        for seed in 0..10 {
            let mut inputs = (0..10_000).map(|run| make(Draw::seeded(seed << 32 | run)));
            let found = inputs.find(|drawn| fails(&drawn.text)).expect("a failing input");
            let deadline = Instant::now() + Duration::from_secs(600);
            let smallest = shrink(
                found,
                deadline,
                |choices| Some(make(Draw::new(Randomness::Replay(choices)))),
                fails,
            );
            assert_eq!(smallest, serde_json::to_string(expected).unwrap(), "seed {seed}");
        }
    }

    fn array(draw: &mut Draw) -> Vec<i64> {
        let len = draw.int(1..=100);
        draw.vec(len, |draw| draw.int(-1000..=1000))
    }

    #[test]
    fn one_culprit_is_left_at_its_least_value() {
        assert_shrinks_to(&[-778], array, |values| values.iter().any(|&value| value < -777));
        assert_shrinks_to(&[502], array, |values| {
            values.iter().any(|&value| value > 500 && value % 2 == 0)
        });
    }

    #[test]
    fn equal_values_fall_together() {
        let repeats =
            |values: &[i64]| values.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 9);
        assert_shrinks_to(&[10, 10], array, repeats);
    }

    #[test]
    fn parallel_arrays_lose_the_same_positions() {
        let arrays = |draw: &mut Draw| {
            let (len, _other) = (draw.int(1..=200), draw.int(1..=200));
            [(); 2].map(|()| draw.vec(len, |draw| draw.int(0..=99))).concat()
        };
        assert_shrinks_to(&[90, 80], arrays, |values| {
            let (left, right) = values.split_at(values.len() / 2);
            left.iter().zip(right).any(|(&left, &right)| left >= 90 && right >= 80)
        });
    }

    #[test]
    fn plain_loops_shrink_too() {
        let cases = |draw: &mut Draw| {
            let mut values = Vec::new();
            for _ in 0..draw.int(1..=8) {
                let len = draw.int(1..=8);
                values.push(len);
                values.extend((0..len).map(|_| draw.int(0..=99)));
            }
            values
        };
        assert_shrinks_to(&[1, 95], cases, |values| values.iter().any(|&value| value >= 95));
    }

    #[test]
    fn trees_and_permutations_stay_valid() {
        let parents = |draw: &mut Draw| {
            let n = draw.int(1..=60);
            draw.tree(n).into_iter().map(|(parent, _)| parent as i64).collect()
        };
        assert_shrinks_to(&[1, 2], parents, |parents| parents.iter().any(|&parent| parent > 1));
        let order = |draw: &mut Draw| {
            let n = draw.int(1..=60);
            draw.permutation(n).into_iter().map(|value| value as i64).collect()
        };
        assert_shrinks_to(&[2, 1], order, |order| !order.is_sorted());
    }
}
