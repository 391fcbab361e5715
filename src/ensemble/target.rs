//! What is known about the distribution before any sampling.

use super::inert::Inert;
use super::lanes::{Blocks, Couplings};
use super::math::{lerp, log_bell, melt_communities};
use super::strategy::Strategy;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// The standard error of ⟨Q⟩ to reach, for a range of Q between ½ and 1. It scales with others.
const TOLERANCE: f64 = 0.001;
/// The lowest temperature, as a share of the kernel's unit. Below it, Q is lost in rounding.
pub(super) const COLDEST: f64 = 1e-12;
/// The place of a node that is summed out.
pub(super) const ABSENT: u32 = u32::MAX;

/// The nodes that replicas hold, and their matrix, which gives each partition its whole Q.
pub(super) struct Part {
    pub(super) matrix: ModularityMatrix,
    nodes: Vec<usize>,
}

pub(super) fn sampled_part(whole: &ModularityMatrix, strategy: Strategy) -> Part {
    let pays = |(nodes, _): &(Vec<usize>, _)| {
        strategy.moves_collectively && whole.node_count() - nodes.len() >= Inert::FEWEST
    };
    let all = || ((0..whole.node_count()).collect(), whole.clone());
    let (nodes, matrix) = whole.active_part().filter(pays).unwrap_or_else(all);
    Part { matrix, nodes }
}

/// The matrix in the forms that the moves need, and the best partition so far.
pub(super) struct Target {
    /// The sampled part, with the nodes of each good community next to each other in memory.
    /// Everything in the sampler goes by this order.
    pub(super) matrix: ModularityMatrix,
    /// Where each of the user's nodes is in it, unless it is [`ABSENT`].
    pub(super) places: Vec<u32>,
    pub(super) inert: Inert,
    pub(super) couplings: Couplings,
    pub(super) strategy: Strategy,
    /// The sets of blocks whose clusters move, in turn.
    pub(super) blocks: Vec<Blocks>,
    pub(super) best: ScoredPartition,
    /// The logarithm of the number of partitions.
    pub(super) log_count: f64,
    /// The part of it that freezing can take away. The rest is that of inert nodes.
    pub(super) entropy: f64,
    /// The mean and standard deviation of Q over all partitions.
    pub(super) random_mean: f64,
    pub(super) random_deviation: f64,
}

impl Target {
    /// For a `part` of a graph with so many `nodes`, and some `optima` of it, of which the first is
    /// the best. They are put in the sampler's order.
    pub(super) fn new(
        part: Part,
        nodes: usize,
        strategy: Strategy,
        optima: &mut [ScoredPartition],
    ) -> Self {
        let size = part.nodes.len();
        let singletons = part.matrix.scored(Partition::singletons(size));
        let mut order = optima.first().unwrap_or(&singletons).partition.communities().concat();
        order.sort_by_key(|&node| part.matrix.null.leading_square(node));
        let mut places = vec![ABSENT; nodes];
        (0..).zip(&order).for_each(|(place, &at)| places[part.nodes[at]] = place);
        let matrix = part.matrix.submatrix(&order, |at| Some(places[part.nodes[at]] as usize));
        for optimum in &mut *optima {
            let labels = order.iter().map(|&at| optimum.partition.labels()[at] as u32);
            *optimum = matrix.scored(Partition::from_indices(labels));
        }

        let (couplings, log_count) = (Couplings::new(&matrix), log_bell(nodes));
        // The chance that two given nodes share a community.
        let together = (log_bell(nodes - 1) - log_count).exp();
        let squared_gains = matrix.pair_squares(matrix.modularity_per_affinity().recip());
        let deviation = (together * (1.0 - together) * squared_gains).sqrt();
        let active = (0..size).filter(|&node| !matrix.is_inert(node)).count();
        let whole = matrix.score(&Partition::whole(size));
        Self {
            random_deviation: deviation.max(couplings.unit * 1e-7),
            random_mean: lerp(singletons.modularity, whole, together),
            best: optima.first().cloned().unwrap_or(singletons),
            entropy: log_count - log_bell(nodes + 1 - active),
            inert: Inert(nodes - size),
            blocks: Vec::new(),
            matrix,
            places,
            couplings,
            strategy,
            log_count,
        }
    }

    /// A partition of the user's nodes, in which those that are summed out are alone.
    pub(super) fn restored(&self, partition: &Partition) -> Partition {
        let label = |(node, &place): (usize, &u32)| match place {
            ABSENT => partition.community_count() + node,
            _ => partition.labels()[place as usize],
        };
        Partition::from_indices(self.places.iter().enumerate().map(|at| label(at) as u32))
    }

    /// The communities that a node has to choose from, if so many of the sampled ones are free.
    pub(super) fn options(&self, free: f64) -> f64 {
        1.0 + melt_communities(free + self.inert.0 as f64)
    }

    /// The standard error of ⟨Q⟩ that counts as converged.
    pub(super) fn tolerance(&self) -> f64 {
        TOLERANCE * (2.0 * self.range()).min(1.0).max(self.range())
    }

    /// The distance in Q from random partitions to the best, which is the scale of all tolerances.
    pub(super) fn range(&self) -> f64 {
        (self.best.modularity - self.random_mean).max(self.random_deviation)
    }
}
