//! Groups of copies in layers, seen as groups of nodes in one network.
//!
//! The copies in a spell count as one node, and their links add up. So faint layers pool their
//! evidence, and an edge that persists is one heavy link, not many witnesses.

use std::collections::HashMap;

use super::chance::entropy;
use super::context::Context;
use super::groups::{Groups, Pair};
use super::timeline::{Timeline, fold};
use crate::partition::Partition;

/// What one group has with another, or with itself, in one layer.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// The size of the links from the first to the second.
    weight: f64,
    /// The copies in the first whose node was last in the second.
    arrivals: f64,
    /// All copies, if the two are one group.
    copies: f64,
}

pub(super) struct Spells {
    /// The groups of spells, which keep their numbers.
    pub(super) groups: Groups,
    /// The network of spells, or another with its groups if the walk needs that.
    walked: (Context, Option<Groups>),
    /// By first group, second group and layer.
    cells: HashMap<[u32; 3], Cell, foldhash::fast::RandomState>,
    /// The layers in which each group has copies.
    layers: Vec<Vec<u32>>,
}

impl Spells {
    /// The groups of `partition`, with the sums that their spells have.
    pub(super) fn groups(whole: &Context, timeline: &Timeline, partition: Partition) -> Groups {
        let sets = timeline.spells(&partition);
        let context = whole.folded(&sets);
        let groups = context.groups(fold(&partition, &sets));
        let mut walked = (context, None);
        if whole.is_local() {
            // A node that drifts across a continuum would be a shortcut to wherever it was before.
            let sets = timeline.settled(&partition);
            walked.0 = whole.folded(&sets);
            walked.1 = Some(walked.0.groups(fold(&partition, &sets)));
        }
        let layers = vec![Vec::new(); groups.all.len()];
        let mut spells = Self { groups, walked, cells: HashMap::default(), layers };
        let labels: Vec<u32> = partition.indices().collect();
        let key = |own, other| [labels[own], labels[other], timeline.layer(own) as u32];
        for (copy, &label) in labels.iter().enumerate() {
            let mut inside = 0.0;
            for links in std::iter::once(&whole.links).chain(&whole.foes) {
                links.row(copy).for_each(|(other, weight)| match labels[other] == label {
                    true => inside += weight,
                    false => spells.cells.entry(key(copy, other)).or_default().weight += weight,
                });
            }
            let cell = spells.cells.entry(key(copy, copy)).or_default();
            spells.layers[label as usize].extend((cell.copies == 0.0).then(|| key(copy, copy)[2]));
            (cell.weight, cell.copies) = (cell.weight + inside, cell.copies + 1.0);
        }
        for [earlier, later] in timeline.steps() {
            spells.cells.entry(key(later, earlier)).or_default().arrivals += 1.0;
        }
        Groups::of_spells(partition, spells)
    }

    /// The network without layers on which to walk, and the pair in it.
    pub(super) fn walked(&self, pair: Pair) -> (&Context, Pair<'_>) {
        let (context, groups) = &self.walked;
        (context, Pair { groups: groups.as_ref().unwrap_or(&self.groups), ..pair })
    }

    /// The links expected between a pair layer by layer, as a share of those expected if all layers
    /// were one. It is 0 for groups that never meet.
    pub(super) fn overlap(&self, pair: Pair) -> f64 {
        let (mut expected, mut totals) = (0.0, [0.0; 2]);
        for (side, group) in [pair.smaller, pair.larger].into_iter().enumerate() {
            for [[first, across], [second, _]] in self.by_layer(group, pair) {
                let [own, other] = [first, second].map(|inside| inside.weight + across.weight);
                totals[side] += own;
                expected += if own > 0.0 { own / (own + other) * other / 2.0 } else { 0.0 };
            }
        }
        if expected > 0.0 { expected / totals[0] + expected / totals[1] } else { 0.0 }
    }

    /// The logarithm of the number of divisions like this one: each newcomer to the pair picks a
    /// group, and each other copy stays or changes.
    pub(super) fn entropy(&self, pair: Pair) -> f64 {
        let choices = |cells: [[Cell; 2]; 2]| {
            let [[first, to_first], [second, to_second]] = cells;
            entropy(cells.map(|[own, across]| own.copies - own.arrivals - across.arrivals))
                + entropy([first.arrivals, to_second.arrivals])
                + entropy([second.arrivals, to_first.arrivals])
        };
        self.by_layer(pair.smaller, pair).map(choices).sum()
    }

    /// In each layer of `group`: its cells with itself and with the other of the pair, and then
    /// the same for that other.
    fn by_layer(&self, group: usize, pair: Pair) -> impl Iterator<Item = [[Cell; 2]; 2]> {
        let (a, b) = (group as u32, (pair.smaller + pair.larger - group) as u32);
        self.layers[group].iter().map(move |&layer| {
            let cell =
                |own, other| self.cells.get(&[own, other, layer]).copied().unwrap_or_default();
            [[cell(a, a), cell(a, b)], [cell(b, b), cell(b, a)]]
        })
    }
}
