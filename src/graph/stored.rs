//! A graph as a saved run holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Arcs, Graph, Layers, Links};
use crate::store::words;

/// The fields of a [`Graph`], which does not let just any data become one.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGraph {
    links: Arc<Links>,
    #[serde(with = "words")]
    loops: Arc<[f64]>,
    #[serde(with = "words")]
    degrees: Arc<[f64]>,
    arcs: Option<Arcs>,
    names: Option<Arc<[Box<str>]>>,
    origins: Option<Arc<[u32]>>,
    sides: Option<Arc<[bool]>>,
    layers: Option<Arc<Layers>>,
}

impl From<&Graph> for StoredGraph {
    fn from(graph: &Graph) -> Self {
        let Graph { links, loops, degrees, arcs, names, origins, sides, layers } = graph.clone();
        Self { links, loops, degrees, arcs, names, origins, sides, layers }
    }
}

impl From<StoredGraph> for Graph {
    fn from(stored: StoredGraph) -> Self {
        let StoredGraph { links, loops, degrees, arcs, names, origins, sides, layers } = stored;
        Self { links, loops, degrees, arcs, names, origins, sides, layers }
    }
}
