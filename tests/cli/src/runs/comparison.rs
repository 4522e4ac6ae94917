//! Whether one run is better than another, on the seeds that both have.

use super::{Run, rounded};
use crate::plural::count;
use judge::Objective;
use judge::scores::SeedResult;

const LISTED_LOSSES: usize = 5;
/// Student's t for a two-sided 95% interval, by degrees of freedom from 1.
const T_VALUES: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];

struct Pair<'a> {
    seed: u64,
    old: &'a SeedResult,
    new: &'a SeedResult,
    /// How much better the new score is. A failure is infinitely worse than any score.
    gain: f64,
}

/// The lines of the report.
pub fn compare(new: &Run, old: &Run, objective: Objective) -> Vec<String> {
    let sign = if objective == Objective::Max { 1.0 } else { -1.0 };
    let pair = |(&seed, new)| {
        let (old, new): (_, &SeedResult) = (old.scores.get(&seed)?, new);
        let [before, after] =
            [old, new].map(|it| it.score.map_or(f64::NEG_INFINITY, |it| sign * it));
        Some(Pair { seed, old, new, gain: if before == after { 0.0 } else { after - before } })
    };
    let mut pairs: Vec<_> = new.scores.iter().filter_map(pair).collect();
    if pairs.is_empty() {
        return vec![format!("against run {}: no seeds in common", old.number)];
    }
    pairs.sort_by(|left, right| left.gain.total_cmp(&right.gain));
    let losses = pairs.iter().take_while(|pair| pair.gain < 0.0).count();
    let wins = pairs.iter().filter(|pair| pair.gain > 0.0).count();
    let mut lines = vec![format!(
        "against run {}, on {}: {}, {losses} {}, {}",
        old.number,
        count(pairs.len(), "seed"),
        count(wins, "win"),
        if losses == 1 { "loss" } else { "losses" },
        count(pairs.len() - wins - losses, "tie"),
    )];
    lines.extend(mean_change(&pairs, sign).map(|text| format!("mean change: {text}")));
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

/// Over the seeds that are valid in both runs, if there are any.
fn mean_change(pairs: &[Pair], sign: f64) -> Option<String> {
    let change = |pair: &Pair| Some(pair.new.score? - pair.old.score?);
    let changes: Vec<_> = pairs.iter().filter_map(change).collect();
    let len = (!changes.is_empty()).then_some(changes.len() as f64)?;
    let mean = changes.iter().sum::<f64>() / len;
    let signed =
        |number: f64| format!("{}{}", if number > 0.0 { "+" } else { "" }, rounded(number));
    let Some(margin) = margin_of_error(&changes, mean) else {
        return Some(format!("{}; one seed cannot be told from noise", signed(mean)));
    };
    let mut text = format!(
        "{}, 95% interval {} to {}: ",
        signed(mean),
        signed(mean - margin),
        signed(mean + margin)
    );
    text += match sign * mean {
        gain if gain > margin => "better",
        gain if gain < -margin => "worse",
        _ => "within the noise",
    };
    if changes.len() < pairs.len() {
        text +=
            &format!(", leaving out {} that failed", count(pairs.len() - changes.len(), "seed"));
    }
    Some(text)
}

/// Half the width of a 95% confidence interval for the mean of two or more samples.
fn margin_of_error(samples: &[f64], mean: f64) -> Option<f64> {
    let freedom = samples.len() as f64 - 1.0;
    // Past the table, this series is right to 0.1%.
    let series = 1.96 + 2.38 / freedom + 3.0 / freedom.powi(2);
    let t = *T_VALUES.get(samples.len().checked_sub(2)?).unwrap_or(&series);
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / freedom;
    Some(t * (variance / samples.len() as f64).sqrt())
}

#[cfg(test)]
mod tests {
    use super::margin_of_error;

    #[test]
    fn the_margin_follows_the_published_values_of_t() {
        assert_eq!(margin_of_error(&[1.0], 1.0), None);
        for (len, t) in [(2, 12.706), (10, 2.262), (12, 2.201), (30, 2.045), (100, 1.984)] {
            let samples: Vec<_> = (0..len).map(|index| f64::from(index % 2 * 2 - 1)).collect();
            let standard_error = f64::from(len - 1).sqrt().recip();
            let found = margin_of_error(&samples, 0.0).unwrap() / standard_error;
            assert!((found / t - 1.0).abs() < 1e-3, "{len}: {found}");
        }
    }
}
