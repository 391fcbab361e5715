//! Moving single nodes between given groups, to put each border where it belongs.

use super::context::Context;
use super::follow::follow;
use super::timeline::{fold, unfold};
use crate::graph::Links;
use crate::modularity::Tally;
use crate::partition::Partition;

pub(super) const MOST_PASSES: usize = 5;
/// A gain below this share of a node's degree is rounding.
pub(super) const TIE: f64 = 1e-9;
/// The share of the planted-partition model's penalty on large groups that is applied. All of it
/// pushes the borders of a small cloud into its larger neighbour, whose links are not spread evenly
/// as the model assumes. None of it lets a large weak group eat the others.
const PENALTY: f64 = 0.5;
/// A node can gain by leaving its foes for a group that it has no link to. It looks at so many.
const HAVENS: usize = 8;

/// Moves each node to the group that explains its links best. No group is made.
pub(super) fn place(context: &Context, partition: &Partition) -> Partition {
    match (&context.timeline, &context.foes) {
        (None, _) => place_nodes(context, partition),
        (Some(timeline), None) => follow(&context.links, timeline, partition),
        (Some(timeline), Some(_)) => {
            let spells = timeline.spells(partition);
            unfold(&place(&context.folded(&spells), &fold(partition, &spells)), &spells)
        }
    }
}

fn place_nodes(context: &Context, partition: &Partition) -> Partition {
    let (links, foes) = (&*context.links, context.foes.as_deref());
    let mut labels: Vec<u32> = partition.indices().collect();
    let mut friends = Expectation::new(links, partition, context.is_dense);
    let mut enemies = foes.map(|foes| Expectation::new(foes, partition, context.is_dense));
    let havens = enemies.as_ref().map_or(Vec::new(), Expectation::largest);
    let mut tally = Tally::new(partition.community_count());
    let mut is_due = vec![true; labels.len()];
    for _ in 0..MOST_PASSES {
        for node in 0..labels.len() {
            if !std::mem::take(&mut is_due[node]) {
                continue;
            }
            let (home, foes) = (labels[node], || foes.into_iter().flat_map(|it| it.row(node)));
            tally.add_links(links, node, |neighbour| labels[neighbour]);
            foes().for_each(|(foe, weight)| tally.add(labels[foe], -weight));
            havens.iter().for_each(|&group| tally.add(group, 0.0));
            enemies.iter_mut().chain([&mut friends]).for_each(|it| it.add(node, home, -1.0));
            let gain = |group: u32, weight: f64| {
                weight - friends.of(node, group)
                    + enemies.as_ref().map_or(0.0, |it| it.of(node, group))
            };
            let mut most = gain(home, tally.take(home));
            tally.drain(|group, weight| {
                if gain(group, weight) > most + TIE * friends.degrees[node] {
                    (most, labels[node]) = (gain(group, weight), group);
                }
            });
            enemies.iter_mut().chain([&mut friends]).for_each(|it| it.add(node, labels[node], 1.0));
            if labels[node] != home {
                links.row(node).chain(foes()).for_each(|(neighbour, _)| is_due[neighbour] = true);
            }
        }
    }
    Partition::from_indices(labels)
}

/// The weight of one sign that a node has to a group without belonging to it.
struct Expectation {
    degrees: Vec<f64>,
    volumes: Vec<f64>,
    penalty: f64,
}

impl Expectation {
    fn new(links: &Links, partition: &Partition, is_dense: bool) -> Self {
        let (labels, degrees) = (partition.labels(), links.strengths());
        let mut volumes = vec![0.0; partition.community_count()];
        labels.iter().zip(&degrees).for_each(|(&label, degree)| volumes[label] += degree);
        let total: f64 = volumes.iter().sum();
        let crossing = links.pairs().filter(|&(i, j, _)| labels[i] != labels[j]).map(|it| it.2);
        let expected = volumes.iter().map(|volume| (volume / total).powi(2)).sum();
        let densities = Densities::new(2.0 * crossing.sum::<f64>() / total, expected);
        let penalty = if total > 0.0 { densities.penalty(is_dense) / total } else { 0.0 };
        Self { degrees, volumes, penalty }
    }

    /// The groups with the largest volumes.
    fn largest(&self) -> Vec<u32> {
        let mut groups: Vec<u32> = (0..self.volumes.len() as u32).collect();
        groups.sort_by(|&a, &b| self.volumes[b as usize].total_cmp(&self.volumes[a as usize]));
        groups.truncate(HAVENS);
        groups
    }

    fn of(&self, node: usize, group: u32) -> f64 {
        self.penalty * self.degrees[node] * self.volumes[group as usize]
    }

    fn add(&mut self, node: usize, group: u32, times: f64) {
        self.volumes[group as usize] += times * self.degrees[node];
    }
}

/// The planted partition that fits some groups: its links within and between them, over those of a
/// well-mixed network.
#[derive(Clone, Copy)]
pub(super) struct Densities {
    pub(super) within: f64,
    pub(super) between: f64,
}

impl Densities {
    /// From the share of the weight that crosses, and the share that is expected to stay inside.
    pub(super) fn new(crossing: f64, expected: f64) -> Self {
        Self { within: (1.0 - crossing) / expected, between: crossing / (1.0 - expected) }
    }

    /// The resolution at which nodes are placed. At the logarithmic mean of the densities, modularity
    /// is the model's likelihood. Where a node has links to all groups, it must not be below both, or
    /// the largest group would draw every node.
    pub(super) fn penalty(self, is_dense: bool) -> f64 {
        let mean = (self.within - self.between) / (self.within / self.between).ln();
        let least = if is_dense { self.within.min(self.between) } else { 0.0 };
        if mean.is_finite() { (PENALTY * mean).max(least) } else { 0.0 }
    }
}
