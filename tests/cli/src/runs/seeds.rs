//! The seeds that `SEEDS=3,10-19` stands for.

use anyhow::{Context, Result, ensure};
use std::ops::RangeInclusive;

const MOST_SEEDS: u64 = 1_000_000;

/// Ranges that do not overlap.
#[derive(Clone)]
pub struct Seeds(pub Vec<RangeInclusive<u64>>);

pub fn parse(text: &str) -> Result<Seeds> {
    let (mut ranges, mut total) = (Vec::<RangeInclusive<u64>>::new(), 0u64);
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let [first, last] = [first, last].map(|seed| seed.trim().parse::<u64>().ok());
        let (first, last) = first.zip(last).context("give a seed or a range, such as 7 or 0-99")?;
        ensure!(first <= last, "the range {part} is backwards");
        total = total.saturating_add(last - first).saturating_add(1);
        ensure!(total <= MOST_SEEDS, "a run has at most {MOST_SEEDS} seeds");
        let overlaps =
            |other: &RangeInclusive<u64>| first <= *other.end() && *other.start() <= last;
        ensure!(!ranges.iter().any(overlaps), "{part} repeats a seed");
        ranges.push(first..=last);
    }
    Ok(Seeds(ranges))
}

impl Seeds {
    pub fn count(&self) -> usize {
        self.0.iter().map(|range| range.clone().count()).sum()
    }

    /// The seed, if there is just one.
    pub fn only(&self) -> Option<u64> {
        (self.count() == 1).then(|| *self.0[0].start())
    }

    pub fn contains(&self, seed: u64) -> bool {
        self.0.iter().any(|range| range.contains(&seed))
    }
}
