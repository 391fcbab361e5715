//! How the leading eigenvalue responds to an edge.

use ndarray::{Array1, ArrayView1};

use super::operator::Operator;
use super::signs::are_parallel;
use crate::error::{Error, Result, check_node};
use crate::graph::Graph;
use crate::modularity::{GeneralizedModularity, ModularityMatrix};

/// The weight that is added, as a share of the smaller degree of the two ends.
const STEP: f64 = 1e-4;
const TOLERANCE: f64 = 1e-11;

/// For each pair of nodes, dm_G/dε at ε = 0, where ε is weight added between them and the variant
/// is applied afresh. The pair need not be an edge yet, and may be a loop. In a directed graph
/// the weight goes from the first node to the second.
///
/// The derivative is xᵀ(dM/dε)x, with x the leading eigenvector. So that any variant works, dM/dε
/// comes from differences of its ingredients, to about seven digits. That takes O(n + m) a pair.
///
/// ```
/// use thermodularity::{NgModularity, generate, spectral};
///
/// let club = generate::karate_club();
/// let slopes = spectral::edge_sensitivities(&club, NgModularity, &[(32, 33), (0, 33)])?;
/// assert!(slopes[0] > 0.0, "an edge within a faction sharpens the split");
/// assert!(slopes[1] < 0.0, "an edge between the two leaders blurs it");
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// [`Error::Undefined`] if m_G is multiple or M has no derivative, as when the normalized variant
/// meets an isolated node. Others if a node does not exist, or the variant or the solver fails.
pub fn edge_sensitivities(
    graph: &Graph,
    variant: impl GeneralizedModularity,
    pairs: &[(usize, usize)],
) -> Result<Vec<f64>> {
    pairs.iter().try_for_each(|&(i, j)| check_node(i.max(j), graph.node_count()))?;
    let matrix = ModularityMatrix::new(graph, &variant)?;
    let x = simple_eigenvector(&matrix)?;
    let mean_degree = graph.volume() / graph.node_count() as f64;
    let slope = |&(i, j): &(usize, usize)| {
        let degrees = [i, j].map(|node| graph.degrees()[node]).into_iter();
        let step = STEP * degrees.filter(|&d| d > 0.0).reduce(f64::min).unwrap_or(mean_degree);
        let change = |weight: f64| -> Result<Change> {
            let heavier = graph.with_edges_like(graph, graph.listed().chain([(i, j, weight)]))?;
            Ok(Change::between(&matrix, &ModularityMatrix::new(&heavier, &variant)?, &x))
        };
        let (once, twice) = (change(step)?, change(2.0 * step)?);
        if (twice.links - 2.0 * once.links).abs() > 0.1 * twice.links {
            return Err(undefined("the variant's A does not change smoothly with this edge"));
        }
        // This combination of the two differences cancels their second-order error.
        Ok((2.0 * once.form - twice.form / 2.0) / step)
    };
    pairs.iter().map(slope).collect()
}

fn undefined(reason: &str) -> Error {
    Error::Undefined { what: "the sensitivity of the leading eigenvalue", reason: reason.into() }
}

fn simple_eigenvector(matrix: &ModularityMatrix) -> Result<Array1<f64>> {
    let operator = Operator::new(matrix);
    let solve = |seed: u64| operator.solver().tolerance(TOLERANCE).seed(seed).run();
    let (first, second) = (solve(0)?.vector, solve(1)?.vector);
    match are_parallel(&first, &second, TOLERANCE) {
        true => Ok(first),
        false => Err(undefined("that eigenvalue is multiple")),
    }
}

/// The difference between two matrices, taken entry by entry so that equal entries cancel exactly.
struct Change {
    /// xᵀ·ΔM·x.
    form: f64,
    /// The sum of the links' absolute changes.
    links: f64,
}

impl Change {
    fn between(old: &ModularityMatrix, new: &ModularityMatrix, x: &Array1<f64>) -> Self {
        let mut change = Self { form: 0.0, links: 0.0 };
        let mut row = vec![0.0; x.len()];
        for i in 0..x.len() {
            new.links.row(i).for_each(|(j, weight)| row[j] += weight);
            old.links.row(i).for_each(|(j, weight)| row[j] -= weight);
            for (j, _) in new.links.row(i).chain(old.links.row(i)) {
                let difference = std::mem::take(&mut row[j]);
                change.form += difference * x[i] * x[j];
                change.links += difference.abs();
            }
        }
        let diagonal = &ArrayView1::from(&new.diagonal) - &ArrayView1::from(&old.diagonal);
        change.form += diagonal.dot(&x.pow2()) - new.null.change_from(&old.null, &x.to_vec());
        change
    }
}
