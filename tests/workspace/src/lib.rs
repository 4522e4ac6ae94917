//! Finds a workspace's problems, and hands jobs to their specs.

mod built;
mod judging;
mod lookup;
mod problem;
mod root;

pub use built::Built;
pub use judging::{Request, exit_code, judge};
pub use problem::{Problem, shown};
pub use root::Workspace;
