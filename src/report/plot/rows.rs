//! Which nodes a matrix shows, when they are too many.

use std::cmp::Reverse;

use crate::graph::Graph;
use crate::partition::Partition;

/// More blocks than this would be too small to see.
pub(crate) const MOST_BLOCKS: usize = 50;
/// No block has fewer rows than this, unless it has fewer nodes.
const FEWEST_ROWS: usize = 3;

/// The nodes of `order`, or at most `most` of them from the largest `blocks`. Half of a block's
/// rows are its hubs, which readers look for. The rest are evenly spaced, to show what is typical.
pub(crate) fn choose_rows(
    graph: &Graph,
    order: &[usize],
    blocks: &Partition,
    most: usize,
) -> Vec<usize> {
    if order.len() <= most {
        return order.to_vec();
    }
    let mut members = vec![Vec::new(); blocks.community_count()];
    order.iter().for_each(|&node| members[blocks.labels()[node]].push(node));
    members.retain(|block| !block.is_empty());
    members.sort_by_key(|block| Reverse(block.len()));
    members.truncate(MOST_BLOCKS);
    let nodes: usize = members.iter().map(Vec::len).sum();
    let spare = most - FEWEST_ROWS * members.len();

    let (degrees, mut is_shown) = (graph.degrees(), vec![false; graph.node_count()]);
    for mut block in members {
        let rows = (FEWEST_ROWS + spare * block.len() / nodes).min(block.len());
        let mut hubs = block.clone();
        hubs.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
        hubs[..rows.div_ceil(2)].iter().for_each(|&hub| is_shown[hub] = true);
        block.retain(|&node| !is_shown[node]);
        (0..rows / 2).for_each(|row| is_shown[block[row * block.len() / (rows / 2)]] = true);
    }
    order.iter().copied().filter(|&node| is_shown[node]).collect()
}
