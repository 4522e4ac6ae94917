//! Turns a crate and what it uses of its dependencies into one source file.
//!
//! 1. [`Graph`] has Cargo build the crate as the `reference`, and reads what went into it.
//! 2. `flatten` makes each crate one text, and each library a module below the solution.
//! 3. `search` removes what the reference never runs, and `check` holds the result to the reference.
//! 4. `layout` formats the library part as well as the size limit allows.
//!
//! [`Rustc::compile`] then builds the result as its judge would.
//!
//! All of it works on tokens, so a solution may use any syntax, and macro bodies are covered.

mod check;
mod destination;
mod draft;
mod editions;
mod edits;
mod features;
mod flatten;
mod graph;
mod ir;
mod layout;
mod licence;
mod pipeline;
mod prune;
mod reference;
mod refusals;
mod rustc;
mod search;
mod syntax;

pub use destination::{Destination, Offer};
pub use graph::{Crate, Graph};
pub use layout::Density;
pub use pipeline::{Bundle, build_offered, bundle, bundle_for};
pub use rustc::{Rustc, compile};
