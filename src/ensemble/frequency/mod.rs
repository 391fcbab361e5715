//! How often nodes share a community, from the partitions that a run has kept.

mod candidates;
mod descent;
mod disagreement;
mod held_out;
mod lambda2;
mod laplacian;
mod order;
mod snapshots;
mod store;
mod table;

use std::sync::OnceLock;

use ndarray::Array2;

use crate::error::{Result, check_length, check_node};
use crate::graph::{Graph, check_dense};
use crate::partition::Partition;
pub(super) use snapshots::{Snapshot, Snapshots};
pub(super) use store::Store;
use table::Table;

/// Partitions drawn from the ensemble at one temperature, and the frequency matrix F that they
/// give: Fᵢⱼ is the share of them in which i and j are together.
///
/// Each ladder gives equally many draws, with the same weights as ⟨Q⟩, so phases that coexist have
/// their true shares. A partition may be drawn more than once. With s draws, memory is O(s·n).
pub struct Frequencies<'a> {
    store: &'a Store,
    /// The draws, ladder by ladder. Repeats are next to each other.
    draws: Vec<&'a Snapshot>,
    /// Made when a pair is first asked for.
    by_node: OnceLock<Table>,
}

impl<'a> Frequencies<'a> {
    /// The drawn partitions, to measure what you like. They all have the same weight.
    pub fn partitions(&self) -> impl ExactSizeIterator<Item = Partition> + '_ {
        self.draws.iter().map(|draw| Partition::from_indices(draw.to_vec()))
    }

    /// Fᵢⱼ, in O(s). It is 1 if i = j.
    ///
    /// # Errors
    /// If a node does not exist.
    pub fn pair(&self, i: usize, j: usize) -> Result<f64> {
        check_node(i.max(j), self.store.nodes)?;
        Ok(self.together(i, j))
    }

    /// The whole of F, in O(s·n²) time and n² memory.
    ///
    /// # Errors
    /// If there are more than [`Graph::MAX_DENSE_NODES`] nodes.
    pub fn to_dense(&self) -> Result<Array2<f64>> {
        let advice = "`pair`, `edges`, `among`, `lambda2` and `fiedler_order` work at any size";
        check_dense(self.store.nodes, advice)?;
        self.among(&(0..self.store.nodes).collect::<Vec<usize>>())
    }

    /// The rows and columns of F for `nodes`, in that order.
    ///
    /// # Errors
    /// If a node does not exist, or there are too many for a dense array.
    pub fn among(&self, nodes: &[usize]) -> Result<Array2<f64>> {
        check_dense(nodes.len(), "ask for fewer nodes")?;
        nodes.iter().try_for_each(|&node| check_node(node, self.store.nodes))?;
        Ok(Table::new(&self.draws, nodes).matrix_in_parallel())
    }

    /// The frequency of each of a graph's edges, as (lower node, higher node, frequency).
    ///
    /// # Errors
    /// If the graph has a different number of nodes.
    pub fn edges(&self, graph: &Graph) -> Result<Vec<(usize, usize, f64)>> {
        check_length("the graph", self.store.nodes, graph.node_count())?;
        Ok(graph.edges().map(|(i, j, _)| (i, j, self.together(i, j))).collect())
    }

    pub(crate) fn together(&self, i: usize, j: usize) -> f64 {
        self.by_node.get_or_init(|| self.table()).share(i, j)
    }

    /// The labels of one draw. Draws are listed ladder by ladder, equally many of each.
    pub(crate) fn labels(&self, draw: usize) -> Vec<u32> {
        self.draws[draw].to_vec()
    }

    /// The numbers of `count` evenly spaced draws.
    pub(crate) fn thinned(&self, count: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        thinned(self.draws.len(), count)
    }

    fn table(&self) -> Table {
        Table::new(&self.draws, &(0..self.store.nodes).collect::<Vec<usize>>())
    }
}

/// `count` evenly spaced numbers below `all`.
fn thinned(all: usize, count: usize) -> impl ExactSizeIterator<Item = usize> {
    (0..count).map(move |at| (2 * at + 1) * all / (2 * count))
}

/// Each draw once, with its share.
fn distinct<'a>(draws: &[&'a Snapshot]) -> impl Iterator<Item = (f64, &'a Snapshot)> {
    let repeats = draws.chunk_by(|a, b| std::ptr::eq(*a, *b));
    repeats.map(|repeats| (repeats.len() as f64 / draws.len() as f64, repeats[0]))
}
