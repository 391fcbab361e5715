//! The matrix in the 32-bit numbers that the lanes work with.

use super::squares::{Portion, Squares};
use crate::modularity::ModularityMatrix;

/// What the shares of a row add up to, and a bound on the sum of the rounded v.
pub(super) const WHOLE: i32 = 1 << 30;

/// Links and volumes as integers, so that their sums are exact in any order and never drift.
///
/// Each row has its own scale, so light nodes keep their precision beside hubs.
pub(crate) struct Couplings {
    pub(super) nodes: Vec<Node>,
    entries: Vec<Entry>,
    pub(crate) squares: Squares,
    /// The Q of one unit of the kernel's gains. It keeps them within the range of `f32`.
    pub(crate) unit: f64,
    /// The weight that two units of gain stand for.
    extent: f64,
    /// The most that a node's volume was changed by rounding.
    pub(super) volume_error: f64,
}

pub(super) struct Node {
    pub(super) row: Row,
    /// The node's v. It is at least 1, so a community is empty exactly if its volume is 0.
    pub(super) volume: u32,
    /// The loss for each unit of volume in its community.
    pub(super) pull: f32,
}

/// Where the links of a node or a block are in a list: first the positive, then the negative ones.
#[derive(Clone, Copy)]
pub(super) struct Row {
    start: usize,
    counts: [u32; 2],
    strengths: [f32; 2],
}

/// Links of one sign.
#[derive(Clone, Copy)]
pub(super) struct Ties<'a, L> {
    pub(super) links: &'a [L],
    /// The gain from being with the far ends of them all.
    pub(super) strength: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) neighbour: u32,
    /// The link's share of those with its sign, out of [`WHOLE`].
    pub(super) share: i32,
}

impl Couplings {
    pub(crate) fn new(matrix: &ModularityMatrix) -> Self {
        let extent = matrix.links.strengths().iter().sum::<f64>().max(matrix.null.extent());
        let (sigma, v) = matrix.null.factors();
        let mut entries = Vec::with_capacity(2 * matrix.links.pair_count());
        let mut volume_error: f64 = 0.0;
        let mut rounded = |exact: f64, least: f64| {
            let whole = exact.round().max(least);
            volume_error = volume_error.max((whole - exact).abs());
            whole
        };

        let volume_unit = unit_for(v.iter().sum());
        let convert = |(node, &v): (usize, &f64)| Node {
            row: Row::push(&mut entries, matrix.links.row(node), extent, |j, share| Entry {
                neighbour: j as u32,
                share,
            }),
            // Without a first square, the volume only tells whether a community is empty.
            volume: if sigma > 0.0 { rounded(v / volume_unit, 1.0) as u32 } else { 1 },
            pull: (2.0 * (sigma * v) * volume_unit / extent) as f32,
        };
        let nodes: Vec<Node> = v.iter().enumerate().map(convert).collect();

        let mut portions = Vec::new();
        for (square, exact) in (0..).zip(matrix.null.squares()) {
            let unit = unit_for(exact.entries.iter().map(|entry| entry.1.abs()).sum());
            portions.extend(exact.entries.iter().map(|&(node, entry)| Portion {
                square,
                node,
                amount: (rounded(entry / unit, f64::MIN) as i32).cast_unsigned(),
                pull: (2.0 * (exact.sigma * entry) * unit / extent) as f32,
            }));
        }
        let squares = Squares::new(portions, nodes.len());
        Self { nodes, entries, squares, extent, unit: extent / matrix.norm, volume_error }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The node's positive links, and its negative ones.
    #[inline(always)]
    pub(super) fn ties(&self, node: usize) -> [Ties<'_, Entry>; 2] {
        self.nodes[node].row.ties(&self.entries)
    }

    pub(super) fn extent(&self) -> f64 {
        self.extent
    }
}

impl Row {
    /// Appends weighted `links` to a `list`, as what `make` gives for each and its share.
    pub(super) fn push<K, L>(
        list: &mut Vec<L>,
        links: impl Iterator<Item = (K, f64)> + Clone,
        extent: f64,
        make: impl Fn(K, i32) -> L,
    ) -> Self {
        let mut row = Self { start: list.len(), counts: [0; 2], strengths: [0.0; 2] };
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let links = links.clone().filter(|link| sign * link.1 > 0.0);
            let (total, start) = (links.clone().map(|link| link.1).sum::<f64>(), list.len());
            let (mut passed, mut rounded) = (0.0, 0);
            links.for_each(|(link, weight)| {
                passed += weight;
                let next = (passed / total * f64::from(WHOLE) + 0.5) as i32;
                list.push(make(link, next - std::mem::replace(&mut rounded, next)));
            });
            row.counts[side] = (list.len() - start) as u32;
            row.strengths[side] = (2.0 * total / extent) as f32;
        }
        row
    }

    #[inline(always)]
    pub(super) fn ties<L>(self, list: &[L]) -> [Ties<'_, L>; 2] {
        let [positive, negative] = self.counts.map(|count| count as usize);
        let (first, second) = list[self.start..][..positive + negative].split_at(positive);
        [
            Ties { links: first, strength: self.strengths[0] },
            Ties { links: second, strength: self.strengths[1] },
        ]
    }
}

/// The unit in which a `total` fits [`WHOLE`]: a power of two, so that whole degrees stay exact.
fn unit_for(total: f64) -> f64 {
    (total / f64::from(WHOLE)).log2().ceil().exp2()
}
