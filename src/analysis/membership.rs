//! How often each node sits with each community.

use std::collections::HashMap;

use rayon::prelude::*;

use super::company::{Found, keep_largest, measure};
use super::description::Grouping;
use super::draws::Draws;
use super::errors::{Measured, Pool};
use super::groups::Groups;
use super::node_map::NodeMap;
use crate::partition::Partition;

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
    /// The standard error of `frequency`, from the scatter between the ladders.
    #[cfg_attr(feature = "serde", serde(default))]
    pub frequency_error: f64,
    /// The communities that it sits with, its own included, from the most frequent down: up to 16,
    /// with frequencies of at least 0.01.
    pub memberships: Vec<Membership>,
    /// The standard error of each of `memberships`, in their order.
    #[cfg_attr(feature = "serde", serde(default))]
    pub membership_errors: Vec<f64>,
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

    /// The standard error of its frequency with a community, if that is among its `memberships`.
    pub fn error_with(&self, community: usize) -> Option<f64> {
        let index = self.memberships.iter().position(|it| it.community == community)?;
        self.membership_errors.get(index).copied()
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

/// Where each node of the whole graph belongs, among the communities of `partition`.
pub(super) fn nodes(
    partition: &Partition,
    of: Grouping,
    map: &NodeMap,
    draws: &Draws,
) -> Vec<Node> {
    let groups = Groups::new(partition, map);
    let found = measure(&groups, of, draws);
    // A node's own community and the others scatter differently.
    let pool = |of_kind: fn(&Found) -> &[(usize, Measured)]| {
        let figures = found.iter().flat_map(of_kind).map(|&(_, it)| (1.0, it));
        Pool::new(figures, draws.lengths.len(), draws.count)
    };
    let (own, others) = rayon::join(|| pool(Found::own), || pool(Found::others));
    let nothing = Found::default();
    let place = |(node, &community): (usize, &usize)| {
        let found = map.place(node).map_or(&nothing, |place| &found[place as usize]);
        describe(found, community, &own, &others)
    };
    let mut nodes: Vec<Node> = partition.labels().par_iter().enumerate().map(place).collect();
    mark_overlaps(&mut nodes, partition);
    nodes
}

fn describe(found: &Found, community: usize, own: &Pool, others: &Pool) -> Node {
    let mut stored: Vec<(usize, Measured)> = [found.own(), found.others()].concat();
    keep_largest(&mut stored);
    let membership =
        |&(community, it): &(usize, Measured)| Membership { community, frequency: it.mean };
    let error = |&(with, it): &(usize, Measured)| {
        if with == community { own.error(it) } else { others.error(it) }
    };
    Node {
        community,
        frequency: found.own.map_or(0.0, |(_, it)| it.mean),
        frequency_error: found.own.as_ref().map_or(0.0, error),
        memberships: stored.iter().map(membership).collect(),
        membership_errors: stored.iter().map(error).collect(),
        overlapping: false,
    }
}

fn mark_overlaps(nodes: &mut [Node], partition: &Partition) {
    let means_of = |members: Vec<usize>| {
        let mut means: HashMap<usize, f64, foldhash::fast::RandomState> = HashMap::default();
        for other in members.iter().flat_map(|&node| nodes[node].others()) {
            *means.entry(other.community).or_default() += other.frequency / members.len() as f64;
        }
        means
    };
    let means: Vec<_> = partition.communities().into_par_iter().map(means_of).collect();
    nodes.par_iter_mut().for_each(|node| {
        let is_shared = node.others().any(|other| {
            let usual = means[node.community][&other.community];
            other.frequency >= (LEAST_RATIO * node.frequency).max(usual + LEAST_EXCESS)
        });
        node.overlapping = is_shared;
    });
}
