//! All that is read from the draws: the consensus, the hierarchy, the communities and the nodes.

use std::time::Instant;

use rayon::prelude::*;

use super::cohesion::cohesions;
use super::community::{Community, communities};
use super::consensus::consensus;
use super::description::Grouping::{Consensus, Distinct};
use super::draws::{Allowance, Picks};
use super::groups::Groups;
use super::hierarchy::Hierarchy;
use super::linkage::link;
use super::membership::{Node, nodes};
use super::node_map::NodeMap;
use super::verdict::Verdict;
use crate::ensemble::{Ensemble, Estimate};
use crate::error::Result;
use crate::graph::Graph;
use crate::job::Deadline;
use crate::partition::Partition;

/// The draws at each temperature of the curves.
const CURVE_DRAWS: Allowance = Allowance { draws: 24, labels: 1 << 17 };
/// A draw that is held costs about this many times what it takes to read it and measure it once.
const COST_OF_HELD: f64 = 30.0;
/// However short the time, the consensus rests on this many draws.
const FEWEST_DRAWS: usize = 8;

/// What a portrait is drawn from.
pub(super) struct Source<'a> {
    pub(super) graph: &'a Graph,
    pub(super) ensemble: &'a Ensemble,
    pub(super) map: &'a NodeMap,
    pub(super) deadline: Deadline,
}

/// Each pair is for the distinct communities and for the consensus.
pub(super) struct Portrait {
    pub(super) consensus: Partition,
    pub(super) hierarchy: Hierarchy,
    pub(super) communities: [Vec<Community>; 2],
    pub(super) nodes: [Vec<Node>; 2],
}

impl Source<'_> {
    /// The number of draws to hold. Under a time limit, they may take half of what is left.
    pub(super) fn held_draws(&self, groups: &Partition) -> Result<usize> {
        let count = self.affordable(Allowance::HELD, groups, 2.0 * COST_OF_HELD)?;
        Ok(count.max(FEWEST_DRAWS))
    }

    /// The portrait at `temperature` from so many `draws`, with curves through `temperatures`.
    pub(super) fn portrait(
        &self,
        best: &Partition,
        (distinct, verdict): (&Partition, Verdict),
        temperature: f64,
        draws: usize,
        temperatures: &[f64],
    ) -> Result<Portrait> {
        let Self { graph, ensemble, map, deadline } = *self;
        let picks = self.picks(temperature, draws)?;
        let held = picks.hold();
        let agree = || {
            let mut hierarchy = Hierarchy { merges: Vec::new() };
            let active = |whole: &Partition| Partition::from_indices(map.active_labels(whole));
            let cut = |frequency: f64| {
                hierarchy = link(graph, map, &held, ensemble.diagnostics.seed);
                active(&hierarchy.cut(frequency))
            };
            let consensus = map.extend(&consensus(&active(best), cut, &held, deadline));
            (nodes(&consensus, Consensus, map, &held), consensus, hierarchy)
        };
        let ((consensus_nodes, consensus, hierarchy), distinct_nodes) =
            rayon::join(agree, || nodes(distinct, Distinct, map, &held));
        drop(held);

        let groups = [distinct, &consensus].map(|partition| Groups::new(partition, map));
        let groupings = [(&groups[0], Distinct), (&groups[1], Consensus)];
        let draws = self.affordable(CURVE_DRAWS, &consensus, 2.0 * temperatures.len() as f64)?;
        let row = |&temperature: &f64| Ok(cohesions(groupings, &self.picks(temperature, draws)?));
        let (own, rows) = rayon::join(
            || cohesions(groupings, &picks),
            || temperatures.par_iter().with_max_len(1).map(row).collect::<Result<Vec<_>>>(),
        );
        let (rows, is_robust) = (rows?, verdict == Verdict::Robust);
        let communities = [0, 1].map(|which| {
            let rows: Vec<&[Estimate]> = rows.iter().map(|row| &row[which][..]).collect();
            communities(&groups[which], &own[which], temperatures, &rows, is_robust)
        });
        Ok(Portrait { consensus, hierarchy, communities, nodes: [distinct_nodes, consensus_nodes] })
    }

    fn picks(&self, temperature: f64, most: usize) -> Result<Picks<'_>> {
        Picks::new(self.ensemble, self.map, temperature, most)
    }

    /// As many draws as are allowed and fit in the time, if each takes `cost` times as long as
    /// measuring the cohesion of `groups` in one draw. That is timed here, to suit any machine.
    fn affordable(&self, allowance: Allowance, groups: &Partition, cost: f64) -> Result<usize> {
        let allowed = allowance.count(self.map);
        let Some(left) = self.deadline.left() else { return Ok(allowed) };
        let groups = Groups::new(groups, self.map);
        let picks = self.picks(self.ensemble.lowest_temperature(), 1)?;
        let start = Instant::now();
        cohesions([(&groups, Consensus)], &picks);
        let each = start.elapsed().as_secs_f64() / picks.count() as f64;
        Ok(allowed.min((left.as_secs_f64() / (cost * each)) as usize))
    }
}
