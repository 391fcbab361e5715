//! The checked constructors of [`Graph`].

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ndarray::{ArrayRef2, Axis};

use super::edge_list::{Bundle, SortedEdges};
use super::{EdgeList, Graph, Links};
use crate::error::{Error, Result, check_length, check_limit};

/// Entries that differ from their mirror by less than this share differ only by rounding.
pub(super) const SYMMETRY_TOLERANCE: f64 = 1e-12;

impl Graph {
    /// A graph with edges of weight 1. Its nodes run from 0 to the highest index given.
    ///
    /// # Errors
    /// If that makes more than [`MAX_NODES`](Self::MAX_NODES) nodes.
    pub fn from_edges(edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        Self::from_weighted_edges(edges.into_iter().map(|(from, to)| (from, to, 1.0)))
    }

    /// A graph with weighted edges. Its nodes run from 0 to the highest index given.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are too many nodes.
    pub fn from_weighted_edges(
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        let (list, nodes) = EdgeList::numbered(edges, Weights::Positive)?;
        Self::from_edge_list(nodes, list)
    }

    /// A graph with edges of weight 1 between named nodes, numbered in order of first appearance.
    ///
    /// # Errors
    /// If there are too many nodes.
    pub fn from_named_edges<N: AsRef<str>>(
        edges: impl IntoIterator<Item = (N, N)>,
    ) -> Result<Self> {
        Self::from_named_weighted_edges(edges.into_iter().map(|(from, to)| (from, to, 1.0)))
    }

    /// A graph with weighted edges between named nodes, numbered in order of first appearance.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are too many nodes.
    pub fn from_named_weighted_edges<N: AsRef<str>>(
        edges: impl IntoIterator<Item = (N, N, f64)>,
    ) -> Result<Self> {
        let (list, names) = EdgeList::named(edges, Weights::Positive)?;
        Ok(Self::from_edge_list(names.len(), list)?.with_distinct_names(names))
    }

    /// The graph whose adjacency matrix is `adjacency`. That is A itself, as in Fasino & Tudisco:
    /// a diagonal entry adds its own value to the degree, so it is a loop of half that weight.
    ///
    /// # Errors
    /// If the matrix is not square and symmetric, or an entry is negative or not finite.
    pub fn from_adjacency(adjacency: &ArrayRef2<f64>) -> Result<Self> {
        let nodes = adjacency.len_of(Axis(0));
        check_length("a row of the adjacency matrix", nodes, adjacency.len_of(Axis(1)))?;
        let mut list = EdgeList::default();
        for ((row, column), &entry) in adjacency.indexed_iter().filter(|((i, j), _)| i <= j) {
            let mirror = adjacency[[column, row]];
            Weights::Positive.check(&row, &column, entry)?;
            Weights::Positive.check(&column, &row, mirror)?;
            if (entry - mirror).abs() > SYMMETRY_TOLERANCE * entry.max(mirror) {
                return Err(Error::NotSymmetric { row, column, entry, mirror });
            }
            list.push(row as u32, column as u32, if row == column { entry / 2.0 } else { entry });
        }
        Self::from_edge_list(nodes, list)
    }

    /// The same graph with isolated nodes added at the end, up to `nodes` in all.
    ///
    /// # Errors
    /// If the graph already has more nodes, or has names or sides: add the nodes first.
    pub fn with_node_count(self, nodes: usize) -> Result<Self> {
        let present = self.node_count();
        if nodes < present || self.names.is_some() || self.origins.is_some() || self.sides.is_some()
        {
            let requirement =
                format!("at least {present}, and set before names, sides or deriving");
            return Err(Error::parameter("the number of nodes", nodes as f64, requirement));
        }
        match self.is_directed() {
            true => Self::from_arc_list(nodes, self.arcs().collect()),
            false => Self::from_edge_list(nodes, self.edges().collect()),
        }
    }

    /// The same graph with a name for each node.
    ///
    /// # Errors
    /// If the number of names is wrong, or two are equal.
    pub fn with_names<N: AsRef<str>>(self, names: impl IntoIterator<Item = N>) -> Result<Self> {
        let names: Vec<Box<str>> = names.into_iter().map(|name| name.as_ref().into()).collect();
        check_length("the list of names", self.node_count(), names.len())?;
        let mut seen: HashSet<&str> = HashSet::with_capacity(names.len());
        if let Some(name) = names.iter().find(|name| !seen.insert(name)) {
            return Err(Error::RepeatedNode { name: name.to_string() });
        }
        Ok(self.with_distinct_names(names))
    }

    pub(crate) fn with_distinct_names(self, names: Vec<Box<str>>) -> Self {
        Self { names: Some(names.into()), ..self }
    }

    pub(crate) fn from_edge_list(nodes: usize, edges: EdgeList) -> Result<Self> {
        check_node_count(nodes)?;
        Self::from_bundles(edges.sort(nodes), Bundle::total)
    }

    /// The graph in which `weight` decides what the edges between each pair come to.
    pub(crate) fn from_bundles(
        edges: SortedEdges,
        weight: impl Fn(&Bundle) -> f64,
    ) -> Result<Self> {
        let (links, loops) = edges.compress(weight);
        Self::assemble(links, loops).within_scale()
    }

    pub(super) fn within_scale(self) -> Result<Self> {
        match self.total_weight() {
            total if total == 0.0 || (1e-300..=1e300).contains(&total) => Ok(self),
            total => Err(Error::WeightScale { total }),
        }
    }

    /// The graph with these links, and no loops or names.
    pub(crate) fn from_links(links: Arc<Links>) -> Self {
        let loops = vec![0.0; links.node_count()];
        Self::assemble(links, loops)
    }

    pub(super) fn assemble(links: impl Into<Arc<Links>>, loops: Vec<f64>) -> Self {
        let links = links.into();
        let degree = |(node, own): (usize, &f64)| links.row(node).strength() + 2.0 * own.abs();
        let degrees = loops.iter().enumerate().map(degree).collect();
        let (arcs, names, origins, sides, layers) = Default::default();
        Self { links, loops: loops.into(), degrees, arcs, names, origins, sides, layers }
    }
}

impl FromIterator<(usize, usize, f64)> for EdgeList {
    fn from_iter<I: IntoIterator<Item = (usize, usize, f64)>>(edges: I) -> Self {
        let mut list = Self::default();
        edges.into_iter().for_each(|(from, to, weight)| list.push(from as u32, to as u32, weight));
        list
    }
}

impl EdgeList {
    /// Checked edges between numbered nodes, and the number of nodes that they need.
    pub(super) fn numbered(
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
        weights: Weights,
    ) -> Result<(Self, usize)> {
        let (mut list, mut nodes) = (Self::default(), 0);
        for (from, to, weight) in edges {
            weights.check(&from, &to, weight)?;
            nodes = from.max(to).saturating_add(1).max(nodes);
            check_node_count(nodes)?;
            list.push(from as u32, to as u32, weight);
        }
        Ok((list, nodes))
    }

    /// Checked edges between named nodes, and the names in order of first appearance.
    pub(super) fn named<N: AsRef<str>>(
        edges: impl IntoIterator<Item = (N, N, f64)>,
        weights: Weights,
    ) -> Result<(Self, Vec<Box<str>>)> {
        let mut indices: HashMap<Box<str>, u32> = HashMap::new();
        let (mut list, mut names) = (Self::default(), Vec::new());
        for (from, to, weight) in edges {
            weights.check(from.as_ref(), to.as_ref(), weight)?;
            let [from, to] = [from.as_ref(), to.as_ref()].map(|name| {
                indices.get(name).copied().unwrap_or_else(|| {
                    indices.insert(name.into(), names.len() as u32);
                    names.push(Box::from(name));
                    names.len() as u32 - 1
                })
            });
            check_node_count(names.len())?;
            list.push(from, to, weight);
        }
        Ok((list, names))
    }
}

/// The weights that a constructor takes. Zero always means no edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weights {
    Positive,
    Signed,
}

impl Weights {
    pub(super) fn admit(self, weight: f64) -> bool {
        weight.is_finite() && (weight >= 0.0 || self == Self::Signed)
    }

    pub(super) fn check<N: ToString + ?Sized>(self, from: &N, to: &N, weight: f64) -> Result<()> {
        if self.admit(weight) {
            return Ok(());
        }
        Err(Error::InvalidWeight { from: from.to_string(), to: to.to_string(), weight })
    }
}

pub(crate) fn check_node_count(nodes: usize) -> Result<()> {
    let advice = "if the numbers are identifiers rather than indices, give them as names";
    check_limit("the number of nodes", nodes, Graph::MAX_NODES, advice)
}
