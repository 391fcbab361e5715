//! The null term N of M = A + W − N. Algorithms reach its parts only through this type.
//!
//! N is kept as a sum of squares, σvvᵀ + Σ σₖwₖwₖᵀ. In the first, σ and v are not negative. The
//! further ones may have any signs, and are stored by node, so a sparse one costs little.

use std::collections::HashMap;
use std::sync::Arc;

use super::pull::Pull;
use super::volume::{Further, Total, Volume, Volumes};
use crate::linalg::vector::{dot, update};

/// The weights that chance leads one to expect between nodes. It is cheap to clone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NullTerm {
    sigma: f64,
    sigmas: Arc<[f64]>,
    nodes: Arc<Volumes>,
    attracts: bool,
}

/// One σwwᵀ, with the (node, entry) of w that are not zero.
#[derive(Clone, Debug)]
pub(crate) struct Square {
    pub(crate) sigma: f64,
    pub(crate) entries: Vec<(u32, f64)>,
}

impl NullTerm {
    /// The term σvvᵀ plus these `squares`. It `attracts` if some entry may be negative.
    pub(super) fn new(sigma: f64, v: Vec<f64>, squares: &[Square], attracts: bool) -> Self {
        let mut further = vec![Further::new(); if squares.is_empty() { 0 } else { v.len() }];
        for (term, square) in (0..).zip(squares) {
            square.entries.iter().for_each(|&(i, entry)| further[i as usize].push((term, entry)));
        }
        let sigmas = squares.iter().map(|square| square.sigma).collect();
        Self { sigma, sigmas, nodes: Volumes { first: v, further }.into(), attracts }
    }

    /// σ and v of the first square, to show them or to store them in another form.
    pub(crate) fn factors(&self) -> (f64, &[f64]) {
        (self.sigma, &self.nodes.first)
    }

    /// The further squares, likewise.
    pub(crate) fn squares(&self) -> Vec<Square> {
        let empty = |&sigma: &f64| Square { sigma, entries: Vec::new() };
        let mut squares: Vec<Square> = self.sigmas.iter().map(empty).collect();
        for (node, further) in (0..).zip(&self.nodes.further) {
            further.iter().for_each(|&(term, it)| squares[term as usize].entries.push((node, it)));
        }
        squares
    }

    /// Whether there is only the first square.
    pub(crate) fn is_simple(&self) -> bool {
        self.sigmas.is_empty()
    }

    /// Whether an entry may be negative. Nodes can then gain from being together without a link.
    pub(crate) fn attracts(&self) -> bool {
        self.attracts
    }

    /// The first of the further squares that the node has a part in, if there are several.
    /// Work that goes through the nodes in this order needs only a few squares at a time.
    pub(crate) fn leading_square(&self, node: usize) -> Option<u32> {
        let entry = self.volume(node).entries().first().filter(|_| self.sigmas.len() > 1);
        entry.map(|entry| entry.0)
    }

    #[inline(always)]
    pub(crate) fn volume(&self, node: usize) -> Volume<'_> {
        self.nodes.get(node)
    }

    /// The volume of each node.
    pub(crate) fn volumes(&self) -> &Volumes {
        &self.nodes
    }

    /// The volume of all nodes together, in O(n).
    pub(crate) fn total(&self) -> Total {
        self.nodes.total()
    }

    /// The volume of each community, given each node's label, which is below `count`.
    pub(crate) fn community_volumes(
        &self,
        labels: impl IntoIterator<Item = usize>,
        count: usize,
    ) -> Volumes {
        let mut volumes = Volumes::default();
        volumes.reset(&self.nodes, count);
        let members = labels.into_iter().zip(self.nodes.iter());
        members.for_each(|(label, own)| volumes.add(label, own, 1.0));
        volumes
    }

    #[inline(always)]
    pub(crate) fn pull(&self, node: usize) -> Pull<'_> {
        self.pull_of(self.volume(node))
    }

    /// The node's pull, with what keeps nodes apart made stronger by a `factor`. A loop that is
    /// compiled for a [`SIMPLE`](Self::is_simple) term has no code for further squares.
    #[inline(always)]
    pub(crate) fn wary_pull<const SIMPLE: bool>(&self, node: usize, factor: f64) -> Pull<'_> {
        let own = self.volume(node);
        let own = Volume { further: own.further.filter(|_| !SIMPLE), ..own };
        self.pull_of(own).scaled(factor, if self.attracts { 1.0 } else { factor })
    }

    /// The pull of a set with this volume.
    #[inline(always)]
    pub(crate) fn pull_of<'a>(&'a self, volume: Volume<'a>) -> Pull<'a> {
        Pull::new(volume, self.sigma, &self.sigmas)
    }

    /// 1ₛᵀN1ₛ for a set with this volume.
    #[inline]
    pub(crate) fn within(&self, volume: Volume) -> f64 {
        self.pull_of(volume).expected(volume)
    }

    /// What the squares with σ < 0 take off [`within`](Self::within). The more that is, the more
    /// such a set draws others that have no link to it.
    pub(crate) fn attraction(&self, volume: Volume) -> f64 {
        self.pull_of(volume).add_further(0.0, volume, |term| (-term).max(0.0))
    }

    /// Nᵢⱼ.
    #[inline]
    pub(crate) fn entry(&self, i: usize, j: usize) -> f64 {
        self.pull(i).expected(self.volume(j))
    }

    /// Whether the node has no part in any square, so that its row of N is zero.
    pub(crate) fn ignores(&self, node: usize) -> bool {
        let volume = self.volume(node);
        volume.first == 0.0 && volume.entries().is_empty()
    }

    /// The volume of a set that holds each node xᵢ times.
    pub(crate) fn weighted_volume(&self, x: &[f64]) -> Total {
        let mut sums = vec![0.0; self.sigmas.len()];
        for (further, x) in self.nodes.further.iter().zip(x) {
            further.iter().for_each(|&(term, entry)| sums[term as usize] += entry * x);
        }
        Total::new(dot(&self.nodes.first, x), sums)
    }

    /// Writes (Diag(diagonal) − N)·x into `product`.
    pub(crate) fn subtracted_product(&self, diagonal: &[f64], x: &[f64], product: &mut [f64]) {
        let total = self.weighted_volume(x);
        let (pull, sums) = (self.sigma * total.volume().first, total.volume().entries());
        update(product, [diagonal, x, &self.nodes.first], move |_, [own, x, v]| own * x - pull * v);
        let pulls: Vec<f64> = self.sigmas.iter().zip(sums).map(|(it, sum)| it * sum.1).collect();
        for (further, entry) in self.nodes.further.iter().zip(product) {
            further.iter().for_each(|&(term, own)| *entry -= pulls[term as usize] * own);
        }
    }

    /// A bound on the spectral norm of N.
    pub(crate) fn magnitude(&self) -> f64 {
        self.nodes.iter().map(|volume| self.pull_of(volume).bound(volume)).sum()
    }

    /// A bound on the sum of the entries of N, without their signs.
    pub(crate) fn extent(&self) -> f64 {
        let extent = |sigma: f64, sum: f64| sigma.abs() * sum * sum;
        let of = |it: &Square| extent(it.sigma, it.entries.iter().map(|entry| entry.1.abs()).sum());
        let first = extent(self.sigma, self.nodes.first.iter().sum());
        first + self.squares().iter().map(of).sum::<f64>()
    }

    /// Σ (Nᵢⱼ / unit)² over all i < j, in O(n).
    pub(super) fn pair_squares(&self, unit: f64) -> f64 {
        // The products of each two vectors, over the earlier nodes.
        let mut earlier: HashMap<[u32; 2], f64, foldhash::fast::FixedState> = HashMap::default();
        let (mut sum, mut parts) = (0.0, Vec::new());
        for volume in self.nodes.iter() {
            let further = volume.entries().iter().map(|&(k, it)| (k, self.sigmas[k as usize], it));
            let all = further.chain([(u32::MAX, self.sigma, volume.first)]);
            parts.clear();
            parts.extend(
                all.map(|(k, sigma, it)| (k, sigma.signum(), (sigma.abs() / unit).sqrt() * it)),
            );
            for &(k, sign, a) in &parts {
                for &(l, other_sign, b) in &parts {
                    let product = earlier.entry([k, l]).or_default();
                    sum += sign * other_sign * a * b * *product;
                    *product += a * b;
                }
            }
        }
        sum
    }

    /// xᵀ(N − N′)x for an `earlier` N′. The first square's part is formed from differences, so that
    /// what is equal cancels exactly.
    pub(crate) fn change_from(&self, earlier: &Self, x: &[f64]) -> f64 {
        let (v, old) = (&self.nodes.first, &earlier.nodes.first);
        let changes: Vec<f64> = v.iter().zip(old).map(|(v, old)| v - old).collect();
        let (overlap, growth) = (dot(old, x), dot(&changes, x));
        let further = |null: &Self| {
            let total = null.weighted_volume(x);
            null.pull_of(total.volume()).add_further(0.0, total.volume(), |term| term)
        };
        (self.sigma - earlier.sigma) * overlap * overlap
            + self.sigma * growth * (2.0 * overlap + growth)
            + (further(self) - further(earlier))
    }

    /// N at `factor` times its resolution.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let sigmas = self.sigmas.iter().map(|sigma| sigma * factor).collect();
        Self { sigma: self.sigma * factor, sigmas, ..self.clone() }
    }

    /// The principal submatrix on `nodes`.
    pub(super) fn restricted(&self, nodes: &[usize]) -> Self {
        let first = nodes.iter().map(|&node| self.nodes.first[node]).collect();
        let further = nodes.iter().filter_map(|&node| self.nodes.further.get(node)).cloned();
        Self { nodes: Volumes { first, further: further.collect() }.into(), ..self.clone() }
    }

    /// The term whose nodes are the `clusters`, which are numbered below `count`.
    pub(crate) fn coarsened(&self, clusters: &[u32], count: usize) -> Self {
        let volumes = self.community_volumes(clusters.iter().map(|&label| label as usize), count);
        Self { nodes: volumes.into(), ..self.clone() }
    }
}
