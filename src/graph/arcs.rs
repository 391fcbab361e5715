//! Graphs whose edges have directions.

use std::sync::Arc;

use ndarray::Array1;

use super::build::Weights;
use super::edge_list::{Bundle, SortedEdges};
use super::{EdgeList, Graph};
use crate::error::Result;

/// (from, to, weight), with each ordered pair at most once.
pub(super) type Arcs = Arc<[(u32, u32, f64)]>;

impl Graph {
    /// A directed graph, from arcs (from, to, weight). Its nodes run from 0 to the highest index.
    ///
    /// Only [`arcs`](Self::arcs) and the methods beside it show the directions. To all others, and
    /// to variants that ignore directions, the two arcs of a pair are one edge with their sum.
    ///
    /// ```
    /// let graph = thermodularity::Graph::from_arcs([(0, 1, 3.0), (1, 0, 1.0), (1, 2, 1.0)])?;
    /// assert_eq!(graph.out_degrees().to_vec(), [3.0, 2.0, 0.0]);
    /// assert_eq!(graph.edges().collect::<Vec<_>>(), [(0, 1, 4.0), (1, 2, 1.0)]);
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are too many nodes.
    pub fn from_arcs(arcs: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let (list, nodes) = EdgeList::numbered(arcs, Weights::Positive)?;
        Self::from_arc_list(nodes, list)
    }

    /// A directed graph between named nodes, which are numbered in order of first appearance.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are too many nodes.
    pub fn from_named_arcs<N: AsRef<str>>(
        arcs: impl IntoIterator<Item = (N, N, f64)>,
    ) -> Result<Self> {
        let (list, names) = EdgeList::named(arcs, Weights::Positive)?;
        Ok(Self::from_arc_list(names.len(), list)?.with_distinct_names(names))
    }

    /// Like [`with_edges`](Self::with_edges), but the result is directed.
    ///
    /// # Errors
    /// If a node does not exist, or a weight is negative or not finite.
    pub fn with_arcs(&self, arcs: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let list = self.checked(arcs, Weights::Positive)?;
        Ok(Self::from_arc_list(self.node_count(), list)?.on_nodes_of(self))
    }

    /// Whether the edges have directions.
    pub fn is_directed(&self) -> bool {
        self.arcs.is_some()
    }

    /// Each arc once, as (from, to, weight). A graph without directions has none.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        let arcs = self.arcs.iter().flat_map(|arcs| arcs.iter());
        arcs.map(|&(from, to, weight)| (from as usize, to as usize, weight))
    }

    /// The weight of the arcs that leave each node.
    pub fn out_degrees(&self) -> Array1<f64> {
        self.sums(self.arcs().map(|(from, _, weight)| (from, weight)))
    }

    /// The weight of the arcs that enter each node.
    pub fn in_degrees(&self) -> Array1<f64> {
        self.sums(self.arcs().map(|(_, to, weight)| (to, weight)))
    }

    pub(crate) fn from_arc_list(nodes: usize, arcs: EdgeList) -> Result<Self> {
        super::check_node_count(nodes)?;
        Self::from_directed_bundles(arcs.sort(nodes), |bundle| bundle.sums)
    }

    /// The graph in which `weights` decides what the arcs between each pair come to: from the lower
    /// node, as loops are, and from the higher.
    pub(crate) fn from_directed_bundles(
        edges: SortedEdges,
        weights: impl Fn(&Bundle) -> [f64; 2],
    ) -> Result<Self> {
        let both_ways = |bundle: Bundle| {
            let ([forward, back], i, j) = (weights(&bundle), bundle.lower, bundle.higher);
            [(i as u32, j as u32, forward), (j as u32, i as u32, back)]
        };
        let arcs = edges.bundles().flat_map(both_ways).filter(|arc| arc.2 > 0.0).collect();
        let graph = Self::from_bundles(edges, |bundle| weights(bundle).iter().sum())?;
        Ok(Self { arcs: Some(arcs), ..graph })
    }
}
