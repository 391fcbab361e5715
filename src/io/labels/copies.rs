//! Labels for the copies in a graph with layers, from a table that names the nodes themselves.

use std::borrow::Cow;

use super::index::Index;
use crate::graph::Layers;
use crate::io::Reader;
use crate::io::headings::Headings;

pub(super) struct Copies<'a> {
    pub(super) nodes: Index<'a>,
    layers: Index<'a>,
    /// For each node, the layer and the number of each of its copies.
    of_nodes: Vec<Vec<(usize, usize)>>,
}

impl<'a> Copies<'a> {
    pub(super) fn new(layers: &'a Layers) -> Self {
        let index = |names: &'a [Box<str>]| Index::new(names.iter().map(|it| Cow::from(&**it)));
        let mut of_nodes = vec![Vec::new(); layers.node_names().len()];
        layers.places().zip(0..).for_each(|((node, layer), it)| of_nodes[node].push((layer, it)));
        of_nodes.iter_mut().for_each(|copies| copies.sort_unstable());
        Self { nodes: index(layers.node_names()), layers: index(layers.layer_names()), of_nodes }
    }

    /// The column with the layers: the one with their heading, or the second of three without any.
    pub(super) fn column(headings: &Headings, options: &Reader) -> Option<usize> {
        let headed = |name| headings.best(Some(name));
        let is_bare = headings.words.is_empty() && headings.width == 3;
        headed(options.layer_name()).or(headed(crate::io::weight::LAYER)).or(is_bare.then_some(1))
    }

    /// The copy of a node in a layer or, without one, all its copies.
    pub(super) fn find(&self, node: &str, layer: Option<&str>) -> Option<Vec<usize>> {
        let copies = &self.of_nodes[self.nodes.find(node)?];
        let Some(layer) = layer else { return Some(copies.iter().map(|it| it.1).collect()) };
        let at = copies.binary_search_by_key(&self.layers.find(layer)?, |it| it.0).ok()?;
        Some(vec![copies[at].1])
    }
}
