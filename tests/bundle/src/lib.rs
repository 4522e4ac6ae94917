//! Turns a crate and what it uses of its dependencies into one source file.
//!
//! 1. [`Graph`] asks Cargo for the crates, their features and their editions.
//! 2. `flatten` makes each crate one text, and each library a module below the solution.
//! 3. `prune` keeps the library items that the solution can reach by name.
//! 4. `settle` lets rustc mend what the editions disagree on, and name what is still unused.
//! 5. `layout` formats the library part as well as the size limit allows.
//!
//! All of it works on tokens, so a solution may use any syntax, and macro bodies are covered.

mod edits;
mod flatten;
mod graph;
mod layout;
mod licence;
mod prune;
mod rustc;
mod settle;
mod syntax;

pub use graph::{Crate, Graph};
pub use layout::Density;
pub use rustc::compile;

use anyhow::{Result, bail};

/// One source file that stands for a crate.
#[derive(Debug)]
pub struct Paste {
    /// The solution, and below it the library part.
    pub text: String,
    /// What the library part gave up to fit.
    pub density: Density,
    /// What falls short, such as another edition that it does not build in.
    pub warnings: Vec<String>,
}

/// Bundles the graph's solution into at most `limit` bytes.
pub fn bundle(graph: &Graph, limit: usize) -> Result<Paste> {
    let flat = flatten::flatten(graph)?;
    let (library, warnings) = settle::settle(&flat, &graph.solution().edition)?;
    let mut text = String::new();
    for density in [Density::Formatted, Density::Unindented, Density::Unbroken] {
        text = flat.solution.clone() + &layout::squeeze(&library, density)?;
        if text.len() <= limit {
            return Ok(Paste { text, density, warnings });
        }
    }
    let (size, parts) = (text.len(), layout::largest_parts(&text, flat.solution.len())?);
    let notes: String = warnings.iter().map(|warning| format!("\nnote: {warning}")).collect();
    bail!("the paste takes {size} bytes at its densest, over the limit of {limit}:\n{parts}{notes}")
}
