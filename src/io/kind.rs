//! What a graph keeps of its file, besides nodes and weights.

use super::Remedy;

/// The kind of graph to read. Each has a variant of modularity with the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Kind {
    /// Directions and layers add up, and negative weights are refused.
    #[default]
    Plain,
    /// Edges keep their directions. One that has none runs both ways.
    Directed,
    /// Nodes are on two sides, such as the two columns of an edge list.
    Bipartite,
    /// Weights may be negative.
    Signed,
    /// Each edge is in a layer, which has its own copies of the nodes.
    Multilayer,
}

impl Kind {
    /// The offer to read a file as this kind.
    pub(super) fn offer(self, purpose: impl Into<String>) -> Remedy {
        Remedy::new(purpose).set("kind", format!("{self:?}").to_lowercase())
    }
}

/// What a file says about the direction of an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Direction {
    /// Nothing, as in most edge lists. If directions are kept, it leaves its first node.
    #[default]
    Unstated,
    /// It is an entry of a matrix, from its row to its column.
    Entry,
    OneWay,
    BothWays,
}

impl Direction {
    pub(super) fn stated(is_directed: bool) -> Self {
        if is_directed { Self::OneWay } else { Self::BothWays }
    }

    /// The direction that GraphML, GEXF and Gephi's tables mean by this word.
    pub(super) fn named(word: &str) -> Option<Self> {
        let is = |name: &str| word.eq_ignore_ascii_case(name);
        (is("directed") || is("undirected") || is("mutual")).then(|| Self::stated(is("directed")))
    }
}
