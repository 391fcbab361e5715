//! The entropy at each Q, from rungs that are too far apart to overlap.
//!
//! On a large graph each rung is one point of the caloric curve, with its slope. Cubics join the
//! points, and the entropy follows from dS = −β dQ. Nothing is reweighted across a gap.

use super::Mixture;
use crate::ensemble::histogram::Moments;
use crate::ensemble::math::{lerp, locate};
use crate::ensemble::rung::Rung;

/// The straight pieces into which each cubic is cut.
const PIECES: usize = 24;

/// The other curve bulges by so much for a jump that the error half way is nearly half of that.
const JUMP_BULGE: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Knot {
    beta: f64,
    entropy: f64,
    /// The variance is that of the piece that ends here.
    moments: Moments,
}

/// One way for the system to be at some β.
struct Phase {
    entropy: f64,
    moments: Moments,
    /// Where it lies among the rungs: 2.5 is half way from the third to the fourth.
    position: f64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct CaloricCurve {
    knots: Vec<Knot>,
}

impl CaloricCurve {
    /// `bend` is 1 for cubics, and 0 for straight lines that bulge where Q may jump.
    pub(super) fn new(rungs: &[Rung], measured: &[Moments], log_count: f64, bend: f64) -> Self {
        let scores: Vec<f64> = measured.iter().map(|moments| moments.mean).collect();
        let betas: Vec<f64> =
            rungs.iter().zip(&scores).map(|(rung, &at)| rung.beta_at(at)).collect();
        let mut knots = vec![Knot { beta: 0.0, entropy: log_count, moments: measured[0] }];
        for hot in 0..rungs.len() - 1 {
            let [rise, cooling] = [&scores, &betas].map(|values| values[hot + 1] - values[hot]);
            let slopes = [hot, hot + 1].map(|end| {
                // Blending one rung's weights into the next's moves Q by its variance times their tilt.
                let tilt = rungs[hot + 1].beta_at(scores[end]) - rungs[hot].beta_at(scores[end]);
                let score = (measured[end].variance * tilt).min(3.0 * rise).max(0.0);
                let beta = tilt - rungs[end].stiffness * score;
                // On a stiff rung the variance is the thermostat's, and the neighbours know better.
                let trust = (1.0 - 2.0 * rungs[end].stiffness * measured[end].variance).max(0.0);
                let score = lerp(slope_at(&scores, end), score, trust);
                let beta = lerp(slope_at(&betas, end), beta, trust);
                (lerp(rise, score, bend), lerp(cooling, beta, bend))
            });
            let jump = (1.0 - bend) * unexplained_rise(&scores, &betas, hot);
            for fraction in (1..=PIECES).map(|piece| piece as f64 / PIECES as f64) {
                let beta =
                    cubic([betas[hot], betas[hot + 1]], slopes.map(|slope| slope.1), fraction);
                let mean =
                    cubic([scores[hot], scores[hot + 1]], slopes.map(|slope| slope.0), fraction);
                let mean = mean + JUMP_BULGE * jump * fraction * (1.0 - fraction);
                let moments =
                    Moments { mean, ..between(&measured[hot], &measured[hot + 1], fraction) };
                knots.push(Knot { beta, entropy: 0.0, moments });
            }
        }
        let mut curve = Self { knots };
        curve.integrate();
        curve
    }

    /// The β at each rung.
    pub(super) fn rung_betas(&self) -> impl Iterator<Item = f64> {
        self.knots.iter().step_by(PIECES).map(|knot| knot.beta)
    }

    /// Lowers the entropy at the cold end by `excess`, by raising β at each rung in proportion to
    /// its `slack`.
    pub(super) fn absorb(&mut self, excess: f64, slack: &[f64]) {
        let slack_at = |knot: usize| {
            let next = slack[knot.div_ceil(PIECES)];
            lerp(slack[knot / PIECES], next, (knot % PIECES) as f64 / PIECES as f64)
        };
        let area = |knot: usize| self.gain(knot) * (slack_at(knot - 1) + slack_at(knot)) / 2.0;
        let total: f64 = (1..self.knots.len()).map(area).sum();
        if total > 0.0 {
            for (at, knot) in self.knots.iter_mut().enumerate() {
                knot.beta += (excess / total * slack_at(at)).max(-knot.beta.abs() / 2.0);
            }
            self.integrate();
        }
    }

    /// Derives the entropies and the variances from β and ⟨Q⟩.
    fn integrate(&mut self) {
        for at in 1..self.knots.len() {
            let (last, gain) = (self.knots[at - 1], self.gain(at));
            let knot = &mut self.knots[at];
            let cooling = knot.beta - last.beta;
            knot.entropy = last.entropy - gain * (knot.beta + last.beta) / 2.0;
            knot.moments.variance = if cooling > 0.0 { gain.max(0.0) / cooling } else { 0.0 };
        }
    }

    fn gain(&self, knot: usize) -> f64 {
        self.knots[knot].moments.mean - self.knots[knot - 1].moments.mean
    }

    /// Where the curve passes β more than once, the phases are weighed by their free energies.
    pub(super) fn at(&self, beta: f64) -> Mixture {
        let phases = self.phases(beta);
        let top = self.knots[self.knots.len() - 1].moments.mean;
        Mixture::weigh(phases.iter().map(|phase| (phase.entropy, &phase.moments)), beta, top)
    }

    /// The share of the ensemble at β that each rung's samples stand for.
    pub(super) fn rung_weights(&self, beta: f64) -> Vec<f64> {
        let mut weights = vec![0.0; self.knots.len() / PIECES + 2];
        let phases = self.phases(beta);
        for (weight, moments) in self.at(beta).parts {
            let phase = phases.iter().find(|phase| phase.moments == moments);
            let position = phase.map_or(0.0, |phase| phase.position);
            weights[position as usize] += weight * (1.0 - position.fract());
            weights[position as usize + 1] += weight * position.fract();
        }
        weights
    }

    fn phases(&self, beta: f64) -> Vec<Phase> {
        let last = self.knots.len() - 2;
        let crosses = |&piece: &usize| {
            (piece == 0 || self.knots[piece].beta < beta)
                && (piece == last || beta <= self.knots[piece + 1].beta)
        };
        let phase = |piece: usize| {
            let (from, to) = (&self.knots[piece], &self.knots[piece + 1]);
            let fraction = locate(&[from.beta, to.beta], beta).1;
            let moments = Moments {
                variance: to.moments.variance,
                ..between(&from.moments, &to.moments, fraction)
            };
            let entropy = from.entropy
                - (moments.mean - from.moments.mean) * (from.beta + beta.min(to.beta)) / 2.0;
            Phase { entropy, moments, position: (piece as f64 + fraction) / PIECES as f64 }
        };
        (0..=last).filter(crosses).map(phase).collect()
    }
}

fn between(from: &Moments, to: &Moments, fraction: f64) -> Moments {
    Moments::mix(&[(1.0 - fraction, *from), (fraction, *to)])
}

/// The part of a step in Q that those on either side do not account for. It may be a jump,
/// anywhere in the step.
fn unexplained_rise(scores: &[f64], betas: &[f64], hot: usize) -> f64 {
    let step = |values: &[f64], at: usize| values[at + 1] - values[at];
    let around = [hot.saturating_sub(1), (hot + 1).min(scores.len() - 2)];
    let rates = around.map(|at| step(scores, at) / step(betas, at));
    let is_cooling =
        step(betas, hot) > 0.0 && rates.iter().all(|rate| (0.0..f64::MAX).contains(rate));
    let usual = match is_cooling {
        true => step(betas, hot) * (rates[0] + rates[1]) / 2.0,
        false => (slope_at(scores, hot) + slope_at(scores, hot + 1)) / 2.0,
    };
    (step(scores, hot) - usual).max(0.0)
}

/// The harmonic mean of the steps before and after a value, with which a cubic cannot overshoot.
fn slope_at(values: &[f64], at: usize) -> f64 {
    let steps =
        [at.max(1), (at + 1).min(values.len() - 1)].map(|end| values[end] - values[end - 1]);
    if steps[0] * steps[1] > 0.0 { 2.0 / (1.0 / steps[0] + 1.0 / steps[1]) } else { 0.0 }
}

/// The cubic with these values and slopes at 0 and 1.
fn cubic(values: [f64; 2], slopes: [f64; 2], at: f64) -> f64 {
    let rise = values[1] - values[0];
    lerp(values[0], values[1], at) + at * (1.0 - at) * lerp(slopes[0] - rise, rise - slopes[1], at)
}
