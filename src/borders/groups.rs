//! A partition, with the sums of the links within and between its groups.

use std::ops::Add;

use crate::graph::Links;
use crate::partition::Partition;
use crate::random::derive_seed;

/// Sums over a set of links.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub(super) weight: f64,
    pub(super) squares: f64,
    /// The weight that the walk gives them.
    pub(super) local: f64,
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            squares: self.squares + other.squares,
            local: self.local + other.local,
        }
    }
}

pub(super) struct Group {
    pub(super) members: Vec<usize>,
    /// Its own links, each counted from both ends.
    pub(super) inside: Sums,
    /// Each adjacent group, with the links to it.
    pub(super) contacts: Vec<(usize, Sums)>,
    /// The sum of its members' degrees.
    pub(super) volume: f64,
    /// The number of its members' links, which is what visiting them costs.
    pub(super) cost: usize,
    /// Equal for equal members, and almost surely not otherwise.
    pub(super) fingerprint: u64,
}

pub(super) struct Groups {
    pub(super) partition: Partition,
    pub(super) all: Vec<Group>,
    /// Each node's place among the members of its group.
    places: Vec<u32>,
}

impl Groups {
    /// `local` has the rows of `links`, with other weights. Takes O(n + m).
    pub(super) fn new(links: &Links, local: &Links, partition: Partition) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let labels: Vec<u32> = partition.indices().collect();
        let mut places = vec![0; labels.len()];
        let mut slots = vec![UNSEEN; partition.community_count()];
        let gather = |(own, members): (usize, Vec<usize>)| {
            let (mut contacts, mut cost, mut fingerprint) = (vec![(own, Sums::default())], 0, 0);
            slots[own] = 0;
            for (place, &node) in (0..).zip(&members) {
                places[node] = place;
                cost += links.span(node).len();
                fingerprint ^= derive_seed(0, node as u64);
                for ((other, weight), (_, local)) in links.row(node).zip(local.row(node)) {
                    let slot = &mut slots[labels[other] as usize];
                    if *slot == UNSEEN {
                        *slot = contacts.len() as u32;
                        contacts.push((labels[other] as usize, Sums::default()));
                    }
                    let sums = &mut contacts[*slot as usize].1;
                    *sums = *sums + Sums { weight, squares: weight * weight, local };
                }
            }
            contacts.iter().for_each(|&(other, _)| slots[other] = UNSEEN);
            let volume = contacts.iter().map(|(_, sums)| sums.weight).sum();
            let (_, inside) = contacts.swap_remove(0);
            Group { members, inside, contacts, volume, cost, fingerprint }
        };
        let all = partition.communities().into_iter().enumerate().map(gather).collect();
        Self { partition, all, places }
    }

    /// A node's place among the members of `group`, if it is one.
    #[inline]
    pub(super) fn place_in(&self, group: usize, node: usize) -> Option<usize> {
        (self.partition.labels()[node] == group).then(|| self.places[node] as usize)
    }

    /// Whether `a` comes before `b` in an order by size that has no ties.
    pub(super) fn is_smaller(&self, a: usize, b: usize) -> bool {
        (self.all[a].inside.local, a) < (self.all[b].inside.local, b)
    }

    /// The links between the groups, as if each were a node.
    pub(super) fn links(&self) -> Links {
        let contacts = || self.all.iter().flat_map(|group| &group.contacts);
        let mut offsets = vec![0];
        for group in &self.all {
            offsets.push(offsets[offsets.len() - 1] + group.contacts.len());
        }
        let neighbours = contacts().map(|&(other, _)| other as u32).collect();
        Links::from_rows(offsets, neighbours, contacts().map(|(_, it)| it.weight).collect())
    }
}

/// Two groups, on their own: links to any others are left out.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) groups: &'a Groups,
    pub(super) smaller: usize,
    pub(super) larger: usize,
    pub(super) between: Sums,
}

impl<'a> Pair<'a> {
    pub(super) fn new(groups: &'a Groups, a: usize, b: usize, between: Sums) -> Self {
        let (smaller, larger) = if groups.is_smaller(a, b) { (a, b) } else { (b, a) };
        Self { groups, smaller, larger, between }
    }

    /// The smaller group and the larger one.
    pub(super) fn both(self) -> [&'a Group; 2] {
        [self.smaller, self.larger].map(|label| &self.groups.all[label])
    }

    /// The sums of the degrees on each side.
    pub(super) fn volumes(self) -> [Sums; 2] {
        self.both().map(|group| group.inside + self.between)
    }

    /// The chance that a walker crosses in one step, added up over both directions.
    pub(super) fn leak(self) -> f64 {
        self.volumes().iter().map(|volume| self.between.local / volume.local).sum()
    }

    /// The share of the two groups' links that lead to others.
    pub(super) fn share_elsewhere(self) -> f64 {
        let ([a, b], [first, second]) = (self.both(), self.volumes());
        (1.0 - (first.weight + second.weight) / (a.volume + b.volume)).max(0.0)
    }
}
