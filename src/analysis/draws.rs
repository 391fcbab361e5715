//! Partitions drawn from the ensemble, as partitions of the whole graph.

use crate::ensemble::Ensemble;
use crate::error::Result;
use crate::graph::Pruned;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

/// The labels of all draws at one temperature, unless that leaves fewer than [`FEWEST_DRAWS`].
const MOST_LABELS: usize = 1 << 23;
const FEWEST_DRAWS: usize = 32;
/// Enough to know a frequency to about 0.015.
pub(super) const MOST_DRAWS: usize = 1024;

/// Where a node of the whole graph gets its label from.
#[derive(Clone, Copy, Debug)]
struct Seat {
    /// The sampled node that it is, or hung from.
    host: u32,
    /// Whether no Q depends on the host's place, so that it joins communities at random.
    is_inert: bool,
}

/// Turns samples into partitions of the whole graph: leaves are back, and inert nodes are alone.
#[derive(Clone, Debug)]
pub(super) struct Seating(Vec<Seat>);

impl Seating {
    pub(super) fn new(sampled: &ModularityMatrix, pruned: Option<&Pruned>) -> Self {
        let seat = |host: usize| Seat { host: host as u32, is_inert: sampled.is_inert(host) };
        Self(match pruned {
            Some(pruned) => pruned.hosts().iter().copied().map(seat).collect(),
            None => (0..sampled.node_count()).map(seat).collect(),
        })
    }

    /// Up to `most` equally weighted partitions at this temperature, and at least one.
    pub(super) fn draws(
        &self,
        ensemble: &Ensemble,
        temperature: f64,
        most: usize,
    ) -> Result<Vec<Partition>> {
        let frequencies = ensemble.frequencies(temperature)?;
        let affordable = (MOST_LABELS / self.0.len()).max(FEWEST_DRAWS);
        let count = most.min(affordable).min(frequencies.partitions().len());
        let seat = |labels: &[u32]| {
            Partition::from_indices(self.0.iter().map(|&Seat { host, is_inert }| {
                if is_inert { 2 * host + 1 } else { 2 * labels[host as usize] }
            }))
        };
        Ok(frequencies.thinned(count).map(|draw| seat(&frequencies.labels(draw))).collect())
    }
}

/// The number of pairs among so many nodes.
pub(super) fn pairs(nodes: usize) -> f64 {
    (nodes * nodes.saturating_sub(1) / 2) as f64
}
