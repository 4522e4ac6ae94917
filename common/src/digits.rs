//! Integers as decimal text, four digits at a time. Each function writes at an offset, may write
//! a little past its digits, and gives the offset after them.

use std::convert::TryInto;

type Room = [u8; 64];

const E4: u64 = 10_000;
const E8: u64 = E4 * E4;
const E12: u64 = E8 * E4;
const E16: u128 = (E8 * E8) as u128;

/// "0000" to "9999", with the first digit in the lowest byte.
static QUADS: [u32; 10_000] = {
    let (mut quads, mut n) = ([0x3030_3030; 10_000], 1);
    while n < 10_000 {
        quads[n] = quads[n / 10] >> 8 | (48 + n as u32 % 10) << 24;
        n += 1;
    }
    quads
};

#[inline(always)]
fn quad(value: u64) -> u64 {
    QUADS[value as usize].into()
}

#[inline(always)]
fn octet(value: u64) -> u64 {
    quad(value / E4) | quad(value % E4) << 32
}

#[inline(always)]
fn store(room: &mut Room, at: usize, text: u64, len: usize) -> usize {
    room[at..at + 8].copy_from_slice(&text.to_le_bytes());
    at + len
}

/// Stores a value under 10^8 with no leading zeros. They are counted from the value, so the next
/// store's address need not wait for the table.
#[inline(always)]
fn trimmed(room: &mut Room, at: usize, value: u64) -> usize {
    let (top, mut zeros) = if value < E4 { (value, 4) } else { (value / E4, 0) };
    zeros += (top < 10) as usize + (top < 100) as usize + (top < 1000) as usize;
    store(room, at, octet(value) >> (8 * zeros), 8 - zeros)
}

/// The thresholds lie away from 10^9 and 10^18, so values near those bounds all take one branch.
#[inline(always)]
pub fn narrow(room: &mut Room, at: usize, value: u64) -> usize {
    if value < E8 / 10 {
        trimmed(room, at, value)
    } else if value < E12 {
        let at = trimmed(room, at, value / E4);
        store(room, at, quad(value % E4), 4)
    } else {
        let at = trimmed(room, at, value / E12);
        let at = store(room, at, quad(value / E8 % E4), 4);
        store(room, at, octet(value % E8), 8)
    }
}

pub fn wide(room: &mut Room, at: usize, value: u128) -> usize {
    if let Ok(value) = value.try_into() {
        return narrow(room, at, value);
    }
    let (high, low) = (value / E16, (value % E16) as u64);
    let at = wide(room, at, high);
    let at = store(room, at, octet(low / E8), 8);
    store(room, at, octet(low % E8), 8)
}
