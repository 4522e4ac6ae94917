//! Removes the library items that a solution cannot reach by name.
//!
//! Names are followed without types, so some of what stays is unused. [`Hints`] from the compiler
//! remove that on a later pass.

mod conditions;
mod expansion;
mod liveness;
mod mentions;
mod render;
mod resolve;
mod units;

use crate::flatten::{Flat, depends_on_platform, live_tokens};
use crate::syntax::lex;
use anyhow::Result;
use liveness::Liveness;
use std::collections::BTreeSet;
use std::ops::Range;
use units::{Index, ROOT, Role, UnitId};

/// The primitive types that most solutions never touch. No `i32` is among them, since dropping its
/// impls could change what an integer literal is inferred to be.
pub const RARE_PRIMITIVES: [&str; 5] = ["char", "f32", "f64", "i128", "u128"];

/// What may go although names reach it. These are guesses, for the compiler to confirm.
#[derive(Default)]
pub struct Hints {
    /// Where in the library the compiler found unused functions, traits and imports.
    pub unused: Vec<Range<usize>>,
    /// Primitives whose impls may go, unless live code names the type.
    pub optional_primitives: Vec<&'static str>,
}

/// What the solution needs of `library`, unformatted.
pub fn prune(flat: &Flat, library: &str, hints: &Hints) -> Result<String> {
    let (solution_tokens, library_tokens) = (live_tokens(&flat.solution)?, lex(library)?);
    let index = Index::new(&solution_tokens, &library_tokens);
    let conditions = conditions::of_all(&index);
    let follow = |roots: &[UnitId], banned: &BTreeSet<UnitId>, optional: &[&str]| {
        Liveness::new(&index, &conditions, flat, banned, optional).spread_from(roots)
    };

    // The compiler knows only this platform, so nothing that another might need is taken on its word.
    let trusts_hints = !depends_on_platform(&flat.solution, &solution_tokens);
    let mut banned = BTreeSet::new();
    if trusts_hints && !hints.unused.is_empty() {
        let platform_units =
            index.ids().filter(|&id| id != ROOT && index.varies_by_platform(id, library));
        let protected = follow(&platform_units.collect::<Vec<_>>(), &banned, &[]);
        banned.extend(index.ids().filter(|&id| !protected[id] && is_reported(&index, id, hints)));
    }
    let live =
        follow(&[ROOT], &banned, if trusts_hints { &hints.optional_primitives } else { &[] });
    Ok(render::render(&index, &live, library))
}

fn is_reported(index: &Index, id: UnitId, hints: &Hints) -> bool {
    let unit = &index[id];
    let is_unused = |id: UnitId| {
        let anchor = index[id].anchor.map(|token| token.range.start);
        anchor.is_some_and(|anchor| hints.unused.iter().any(|span| span.contains(&anchor)))
    };
    match unit.role {
        // The methods of an unused trait are not reported one by one.
        Role::Method => {
            is_unused(id)
                || (matches!(index[unit.parent].role, Role::Trait) && is_unused(unit.parent))
        }
        Role::Function | Role::Import(_) => is_unused(id),
        _ => false,
    }
}
