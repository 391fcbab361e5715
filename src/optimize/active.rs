//! Optimising without the nodes on which Q does not depend.

use super::{Effort, maximise};
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// Like [`maximise`], but if most nodes are inert, they cost next to nothing.
pub(crate) fn maximise_active(
    matrix: &ModularityMatrix,
    effort: Effort,
    seed: u64,
    monitor: &Monitor,
) -> ScoredPartition {
    let Some((active, part)) = matrix.active_part() else {
        return maximise(matrix, effort, None, seed, monitor);
    };
    let found = maximise(&part, effort, None, seed, monitor).partition;
    let mut labels: Vec<u32> = (0..matrix.node_count() as u32).collect();
    for (&node, &label) in active.iter().zip(found.labels()) {
        labels[node] = active[label] as u32;
    }
    matrix.scored(Partition::from_indices(labels))
}
