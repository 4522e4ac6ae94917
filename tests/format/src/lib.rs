//! A problem's input format, and what follows from it: a reader, a generator and a shrinker.
//!
//! All three work on one tree of values, an [`Input`]. Each generated or shrunk tree is printed and
//! read again, so the reader alone decides what is valid. Nothing here starts a process.
//!
//! ```
//! use input_format::{Format, Plan, Shape};
//!
//! let format = Format::parse("n=1..3\na[n]=0..9").unwrap();
//! assert_eq!(format.generate(Plan::Largest(Shape::Highest), 0).unwrap().text, b"3\n9 9 9\n");
//! assert!(format.read(b"2\n5 10\n").is_err());
//! ```

mod expression;
mod generate;
mod graph;
mod input;
pub mod outline;
mod parse;
mod read;
mod shrink;
mod syntax;

pub use generate::{Generated, Plan, Shape};
pub use input::Input;
pub use read::Mismatch;
pub use shrink::Candidate;
pub use syntax::{Format, FormatError};

/// The largest input that is generated or read.
pub const LARGEST_INPUT_BYTES: usize = 256 << 20;
/// The most lines that it may have, since each takes memory.
pub const MOST_LINES: usize = 20_000_000;
