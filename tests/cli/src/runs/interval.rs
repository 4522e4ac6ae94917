//! Confidence intervals for the change between paired scores.

use serde::Serialize;

/// Student's t for a two-sided 95% interval, by degrees of freedom from 1.
const T_VALUES: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];

/// A mean change, and the ends of its 95% interval if there were two seeds or more.
#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Of the differences of (old, new) scores.
    pub fn absolute(pairs: &[(f64, f64)]) -> Option<Self> {
        Self::of(&pairs.iter().map(|(old, new)| new - old).collect::<Vec<_>>())
    }

    /// Of the ratios of positive (old, new) scores, in percent. Their mean is the geometric one, since
    /// in the plain mean a doubling would outweigh a halving, and noise alone would look like a rise.
    pub fn relative(pairs: &[(f64, f64)]) -> Option<Self> {
        let logarithms =
            Self::of(&pairs.iter().map(|(old, new)| (new / old).ln()).collect::<Vec<_>>())?;
        let percent = |logarithm: f64| 100.0 * logarithm.exp_m1();
        Some(Estimate {
            mean: percent(logarithms.mean),
            interval: logarithms.interval.map(|ends| ends.map(percent)),
        })
    }

    fn of(samples: &[f64]) -> Option<Self> {
        let mean =
            (!samples.is_empty()).then(|| samples.iter().sum::<f64>() / samples.len() as f64)?;
        Some(Estimate {
            mean,
            interval: margin_of_error(samples, mean).map(|margin| [mean - margin, mean + margin]),
        })
    }

    /// Whether scores rose or fell, unless that may be noise.
    pub fn is_rise(self) -> Option<bool> {
        self.interval.filter(|&[low, high]| low > 0.0 || high < 0.0).map(|[low, _]| low > 0.0)
    }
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
    use super::{Estimate, margin_of_error};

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

    /// The share of simulated comparisons in which each kind of interval claims a change. Seeds differ
    /// in size by up to 100 times, and each score has noise of up to 20%.
    fn claims(seeds: usize, factor: f64) -> [f64; 2] {
        const COMPARISONS: usize = 2000;
        let (mut rng, mut counts) = (fastrand::Rng::with_seed(1), [0, 0]);
        for _ in 0..COMPARISONS {
            let pair = |_| {
                let size = 100f64.powf(rng.f64());
                (size * (0.8 + 0.4 * rng.f64()), factor * size * (0.8 + 0.4 * rng.f64()))
            };
            let pairs: Vec<_> = (0..seeds).map(pair).collect();
            for (count, estimate) in
                counts.iter_mut().zip([Estimate::absolute(&pairs), Estimate::relative(&pairs)])
            {
                *count += usize::from(estimate.unwrap().is_rise().is_some());
            }
        }
        counts.map(|count| count as f64 / COMPARISONS as f64)
    }

    #[test]
    fn equal_means_are_called_a_change_in_about_one_comparison_of_twenty() {
        for seeds in [20, 100] {
            let shares = claims(seeds, 1.0);
            println!("{seeds} seeds: {shares:?}");
            assert!(
                shares.iter().all(|share| (0.03..0.065).contains(share)),
                "{seeds}: {shares:?}"
            );
        }
        assert!(claims(100, 1.1)[1] > 0.99);
    }
}
