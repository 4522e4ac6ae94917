//! The runs of `make score`, which a problem keeps in `runs/<n>/`.

mod chart;
mod comparison;
mod grouping;
mod interval;
pub mod list;
pub mod parameters;
pub mod ranking;
pub mod report;
mod run;
pub mod seed;
pub mod seeds;
pub mod summary;

pub use run::{FOLDER, Record, Run};

use workspace::Objective;

/// What a report says in place of any comparison.
const NO_OBJECTIVE: &str = "scores are not compared until their direction is known: add `objective = \"max\"` or `objective = \"min\"` under [package.metadata.judge] in Cargo.toml";

/// The factor that makes the better of two scores the greater.
fn sign(objective: Objective) -> f64 {
    if objective == Objective::Max { 1.0 } else { -1.0 }
}

/// As in `higher is better`.
fn direction(objective: Objective) -> &'static str {
    if objective == Objective::Max { "higher" } else { "lower" }
}

/// With at most two decimals, or six for a number under 1.
pub fn rounded(number: f64) -> String {
    // Adding zero turns -0 into 0.
    let text =
        if number.abs() < 1.0 { format!("{:.6}", number + 0.0) } else { format!("{number:.2}") };
    text.trim_end_matches('0').trim_end_matches('.').into()
}
