//! A partition, with the sums of the links within and between its groups.

use std::ops::Add;

use super::border::mixing;
use super::spells::Spells;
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

impl Sums {
    /// Over all links, each counted from both ends.
    pub(super) fn of(links: &Links) -> Self {
        let both_ways = |weight: f64| Self {
            weight: 2.0 * weight,
            squares: 2.0 * weight * weight,
            local: 2.0 * weight,
        };
        links.pairs().map(|link| both_ways(link.2)).fold(Self::default(), Add::add)
    }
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

/// Its sums are over the positive links.
pub(super) struct Group {
    pub(super) members: Vec<usize>,
    /// The number of members, where the copies in a [spell](Spells) count as one.
    pub(super) size: usize,
    /// Its own links, each counted from both ends.
    pub(super) inside: Sums,
    /// Each adjacent group, with the links to it, which weigh 0 if all are negative.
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
    /// Their contacts are in order.
    foes: Option<Box<Groups>>,
    /// Each group's members on the second side, if there are sides.
    seconds: Option<Vec<usize>>,
    /// That of the context.
    pub(super) diagonal: Option<f64>,
    pub(super) spells: Option<Box<Spells>>,
}

impl Groups {
    /// `local` has the rows of `links`, with other weights. Takes O(n + m).
    pub(super) fn new(links: &Links, local: &Links, partition: Partition) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let labels: Vec<u32> = partition.indices().collect();
        let mut places = vec![0; labels.len()];
        let mut slots = vec![UNSEEN; partition.community_count()];
        let gather = |(own, members): (usize, Vec<usize>)| {
            let (mut contacts, mut cost) = (vec![(own, Sums::default())], 0);
            slots[own] = 0;
            for (place, &node) in (0..).zip(&members) {
                places[node] = place;
                cost += links.span(node).len();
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
            let (size, fingerprint) = (members.len(), fingerprint(&members));
            Group { members, size, inside, contacts, volume, cost, fingerprint }
        };
        let all = partition.communities().into_iter().enumerate().map(gather).collect();
        Self { partition, all, places, foes: None, seconds: None, diagonal: None, spells: None }
    }

    /// Groups of copies, with the sums of their `spells`.
    pub(super) fn of_spells(partition: Partition, spells: Spells) -> Self {
        let mut places = vec![0; partition.node_count()];
        let unfold = |(members, folded): (Vec<usize>, &Group)| {
            (0..).zip(&members).for_each(|(place, &copy)| places[copy] = place);
            let (contacts, fingerprint) = (folded.contacts.clone(), fingerprint(&members));
            Group { members, contacts, fingerprint, ..*folded }
        };
        let all = partition.communities().into_iter().zip(&spells.groups.all).map(unfold).collect();
        let spells = Some(spells.into());
        Self { partition, all, places, foes: None, seconds: None, diagonal: None, spells }
    }

    /// Takes in the negative links, which also make groups adjacent.
    pub(super) fn add_foes(&mut self, links: &Links) {
        let mut foes = Self::new(links, links, self.partition.clone());
        for (group, hostile) in self.all.iter_mut().zip(&mut foes.all) {
            hostile.contacts.sort_unstable_by_key(|contact| contact.0);
            group.contacts.extend(hostile.contacts.iter().map(|it| (it.0, Sums::default())));
            group.contacts.sort_by_key(|contact| contact.0);
            group.contacts.dedup_by_key(|contact| contact.0);
            group.cost += hostile.cost;
        }
        self.foes = Some(foes.into());
    }

    pub(super) fn count_sides(&mut self, sides: &[bool]) {
        let count = |group: &Group| group.members.iter().filter(|&&node| sides[node]).count();
        self.seconds = Some(self.all.iter().map(count).collect());
    }

    /// The same groups, with the sums of the negative links, if there are any.
    pub(super) fn foes(&self) -> Option<&Self> {
        self.spells.as_ref().map_or(self, |spells| &spells.groups).foes.as_deref()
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

/// The ordered pairs that a link could join among so many nodes, if so many are on a `second` side.
pub(super) fn entries(nodes: f64, second: Option<f64>) -> f64 {
    second.map_or(nodes * (nodes - 1.0), |second| 2.0 * second * (nodes - second))
}

fn fingerprint(members: &[usize]) -> u64 {
    members.iter().fold(0, |sum, &node| sum ^ derive_seed(0, node as u64))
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

    /// The same two groups, with their spells as members if there are layers.
    pub(super) fn folded(self) -> Self {
        self.groups.spells.as_ref().map_or(self, |spells| Self { groups: &spells.groups, ..self })
    }

    /// The same two groups, with the sums of their negative links.
    pub(super) fn foes(self) -> Option<Self> {
        let groups = self.groups.foes()?;
        let contacts = &groups.all[self.smaller].contacts;
        let place = contacts.binary_search_by_key(&self.larger, |contact| contact.0);
        Some(Self { groups, between: place.map_or(Sums::default(), |at| contacts[at].1), ..self })
    }

    /// The weight between the two groups if they were one well-mixed community, without layers.
    pub(super) fn expected(self) -> f64 {
        let [first, second] = self.volumes().map(|volume| volume.weight);
        if first > 0.0 { first / (first + second) * second } else { 0.0 }
    }

    /// The [`entries`] of the two groups together.
    pub(super) fn entries(self) -> f64 {
        let seconds = self.folded().groups.seconds.as_ref();
        let second = seconds.map(|seconds| (seconds[self.smaller] + seconds[self.larger]) as f64);
        entries(self.both().iter().map(|group| group.size as f64).sum(), second)
    }

    /// The chance that a walker crosses in one step, added up over both directions.
    pub(super) fn leak(self) -> f64 {
        match self.foes() {
            Some(foes) => mixing([self, foes].map(|it| [it.between.weight, it.expected()])),
            None => self.volumes().iter().map(|volume| self.between.local / volume.local).sum(),
        }
    }

    /// The share of the two groups' links that lead to others.
    pub(super) fn share_elsewhere(self) -> f64 {
        let (mut kept, mut all) = (0.0, 0.0);
        for pair in std::iter::once(self).chain(self.foes()) {
            kept += pair.volumes().iter().map(|volume| volume.weight).sum::<f64>();
            all += pair.both().iter().map(|group| group.volume).sum::<f64>();
        }
        (1.0 - kept / all).max(0.0)
    }
}
