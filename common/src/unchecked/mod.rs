//! All of the crate's `unsafe`. `portable` is its safe twin.

pub mod buffer;
#[cfg(target_arch = "x86_64")]
pub mod x86;
