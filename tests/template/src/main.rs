#[allow(unused_imports)]
use common::buffered::{print, println};
use common::{Input, Output};
#[allow(unused_imports)]
use itertools::Itertools;

fn main() {
    common::run(solve); // or run_cases, or run_numbered
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    out.line(n);
}
