//! Arithmetic on weights that are too large or too small to hold directly.

use rand::RngExt;

use crate::random::Random;

/// A term this far below the largest, in natural logarithms, cannot change an estimate.
pub(super) const NEGLIGIBLE: f64 = -30.0;

/// ln(eᵃ + eᵇ)
pub(super) fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = (a.max(b), a.min(b));
    if low - high > NEGLIGIBLE { high + (low - high).exp().ln_1p() } else { high }
}

/// The Metropolis rule.
#[inline]
pub(super) fn accepts(log_ratio: f64, random: &mut Random) -> bool {
    log_ratio >= 0.0 || random.random::<f64>() < log_ratio.exp()
}

/// The logarithm of the number of partitions of `nodes` nodes, by Dobiński's sum Σ kⁿ/k!/e.
pub(super) fn log_bell(nodes: usize) -> f64 {
    if nodes <= 1 {
        return 0.0;
    }
    let (mut sum, mut log_factorial) = (f64::NEG_INFINITY, 0.0);
    for k in 1.. {
        let log_k = f64::from(k).ln();
        log_factorial += log_k;
        let term = nodes as f64 * log_k - log_factorial;
        if term < sum + NEGLIGIBLE {
            break;
        }
        sum = log_add(sum, term);
    }
    sum - 1.0
}

pub(super) fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    from + fraction * (to - from)
}

/// The segment of an ascending list, of two or more, that holds `value`, and how far along it is.
pub(super) fn locate(ascending: &[f64], value: f64) -> (usize, f64) {
    let upper = ascending.partition_point(|&entry| entry < value).clamp(1, ascending.len() - 1);
    let (low, high) = (ascending[upper - 1], ascending[upper]);
    let beyond = f64::from(value >= high);
    (upper - 1, if low < value && value < high { (value - low) / (high - low) } else { beyond })
}

/// The running totals of `steps`, starting with 0.
pub(super) fn running_totals(steps: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let totals = steps.into_iter().scan(0.0, |total, step| {
        *total += step;
        Some(*total)
    });
    std::iter::once(0.0).chain(totals).collect()
}

/// The sum of the squared distances of `values` from their mean.
pub(super) fn scatter(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

/// About the number of communities of a random partition of so many units: the k of k·ln k = units.
pub(super) fn melt_communities(units: f64) -> f64 {
    let improve = |count: f64, _| (units.max(0.0) + count) / (1.0 + count.ln());
    (0..6).fold(units.max(1.0), improve)
}
