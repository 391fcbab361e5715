//! Whether a round has joined its hot end to its cold end.

use super::estimate::overlap;
use super::math::lerp;
use super::record::moments;
use super::round::Measurements;
use super::target::Target;

/// So many levels of Q are checked, except within a few tolerances of the top, where ladders may
/// rest in different optima.
const LEVELS: u32 = 256;
const UNCHECKED_TOP: f64 = 10.0;

/// Whether the rungs overlap, and replicas have passed through every level of Q so many times.
/// Phases that only exchange rungs keep the shares that they started with, and all ladders may
/// agree on those.
pub(super) fn is_connected(target: &Target, measured: &Measurements, crossings: usize) -> bool {
    let spans = || measured.logs.iter().flat_map(|log| &log.spans);
    let reached = spans().fold(f64::MIN, |top, span| span.start.max(top));
    let (bottom, top) = (target.random_mean, reached - UNCHECKED_TOP * target.tolerance());
    let mut levels = (0..LEVELS).map(|at| lerp(bottom, top, f64::from(at) / f64::from(LEVELS)));
    let is_crossed =
        |level: f64| spans().filter(|span| span.contains(&level)).nth(crossings - 1).is_some();
    let blocks = measured.logs.iter().flat_map(|log| &log.blocks);
    overlap(&measured.plan.rungs, &moments(blocks)) && (top <= bottom || levels.all(is_crossed))
}
