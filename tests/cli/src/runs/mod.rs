//! The runs of `make score`, which a problem keeps in `runs/<n>/`.

mod chart;
mod comparison;
mod grouping;
mod interval;
pub mod parameters;
pub mod ranking;
pub mod report;
mod run;
pub mod seed;
pub mod seeds;
pub mod summary;

pub use run::{FOLDER, Record, Run};

/// With at most two decimals, or six for a number under 1.
pub fn rounded(number: f64) -> String {
    // Adding zero turns -0 into 0.
    let text =
        if number.abs() < 1.0 { format!("{:.6}", number + 0.0) } else { format!("{number:.2}") };
    text.trim_end_matches('0').trim_end_matches('.').into()
}
