//! The dense cores that single moves would melt and freeze too slowly, and how to regrow them.

use std::collections::HashMap;

use rayon::prelude::*;

use super::melting::Record;
use super::shells::{Shell, shells};
use crate::ensemble::regrowth::Core;
use crate::ensemble::target::Target;
use crate::modularity::{ModularityMatrix, Total};
use crate::partition::Partition;

/// Single moves cross a barrier of fewer nats often enough.
const LEAST_BARRIER: f64 = 7.0;
/// Shells are the same if they share this much of each.
const SAME: f64 = 0.8;
/// The fringe of a core holds the nodes that join it at least this often.
const LEAST_MEMBERSHIP: f64 = 0.05;
const BELIEF_PASSES: usize = 8;

/// A shell with what surrounds it when it melts.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Site {
    nodes: Vec<u32>,
    /// Its neighbours that are still frozen then.
    frozen: Vec<u32>,
    /// The communities that a free node has to choose from.
    options: f64,
    pub(super) record: Record,
}

/// The shells with a barrier, inside the communities of each of these partitions.
pub(super) fn sites(target: &Target, partitions: &[Partition]) -> Vec<Site> {
    let matrix = &target.matrix;
    let mut sites: Vec<Site> = Vec::new();
    let mut owners: Vec<Vec<usize>> = vec![Vec::new(); matrix.node_count()];
    for partition in partitions {
        let mut free = matrix.node_count() as f64;
        let mut is_frozen = vec![false; matrix.node_count()];
        for Shell { nodes, choices, density, barrier } in shells(matrix, partition) {
            let options = target.options(free - choices / 2.0);
            if barrier * options.ln() > LEAST_BARRIER && !is_known(&nodes, &sites, &owners) {
                let rows = nodes.iter().map(|&node| matrix.links.row(node as usize).neighbours);
                let frozen = rows.flatten().copied().filter(|&j| is_frozen[j as usize]).collect();
                let beta = options.ln() / density / matrix.modularity_per_affinity();
                let latent = choices * density * matrix.modularity_per_affinity();
                nodes.iter().for_each(|&node| owners[node as usize].push(sites.len()));
                sites.push(Site {
                    nodes: nodes.clone(),
                    frozen,
                    options,
                    record: Record::new(beta, latent),
                });
            }
            nodes.iter().for_each(|&node| is_frozen[node as usize] = true);
            free -= choices;
        }
    }
    sites
}

fn is_known(nodes: &[u32], sites: &[Site], owners: &[Vec<usize>]) -> bool {
    let mut earlier: Vec<usize> =
        nodes.iter().flat_map(|&node| &owners[node as usize]).copied().collect();
    earlier.sort_unstable();
    earlier.chunk_by(usize::eq).any(|shared| {
        shared.len() as f64 >= SAME * nodes.len().max(sites[shared[0]].nodes.len()) as f64
    })
}

/// How to regrow each site, at the temperature where it is thought to melt.
pub(super) fn cores(matrix: &ModularityMatrix, sites: &[Site]) -> Vec<Core> {
    sites.par_iter().map(|site| site.core(matrix)).collect()
}

impl Site {
    fn core(&self, matrix: &ModularityMatrix) -> Core {
        let coupling = self.record.beta * matrix.modularity_per_affinity();
        let nodes = self.with_fringe(matrix, coupling);
        let places: HashMap<usize, usize, foldhash::fast::FixedState> =
            nodes.iter().copied().zip(0..).collect();
        let inner = matrix.submatrix(&nodes, |node| places.get(&node).copied());
        let field = Field { matrix: &inner, coupling, options: self.options };
        let odds = field.log_odds(self.nodes.len());

        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
        let (mut supports, mut is_later) = (vec![0.0; nodes.len()], vec![false; nodes.len()]);
        let mut later_total = Total::default();
        for (support, &node) in supports.iter_mut().zip(&order).rev() {
            let later = inner.links.row(node).filter(|&(j, _)| is_later[j]);
            let drawn: f64 =
                later.map(|(j, weight)| field.message(odds[j], odds[node], weight)).sum();
            let affinity = inner.null.pull(node).affinity(drawn / coupling, later_total.volume());
            *support = (affinity * matrix.modularity_per_affinity()) as f32;
            later_total.add(inner.null.volume(node), chance(odds[node]));
            is_later[node] = true;
        }
        Core {
            nodes: order.iter().map(|&node| nodes[node] as u32).collect(),
            supports,
            firm: odds.iter().filter(|&&odds| odds > 0.0).count().max(self.nodes.len().div_ceil(2)),
        }
    }

    /// Its own nodes, and then the free neighbours that would often join them.
    fn with_fringe(&self, matrix: &ModularityMatrix, coupling: f64) -> Vec<usize> {
        let mut nodes: Vec<usize> = self.nodes.iter().map(|&node| node as usize).collect();
        let total: Total = nodes.iter().map(|&node| matrix.null.volume(node)).sum();
        let mut links: Vec<(usize, f64)> =
            nodes.iter().flat_map(|&i| matrix.links.row(i)).collect();
        links.extend(self.nodes.iter().chain(&self.frozen).map(|&node| (node as usize, f64::MIN)));
        links.sort_by_key(|link| link.0);
        let least = (LEAST_MEMBERSHIP * self.options).ln().max(0.5);
        for links in links.chunk_by(|a, b| a.0 == b.0) {
            let (node, weight) = (links[0].0, links.iter().map(|link| link.1).sum());
            if coupling * matrix.null.pull(node).affinity(weight, total.volume()) > least {
                nodes.push(node);
            }
        }
        nodes
    }
}

/// The mean field of a frozen core, whose nodes either join it or choose freely.
struct Field<'a> {
    matrix: &'a ModularityMatrix,
    /// β for each unit of affinity.
    coupling: f64,
    options: f64,
}

impl Field<'_> {
    /// The log odds on each node's being in the core, of which the first `members` are the seed.
    fn log_odds(&self, members: usize) -> Vec<f64> {
        let (matrix, entropy) = (self.matrix, self.options.ln());
        let start = |node: usize| if node < members { entropy } else { -entropy };
        let mut odds: Vec<f64> = (0..matrix.node_count()).map(start).collect();
        for _ in 0..BELIEF_PASSES {
            let chances: Vec<f64> = odds.iter().map(|&odds| chance(odds)).collect();
            let total = matrix.null.weighted_volume(&chances);
            for node in 0..odds.len() {
                let links = matrix.links.row(node);
                let drawn: f64 = links.map(|(j, w)| self.message(odds[j], odds[node], w)).sum();
                let own = chances[node] * matrix.null.entry(node, node);
                let expected = matrix.null.pull(node).expected(total.volume()) - own;
                odds[node] = drawn - self.coupling * expected - entropy;
            }
        }
        odds
    }

    /// What a neighbour adds to a node's log odds. Its own odds count without the part that it owes
    /// to that node, since a leaf follows its neighbour anywhere, and so holds it nowhere.
    fn message(&self, neighbour: f64, own: f64, weight: f64) -> f64 {
        let bond = (self.coupling * weight).clamp(-30.0, 30.0).exp_m1();
        let independent = chance(neighbour - (chance(own) * bond).ln_1p());
        ((1.0 + independent * bond) / (1.0 + (1.0 - independent) * bond / self.options)).ln()
    }
}

fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
