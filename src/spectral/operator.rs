//! A modularity matrix and its relatives, in the form that the eigen-solver takes.

use crate::linalg::vector::largest;
use crate::linalg::{Lanczos, PackedLinks, SymmetricOperator};
use crate::modularity::{ModularityMatrix, NullTerm};

/// An eigenvalue below this share of the matrix's magnitude cannot be told from zero.
const NEGLIGIBLE_EIGENVALUE: f64 = 1e-13;
/// Fewer than three digits are no answer.
const MAX_BLUR: f64 = 1e-3;

/// The links of a matrix, plus a diagonal, minus a null term.
pub(super) struct Operator {
    links: PackedLinks,
    diagonal: Vec<f64>,
    null: NullTerm,
    /// As given by [`sizes`].
    sizes: (f64, f64),
    /// The largest weight from one node to the others, or infinity if there are no links.
    link_scale: f64,
}

impl Operator {
    /// M itself.
    pub(super) fn new(matrix: &ModularityMatrix) -> Self {
        Self::assemble(matrix, matrix.diagonal.clone(), matrix.null.clone())
    }

    /// M − Diag(M·1), whose quadratic form is the gain of a split.
    pub(super) fn row_sum_corrected(matrix: &ModularityMatrix) -> Self {
        Self::assemble(matrix, corrected_diagonal(matrix), matrix.null.clone())
    }

    /// A + W.
    pub(super) fn without_null_model(matrix: &ModularityMatrix) -> Self {
        Self::assemble(matrix, matrix.diagonal.clone(), matrix.null.scaled(0.0))
    }

    fn assemble(matrix: &ModularityMatrix, diagonal: Vec<f64>, null: NullTerm) -> Self {
        let strongest = largest(matrix.links.strengths());
        Self {
            links: PackedLinks::new(&matrix.links),
            sizes: sizes(strongest, &diagonal, &null),
            link_scale: if strongest > 0.0 { strongest } else { f64::INFINITY },
            diagonal,
            null,
        }
    }

    /// A large diagonal raises the eigenvalue without telling anything about the eigenvector, so
    /// the tolerance is never taken relative to more than the links.
    pub(super) fn solver(&self) -> Lanczos<'_> {
        Lanczos::new(self).largest_yardstick(self.link_scale)
    }

    /// The mean of x, with the nodes weighted by their volumes.
    pub(super) fn mean(&self, x: &[f64]) -> f64 {
        self.null.weighted_volume(x).volume().size() / self.null.total().volume().size()
    }

    pub(super) fn link_scale(&self) -> f64 {
        self.link_scale
    }

    /// How many times the null term outweighs the links, and at least 1.
    pub(super) fn null_model_weight(&self) -> f64 {
        (self.sizes.1 / self.link_scale).max(1.0)
    }

    /// The size below which an eigenvalue counts as zero.
    pub(super) fn noise(&self) -> f64 {
        NEGLIGIBLE_EIGENVALUE * (self.sizes.0 + self.sizes.1)
    }

    /// Whether the null term is so large that its rounding errors swamp this eigenvalue, and the rest of M.
    pub(super) fn hides(&self, eigenvalue: f64) -> bool {
        self.noise() > MAX_BLUR * eigenvalue.abs().max(self.sizes.0)
    }
}

impl SymmetricOperator for Operator {
    fn dimension(&self) -> usize {
        self.diagonal.len()
    }

    fn apply(&self, x: &[f64], product: &mut [f64]) {
        self.null.subtracted_product(&self.diagonal, x, product);
        self.links.add_product(x, product);
    }

    fn magnitude(&self) -> Option<f64> {
        Some(self.sizes.0 + self.sizes.1)
    }
}

/// The diagonal that makes the rows of the matrix sum to zero.
pub(super) fn corrected_diagonal(matrix: &ModularityMatrix) -> Vec<f64> {
    matrix.affinities_to_all().map(|affinity| -affinity).collect()
}

/// Bounds on the norms of the links with the diagonal, and of the null term.
pub(super) fn sizes(strongest: f64, diagonal: &[f64], null: &NullTerm) -> (f64, f64) {
    (strongest + largest(diagonal.iter().copied()), null.magnitude())
}
