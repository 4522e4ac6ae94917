//! Runs programs under limits, and holds all of the tools' code that is particular to Unix.

mod launcher;
mod supervisor;
pub mod unix;
mod usage;

pub use launcher::Launcher;
pub use supervisor::serve_if_supervisor;
pub use usage::{Ending, Finished, Launch, Limits, Usage};
