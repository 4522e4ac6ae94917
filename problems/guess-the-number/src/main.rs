//! # Guess the Number
//! <https://open.kattis.com/problems/guess>
//!
//! Guess the middle of the numbers that are left. A miss leaves at most half of the others, so ten
//! guesses cover 2^10 - 1 = 1023 numbers.
//!
//! Time O(log n), memory O(1).

use common::{Input, Output};

fn main() {
    common::run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let (mut low, mut high) = (1, 1000);
    loop {
        let guess = (low + high) / 2;
        out.line(guess);
        match input.token() {
            b"lower" if low < guess => high = guess - 1,
            b"higher" if guess < high => low = guess + 1,
            b"correct" => return,
            _ => input.reject("lower, higher or correct, true of some number"),
        }
    }
}
