//! Runs Cargo and compilers for the command, the judge and the bundler.

mod build;
mod cargo;
mod manifest;
mod program;
mod stamp;

pub use build::{Build, first_errors};
pub use cargo::{cargo, resolved_packages, workspace_packages};
pub use manifest::{Names, SOLUTION, read_toml};
pub use program::executable;
pub use stamp::{Stamp, draft_in, write_whole};
