//! The caloric curve, β against Q, as one round has traced it.

use crate::ensemble::math::{lerp, locate, scatter};
use crate::ensemble::record::{Log, moments};
use crate::ensemble::rung::Rung;
use crate::ensemble::target::Target;

/// A point on the caloric curve.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub(super) score: f64,
    pub(super) beta: f64,
    pub(super) stiffness: f64,
    /// The variance of Q over all ladders, which their disagreement adds to.
    pub(super) variance: f64,
    /// The part of it that comes from their disagreement.
    pub(super) between_ladders: f64,
}

impl Point {
    pub(super) fn towards(&self, other: &Self, fraction: f64) -> Self {
        let between = |value: fn(&Self) -> f64| lerp(value(self), value(other), fraction);
        Self {
            score: between(|point| point.score),
            beta: between(|point| point.beta),
            stiffness: between(|point| point.stiffness),
            variance: between(|point| point.variance),
            between_ladders: between(|point| point.between_ladders),
        }
    }

    pub(super) fn rung(&self) -> Rung {
        Rung { beta: self.beta, stiffness: self.stiffness, centre: self.score }
    }
}

/// A point for each rung, from what the ladders saw on it.
pub(super) fn survey(target: &Target, rungs: &[Rung], logs: &[&Log]) -> Vec<Point> {
    let late = logs.iter().map(|log| &log.blocks[log.blocks.len() / 4..]);
    let by_ladder: Vec<_> = late.clone().map(moments).collect();
    let mut curve: Vec<Point> = Vec::new();
    for (index, (rung, pooled)) in rungs.iter().zip(moments(late.flatten())).enumerate() {
        let means: Vec<f64> = by_ladder.iter().map(|ladder| ladder[index].mean).collect();
        curve.push(Point {
            score: curve.last().map_or(target.random_mean, |hotter| hotter.score.max(pooled.mean)),
            beta: rung.beta_at(pooled.mean).max(rung.beta / 4.0),
            stiffness: rung.stiffness,
            variance: pooled.variance,
            between_ladders: scatter(&means) / means.len() as f64,
        });
    }
    curve
}

/// The last segment in which the curve rises through `beta`, and how far along it that is.
pub(super) fn last_crossing(curve: &[Point], beta: f64) -> (usize, f64) {
    let segment = curve[..curve.len() - 1].iter().rposition(|s| s.beta < beta).unwrap_or(0);
    (segment, locate(&[curve[segment].beta, curve[segment + 1].beta], beta).1)
}

/// Shortens or extends the curve to end at `beta`.
pub(super) fn cut(curve: &mut Vec<Point>, beta: f64) {
    let (segment, fraction) = last_crossing(curve, beta);
    let end = curve[segment].towards(&curve[segment + 1], fraction);
    curve.truncate(segment + if curve[segment + 1].beta < beta { 2 } else { 1 });
    curve.push(Point { beta, ..end });
}
