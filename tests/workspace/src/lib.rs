//! Finds a workspace's problems, and hands jobs to their specs.

mod built;
mod judging;
pub mod jury;
mod lookup;
mod problem;
mod root;
mod submission;

pub use built::Built;
pub use judging::{Request, exit_code, locate};
pub use problem::{Problem, shown};
pub use root::Workspace;
pub use submission::{Submission, judge};
