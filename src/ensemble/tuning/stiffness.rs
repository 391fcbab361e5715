//! How stiff each rung's thermostat has to be.
//!
//! Where β falls as Q rises, phases coexist with a barrier between them. A stiffness above that
//! slope removes the barrier, but a stiffer rung is narrower, so more of them are needed.

use super::curve::Point;
use super::gaps::Gaps;
use super::melting::Record;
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
/// On a soft rung, ladders are in two phases if they are this share of the range apart.
const PHASE_GAP: f64 = 0.08;
/// The share of its stiffness that a rung keeps. It relaxes slowly where the curve bends back, as
/// that slope is rough, unless rungs are in short supply.
const SLOW_RELAXATION: f64 = 0.85;
const FAST_RELAXATION: f64 = 0.45;
/// In this top share of the range of Q, ladders differ because they sit in different optima.
/// No stiffness cures that.
const GLASSY: f64 = 0.15;
/// A soft rung next to a barrier would reach across it, so widths grow at most this fast with Q.
const WIDENING: f64 = 0.15;

/// A core leaps on the rungs within this much in ln β of where it melts.
const NEAR_MELTING: f64 = 0.1;
/// A rise of more than so many leaps of one core is the work of several together.
const MOST_LEAPS: f64 = 2.5;

/// Raises the stiffness at once where it is needed, and relaxes it elsewhere.
pub(super) fn stiffen(
    target: &Target,
    curve: &mut [Point],
    (gaps, records): (Gaps, &[Record]),
    (most_rungs, is_crowded): (usize, bool),
) {
    // With this stiffness, a flat curve is `widths` standard deviations long.
    let stiffness_for = |widths: f64| (widths / target.range()).powi(2);
    // A barrier is made of entropy. On a small graph, narrow rungs would only find the gaps
    // between the few values that Q can take.
    let most_widths = (target.entropy / 2.5).max(LEAST_WIDTHS);
    let is_scouted = curve.iter().all(|point| point.stiffness == 0.0);
    let leaps = MOST_LEAPS * records.iter().map(|record| record.leap()).fold(0.0, f64::max);
    let is_sharp = |pair: &[Point]| {
        let gap = 2.0 * pair[1].between_ladders.sqrt();
        let rise = pair[1].score - pair[0].score;
        gap > leaps.max(GLASSY * target.range()) || rise > leaps.max(JUMP * target.range())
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
    for point in &mut *curve {
        let allowed =
            widths.iter().map(|(score, width)| width + WIDENING * (score - point.score).abs());
        point.stiffness = allowed.fold(f64::INFINITY, f64::min).powi(-2);
    }
    allow_leaps(curve, records);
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
    let apart = point.between_ladders - glassy;
    let width = (point.variance - glassy) * point.stiffness;
    // Ladders that are stuck in two phases show the gap between them, not how high the barrier is.
    let own = match width {
        _ if apart * point.stiffness > STUCK => point.stiffness,
        _ if 2.0 * apart > point.variance && 2.0 * apart.sqrt() > PHASE_GAP * target.range() => {
            1.0 / apart
        }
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

/// Softens the rungs around each core whose leaps account for the rise of Q there. A thermostat
/// would forbid them, and is less exact: it has to nucleate the core, which lags.
fn allow_leaps(curve: &mut [Point], records: &[Record]) {
    for record in records {
        let is_near = |point: &Point| (record.beta / point.beta).ln().abs() < NEAR_MELTING;
        let ends = curve.iter().position(is_near).zip(curve.iter().rposition(is_near));
        let Some(near) = ends.map(|(first, last)| &mut curve[first..=last]) else { continue };
        if near[near.len() - 1].score - near[0].score < MOST_LEAPS * record.leap() {
            let most = 2.0 / record.leap().powi(2);
            near.iter_mut().for_each(|point| point.stiffness = point.stiffness.min(most));
        }
    }
}
