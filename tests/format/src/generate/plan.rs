//! Which value of a range an input gets, before any condition has a say.

use fastrand::Rng;
use std::fmt;
use std::str::FromStr;

/// What kind of input to generate.
#[derive(Clone, Copy, Debug)]
pub enum Plan {
    /// One for a brute force.
    Small {
        /// How many values each size may take, from its lowest.
        sizes: u32,
        /// How many tests it has, if the format has tests and allows that many.
        tests: u32,
        /// Whether other values may be far from zero, which some brute forces cannot follow.
        large_values: bool,
    },
    /// One whose sizes are as great as the format allows.
    Largest(Shape),
}

/// How the values of a largest input are chosen.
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
    /// At random, in as many tests as there can be.
    ManyTests,
}

impl Shape {
    /// Every shape, with its name.
    pub const ALL: [(Shape, &str); 6] = [
        (Shape::Random, "random"),
        (Shape::Highest, "highest"),
        (Shape::Lowest, "lowest"),
        (Shape::Ascending, "ascending"),
        (Shape::Descending, "descending"),
        (Shape::ManyTests, "many-tests"),
    ];
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Shape::ALL[*self as usize].1)
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found =
            Shape::ALL.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text.replace('_', "-")));
        found.map(|&(shape, _)| shape).ok_or_else(|| {
            format!(
                "there is no shape {text:?}; there are {}",
                Shape::ALL.map(|(_, name)| name).join(", ")
            )
        })
    }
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
}

#[derive(Clone, Copy)]
enum Centre {
    Zero,
    Low,
    High,
    BothEnds,
    Anywhere,
}

impl Window {
    pub const WHOLE: Window = Window { centre: Centre::Anywhere, width: 0, whole_up_to: 0 };

    pub fn random(large_values: bool, rng: &mut Rng) -> Self {
        use Centre::*;
        let centre =
            if large_values { [Zero, Low, High, BothEnds, Anywhere][rng.usize(..5)] } else { Zero };
        let width = [1, 2, 2, 3, 4, 6, 10, 30, 100][rng.usize(..9)];
        Window { centre, width, whole_up_to: [0, 10, 60, 60][rng.usize(..4)] }
    }

    /// It has at least `least` values, if the span has.
    pub fn within(self, (low, high): Span, least: i128, rng: &mut Rng) -> Span {
        let width = self.width.max(least - 1);
        let zero = 0.clamp(low, high);
        match self.centre {
            _ if high - low < self.whole_up_to.max(width) => (low, high),
            Centre::Anywhere => (low, high),
            Centre::Zero => (low.max(zero - width), high.min(zero + width)),
            Centre::BothEnds if rng.bool() => (low, low + width),
            Centre::Low => (low, low + width),
            Centre::High | Centre::BothEnds => (high - width, high),
        }
    }
}

/// The value of a largest input at `index` among `count`.
pub fn shaped(shape: Shape, (low, high): Span, index: usize, count: usize, rng: &mut Rng) -> i128 {
    let (index, last) = if count > 1 { (index as i128, count as i128 - 1) } else { (1, 2) };
    let step = || (high - low) / last * index + (high - low) % last * index / last;
    match shape {
        Shape::Random | Shape::ManyTests => rng.i128(low..=high),
        Shape::Highest => high,
        Shape::Lowest => low,
        Shape::Ascending => low + step(),
        Shape::Descending => high - step(),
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
