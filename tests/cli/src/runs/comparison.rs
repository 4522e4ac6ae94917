//! Whether one run is better than another, on the inputs that both have.

use super::interval::Estimate;
use super::{Run, rounded};
use crate::plural::count;
use judging::scores::SeedResult;
use serde::Serialize;
use workspace::Objective;

const LISTED_LOSSES: usize = 5;

/// One seed of two runs, on one input.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub seed: u64,
    pub old: &'a SeedResult,
    pub new: &'a SeedResult,
    /// How much better the new score is. A failure is infinitely worse than any score.
    pub gain: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Whatever the other seeds did.
    NewFailures,
    Better,
    Worse,
    Noise,
    /// Some losses could not be counted.
    Unclear,
}

#[derive(Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub verdict: Verdict,
    /// How many seeds it is of.
    seeds: usize,
}

/// What some pairs come to.
#[derive(Serialize)]
pub struct Difference {
    pub seeds: usize,
    pub wins: usize,
    pub losses: usize,
    pub new_failures: usize,
    pub absolute: Option<Change>,
    /// In percent, over the seeds whose scores are positive.
    pub relative: Option<Change>,
}

/// The seeds that ran on the same input, or may have, with the worst first. With them comes the number
/// that did not.
pub fn pairs<'a>(new: &'a Run, old: &'a Run, objective: Objective) -> (Vec<Pair<'a>>, usize) {
    let sign = super::sign(objective);
    let pair = |(&seed, result)| {
        let (old, new): (_, &SeedResult) = (old.table.scores.get(&seed)?, result);
        let [before, after] =
            [old, new].map(|it| it.score.map_or(f64::NEG_INFINITY, |it| sign * it));
        Some(Pair { seed, old, new, gain: if before == after { 0.0 } else { after - before } })
    };
    let is_same_input = |pair: &Pair| {
        new.input(pair.seed).zip(old.input(pair.seed)).is_none_or(|(new, old)| new == old)
    };
    let (mut same, other): (Vec<_>, Vec<_>) =
        new.table.scores.iter().filter_map(pair).partition(is_same_input);
    same.sort_by(|left, right| left.gain.total_cmp(&right.gain));
    (same, other.len())
}

impl Pair<'_> {
    pub fn scores(&self) -> Option<(f64, f64)> {
        self.old.score.zip(self.new.score)
    }

    pub fn positive_scores(&self) -> Option<(f64, f64)> {
        self.scores().filter(|&(old, new)| old > 0.0 && new > 0.0)
    }

    pub fn is_new_failure(&self) -> bool {
        self.old.score.is_some() && self.new.score.is_none()
    }
}

impl Difference {
    pub fn of(pairs: &[Pair], objective: Objective) -> Self {
        let count = |is_it: fn(&Pair) -> bool| pairs.iter().filter(|pair| is_it(pair)).count();
        let new_failures = count(|pair| pair.is_new_failure());
        let change = |estimate: Option<Estimate>, seeds, has_uncounted_losses| {
            let estimate = estimate?;
            let verdict =
                match estimate.is_rise().map(|is_rise| is_rise == (objective == Objective::Max)) {
                    _ if new_failures > 0 => Verdict::NewFailures,
                    Some(false) => Verdict::Worse,
                    _ if has_uncounted_losses => Verdict::Unclear,
                    Some(true) => Verdict::Better,
                    None => Verdict::Noise,
                };
            Some(Change { estimate, verdict, seeds })
        };
        let valid: Vec<_> = pairs.iter().filter_map(Pair::scores).collect();
        let positive: Vec<_> = pairs.iter().filter_map(Pair::positive_scores).collect();
        let has_uncounted_losses =
            count(|pair| pair.gain < 0.0 && pair.positive_scores().is_none()) > 0;
        Difference {
            seeds: pairs.len(),
            wins: count(|pair| pair.gain > 0.0),
            losses: count(|pair| pair.gain < 0.0),
            new_failures,
            absolute: change(Estimate::absolute(&valid), valid.len(), false),
            relative: change(Estimate::relative(&positive), positive.len(), has_uncounted_losses),
        }
    }

    /// The change that a contest would rank by, and its unit: the relative one, if it covers every valid seed.
    pub fn main_change(&self) -> Option<(&Change, &'static str)> {
        let absolute = self.absolute.as_ref()?;
        Some(
            self.relative
                .as_ref()
                .filter(|it| it.seeds == absolute.seeds)
                .map_or((absolute, ""), |relative| (relative, "%")),
        )
    }

    /// As in `+1.2%, 95% interval +0.3% to +2.1%: better`.
    pub fn describe(&self, change: &Change, unit: &str) -> String {
        let verdict = match (change.verdict, change.estimate.interval) {
            (Verdict::NewFailures, _) => count(self.new_failures, "new failure"),
            (Verdict::Better, _) => "better".into(),
            (Verdict::Worse, _) => "worse".into(),
            (Verdict::Unclear, _) => {
                "unclear, since seeds with a score of 0 or less got worse".into()
            }
            (Verdict::Noise, Some(_)) => "within the noise".into(),
            (Verdict::Noise, None) => "one seed cannot be told from noise".into(),
        };
        let interval = change.estimate.interval.map(|[low, high]| {
            format!(", 95% interval {} to {}", signed(low, unit), signed(high, unit))
        });
        let scope = (change.seeds < self.seeds)
            .then(|| format!("; the figures are for {} of the {} seeds", change.seeds, self.seeds));
        format!(
            "{}{}: {verdict}{}",
            signed(change.estimate.mean, unit),
            interval.unwrap_or_default(),
            scope.unwrap_or_default()
        )
    }

    /// The lines of the report. `pairs` are those that it was made of.
    pub fn lines(&self, pairs: &[Pair], against: u32) -> Vec<String> {
        let Difference { seeds, wins, losses, new_failures, .. } = *self;
        let failures = if new_failures > 0 {
            format!("{}; ", count(new_failures, "new failure"))
        } else {
            String::new()
        };
        let mut lines = vec![format!(
            "against run {against}, on {}: {failures}{}, {losses} {}, {}",
            count(seeds, "seed"),
            count(wins, "win"),
            if losses == 1 { "loss" } else { "losses" },
            count(seeds - wins - losses, "tie"),
        )];
        lines.extend(
            self.absolute
                .as_ref()
                .map(|change| format!("mean change: {}", self.describe(change, ""))),
        );
        lines.extend(
            self.relative
                .as_ref()
                .map(|change| format!("relative change: {}", self.describe(change, "%"))),
        );
        if losses > 0 {
            let shown = |result: &SeedResult| result.score.map_or(result.verdict.clone(), rounded);
            let loss = |Pair { seed, old, new, .. }: &Pair| {
                format!("seed {seed} ({} to {})", shown(old), shown(new))
            };
            let worst: Vec<_> = pairs[..losses.min(LISTED_LOSSES)].iter().map(loss).collect();
            lines.push(format!("lost most: {}", worst.join(", ")));
        }
        lines
    }
}

pub fn signed(number: f64, unit: &str) -> String {
    // Three decimals of a percent are enough, unless they would all be zero.
    let number = if unit.is_empty() || number.abs() < 0.001 {
        number
    } else {
        (number * 1000.0).round() / 1000.0
    };
    format!("{}{}{unit}", if number > 0.0 { "+" } else { "" }, rounded(number))
}
