//! A start that may leave nodes out, and optimising around groups that are fixed.

use std::hash::Hash;

use super::coarsen::Coarse;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

pub(super) struct Start {
    /// The given groups, and every other node alone.
    pub(super) partition: Partition,
    /// The numbers of the given groups.
    given: Vec<usize>,
}

impl Start {
    pub(super) fn new<L: Hash + Eq>(labels: impl IntoIterator<Item = Option<L>>) -> Self {
        let keys: Vec<Result<L, usize>> =
            labels.into_iter().enumerate().map(|(node, label)| label.ok_or(node)).collect();
        let partition = Partition::from_labels(&keys);
        let mut is_given = vec![false; partition.community_count()];
        partition.labels().iter().zip(&keys).for_each(|(&it, key)| is_given[it] = key.is_ok());
        Self { given: (0..is_given.len()).filter(|&it| is_given[it]).collect(), partition }
    }

    /// A matrix in which each given group is one node, and no gain can bring two of them together.
    /// A partition that keeps them apart has the Q of the one that it stands for, less a constant.
    pub(super) fn pinned(&self, matrix: &ModularityMatrix) -> Coarse {
        let mut coarse = Coarse::of(matrix, &self.partition);
        let ModularityMatrix { links, null, .. } = &coarse.matrix;
        let attraction = if null.attracts() { null.extent() } else { 0.0 };
        let most_gain = links.strengths().iter().sum::<f64>() + attraction;
        coarse.matrix = coarse.matrix.repelling(&self.given, 2.0 * most_gain);
        coarse
    }
}
