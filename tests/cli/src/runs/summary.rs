//! The figures of one run.

use super::{Run, rounded};
use judge::Objective;
use std::collections::BTreeMap;

/// Each seed's best valid score in any run.
pub struct Best {
    scores: BTreeMap<u64, f64>,
    objective: Objective,
}

impl Best {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run>, objective: Objective) -> Self {
        let better = if objective == Objective::Max { f64::max } else { f64::min };
        let mut scores = BTreeMap::new();
        for (seed, score) in runs.into_iter().flat_map(Run::valid) {
            scores.entry(seed).and_modify(|best| *best = better(*best, score)).or_insert(score);
        }
        Best { scores, objective }
    }

    /// The mean over a run's seeds, in which one that failed counts as 0. Negative scores have none.
    fn relative_score(&self, run: &Run) -> Option<f64> {
        let ratio = |(seed, score): (u64, f64)| match (self.scores[&seed], self.objective) {
            (best, _) if best.min(score) < 0.0 => None,
            (best, _) if best == score => Some(1.0),
            (best, Objective::Max) => Some(score / best),
            (best, Objective::Min) => Some(best / score),
        };
        Some((run.valid().map(ratio).sum::<Option<f64>>()? + 0.0) / run.scores.len() as f64)
    }
}

/// The figures as they are shown. The total and the mean are those of the valid seeds.
pub struct Summary {
    pub failed: usize,
    pub total: String,
    pub mean: String,
    pub relative: String,
    pub slowest: String,
}

impl Summary {
    /// `best` must include the run itself.
    pub fn of(run: &Run, best: &Best) -> Self {
        let valid = run.valid().count();
        let total: f64 = run.valid().map(|(_, score)| score).sum();
        let if_any = |number| if valid > 0 { rounded(number) } else { "-".into() };
        let slowest = run.scores.iter().rev().max_by_key(|(_, result)| result.milliseconds);
        let slowest =
            slowest.map(|(seed, result)| format!("{} ms (seed {seed})", result.milliseconds));
        Summary {
            failed: run.scores.len() - valid,
            total: if_any(total),
            mean: if_any(total / valid as f64),
            relative: best
                .relative_score(run)
                .map_or("-".into(), |it| format!("{:.2}%", 100.0 * it)),
            slowest: slowest.unwrap_or_default(),
        }
    }
}
