//! The matrix in the 32-bit numbers that the lanes work with.

use std::ops::Range;

use crate::modularity::ModularityMatrix;

/// What the shares of a row add up to, and a bound on the sum of the rounded v.
pub(super) const WHOLE: i32 = 1 << 30;

/// Links and volumes as integers, so that their sums are exact in any order and never drift.
///
/// Each row has its own scale, so light nodes keep their precision beside hubs.
pub(crate) struct Couplings {
    pub(super) nodes: Vec<Node>,
    pub(super) entries: Vec<Entry>,
    /// The Q of one unit of the kernel's gains. It keeps them within the range of `f32`.
    pub(crate) unit: f64,
    /// The weight that two units of gain stand for.
    extent: f64,
    /// The most that a node's volume was changed by rounding.
    pub(super) volume_error: f64,
}

pub(super) struct Node {
    pub(super) row: Range<usize>,
    /// The node's v. It is at least 1, so a community is empty exactly if its volume is 0.
    pub(super) volume: u32,
    /// The gain from being with all its neighbours.
    pub(super) strength: f32,
    /// The loss for each unit of volume in its community.
    pub(super) pull: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) neighbour: u32,
    /// The link's share of the row, out of [`WHOLE`].
    pub(super) share: i32,
}

impl Couplings {
    pub(crate) fn new(matrix: &ModularityMatrix) -> Self {
        let strengths = matrix.links.strengths();
        let (sigma, v) = matrix.null.factors();
        let total_volume: f64 = v.iter().sum();
        let extent = strengths.iter().sum::<f64>().max(sigma * total_volume * total_volume);
        // A power of two, so that whole degrees stay exact.
        let volume_unit = (total_volume / f64::from(WHOLE)).log2().ceil().exp2();

        let mut entries = Vec::with_capacity(2 * matrix.links.pair_count());
        let mut convert = |node: usize, strength: f64| {
            let start = entries.len();
            entries.extend(shares(matrix.links.row(node), strength));
            Node {
                row: start..entries.len(),
                volume: ((v[node] / volume_unit).round() as u32).max(1),
                strength: (2.0 * strength / extent) as f32,
                pull: (2.0 * (sigma * v[node]) * volume_unit / extent) as f32,
            }
        };
        let nodes: Vec<Node> =
            strengths.iter().enumerate().map(|(node, &sum)| convert(node, sum)).collect();
        let errors = nodes.iter().zip(v).map(|(node, v)| f64::from(node.volume) - v / volume_unit);
        let volume_error = errors.fold(0.0, |most, error| error.abs().max(most));
        Self { nodes, entries, extent, unit: extent / matrix.norm, volume_error }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, node: usize) -> &[Entry] {
        &self.entries[self.nodes[node].row.clone()]
    }

    /// The kernel's gain from having links of this weight inside a community.
    pub(super) fn gain_of(&self, weight: f64) -> f32 {
        (2.0 * weight / self.extent) as f32
    }
}

/// Links to (neighbour, weight), whose weights add up to `total`, as shares that add up to [`WHOLE`].
pub(super) fn shares(
    links: impl Iterator<Item = (usize, f64)>,
    total: f64,
) -> impl Iterator<Item = Entry> {
    let (mut passed, mut rounded) = (0.0, 0);
    links.map(move |(neighbour, weight)| {
        passed += weight;
        let next = (passed / total * f64::from(WHOLE) + 0.5) as i32;
        Entry { neighbour: neighbour as u32, share: next - std::mem::replace(&mut rounded, next) }
    })
}
