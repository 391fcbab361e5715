//! Graphs whose edges can be negative.

use ndarray::Array1;

use super::build::Weights;
use super::{EdgeList, Graph};
use crate::error::Result;

impl Graph {
    /// A graph with weights of either sign. Its nodes run from 0 to the highest index given.
    ///
    /// Edges between one pair add up, and so can cancel. Degrees, the volume and the total weight
    /// count each edge by its size. Only a variant that is made for signs takes such a graph.
    ///
    /// ```
    /// let graph = thermodularity::Graph::from_signed_edges([(0, 1, 2.0), (1, 2, -1.0)])?;
    /// assert_eq!(graph.degrees().to_vec(), [2.0, 3.0, 1.0]);
    /// assert_eq!(graph.negative_degrees().to_vec(), [0.0, 1.0, 1.0]);
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is not finite, or there are too many nodes.
    pub fn from_signed_edges(edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let (list, nodes) = EdgeList::numbered(edges, Weights::Signed)?;
        Self::from_edge_list(nodes, list)
    }

    /// A graph with weights of either sign between named nodes, in order of first appearance.
    ///
    /// # Errors
    /// If a weight is not finite, or there are too many nodes.
    pub fn from_named_signed_edges<N: AsRef<str>>(
        edges: impl IntoIterator<Item = (N, N, f64)>,
    ) -> Result<Self> {
        let (list, names) = EdgeList::named(edges, Weights::Signed)?;
        Ok(Self::from_edge_list(names.len(), list)?.with_distinct_names(names))
    }

    /// Like [`with_edges`](Self::with_edges), but the weights may be negative.
    ///
    /// # Errors
    /// If a node does not exist, or a weight is not finite.
    pub fn with_signed_edges(
        &self,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        let list = self.checked(edges, Weights::Signed)?;
        Ok(Self::from_edge_list(self.node_count(), list)?.on_nodes_of(self))
    }

    /// Whether some edge is negative. Takes O(n).
    pub fn is_signed(&self) -> bool {
        self.links.is_signed() || self.loops.iter().any(|&weight| weight < 0.0)
    }

    /// The degrees d⁺ that the positive edges give.
    pub fn positive_degrees(&self) -> Array1<f64> {
        self.degrees_by(|weight| weight.max(0.0))
    }

    /// The degrees d⁻ that the negative edges give, as positive numbers.
    pub fn negative_degrees(&self) -> Array1<f64> {
        self.degrees_by(|weight| (-weight).max(0.0))
    }

    fn degrees_by(&self, count: impl Fn(f64) -> f64) -> Array1<f64> {
        let ends = |(i, j, weight)| [(i, count(weight)), (j, count(weight))];
        self.sums(self.edges().flat_map(ends))
    }
}
