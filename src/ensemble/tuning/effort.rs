//! How much work goes to each kind of collective move.

use super::cores::{Site, cores};
use crate::ensemble::lab::knob;
use crate::ensemble::ladder::Ladder;
use crate::ensemble::lanes::{LANES, sweep_work};
use crate::ensemble::plan::{Plan, Regrowth};
use crate::ensemble::record::Melting;
use crate::ensemble::regrowth::Core;
use crate::ensemble::target::Target;

/// The most work for clusters and for regrowth, as shares of that for single nodes.
const CLUSTER_SHARE: f64 = 0.7;
const REGROWTH_SHARE: f64 = 0.5;
/// Replicas that cross a ladder are renewed by melting. That takes as long as the square of its
/// length, in standard deviations of Q, so clusters get their full share only from this length on.
const LONG_LADDER: f64 = 90.0;
/// A core gets its full effort if this share of its attempts succeeds, and never less than
/// [`LEAST_EFFORT`] of it.
const GOOD_SUCCESS: f64 = 0.03;
const LEAST_EFFORT: f64 = 0.03;
/// Each core is credited with a success before it has had a fair trial, and with this share of one
/// for each offer that had a chance.
const BENEFIT_OF_DOUBT: f64 = 0.1;
/// The work of recording and exchanging the replicas of one pack.
const BOOKKEEPING: f64 = 1000.0;

/// Moves each site's melting point to where the ladders' attempts put it, and notes their success.
pub(super) fn calibrate(sites: &mut [Site], ladders: &[Ladder]) {
    for (index, site) in sites.iter_mut().enumerate() {
        let mut seen = Melting::default();
        ladders.iter().for_each(|ladder| seen += ladder.log.meltings[index]);
        // An offer looks worse than the phase that it stands for, so the two directions err on
        // opposite sides.
        let sides = seen.balances.map(|[weight, sum]| (sum + site.beta / 2.0) / (weight + 0.5));
        site.beta = (sides[0] + sides[1]) / 2.0;
        site.attempts += seen.attempts;
        site.successes += seen.accepted + BENEFIT_OF_DOUBT * seen.balances[0][0].min(seen.balances[1][0]);
    }
}

/// Fills in the moves of a plan whose ladder has this `length`.
pub(super) fn share_out(
    plan: &mut Plan,
    target: &Target,
    length: f64,
    sites: &[Site],
) {
    let (packs, single) = ((plan.rungs.len() / LANES) as f64, sweep_work(&target.matrix.links));
    let passes = target.blocks.iter().map(|blocks| blocks.work(&target.matrix.links));
    let pass = passes.sum::<f64>() / target.blocks.len().max(1) as f64;
    let need = (length / knob("LONG", LONG_LADDER)).powi(2).clamp(LEAST_EFFORT, 1.0);
    plan.cluster_rate = if pass > 0.0 { (need * knob("CLUSTER", CLUSTER_SHARE) * single / pass).min(1.0) } else { 0.0 };

    let cores = cores(&target.matrix, sites);
    let effort = |site: &Site| {
        let success = (site.successes + BENEFIT_OF_DOUBT) / site.attempts;
        (success / GOOD_SUCCESS).clamp(LEAST_EFFORT, 1.0)
    };
    let wanted: f64 = cores.iter().zip(sites).map(|(core, site)| effort(site) * work(target, core)).sum();
    let rate = (knob("REGROW", REGROWTH_SHARE) * packs * single / wanted.max(1.0)).min(knob("RATE", 1.0));
    let regrowth =
        |(core, site): (Core, &Site)| Regrowth { core, beta: site.beta, rate: rate * effort(site) };
    plan.regrowths = cores.into_iter().zip(sites).map(regrowth).collect();
    plan.sweep_work = packs * (single + BOOKKEEPING + plan.cluster_rate * pass) + rate * wanted;
}

/// The work of one attempt to regrow a core.
fn work(target: &Target, core: &Core) -> f64 {
    let links = core.nodes.iter().map(|&node| target.matrix.links.span(node as usize).len());
    let communities = target.options(target.matrix.node_count() as f64).min(target.matrix.node_count() as f64);
    150.0 * core.nodes.len() as f64 + 20.0 * links.sum::<usize>() as f64 + 8.0 * communities
}
