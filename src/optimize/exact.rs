//! The proven optimum of a tiny graph, by dynamic programming over sets of nodes.

use super::candidate::Candidate;
use super::choice::TIE;
use crate::modularity::{ModularityMatrix, Total};
use crate::partition::Partition;

/// The work grows as 3ⁿ, and is under a millisecond up to here.
const MAX_NODES: usize = 12;

pub(super) fn is_feasible(matrix: &ModularityMatrix) -> bool {
    matrix.node_count() <= MAX_NODES
}

/// The labels of an optimal partition, which is `start` if that is one.
pub(super) fn solve(matrix: &ModularityMatrix, start: Option<&Partition>) -> Vec<u32> {
    let optimum = optimal_labels(matrix);
    let Some(start) = start else { return optimum };
    let mut best = Candidate::new(matrix, start.indices().collect());
    Candidate::new(matrix, optimum).challenge(&mut best);
    best.labels
}

/// Sets of nodes are bit masks.
fn optimal_labels(matrix: &ModularityMatrix) -> Vec<u32> {
    let sets = 1_usize << matrix.node_count();
    // A set as one community: its volume, and its affinity above that of its nodes alone.
    let (mut totals, mut together) = (vec![Total::default(); sets], vec![0.0; sets]);
    // A set divided at its best: the affinity, and the community of its first node.
    let (mut best, mut first_part) = (vec![0.0; sets], vec![0; sets]);
    for set in 1..sets {
        let (node, rest) = (set.trailing_zeros() as usize, set & (set - 1));
        let links = matrix.links.row(node).filter(|(j, _)| rest >> j & 1 == 1).map(|(_, w)| w);
        totals[set] = [totals[rest].volume(), matrix.null.volume(node)].into_iter().sum();
        let [volume, others] = [set, rest].map(|set| totals[set].volume());
        together[set] = together[rest] + matrix.null.pull(node).affinity(links.sum(), others);

        let slack = TIE * matrix.null.pull_of(volume).bound(volume);
        (best[set], first_part[set]) = (best[rest], 1 << node);
        let mut companions = rest;
        while companions != 0 {
            let part = 1 << node | companions;
            let value = together[part] + best[set ^ part];
            if value * (1.0 - TIE) - slack > best[set] {
                (best[set], first_part[set]) = (value, part);
            }
            companions = (companions - 1) & rest;
        }
    }

    let mut labels = vec![0; matrix.node_count()];
    let mut set = sets - 1;
    while set != 0 {
        let part: usize = first_part[set];
        let members = labels.iter_mut().enumerate().filter(|(node, _)| part >> node & 1 == 1);
        members.for_each(|(_, label)| *label = part.trailing_zeros());
        set ^= part;
    }
    labels
}
