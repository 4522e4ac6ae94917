//! Finds a workspace's problems, and reads and writes their files.

pub mod cases;
mod contest_tools;
mod groups;
pub mod jury;
mod language;
mod lookup;
mod manifest;
pub mod named_file;
mod problem;
mod root;
mod settings;
mod write;

pub use contest_tools::{ContestTools, STORED_SRC, Tester};
pub use groups::{Aggregation, CasePoints, Group, GroupsFile, Passes};
pub use language::{Language, check_script, is_python_2};
pub use manifest::{BrokenToml, Names, SOLUTION, read_toml};
pub use problem::{Problem, ProblemDir, shown};
pub use root::Workspace;
pub use settings::{JuryTiming, Objective, Settings};
pub use write::{draft_in, link_or_copy, write_whole};
