//! # Many A + B
//! <https://judge.yosupo.jp/problem/many_aplusb>
//!
//! A sum is at most 2×10^18, which fits in a `u64`. All of the time goes to reading and writing.
//!
//! Time O(T), memory O(1).

use common::{Input, Output};

const LARGEST: u64 = 10u64.pow(18);

fn main() {
    common::run_cases(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let a = input.read_in(0..=LARGEST);
    let b = input.read_in(0..=LARGEST);
    out.line(a + b);
}
