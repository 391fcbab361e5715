//! A test that a set is the leading module, which needs no eigenvector.

use super::operator::sizes;
use crate::error::{Error, Result};
use crate::linalg::vector::largest;
use crate::modularity::ModularityMatrix;

/// The two sides of the sign-pattern inequality. Below, s is 1 on the set and −1 off it, and
/// M₀ = M − (tr M / n)·I.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SignPattern {
    /// sᵀM₀s.
    pub alignment: f64,
    /// √((n − 1)(n − 2))·‖M₀‖, in the Frobenius norm.
    pub threshold: f64,
    /// Whether the alignment exceeds the threshold by more than rounding. If so, m_G is simple, and
    /// its eigenvector has the signs of s or of −s. If not, nothing follows.
    pub holds: bool,
}

/// Tests whether `set` stands out so clearly that it must be one side of the leading eigenvector.
/// The condition is sufficient, not necessary. Takes O(n + m).
///
/// ```
/// use thermodularity::{Graph, ModularityMatrix, NgModularity, spectral};
///
/// let graph = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])?;
/// let matrix = ModularityMatrix::new(&graph, NgModularity)?;
/// assert!(spectral::sign_pattern(&matrix, &[0, 1, 2])?.holds);
/// assert!(!spectral::sign_pattern(&matrix, &[0, 1])?.holds);
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If a node does not exist or is listed twice, or the graph has only one node.
pub fn sign_pattern(matrix: &ModularityMatrix, set: &[usize]) -> Result<SignPattern> {
    let signs = matrix.indicator(set)? * 2.0 - 1.0;
    if signs.len() < 2 {
        let reason = "the graph has only one node".into();
        return Err(Error::Undefined { what: "the sign-pattern test", reason });
    }
    let nodes = signs.len() as f64;
    let strongest = largest(matrix.links.strengths());
    let (adjacency, null_model) = sizes(strongest, &matrix.diagonal, &matrix.null);
    let unit = adjacency + null_model;

    let diagonal = |node: usize| matrix.diagonal[node] - matrix.null.entry(node, node);
    let trace: f64 = (0..signs.len()).map(diagonal).sum();
    let centred = (0..signs.len()).map(|node| ((diagonal(node) - trace / nodes) / unit).powi(2));
    let squares = centred.sum::<f64>() + 2.0 * matrix.pair_squares(unit);

    let alignment = signs.dot(&matrix.dot(&signs)?) - trace;
    let threshold = ((nodes - 1.0) * (nodes - 2.0) * squares).sqrt() * unit;
    // The squares cancel, so rounding can cost the threshold half of its digits.
    let holds = alignment > threshold + 1e-7 * nodes * unit;
    Ok(SignPattern { alignment, threshold, holds })
}
