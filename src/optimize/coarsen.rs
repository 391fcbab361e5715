//! Clusters of nodes, and the coarse matrices whose nodes they are.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::choice::Choice;
use super::order::fetch;
use crate::graph::Links;
use crate::modularity::{ModularityMatrix, Tally};
use crate::partition::Partition;

/// Sorts `nodes` stably by a key below `keys`. Also returns where each key starts, and the end.
pub(super) fn group(
    nodes: impl ExactSizeIterator<Item = u32> + Clone,
    keys: usize,
    key: impl Fn(u32) -> usize,
) -> (Vec<u32>, Vec<u32>) {
    // Shifted by one, so that filling the groups turns their starts into their ends.
    let mut starts = vec![0_u32; keys + 2];
    nodes.clone().for_each(|node| starts[key(node) + 2] += 1);
    (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut sorted = vec![0; nodes.len()];
    for node in nodes {
        let at = &mut starts[key(node) + 1];
        sorted[*at as usize] = node;
        *at += 1;
    }
    starts.pop();
    (sorted, starts)
}

/// Small connected clusters inside the communities, as in the Leiden algorithm: each node that is
/// still alone joins the cluster of its own community that suits it best.
pub(super) fn clusters_within(
    matrix: &ModularityMatrix,
    labels: &[u32],
    order: &[u32],
    tally: &mut Tally,
) -> Vec<u32> {
    let gather = if matrix.is_simple() { gather::<true> } else { gather::<false> };
    gather(matrix, labels, order, tally)
}

fn gather<const SIMPLE: bool>(
    matrix: &ModularityMatrix,
    labels: &[u32],
    order: &[u32],
    tally: &mut Tally,
) -> Vec<u32> {
    let total = matrix.null.total();
    // A node's community and its cluster lie side by side, because they are read together.
    let mut places: Vec<(u32, u32)> = labels.iter().copied().zip(0..).collect();
    let mut volumes = matrix.null.volumes().clone();
    let mut alone = vec![true; labels.len()];
    for position in 0..order.len() {
        let node = fetch(matrix, order, position);
        if !alone[node] {
            continue;
        }
        // Links that leave the community go to the node's own cluster, and are dropped there.
        let (home, own) = places[node];
        tally.add_links(&matrix.links, node, |neighbour| {
            let (community, cluster) = places[neighbour];
            select_unpredictable(community == home, cluster, own)
        });
        tally.take(own);
        let mut choice =
            Choice::new(own, 0.0, matrix.null.wary_pull::<SIMPLE>(node, 1.0), total.volume());
        tally.drain(|cluster, links| choice.offer(cluster, links, volumes.get(cluster as usize)));
        places[node].1 = choice.community;
        volumes.clear(node);
        volumes.add(choice.community as usize, matrix.null.volume(node), 1.0);
        alone[choice.community as usize] = false;
    }
    places.iter().map(|&(_, cluster)| cluster).collect()
}

/// A matrix whose nodes are clusters of a finer one. Every partition of them keeps its Q.
pub(crate) struct Coarse {
    pub(crate) matrix: ModularityMatrix,
    /// The cluster of each fine node.
    clusters: Vec<u32>,
}

impl Coarse {
    /// Contracts `clusters`, which are numbered from 0 to below `count`.
    pub(crate) fn new(
        fine: &ModularityMatrix,
        clusters: Vec<u32>,
        count: usize,
        tally: &mut Tally,
    ) -> Self {
        let nodes = 0..clusters.len() as u32;
        let (members, starts) = group(nodes, count, |node| clusters[node as usize] as usize);
        // Room that is never written takes no memory.
        let room = (2 * fine.links.pair_count()).min(count.saturating_mul(count));
        let (mut neighbours, mut weights) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut offsets = vec![0; count + 1];
        let mut diagonal = vec![0.0; count];
        for cluster in 0..count {
            for position in starts[cluster]..starts[cluster + 1] {
                let node = fetch(fine, &members, position as usize);
                tally.add_links(&fine.links, node, |neighbour| clusters[neighbour]);
                diagonal[cluster] += fine.diagonal[node];
            }
            diagonal[cluster] += tally.weight(cluster as u32);
            tally.drain(|other, weight| {
                if other as usize != cluster {
                    neighbours.push(other);
                    weights.push(weight);
                }
            });
            offsets[cluster + 1] = neighbours.len();
        }
        let links = Arc::new(Links::from_rows(offsets, neighbours, weights));
        let null = fine.null.coarsened(&clusters, count);
        let matrix = ModularityMatrix { links, diagonal, null, norm: fine.norm };
        Self { matrix, clusters }
    }

    /// Contracts the communities of a partition.
    pub(super) fn of(fine: &ModularityMatrix, partition: &Partition) -> Self {
        let count = partition.community_count();
        Self::new(fine, partition.indices().collect(), count, &mut Tally::new(count))
    }

    /// The partition of the fine nodes that one of the clusters stands for.
    pub(super) fn expand(&self, unions: &Partition) -> Partition {
        Partition::from_indices(self.clusters.iter().map(|&it| unions.labels()[it as usize] as u32))
    }

    /// The labels of the clusters, given fine labels that split none of them.
    pub(super) fn lift(&self, fine_labels: &[u32]) -> Vec<u32> {
        let mut labels = vec![0; self.matrix.node_count()];
        let pairs = self.clusters.iter().zip(fine_labels);
        pairs.for_each(|(&cluster, &label)| labels[cluster as usize] = label);
        labels
    }

    /// Gives each fine node the label of its cluster.
    pub(super) fn lower(&self, labels: &[u32], fine_labels: &mut [u32]) {
        let pairs = self.clusters.iter().zip(fine_labels);
        pairs.for_each(|(&cluster, label)| *label = labels[cluster as usize]);
    }
}
