//! Changing the number of communities at little cost in Q. Connected ones stay connected.

use std::collections::VecDeque;

use crate::modularity::{Assignment, ModularityMatrix, Tally};
use crate::optimize::Coarse;
use crate::optimize::choice::Choice;
use crate::partition::Partition;

/// Nodes come to rest within a few passes.
const MOST_PASSES: usize = 16;

/// Gives each community of fewer than `least` nodes to the larger neighbour that suits it best.
/// A component without a larger one becomes one community.
pub(super) fn absorb(matrix: &ModularityMatrix, partition: &Partition, least: usize) -> Partition {
    let coarse = Coarse::of(matrix, partition);
    let (matrix, total) = (&coarse.matrix, coarse.matrix.null.total());
    let mut is_placed: Vec<bool> = partition.sizes().iter().map(|&size| size >= least).collect();
    let mut assignment = Assignment::new(matrix, 0..is_placed.len() as u32);
    let (mut tally, mut is_met) = (Tally::new(is_placed.len()), is_placed.clone());
    let mut queue: VecDeque<usize> = (0..is_met.len()).filter(|&it| is_met[it]).collect();
    while let Some(node) = queue.pop_front() {
        if !is_placed[node] {
            let labels = assignment.labels();
            let placed = matrix.links.row(node).filter(|&(other, _)| is_placed[other]);
            placed.for_each(|(other, weight)| tally.add(labels[other], weight));
            let mut choice =
                Choice::new(labels[node], f64::MIN, matrix.null.pull(node), total.volume());
            tally.drain(|host, links| choice.offer(host, links, assignment.volume(host)));
            assignment.relocate(matrix, node, choice.community);
            is_placed[node] = true;
        }
        let neighbours = matrix.links.row(node).map(|(other, _)| other);
        queue.extend(neighbours.filter(|&other| !std::mem::replace(&mut is_met[other], true)));
    }
    let components = matrix.links.components(|_, _| true);
    let label = |node: usize| match is_placed[node] {
        true => assignment.labels()[node],
        false => is_placed.len() as u32 + components[node],
    };
    coarse.expand(&Partition::from_indices((0..is_placed.len()).map(label)))
}

/// Joins the adjacent pairs that lose least, until `count` communities are left or none are adjacent.
pub(super) fn merge_down(
    matrix: &ModularityMatrix,
    partition: &Partition,
    count: usize,
) -> Partition {
    let (mut matrix, mut merged) = (Coarse::of(matrix, partition).matrix, partition.clone());
    while matrix.node_count() > count && matrix.links.pair_count() > 0 {
        let loss = |(i, j, weight)| (-matrix.link_entry(i, j, weight), i, j);
        let mut pairs: Vec<(f64, usize, usize)> = matrix.links.pairs().map(loss).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Half of what is left at a time, since each merge changes the losses of its neighbours.
        pairs.truncate((matrix.node_count() - count).div_ceil(2));
        let mut hosts: Vec<u32> = (0..matrix.node_count() as u32).collect();
        let mut is_taken = vec![false; hosts.len()];
        for &(_, i, j) in &pairs {
            if !is_taken[i] && !is_taken[j] {
                (hosts[j], is_taken[i], is_taken[j]) = (i as u32, true, true);
            }
        }
        let unions = Partition::from_indices(hosts);
        merged =
            Partition::from_indices(merged.labels().iter().map(|&it| unions.labels()[it] as u32));
        matrix = Coarse::of(&matrix, &unions).matrix;
    }
    merged
}

/// Moves single nodes among the communities, if they all stay connected and keep `least` nodes.
pub(super) fn polish(matrix: &ModularityMatrix, partition: Partition, least: usize) -> Partition {
    let mut assignment = Assignment::new(matrix, partition.indices());
    let (mut tally, total) = (Tally::new(partition.community_count()), matrix.null.total());
    for _ in 0..MOST_PASSES {
        let mut has_moved = false;
        for node in 0..matrix.node_count() {
            let (labels, pull) = (assignment.labels(), matrix.null.pull(node));
            let home = labels[node];
            tally.add_links(&matrix.links, node, |other| labels[other]);
            let staying = pull.affinity_at_home(tally.take(home), assignment.volume(home));
            let mut choice = Choice::new(home, staying, pull, total.volume());
            tally.drain(|host, links| choice.offer(host, links, assignment.volume(host)));
            if choice.community != home && assignment.size(home) as usize > least {
                assignment.relocate(matrix, node, choice.community);
                has_moved = true;
            }
        }
        if !has_moved {
            break;
        }
    }
    let moved = Partition::from_indices(assignment.labels().iter().copied());
    let polished = absorb(matrix, &matrix.connected_parts(&moved), least);
    let is_better = matrix.score(&polished) > matrix.score(&partition);
    if is_better && polished.community_count() == partition.community_count() {
        polished
    } else {
        partition
    }
}
