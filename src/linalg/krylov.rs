//! The Lanczos recurrence, in bounded memory.
//!
//! It neither restarts, which is slow where eigenvalues cluster, nor reorthogonalises, which only
//! matters after the first eigenpair has converged. Vectors that do not fit are computed again.

use std::convert::Infallible;
use std::ops::Range;

use super::SymmetricOperator;
use super::vector::{add_multiple, dot, normalize, update};
use crate::error::{Error, Result};

/// The basis is kept up to this many numbers, 400 MB, but within these numbers of vectors.
const KEPT_ENTRIES: usize = 50_000_000;
const KEPT_VECTORS: (usize, usize) = (16, 512);
/// The recurrence itself needs three vectors at a time.
const WINDOW: usize = 3;
/// Most runs need no more vectors than this.
const FIRST_VECTORS: usize = 64;

/// Writes the product of an operator with its first argument into the second.
pub(super) trait Multiply<E = Error>: FnMut(&[f64], &mut [f64]) -> Result<(), E> {}
impl<E, F: FnMut(&[f64], &mut [f64]) -> Result<(), E>> Multiply<E> for F {}

/// The endless rows (α, β) of the tridiagonal matrix that `operator` has in the Lanczos basis from
/// `start`, a vector of unit length. Each costs one product.
pub(crate) fn tridiagonal_rows<'a>(
    operator: &'a impl SymmetricOperator,
    start: &[f64],
) -> impl FnMut() -> (f64, f64) + 'a {
    let mut basis = Basis::keeping(0, start, 1.0);
    move || {
        let Ok(row) = basis.extend(&mut |x: &[f64], product: &mut [f64]| {
            operator.apply(x, product);
            Ok::<(), Infallible>(())
        });
        row
    }
}

/// The Lanczos vectors of `unit` times an operator.
pub(super) struct Basis {
    unit: f64,
    dimension: usize,
    /// The first `kept` vectors, and then the window that later ones take turns in. Allocators
    /// reuse one large block more readily than many small ones, and fresh pages are dear.
    entries: Vec<f64>,
    kept: usize,
    /// The index of the latest vector.
    latest: usize,
    /// The length that the latest vector had before it was normalized.
    beta: f64,
    /// The same for the last vector that is kept.
    kept_beta: f64,
}

impl Basis {
    /// Starts from a vector of unit length.
    pub(super) fn new(start: &[f64], unit: f64) -> Self {
        Self::keeping(
            (KEPT_ENTRIES / start.len()).clamp(KEPT_VECTORS.0, KEPT_VECTORS.1),
            start,
            unit,
        )
    }

    fn keeping(kept: usize, start: &[f64], unit: f64) -> Self {
        let dimension = start.len();
        let mut entries = Vec::with_capacity(dimension * FIRST_VECTORS.min(kept + WINDOW));
        entries.extend_from_slice(start);
        Self { unit, dimension, entries, kept, latest: 0, beta: 0.0, kept_beta: 0.0 }
    }

    /// Adds the next vector, and returns the new row (α, β) of the tridiagonal matrix.
    pub(super) fn extend<E>(&mut self, multiply: &mut impl Multiply<E>) -> Result<(f64, f64), E> {
        let (unit, beta) = (self.unit, self.beta);
        let [previous, current, next] =
            [self.latest.saturating_sub(1), self.latest, self.latest + 1].map(|at| self.span(at));
        if next.end > self.entries.len() {
            self.entries.resize(next.end, 0.0);
        }
        let (before, rest) = self.entries.split_at_mut(next.start);
        let (product, after) = rest.split_at_mut(self.dimension);
        let [previous, current] = [previous, current].map(|span| match span.start < next.start {
            true => &before[span],
            false => &after[span.start - next.end..span.end - next.end],
        });

        multiply(current, product)?;
        update(product, [previous], move |product, [previous]| unit * product - beta * previous);
        let alpha = dot(product, current);
        add_multiple(product, -alpha, current);
        self.beta = normalize(product);

        self.latest += 1;
        if self.latest + 1 == self.kept {
            self.kept_beta = self.beta;
        }
        Ok((alpha, self.beta))
    }

    /// Overwrites `sum` with the unit vector that has these coordinates in the basis.
    pub(super) fn combine(
        mut self,
        coordinates: &[f64],
        multiply: &mut impl Multiply,
        sum: &mut [f64],
    ) -> Result<()> {
        sum.fill(0.0);
        (self.latest, self.beta) = (self.kept - 1, self.kept_beta);
        for (index, &coordinate) in coordinates.iter().enumerate() {
            if index > self.latest {
                self.extend(multiply)?;
            }
            add_multiple(sum, coordinate, &self.entries[self.span(index)]);
        }
        normalize(sum);
        Ok(())
    }

    /// Where a vector lies among the entries.
    fn span(&self, index: usize) -> Range<usize> {
        let slot = index.checked_sub(self.kept).map_or(index, |late| self.kept + late % WINDOW);
        slot * self.dimension..(slot + 1) * self.dimension
    }
}
