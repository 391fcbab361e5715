//! The null term N = σvvᵀ of M = A + W − N. Algorithms reach σ and v only through it.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};
use std::sync::Arc;

use crate::linalg::vector::{dot, update};

/// The weights that chance leads one to expect between nodes. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct NullTerm {
    sigma: f64,
    v: Arc<[f64]>,
}

/// All that the null term needs to know of a node or a set: its sum of v. The default is the empty
/// set's, but other sets can have that volume too.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Volume(f64);

/// The rows of N for a node or a set, added up, and ready to meet the volumes of many other sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull(f64);

impl NullTerm {
    pub(super) fn new(sigma: f64, v: impl IntoIterator<Item = f64>) -> Self {
        Self { sigma, v: v.into_iter().collect() }
    }

    /// σ and v themselves, to show them or to store them in another form.
    pub(crate) fn factors(&self) -> (f64, &[f64]) {
        (self.sigma, &self.v)
    }

    #[inline]
    pub(crate) fn volume(&self, node: usize) -> Volume {
        Volume(self.v[node])
    }

    /// The volume of each node.
    pub(crate) fn volumes(&self) -> impl ExactSizeIterator<Item = Volume> + '_ {
        self.v.iter().map(|&v| Volume(v))
    }

    /// The volume of all nodes together, in O(n).
    pub(crate) fn total(&self) -> Volume {
        self.volumes().sum()
    }

    /// The volume of each community, given each node's label, which is below `count`.
    pub(crate) fn community_volumes(
        &self,
        labels: impl IntoIterator<Item = usize>,
        count: usize,
    ) -> Vec<Volume> {
        let mut volumes = vec![Volume::default(); count];
        labels.into_iter().zip(self.volumes()).for_each(|(label, own)| volumes[label] += own);
        volumes
    }

    #[inline]
    pub(crate) fn pull(&self, node: usize) -> Pull {
        self.pull_of(self.volume(node))
    }

    /// The pull of a set with this volume.
    #[inline]
    pub(crate) fn pull_of(&self, volume: Volume) -> Pull {
        Pull(self.sigma * volume.0)
    }

    /// Nᵢⱼ.
    #[inline]
    pub(crate) fn entry(&self, i: usize, j: usize) -> f64 {
        self.pull(i).expected(self.volume(j))
    }

    /// Whether the node's row of N is zero.
    pub(crate) fn ignores(&self, node: usize) -> bool {
        self.v[node] == 0.0
    }

    /// The volume of a set that holds each node xᵢ times.
    pub(crate) fn weighted_volume(&self, x: &[f64]) -> Volume {
        Volume(dot(&self.v, x))
    }

    /// Writes (Diag(diagonal) − N)·x into `product`, in one pass.
    pub(crate) fn subtracted_product(&self, diagonal: &[f64], x: &[f64], product: &mut [f64]) {
        let pull = self.pull_of(self.weighted_volume(x)).0;
        update(product, [diagonal, x, &self.v], move |_, [own, x, v]| own * x - pull * v);
    }

    /// A bound on the spectral norm of N.
    pub(crate) fn magnitude(&self) -> f64 {
        (0..self.v.len()).map(|node| self.entry(node, node)).sum()
    }

    /// Σ (Nᵢⱼ / unit)² over all i < j, in O(n).
    pub(super) fn pair_squares(&self, unit: f64) -> f64 {
        let (mut sum, mut earlier) = (0.0, 0.0);
        for own in (0..self.v.len()).map(|node| self.entry(node, node) / unit) {
            sum += own * earlier;
            earlier += own;
        }
        sum
    }

    /// xᵀ(N − N′)x for an `earlier` N′, formed from differences so that equal parts cancel exactly.
    pub(crate) fn change_from(&self, earlier: &Self, x: &[f64]) -> f64 {
        let changes: Vec<f64> = self.v.iter().zip(&*earlier.v).map(|(v, old)| v - old).collect();
        let (overlap, growth) = (dot(&earlier.v, x), dot(&changes, x));
        (self.sigma - earlier.sigma) * overlap * overlap
            + self.sigma * growth * (2.0 * overlap + growth)
    }

    /// N at `factor` times its resolution.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        Self { sigma: self.sigma * factor, v: Arc::clone(&self.v) }
    }

    /// The principal submatrix on `nodes`.
    pub(super) fn restricted(&self, nodes: &[usize]) -> Self {
        Self::new(self.sigma, nodes.iter().map(|&node| self.v[node]))
    }

    /// The term whose nodes are the `clusters`, which are numbered below `count`.
    pub(crate) fn coarsened(&self, clusters: &[u32], count: usize) -> Self {
        let volumes = self.community_volumes(clusters.iter().map(|&label| label as usize), count);
        Self::new(self.sigma, volumes.iter().map(|volume| volume.0))
    }
}

impl Pull {
    /// The weight that is expected between this set and one with `volume`.
    #[inline]
    pub(crate) fn expected(self, volume: Volume) -> f64 {
        self.0 * volume.0
    }

    /// The gain formula. Joining a set with this `volume`, to which there is the weight `links`,
    /// raises Q by 2·affinity / norm.
    #[inline]
    pub(crate) fn affinity(self, links: f64, volume: Volume) -> f64 {
        links - self.expected(volume)
    }

    /// A bound on the terms of [`expected`](Self::expected) for any part of a set with `volume`,
    /// and so the scale of its rounding errors.
    #[inline]
    pub(crate) fn bound(self, volume: Volume) -> f64 {
        self.expected(volume)
    }

    /// The pull at `factor` times the resolution.
    #[inline]
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self(factor * self.0)
    }
}

impl Volume {
    /// One number to balance or weigh sets by. It adds up as volumes do, and no set's is negative.
    pub(crate) fn size(self) -> f64 {
        self.0
    }
}

impl Add for Volume {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Volume {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f64> for Volume {
    type Output = Self;

    #[inline]
    fn mul(self, copies: f64) -> Self {
        Self(self.0 * copies)
    }
}

impl AddAssign for Volume {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Volume {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Volume {
    fn sum<I: Iterator<Item = Self>>(volumes: I) -> Self {
        volumes.fold(Self::default(), Add::add)
    }
}
