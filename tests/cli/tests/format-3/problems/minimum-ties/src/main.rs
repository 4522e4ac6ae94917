//! # Minimum Ties
//! <https://codeforces.com/problemset/problem/1487/C>
//!
//! Seat the teams in a circle. Each beats those less than halfway round from it, and ties with the
//! one opposite, if n is even. By symmetry all end level. No table has fewer ties: the total,
//! 3n(n-1)/2 less one for each tie, must be a multiple of n, and for even n that takes n/2 ties.
//!
//! A result depends only on the gap between the teams, so each team's results are those of the team
//! before it, less the last.
//!
//! Time O(n²), memory O(n).

use common::{Input, Output};
use itertools::Itertools;
use std::cmp::Ordering;
use std::iter::successors;

fn main() {
    common::run_cases(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read_in(2..=10_000);
    let result = |gap: usize| match (2 * gap).cmp(&n) {
        Ordering::Less => "1",
        Ordering::Equal => "0",
        Ordering::Greater => "-1",
    };

    let first_team = (1..n).map(result).join(" ");
    out.words(successors(Some(first_team.as_str()), without_last));
}

fn without_last<'a>(results: &&'a str) -> Option<&'a str> {
    results.rsplit_once(' ').map(|(rest, _)| rest)
}
