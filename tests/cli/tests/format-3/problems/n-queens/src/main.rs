//! # N Queens
//! <https://www.pepcoding.com/resources/online-java-foundation/recursion-backtracking/n-queens-official/ojquestion>
//!
//! Place a queen in each row, trying columns from the left, so placements come in order. Three
//! bitmasks say which columns of the next row are safe. Only the left half of the first row is
//! searched: the other placements are mirror images, and mirroring reverses the order.
//!
//! A placement is a number with one hex digit for each row's column, so numbers order as they do.
//!
//! Time O(n!), memory 4 bytes for each placement printed.

use common::{Input, Output};

fn main() {
    common::run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read_in(1..=16);
    let mut found = Vec::new();
    let left_half = (1 << ((n + 1) / 2)) - 1;
    search(left_half, [(1 << n) - 1, 0, 0], 0, &mut found);

    let right_edge = (0..n).fold(0, |digits, _| digits << 4 | (n as u64 - 1));
    let mirrored = found.iter().rev().map(|queens| right_edge - queens);
    // Those that start in the middle column were found along with their images.
    let unseen = mirrored.skip_while(|queens| Some(queens) <= found.last());

    let cells: Vec<_> = (0..n * 16).map(|cell| format!("{}-{}, ", cell / 16, cell % 16)).collect();
    for queens in found.iter().copied().chain(unseen) {
        for row in 0..n {
            let column = queens >> (4 * (n - 1 - row)) & 15;
            out.write(&cells[row * 16 + column as usize]);
        }
        out.line(".");
    }
}

/// Tries the `safe` columns of one row, given the `free` columns and the attacked diagonals.
fn search(mut safe: u32, [free, left, right]: [u32; 3], queens: u64, found: &mut Vec<u64>) {
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        safe ^= queen;
        let queens = queens << 4 | u64::from(queen.trailing_zeros());
        let [free, left, right] = [free ^ queen, (left | queen) >> 1, (right | queen) << 1];
        let next = free & !(left | right);
        if next != 0 {
            search(next, [free, left, right], queens, found);
        } else if free == 0 {
            found.push(queens);
        }
    }
}
