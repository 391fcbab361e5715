//! What is known about the distribution before any sampling.

use super::lanes::{Blocks, Couplings};
use super::math::{lerp, log_bell};
use super::strategy::Strategy;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// The matrix in the forms that the moves need, and the best partition so far.
pub(super) struct Target {
    /// The user's matrix, with the nodes of each good community next to each other in memory.
    /// Everything in the sampler goes by this order.
    pub(super) matrix: ModularityMatrix,
    /// Where each of the user's nodes is in it.
    pub(super) places: Vec<u32>,
    pub(super) couplings: Couplings,
    pub(super) strategy: Strategy,
    /// The sets of blocks whose clusters move, in turn.
    pub(super) blocks: Vec<Blocks>,
    pub(super) best: ScoredPartition,
    /// The logarithm of the number of partitions.
    pub(super) log_count: f64,
    /// The mean and standard deviation of Q over all partitions.
    pub(super) random_mean: f64,
    pub(super) random_deviation: f64,
}

impl Target {
    /// `best` is a partition of the user's `matrix`.
    pub(super) fn new(matrix: &ModularityMatrix, strategy: Strategy, best: &ScoredPartition) -> Self {
        let (nodes, order) = (matrix.node_count(), best.partition.communities().concat());
        let mut places = vec![0; nodes];
        (0..).zip(&order).for_each(|(place, &node)| places[node] = place);
        let matrix = matrix.submatrix(&order, |node| Some(places[node] as usize));
        let (couplings, log_count) = (Couplings::new(&matrix), log_bell(nodes));
        // The chance that two given nodes share a community.
        let together = (log_bell(nodes - 1) - log_count).exp();
        let [apart, whole] =
            [Partition::singletons, Partition::whole].map(|p| matrix.score(&p(nodes)));
        let squared_gains = matrix.pair_squares(matrix.modularity_per_affinity().recip());
        let deviation = (together * (1.0 - together) * squared_gains).sqrt();
        Self {
            best: matrix.scored(reordered(&places, &best.partition)),
            random_deviation: deviation.max(couplings.unit * 1e-7),
            random_mean: lerp(apart, whole, together),
            blocks: Vec::new(),
            matrix,
            places,
            couplings,
            strategy,
            log_count,
        }
    }

    /// A partition of the user's nodes, in the sampler's order.
    pub(super) fn reordered(&self, partition: &Partition) -> Partition {
        reordered(&self.places, partition)
    }

    /// A partition in the sampler's order, of the user's nodes.
    pub(super) fn restored(&self, partition: &Partition) -> Partition {
        let labels = partition.labels();
        Partition::from_indices(self.places.iter().map(|&place| labels[place as usize] as u32))
    }

    /// The distance in Q from random partitions to the best, which is the scale of all tolerances.
    pub(super) fn range(&self) -> f64 {
        (self.best.modularity - self.random_mean).max(self.random_deviation)
    }
}

fn reordered(places: &[u32], partition: &Partition) -> Partition {
    let mut labels = vec![0; places.len()];
    places.iter().zip(partition.indices()).for_each(|(&at, label)| labels[at as usize] = label);
    Partition::from_indices(labels)
}
