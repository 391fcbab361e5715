//! What is known about the distribution before any sampling.

use super::lanes::Couplings;
use super::math::{lerp, log_bell};
use super::moves::{Community, Sets, bindings};
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// Which moves the sampler makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moves {
    /// Everything that helps: moves along links, merge–split, regrowth of communities,
    /// thermostats at sharp transitions, cold starts and reweighting.
    #[default]
    All,
    /// The algorithm as Massen & Doye published it: a random node goes to a uniformly random
    /// community, every replica starts from singletons, and each temperature has a plain average.
    /// At sharp transitions it is wrong, and cannot tell.
    Paper,
}

/// The matrix in the forms that the moves need, and the best partition so far.
pub(super) struct Target<'a> {
    pub(super) matrix: &'a ModularityMatrix,
    pub(super) couplings: Couplings,
    pub(super) moves: Moves,
    pub(super) sets: Sets,
    pub(super) best: ScoredPartition,
    /// For each node, the first node of its community in `best`.
    pub(super) leaders: Vec<u32>,
    /// The logarithm of the number of partitions.
    pub(super) log_count: f64,
    /// What Q loses when a typical node leaves its community in `best`.
    pub(super) binding: f64,
    /// Running scores that differ by less than this may differ by rounding alone.
    pub(super) rounding: f64,
    /// The mean and standard deviation of Q over all partitions.
    pub(super) random_mean: f64,
    pub(super) random_deviation: f64,
}

impl<'a> Target<'a> {
    pub(super) fn new(matrix: &'a ModularityMatrix, moves: Moves, best: ScoredPartition) -> Self {
        let (nodes, couplings) = (matrix.node_count(), Couplings::new(matrix));
        let log_count = log_bell(nodes);
        // The chance that two given nodes share a community.
        let together = (log_bell(nodes - 1) - log_count).exp();
        let [apart, whole] =
            [Partition::singletons, Partition::whole].map(|p| matrix.score(&p(nodes)));
        // On a small graph, a replica makes hundreds of large moves between two recomputations.
        let strengths = (0..nodes).map(|node| matrix.links.row(node).strength());
        let rounding =
            1e-7 * couplings.unit + 1e-5 * typical(strengths) * matrix.modularity_per_affinity();
        let mut target = Self {
            matrix,
            random_deviation: (together * (1.0 - together) * squared_gains(matrix))
                .sqrt()
                .max(couplings.unit * 1e-7),
            couplings,
            moves,
            sets: Sets::default(),
            leaders: Vec::new(),
            best: best.clone(),
            log_count,
            binding: 0.0,
            rounding,
            random_mean: apart + together * (whole - apart),
        };
        target.set_best(best);
        target
    }

    pub(super) fn set_best(&mut self, best: ScoredPartition) {
        let communities = best.partition.communities();
        let leader = |&label: &usize| communities[label][0] as u32;
        self.leaders = best.partition.labels().iter().map(leader).collect();
        let bindings = bindings(self.matrix, &best.partition);
        self.sets.follow(self.matrix, Community::all(communities, &bindings));
        self.binding = typical(bindings);
        self.best = best;
    }

    /// The distance in Q from random partitions to the best, which is the scale of all tolerances.
    pub(super) fn range(&self) -> f64 {
        (self.best.modularity - self.random_mean).max(self.random_deviation)
    }
}

/// The mean of the positive values, each weighted by itself.
fn typical(values: impl IntoIterator<Item = f64>) -> f64 {
    let positive = values.into_iter().filter(|&value| value > 0.0);
    let add = |(mean, total): (f64, f64), value: f64| {
        (lerp(mean, value, value / (total + value)), total + value)
    };
    positive.fold((0.0, 0.0), add).0
}

/// The sum over all pairs of the squared change in Q when the two are joined.
fn squared_gains(matrix: &ModularityMatrix) -> f64 {
    matrix.pair_squares(matrix.modularity_per_affinity().recip())
}
