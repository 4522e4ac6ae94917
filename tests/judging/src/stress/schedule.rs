//! How large each input of a stress run may be.
//!
//! Runs come in rounds, each from the smallest values to the whole range, and each twice as long
//! as the last. So a stress run has seen the whole range wherever the clock ends it, and a run's input
//! depends on no clock.

use input_format::Plan;
use judge::helper::Magnitude;
use std::fmt;

/// No stress run ends before this many runs, unless fewer were asked for.
pub const FIRST_ROUND: u32 = 24;

pub fn magnitude(run: u32, planned: u32) -> Magnitude {
    let (mut start, mut len) = (0, u64::from(FIRST_ROUND));
    while start + len <= run.into() {
        (start, len) = (start + len, 2 * len);
    }
    let (position, len) = (u64::from(run) - start, len.min(u64::from(planned) - start));
    let growing = len.saturating_sub((len / 50).max(3));
    if position >= growing {
        return Magnitude::WHOLE;
    }
    let progress = (position + 1) as f64 / (growing + 1) as f64;
    Magnitude { least: 2 + u128::from(position / 8), growth: progress * progress }
}

/// The sizes that most inputs of a format stay within.
const FEW: u32 = 30;
/// How much greater each size is than the one before, beyond those.
const GROWTH: f64 = 1.5;
/// The steps by which values grow.
const VALUE_BITS: [u32; 8] = [10, 14, 17, 20, 24, 31, 63, 125];

/// How large an input of a format is, in each of the ways that may slow a brute force.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub sizes: u32,
    pub tests: u32,
    pub value_bits: u32,
}

/// For a format, whose bounds are those of the statement and often far beyond the brute force.
///
/// Of every four inputs, two have small values and sizes that grow from 3 to 30, one has such sizes
/// and larger values, and one climbs to the `greatest` size. One test that a validator rejects takes its
/// whole input with it, so with one, most inputs have few tests.
pub fn extent(run: u32, magnitude: Magnitude, greatest: u32, has_validator: bool) -> Extent {
    let reach = (f64::from(run.saturating_add(60)) / 300.0).min(1.0);
    let sizes = 3 + (27.0 * reach * magnitude.growth) as u32;
    let tests = match run % 7 {
        1 => 1,
        3 => 2 + run / 7 % 3,
        5 => 1 + run.wrapping_mul(37) % 100,
        _ if has_validator && !run.is_multiple_of(7) => 1 + run % 3,
        _ => 100,
    };
    let step = run / 4;
    // After the first climb, half of the inputs with large values have the whole range.
    let large = VALUE_BITS[if step < 8 { step } else { (step % 13).min(7) } as usize];
    let steps = (f64::from(greatest) / f64::from(FEW)).log(GROWTH).ceil().max(0.0) as u32 + 3;
    match run % 4 {
        2 => Extent { sizes, tests, value_bits: large },
        3 if greatest > FEW => {
            let (round, far) =
                (step / steps, (f64::from(FEW) * GROWTH.powi(1 + (step % steps) as i32)) as u32);
            let value_bits = if (round + step).is_multiple_of(3) { 0 } else { large };
            match round % 3 {
                1 => Extent { sizes, tests: far, value_bits },
                _ => Extent { sizes: far, tests: 1 + step % 2, value_bits },
            }
        }
        3 => Extent { sizes: FEW, tests, value_bits: large },
        _ => Extent { sizes, tests, value_bits: 0 },
    }
}

impl Extent {
    pub fn plan(self) -> Plan {
        Plan::Small { sizes: self.sizes, tests: self.tests, value_bits: self.value_bits }
    }

    pub fn has_large_values(self) -> bool {
        self.value_bits > Plan::FEW_BITS
    }

    /// Whether it is one that a brute force may not be meant for.
    pub fn is_far(self) -> bool {
        self.has_large_values() || self.sizes > FEW || self.tests > 100
    }

    /// The least extent that is taken to be too much, if this one was.
    pub fn blamed(self) -> Extent {
        match self {
            Extent { tests: 101.., .. } => Extent { sizes: 0, ..self },
            Extent { sizes: ..=FEW, .. } if self.has_large_values() => {
                Extent { sizes: 0, tests: 0, ..self }
            }
            _ => Extent { sizes: self.sizes - self.sizes / 5, tests: 0, ..self },
        }
    }

    pub fn is_beyond(self, limit: Extent) -> bool {
        self.sizes >= limit.sizes
            && self.tests >= limit.tests
            && self.value_bits >= limit.value_bits
    }
}

/// What a limit leaves out.
impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            (self.sizes > 0).then(|| format!("sizes from {}", self.sizes)),
            (self.tests > 0).then(|| format!("counts from {}", self.tests)),
            self.has_large_values().then(|| format!("large values ({} bits)", self.value_bits)),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" with "))
    }
}

#[cfg(test)]
mod tests {
    use super::{FIRST_ROUND, magnitude};

    #[test]
    fn every_stress_run_starts_small_and_reaches_the_whole_range_in_its_first_round() {
        for planned in [1, 5, 24, 25, 1000, u32::MAX] {
            assert_eq!(magnitude(planned.min(FIRST_ROUND) - 1, planned).growth, 1.0);
            assert_eq!(magnitude(planned - 1, planned).growth, 1.0);
        }
        assert!(magnitude(0, 1000).growth < 0.01 && magnitude(FIRST_ROUND, 1000).growth < 0.01);
    }
}
