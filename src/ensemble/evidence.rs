//! The averages at any temperature, and whether they have converged.

use super::estimate::{Curves, Estimate, Reading};
use super::frequency::Store;

/// Where ⟨Q⟩ is steep, an error that shifts the curve by this share of T is small enough.
const SHIFT_TOLERANCE: f64 = 0.003;
/// A jump is a change of this many tolerances within this share of T on either side.
const LEAST_JUMP: f64 = 40.0;
const JUMP_WIDTH: f64 = 0.005;
/// Estimates leave out the partitions that are 20 T too low. That changes the entropy by about this
/// much, ⟨Q⟩ by as many T, and C by 20 times as much.
const NEGLECTED: f64 = 1e-7;
/// How far ladders may differ on the frequency of a typical edge.
const FREQUENCY_TOLERANCE: f64 = 0.1;

/// The averages at one temperature.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Averages {
    /// T, at which a partition weighs exp(Q/T).
    pub temperature: f64,
    /// ⟨Q⟩
    pub modularity: Estimate,
    /// C = Var(Q)/T² = −d⟨Q⟩/dT
    pub heat_capacity: Estimate,
    /// ln Z − ⟨Q⟩/T, which runs from 0 for a single partition to ln Bell(n) for all.
    pub entropy: Estimate,
    /// −T·ln Z
    pub free_energy: Estimate,
    /// The mean number of communities.
    pub communities: Estimate,
    /// ⟨n / number of communities⟩
    pub community_size: Estimate,
    /// See [`Frequencies::lambda2`](super::Frequencies::lambda2). It is `None` if frequencies were
    /// switched off, or if the run was cancelled or out of time before it came to this one.
    pub lambda2: Option<Estimate>,
    /// The number of independent samples that would give ⟨Q⟩ the same error.
    pub effective_samples: f64,
    /// √(1 + the variance of ⟨Q⟩ between ladders / Var(Q)), which is 1 if they agree.
    pub r_hat: f64,
    /// Whether ladders started hot and cold agree, on ⟨Q⟩ to the target precision and on the
    /// frequencies of the edges. If not, the error bars span their disagreement.
    pub converged: bool,
}

/// What estimates at any temperature are made from.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Evidence {
    pub(super) curves: Curves,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) store: Option<Store>,
    /// The β of the coldest rung.
    pub(super) coldest: f64,
    /// The Q of the best partition, which no average can exceed.
    pub(super) ceiling: f64,
    /// The entropy of all partitions.
    pub(super) log_count: f64,
    /// What rounding may have done to Q.
    pub(super) rounding: f64,
    /// The standard error of ⟨Q⟩ that counts as converged.
    pub(super) tolerance: f64,
    pub(super) samples: f64,
    /// Whether the round was long enough, and its rungs close enough, to judge its own errors.
    pub(super) is_sound: bool,
}

impl Evidence {
    /// `agrees` says that nothing else speaks against convergence.
    pub(super) fn averages(&self, temperature: f64, agrees: bool) -> Averages {
        self.summarise(temperature, self.curves.at(1.0 / temperature), agrees)
    }

    /// The averages, which have not converged unless the ladders also agree on the frequencies.
    pub(super) fn judge(&self, temperature: f64) -> Averages {
        let frequencies =
            self.store.as_ref().map(|store| store.draw(&self.curves, 1.0 / temperature));
        let disagreement = frequencies.map_or(0.0, |drawn| drawn.disagreement());
        self.averages(temperature, disagreement <= FREQUENCY_TOLERANCE)
    }

    fn shortfall(&self, temperature: f64, [score, variance, ..]: &[Reading; 6]) -> f64 {
        let steepness = variance.estimate.value / temperature;
        let shortfall = score.estimate.error / self.tolerance.max(SHIFT_TOLERANCE * steepness);
        if shortfall <= 1.0 {
            return shortfall;
        }
        // Inside a jump, ⟨Q⟩ is known as well as it can be once the jump has been placed.
        let [cold, hot] = [1.0 - JUMP_WIDTH, 1.0 + JUMP_WIDTH]
            .map(|factor| self.curves.mean(1.0 / (factor * temperature)));
        if cold - hot > LEAST_JUMP * self.tolerance {
            shortfall.min(score.estimate.error / (cold - hot))
        } else {
            shortfall
        }
    }

    fn summarise(&self, temperature: f64, readings: [Reading; 6], agrees: bool) -> Averages {
        let converged = agrees && self.is_sound && self.shortfall(temperature, &readings) <= 1.0;
        let [score, variance, entropy, gain, communities, community_size] =
            readings.map(|reading| {
                let Estimate { value, error } = reading.estimate;
                Estimate { value, error: if converged { error } else { error.max(reading.span) } }
            });
        let neglected = NEGLECTED * temperature.min(self.tolerance / NEGLECTED.sqrt());
        let least = neglected.hypot(self.rounding);
        let [score, gain] =
            [score, gain].map(|own| Estimate { error: own.error.hypot(least), ..own });
        let floor = (1e-4 * self.tolerance).powi(2);
        let per_square = |variance: f64| variance / temperature / temperature;
        Averages {
            temperature,
            modularity: Estimate { value: score.value.min(self.ceiling), ..score },
            heat_capacity: Estimate {
                value: per_square(variance.value),
                error: per_square(variance.error).hypot(20.0 * NEGLECTED),
            },
            entropy: Estimate {
                value: entropy.value.clamp(0.0, self.log_count),
                error: entropy.error.hypot(NEGLECTED),
            },
            free_energy: Estimate { value: -gain.value, ..gain },
            communities,
            community_size,
            lambda2: None,
            effective_samples: ((variance.value + floor) / score.error.powi(2)).min(self.samples),
            r_hat: (1.0 + readings[0].between_ladders / (variance.value + floor)).sqrt(),
            converged,
        }
    }
}
