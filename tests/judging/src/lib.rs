//! The judge. A [`Judge`] knows how one problem is judged, and each thing that can be done with one
//! is a function: [`test`], [`stress`], [`shrink`], [`score`] and [`generate`].

mod excerpt;
pub mod format_file;
mod generate;
mod groups;
mod helpers;
mod multi_test;
mod plain_text;
mod programs;
pub mod report;
mod rows;
mod rules;
mod runner;
pub mod scores;
mod scoring;
mod selection;
mod stress;
mod test;
mod test_log;
mod time_limit;
mod validator;

pub use generate::{GenerateArgs, Generated, generate};
pub use judge::helper::Verdict;
pub use report::{NotRun, Outcome, Summary};
pub use rules::{Builder, Judge};
pub use runner::{Origin, Submission};
pub use scoring::{ScoreArgs, score};
pub use stress::{ShrinkArgs, StressArgs, shrink, stress, try_largest};
pub use test::{TestArgs, test, write_case};
