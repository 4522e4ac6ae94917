//! # Fence Painting
//! <https://usaco.org/index.php?page=viewproblem2&cpid=567>
//!
//! The two lengths count their overlap twice, so take it away once. It runs from the later start
//! to the earlier end, and is empty if those are the wrong way round.
//!
//! Time O(1), memory O(1).

use common::{Input, Output};

fn main() {
    common::files("paint.in", "paint.out").run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let (a, b) = interval(input);
    let (c, d) = interval(input);
    let overlap = b.min(d).saturating_sub(a.max(c));
    out.line((b - a) + (d - c) - overlap);
}

fn interval(input: &mut Input) -> (u32, u32) {
    let start = input.read_in(0..100);
    (start, input.read_in(start + 1..=100))
}
