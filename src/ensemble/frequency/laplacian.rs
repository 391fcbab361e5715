//! The Laplacian of a frequency matrix, and its Fiedler vector.

use std::ops::Range;

use ndarray::Array2;

use super::snapshots::{Label, Snapshot, with_labels};
use super::{Frequencies, distinct};
use crate::error::Result;
use crate::job::Monitor;
use crate::linalg::vector::dot;
use crate::linalg::{Lanczos, SymmetricOperator};

pub(crate) const STAGE: &str = "measuring λ₂";
/// The residual, as a share of the mean row sum. The error of λ₂ is nearer its square.
const TOLERANCE: f64 = 2e-3;
/// Above this, the products of a dense matrix no longer fit the cache.
const MOST_DENSE: usize = 2000;

/// F among some nodes, from some draws.
enum Matrix<'a> {
    /// Used only where it is not much larger than the draws themselves.
    Dense(Array2<f64>),
    Draws(Vec<(f64, &'a Snapshot)>),
}

pub(super) struct Laplacian<'a> {
    matrix: Matrix<'a>,
    nodes: &'a [usize],
    /// The row sums of F, with its diagonal of ones.
    row_sums: Vec<f64>,
    /// A bound on the labels.
    labels: usize,
}

impl<'a> Laplacian<'a> {
    pub(super) fn new(
        frequencies: &Frequencies<'a>,
        nodes: &'a [usize],
        draws: Range<usize>,
    ) -> Self {
        let matrix = if nodes.len() <= MOST_DENSE.min(2 * frequencies.draws.len()) {
            Matrix::Dense(frequencies.by_node().matrix(nodes, draws))
        } else {
            Matrix::Draws(distinct(&frequencies.draws[draws]).collect())
        };
        let mut laplacian =
            Self { matrix, nodes, row_sums: Vec::new(), labels: frequencies.store.nodes + 1 };
        laplacian.row_sums = laplacian.frequency_product(&vec![1.0; nodes.len()]);
        laplacian
    }

    /// The Rayleigh quotient of a vector that sums to 0, in units in which a uniform F gives 1.
    pub(super) fn quotient(&self, x: &[f64]) -> f64 {
        let size = self.nodes.len() as f64;
        let total = self.row_sums.iter().sum::<f64>() - size;
        if total < 1e-9 * size {
            return 0.0;
        }
        ((size - 1.0) * dot(x, &self.product(x)) / dot(x, x) / total).max(0.0)
    }

    /// The eigenvector of the second smallest eigenvalue, for at least two nodes.
    /// `done` is the progress to report meanwhile.
    pub(super) fn fiedler_vector(&self, monitor: &Monitor, done: f64) -> Result<Vec<f64>> {
        let mean = self.row_sums.iter().sum::<f64>() / self.nodes.len() as f64;
        let flipped = Flipped { laplacian: self, shift: 2.0 * mean };
        let pair =
            Lanczos::new(&flipped).tolerance(TOLERANCE / 2.0).run_within(monitor, STAGE, done)?;
        Ok(centred(&pair.vector.to_vec()))
    }

    fn product(&self, x: &[f64]) -> Vec<f64> {
        let mut product = self.frequency_product(x);
        for ((entry, sum), x) in product.iter_mut().zip(&self.row_sums).zip(x) {
            *entry = sum * x - *entry;
        }
        product
    }

    fn frequency_product(&self, x: &[f64]) -> Vec<f64> {
        let draws = match &self.matrix {
            Matrix::Dense(matrix) => {
                let entries = matrix.as_slice().expect("the rows are in order");
                return entries.chunks_exact(x.len()).map(|row| dot(row, x)).collect();
            }
            Matrix::Draws(draws) => draws,
        };
        // Each draw adds to every node the sum of x over its community.
        let (mut product, mut sums) = (vec![0.0; x.len()], vec![0.0; self.labels]);
        for &(weight, draw) in draws {
            with_labels!(&draw.labels, labels => {
                let slots = || self.nodes.iter().map(|&node| labels[node].index());
                slots().zip(x).for_each(|(slot, x)| sums[slot] += x);
                slots().zip(&mut product).for_each(|(slot, entry)| *entry += weight * sums[slot]);
            });
            sums[..draw.communities].fill(0.0);
        }
        product
    }
}

/// shift·I − L on the vectors that sum to 0, whose largest eigenvalue belongs to λ₂. The shift is
/// at least λ₂, which is at most twice the smallest row sum.
struct Flipped<'a> {
    laplacian: &'a Laplacian<'a>,
    shift: f64,
}

impl SymmetricOperator for Flipped<'_> {
    fn dimension(&self) -> usize {
        self.laplacian.nodes.len()
    }

    fn apply(&self, x: &[f64], product: &mut [f64]) {
        let x = centred(x);
        for ((entry, x), lowered) in product.iter_mut().zip(&x).zip(self.laplacian.product(&x)) {
            *entry = self.shift * x - lowered;
        }
    }
}

pub(super) fn centred(x: &[f64]) -> Vec<f64> {
    let mean = x.iter().sum::<f64>() / x.len() as f64;
    x.iter().map(|entry| entry - mean).collect()
}
