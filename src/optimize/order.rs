//! The order in which nodes are visited.

use rand::seq::SliceRandom;

use super::coarsen::group;
use crate::modularity::ModularityMatrix;
use crate::random::Random;

/// Nodes are shuffled within blocks of this many, whose rows stay in the cache together.
const BLOCK: usize = 4096;
/// Each degree below 16 is a class, and from there each doubling.
const DEGREE_CLASSES: usize = 12 + u32::BITS as usize;
/// Rows are fetched this many at a time, if there are more pairs than fit in the cache.
const BATCH: usize = 32;
const CACHED_PAIRS: usize = 50_000;

/// All nodes in a random order.
pub(super) fn shuffled(matrix: &ModularityMatrix, random: &mut Random) -> Vec<u32> {
    let mut order: Vec<u32> = (0..matrix.node_count() as u32).collect();
    order.chunks_mut(BLOCK).for_each(|block| block.shuffle(random));
    order
}

/// All nodes by rising degree, and otherwise at random. A hub then chooses among groups that its
/// neighbours have formed, instead of tying unrelated ones together.
pub(super) fn hubs_last(matrix: &ModularityMatrix, random: &mut Random) -> Vec<u32> {
    let class = |node: u32| match matrix.links.span(node as usize).len() {
        degree @ ..16 => degree,
        degree => 12 + degree.ilog2() as usize,
    };
    group(shuffled(matrix, random).iter().copied(), DEGREE_CLASSES, class).0
}

/// The node at `position`. Every so often this first touches the rows of the next nodes, so that
/// their cache misses overlap instead of following one another.
#[inline]
pub(super) fn fetch(matrix: &ModularityMatrix, nodes: &[u32], position: usize) -> usize {
    if position.is_multiple_of(BATCH) && matrix.links.pair_count() > CACHED_PAIRS {
        touch(matrix, &nodes[position..nodes.len().min(position + BATCH)]);
    }
    nodes[position] as usize
}

fn touch(matrix: &ModularityMatrix, nodes: &[u32]) {
    for node in nodes.iter().map(|&node| node as usize) {
        let row = matrix.links.row(node);
        std::hint::black_box((row.neighbours.first().copied(), row.neighbours.last().copied()));
        std::hint::black_box((row.weights.first().copied(), row.weights.last().copied()));
        std::hint::black_box(matrix.null.volume(node).size());
    }
}
