//! A table of runs, with the figures of each.

use super::report::Report;
use super::summary::{Best, Summary};
use super::{NO_OBJECTIVE, Run};
use crate::table::print_table;
use serde_json::Value;

pub fn to_json(runs: &[Run], best: &Best) -> Value {
    runs.iter().map(|run| Report::new(run, None, best).to_json()).collect()
}

pub fn print(runs: &[Run], best: &Best) {
    let row = |run: &Run| {
        let (summary, record) = (Summary::of(run, best), &run.record);
        let [total, mean, relative, slowest] = summary.shown();
        let [number, seeds, failed] =
            [run.number as usize, summary.seeds, summary.failed].map(|number| number.to_string());
        [
            number,
            seeds,
            failed,
            total,
            mean,
            relative,
            slowest,
            record.date.clone(),
            record.parameters(),
            record.label(),
        ]
    };
    let header = [
        "run",
        "seeds",
        "failed",
        "total",
        "mean",
        "relative",
        "slowest",
        "date",
        "parameters",
        "note",
    ]
    .map(String::from);
    print_table(&[header].into_iter().chain(runs.iter().map(row)).collect::<Vec<_>>());
    if best.objective.is_none() {
        judging::report::print(NO_OBJECTIVE);
    }
}
