//! How cold the ladder has to get.

use super::curve::Point;
use super::gaps::{Gaps, coldest_beta};
use crate::ensemble::target::Target;

/// The ensemble is frozen once cooling has less than this share of the range of Q to gain.
const FROZEN: f64 = 1e-4;
/// This many times colder than its transition, it need only be nearly so: there, a large network
/// is a glass of near ties that would take all the effort and tell nothing.
const DEEP_COLD: f64 = 20.0;
const NEARLY_FROZEN: f64 = 0.01;
/// However hot the temperatures that the user names, the ladder gets this near to the best Q.
const THAWED: f64 = 0.08;
/// A replica is often in the best partition if it is fewer T below it on average.
pub(super) const AT_TOP: f64 = 2.0;

/// The β down to which the first round looks. `named` are those that the user asks for.
pub(super) fn scouted_end(target: &Target, gaps: Gaps, named: &[f64]) -> f64 {
    match named.iter().copied().reduce(f64::max) {
        Some(beta) if target.strategy.has_plain_rungs => beta,
        beta => furthest(target).max(gaps.frozen_beta).max(beta.unwrap_or(0.0)),
    }
}

/// No ensemble has more than [`FROZEN`] to gain here, as C is at most of order n.
fn furthest(target: &Target) -> f64 {
    (0.1 / FROZEN * target.matrix.node_count() as f64 / target.range()).min(coldest_beta(target))
}

/// The β of the last rung. It is past every transition that carries much of Q, even if the user
/// names only hot temperatures, as a frozen phase cannot be weighed without being sampled.
pub(super) fn end(target: &Target, gaps: Gaps, curve: &[Point], named: &[f64]) -> f64 {
    let named_end = named.iter().copied().reduce(f64::max);
    if let Some(beta) = named_end.filter(|_| target.strategy.has_plain_rungs) {
        return beta;
    }
    let deficit = |point: &Point| (target.best.modularity - point.score) / target.range();
    let halfway = curve.iter().find(|point| deficit(point) < 0.5).map_or(0.0, |point| point.beta);
    let is_thawed = |point: &Point| {
        let is_gaining = if point.beta < DEEP_COLD * halfway {
            // T·C is about the Q that cooling still has to gain.
            point.beta * (point.variance - point.between_ladders) > FROZEN * target.range()
        } else {
            deficit(point) - deficit(&curve[curve.len() - 1]) > NEARLY_FROZEN
        };
        deficit(point) > THAWED || (named.is_empty() && is_gaining)
    };
    let thawed = curve.iter().rposition(is_thawed).unwrap_or(0);
    let hotter = curve[..=thawed].iter().fold(0.0, |beta, point| point.beta.max(beta));
    let next = curve.get(thawed + 1).map_or(2.0 * hotter, |point| point.beta.max(hotter));
    let end = next
        .min(2.0 * hotter)
        .max(1.0 / target.range())
        .min(furthest(target))
        .max(named_end.unwrap_or(gaps.frozen_beta));
    // Reaching the best partition anchors the entropy, so it is worth a few more rungs.
    let is_top = |point: &&Point| point.beta * deficit(point) * target.range() < AT_TOP;
    let top = curve[thawed..].iter().find(is_top).map_or(f64::INFINITY, |point| point.beta);
    if top < 4.0 * end { end.max(top) } else { end }
}
