//! The usual spellings of numbers, read in place. `None` leaves a token to `str::parse`.

use crate::kernel::{decimal, digits};
use crate::scanner::{unlikely, Scanner};
use std::convert::{TryFrom, TryInto};
use std::ops::Range;

const E16: u64 = 10u64.pow(16);

/// Whether a minus sign leads, and the number of bytes after it.
#[inline(always)]
fn sign(scanner: &Scanner, token: &Range<usize>) -> (bool, usize) {
    let negative = scanner.window(token.start, 0) == b"-";
    (negative, token.end - token.start - negative as usize)
}

/// The last `count` digits of a window, if that is 1 to 3, each in a byte and the last one highest.
/// So few are cheaper in a plain register than in a vector.
#[inline(always)]
fn few_digits(window: &[u8; 4], count: usize) -> Option<u32> {
    const LAST_BYTES: &[u32; 4] = &[0, 0xFF00_0000, 0xFFFF_0000, 0xFFFF_FF00];
    let ones = (u32::from_le_bytes(*window) ^ 0x3030_3030) & LAST_BYTES.get(count)?;
    ((ones | ones.wrapping_add(0x7676_7676)) & 0x8080_8080 == 0).then_some(ones)
}

/// The `count` digits before `end`, for a count from 1 to 19.
#[inline(always)]
fn magnitude(scanner: &Scanner, end: usize, count: usize) -> Option<u64> {
    if count.wrapping_sub(1) < 16 {
        return digits(scanner.window(end, 16), count);
    }
    unlikely();
    let ones = few_digits(scanner.window(end, 20), count.wrapping_sub(16))?;
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF;
    let high = twos.wrapping_mul(100 << 16 | 1) >> 16;
    Some(u64::from(high) * E16 + digits(scanner.window(end, 16), 16)?)
}

#[inline(always)]
pub fn byte(scanner: &Scanner, token: Range<usize>) -> Option<u8> {
    let ones = few_digits(scanner.window(token.end, 4), token.end - token.start)?;
    // The product adds up hundreds, tens and ones in its highest byte, which holds at most 255.
    let value = ones.wrapping_mul(100 << 16 | 10 << 8 | 1) >> 24;
    (ones.swap_bytes() <= 0x02_05_05).then_some(value as u8)
}

#[inline(always)]
pub fn unsigned<T: TryFrom<u64>>(scanner: &Scanner, token: Range<usize>) -> Option<T> {
    magnitude(scanner, token.end, token.end - token.start)?.try_into().ok()
}

#[inline(always)]
pub fn signed<T: TryFrom<i64>>(scanner: &Scanner, token: Range<usize>) -> Option<T> {
    let (negative, count) = sign(scanner, &token);
    let value = i64::try_from(magnitude(scanner, token.end, count)?).ok()?;
    (if negative { -value } else { value }).try_into().ok()
}

#[inline]
pub fn wide<T: TryFrom<u128> + TryFrom<i128>>(scanner: &Scanner, token: Range<usize>) -> Option<T> {
    let (negative, count) = sign(scanner, &token);
    let mut value = 0u128;
    for back in [32, 16, 0] {
        let part = digits(scanner.window(token.end, back + 16), count.saturating_sub(back))?;
        value = value.checked_mul(E16.into())?.checked_add(part.into())?;
    }
    match negative {
        _ if count > 48 => None,
        // No unsigned type takes "-0", and none at all takes "-".
        true if value == 0 => None,
        true => (-i128::try_from(value).ok()?).try_into().ok(),
        false => value.try_into().ok(),
    }
}

/// A mantissa up to 2^53 and a power of ten up to 10^15 are both exact, so their quotient is
/// rounded correctly.
#[inline(always)]
pub fn float(scanner: &Scanner, token: Range<usize>) -> Option<f64> {
    const POWERS: &[f64; 16] =
        &[1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let (negative, count) = sign(scanner, &token);
    let (mantissa, places) = match decimal(scanner.window(token.end, 17), count.wrapping_sub(1)) {
        Some((mantissa, places)) if (2..=17).contains(&count) && places < count => {
            (mantissa, places)
        }
        _ => (magnitude(scanner, token.end, count)?, 0),
    };
    let value = mantissa as i64 as f64 / POWERS[places];
    let bits = value.to_bits() | (negative as u64) << 63;
    (mantissa <= 1 << 53).then_some(f64::from_bits(bits))
}

/// Rounding twice goes wrong only from a double that lies halfway between two singles.
#[inline(always)]
pub fn single(scanner: &Scanner, token: Range<usize>) -> Option<f32> {
    float(scanner, token).filter(|value| value.to_bits() << 35 != 1 << 63).map(|value| value as f32)
}
