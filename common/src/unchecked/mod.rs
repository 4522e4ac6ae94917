//! All of the crate's `unsafe`. `portable` is its safe twin.

pub mod x86;
