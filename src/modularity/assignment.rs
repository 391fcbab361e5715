//! A partition under change, for everything that moves nodes one at a time.

use super::matrix::ModularityMatrix;
use super::volume::{Volume, Volumes};

/// The community of each node, and the size and volume of each community.
///
/// Labels run from 0 to n, so one is always vacant. Every change takes O(1).
#[derive(Clone, Debug, Default)]
pub(crate) struct Assignment {
    labels: Vec<u32>,
    sizes: Vec<u32>,
    volumes: Volumes,
    /// All labels, with the `count` that are in use first.
    order: Vec<u32>,
    /// The inverse of `order`.
    positions: Vec<u32>,
    count: usize,
}

impl Assignment {
    /// Starts from `labels`, one for each node and none above n.
    pub(crate) fn new(matrix: &ModularityMatrix, labels: impl IntoIterator<Item = u32>) -> Self {
        let mut assignment = Self::default();
        assignment.reset(matrix, labels);
        assignment
    }

    /// Like [`new`](Self::new), but keeps the memory.
    pub(crate) fn reset(
        &mut self,
        matrix: &ModularityMatrix,
        labels: impl IntoIterator<Item = u32>,
    ) {
        let slots = matrix.node_count() + 1;
        refill(&mut self.labels, labels);
        refill(&mut self.sizes, std::iter::repeat_n(0, slots));
        self.volumes.reset(matrix.null.volumes(), slots);
        refill(&mut self.order, 0..slots as u32);
        refill(&mut self.positions, 0..slots as u32);
        self.count = 0;
        (0..slots - 1).for_each(|node| self.join(matrix, node, self.labels[node]));
    }

    #[inline]
    pub(crate) fn labels(&self) -> &[u32] {
        &self.labels
    }

    #[inline]
    pub(crate) fn size(&self, community: u32) -> u32 {
        self.sizes[community as usize]
    }

    #[inline(always)]
    pub(crate) fn volume(&self, community: u32) -> Volume<'_> {
        self.volumes.get(community as usize)
    }

    /// The labels that are in use, in no particular order.
    #[inline]
    pub(crate) fn communities(&self) -> &[u32] {
        &self.order[..self.count]
    }

    /// A label that is not in use.
    #[inline]
    pub(crate) fn vacant(&self) -> u32 {
        self.order[self.count]
    }

    /// Takes `node` out of its community, and returns that. Its label is stale until it joins one.
    #[inline]
    pub(crate) fn leave(&mut self, matrix: &ModularityMatrix, node: usize) -> u32 {
        let community = self.labels[node];
        let slot = community as usize;
        self.sizes[slot] -= 1;
        self.volumes.add(slot, matrix.null.volume(node), -1.0);
        if self.sizes[slot] == 0 {
            // Rounding must not leave an empty community with a volume.
            self.volumes.clear(slot);
            self.count -= 1;
            self.swap_to_boundary(community);
        }
        community
    }

    /// Puts a node that has left its community into another, or into a vacant label.
    #[inline]
    pub(crate) fn join(&mut self, matrix: &ModularityMatrix, node: usize, community: u32) {
        let slot = community as usize;
        if self.sizes[slot] == 0 {
            self.swap_to_boundary(community);
            self.count += 1;
        }
        self.labels[node] = community;
        self.sizes[slot] += 1;
        self.volumes.add(slot, matrix.null.volume(node), 1.0);
    }

    #[inline]
    pub(crate) fn relocate(&mut self, matrix: &ModularityMatrix, node: usize, community: u32) {
        self.leave(matrix, node);
        self.join(matrix, node, community);
    }

    #[inline]
    fn swap_to_boundary(&mut self, community: u32) {
        let other = self.order[self.count];
        self.order.swap(self.positions[community as usize] as usize, self.count);
        self.positions.swap(community as usize, other as usize);
    }
}

fn refill<T>(vector: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    vector.clear();
    vector.extend(items);
}
