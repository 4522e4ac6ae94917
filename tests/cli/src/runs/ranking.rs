//! Ranks the runs of several combinations of parameters.

use super::Run;
use super::comparison::{self, Difference, Verdict, signed};
use super::report::Report;
use super::summary::{Best, Summary};
use crate::plural::count;
use crate::table::print_table;
use judging::report::print;
use serde_json::{Value, json};
use workspace::Objective;

pub struct Ranking<'a> {
    /// The best first, each with how it compares with that one.
    rows: Vec<(&'a Run, Summary, Difference)>,
}

impl<'a> Ranking<'a> {
    /// By the fewest failures, and then by the relative score among these runs or else by the mean.
    pub fn of(runs: &'a [Run], objective: Objective) -> Self {
        let best = Best::of(runs, Some(objective));
        let mut ranked: Vec<_> = runs.iter().map(|run| (run, Summary::of(run, &best))).collect();
        let are_relative = ranked.iter().all(|(_, summary)| summary.relative.is_some());
        let sign = super::sign(objective);
        let merit = |summary: &Summary| {
            summary
                .relative
                .filter(|_| are_relative)
                .or(summary.mean.map(|mean| sign * mean))
                .unwrap_or(f64::MIN)
        };
        ranked.sort_by(|(_, left), (_, right)| {
            left.failed.cmp(&right.failed).then(merit(right).total_cmp(&merit(left)))
        });
        let first = ranked[0].0;
        let compared = |(run, summary)| {
            (run, summary, Difference::of(&comparison::pairs(run, first, objective).0, objective))
        };
        Ranking { rows: ranked.into_iter().map(compared).collect() }
    }

    pub fn best(&self) -> &'a Run {
        self.rows[0].0
    }

    /// The numbers of the other runs that cannot be told apart from the best.
    fn like_the_best(&self) -> Vec<u32> {
        let is_like = |comparison: &Difference| {
            comparison
                .main_change()
                .is_some_and(|(it, _)| matches!(it.verdict, Verdict::Noise | Verdict::Better))
        };
        self.rows[1..]
            .iter()
            .filter(|(.., comparison)| is_like(comparison))
            .map(|(run, ..)| run.number)
            .collect()
    }

    pub fn print(&self) {
        let alike = self.like_the_best();
        let row = |((run, summary, comparison), rank): (&(&Run, Summary, Difference), usize)| {
            let [_, mean, relative, _] = summary.shown();
            let verdict = match comparison.main_change() {
                _ if rank == 1 => {
                    if summary.mean.is_some() { "the best" } else { "no valid seed" }.into()
                }
                _ if comparison.new_failures > 0 => count(comparison.new_failures, "new failure"),
                None => "no valid seed".into(),
                Some((change, unit)) => {
                    let verdict =
                        if alike.contains(&run.number) { "cannot be told apart" } else { "worse" };
                    format!("{}: {verdict}", signed(change.estimate.mean, unit))
                }
            };
            [
                rank.to_string(),
                run.number.to_string(),
                run.record.parameters(),
                summary.failed.to_string(),
                mean,
                relative,
                verdict,
            ]
        };
        let header =
            ["rank", "run", "parameters", "failed", "mean", "relative", "against the best"]
                .map(String::from);
        print_table(
            &[header].into_iter().chain(self.rows.iter().zip(1..).map(row)).collect::<Vec<_>>(),
        );
        print(format_args!(
            "{} of the other {} cannot be told apart from the best",
            alike.len(),
            self.rows.len() - 1
        ));
    }

    /// Each run is compared with the best.
    pub fn to_json(&self, best: &Best) -> Value {
        let report = |(run, ..): &(&Run, _, _)| Report::new(run, Some(self.best()), best).to_json();
        json!({ "best": self.best().number, "like_the_best": self.like_the_best(), "runs": self.rows.iter().map(report).collect::<Vec<_>>() })
    }
}
