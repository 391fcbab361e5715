//! One extreme eigenpair of any symmetric operator, and the whole spectrum of a dense matrix.

mod dense;
mod krylov;
mod lanczos;
mod search;
mod sparse;
mod tridiagonal;
pub(crate) mod vector;

use ndarray::Array1;

pub use dense::{DenseSolver, Spectrum};
pub(crate) use krylov::tridiagonal_rows;
pub use lanczos::Lanczos;
pub(crate) use lanczos::{DEFAULT_TOLERANCE, check_tolerance};
pub(crate) use sparse::PackedLinks;

/// A real symmetric matrix A that is known only by its products. [`Lanczos`] has an example.
pub trait SymmetricOperator: Sync {
    /// The number of rows, n.
    fn dimension(&self) -> usize;

    /// Overwrites `product` with A·x. Both have n entries. The same x must give the same bits.
    fn apply(&self, x: &[f64], product: &mut [f64]);

    /// The norm of the terms that a product adds up, within a small factor, if it is known.
    ///
    /// It tells the solver what is rounding noise. Give it if the terms can cancel almost entirely.
    fn magnitude(&self) -> Option<f64> {
        None
    }
}

/// An eigenvalue λ and its eigenvector x, with the evidence for them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Eigenpair {
    /// λ = xᵀAx.
    pub value: f64,
    /// x, of unit length and either sign.
    pub vector: Array1<f64>,
    /// ‖Ax − λx‖, from a product of its own. An exact eigenvalue lies within this distance of λ.
    pub residual: f64,
    /// The number of products that were spent.
    pub products: usize,
}
