//! What a problem's `spec.rs` uses to say how it is judged:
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

mod compare;
mod dialogue;
mod draw;
pub mod helper;
mod reader;
mod spec;
mod text;
mod transcript;
mod verdict;

pub use compare::{Compare, Comparison};
pub use dialogue::{Dialogue, Line};
pub use draw::{Draw, IntRange};
pub use reader::{Reader, Token, Tuple};
pub use spec::{External, Spec};
pub use verdict::{Rejection, Result};
