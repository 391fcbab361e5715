//! What an analysis says of the user's own partition.

use super::cohesion::cohesions;
use super::description::Grouping;
use super::draws::Picks;
use super::groups::Groups;
use super::membership::{Node, nodes};
use super::node_map::NodeMap;
use crate::borders::{Appraisal, Border};
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// The test of a partition that was given to [`Analyzer::partition`](super::Analyzer::partition).
///
/// It allows for any search, so the partition may have been found on this same graph.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tested {
    /// The partition that was given.
    pub given: ScoredPartition,
    /// The same, after joining the communities that have no real border between them. None is
    /// split, and no node moves. If the verdict is `chance`, it is one community.
    pub merged: ScoredPartition,
    /// The given communities, by their numbers.
    pub communities: Vec<TestedCommunity>,
    /// The evidence on each adjacent pair of them.
    pub borders: Vec<Border>,
    /// How firmly each node belongs to its given community, and which others it sits with.
    pub nodes: Vec<Node>,
}

/// One community of the user's own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TestedCommunity {
    /// The user's [name](super::Analyzer::labels) for it, or else its number.
    pub label: String,
    /// The number of its nodes.
    pub size: usize,
    /// How well good partitions respect it: 1 if none cuts across it, and 0 for random nodes.
    /// It is measured as for a distinct [`Community`](super::Community).
    pub cohesion: f64,
    /// The standard error of `cohesion`.
    pub cohesion_error: f64,
    /// Whether it has links of its own, and is merged with no other.
    pub distinct: bool,
    /// Of the given communities that it is merged with, the one that it has the most links to.
    pub joins: Option<usize>,
    /// Its community in [`Tested::merged`].
    pub merged_into: usize,
    /// Whether it hides distinct parts.
    pub divisible: bool,
    /// How many communities of the finest [level](super::Analysis::levels) it holds a real share of.
    pub parts: usize,
}

impl Tested {
    /// Fills in what comes from the draws at one temperature.
    pub(super) fn measure(&mut self, map: &NodeMap, picks: &Picks) {
        let groups = Groups::new(&self.given.partition, map);
        let [found] = cohesions([(&groups, Grouping::Distinct)], picks);
        for ((group, _), cohesion) in groups.proper().zip(found) {
            let own = &mut self.communities[group];
            (own.cohesion, own.cohesion_error) = (cohesion.value, cohesion.error);
        }
        self.nodes = nodes(&self.given.partition, Grouping::Distinct, map, &picks.hold());
    }
}

impl TestedCommunity {
    /// `"distinct"`, `"not distinct"`, or either with `", divisible"`.
    pub fn state(&self) -> &'static str {
        match (self.distinct, self.divisible) {
            (true, false) => "distinct",
            (true, true) => "distinct, divisible",
            (false, false) => "not distinct",
            (false, true) => "not distinct, divisible",
        }
    }
}

/// The user's partition, with a name for each community.
#[derive(Clone)]
pub(super) struct Given {
    pub(super) partition: Partition,
    pub(super) labels: Vec<String>,
}

impl Given {
    pub(super) fn new(labels: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut all: Vec<String> = labels.into_iter().map(|label| label.to_string()).collect();
        let partition = Partition::from_labels(&all);
        let label = |members: Vec<usize>| std::mem::take(&mut all[members[0]]);
        Self { labels: partition.communities().into_iter().map(label).collect(), partition }
    }

    /// Joins the test of its borders with what the draws show.
    pub(super) fn describe(self, appraisal: Appraisal, matrix: &ModularityMatrix) -> Tested {
        let members = self.partition.communities();
        let describe = |(index, label): (usize, String)| {
            let standing = appraisal.standings[index];
            TestedCommunity {
                label,
                size: members[index].len(),
                cohesion: 0.0,
                cohesion_error: 0.0,
                distinct: standing.distinct,
                joins: standing.joins,
                merged_into: appraisal.merged.labels()[members[index][0]],
                divisible: standing.parts > 1,
                parts: standing.parts,
            }
        };
        Tested {
            communities: self.labels.into_iter().enumerate().map(describe).collect(),
            nodes: Vec::new(),
            given: matrix.scored(self.partition),
            merged: matrix.scored(appraisal.merged),
            borders: appraisal.borders,
        }
    }
}
