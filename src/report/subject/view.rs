//! One way to group the nodes, among those that a reader can choose.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::analysis::{Community, Node, Tested};
use crate::borders::{Border, Level};
use crate::graph::Graph;
use crate::partition::Partition;
use crate::report::layout::{Link, summed};
use crate::report::plot::colour::{Colour, FAINT};
use crate::report::text::{cleaned, counted};

/// Where a view's groups come from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Distinct,
    /// Another level than that of the distinct communities.
    Level(&'a Level),
    Consensus,
    /// The user's partition.
    Given(&'a Tested),
    /// The same, without the borders that are not real.
    Merged,
}

pub(crate) struct View<'a> {
    /// Its place among the views.
    pub(crate) index: usize,
    pub(crate) source: Source<'a>,
    /// Its number among the levels, from 1, if it is one of several.
    pub(crate) level: Option<usize>,
    pub(crate) partition: &'a Partition,
    /// The members of each group, from the highest degree down.
    pub(crate) members: Vec<Vec<usize>>,
    /// The groups, the largest first.
    pub(crate) by_size: Vec<usize>,
    /// The total weight between groups, of the positive links and of the negative ones.
    pub(crate) ties: [Vec<Link>; 2],
    pub(crate) colours: Vec<Colour>,
    // Each of these is empty if it was not measured for these groups.
    pub(crate) communities: &'a [Community],
    pub(crate) nodes: &'a [Node],
    pub(crate) borders: &'a [Border],
}

impl<'a> View<'a> {
    pub(super) fn new(source: Source<'a>, partition: &'a Partition, graph: &Graph) -> Self {
        let (mut members, degrees) = (partition.communities(), graph.degrees());
        members.iter_mut().for_each(|it| it.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a])));
        let mut by_size: Vec<usize> = (0..members.len()).collect();
        by_size.sort_by_key(|&group| Reverse(members[group].len()));
        let labels = partition.labels();
        let ties = [1.0, -1.0].map(|sign: f64| {
            let links = graph.edges().map(|(a, b, weight)| (labels[a], labels[b], sign * weight));
            summed(links.filter(|link| link.2 > 0.0))
        });
        Self {
            index: 0,
            source,
            level: None,
            partition,
            colours: vec![FAINT; members.len()],
            members,
            by_size,
            ties,
            communities: &[],
            nodes: &[],
            borders: &[],
        }
    }

    /// The groups that are more than a lone node, the largest first.
    pub(crate) fn groups(&self) -> &[usize] {
        &self.by_size[..self.by_size.partition_point(|&group| self.size(group) > 1)]
    }

    pub(crate) fn size(&self, group: usize) -> usize {
        self.members[group].len()
    }

    pub(crate) fn group_of(&self, node: usize) -> usize {
        self.partition.labels()[node]
    }

    /// A group's number, or the user's label for it.
    pub(crate) fn name(&self, group: usize) -> String {
        match self.source {
            Source::Given(tested) => cleaned(&tested.communities[group].label),
            _ => group.to_string(),
        }
    }

    /// What the page's script knows a group by.
    pub(crate) fn id(&self, group: usize) -> String {
        format!("{}:{group}", self.index)
    }

    /// The other group of a node that is shared.
    pub(crate) fn shared_with(&self, node: usize) -> Option<usize> {
        Some(self.nodes.get(node).filter(|node| node.overlapping)?.alternative()?.community)
    }

    /// What the view is called where the reader chooses one.
    pub(crate) fn title(&self) -> String {
        let count = self.groups().len();
        let groups = counted(count, ["group", "groups"]);
        let communities = counted(count, ["community", "communities"]);
        match (self.source, self.level) {
            (Source::Distinct, Some(level)) => {
                format!("level {level}: {communities}, best supported")
            }
            (Source::Distinct, None) => {
                counted(count, ["distinct community", "distinct communities"])
            }
            (Source::Level(_), level) => format!("level {}: {communities}", level.unwrap_or(1)),
            (Source::Consensus, _) => format!("consensus: {groups}"),
            (Source::Given(_), _) => format!("yours: {groups}"),
            (Source::Merged, _) => format!("yours, joined: {groups}"),
        }
    }

    /// The group of `other` that holds most of this one, and how many of its nodes.
    pub(crate) fn mostly_in(&self, group: usize, other: &View) -> (usize, usize) {
        commonest(self.members[group].iter().map(|&node| other.group_of(node)))
    }

    /// A colour for each group. One that is much the same as a group of an `earlier` view takes its
    /// colour, and any other takes the next that is not yet `used`.
    pub(super) fn palette(&self, earlier: &[&View], used: &mut usize) -> Vec<Colour> {
        let (mut colours, mut taken) = (self.colours.clone(), HashSet::new());
        for &group in self.groups() {
            let twin = earlier.iter().find_map(|view| {
                let (other, common) = self.mostly_in(group, view);
                (2 * common > self.size(group).max(view.size(other))).then(|| view.colours[other])
            });
            colours[group] = twin.filter(|it| taken.insert(it.0)).unwrap_or_else(|| {
                *used += 1;
                Colour::category(*used - 1)
            });
        }
        colours
    }
}

/// The label that occurs most, and how often. The lowest wins a tie.
pub(crate) fn commonest(labels: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts: HashMap<usize, usize, foldhash::fast::RandomState> = HashMap::default();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    counts.into_iter().max_by_key(|&(label, count)| (count, Reverse(label))).unwrap_or_default()
}
