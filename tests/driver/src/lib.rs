//! Runs Cargo and compilers, and rebuilds whatever has changed in content.

mod build;
mod cargo;
mod clean;
mod compilers;
mod folder;
mod program;
mod sources;
mod stamp;

pub use build::{Build, JUDGE_PROFILE, first_errors};
pub use cargo::{CargoError, cargo, resolved_packages, rustc, target_folder, workspace_packages};
pub use clean::clean;
pub use program::{Program, executable};
pub use sources::files_in;
pub use stamp::{Stamp, hash, lock};
