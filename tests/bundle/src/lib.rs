//! Turns a crate and what it uses of its dependencies into one source file.
//!
//! 1. [`Graph`] asks Cargo for the crates, their features, editions and build scripts.
//! 2. `flatten` makes each crate one text, and each library a module below the solution.
//! 3. `reachability` keeps what the solution can reach by name, and holds that to the unpruned `reference`.
//! 4. `editions` keeps each library's meaning in the judge's edition.
//! 5. `instances` removes what never runs, and shows that the program is the same.
//! 6. `layout` formats the library part as well as the size limit allows.
//!
//! [`Rustc::compile`] then builds the result as its judge would.
//!
//! All of it works on tokens, so a solution may use any syntax, and macro bodies are covered.

mod destination;
mod draft;
mod editions;
mod edits;
mod features;
mod flatten;
mod graph;
mod instances;
mod ir;
mod layout;
mod licence;
mod pipeline;
mod prune;
mod reachability;
mod reference;
mod refusals;
mod rustc;
mod syntax;

pub use destination::{Destination, Offer};
pub use graph::{Crate, Graph};
pub use layout::Density;
pub use pipeline::{Bundle, bundle, bundle_for};
pub use rustc::{Rustc, compile};
