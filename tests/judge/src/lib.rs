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

mod cases;
mod compare;
mod dialogue;
mod excerpt;
mod external;
mod guard;
mod job;
mod manifest;
pub mod process;
mod reader;
mod referee;
pub mod report;
mod spec;
mod stress;
mod suite;
mod verdict;

pub use compare::Compare;
pub use dialogue::Dialogue;
pub use external::External;
pub use job::{Job, Outcome, Task};
pub use manifest::Metadata;
pub use reader::Reader;
pub use spec::Spec;
pub use stress::Draw;
pub use verdict::{Rejection, Result, Verdict};
