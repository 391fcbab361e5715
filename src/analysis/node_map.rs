//! The way from the sampled nodes to those that the analysis measures, and on to the whole graph.

use crate::graph::Pruned;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

/// The *active* nodes: all of the whole graph but those that are alone in every draw, because no Q
/// depends on their place. Draws list only these, so isolated nodes cost next to nothing.
#[derive(Clone, Debug)]
pub(super) struct NodeMap {
    active: Vec<Active>,
    /// For each node of the whole graph, its place among the active ones.
    places: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Active {
    node: u32,
    /// The sampled node that it is, or hung from.
    host: u32,
    /// Whether the host is all that pruning left of a tree. Its sampled label then means nothing.
    is_in_tree: bool,
}

impl NodeMap {
    pub(super) fn new(sampled: &ModularityMatrix, pruned: Option<&Pruned>) -> Self {
        let hosts =
            pruned.map_or_else(|| (0..sampled.node_count()).collect(), |it| it.hosts().to_vec());
        let mut guests = vec![0_u32; sampled.node_count()];
        hosts.iter().for_each(|&host| guests[host] += 1);
        let mut active = Vec::new();
        let place = |(node, host): (u32, usize)| {
            let is_in_tree = sampled.is_inert(host);
            (!is_in_tree || guests[host] > 1).then(|| {
                active.push(Active { node, host: host as u32, is_in_tree });
                active.len() as u32 - 1
            })
        };
        let places = (0..).zip(hosts).map(place).collect();
        Self { active, places }
    }

    pub(super) fn active_count(&self) -> usize {
        self.active.len()
    }

    pub(super) fn node_count(&self) -> usize {
        self.places.len()
    }

    /// What a draw costs, in active nodes. The labels of the others are only copied.
    pub(super) fn cost(&self) -> usize {
        self.active_count() + self.node_count() / 8 + 1
    }

    /// The node of the whole graph at this place among the active ones.
    pub(super) fn node(&self, place: u32) -> u32 {
        self.active[place as usize].node
    }

    pub(super) fn place(&self, node: usize) -> Option<u32> {
        self.places[node]
    }

    /// The partition of the active nodes that these labels of the sampled ones give.
    pub(super) fn read_sample(&self, labels: &[u32]) -> Partition {
        Partition::from_indices(self.active.iter().map(|&Active { host, is_in_tree, .. }| {
            if is_in_tree { 2 * host + 1 } else { 2 * labels[host as usize] }
        }))
    }

    /// The labels that a partition of the whole graph gives to the active nodes.
    pub(super) fn active_labels<'a>(&'a self, whole: &'a Partition) -> impl Iterator<Item = u32> {
        self.active.iter().map(|it| whole.labels()[it.node as usize] as u32)
    }

    /// Extends a partition of the active nodes to the whole graph, in which the others are alone.
    pub(super) fn extend(&self, active: &Partition) -> Partition {
        let alone = active.community_count() as u32..;
        Partition::from_indices(self.places.iter().zip(alone).map(|(place, alone)| {
            place.map_or(alone, |place| active.labels()[place as usize] as u32)
        }))
    }
}
