//! Graphs made from another one, which remember where their nodes came from.

use std::borrow::Cow;
use std::collections::HashMap;

use super::build::Weights;
use super::{EdgeList, Graph};
use crate::error::{Error, Result, check_node};
use crate::partition::Partition;

impl Graph {
    /// The subgraph induced by `nodes`, in that order, in time linear in their edges, or in all
    /// arcs if the graph is directed.
    /// Names, [original indices](Self::original_index), directions, sides and layers carry over.
    ///
    /// # Errors
    /// If a node does not exist, or is listed twice.
    pub fn subgraph(&self, nodes: &[usize]) -> Result<Self> {
        let mut positions: HashMap<usize, usize, foldhash::fast::RandomState> = HashMap::default();
        for (position, &node) in nodes.iter().enumerate() {
            check_node(node, self.node_count())?;
            if positions.insert(node, position).is_some() {
                return Err(Error::RepeatedNode { name: self.name(node).into_owned() });
            }
        }
        let links = self.links.restrict(nodes, |node| positions.get(&node).copied());
        let loops = nodes.iter().map(|&node| self.loops[node]).collect();
        let names = self.names.as_ref();
        let place = |node: usize| positions.get(&node).map(|&place| place as u32);
        let kept = |(from, to, weight)| Some((place(from)?, place(to)?, weight));
        Ok(Self {
            arcs: self.is_directed().then(|| self.arcs().filter_map(kept).collect()),
            sides: self.sides().map(|sides| nodes.iter().map(|&node| sides[node]).collect()),
            layers: self.layers().map(|layers| layers.restricted(nodes).into()),
            names: names.map(|names| nodes.iter().map(|&node| names[node].clone()).collect()),
            origins: Some(nodes.iter().map(|&node| self.original_index(node) as u32).collect()),
            ..Self::assemble(links, loops)
        })
    }

    /// The same nodes, with their names, original indices, sides and layers, and other edges,
    /// which have no directions.
    ///
    /// # Errors
    /// If a node does not exist, or a weight is negative or not finite.
    pub fn with_edges(&self, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let list = self.checked(edges, Weights::Positive)?;
        Ok(Self::from_edge_list(self.node_count(), list)?.on_nodes_of(self))
    }

    /// The same nodes with the edges of `other`, whose nodes are matched to these by name.
    ///
    /// An edge list cannot name a node without edges, so `other` may lack a few: up to a tenth of
    /// those that have edges here.
    ///
    /// # Errors
    /// If `other` has a node that this graph lacks, or lacks too many.
    pub fn with_edges_of(&self, other: &Self) -> Result<Self> {
        let mut unmatched: HashMap<_, _, foldhash::fast::RandomState> =
            self.names().zip(0..).collect();
        let locate = |name: Cow<str>| match unmatched.remove(&*name) {
            Some(node) => Ok(node),
            None => Err(Error::UnknownNode { name: name.into_owned() }),
        };
        let nodes: Vec<usize> = other.names().map(locate).collect::<Result<_>>()?;
        let missing = unmatched.into_values().filter(|&node| self.degrees[node] > 0.0);
        let missing: Vec<usize> = missing.collect();
        let linked = self.degrees.iter().filter(|&&degree| degree > 0.0).count();
        if let Some(&first) = missing.iter().min().filter(|_| 10 * missing.len() > linked) {
            let name = self.name(first).into_owned();
            return Err(Error::MissingNodes { count: missing.len(), name });
        }
        self.with_edges_like(
            other,
            other.listed().map(|(i, j, weight)| (nodes[i], nodes[j], weight)),
        )
    }

    /// The connected components, in O(n + m). An isolated node is one of its own.
    pub fn components(&self) -> Partition {
        Partition::from_indices(self.links.components(|_, _| true))
    }

    /// The same nodes with other edges, which have directions or signs if those of `model` have.
    pub(crate) fn with_edges_like(
        &self,
        model: &Self,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        if model.is_directed() { self.with_arcs(edges) } else { self.with_signed_edges(edges) }
    }

    pub(super) fn checked(
        &self,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
        weights: Weights,
    ) -> Result<EdgeList> {
        let mut list = EdgeList::default();
        for (from, to, weight) in edges {
            check_node(from.max(to), self.node_count())?;
            if !weights.admit(weight) {
                weights.check(&self.name(from), &self.name(to), weight)?;
            }
            list.push(from as u32, to as u32, weight);
        }
        Ok(list)
    }

    /// These edges, with all that `other` knows of its nodes.
    pub(super) fn on_nodes_of(self, other: &Self) -> Self {
        let Self { names, origins, sides, layers, .. } = other.clone();
        Self { names, origins, sides, layers, ..self }
    }
}
