//! How stiff each rung's thermostat has to be.
//!
//! Where β falls as Q rises, phases coexist with a barrier between them. A stiffness above that
//! slope removes the barrier, but a stiffer rung is narrower, so more of them are needed.

use super::curve::Point;
use super::gaps::Gaps;
use super::melting::Record;
use crate::ensemble::record::{Log, moments};
use crate::ensemble::rung::Rung;
use crate::ensemble::target::Target;

/// The first and the least stiffness, as the number of standard deviations in the range of Q.
const FIRST_WIDTHS: f64 = 24.0;
const LEAST_WIDTHS: f64 = 3.0;
/// Rungs start stiff only if the first round shows phases: ladders that are far apart, or a step of
/// this share of the range between two temperatures.
const JUMP: f64 = 0.5;
/// The stiffness is this multiple of the slope that was measured.
const MARGIN: f64 = 2.2;
/// A rung cannot measure a slope above its own stiffness, so one near it may be far higher.
const SATURATED: f64 = 0.5;
const SATURATED_MARGIN: f64 = 4.0;
/// As multiples of the variance that its thermostat alone would allow a rung: the disagreement of
/// ladders that are stuck, and a variance that is more than noise.
const STUCK: f64 = 1.0;
const CLEARLY_WIDE: f64 = 1.5;
/// The share of its stiffness that a rung keeps. It relaxes slowly where the curve bends back, as
/// that slope is rough, unless rungs are in short supply.
const SLOW_RELAXATION: f64 = 0.85;
const FAST_RELAXATION: f64 = 0.45;
/// In this top share of the range of Q, ladders differ because they sit in different optima.
/// No stiffness cures that.
const GLASSY: f64 = 0.15;
/// A soft rung next to a barrier would reach across it, so widths grow at most this fast with Q.
const WIDENING: f64 = 0.15;

/// The first round sees only the fast part of a variance, which is about this share of it.
const SOFT: f64 = 0.25;
/// A core leaps on the rungs within this much in ln β of where it melts.
const NEAR_MELTING: f64 = 0.1;

/// Raises the stiffness at once where it is needed, and relaxes it slowly elsewhere.
pub(super) fn stiffen(target: &Target, gaps: Gaps, curve: &mut [Point], most_rungs: usize, is_crowded: bool) {
    // With this stiffness, a flat curve is `widths` standard deviations long.
    let stiffness_for = |widths: f64| (widths / target.range()).powi(2);
    // A barrier is made of entropy. On a small graph, narrow rungs would only find the gaps
    // between the few values that Q can take.
    let most_widths = (target.log_count / 2.5).max(LEAST_WIDTHS);
    let is_scouted = curve.iter().all(|point| point.stiffness == 0.0);
    let is_sharp = |pair: &[Point]| {
        let gap = 2.0 * pair[1].between_ladders.sqrt();
        gap > GLASSY * target.range() || pair[1].score - pair[0].score > JUMP * target.range()
    };
    let first_widths = if curve.windows(2).any(is_sharp) { FIRST_WIDTHS } else { 0.0 };
    let stiffness = |index: usize| {
        let point = &curve[index];
        let slope = slope(target, gaps, curve, index);
        let margin = if slope > SATURATED * point.stiffness { SATURATED_MARGIN } else { MARGIN };
        let relaxed = match point.stiffness {
            _ if is_scouted => stiffness_for(first_widths.min(most_widths / 3.0)),
            stiffness if is_crowded || slope <= 0.0 => stiffness * FAST_RELAXATION,
            stiffness => stiffness * SLOW_RELAXATION,
        };
        let most = stiffness_for(3.0 * most_rungs as f64).max(8.0 * point.beta / target.range());
        let most = most.min(stiffness_for(most_widths));
        (margin * slope).max(relaxed).min(most).max(stiffness_for(LEAST_WIDTHS))
    };
    let widths: Vec<(f64, f64)> =
        (0..curve.len()).map(|at| (curve[at].score, stiffness(at).powf(-0.5))).collect();
    for point in curve {
        let allowed =
            widths.iter().map(|(score, width)| width + WIDENING * (score - point.score).abs());
        point.stiffness = allowed.fold(f64::INFINITY, f64::min).powi(-2);
    }
}

/// How fast β falls as Q rises near a point, by its own variance or by its neighbours.
fn slope(target: &Target, gaps: Gaps, curve: &[Point], index: usize) -> f64 {
    let point = &curve[index];
    let deficit = target.best.modularity - point.score;
    // Within a few moves of the top, the values of Q have wide gaps on any graph.
    if deficit < 3.0 * gaps.binding {
        return 0.0;
    }
    let glassy = if deficit < GLASSY * target.range() { point.between_ladders } else { 0.0 };
    let width = (point.variance - glassy) * point.stiffness;
    // Ladders that are stuck in two phases show the gap between them, not how high the barrier is.
    let own = match width {
        _ if (point.between_ladders - glassy) * point.stiffness > STUCK => point.stiffness,
        CLEARLY_WIDE.. => point.stiffness * (1.0 - 1.0 / width),
        _ => 0.0,
    };
    let descent = |pair: &[Point]| {
        let rise = pair[1].score - pair[0].score;
        let spread = pair[0].variance.max(pair[1].variance).sqrt().max(1e-7 * target.range());
        if rise > spread { (pair[0].beta - pair[1].beta) / rise } else { 0.0 }
    };
    let nearby = &curve[index.saturating_sub(1)..(index + 2).min(curve.len())];
    nearby.windows(2).map(descent).fold(own, f64::max)
}

/// The variance of Q within one phase, at one β.
pub(super) struct Softness {
    beta: f64,
    variance: f64,
}

/// What the first round's plain rungs show. It is too short for a replica to change its phase, or
/// at least for those of all ladders.
pub(super) fn softness(rungs: &[Rung], logs: &[&Log]) -> Vec<Softness> {
    let own: Vec<_> = logs.iter().map(|log| moments(&log.blocks[log.blocks.len() / 4..])).collect();
    let least = |rung: usize| own.iter().fold(f64::MAX, |least, own| own[rung].variance.min(least));
    (0..rungs.len()).map(|at| Softness { beta: rungs[at].beta, variance: least(at) }).collect()
}

/// Takes away the stiffness that would be of no use, or would do harm.
///
/// A thermostat holds a melting community only through the rest of the graph, so there is no use in
/// being stiffer than that is. And it would forbid the leaps of a core that regrowth can bridge.
pub(super) fn limit(curve: &mut [Point], softness: &[Softness], records: &[Record]) {
    for point in curve {
        let colder = softness.partition_point(|soft| soft.beta < point.beta);
        let around = &softness[colder.saturating_sub(1)..(colder + 1).min(softness.len())];
        let variance = around.iter().map(|soft| soft.variance).reduce(f64::min).unwrap_or(0.0);
        let is_near = |record: &&Record| (record.beta / point.beta).ln().abs() < NEAR_MELTING;
        let leap = records.iter().filter(is_near).filter_map(|near| near.bridged).fold(0.0, f64::max);
        point.stiffness = point.stiffness.min(SOFT / variance).min(2.0 / (leap * leap));
    }
}
