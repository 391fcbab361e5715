//! Graphs in which a node has a copy in each of several layers.

use std::collections::HashMap;
use std::sync::Arc;

use super::{EdgeList, Graph};
use crate::error::{Error, Result, check_length, check_limit};

/// The couplings of 1,000 nodes in each of 500 layers without order are just within this.
const MOST_COUPLINGS: usize = 125_000_000;

/// Which layers are coupled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Coupling {
    /// Each with the next, like moments in time.
    #[default]
    Ordered,
    /// Each with all others, like kinds of relation.
    Unordered,
}

/// The layers of a [`Graph`], each of whose nodes is then the *copy* of some node in some layer.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layers {
    coupling: Coupling,
    layer_names: Arc<[Box<str>]>,
    node_names: Arc<[Box<str>]>,
    /// The node and the layer of each copy.
    places: Vec<(u32, u32)>,
}

impl Layers {
    /// Which layers are coupled.
    pub fn coupling(&self) -> Coupling {
        self.coupling
    }

    /// The names of the layers, in their order.
    pub fn layer_names(&self) -> &[Box<str>] {
        &self.layer_names
    }

    /// The names of the nodes that have copies, in order of first appearance.
    pub fn node_names(&self) -> &[Box<str>] {
        &self.node_names
    }

    /// For each copy, its node and its layer, as positions in those lists.
    pub fn places(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.places.iter().map(|&(node, layer)| (node as usize, layer as usize))
    }

    /// For each copy, the names of its node and of its layer.
    pub fn named_places(&self) -> impl ExactSizeIterator<Item = (&str, &str)> + Clone + '_ {
        self.places().map(|(node, layer)| (&*self.node_names[node], &*self.layer_names[layer]))
    }

    /// The copies in each layer.
    pub fn copies(&self) -> Vec<Vec<usize>> {
        let mut copies = vec![Vec::new(); self.layer_names.len()];
        self.places().enumerate().for_each(|(copy, (_, layer))| copies[layer].push(copy));
        copies
    }

    /// The pairs of copies that are coupled. In ordered layers, a node that is missing from one
    /// layer is not coupled across the gap.
    ///
    /// # Errors
    /// If there are more than 125 million.
    pub fn coupled_pairs(&self) -> Result<Vec<(usize, usize)>> {
        let mut copies: Vec<usize> = (0..self.places.len()).collect();
        copies.sort_unstable_by_key(|&copy| self.places[copy]);
        let nodes = || copies.chunk_by(|&a, &b| self.places[a].0 == self.places[b].0);
        if self.coupling == Coupling::Ordered {
            let follows = |&(a, b): &(usize, usize)| self.places[a].1 + 1 == self.places[b].1;
            let steps = nodes().flat_map(|own| own.windows(2)).map(|pair| (pair[0], pair[1]));
            return Ok(steps.filter(follows).collect());
        }
        let count = nodes().map(|own| own.len() * (own.len() - 1) / 2).sum();
        let advice = "order the layers, or join some";
        check_limit("the number of couplings between layers", count, MOST_COUPLINGS, advice)?;
        let mut pairs = Vec::with_capacity(count);
        for own in nodes() {
            (0..own.len()).for_each(|at| pairs.extend(own[..at].iter().map(|&a| (a, own[at]))));
        }
        Ok(pairs)
    }

    pub(super) fn restricted(&self, copies: &[usize]) -> Self {
        Self {
            coupling: self.coupling,
            layer_names: Arc::clone(&self.layer_names),
            node_names: Arc::clone(&self.node_names),
            places: copies.iter().map(|&copy| self.places[copy]).collect(),
        }
    }
}

impl Graph {
    /// One graph of several named layers, whose nodes are matched by name. They need not all have
    /// the same nodes. The copies come layer by layer, and are named `node@layer`.
    ///
    /// ```
    /// use thermodularity::{Coupling, Graph};
    ///
    /// let spring = Graph::from_named_edges([("ann", "bo"), ("bo", "cy")])?;
    /// let autumn = Graph::from_named_edges([("ann", "cy")])?;
    /// let year = Graph::from_layers([("spring", spring), ("autumn", autumn)], Coupling::Ordered)?;
    /// assert_eq!((year.node_count(), &*year.name(4)), (5, "cy@autumn"));
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If two layers have one name, or there are too many copies.
    pub fn from_layers<L: AsRef<str>>(
        layers: impl IntoIterator<Item = (L, Self)>,
        coupling: Coupling,
    ) -> Result<Self> {
        let (names, graphs): (Vec<L>, Vec<Self>) = layers.into_iter().unzip();
        super::check_node_count(graphs.iter().map(Self::node_count).sum())?;
        let (mut list, mut places) = (EdgeList::default(), Vec::new());
        for (layer, graph) in graphs.iter().enumerate() {
            let copy = |node: usize| (places.len() + node) as u32;
            graph.edges().for_each(|(i, j, weight)| list.push(copy(i), copy(j), weight));
            places.extend(graph.names().map(|name| (name, layer)));
        }
        Self::from_edge_list(places.len(), list)?.with_layers(names, places, coupling)
    }

    /// The same graph with layers. `places` gives, for each of its nodes, the name of the node that
    /// it is a copy of, and a position in `layer_names`. The copies are renamed `node@layer`.
    ///
    /// # Errors
    /// If there is not one place for each node, a layer does not exist, or two copies get one name.
    pub fn with_layers<L: AsRef<str>, N: AsRef<str>>(
        self,
        layer_names: impl IntoIterator<Item = L>,
        places: impl IntoIterator<Item = (N, usize)>,
        coupling: Coupling,
    ) -> Result<Self> {
        let layer_names: Arc<[Box<str>]> =
            layer_names.into_iter().map(|name| name.as_ref().into()).collect();
        let places: Vec<(N, usize)> = places.into_iter().collect();
        check_length("the list of places", self.node_count(), places.len())?;
        if let Some(index) = places.iter().position(|place| place.1 >= layer_names.len()) {
            let (value, requirement) = (places[index].1 as f64, "the position of a layer");
            return Err(Error::InvalidEntry { what: "the places", index, value, requirement });
        }
        let name =
            |(node, layer): &(N, usize)| format!("{}@{}", node.as_ref(), layer_names[*layer]);
        let graph = self.with_names(places.iter().map(name))?;

        let mut numbers: HashMap<&str, u32, foldhash::fast::RandomState> = HashMap::default();
        let mut node_names: Vec<Box<str>> = Vec::new();
        let places = places.iter().map(|(name, layer)| {
            let number = numbers.entry(name.as_ref()).or_insert_with(|| {
                node_names.push(name.as_ref().into());
                node_names.len() as u32 - 1
            });
            (*number, *layer as u32)
        });
        let places = places.collect();
        let layers = Layers { coupling, layer_names, node_names: node_names.into(), places };
        Ok(Self { layers: Some(layers.into()), ..graph })
    }

    /// The layers, if the graph has any. Its edges do not include the couplings between them.
    pub fn layers(&self) -> Option<&Layers> {
        self.layers.as_deref()
    }
}
