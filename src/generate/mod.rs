//! Networks from parameters. The same seed always gives the same network.

mod karate;
mod pair_set;
mod random;
mod regular;
mod rewire;
mod swap;
mod ties;
mod trade;

pub use karate::karate_club;
pub(crate) use pair_set::{Pair, PairSet};
pub use random::{block_model, erdos_renyi, planted};
pub use regular::{apollonian, cliques, grid, lattice, path, ring, torus};
pub use rewire::rewire;
pub(crate) use rewire::rewire_and;
pub use swap::scale_free;
pub(crate) use ties::{Class, Ties};

use crate::error::{Error, Result, check_limit};
use crate::graph::{Graph, check_node_count};
use crate::partition::Partition;

/// The most edges that a generator makes.
pub const MAX_EDGES: usize = 500_000_000;

/// A network with the groups that were planted in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Planted {
    /// The network.
    pub graph: Graph,
    /// The planted groups.
    pub groups: Partition,
}

impl Planted {
    /// P_in, the share of the edges that lie inside groups. It is 0 if there are no edges.
    pub fn p_in(&self) -> f64 {
        let labels = self.groups.labels();
        let inside = self.graph.edges().filter(|&(i, j, _)| labels[i] == labels[j]).count();
        inside as f64 / self.graph.edge_count().max(1) as f64
    }
}

/// Refuses a network that is too large, before any of it is made.
fn check_size(nodes: usize, edges: usize) -> Result<()> {
    check_node_count(nodes)?;
    check_limit("the number of edges", edges, MAX_EDGES, "ask for a smaller network")
}

fn check_at_least(name: &'static str, value: usize, least: usize) -> Result<()> {
    if value < least {
        return Err(Error::parameter(name, value as f64, format!("at least {least}")));
    }
    Ok(())
}

fn check_share(name: &'static str, value: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&value) {
        return Err(Error::parameter(name, value, "between 0 and 1"));
    }
    Ok(())
}

fn unweighted(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Graph> {
    Graph::from_edge_list(nodes, edges.into_iter().map(|(i, j)| (i, j, 1.0)).collect())
}

/// The number of pairs among `nodes`.
fn pairs(nodes: usize) -> usize {
    nodes.saturating_mul(nodes.saturating_sub(1)) / 2
}
