//! # A. Double
//! <https://cses.fi/problemset/task/9001/>

use common::{Input, Output};
#[allow(unused_imports)]
use itertools::Itertools;

fn main() {
    common::files("double.in", "double.out").run(solve); // or run_cases, or run_numbered
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    out.line(2 * n);
}
