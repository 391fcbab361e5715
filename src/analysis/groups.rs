//! A partition of the whole graph, laid out for comparing it with draws.

use super::node_map::NodeMap;
use crate::partition::Partition;

pub(super) struct Groups {
    /// The group of each active node.
    pub(super) labels: Vec<u32>,
    /// The number of nodes in each group, active or not.
    pub(super) sizes: Vec<usize>,
    /// The groups that have active nodes, with those nodes.
    pub(super) members: Vec<(u32, Vec<u32>)>,
}

impl Groups {
    pub(super) fn new(whole: &Partition, map: &NodeMap) -> Self {
        Self::from_labels(map.active_labels(whole).collect(), whole.sizes())
    }

    /// For a partition of the active nodes alone.
    pub(super) fn of_active(partition: &Partition) -> Self {
        Self::from_labels(partition.indices().collect(), partition.sizes())
    }

    fn from_labels(labels: Vec<u32>, sizes: Vec<usize>) -> Self {
        let mut members = vec![Vec::new(); sizes.len()];
        (0..).zip(&labels).for_each(|(node, &label)| members[label as usize].push(node));
        let members = (0..).zip(members).filter(|(_, nodes)| !nodes.is_empty()).collect();
        Self { labels, sizes, members }
    }

    /// The groups that can hold together: those of more than one node.
    pub(super) fn proper(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let all = self.members.iter().map(|(group, nodes)| (*group as usize, &nodes[..]));
        all.filter(|&(group, _)| self.sizes[group] > 1)
    }
}
