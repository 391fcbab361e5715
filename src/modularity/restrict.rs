//! What splitting a set of nodes needs from the matrix: submatrices, row sums and gains.

use std::sync::Arc;

use super::matrix::ModularityMatrix;
use super::null::Volume;

/// A gain below this share of the weight that it cuts is rounding noise.
const NEGLIGIBLE_GAIN: f64 = 1e-12;

impl ModularityMatrix {
    /// The principal submatrix on `nodes`. `position` gives a node's place in that list, if it has
    /// one. The norm is kept, so its gains are those of the whole matrix.
    pub(crate) fn submatrix(
        &self,
        nodes: &[usize],
        position: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let diagonal = nodes.iter().map(|&node| self.diagonal[node]).collect();
        let links = Arc::new(self.links.restrict(nodes, position));
        Self { links, diagonal, null: self.null.restricted(nodes), norm: self.norm }
    }

    /// If at least half of the nodes are [inert](Self::is_inert) and some are not: those others, and
    /// a matrix on them in which each partition keeps its whole Q.
    pub(crate) fn active_part(&self) -> Option<(Vec<usize>, Self)> {
        let (inert, active): (Vec<usize>, Vec<usize>) =
            (0..self.node_count()).partition(|&node| self.is_inert(node));
        (inert.len() >= active.len() && !active.is_empty()).then(|| {
            let mut part = self.submatrix(&active, |node| active.binary_search(&node).ok());
            part.diagonal[0] += inert.iter().map(|&node| self.diagonal[node]).sum::<f64>();
            (active, part)
        })
    }

    /// The weight from each node to all others.
    pub(crate) fn strengths(&self) -> impl Iterator<Item = f64> + '_ {
        (0..self.node_count()).map(|node| self.weight_to(node, |_| true))
    }

    /// The entries of M·1.
    pub(crate) fn row_sums(&self) -> impl Iterator<Item = f64> + '_ {
        let volume = self.null.total();
        self.strengths().enumerate().map(move |(node, strength)| {
            self.diagonal[node] + self.null.pull(node).affinity(strength, volume)
        })
    }

    /// Q with all nodes in one community.
    pub(crate) fn whole_modularity(&self) -> f64 {
        self.row_sums().sum::<f64>() / self.norm
    }

    /// The change in Q from dividing the nodes into sides, which are numbered below `count`.
    pub(crate) fn split_gain(&self, sides: &[u32], count: usize) -> f64 {
        // Each side's weight to the earlier ones, and its volume.
        let mut totals = vec![(0.0, Volume::default()); count];
        for (node, &side) in sides.iter().enumerate() {
            let (links, volume) = &mut totals[side as usize];
            *volume += self.null.volume(node);
            if side > 0 {
                *links += self.weight_to(node, |j| sides[j] < side);
            }
        }
        let (mut gain, mut cut, mut earlier_volume) = (0.0, 0.0, Volume::default());
        for (links, volume) in totals {
            gain -= self.null.pull_of(volume).affinity(links, earlier_volume);
            cut += links;
            earlier_volume += volume;
        }
        if gain.abs() > NEGLIGIBLE_GAIN * cut { gain * self.modularity_per_affinity() } else { 0.0 }
    }
}
