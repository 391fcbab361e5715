//! The number of partitions at each Q, from rungs that overlap.

use super::Mixture;
use crate::ensemble::histogram::{Histogram, Moments};
use crate::ensemble::math::{lerp, locate, log_add, running_totals};
use crate::ensemble::record::Block;
use crate::ensemble::rung::Rung;

/// The partitions that the samples in one bin stand for.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Level {
    moments: Moments,
    log_size: f64,
    /// The logarithm of the number of partitions that each sample stands for.
    log_multiple: f64,
}

/// The density of states, from which the ensemble follows at any temperature.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Density {
    levels: Vec<Level>,
    top: f64,
    /// The differences in ln Z between neighbouring rungs.
    pub(super) steps: Vec<f64>,
}

/// The [`points`] of one rung's bins, with their counts.
type Bins = Vec<(f64, Moments)>;

impl Density {
    /// Weighs each sample against the mixture of all rungs, and scales the total to `log_count`.
    pub(super) fn new(rungs: &[Rung], block: &Block, log_count: f64) -> Self {
        let list = |histogram: &Histogram| -> Bins {
            histogram.bins().flat_map(|bin| points(bin.count, bin.moments())).collect()
        };
        let bins: Vec<Bins> = block.iter().map(list).collect();
        let steps: Vec<f64> = rungs
            .windows(2)
            .zip(bins.windows(2))
            .map(|(rungs, bins)| bennett(rungs, bins))
            .collect();
        let log_partitions = running_totals(steps.iter().copied());
        let mut levels = Vec::new();
        for (own, bins) in bins.iter().enumerate() {
            for &(count, moments) in bins {
                let term =
                    |rung: usize| rungs[rung].log_weight(moments.mean) - log_partitions[rung];
                let log_multiple = -log_sum_outwards(term, own, rungs.len());
                levels.push(Level { moments, log_size: count.ln() + log_multiple, log_multiple });
            }
        }
        let top = levels.iter().fold(f64::MIN, |top, level| level.moments.mean.max(top));
        let mut density = Self { levels, top, steps };
        density.normalise(log_count);
        density
    }

    /// Scales the number of all partitions to the exponential of `log_count`.
    pub(super) fn normalise(&mut self, log_count: f64) {
        let shift = log_count - self.at(0.0).entropy;
        self.scale(|_| shift);
    }

    pub(super) fn at(&self, beta: f64) -> Mixture {
        Mixture::weigh(
            self.levels.iter().map(|level| (level.log_size, &level.moments)),
            beta,
            self.top,
        )
    }

    /// The logarithm of the estimated number of partitions whose Q is `score`.
    pub(super) fn log_size_at(&self, score: f64) -> f64 {
        let levels = self.levels.iter().filter(|level| level.moments.mean == score);
        levels.fold(f64::NEG_INFINITY, |sum, level| log_add(sum, level.log_size))
    }

    /// Multiplies the number of partitions at each Q by the exponential of `shift(Q)`.
    pub(super) fn scale(&mut self, shift: impl Fn(f64) -> f64) {
        for level in &mut self.levels {
            let shift = shift(level.moments.mean);
            level.log_size += shift;
            level.log_multiple += shift;
        }
    }

    /// For samples with these scores, the logarithm of the number of partitions that each stands for.
    pub(super) fn log_multiples(&self, scores: &[f64]) -> Vec<f64> {
        let mut levels: Vec<&Level> = self.levels.iter().collect();
        levels.sort_by(|a, b| a.moments.mean.total_cmp(&b.moments.mean));
        let known: Vec<f64> = levels.iter().map(|level| level.moments.mean).collect();
        let interpolate = |&score: &f64| {
            let (at, fraction) = locate(&known, score);
            lerp(levels[at].log_multiple, levels[at + 1].log_multiple, fraction)
        };
        scores.iter().map(interpolate).collect()
    }
}

/// Two values of Q with a bin's mean and variance, or its only value. Weighing a whole bin at its
/// mean would add the variance inside it to that of every narrow distribution.
fn points(count: f64, moments: Moments) -> impl Iterator<Item = (f64, Moments)> {
    let sides: &[f64] = if moments.variance > 0.0 { &[-1.0, 1.0] } else { &[0.0] };
    sides.iter().map(move |side| {
        let mean = moments.mean + side * moments.variance.sqrt();
        (count / sides.len() as f64, Moments { mean, variance: 0.0, ..moments })
    })
}

/// ln Σ exp(term(i)) over i below `end`, for terms that fall away on both sides of a peak near `start`.
fn log_sum_outwards(term: impl Fn(usize) -> f64, start: usize, end: usize) -> f64 {
    let (mut top, mut sum) = (term(start), 1.0);
    let mut add = |index: usize| {
        let excess = term(index) - top;
        if excess > 0.0 {
            (top, sum) = (top + excess, sum * (-excess).exp() + 1.0);
        } else {
            sum += excess.exp();
        }
        excess > -14.0
    };
    (start + 1..end).all(&mut add);
    (0..start).rev().all(&mut add);
    top + sum.ln()
}

/// The difference in ln Z between two rungs with equally many samples: the one at which as many
/// samples of each are better explained by the other (Bennett's acceptance ratio).
fn bennett(rungs: &[Rung], bins: &[Bins]) -> f64 {
    let works = [0, 1].map(|side| -> Vec<(f64, f64)> {
        let work = |score: f64| rungs[1].log_weight(score) - rungs[0].log_weight(score);
        bins[side].iter().map(|(count, moments)| (*count, work(moments.mean))).collect()
    });
    let all = || works.iter().flatten();
    let mut step =
        all().map(|(count, work)| count * work).sum::<f64>() / all().map(|w| w.0).sum::<f64>();
    for _ in 0..50 {
        let [(forward, forward_slope), (backward, backward_slope)] =
            [(0, 1.0), (1, -1.0)].map(|(side, sign)| {
                works[side].iter().fold((0.0, 0.0), |(sum, slope), (count, work)| {
                    let share = 1.0 / (1.0 + (sign * (step - work)).exp());
                    (sum + count * share, slope + count * share * (1.0 - share))
                })
            });
        let slope = forward_slope / forward + backward_slope / backward;
        let change = (forward / backward).ln() / slope.max(0.5);
        if !change.is_finite() {
            break;
        }
        step += change;
        if change.abs() < 1e-4 {
            break;
        }
    }
    step
}
