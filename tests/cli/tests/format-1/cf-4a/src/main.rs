//! # A. Watermelon
//! <https://codeforces.com/problemset/problem/4/A>

use common::{Input, Output};
#[allow(unused_imports)]
use itertools::Itertools;

fn main() {
    common::run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    out.line(if n % 2 == 0 && n > 2 { "YES" } else { "NO" });
}
