//! The figures of one run.

use super::{Run, rounded};
use serde::Serialize;
use std::collections::BTreeMap;
use workspace::Objective;

type ByInput<'a> = BTreeMap<Option<&'a str>, f64>;

/// The best valid scores in some runs.
pub struct Best<'a> {
    /// For each scorer's checksum and seed, by the checksum of the input where that is known.
    scores: BTreeMap<(Option<&'a str>, u64), ByInput<'a>>,
    /// With none, no score is the best.
    pub objective: Option<Objective>,
}

impl<'a> Best<'a> {
    pub fn of(runs: &'a [Run], objective: Option<Objective>) -> Self {
        let mut best = Best { scores: BTreeMap::new(), objective };
        let better = best.better();
        for (run, (seed, score)) in
            runs.iter().flat_map(|run| run.valid().map(move |valid| (run, valid)))
        {
            let known = best
                .scores
                .entry((run.record.scorer_checksum.as_deref(), seed))
                .or_default()
                .entry(run.input(seed))
                .or_insert(score);
            *known = better(*known, score);
        }
        best
    }

    fn better(&self) -> fn(f64, f64) -> f64 {
        if self.objective == Some(Objective::Max) { f64::max } else { f64::min }
    }

    /// The mean over a run's seeds, in which one that failed counts as 0. Negative scores have none.
    fn relative_score(&self, run: &Run) -> Option<f64> {
        let objective = self.objective?;
        let ratio = |(seed, score): (u64, f64)| {
            let rivals = self
                .scores
                .get(&(run.record.scorer_checksum.as_deref(), seed))
                .into_iter()
                .flatten();
            let rivals = rivals.filter(|(input, _)| {
                input.zip(run.input(seed)).is_none_or(|(theirs, own)| theirs == own)
            });
            match (rivals.map(|(_, &best)| best).fold(score, self.better()), objective) {
                (best, _) if best.min(score) < 0.0 => None,
                (best, _) if best == score => Some(1.0),
                (best, Objective::Max) => Some(score / best),
                (best, Objective::Min) => Some(best / score),
            }
        };
        Some(
            100.0 * (run.valid().map(ratio).sum::<Option<f64>>()? + 0.0)
                / run.table.scores.len() as f64,
        )
    }
}

/// The total and the mean are those of the valid seeds, if there are any.
#[derive(Serialize)]
pub struct Summary {
    pub seeds: usize,
    pub failed: usize,
    pub total: Option<f64>,
    pub mean: Option<f64>,
    /// In percent of each seed's best.
    pub relative: Option<f64>,
    slowest_ms: u64,
    slowest_seed: u64,
}

impl Summary {
    pub fn of(run: &Run, best: &Best) -> Self {
        let (seeds, valid) = (run.table.scores.len(), run.valid().count());
        let total = run.valid().map(|(_, score)| score).reduce(|sum, score| sum + score);
        let slowest = run.table.scores.iter().rev().max_by_key(|(_, result)| result.milliseconds);
        let (slowest_seed, slowest_ms) =
            slowest.map_or((0, 0), |(&seed, result)| (seed, result.milliseconds));
        let (mean, relative) = (total.map(|total| total / valid as f64), best.relative_score(run));
        Summary { seeds, failed: seeds - valid, total, mean, relative, slowest_ms, slowest_seed }
    }

    /// The total, the mean, the relative score and the slowest seed.
    pub fn shown(&self) -> [String; 4] {
        let [total, mean] =
            [self.total, self.mean].map(|number| of_valid(number, self.seeds, self.failed));
        let relative = self.relative.map_or("-".into(), |percent| format!("{percent:.2}%"));
        [total, mean, relative, format!("{} ms (seed {})", self.slowest_ms, self.slowest_seed)]
    }
}

/// A total or a mean, with a word on the seeds that it leaves out.
pub fn of_valid(number: Option<f64>, seeds: usize, failed: usize) -> String {
    match number.map(rounded) {
        Some(number) if failed > 0 => format!("{number} ({} of {seeds} seeds)", seeds - failed),
        number => number.unwrap_or("-".into()),
    }
}
