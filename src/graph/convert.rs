//! Conversions from the graph types of other crates.

#[cfg(feature = "petgraph")]
use petgraph::visit::{EdgeRef, GraphProp, IntoEdges, IntoNodeIdentifiers, NodeIndexable};

use super::build::{SYMMETRY_TOLERANCE, Weights};
use super::{EdgeList, Graph, check_node_count};
use crate::error::{Error, Result, check_length, check_node};

impl Graph {
    /// The graph whose adjacency matrix has these compressed sparse rows, as in SciPy or `sprs`:
    /// row i has its entries at `offsets[i]..offsets[i + 1]` of `columns` and `values`.
    ///
    /// Node i is row i. Without `values` every entry is 1. Rows need not be sorted, and repeated
    /// entries add up. As in [`from_adjacency`](Self::from_adjacency), the matrix is A itself.
    ///
    /// ```
    /// let path = thermodularity::Graph::from_csr(&[0, 1, 3, 4], &[1, 0, 2, 1], None)?;
    /// assert_eq!(path.degrees().to_vec(), [1.0, 2.0, 1.0]);
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the arrays do not fit together, the matrix is not symmetric, or an entry is negative or
    /// not finite.
    pub fn from_csr<O, C>(offsets: &[O], columns: &[C], values: Option<&[f64]>) -> Result<Self>
    where
        O: Copy + TryInto<usize>,
        C: Copy + TryInto<usize>,
    {
        let offsets = checked_offsets(offsets, columns.len(), values)?;
        let is_valid = |weight| Weights::Positive.admit(weight);
        if let Some(graph) = Self::from_symmetric_rows(&offsets, columns, values, is_valid, 0.5) {
            return Ok(graph);
        }
        let nodes = offsets.len().saturating_sub(1);
        let mut list = EdgeList::default();
        for row in 0..nodes {
            for at in offsets[row]..offsets[row + 1] {
                let (column, entry) = (to_index(columns[at]), values.map_or(1.0, |all| all[at]));
                check_node(column, nodes)?;
                Weights::Positive.check(&row, &column, entry)?;
                list.push(row as u32, column as u32, entry);
            }
        }
        let edges = list.sort(nodes);
        let lopsided =
            edges.bundles().find(|pair| !pair.is_loop() && !pair.is_mirrored(SYMMETRY_TOLERANCE));
        if let Some(pair) = lopsided {
            let [entry, mirror] = pair.sums;
            return Err(Error::NotSymmetric {
                row: pair.lower,
                column: pair.higher,
                entry,
                mirror,
            });
        }
        Self::from_bundles(edges, |pair| pair.mean())
    }

    /// Converts any of petgraph's graphs, and returns petgraph's id of each node with it, so that
    /// results map back even if nodes were removed. Parallel edges add up. A directed graph
    /// [keeps its directions](Self::from_arcs).
    ///
    /// ```
    /// use petgraph::graphmap::UnGraphMap;
    /// use thermodularity::Graph;
    ///
    /// let theirs = UnGraphMap::<_, f64>::from_edges([("ann", "bo", 2.0), ("bo", "cy", 1.0)]);
    /// let (graph, ids) = Graph::from_petgraph(&theirs, |&weight| weight)?;
    /// assert_eq!((ids[1], graph.degrees()[1]), ("bo", 3.0));
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are too many nodes.
    #[cfg(feature = "petgraph")]
    pub fn from_petgraph<G>(
        graph: G,
        weight: impl FnMut(&G::EdgeWeight) -> f64,
    ) -> Result<(Self, Vec<G::NodeId>)>
    where
        G: IntoNodeIdentifiers + IntoEdges + GraphProp + NodeIndexable,
    {
        Self::convert(graph, weight, Weights::Positive)
    }

    /// Like [`from_petgraph`](Self::from_petgraph), but with weights of
    /// [either sign](Self::from_signed_edges). The two directions of a pair add up.
    ///
    /// # Errors
    /// If a weight is not finite, or there are too many nodes.
    #[cfg(feature = "petgraph")]
    pub fn from_signed_petgraph<G>(
        graph: G,
        weight: impl FnMut(&G::EdgeWeight) -> f64,
    ) -> Result<(Self, Vec<G::NodeId>)>
    where
        G: IntoNodeIdentifiers + IntoEdges + GraphProp + NodeIndexable,
    {
        Self::convert(graph, weight, Weights::Signed)
    }

    #[cfg(feature = "petgraph")]
    fn convert<G>(
        graph: G,
        mut weight: impl FnMut(&G::EdgeWeight) -> f64,
        weights: Weights,
    ) -> Result<(Self, Vec<G::NodeId>)>
    where
        G: IntoNodeIdentifiers + IntoEdges + GraphProp + NodeIndexable,
    {
        let ids: Vec<G::NodeId> = graph.node_identifiers().collect();
        check_node_count(ids.len())?;
        let mut nodes = vec![0; graph.node_bound()];
        ids.iter().zip(0..).for_each(|(&id, node)| nodes[graph.to_index(id)] = node);
        // An undirected edge is at both of its nodes. Most types still yield it once, but `Csr`
        // yields all that its nodes have.
        let at_nodes: usize = ids.iter().map(|&id| graph.edges(id).count()).sum();
        let yields_twice = !graph.is_directed() && graph.edge_references().count() == at_nodes;
        let mut list = EdgeList::default();
        for edge in graph.edge_references() {
            let [from, to] = [edge.source(), edge.target()].map(|id| graph.to_index(id));
            let weight = weight(edge.weight());
            weights.check(&from, &to, weight)?;
            list.push(nodes[from], nodes[to], weight);
        }
        if graph.is_directed() && weights == Weights::Positive {
            return Ok((Self::from_arc_list(ids.len(), list)?, ids));
        }
        let merge = |pair: &super::edge_list::Bundle| match yields_twice && !pair.is_loop() {
            true => pair.sums[usize::from(pair.counts[0] == 0)],
            false => pair.total(),
        };
        Ok((Self::from_bundles(list.sort(ids.len()), merge)?, ids))
    }
}

/// A negative index becomes one that is out of every range.
fn to_index(number: impl TryInto<usize>) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// The offsets of compressed rows that have so many `entries`.
pub(crate) fn checked_offsets(
    offsets: &[impl Copy + TryInto<usize>],
    entries: usize,
    values: Option<&[f64]>,
) -> Result<Vec<usize>> {
    check_node_count(offsets.len().saturating_sub(1))?;
    let offsets: Vec<usize> = offsets.iter().map(|&offset| to_index(offset)).collect();
    let misplaced =
        |&at: &usize| if at == 0 { offsets[0] > 0 } else { offsets[at] < offsets[at - 1] };
    if let Some(index) = (0..offsets.len()).find(misplaced) {
        let (value, requirement) = (offsets[index] as f64, "part of a list that rises from 0");
        return Err(Error::InvalidEntry { what: "the row offsets", index, value, requirement });
    }
    check_length("the list of columns", offsets.last().copied().unwrap_or(0), entries)?;
    check_length("the list of values", entries, values.map_or(entries, <[_]>::len))?;
    Ok(offsets)
}
