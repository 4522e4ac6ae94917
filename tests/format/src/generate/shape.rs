//! The kinds of largest input, and which of them a format has.

use super::plan::Span;
use crate::expression::{Expression, Slot};
use crate::syntax::{Domain, Field, Format, fields, lines};
use fastrand::Rng;

/// No more shapes than this are run.
const MOST_SHAPES: usize = 20;

/// How the values and the sizes of a largest input are chosen. Unless it says otherwise, values are
/// random, and sizes that limit each other are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// From their whole ranges.
    Random,
    /// At their upper bounds. A tree is a path.
    Highest,
    /// At their lower bounds. A tree is a star.
    Lowest,
    /// Rising over their ranges. A tree is binary.
    Ascending,
    /// Falling over their ranges. A tree is a path with shuffled vertices.
    Descending,
    /// As many tests as there can be.
    ManyTests,
    /// The square root of that many.
    SomeTests,
    /// At their two bounds in turn.
    Alternating,
    /// At their lower bounds, but for the last.
    OneDiffers,
    /// A tree is a path with a leaf at each vertex.
    TallTree,
    /// The greatest prime of each range.
    Prime,
    /// Its greatest power of two.
    PowerOfTwo,
    /// Its number with the most divisors.
    ManyDivisors,
    /// This size takes all that it shares with others.
    Greatest(Slot),
    /// This size, which depends on another, is at its least.
    Least(Slot),
    /// The same size is in the middle of its range.
    Middle(Slot),
}

use Shape::*;

const NAMED: [(Shape, &str); 13] = [
    (Random, "random"),
    (Highest, "highest"),
    (Lowest, "lowest"),
    (ManyTests, "many-tests"),
    (Ascending, "ascending"),
    (Descending, "descending"),
    (TallTree, "tall-tree"),
    (Alternating, "alternating"),
    (OneDiffers, "one-differs"),
    (Prime, "prime"),
    (ManyDivisors, "many-divisors"),
    (PowerOfTwo, "power-of-two"),
    (SomeTests, "some-tests"),
];

impl Format {
    /// The shapes that differ for this format, the likeliest to find a fault first.
    pub fn shapes(&self) -> Vec<Shape> {
        let (all, inner) =
            (fields(&self.statements), self.outer_rows().map(fields).unwrap_or_default());
        let has_inner_size = inner.iter().any(|field| self.is_size[field.slot]);
        let is_amount =
            |field: &&Field| !self.is_size[field.slot] && fixed_high(field) >= Some(100);
        let applies = |shape: &Shape| match shape {
            ManyTests => has_inner_size,
            SomeTests => has_inner_size && !self.totals.is_empty(),
            TallTree => {
                lines(&self.statements).iter().any(|line| line.rows.is_graph())
                    || all.iter().any(|it| it.domain.is_of_parents())
            }
            Alternating | OneDiffers => self.is_size.contains(&true),
            Prime | PowerOfTwo | ManyDivisors => all.iter().any(is_amount),
            _ => true,
        };
        let mut shapes: Vec<_> =
            NAMED.into_iter().map(|(shape, _)| shape).filter(applies).collect();
        let proportions = self.proportions(&all).into_iter().take(MOST_SHAPES - shapes.len());
        shapes.splice(3..3, proportions);
        shapes
    }

    fn proportions(&self, all: &[&Field]) -> Vec<Shape> {
        let sizes_among = |mut slots: Vec<Slot>| {
            slots.retain(|&slot| self.is_size[slot]);
            slots.sort_unstable();
            slots.dedup();
            slots
        };
        let terms = self.totals.iter().map(|total| total.term.slots());
        let sides = self.limits.iter().flat_map(|limit| &limit.sides).map(Expression::slots);
        let shared = terms.chain(sides).map(sizes_among).filter(|slots| slots.len() > 1);

        let limited = self.limits.iter().filter_map(|limit| {
            let [left, right] = limit.sides.each_ref().map(|side| sizes_among(side.slots()).pop());
            left.zip(right)
                .filter(|(left, right)| left != right)
                .map(|(left, right)| left.max(right))
        });
        let bounded = all.iter().filter(|field| {
            (0..field.slot).any(|slot| self.is_size[slot] && field.domain.uses(slot))
        });
        let dependent = sizes_among(limited.chain(bounded.map(|field| field.slot)).collect());

        let greatest = sizes_among(shared.flatten().collect()).into_iter().map(Greatest);
        greatest.chain(dependent.into_iter().flat_map(|slot| [Middle(slot), Least(slot)])).collect()
    }

    /// What `SHAPE=` calls a shape.
    pub fn name_of(&self, shape: Shape) -> String {
        let (aim, slot) = match shape {
            Greatest(slot) => ("greatest", slot),
            Least(slot) => ("least", slot),
            Middle(slot) => ("middle", slot),
            _ => return NAMED.iter().filter(|it| it.0 == shape).map(|it| it.1).collect(),
        };
        format!("{aim}-{}", self.names[slot].replace('(', "-").replace(')', ""))
    }

    /// The shape with this name, or else a message.
    pub fn shape_named(&self, name: &str) -> Result<Shape, String> {
        let (own, wanted) = (self.shapes(), name.replace('_', "-"));
        let is_possible =
            |shape: &Shape| !matches!(shape, ManyTests | SomeTests) || self.outer_rows().is_some();
        let mut all = own.iter().copied().chain(NAMED.map(|it| it.0)).filter(is_possible);
        all.find(|&shape| self.name_of(shape).eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let names: Vec<_> = own.iter().map(|&shape| self.name_of(shape)).collect();
            format!("this format has no shape {name:?}; it has {}", names.join(", "))
        })
    }
}

pub fn fixed_high(field: &Field) -> Option<i128> {
    if let Domain::Range([_, Expression::Number(high)]) = field.domain { Some(high) } else { None }
}

/// The value of a largest input at `index` among `count`.
pub fn value(
    shape: Shape,
    (low, high): Span,
    (index, count): (usize, usize),
    rng: &mut Rng,
) -> i128 {
    let (at, last) = if count > 1 { (index as i128, count as i128 - 1) } else { (1, 2) };
    let step = || (high - low) / last * at + (high - low) % last * at / last;
    match shape {
        Highest => high,
        Lowest => low,
        Ascending => low + step(),
        Descending => high - step(),
        Alternating => [low, high][index % 2],
        OneDiffers => [low, high][usize::from(index + 1 >= count)],
        _ => rng.i128(low..=high),
    }
}

/// The number up to `high` that a shape asks for, if it asks for one.
pub fn special_number(shape: Shape, high: i128) -> Option<i128> {
    let high = u64::try_from(high).unwrap_or(if high < 0 { 0 } else { u64::MAX });
    let number = match shape {
        Prime => (2..=high).rev().find(|&number| is_prime(number))?,
        PowerOfTwo => 1 << high.checked_ilog2()?,
        ManyDivisors => most_divisors(high, &PRIMES, 63).1,
        _ => return None,
    };
    Some(number.into())
}

/// Their product exceeds 2^64, and the first twelve decide a Miller-Rabin test below that.
const PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

fn is_prime(number: u64) -> bool {
    let times =
        |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let bit = |power, at: u32| {
            times(times(power, power), if (number - 1) >> at & 1 == 1 { base } else { 1 })
        };
        let first = (twos..64).rev().fold(1, bit);
        let mut squares =
            std::iter::successors(Some(first), |&it| Some(times(it, it))).take(twos as usize);
        first == 1 || squares.any(|it| it == number - 1)
    };
    PRIMES.contains(&number) || PRIMES.iter().all(passes)
}

/// The count of divisors and the number, whose exponents of `primes` never rise.
fn most_divisors(high: u64, primes: &[u64], most_exponent: u32) -> (u64, u64) {
    let powers = (1..=most_exponent).map_while(|exponent| {
        let power = primes.first()?.checked_pow(exponent).filter(|&power| power <= high)?;
        let (count, rest) = most_divisors(high / power, &primes[1..], exponent);
        Some((count * u64::from(exponent + 1), rest * power))
    });
    powers.max().unwrap_or((1, 1))
}
