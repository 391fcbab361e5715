//! What the spectrum says about the best partition, without finding it.

use super::operator::{Operator, corrected_diagonal};
use crate::error::Result;
use crate::linalg::{DenseSolver, Lanczos, SymmetricOperator};
use crate::modularity::ModularityMatrix;

/// Upper bounds on the Q of every partition. Below, M̃ = M − Diag(M·1), and Q₁ is the Q of one
/// community.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ModularityBounds {
    /// n·m_G / norm.
    pub leading: f64,
    /// Q₁ + (n − 1)·λ₁(M̃) / norm.
    pub corrected: f64,
    /// Q₁ + Σvᵢ·λ₁(V^(−½)·M̃·V^(−½)) / norm, with V = Diag(v), unless a node with links has vᵢ = 0.
    /// For Newman–Girvan, this is m_G of the normalized variant.
    pub normalized: Option<f64>,
}

impl ModularityBounds {
    /// The lowest of the bounds.
    pub fn tightest(&self) -> f64 {
        self.leading.min(self.corrected).min(self.normalized.unwrap_or(f64::INFINITY))
    }
}

/// Upper bounds on the highest Q, from three leading eigenvalues, in memory linear in the graph.
///
/// Each eigenvalue is raised by its residual, so the solver's error does not lower a bound.
///
/// ```
/// use thermodularity::{ModularityMatrix, NgModularity, generate, spectral};
///
/// let matrix = ModularityMatrix::new(&generate::karate_club(), NgModularity)?;
/// let bound = spectral::modularity_bounds(&matrix)?.tightest();
/// assert!((bound - 0.867728).abs() < 1e-6);
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If the solver does not converge.
pub fn modularity_bounds(matrix: &ModularityMatrix) -> Result<ModularityBounds> {
    let ceiling = |solver: Lanczos| solver.run().map(|pair| pair.value + pair.residual);
    let (nodes, whole) = (matrix.node_count() as f64, matrix.whole_modularity());
    let leading = ceiling(Operator::new(matrix).solver())? / matrix.norm * nodes;
    let operator = Operator::row_sum_corrected(matrix);
    let corrected = whole + ceiling(operator.solver())? / matrix.norm * (nodes - 1.0);
    let normalized = match Normalized::new(matrix, &operator) {
        Some(scaled) => Some(whole + ceiling(Lanczos::new(&scaled))? / matrix.norm),
        None => None,
    };
    Ok(ModularityBounds { leading, corrected, normalized })
}

/// An operator with row and column i multiplied by the root of the total volume over node i's.
struct Normalized<'m> {
    operator: &'m Operator,
    factors: Vec<f64>,
    magnitude: f64,
}

impl<'m> Normalized<'m> {
    fn new(matrix: &ModularityMatrix, operator: &'m Operator) -> Option<Self> {
        let total = matrix.null.total();
        let (null, volume) = (&matrix.null, total.volume());
        let square = |node| {
            if matrix.is_inert(node) { 0.0 } else { volume.size() / null.volume(node).size() }
        };
        let term = |(node, strength)| square(node) * (strength + null.pull(node).bound(volume));
        let terms: Vec<f64> = matrix.links.strengths().into_iter().enumerate().map(term).collect();
        let magnitude = 2.0 * terms.iter().copied().fold(0.0, f64::max);
        let factors = (0..matrix.node_count()).map(|node| square(node).sqrt()).collect();
        let is_finite = magnitude.is_finite() && terms.iter().all(|term| term.is_finite());
        is_finite.then_some(Self { operator, factors, magnitude })
    }
}

impl SymmetricOperator for Normalized<'_> {
    fn dimension(&self) -> usize {
        self.factors.len()
    }

    fn apply(&self, x: &[f64], product: &mut [f64]) {
        let scaled: Vec<f64> = x.iter().zip(&self.factors).map(|(x, factor)| x * factor).collect();
        self.operator.apply(&scaled, product);
        product.iter_mut().zip(&self.factors).for_each(|(entry, factor)| *entry *= factor);
    }

    fn magnitude(&self) -> Option<f64> {
        Some(self.magnitude)
    }
}

/// A number of communities that is enough to reach the highest Q: one more than the number of
/// positive eigenvalues of M − Diag(M·1). It takes the dense spectrum, and so O(n³) time.
///
/// ```
/// use thermodularity::linalg::DenseSolver;
/// use thermodularity::{Graph, ModularityMatrix, NgModularity, spectral};
///
/// let graph = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])?;
/// let matrix = ModularityMatrix::new(&graph, NgModularity)?;
/// assert_eq!(spectral::community_count_bound(&matrix, DenseSolver::default())?, 2);
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If there are more nodes than the solver takes.
pub fn community_count_bound(matrix: &ModularityMatrix, solver: DenseSolver) -> Result<usize> {
    solver.check_size(matrix.node_count())?;
    let corrected = ModularityMatrix { diagonal: corrected_diagonal(matrix), ..matrix.clone() };
    let noise = Operator::new(&corrected).noise();
    let spectrum = solver.spectrum(&corrected.to_dense()?)?;
    Ok(1 + spectrum.eigenvalues.iter().filter(|&&value| value > noise).count())
}
