//! What an analysis returns.

use super::cohesion::cohesions;
use super::community::Community;
use super::description::{Description, Grouping};
use super::draws::{Allowance, Picks};
use super::groups::Groups;
use super::hierarchy::Hierarchy;
use super::linkage::link;
use super::membership::{Node, nodes};
use super::node_map::NodeMap;
use super::portrait::{Portrait, Source};
use super::robustness::Robustness;
use super::scale::Scale;
use super::settling::Settling;
use super::significance::Significance;
use super::tested::Tested;
use super::verdict::Verdict;
use crate::borders::{Border, Level};
use crate::ensemble::Ensemble;
use crate::error::{Result, check_length, check_positive};
use crate::graph::{Graph, Pruned};
use crate::job::Deadline;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// Whether a network's communities are real, which ones, and how they nest.
/// From [`Analyzer`](super::Analyzer).
///
/// Partitions, communities, nodes and the hierarchy are always those of the whole `graph`. If
/// leaves were pruned, `ensemble`, `significance` and `robustness` are those of the pruned one.
/// With the feature `serde`, all fields but the graphs are serialized.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Analysis {
    /// The whole network.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub graph: Graph,
    /// If leaves were pruned: the graph that was sampled, and the way back from its nodes.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub pruned: Option<Pruned>,
    /// The sampler's result.
    pub ensemble: Ensemble,
    /// The answer.
    pub verdict: Verdict,
    /// The reasons for it, as sentences.
    pub evidence: Vec<String>,
    /// The test against null networks.
    pub significance: Significance,
    /// The communities whose [borders are real](crate::BorderTest), whatever their scale. If the
    /// verdict is `chance` or `degenerate`, or the run was cancelled, it is one community.
    pub distinct: ScoredPartition,
    /// The evidence on each adjacent pair of distinct communities.
    pub borders: Vec<Border>,
    /// Each scale at which communities are distinct, coarsest first. `distinct` is the best
    /// supported of those whose borders all hold. There are none if it is one community.
    pub levels: Vec<Level>,
    /// The test of the [given partition](super::Analyzer::partition), unless the run was cancelled.
    pub tested: Option<Tested>,
    /// The distinct communities, by their numbers.
    pub distinct_communities: Vec<Community>,
    /// Where each node belongs among the distinct communities.
    pub distinct_nodes: Vec<Node>,
    /// The communities that the tables and the report describe.
    pub communities_from: Grouping,
    /// How alike the good partitions are.
    pub robustness: Robustness,
    /// Whether the consensus, the memberships and the cohesions have settled, and how well they are
    /// known. The curves of `ensemble` need not have converged for that.
    pub settling: Settling,
    /// Whether the run exceeded its [time limit](crate::Sampler::time) by more than a fifth,
    /// because the least work that gives a result takes longer.
    pub overran: bool,
    /// The partition with the highest Q that was met.
    pub best: ScoredPartition,
    /// The partition that is most like those drawn at `temperature`. It keeps what they agree on,
    /// and so follows noise less than `best` does. It describes the network at the variant's
    /// resolution, whether or not its borders are real.
    pub consensus: ScoredPartition,
    /// The temperature of the consensus, cohesion, memberships and hierarchy. It is higher where
    /// good partitions agree less, as there is then more noise to average over.
    pub temperature: f64,
    /// The temperatures of the cohesion curves, rising from frozen to molten.
    pub temperatures: Vec<f64>,
    /// The communities of the consensus, by their numbers.
    pub communities: Vec<Community>,
    /// Where each node belongs in the consensus. [`overlapping`](super::overlapping) ranks those
    /// that are shared.
    pub nodes: Vec<Node>,
    /// Which groups hold together more tightly than others.
    pub hierarchy: Hierarchy,
    /// The seed of the run.
    pub seed: u64,
    /// That of the whole graph.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) matrix: ModularityMatrix,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) map: NodeMap,
}

impl Analysis {
    /// The graph of `ensemble`: the pruned one if leaves were pruned, or else the whole one.
    pub fn sampled_graph(&self) -> &Graph {
        self.pruned.as_ref().map_or(&self.graph, Pruned::graph)
    }

    /// The partition, communities and nodes of either grouping.
    pub fn description(&self, of: Grouping) -> Description<'_> {
        let (partition, communities, nodes) = match of {
            Grouping::Distinct => {
                (&self.distinct, &self.distinct_communities, &self.distinct_nodes)
            }
            Grouping::Consensus => (&self.consensus, &self.communities, &self.nodes),
        };
        Description { partition, communities, nodes }
    }

    /// The whole analysis at another [temperature](Self::temperature), from the same samples. One
    /// below the [lowest](Ensemble::lowest_temperature) is raised to it. The verdict stays.
    ///
    /// # Errors
    /// If the temperature is not finite and positive.
    pub fn at_temperature(mut self, temperature: f64) -> Result<Self> {
        let (chosen, sampled) =
            (Some(check_positive("the temperature", temperature)?), &self.ensemble);
        let scale = Scale::new(&sampled.matrix, sampled)?;
        self.temperature =
            scale.consensus_temperature(chosen, || Ok(self.robustness.decided_edges))?;
        self.settling = Settling::measure(&sampled.matrix, sampled, chosen)?;
        let draws = Allowance::HELD.count(&self.map);
        self.portray(draws, Deadline::default())
    }

    /// Fills in all that is read from so many `draws` at its temperature.
    pub(super) fn portray(mut self, draws: usize, deadline: Deadline) -> Result<Self> {
        let Self { ref graph, ref ensemble, ref map, temperature, ref temperatures, .. } = self;
        let (best, distinct) = (&self.best.partition, (&self.distinct.partition, self.verdict));
        let Portrait { consensus, hierarchy, communities, nodes } =
            Source { graph, ensemble, map, deadline }.portrait(
                best,
                distinct,
                temperature,
                draws,
                temperatures,
            )?;
        if let Some(tested) = &mut self.tested {
            tested.measure(map, &Picks::new(ensemble, map, temperature, draws)?);
        }
        (self.consensus, self.hierarchy) = (self.matrix.scored(consensus), hierarchy);
        [self.distinct_communities, self.communities] = communities;
        [self.distinct_nodes, self.nodes] = nodes;
        Ok(self)
    }

    /// Where each node belongs at another temperature, among the communities of the consensus.
    ///
    /// # Errors
    /// If the temperature is below the [lowest](Ensemble::lowest_temperature), or not finite.
    pub fn nodes_at(&self, temperature: f64) -> Result<Vec<Node>> {
        let draws = self.picks(temperature)?.hold();
        Ok(nodes(&self.consensus.partition, Grouping::Consensus, &self.map, &draws))
    }

    /// The hierarchy at another temperature.
    ///
    /// # Errors
    /// As for [`nodes_at`](Self::nodes_at).
    pub fn hierarchy_at(&self, temperature: f64) -> Result<Hierarchy> {
        let draws = self.picks(temperature)?.hold();
        Ok(link(&self.graph, &self.map, &draws, self.ensemble.diagnostics.seed))
    }

    /// The chance that two members are together, for each group of any partition, such as known
    /// classes or a cut of the hierarchy, at any temperature.
    ///
    /// # Errors
    /// As for [`nodes_at`](Self::nodes_at), or if the partition does not fit the whole graph.
    pub fn cohesion_at(&self, groups: &Partition, temperature: f64) -> Result<Vec<f64>> {
        check_length("the partition", self.graph.node_count(), groups.node_count())?;
        let groups = Groups::new(groups, &self.map);
        let [found] = cohesions([(&groups, Grouping::Consensus)], &self.picks(temperature)?);
        let mut all = vec![0.0; groups.sizes.len()];
        groups.proper().zip(found).for_each(|((group, _), cohesion)| all[group] = cohesion.value);
        Ok(all)
    }

    fn picks(&self, temperature: f64) -> Result<Picks<'_>> {
        Picks::new(&self.ensemble, &self.map, temperature, Allowance::HELD.count(&self.map))
    }
}
