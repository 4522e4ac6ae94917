//! The local judge. A problem's `spec.rs` describes how it is judged, and then runs:
//!
//! ```no_run
//! use judge::{Draw, Reader, Spec};
//!
//! fn main() {
//!     Spec::new().generator(generate).brute_force(add).run();
//! }
//!
//! fn generate(draw: &mut Draw) -> String {
//!     format!("{} {}\n", draw.int(0..=100), draw.int(0..=100))
//! }
//!
//! fn add(input: &mut Reader) -> judge::Result<String> {
//!     Ok((input.read::<u32>()? + input.read::<u32>()?).to_string())
//! }
//! ```

mod aliases;
pub mod cases;
mod compare;
mod dialogue;
mod draw;
mod entry;
mod excerpt;
mod format_file;
mod generate;
mod groups;
mod guard;
mod hooks;
mod input_validator;
mod job;
mod mode;
mod multi_test;
mod named_file;
pub mod process;
mod programs;
mod reader;
pub mod report;
mod runner;
pub mod scores;
mod scoring;
mod selection;
mod spec;
mod stress;
mod suite;
mod test_log;
mod verdict;

pub use aliases::Answer;
pub use compare::{Compare, Comparison};
pub use dialogue::{Dialogue, Line};
pub use draw::{Draw, IntRange};
pub use files::{Metadata, Objective, Settings};
pub use hooks::External;
pub use input_format::Shape;
pub use job::{Generating, Job, JobResult, Options, Origin, Outcome, Scoring, Task};
pub use reader::{Reader, Token, Tuple};
pub use spec::Spec;
pub use verdict::{Rejection, Result, Verdict};
