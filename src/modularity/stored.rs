//! A graph with its matrix, as a saved run holds them. The matrix stands in for the variant, so a
//! run of any variant opens without it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ModularityMatrix, NullTerm};
use crate::graph::{Graph, Links, StoredGraph};
use crate::store::words;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredModel {
    graph: StoredGraph,
    /// `None` if they are the graph's.
    links: Option<Arc<Links>>,
    #[serde(with = "words")]
    diagonal: Vec<f64>,
    null: NullTerm,
    norm: f64,
}

impl StoredModel {
    pub(crate) fn new(graph: &Graph, matrix: &ModularityMatrix) -> Self {
        let ModularityMatrix { links, diagonal, null, norm } = matrix.clone();
        let links = (!Arc::ptr_eq(&links, graph.links())).then_some(links);
        Self { graph: graph.into(), links, diagonal, null, norm }
    }

    pub(crate) fn open(self) -> (Graph, ModularityMatrix) {
        let Self { graph, links, diagonal, null, norm } = self;
        let graph = Graph::from(graph);
        let links = links.unwrap_or_else(|| Arc::clone(graph.links()));
        (graph, ModularityMatrix { links, diagonal, null, norm })
    }
}
