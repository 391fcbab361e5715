//! How much work goes to each kind of collective move.

use super::cores::{Site, cores};
use crate::ensemble::lanes::{LANES, sweep_work};
use crate::ensemble::plan::{Plan, Regrowth};
use crate::ensemble::record::Log;
use crate::ensemble::regrowth::Core;
use crate::ensemble::target::Target;

/// The most work for clusters and for regrowth, as shares of that for single nodes.
const CLUSTER_SHARE: f64 = 0.7;
const REGROWTH_SHARE: f64 = 0.4;
/// Replicas that cross a ladder are renewed by melting. That takes as long as the square of its
/// length, in standard deviations of Q, so clusters get their full share only from this length on.
const LONG_LADDER: f64 = 90.0;
/// They also get it only if a pass moves this many groups for each node, as in sparse networks.
const MOBILE: f64 = 0.008;
const LEAST_NEED: f64 = 0.04;
/// The work of recording and exchanging the replicas of one pack.
const BOOKKEEPING: f64 = 1000.0;

/// The share of their full effort that clusters deserve on a ladder of this `length`.
pub(super) fn cluster_need(target: &Target, length: f64, logs: &[&Log]) -> f64 {
    let passes: u64 = logs.iter().map(|log| log.cluster_passes).sum();
    let groups: u64 = logs.iter().map(|log| log.groups_moved).sum();
    let offers = passes as f64 * target.matrix.node_count() as f64;
    let mobility = if passes > 0 { groups as f64 / offers / MOBILE } else { 1.0 };
    (length / LONG_LADDER).powi(2).min(mobility).clamp(LEAST_NEED, 1.0)
}

/// Fills in the moves of a plan.
pub(super) fn share_out(plan: &mut Plan, target: &Target, cluster_need: f64, sites: &[Site]) {
    let (packs, single) = ((plan.rungs.len() / LANES) as f64, sweep_work(&target.matrix.links));
    let passes = target.blocks.iter().map(|blocks| blocks.work(&target.matrix.links));
    let pass = passes.sum::<f64>() / target.blocks.len().max(1) as f64;
    plan.cluster_rate =
        if pass > 0.0 { (cluster_need * CLUSTER_SHARE * single / pass).min(1.0) } else { 0.0 };

    let cores = cores(&target.matrix, sites);
    let wanted: f64 =
        cores.iter().zip(sites).map(|(core, site)| site.record.effort() * work(target, core)).sum();
    let rate = (REGROWTH_SHARE * packs * single / wanted.max(1.0)).min(1.0);
    let regrowth = |(core, site): (Core, &Site)| Regrowth {
        core,
        beta: site.record.beta,
        rate: rate * site.record.effort(),
    };
    plan.regrowths = cores.into_iter().zip(sites).map(regrowth).collect();
    plan.sweep_work = packs * (single + BOOKKEEPING + plan.cluster_rate * pass) + rate * wanted;
}

/// The work of one attempt to regrow a core.
fn work(target: &Target, core: &Core) -> f64 {
    let links = core.nodes.iter().map(|&node| target.matrix.links.span(node as usize).len());
    let communities =
        target.options(target.matrix.node_count() as f64).min(target.matrix.node_count() as f64);
    150.0 * core.nodes.len() as f64 + 20.0 * links.sum::<usize>() as f64 + 8.0 * communities
}
