//! What is faster on x86-64: the reader's inner loops in vectors, and a deep stack with no thread.

use std::arch::x86_64::*;

/// Calls `work`, compiled for AVX2 if this CPU has that.
#[inline(always)]
pub fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[target_feature(enable = "avx2")]
    unsafe fn call<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    if is_x86_feature_detected!("avx2") {
        // SAFETY: this CPU has AVX2.
        unsafe { call(work) }
    } else {
        work()
    }
}

/// For each block of 64 bytes, sets bit `i` of its mask where byte `i` is whitespace.
pub fn whitespace(blocks: &[u8], masks: &mut [u64]) {
    if !is_x86_feature_detected!("avx2") {
        return crate::portable::whitespace(blocks, masks);
    }
    // SAFETY: this CPU has AVX2.
    unsafe { whitespace_by_avx2(blocks, masks) }
}

#[target_feature(enable = "avx2")]
unsafe fn whitespace_by_avx2(blocks: &[u8], masks: &mut [u64]) {
    // A byte is whitespace if its low four bits select that same byte from this table.
    let table = load(b" \0\0\0\0\0\0\0\0\t\n\x0B\x0C\r\0\0");
    for (block, mask) in blocks.chunks_exact(64).zip(masks) {
        *mask = 0;
        for at in [0, 32] {
            // SAFETY: the block holds 32 bytes from `at`, and the load needs no alignment.
            let found = unsafe {
                let bytes = _mm256_loadu_si256(block[at..].as_ptr().cast());
                let selected = _mm256_shuffle_epi8(_mm256_set_m128i(table, table), bytes);
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(selected, bytes))
            };
            *mask |= (found as u32 as u64) << at;
        }
    }
}

/// Sets bit `i` where byte `i` is a line feed.
#[inline(always)]
pub fn line_feeds(block: &[u8; 64]) -> u64 {
    // SAFETY: every x86-64 has SSE2.
    let found = |at: usize| unsafe {
        _mm_movemask_epi8(_mm_cmpeq_epi8(load(&block[at..]), _mm_set1_epi8(10))) as u64
    };
    found(0) | found(16) << 16 | found(32) << 32 | found(48) << 48
}

/// The number that the last `count` bytes spell, or all 16 if `count` is greater; `None` unless
/// they are digits.
#[inline(always)]
pub fn digits(window: &[u8; 16], count: usize) -> Option<u64> {
    convert(load(window), count)
}

/// Drops the last point among the last 16 bytes, and gives the `digits` of what is left with the
/// number of places after that point.
#[inline(always)]
pub fn decimal(window: &[u8; 17], count: usize) -> Option<(u64, usize)> {
    let (early, late) = (load(window), load(&window[1..]));
    // SAFETY: every x86-64 has SSE2.
    unsafe {
        let points = _mm_movemask_epi8(_mm_cmpeq_epi8(late, _mm_set1_epi8(46)));
        let places = std::num::NonZeroU16::new(points as u16)?.leading_zeros() as usize;
        let swap = _mm_and_si128(_mm_xor_si128(early, late), last_lanes(places));
        Some((convert(_mm_xor_si128(early, swap), count)?, places))
    }
}

#[inline(always)]
fn convert(bytes: __m128i, count: usize) -> Option<u64> {
    // SAFETY: every x86-64 has SSE2.
    let halves = unsafe {
        let ones = _mm_and_si128(_mm_xor_si128(bytes, _mm_set1_epi8(48)), last_lanes(count));
        if _mm_movemask_epi8(_mm_adds_epu8(ones, _mm_set1_epi8(118))) != 0 {
            return None;
        }
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let fours = _mm_packs_epi32(fours, fours);
        _mm_cvtsi128_si64(_mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000))) as u64
    };
    Some((halves & 0xFFFF_FFFF) * 100_000_000 + (halves >> 32))
}

#[inline(always)]
fn last_lanes(count: usize) -> __m128i {
    const LANES: &[u8; 32] = b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    load(&LANES[count.min(16)..])
}

#[inline(always)]
fn load(bytes: &[u8]) -> __m128i {
    // SAFETY: the slice is checked to hold 16 bytes, and the load needs no alignment.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}

/// Calls `work`, which must not unwind, on a stack of `bytes` and with no new thread. That is the
/// main stack if its limit can be raised, and else a mapping. Tells whether it made the call.
///
/// A mapping counts in full against a limit on the address space. Under such a limit it is made
/// only if the main stack is small and the heap keeps as much room.
#[cfg(target_os = "linux")]
pub fn call_with_stack(bytes: usize, mut work: &mut dyn FnMut()) -> bool {
    const MMAP: u64 = 9;
    const MPROTECT: u64 = 10;
    const PRLIMIT: u64 = 302;
    const RLIMIT_STACK: u64 = 3;
    const RLIMIT_AS: u64 = 9;
    const READ_WRITE: u64 = 3;
    /// `MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE`
    const ANONYMOUS: u64 = 0x4022;
    const PAGE: u64 = 4096;
    extern "C" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }
    let (bytes, mut stack, mut space) = (bytes as u64, [0; 2], [!0; 2]);
    let here = stack.as_mut_ptr() as u64;
    // SAFETY: the kernel gets no pointers but to a `struct rlimit` and to the new mapping. That has
    // a guard page below, and zeros above to end a backtrace. `call` preserves r12.
    unsafe {
        system_call(PRLIMIT, [0, RLIMIT_STACK, 0, here]);
        system_call(PRLIMIT, [0, RLIMIT_AS, 0, space.as_mut_ptr() as u64]);
        // Where addresses are not randomised, libraries may lie only 128 MB below the stack.
        let has_room = here.saturating_sub(system_call(MMAP, [0, 1, 0, ANONYMOUS])) > 2 * bytes;
        let raised = [stack[1].min(if has_room { bytes } else { bytes / 2 }), stack[1]];
        if stack[0] < raised[0]
            && system_call(PRLIMIT, [0, RLIMIT_STACK, raised.as_ptr() as _, 0]) == 0
        {
            stack = raised;
        }
        let enough = if space[0] == !0 { bytes } else { bytes / 4 };
        let mut base = 0;
        if (stack[0] < enough || std::thread::current().name() != Some("main"))
            && space[0] >= 2 * bytes
        {
            base = system_call(MMAP, [0, bytes, READ_WRITE, ANONYMOUS]);
        }
        if base as i64 <= 0 {
            work();
        } else {
            system_call(MPROTECT, [base, PAGE, 0, 0]);
            std::arch::asm!("mov r12, rsp; mov rsp, rsi; call rax; mov rsp, r12", in("rax") call as extern "C" fn(_), in("rdi") &mut work, in("rsi") base + bytes - PAGE, out("r12") _, clobber_abi("C"));
        }
    }
    true
}

/// No `extern` block is valid both in Rust 1.63 and in edition 2024.
#[cfg(target_os = "linux")]
unsafe fn system_call(mut number: u64, [a, b, c, d]: [u64; 4]) -> u64 {
    // SAFETY: the caller vouches for the arguments, and the registers are those of Linux's ABI.
    unsafe {
        std::arch::asm!("syscall", inout("rax") number, in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") -1i64, in("r9") 0i64, out("rcx") _, out("r11") _);
    }
    number
}

#[cfg(not(target_os = "linux"))]
pub fn call_with_stack(_bytes: usize, _work: &mut dyn FnMut()) -> bool {
    false
}

/// Has `work` called when this thread ends, or ends the process.
#[cfg(windows)]
pub fn call_at_exit(work: extern "C" fn(usize)) {
    // SAFETY: kernel32 takes such a callback, and refuses the slot of a failed `FlsAlloc`. The calls
    // get their 32 bytes of shadow space.
    unsafe {
        std::arch::asm!("sub rsp, 32; call FlsAlloc; mov ecx, eax; mov edx, 1; call FlsSetValue; add rsp, 32", in("rcx") work, clobber_abi("C"));
    }
}

#[cfg(test)]
mod tests {
    use crate::portable;

    #[test]
    fn whitespace_masks_match_the_safe_twin_for_every_byte_in_every_lane() {
        for filler in [b'7', b' ', 0xFF] {
            for (lane, byte) in (0..64).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
                let mut block = [filler; 64];
                block[lane] = byte;
                let (mut mask, mut twin) = ([1], [2]);
                super::whitespace(&block, &mut mask);
                portable::whitespace(&block, &mut twin);
                assert_eq!(mask, twin, "{block:?}");
                assert_eq!(super::line_feeds(&block), portable::line_feeds(&block), "{block:?}");
            }
        }
    }

    #[test]
    fn digits_match_the_safe_twin_for_every_byte_in_every_lane() {
        for filler in [b"9999999999999999", b"0000000000000000", b"3141592653589793"] {
            for (lane, byte) in (0..16).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
                let mut window = *filler;
                window[lane] = byte;
                for count in (0..=17).chain([usize::MAX]) {
                    let twin = portable::digits(&window, count);
                    assert_eq!(super::digits(&window, count), twin, "{count} of {window:?}");
                }
            }
        }
    }

    #[test]
    fn decimals_match_the_safe_twin_for_every_byte_in_every_lane() {
        for filler in [b"99999999999999999", b"31415926.53589793", b"1.5 -2718281828.4"] {
            for (lane, byte) in (0..17).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
                let mut window = *filler;
                window[lane] = byte;
                for count in 0..=17 {
                    let twin = portable::decimal(&window, count);
                    assert_eq!(super::decimal(&window, count), twin, "{count} of {window:?}");
                }
            }
        }
    }
}
