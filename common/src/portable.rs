//! The reader's inner loops in safe 64-bit arithmetic, for CPUs that lack what `x86` needs.

use crate::sink::{check, Sink, CAPACITY, SPARE};
use std::convert::TryInto;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

const EACH: u64 = u64::MAX / 255;
const TOPS: u64 = EACH * 128;

/// Calls `work`: only x86-64 has AVX2.
pub fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// For each block of 64 bytes, sets bit `i` of its mask where byte `i` is whitespace.
pub fn whitespace(blocks: &[u8], masks: &mut [u64]) {
    for (block, mask) in blocks.chunks_exact(64).zip(masks) {
        *mask = whitespace_mask(block);
    }
}

#[inline(always)]
fn whitespace_mask(block: &[u8]) -> u64 {
    let mut mask = 0;
    for (index, bytes) in block.chunks_exact(8).enumerate() {
        let word = word(bytes);
        // With the top bits clear, no sum carries into the next byte.
        let from = |least: u64| (word & !TOPS) + EACH * (128 - least);
        let found = ((from(9) ^ from(14)) | (from(32) ^ from(33))) & !word & TOPS;
        // The product gathers the eight top bits in its highest byte.
        mask |= found.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * index);
    }
    mask
}

/// Sets bit `i` where byte `i` is a line feed.
#[inline(always)]
pub fn line_feeds(block: &[u8; 64]) -> u64 {
    block.iter().rev().fold(0, |mask, &byte| mask << 1 | (byte == b'\n') as u64)
}

/// The number that the last `count` bytes spell, or all 16 if `count` is greater; `None` unless
/// they are digits.
#[inline(always)]
pub fn digits(window: &[u8; 16], count: usize) -> Option<u64> {
    let high = eight_digits(&window[..8], count.saturating_sub(8))?;
    Some(high * 100_000_000 + eight_digits(&window[8..], count)?)
}

/// Drops the last point among the last 16 bytes, and gives the `digits` of what is left with the
/// number of places after that point.
#[inline(always)]
pub fn decimal(window: &[u8; 17], count: usize) -> Option<(u64, usize)> {
    let places = window[1..].iter().rev().position(|&byte| byte == b'.')?;
    let joined = std::array::from_fn(|lane| window[lane + (lane + places >= 16) as usize]);
    Some((digits(&joined, count)?, places))
}

#[inline(always)]
fn eight_digits(bytes: &[u8], count: usize) -> Option<u64> {
    // Two half shifts, since one of 64 bits would overflow.
    let half = 4 * count.min(8);
    let ones = (word(bytes) ^ (EACH * 48)) & !(u64::MAX >> half >> half);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let valid = (ones | ones.wrapping_add(EACH * 118)) & TOPS == 0;
    valid.then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().unwrap())
}

/// Calls `work` if this thread's stack is known to hold `bytes`, and tells whether it did.
pub fn call_with_stack(bytes: usize, work: &mut dyn FnMut()) -> bool {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let soft =
        limits.split("Max stack size").nth(1).and_then(|rest| rest.split_whitespace().next());
    let is_deep = soft.map_or(false, |soft| soft.parse().unwrap_or(usize::MAX) >= bytes);
    (is_deep && std::thread::current().name() == Some("main")).then(work).is_some()
}

/// Output that any thread can write and send on.
pub struct Shared(Mutex<Sink>);

impl Shared {
    pub fn with_sink(&self, work: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
        work(&mut self.0.lock().unwrap_or_else(|error| error.into_inner()))
    }
}

pub struct Writer(Arc<Shared>);

impl Writer {
    pub fn new(sink: Box<dyn Write + Send>) -> Self {
        Writer(Arc::new(Shared(Mutex::new(Sink::with_capacity(CAPACITY, sink)))))
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.0
    }

    /// Gives `write` the next bytes, and keeps as many as it returns.
    pub fn fill(&mut self, write: impl FnOnce(&mut [u8; SPARE]) -> usize) {
        let mut room = [0; SPARE];
        let len = write(&mut room);
        self.send(&room[..len]);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.send(bytes);
    }

    /// The local judge looks for this name among a solution's symbols.
    #[inline(never)]
    fn send(&self, bytes: &[u8]) {
        check(self.0.with_sink(|sink| sink.write_all(bytes)));
    }
}
