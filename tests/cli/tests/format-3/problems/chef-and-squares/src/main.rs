//! # Chef and Squares
//! <https://www.codechef.com/problems/CHSQR>
//!
//! The middle row holds a 1, at most (K-1)/2 from the centre, so no square does better. Cyclic
//! shifts of one row form a Latin square whose 1s lie on a wrapped diagonal. Start that diagonal
//! just right of the top row's middle, and it passes the centre at exactly that distance.
//!
//! Every shift is a slice of the row written twice, so each number is formatted only once.
//!
//! Time O(K²), memory O(K).

use common::{Input, Output};
use itertools::Itertools;

fn main() {
    common::run_cases(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let k: usize = input.read_in(1..=9999);
    if k % 2 == 0 {
        input.reject("an odd K");
    }

    let row = (1..=k).rev().join(" ");
    let twice = format!(" {row} {row}");
    let mut shifts = twice
        .match_indices(' ')
        .take(k)
        .map(|(space, _)| &twice[space + 1..][..row.len()])
        .collect_vec();

    shifts.rotate_left(k / 2);
    out.lines(shifts.iter().rev());
}
