//! Recursive pruning of leaves, and the way back to the whole graph.

use super::Graph;
use crate::error::{Result, check_length};
use crate::partition::Partition;

/// What [`Graph::prune_leaves`] leaves of a graph, with the way back to all of its nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pruned {
    graph: Graph,
    hosts: Vec<usize>,
}

impl Graph {
    /// Deletes leaves until there are none, as Massen & Doye do, in O(n + m).
    ///
    /// A leaf has one neighbour and no loop. Its edge goes with it, whatever its weight, so degrees
    /// and Q are those of the smaller graph. Of a component that is a tree, one central node stays,
    /// isolated. Names, order and [original indices](Self::original_index) carry over. A node with
    /// a negative edge is no leaf, and nor is one with copies in several layers.
    ///
    /// ```
    /// use thermodularity::{Graph, Partition};
    ///
    /// let tadpole = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)])?;
    /// let pruned = tadpole.prune_leaves();
    /// assert_eq!(pruned.graph().node_count(), 3);
    /// let whole = pruned.expand(&Partition::from_labels([0, 0, 1]))?;
    /// assert_eq!(whole.labels(), [0, 0, 1, 1, 1]);
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    pub fn prune_leaves(&self) -> Pruned {
        let nodes = self.node_count();
        let mut neighbours: Vec<usize> = (0..nodes).map(|i| self.links.span(i).len()).collect();
        let is_tied = self.tied_nodes();
        let is_leaf = |node: usize, neighbours: usize| neighbours == 1 && !is_tied[node];
        let mut leaves: Vec<usize> = (0..nodes).filter(|&i| is_leaf(i, neighbours[i])).collect();
        let mut parents: Vec<Option<usize>> = vec![None; nodes];
        let mut next = 0;
        while let Some(&leaf) = leaves.get(next) {
            next += 1;
            // The last node of a tree finds that all its neighbours are gone.
            let Some((parent, _)) = self.links.row(leaf).find(|&(j, _)| parents[j].is_none())
            else {
                continue;
            };
            parents[leaf] = Some(parent);
            neighbours[parent] -= 1;
            leaves.extend(is_leaf(parent, neighbours[parent]).then_some(parent));
        }

        let kept: Vec<usize> = (0..nodes).filter(|&node| parents[node].is_none()).collect();
        let mut hosts = vec![0; nodes];
        kept.iter().enumerate().for_each(|(place, &node)| hosts[node] = place);
        // A parent goes after its leaves, so in reverse its host is known before theirs.
        for &leaf in leaves.iter().rev() {
            hosts[leaf] = hosts[parents[leaf].unwrap_or(leaf)];
        }
        let graph = self.subgraph(&kept).expect("the kept nodes exist, and are distinct");
        Pruned::new(graph, hosts)
    }

    /// Whether each node has something besides positive links that decides where it belongs.
    fn tied_nodes(&self) -> Vec<bool> {
        let is_repelled =
            |node| self.links.is_signed() && self.links.row(node).any(|it| it.1 < 0.0);
        let mut is_tied: Vec<bool> =
            self.loops.iter().enumerate().map(|(i, &own)| own != 0.0 || is_repelled(i)).collect();
        if let Some(layers) = self.layers() {
            let mut copies = vec![0_u32; layers.node_names().len()];
            layers.places().for_each(|(node, _)| copies[node] += 1);
            layers.places().zip(&mut is_tied).for_each(|((node, _), it)| *it |= copies[node] > 1);
        }
        is_tied
    }
}

impl Pruned {
    pub(crate) fn new(graph: Graph, hosts: Vec<usize>) -> Self {
        Self { graph, hosts }
    }

    /// The graph without its leaves.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// For each node of the whole graph, the node of the pruned one that it is, or hung from.
    pub fn hosts(&self) -> &[usize] {
        &self.hosts
    }

    /// The number of nodes that were deleted.
    pub fn leaf_count(&self) -> usize {
        self.hosts.len() - self.graph.node_count()
    }

    /// The partition of the whole graph in which each leaf joins the node that it hung from.
    ///
    /// # Errors
    /// If the partition does not fit the pruned graph.
    pub fn expand(&self, partition: &Partition) -> Result<Partition> {
        let labels = self.expand_values(partition.labels())?;
        Ok(Partition::from_indices(labels.into_iter().map(|label| label as u32)))
    }

    /// A value for each node of the whole graph: each leaf gets that of the node it hung from.
    ///
    /// # Errors
    /// If there is not one value for each node of the pruned graph.
    pub fn expand_values<T: Clone>(&self, values: &[T]) -> Result<Vec<T>> {
        check_length("the result for the pruned graph", self.graph.node_count(), values.len())?;
        Ok(self.hosts.iter().map(|&host| values[host].clone()).collect())
    }
}
