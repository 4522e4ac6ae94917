//! Fast, checked input and buffered output for competitive programming.
//!
//! ```no_run
//! use common::{Input, Output};
//!
//! fn main() {
//!     common::run(solve);
//! }
//!
//! fn solve(input: &mut Input, out: &mut Output) {
//!     let (n, k): (usize, i64) = input.read();
//!     let values: Vec<i64> = input.vec(n);
//!     out.words(values.iter().map(|value| value * k));
//! }
//! ```
//!
//! To add an algorithm of your own, save it as `src/dsu.rs`, say, and declare `pub mod dsu;` below.
//! A bundle carries only the items that its solution uses.

#![deny(unsafe_code)]

pub mod buffered;
mod decimal;
mod digits;
mod fixed;
mod input;
mod output;
mod place;
mod readable;
mod run;
mod scanner;
mod sink;
#[cfg(upsolve_local)]
mod test_log;
mod writable;

// The feature `portable` and other CPUs use more of it.
#[allow(dead_code)]
mod portable;
#[cfg(not(feature = "portable"))]
#[allow(unsafe_code)]
mod unchecked;

#[cfg(feature = "portable")]
use self::portable as buffer;
#[cfg(any(feature = "portable", not(target_arch = "x86_64")))]
use self::portable as kernel;
#[cfg(not(feature = "portable"))]
use self::unchecked::buffer;
#[cfg(all(target_arch = "x86_64", not(feature = "portable")))]
use self::unchecked::x86 as kernel;

// `self::` lets a bundle build as edition 2015, which a judge that names no edition gets.
pub use self::fixed::{fixed, Fixed};
pub use self::input::{BadInput, Input};
pub use self::output::Output;
pub use self::readable::Readable;
pub use self::run::{files, run, run_cases, run_numbered, Files};
pub use self::writable::{Letter, Writable};
