//! How much work goes to each kind of collective move.

use super::cores::{Site, cores};
use super::curve::Point;
use crate::ensemble::lab::knob;
use crate::ensemble::ladder::Ladder;
use crate::ensemble::lanes::LANES;
use crate::ensemble::plan::{Plan, Regrowth};
use crate::ensemble::record::Melting;
use crate::ensemble::regrowth::Core;
use crate::ensemble::target::Target;

/// The most work for clusters and for regrowth, as shares of that for single nodes.
const CLUSTER_SHARE: f64 = 0.7;
const REGROWTH_SHARE: f64 = 0.5;
/// A core gets its full effort if this share of its attempts succeeds, and never less than
/// [`LEAST_EFFORT`] of it.
const GOOD_SUCCESS: f64 = 0.03;
const LEAST_EFFORT: f64 = 0.1;
/// The work of recording and exchanging the replicas of one pack.
const BOOKKEEPING: f64 = 1000.0;

/// What all ladders have seen of each core.
pub(super) fn meltings(ladders: &[Ladder]) -> Vec<Melting> {
    let mut sums = ladders[0].log.meltings.clone();
    for ladder in &ladders[1..] {
        sums.iter_mut().zip(&ladder.log.meltings).for_each(|(sum, &seen)| *sum += seen);
    }
    sums
}

/// Moves each site's melting point to where the attempts put it. An offer looks worse than the
/// phase that it stands for, so the two directions err on opposite sides.
pub(super) fn calibrate(sites: &mut [Site], meltings: &[Melting]) {
    for (site, melting) in sites.iter_mut().zip(meltings) {
        let sides = melting.balances.map(|[weight, sum]| (sum + site.beta / 2.0) / (weight + 0.5));
        site.beta = (sides[0] + sides[1]) / 2.0;
    }
}

/// Fills in the moves of a plan whose rungs are at these points.
pub(super) fn share_out(
    plan: &mut Plan,
    target: &Target,
    _points: &[Point],
    sites: &[Site],
    meltings: &[Melting],
) {
    let (packs, single) = ((plan.rungs.len() / LANES) as f64, target.couplings.sweep_work());
    let passes = target.blocks.iter().map(|blocks| blocks.work(&target.couplings));
    let pass = passes.sum::<f64>() / target.blocks.len().max(1) as f64;
    plan.cluster_rate = if pass > 0.0 { (knob("CLUSTER", CLUSTER_SHARE) * single / pass).min(1.0) } else { 0.0 };

    let cores = cores(&target.matrix, sites);
    let effort = |index: usize| {
        // One imagined success keeps a core alive until it has had a fair trial.
        let success = meltings.get(index).map_or(1.0, |m| (m.accepted + 1.0) / (m.attempts + 1.0));
        (success / GOOD_SUCCESS).clamp(LEAST_EFFORT, 1.0)
    };
    let wanted: f64 = cores.iter().enumerate().map(|(at, core)| effort(at) * work(target, core)).sum();
    let rate = (knob("REGROW", REGROWTH_SHARE) * packs * single / wanted).min(1.0);
    let regrowth = |(index, (core, site)): (usize, (Core, &Site))| Regrowth {
        core,
        beta: site.beta,
        rate: rate * effort(index),
    };
    plan.regrowths = cores.into_iter().zip(sites).enumerate().map(regrowth).collect();
    plan.sweep_work = packs * (single + BOOKKEEPING + plan.cluster_rate * pass) + rate * wanted;
}

/// The work of one attempt to regrow a core.
fn work(target: &Target, core: &Core) -> f64 {
    let links = core.nodes.iter().map(|&node| target.matrix.links.span(node as usize).len());
    let communities = crate::ensemble::math::melt_communities(target.matrix.node_count() as f64);
    150.0 * core.nodes.len() as f64 + 20.0 * links.sum::<usize>() as f64 + 8.0 * communities
}
