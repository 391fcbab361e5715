//! From histograms on rungs to curves against temperature, with error bars.

mod anchor;
mod curves;
mod distribution;
mod fit;
mod integrate;
mod peaks;
mod resampled;
mod reweight;

pub(super) use curves::Curves;
pub use distribution::Distribution;
pub(super) use fit::overlap;
pub use peaks::Peak;
pub(super) use peaks::Profile;
pub use resampled::Estimate;
pub(super) use resampled::Reading;

use super::histogram::Moments;

/// The ensemble at one temperature, as a mixture of narrow distributions of Q.
struct Mixture {
    /// The weights add up to 1.
    parts: Vec<(f64, Moments)>,
    entropy: f64,
}

impl Mixture {
    /// Weighs sets of partitions, each given with the logarithm of its size, at this β.
    fn weigh<'a>(
        sets: impl Iterator<Item = (f64, &'a Moments)> + Clone,
        beta: f64,
        top: f64,
    ) -> Self {
        // Measuring Q from the top keeps β·Q from swamping the entropy when it is cold.
        let log_weight = |(log_size, set): (f64, &Moments)| log_size + beta * (set.mean - top);
        let most = sets.clone().map(log_weight).fold(f64::MIN, f64::max);
        let (mut parts, mut total, mut energy) = (Vec::new(), 0.0, 0.0);
        for set in sets.filter(|&set| log_weight(set) - most > -20.0) {
            let weight = (log_weight(set) - most).exp();
            parts.push((weight, *set.1));
            total += weight;
            energy += weight * (set.1.mean - top);
        }
        parts.iter_mut().for_each(|part| part.0 /= total);
        Self { parts, entropy: most + total.ln() - beta * energy / total }
    }
}
