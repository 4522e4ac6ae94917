//! Floats with a fixed number of places.

use crate::digits;
use crate::output::Output;
use crate::writable::Writable;
use std::fmt;

/// A value that is written exactly as `{value:.places$}`, only faster.
///
/// ```
/// assert_eq!(common::fixed(2.0 / 3.0, 4).to_string(), "0.6667");
/// ```
pub fn fixed(value: f64, places: usize) -> Fixed {
    Fixed { value, places }
}

/// What [`fixed`] gives.
#[derive(Clone, Copy, Debug)]
pub struct Fixed {
    value: f64,
    places: usize,
}

impl Fixed {
    /// The whole part, and the fraction as digits after a leading 1. `None` leaves huge values,
    /// many places and near ties to `fmt`.
    #[inline(always)]
    fn parts(&self) -> Option<(u64, u64)> {
        let bits = self.value.abs().to_bits();
        if self.places > 18 || bits >> 52 >= 1075 {
            return None;
        }
        // The value with 64 bits after the point. Those that are cut off add under `one` to `scaled`.
        let mantissa = u128::from(bits & ((1 << 52) - 1) | 1 << 52);
        let wide = mantissa << 64 >> (1075 - (bits >> 52)).min(127);
        let one = 10u64.pow(self.places as u32);
        let scaled = u128::from(wide as u64) * u128::from(one) + (1 << 63);
        let (whole, fraction) = ((wide >> 64) as u64, (scaled >> 64) as u64);
        match fraction == one {
            _ if (scaled as u64).wrapping_add(one) <= one => None,
            true => Some((whole + 1, one)),
            false => Some((whole, one + fraction)),
        }
    }
}

impl Writable for Fixed {
    #[inline(always)]
    fn write_to(&self, out: &mut Output) {
        match self.parts() {
            Some((whole, fraction)) => out.writer.fill(
                #[inline(always)]
                |room| {
                    room[0] = b'-';
                    let point = digits::narrow(room, self.value.is_sign_negative() as usize, whole);
                    let end = digits::narrow(room, point, fraction);
                    room[point] = b'.';
                    end - (self.places == 0) as usize
                },
            ),
            None => write!(out, "{}", self),
        }
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.*}", self.places, self.value)
    }
}
