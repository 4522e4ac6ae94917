//! Which value of a range an input gets, before any condition has a say.

use super::shape::Shape;
use fastrand::Rng;

/// What kind of input to generate.
#[derive(Clone, Copy, Debug)]
pub enum Plan {
    /// One for a brute force.
    Small {
        /// How many values each size may take, from its lowest.
        sizes: u32,
        /// The count, if the input is a count and then that many tests or rows.
        tests: u32,
        /// How many bits other values may have, since some brute forces cannot follow large ones.
        value_bits: u32,
    },
    /// One whose sizes are as great as the format allows.
    Largest(Shape),
}

impl Plan {
    /// Values of up to this many bits stay close to zero.
    pub const FEW_BITS: u32 = 7;
}

/// Both ends of a range that is not empty.
pub type Span = (i128, i128);

/// The part of its range that one field of a small test draws from. Most bugs need equal values, or
/// values at a bound, which a wide range would almost never give.
#[derive(Clone, Copy)]
pub struct Window {
    centre: Centre,
    width: i128,
    /// A range of up to this many values, such as that of an index, is used whole.
    whole_up_to: i128,
    /// No value is further from zero, unless its range is.
    reach: i128,
    /// Any number, from which a place on some scale is taken.
    place: u128,
}

#[derive(Clone, Copy)]
enum Centre {
    Zero,
    Low,
    High,
    BothEnds,
    Anywhere,
    /// Near one value, whose number of digits is random.
    OneScale,
    /// From zero to such a value.
    UpToScale,
    /// Each value has a scale of its own, and may be near a power of two or of ten.
    EveryScale,
}

impl Window {
    pub const WHOLE: Window =
        Window { centre: Centre::Anywhere, width: 0, whole_up_to: 0, reach: 1 << 125, place: 0 };

    pub fn random(sizes: u32, value_bits: u32, rng: &mut Rng) -> Self {
        use Centre::*;
        let wide =
            [Zero, Low, High, High, BothEnds, Anywhere, Anywhere, OneScale, UpToScale, EveryScale];
        let centre = if value_bits > Plan::FEW_BITS { wide[rng.usize(..wide.len())] } else { Zero };
        let width = [1, 2, 2, 3, 4, 6, 10, 30, 100][rng.usize(..9)];
        let positions = i128::from(sizes.max(30)) * 2;
        let whole_up_to = [0, 10, positions, positions][rng.usize(..4)];
        Window {
            centre,
            width,
            whole_up_to,
            reach: 1 << value_bits.clamp(Plan::FEW_BITS, 125),
            place: rng.u128(..),
        }
    }

    /// It has at least `least` values, if the span has.
    pub fn within(self, (low, high): Span, least: i128, rng: &mut Rng) -> Span {
        let (width, zero) = (self.width.max(least - 1), 0.clamp(low, high));
        if high - low < self.whole_up_to.max(width) {
            return (low, high);
        }
        let around = |centre: i128, radius: i128| {
            (low.max(centre - radius.max(width)), high.min(centre + radius.max(width)))
        };
        let (low, high) = around(zero, self.reach);
        let on_a_scale = |random: u128| {
            let end = if random >> 127 == 1 && low < zero || high == zero { low } else { high };
            let distance = (end - zero).unsigned_abs().max(1);
            let near =
                (random >> 8) % (1 + (distance >> (random as u8 as u32 % (distance.ilog2() + 1))));
            zero + (end - zero).signum() * near as i128
        };
        match self.centre {
            Centre::Anywhere => (low, high),
            Centre::Zero => around(zero, 0),
            Centre::BothEnds if rng.bool() => around(low, 0),
            Centre::Low => around(low, 0),
            Centre::High | Centre::BothEnds => around(high, 0),
            Centre::OneScale => around(on_a_scale(self.place), 0),
            Centre::UpToScale => around(zero, (on_a_scale(self.place) - zero).abs()),
            Centre::EveryScale => {
                let value = on_a_scale(rng.u128(..));
                let magnitude = value.abs().max(1);
                let round = [
                    magnitude,
                    1 << magnitude.ilog2(),
                    10i128.pow(magnitude.ilog10()),
                    magnitude.isqrt().pow(2),
                ];
                let centre = (round[rng.usize(..4)] * value.signum()).clamp(low, high);
                if least > 1 {
                    around(centre, 0)
                } else {
                    (low.max(centre - 1), high.min(centre + 1))
                }
            }
        }
    }
}

/// Any value, and as likely one near an end as one in the middle.
pub fn scattered((low, high): Span, rng: &mut Rng) -> i128 {
    let distance = rng.i128(0..=high - low);
    let near = distance >> rng.u32(..=(high - low).max(1).ilog2());
    [low + distance, low + near, high - near][rng.usize(..3)]
}

/// `count` different values in random order, or `None` if the span has too few.
pub fn distinct((low, high): Span, count: usize, rng: &mut Rng) -> Option<Vec<i128>> {
    let spare = Some(high - low + 1 - count as i128).filter(|&spare| spare >= 0)?;
    let mut values: Vec<_> = (0..count).map(|_| low + rng.i128(0..=spare)).collect();
    values.sort_unstable();
    values.iter_mut().zip(0..).for_each(|(value, index)| *value += index);
    rng.shuffle(&mut values);
    Some(values)
}
