//! An immutable sparse weighted graph with node names.

mod arcs;
mod build;
mod convert;
mod derive;
mod edge_list;
mod layers;
mod links;
mod prune;
mod rows;
mod sides;
mod signs;
#[cfg(feature = "serde")]
mod stored;

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1};

use crate::error::{Error, Result, check_limit};
use arcs::Arcs;
pub(crate) use build::check_node_count;
pub(crate) use convert::checked_offsets;
pub(crate) use edge_list::{Bundle, EdgeList, SortedEdges};
pub use layers::{Coupling, Layers};
pub(crate) use links::Links;
pub use prune::Pruned;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredGraph;

/// A graph with weights, loops, isolated nodes and, optionally, node names. It can also have
/// [directions](Self::from_arcs) or [signs](Self::from_signed_edges), [sides](Self::with_sides) and
/// [layers](Self::from_layers).
///
/// Nodes are numbered from 0. Repeated edges add up, and so do the two directions of a pair.
/// A weight of zero means no edge. A loop of weight w adds 2w to its node's degree, as in igraph
/// and NetworkX. Memory is linear in nodes and edges, and clones share it.
///
/// ```
/// use thermodularity::Graph;
///
/// let graph = Graph::from_named_edges([("ann", "bo"), ("bo", "cy"), ("cy", "cy")])?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (3, 3));
/// assert_eq!(graph.degrees().to_vec(), [1.0, 2.0, 3.0]);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Graph {
    links: Arc<Links>,
    loops: Arc<[f64]>,
    degrees: Arc<[f64]>,
    arcs: Option<Arcs>,
    names: Option<Arc<[Box<str>]>>,
    /// For a derived graph, each node's index in the graph that the user built.
    origins: Option<Arc<[u32]>>,
    sides: Option<Arc<[bool]>>,
    layers: Option<Arc<Layers>>,
}

impl Graph {
    /// The most nodes that a graph can have.
    pub const MAX_NODES: usize = 100_000_000;

    /// The most nodes for which an n × n array is built: 20,000, which takes 3.2 GB.
    pub const MAX_DENSE_NODES: usize = 20_000;

    /// The number of nodes, n.
    pub fn node_count(&self) -> usize {
        self.degrees.len()
    }

    /// The number of distinct pairs that are joined, loops included: m.
    pub fn edge_count(&self) -> usize {
        self.links.pair_count() + self.loops.iter().filter(|&&weight| weight != 0.0).count()
    }

    /// The sum of the weights of all edges.
    pub fn total_weight(&self) -> f64 {
        self.volume() / 2.0
    }

    /// The sum of all degrees, which is twice the total weight.
    pub fn volume(&self) -> f64 {
        self.degrees.iter().fold(0.0, |sum, degree| sum + degree)
    }

    /// The weighted degrees d = A·1.
    pub fn degrees(&self) -> ArrayView1<'_, f64> {
        ArrayView1::from(&*self.degrees)
    }

    /// Each edge once, as (lower node, higher node, weight), with the loops last.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        let loops = self.loops.iter().enumerate().filter(|&(_, &weight)| weight != 0.0);
        self.links.pairs().chain(loops.map(|(node, &weight)| (node, node, weight)))
    }

    /// The other nodes that `node` is joined to, with the weights. A node past the end has none.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        (node < self.node_count()).then(|| self.links.row(node)).into_iter().flatten()
    }

    /// A node's name. Without names, that is its [original index](Self::original_index).
    pub fn name(&self, node: usize) -> Cow<'_, str> {
        match self.names.as_ref().and_then(|names| names.get(node)) {
            Some(name) => Cow::Borrowed(name),
            None => Cow::Owned(self.original_index(node).to_string()),
        }
    }

    /// The names of all nodes, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.node_count()).map(|node| self.name(node))
    }

    /// The node with this name. Takes O(n).
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names().position(|candidate| candidate == name)
    }

    /// A node's index in the graph that this one was derived from, through any number of steps.
    ///
    /// Subgraphs, pruned graphs and null networks are derived. A variant that looks up data of its
    /// own should index it with this, so that it works on them too.
    pub fn original_index(&self, node: usize) -> usize {
        let origin = self.origins.as_ref().and_then(|origins| origins.get(node));
        origin.map_or(node, |&origin| origin as usize)
    }

    /// The adjacency matrix A, with twice the weight of each loop on its diagonal.
    ///
    /// # Errors
    /// If there are more than [`MAX_DENSE_NODES`](Self::MAX_DENSE_NODES) nodes.
    pub fn to_adjacency(&self) -> Result<Array2<f64>> {
        dense(&self.links, self.adjacency_diagonal().view(), "use `edges` instead")
    }

    /// Refuses the graph if some edge (node, node, weight) `is_unfit`, as a variant may have to.
    ///
    /// # Errors
    /// [`Error::UnfitEdge`] for the first such edge. The `reason` follows its name in the message.
    pub fn refuse_edges(
        &self,
        is_unfit: impl Fn(usize, usize, f64) -> bool,
        reason: &'static str,
    ) -> Result<()> {
        let Some((i, j, _)) = self.listed().find(|&(i, j, weight)| is_unfit(i, j, weight)) else {
            return Ok(());
        };
        Err(Error::UnfitEdge { from: self.name(i).into(), to: self.name(j).into(), reason })
    }

    /// The arcs of a directed graph, and the edges of any other.
    pub(crate) fn listed(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        self.arcs().chain((!self.is_directed()).then(|| self.edges()).into_iter().flatten())
    }

    /// What each node gets of these (node, amount).
    fn sums(&self, amounts: impl Iterator<Item = (usize, f64)>) -> Array1<f64> {
        let mut sums = Array1::zeros(self.node_count());
        amounts.for_each(|(node, amount)| sums[node] += amount);
        sums
    }

    pub(crate) fn links(&self) -> &Arc<Links> {
        &self.links
    }

    pub(crate) fn adjacency_diagonal(&self) -> Array1<f64> {
        self.loops.iter().map(|weight| 2.0 * weight).collect()
    }
}

/// The symmetric array with these links and this diagonal.
pub(crate) fn dense(
    links: &Links,
    diagonal: ArrayView1<f64>,
    advice: &'static str,
) -> Result<Array2<f64>> {
    check_dense(diagonal.len(), advice)?;
    let mut array = Array2::from_diag(&diagonal);
    for (i, j, weight) in links.pairs() {
        (array[[i, j]], array[[j, i]]) = (weight, weight);
    }
    Ok(array)
}

pub(crate) fn check_dense(nodes: usize, advice: &'static str) -> Result<()> {
    check_limit("the number of rows of a dense matrix", nodes, Graph::MAX_DENSE_NODES, advice)
}

/// Lets entry points take `graph` and `&graph` alike. Nothing is copied.
impl From<&Graph> for Graph {
    fn from(graph: &Graph) -> Self {
        graph.clone()
    }
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("Graph"))
            .field("nodes", &self.node_count())
            .field("edges", &self.edge_count())
            .field("total_weight", &self.total_weight())
            .finish_non_exhaustive()
    }
}
