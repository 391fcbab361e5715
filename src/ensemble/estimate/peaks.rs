//! The heat capacity on a fine grid: its peaks, and the temperatures that show it best.

use super::curves::Curves;
use super::fit::Fit;
use super::resampled::Estimate;
use crate::ensemble::histogram::Moments;
use crate::ensemble::math::{lerp, locate, running_totals};

/// Neighbouring points of the grid differ by at most this share of the range of ⟨Q⟩,
/// and by at most this much in ln β.
const SCORE_STEP: f64 = 1.0 / 100.0;
const LOG_BETA_STEP: f64 = 0.12;
/// A step below this in ln β is a jump.
const JUMP: f64 = 1e-6;
/// A lesser peak must stand this share of its height, and this many errors, above its valley.
const PROMINENCE: f64 = 0.1;
const SIGNIFICANCE: f64 = 3.0;
/// The same share where C comes from differences between rungs, which are much noisier.
const ROUGH_PROMINENCE: f64 = 0.6;
/// One two-state system has a peak of 0.44. Lesser peaks below this are not worth a mention.
const LEAST_HEIGHT: f64 = 0.3;

/// A maximum of the heat capacity: a transition.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Peak {
    /// Where it lies.
    pub temperature: Estimate,
    /// Its height.
    pub heat_capacity: Estimate,
    /// Whether the distribution of Q there [is bimodal](super::Distribution::is_bimodal),
    /// as at a first-order transition.
    pub bimodal: bool,
}

/// ⟨Q⟩ and C on a grid that runs from hot to cold, and is fine where they change fast.
pub(crate) struct Profile<'a> {
    curves: &'a Curves,
    log_betas: Vec<f64>,
    scores: Vec<f64>,
    capacities: Vec<f64>,
}

impl<'a> Profile<'a> {
    /// `range` is the distance in Q from random partitions to the best.
    pub(crate) fn new(curves: &'a Curves, [hottest, coldest]: [f64; 2], range: f64) -> Self {
        let point = |log_beta: f64| (log_beta, curves.pooled().moments(log_beta.exp()));
        let (mut done, mut ahead) = (vec![point(hottest.ln())], vec![point(coldest.ln())]);
        while let (Some(&(from, low)), Some(&(to, high))) = (done.last(), ahead.last()) {
            let is_steep = high.mean - low.mean > SCORE_STEP * range && to - from > JUMP;
            if is_steep || to - from > LOG_BETA_STEP {
                ahead.push(point((from + to) / 2.0));
            } else {
                done.extend(ahead.pop());
            }
        }
        Self {
            curves,
            log_betas: done.iter().map(|point| point.0).collect(),
            scores: done.iter().map(|point| point.1.mean).collect(),
            capacities: done
                .iter()
                .map(|(log_beta, moments)| capacity(*log_beta, moments))
                .collect(),
        }
    }

    /// `count` values of β that are evenly spread in a blend of ⟨Q⟩, ln β and thermal length.
    pub(crate) fn spread(&self, count: usize) -> Vec<f64> {
        let steps = |values: &[f64]| -> Vec<f64> {
            values.windows(2).map(|pair| (pair[1] - pair[0]).max(0.0)).collect()
        };
        let (cooling, rises) = (steps(&self.log_betas), steps(&self.scores));
        let thermal =
            cooling.iter().zip(&self.capacities).map(|(step, c)| step * c.sqrt()).collect();
        let mut blend = vec![0.0; cooling.len()];
        for (weight, part) in [(1.0, cooling), (0.7, rises), (1.0, thermal)] {
            let total = part.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            blend.iter_mut().zip(part).for_each(|(sum, step)| *sum += weight * step / total);
        }
        let distances = running_totals(blend);
        let beta = |at: usize| {
            let (step, fraction) =
                locate(&distances, distances[distances.len() - 1] * at as f64 / (count - 1) as f64);
            lerp(self.log_betas[step], self.log_betas[step + 1], fraction).exp()
        };
        (0..count).map(beta).collect()
    }

    /// The highest peak and those that stand clear of the noise, from the highest down.
    pub(crate) fn peaks(&self) -> Vec<Peak> {
        let heights = &self.capacities;
        let mut tops: Vec<usize> = (1..heights.len().saturating_sub(1))
            .filter(|&at| heights[at] > heights[at - 1] && heights[at] >= heights[at + 1])
            .collect();
        tops.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
        let least_prominence =
            if self.curves.is_reweighted() { PROMINENCE } else { ROUGH_PROMINENCE };
        let mut peaks = Vec::new();
        for &top in &tops {
            let valleys =
                [self.valley(top, (0..top).rev()), self.valley(top, top + 1..heights.len())];
            let prominence = heights[top] - heights[valleys[0]].max(heights[valleys[1]]);
            let is_main = peaks.is_empty();
            if !is_main
                && (prominence < least_prominence * heights[top] || heights[top] < LEAST_HEIGHT)
            {
                continue;
            }
            let [mut temperature, height] =
                self.curves.read(|fit| self.climb(fit, top)).map(|reading| reading.estimate);
            if is_main || prominence > SIGNIFICANCE * height.error {
                let reach = if is_main { self.plateau(top, &tops, height.error) } else { 0.0 };
                temperature.error = temperature.error.max(temperature.value * reach / 2.0);
                let bimodal = self.curves.distribution(1.0 / temperature.value).is_bimodal();
                peaks.push(Peak { temperature, heat_capacity: height, bimodal });
            }
        }
        peaks
    }

    /// The distance in ln β to the furthest other top that only noise sets apart from this one.
    fn plateau(&self, top: usize, tops: &[usize], noise: f64) -> f64 {
        let heights = &self.capacities;
        let is_rival = |&&other: &&usize| {
            let between = &heights[other.min(top)..=other.max(top)];
            let is_high = |&height: &f64| height > (1.0 - ROUGH_PROMINENCE) * heights[top];
            match self.curves.is_reweighted() {
                true => {
                    heights[other] > heights[top] - SIGNIFICANCE * noise
                        && between.iter().all(is_high)
                }
                // Between rungs that do not overlap, a peak may be far sharper than it looks.
                false => is_high(&heights[other]),
            }
        };
        let distance = |&other: &usize| (self.log_betas[other] - self.log_betas[top]).abs();
        tops.iter().filter(is_rival).map(distance).fold(0.0, f64::max)
    }

    /// The lowest point on the way from a top to higher ground, or to the end.
    fn valley(&self, top: usize, way: impl Iterator<Item = usize>) -> usize {
        let heights = &self.capacities;
        let way = way.take_while(|&at| heights[at] <= heights[top]);
        way.min_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or(top)
    }

    /// The temperature and height of the peak that one fit has in place of the pooled fit's `top`.
    fn climb(&self, fit: &Fit, top: usize) -> [f64; 2] {
        let step = (self.log_betas[top + 1] - self.log_betas[top - 1]) / 2.0;
        let height = |log_beta: f64| capacity(log_beta, &fit.moments(log_beta.exp()));
        let start = self.matching(fit, top, step);
        // A peak too sharp or too rough to climb is placed by the ⟨Q⟩ at which it lies.
        if !self.curves.is_reweighted() {
            return [(-start).exp(), height(start)];
        }
        let (mut middle, mut heights) =
            (start, [-step, 0.0, step].map(|shift| height(start + shift)));
        for _ in 0..40 {
            let [before, here, after] = heights;
            if here >= before.max(after) {
                break;
            } else if after > before {
                (middle, heights) = (middle + step, [here, after, height(middle + 2.0 * step)]);
            } else {
                (middle, heights) = (middle - step, [height(middle - 2.0 * step), before, here]);
            }
        }
        let (slope, curvature) =
            ((heights[2] - heights[0]) / 2.0, 2.0 * heights[1] - heights[0] - heights[2]);
        let shift = if curvature > slope.abs() { slope / curvature } else { 0.0 };
        [(-middle - shift * step).exp(), heights[1] + slope * shift / 2.0]
    }

    /// The ln β at which a fit has the ⟨Q⟩ of the grid point `top`.
    fn matching(&self, fit: &Fit, top: usize, step: f64) -> f64 {
        let tolerance = (self.scores[top + 1] - self.scores[top - 1]) / 2.0;
        let (mut low, mut high) = (self.log_betas[0], self.log_betas[self.log_betas.len() - 1]);
        let (mut guess, mut stride) = (self.log_betas[top], step);
        for _ in 0..80 {
            let excess = fit.moments(guess.exp()).mean - self.scores[top];
            if excess.abs() <= tolerance * f64::from(self.curves.is_reweighted())
                || high - low < JUMP / 100.0
            {
                break;
            }
            *(if excess > 0.0 { &mut high } else { &mut low }) = guess;
            guess -= stride.min((high - low) / 2.0).copysign(excess);
            stride *= 2.0;
        }
        guess
    }
}

fn capacity(log_beta: f64, moments: &Moments) -> f64 {
    (moments.variance.sqrt() * log_beta.exp()).powi(2)
}
