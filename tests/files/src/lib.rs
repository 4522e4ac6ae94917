//! Reads and writes the files of a problem's folder, for the judge and the tools alike.

mod language;
mod manifest;
mod settings;
mod write;

pub use language::{Language, check_script};
pub use manifest::{BrokenToml, Names, SOLUTION, read_toml};
pub use settings::{Metadata, Objective, Settings};
pub use write::{draft_in, write_whole};
