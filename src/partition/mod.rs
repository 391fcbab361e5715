//! A division of the nodes into communities.

mod compare;

use std::collections::HashMap;
use std::hash::Hash;

/// A division of nodes 0 to n − 1 into communities.
///
/// Communities are numbered from 0 in order of first appearance, so two partitions are equal
/// exactly if they group the nodes alike.
///
/// ```
/// use thermodularity::Partition;
///
/// let partition = Partition::from_labels(["red", "blue", "red"]);
/// assert_eq!(partition.labels(), [0, 1, 0]);
/// assert_eq!(partition.communities(), [vec![0, 2], vec![1]]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<usize>", into = "Vec<usize>"))]
pub struct Partition {
    labels: Vec<usize>,
    count: usize,
}

/// A partition with its modularity.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ScoredPartition {
    /// Q, computed afresh from the partition.
    pub modularity: f64,
    /// The community of each node.
    #[cfg_attr(feature = "serde", serde(rename = "membership"))]
    pub partition: Partition,
}

impl Partition {
    /// Groups the nodes that have equal labels, which can be of any type.
    pub fn from_labels<L: Hash + Eq>(labels: impl IntoIterator<Item = L>) -> Self {
        let mut numbers: HashMap<L, usize> = HashMap::new();
        let number = |label: L| {
            let next = numbers.len();
            *numbers.entry(label).or_insert(next)
        };
        Self { labels: labels.into_iter().map(number).collect(), count: numbers.len() }
    }

    /// Like [`from_labels`](Self::from_labels) without hashing, for labels not far above n.
    pub(crate) fn from_indices(labels: impl IntoIterator<Item = u32>) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let (mut numbers, mut count): (Vec<u32>, u32) = (Vec::new(), 0);
        let number = |label: u32| {
            let label = label as usize;
            if label >= numbers.len() {
                numbers.resize(label + 1, UNSEEN);
            }
            if numbers[label] == UNSEEN {
                numbers[label] = count;
                count += 1;
            }
            numbers[label] as usize
        };
        Self { labels: labels.into_iter().map(number).collect(), count: count as usize }
    }

    /// Every node alone.
    pub fn singletons(nodes: usize) -> Self {
        Self { labels: (0..nodes).collect(), count: nodes }
    }

    /// All nodes together.
    pub fn whole(nodes: usize) -> Self {
        Self { labels: vec![0; nodes], count: nodes.min(1) }
    }

    /// The community of each node.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.labels.len()
    }

    /// The number of communities.
    pub fn community_count(&self) -> usize {
        self.count
    }

    /// The number of nodes in each community.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.labels.iter().for_each(|&label| sizes[label] += 1);
        sizes
    }

    /// The number of nodes in the largest community.
    pub fn largest_size(&self) -> usize {
        self.sizes().into_iter().max().unwrap_or(0)
    }

    /// The number of nodes that are alone in their communities.
    pub fn lone_count(&self) -> usize {
        self.sizes().into_iter().filter(|&size| size == 1).count()
    }

    /// The nodes of each community, in ascending order.
    pub fn communities(&self) -> Vec<Vec<usize>> {
        let mut communities: Vec<_> = self.sizes().into_iter().map(Vec::with_capacity).collect();
        self.labels.iter().enumerate().for_each(|(node, &label)| communities[label].push(node));
        communities
    }

    /// The labels in the width that the algorithms work with.
    pub(crate) fn indices(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.labels.iter().map(|&label| label as u32)
    }
}

impl From<Vec<usize>> for Partition {
    fn from(labels: Vec<usize>) -> Self {
        Self::from_labels(labels)
    }
}

impl From<Partition> for Vec<usize> {
    fn from(partition: Partition) -> Self {
        partition.labels
    }
}

/// Numbers the labels, none above their count, from 0 in order of first appearance.
/// Returns how many differ.
pub(crate) fn renumber(labels: &mut [u32]) -> usize {
    const UNSEEN: u32 = u32::MAX;
    let (mut numbers, mut count) = (vec![UNSEEN; labels.len() + 1], 0);
    for label in labels {
        let number = &mut numbers[*label as usize];
        let is_new = *number == UNSEEN;
        *number = count.min(*number);
        count += u32::from(is_new);
        *label = *number;
    }
    count as usize
}

/// The root of a tree of disjoint sets, halving the path to it.
pub(crate) fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        parents[member as usize] = parents[parents[member as usize] as usize];
        member = parents[member as usize];
    }
    member
}
