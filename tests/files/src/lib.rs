//! Reads and writes the files of a problem's folder, for the judge and the tools alike.

mod contest_tools;
mod groups;
mod language;
mod manifest;
mod settings;
mod write;

pub use contest_tools::{ContestTools, STORED_SRC, Tester};
pub use groups::{Aggregation, CasePoints, Group, GroupsFile};
pub use language::{Language, check_script, is_python_2};
pub use manifest::{BrokenToml, Names, SOLUTION, read_toml};
pub use settings::{Metadata, Objective, Settings};
pub use write::{draft_in, write_whole};
