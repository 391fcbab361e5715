//! The two ways in which an analysis groups the nodes.

use super::community::Community;
use super::membership::Node;
use crate::partition::ScoredPartition;

/// Which communities are meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Grouping {
    /// Those whose borders are real
    #[default]
    Distinct,
    /// Those that good partitions agree on at the variant's resolution, real or not
    Consensus,
}

impl Grouping {
    /// How many of a community's `others` a node must be with to belong to it fully, when a draw
    /// gives it so many `companions`.
    ///
    /// Distinct communities have a scale of their own. So a drawn community that is only a part of
    /// one, or holds all of one and more, agrees with it fully.
    pub(super) fn full_company(self, others: usize, companions: usize) -> f64 {
        let needed = match self {
            Self::Distinct => others.min(companions),
            Self::Consensus => others,
        };
        needed.max(1) as f64
    }

    /// The membership that such a node gets for nothing, if its companions are picked at random
    /// among so many `nodes`. Without this, a community that holds most nodes would never melt.
    pub(super) fn chance_membership(self, others: usize, companions: usize, nodes: usize) -> f64 {
        let larger = others.max(companions);
        match self == Self::Distinct && others.min(companions) > 0 && larger + 1 < nodes {
            true => larger as f64 / (nodes - 1) as f64,
            false => 0.0,
        }
    }
}

/// One grouping of an analysis, from [`Analysis::description`](super::Analysis::description).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Description<'a> {
    /// The community of each node.
    pub partition: &'a ScoredPartition,
    /// The communities, by their numbers.
    pub communities: &'a [Community],
    /// Where each node belongs among them.
    pub nodes: &'a [Node],
}

impl Description<'_> {
    /// What is [exported](crate::io::Export::figure) of each node besides its community, by name.
    pub fn figures(&self) -> [(&'static str, Vec<f64>); 2] {
        let figure = |of: fn(&Node) -> f64| self.nodes.iter().map(of).collect();
        [
            ("frequency", figure(|node| node.frequency)),
            ("overlapping", figure(|node| node.overlapping.into())),
        ]
    }
}
