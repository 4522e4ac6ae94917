//! How large each input of a stress run may be.
//!
//! Runs come in rounds, each from the smallest values to the whole range, and each twice as long
//! as the last. So a stress run has seen the whole range wherever the clock ends it, and a run's input
//! depends on no clock.

use input_format::Plan;
use judge::helper::Magnitude;

/// No stress run ends before this many runs, unless fewer were asked for.
pub const FIRST_ROUND: u32 = 24;

pub fn magnitude(run: u32, planned: u32) -> Magnitude {
    let (mut start, mut len) = (0, u64::from(FIRST_ROUND));
    while start + len <= run.into() {
        (start, len) = (start + len, 2 * len);
    }
    let (position, len) = (u64::from(run) - start, len.min(u64::from(planned) - start));
    let growing = len.saturating_sub((len / 50).max(3));
    if position >= growing {
        return Magnitude::WHOLE;
    }
    let progress = (position + 1) as f64 / (growing + 1) as f64;
    Magnitude { least: 2 + u128::from(position / 8), growth: progress * progress }
}

/// For a format, whose bounds are those of the statement and far beyond any brute force.
///
/// Sizes grow from 3 to 10 in the first round, and to 30 in later ones. One test that a validator
/// rejects takes its whole input with it, so with one, most inputs have few tests.
pub fn small_input(run: u32, magnitude: Magnitude, has_validator: bool) -> Plan {
    let reach = (f64::from(run.saturating_add(60)) / 300.0).min(1.0);
    let tests = if has_validator { [1, 4, 1, 100][run as usize % 4] } else { 100 };
    Plan::Small {
        sizes: 3 + (27.0 * reach * magnitude.growth) as u32,
        tests,
        large_values: run % 3 == 2,
    }
}

#[cfg(test)]
mod tests {
    use super::{FIRST_ROUND, magnitude};

    #[test]
    fn every_stress_run_starts_small_and_reaches_the_whole_range_in_its_first_round() {
        for planned in [1, 5, 24, 25, 1000, u32::MAX] {
            assert_eq!(magnitude(planned.min(FIRST_ROUND) - 1, planned).growth, 1.0);
            assert_eq!(magnitude(planned - 1, planned).growth, 1.0);
        }
        assert!(magnitude(0, 1000).growth < 0.01 && magnitude(FIRST_ROUND, 1000).growth < 0.01);
    }
}
