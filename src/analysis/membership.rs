//! How often each node sits with each community.

use std::collections::HashMap;

use rayon::prelude::*;

use super::description::Grouping;
use crate::modularity::Tally;
use crate::partition::Partition;

/// Frequencies below this are not stored, nor more than so many for a node.
const LEAST_STORED: f64 = 0.01;
const MOST_STORED: usize = 16;
/// A node overlaps if its frequency with another community is at least this share of that with its
/// own, and this much above the mean of its own community's members.
const LEAST_RATIO: f64 = 1.0 / 3.0;
const LEAST_EXCESS: f64 = 0.1;

/// How often a node sits with one community.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Membership {
    /// The community's number.
    pub community: usize,
    /// In the consensus, the mean of Fᵢⱼ between the node and the community's other members. For a
    /// distinct community, a draw counts in full also if all the node's companions are members.
    pub frequency: f64,
}

/// Where one node belongs. Its frequencies need not add up to 1, as communities split and merge.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Node {
    /// Its community.
    pub community: usize,
    /// How often it sits with that community. It is 0 if the community has no other member.
    pub frequency: f64,
    /// The communities that it sits with, its own included, from the most frequent down: up to 16,
    /// with frequencies of at least 0.01.
    pub memberships: Vec<Membership>,
    /// Whether it sits with another community at least a third as often as with its own, and by
    /// 0.1 more often than its own community's members do on average. So two communities that
    /// often merge as wholes do not overlap: that shows in the hierarchy.
    pub overlapping: bool,
}

impl Node {
    /// Its largest frequency with any community, or 0 if it sits with none.
    pub fn largest_frequency(&self) -> f64 {
        self.memberships.first().map_or(0.0, |first| first.frequency)
    }

    /// The community other than its own that it sits with most often.
    pub fn alternative(&self) -> Option<Membership> {
        self.others().next()
    }

    fn others(&self) -> impl Iterator<Item = Membership> + '_ {
        self.memberships.iter().copied().filter(|other| other.community != self.community)
    }
}

/// The indices of the overlapping nodes, led by those whose largest frequency is lowest.
pub fn overlapping(nodes: &[Node]) -> Vec<usize> {
    let mut found: Vec<usize> = (0..nodes.len()).filter(|&i| nodes[i].overlapping).collect();
    found.sort_by(|&i, &j| nodes[i].largest_frequency().total_cmp(&nodes[j].largest_frequency()));
    found
}

/// Where each node belongs, among the communities of `partition`.
pub(super) fn nodes(partition: &Partition, draws: &[Partition], of: Grouping) -> Vec<Node> {
    let (census, sizes) = (Census::new(partition, draws), partition.sizes());
    let describe = |tally: &mut Tally, (node, &own): (usize, &usize)| {
        census.visit_company(node, |community, count, drawn_size| {
            let itself = usize::from(community as usize == own);
            let full = of.full_company(sizes[community as usize] - itself, drawn_size - 1);
            if count as usize > itself {
                tally.add(community, (count as usize - itself) as f64 / full);
            }
        });
        let mut memberships = Vec::new();
        tally.drain(|community, sum| {
            let (community, frequency) = (community as usize, sum / draws.len() as f64);
            if frequency >= LEAST_STORED || community == own {
                memberships.push(Membership { community, frequency });
            }
        });
        let at_home = memberships.iter().find(|membership| membership.community == own);
        let frequency = at_home.map_or(0.0, |membership| membership.frequency);
        memberships.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        let stored = memberships.iter().take_while(|other| other.frequency >= LEAST_STORED);
        let memberships: Vec<Membership> = stored.take(MOST_STORED).copied().collect();
        Node { community: own, frequency, memberships, overlapping: false }
    };
    let labels = partition.labels().par_iter().enumerate();
    let mut nodes: Vec<Node> = labels.map_init(|| Tally::new(sizes.len()), describe).collect();
    mark_overlaps(&mut nodes, &sizes);
    nodes
}

fn mark_overlaps(nodes: &mut [Node], sizes: &[usize]) {
    let mut means: HashMap<(usize, usize), f64> = HashMap::new();
    for node in &*nodes {
        for other in node.others() {
            *means.entry((node.community, other.community)).or_default() +=
                other.frequency / sizes[node.community] as f64;
        }
    }
    for node in nodes {
        let is_shared = node.others().any(|other| {
            let usual = means[&(node.community, other.community)];
            other.frequency >= (LEAST_RATIO * node.frequency).max(usual + LEAST_EXCESS)
        });
        node.overlapping = is_shared;
    }
}

/// For each community of each draw, how many of its nodes each group has. That gives the sum of a
/// node's frequencies with every group, without the matrix F.
pub(super) struct Census<'a> {
    draws: &'a [Partition],
    /// By draw and community: (group, count), with no count of zero.
    counts: Vec<Vec<Vec<(u32, u32)>>>,
}

impl<'a> Census<'a> {
    pub(super) fn new(groups: &Partition, draws: &'a [Partition]) -> Self {
        let members = groups.communities();
        let count = |draw: &Partition| {
            let mut counts: Vec<Vec<(u32, u32)>> = vec![Vec::new(); draw.community_count()];
            for (group, nodes) in (0..).zip(&members) {
                for &node in nodes {
                    let counts = &mut counts[draw.labels()[node]];
                    match counts.last_mut() {
                        Some((last, count)) if *last == group => *count += 1,
                        _ => counts.push((group, 1)),
                    }
                }
            }
            counts
        };
        Self { draws, counts: draws.par_iter().map(count).collect() }
    }

    /// For each draw, shows `visit` each group that has nodes with `node`, their number, and the
    /// size of the drawn community. Both numbers include the node.
    #[inline]
    pub(super) fn visit_company(&self, node: usize, mut visit: impl FnMut(u32, u32, usize)) {
        for (draw, counts) in self.draws.iter().zip(&self.counts) {
            let counts = &counts[draw.labels()[node]];
            let size = counts.iter().map(|&(_, count)| count as usize).sum();
            counts.iter().for_each(|&(group, count)| visit(group, count, size));
        }
    }

    pub(super) fn transfer(&mut self, node: usize, from: u32, to: u32) {
        for (draw, counts) in self.draws.iter().zip(&mut self.counts) {
            let counts = &mut counts[draw.labels()[node]];
            counts.retain_mut(|(group, count)| {
                *count -= u32::from(*group == from);
                *count > 0
            });
            match counts.iter_mut().find(|(group, _)| *group == to) {
                Some((_, count)) => *count += 1,
                None => counts.push((to, 1)),
            }
        }
    }
}
