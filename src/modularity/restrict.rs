//! What splitting a set of nodes needs from the matrix: submatrices, row sums and gains.

use std::sync::Arc;

use super::matrix::ModularityMatrix;
use super::volume::Total;

/// A gain below this share of the weight that is expected across the cut is rounding noise.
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

    /// The entries of M·1, without the diagonal of A + W.
    pub(crate) fn affinities_to_all(&self) -> impl Iterator<Item = f64> + '_ {
        let total = self.null.total();
        (0..self.node_count()).map(move |node| {
            self.null.pull(node).affinity(self.weight_to(node, |_| true), total.volume())
        })
    }

    /// The entries of M·1.
    pub(crate) fn row_sums(&self) -> impl Iterator<Item = f64> + '_ {
        self.affinities_to_all().zip(&self.diagonal).map(|(affinity, own)| own + affinity)
    }

    /// Q with all nodes in one community.
    pub(crate) fn whole_modularity(&self) -> f64 {
        self.row_sums().sum::<f64>() / self.norm
    }

    /// The change in Q from dividing the nodes into sides, which are numbered below `count`.
    pub(crate) fn split_gain(&self, sides: &[u32], count: usize) -> f64 {
        let mut to_earlier = vec![0.0; count];
        for (node, &side) in sides.iter().enumerate().filter(|&(_, &side)| side > 0) {
            to_earlier[side as usize] += self.weight_to(node, |j| sides[j] < side);
        }
        let volumes = self.null.community_volumes(sides.iter().map(|&side| side as usize), count);
        let (mut gain, mut cut, mut earlier) = (0.0, 0.0, Total::default());
        for (links, volume) in to_earlier.into_iter().zip(volumes.iter()) {
            gain -= self.null.pull_of(volume).affinity(links, earlier.volume());
            cut += self.null.pull_of(volume).bound(earlier.volume());
            earlier.add(volume, 1.0);
        }
        if gain.abs() > NEGLIGIBLE_GAIN * cut { gain * self.modularity_per_affinity() } else { 0.0 }
    }
}
