//! Makes a failing input smaller, within its format.

mod edit;

use crate::expression::Slot;
use crate::input::{Input, print};
use crate::syntax::{Domain, Field};
use edit::{Cut, Replace};
use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

/// After this many cuts of one length have failed, a quick pass goes on to a shorter length.
const QUICK_FAILURES: usize = 8;
/// After this many random cuts in a row have failed, that pass ends.
const RANDOM_FAILURES: usize = 240;
/// Passes that try each value or each pair wait until there are no more than these.
const FEW_VALUES: usize = 300;
const FEW_POSITIONS: i128 = 24;

/// What came of trying a smaller input.
#[derive(Clone, Copy, PartialEq)]
pub enum Candidate {
    /// It fails as the original does.
    Fails,
    /// It does not.
    Passes,
    /// It was not tried, and no more are to be.
    OutOfTime,
}

struct Shrinker<'a, 'judge> {
    best: Input<'a>,
    text: Vec<u8>,
    sizes: Vec<i128>,
    judge: &'judge mut dyn FnMut(&[u8]) -> Candidate,
    is_stopped: bool,
    tried: HashSet<u64>,
    hasher: RandomState,
    rng: fastrand::Rng,
}

impl Input<'_> {
    /// Gives `judge` ever smaller inputs that fit the format, and returns the last that failed.
    pub fn shrink(self, mut judge: impl FnMut(&[u8]) -> Candidate) -> Vec<u8> {
        let (text, sizes, rng) = (self.text(), edit::sizes(&self), fastrand::Rng::with_seed(0));
        let (tried, hasher) = Default::default();
        let mut shrinker = Shrinker {
            best: self,
            text,
            sizes,
            judge: &mut judge,
            is_stopped: false,
            tried,
            hasher,
            rng,
        };
        let passes: [fn(&mut Shrinker); 6] = [
            |it| it.for_each_size(|it, size| it.cut_evenly(size, QUICK_FAILURES)),
            |it| it.use_ranks(),
            |it| it.for_each_size(|it, size| it.cut_at_random(size)),
            |it| it.for_each_size(|it, size| it.cut_evenly(size, usize::MAX)),
            |it| it.lower_values(),
            |it| it.for_each_size(|it, size| it.cut_pairs(size)),
        ];
        loop {
            let before = shrinker.text.clone();
            passes.iter().for_each(|pass| pass(&mut shrinker));
            if shrinker.text == before || shrinker.is_stopped {
                return shrinker.text;
            }
        }
    }
}

impl Shrinker<'_, '_> {
    /// Keeps the result of some cuts and a replacement, if it is simpler, fits, and fails.
    fn attempt(&mut self, cuts: &[Cut], replace: Replace) -> bool {
        let (format, mut edited) = (self.best.format, None::<Input>);
        for cut in cuts.iter().cloned().map(Some).chain(cuts.is_empty().then_some(None)) {
            let nodes = (!self.is_stopped)
                .then(|| edit::edited(edited.as_ref().unwrap_or(&self.best), cut, replace));
            let Some(nodes) = nodes.flatten() else { return false };
            edited = Some(Input { format, nodes });
        }
        let text = print(&format.statements, &edited.expect("there was an edit").nodes);
        let is_simpler = (text.len(), &text) < (self.text.len(), &self.text);
        if !is_simpler || !self.tried.insert(self.hasher.hash_one(&text)) {
            return false;
        }
        let Ok(input) = format.read(&text) else { return false };
        let result = (self.judge)(&text);
        self.is_stopped = result == Candidate::OutOfTime;
        if result == Candidate::Fails {
            (self.sizes, self.best, self.text) = (edit::sizes(&input), input, text);
        }
        result == Candidate::Fails
    }

    fn attempt_cut(&mut self, size: usize, start: i128, len: i128) -> bool {
        self.attempt(&[Cut { size, positions: start..start + len }], &mut |_, value| value)
    }

    /// A cut changes only the sizes from its own on.
    fn for_each_size(&mut self, pass: impl Fn(&mut Self, usize)) {
        let mut size = 0;
        while size < self.sizes.len() && !self.is_stopped {
            pass(self, size);
            size += 1;
        }
    }

    /// Cuts halves, then quarters, and so on.
    fn cut_evenly(&mut self, size: usize, most_failures: usize) {
        // A size such as that of a sparse graph may be far greater than the input.
        let most_failures = most_failures.min(2 * self.text.len());
        let (mut len, mut fruitless) = (self.sizes[size], 0);
        while len > 0 && fruitless < most_failures.saturating_mul(3) {
            let (mut start, mut failures) = (0, 0);
            let before = self.sizes[size];
            while start < self.sizes[size] && failures < most_failures && !self.is_stopped {
                if !self.attempt_cut(size, start, len.min(self.sizes[size] - start)) {
                    (start, failures) = (start + len, failures + 1);
                }
            }
            fruitless = if self.sizes[size] < before { 0 } else { fruitless + failures };
            len = if len == 1 { 0 } else { (len + 1) / 2 };
        }
    }

    /// For a failure that needs a balance, which only some ranges keep. Long ones gain the most, and
    /// short ones are the likeliest to keep it.
    fn cut_at_random(&mut self, size: usize) {
        let mut failures = 0;
        while failures < RANDOM_FAILURES && self.sizes[size] > FEW_POSITIONS && !self.is_stopped {
            let count = self.sizes[size];
            let longest = count >> self.rng.u32(..=failures as u32 / 30);
            let len = 2 * self.rng.i128(1..=(longest / 2).max(1));
            let start = self.rng.i128(0..=count - len);
            failures = if self.attempt_cut(size, start, len) { 0 } else { failures + 1 };
        }
    }

    /// For a bracket and its partner.
    fn cut_pairs(&mut self, size: usize) {
        let mut last = 1;
        while last < self.sizes[size].min(self.text.len() as i128) && !self.is_stopped {
            let firsts = if self.sizes[size] <= FEW_POSITIONS { 0..last } else { last - 1..last };
            let is_cut = firsts.rev().any(|first| {
                self.attempt(
                    &[last, first].map(|at| Cut { size, positions: at..at + 1 }),
                    &mut |_, value| value,
                )
            });
            last = if is_cut { (last - 2).max(1) } else { last + 1 };
        }
    }

    /// Each value that counts nothing, with its slot, and whether it is a number with fixed bounds.
    fn values(&self) -> Vec<(Slot, i128, bool)> {
        let mut values = Vec::new();
        edit::edited(&self.best, None, &mut |field, value| {
            values.push((field.slot, value, is_free(field)));
            value
        });
        values
    }

    /// Replaces numbers by the least that have their order and signs: those of all fields, or else of each.
    fn use_ranks(&mut self) {
        let slots: BTreeSet<_> = self.values().iter().map(|&(slot, ..)| slot).collect();
        for only in [None].into_iter().chain(slots.into_iter().map(Some)) {
            let is_chosen = |slot, is_free| is_free && only.is_none_or(|only| only == slot);
            let chosen =
                self.values().into_iter().filter(|&(slot, _, is_free)| is_chosen(slot, is_free));
            let sorted = Vec::from_iter(
                chosen.map(|(_, value, _)| value).chain([0]).collect::<BTreeSet<_>>(),
            );
            let rank = |value| sorted.partition_point(|&other| other < value) as i128;
            for is_constant in [true, false] {
                self.attempt(
                    &[],
                    &mut |field, value| match is_chosen(field.slot, is_free(field)) {
                        true if is_constant => 0,
                        true => rank(value) - rank(0),
                        false => value,
                    },
                );
            }
        }
    }

    /// Lowers equal values together, and then each alone.
    fn lower_values(&mut self) {
        let values = self.values();
        if values.len() > FEW_VALUES {
            return;
        }
        for (slot, old) in
            values.iter().map(|&(slot, value, _)| (slot, value)).collect::<BTreeSet<_>>()
        {
            lower_than(old).any(|new| {
                self.attempt(&[], &mut |field, value| {
                    if (field.slot, value) == (slot, old) { new } else { value }
                })
            });
        }
        for index in 0..values.len() {
            lower_than(self.values().get(index).map_or(0, |it| it.1)).any(|new| {
                let mut indices = 0..;
                self.attempt(&[], &mut |_, value| {
                    if indices.next() == Some(index) { new } else { value }
                })
            });
        }
    }
}

/// Whether a field's values are amounts, and not positions or letters.
fn is_free(field: &Field) -> bool {
    matches!(&field.domain, Domain::Range(bounds) if bounds.iter().all(|bound| bound.slots().is_empty()))
}

/// A few simpler values of the same sign, the simplest first.
fn lower_than(value: i128) -> impl Iterator<Item = i128> {
    let round = (1..38).map(|exponent| 10i128.pow(exponent));
    let nearer = (1..127).map(move |shift| value.abs() - (value.abs() >> shift));
    let is_less = move |it: &i128| *it < value.abs();
    let magnitudes =
        (0..10).chain(round).take_while(is_less).chain(nearer.take_while(is_less).take(12));
    magnitudes.map(move |magnitude| magnitude * value.signum())
}
