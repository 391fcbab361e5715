//! One lane of a pack, for moves that are made on one replica at a time.

use std::collections::BTreeMap;

use super::couplings::{Couplings, WHOLE};
use super::pack::Pack;
use crate::ensemble::rung::Rung;

/// A partition in its lane. All gains and losses are changes in Q.
pub(crate) struct Replica<'a> {
    pack: &'a mut Pack,
    lane: usize,
    couplings: &'a Couplings,
}

impl Pack {
    pub(crate) fn replica<'a>(&'a mut self, couplings: &'a Couplings, lane: usize) -> Replica<'a> {
        Replica { pack: self, lane, couplings }
    }
}

impl Replica<'_> {
    pub(crate) fn node_count(&self) -> usize {
        self.couplings.node_count()
    }

    pub(crate) fn rung(&self) -> Rung {
        self.pack.rungs[self.lane]
    }

    pub(crate) fn score(&self) -> f64 {
        self.pack.scores[self.lane]
    }

    /// Adds to the score the difference of two gains, of about the size `scale`.
    pub(crate) fn credit(&mut self, gain: f64, scale: f64) {
        self.pack.credit(self.lane, gain, scale);
    }

    #[inline]
    pub(crate) fn label(&self, node: u32) -> u32 {
        self.pack.labels[node as usize][self.lane]
    }

    #[inline]
    pub(crate) fn community_count(&self) -> u32 {
        self.pack.counts[self.lane]
    }

    #[inline]
    pub(crate) fn community(&self, place: u32) -> u32 {
        self.pack.community(self.lane, place)
    }

    #[inline]
    pub(crate) fn vacant(&self) -> u32 {
        self.community(self.community_count())
    }

    /// The number of ways to found a community.
    #[inline]
    pub(crate) fn vacancies(&self) -> f64 {
        match self.pack.slots[self.lane] {
            0 => 1.0,
            slots => (slots - self.community_count()).into(),
        }
    }

    /// It is 0 exactly if the label is vacant.
    #[inline]
    pub(crate) fn volume(&self, label: u32) -> f64 {
        self.pack.volumes[label as usize][self.lane].into()
    }

    /// What the node loses for each unit of [volume](Self::volume) in its community.
    #[inline]
    pub(crate) fn pull(&self, node: u32) -> f64 {
        self.couplings.unit * f64::from(self.couplings.nodes[node as usize].pull)
    }

    /// What the node loses in a community by the further squares, which must all
    /// [fit](super::squares::Squares::all_fit).
    #[inline]
    pub(crate) fn further_loss(&self, node: u32, label: u32) -> f64 {
        let portions = self.couplings.squares.of(node as usize).iter();
        portions.map(|it| self.loss(it.square, it.pull.into(), label)).sum()
    }

    /// For a set of nodes: what it loses in a community by all squares.
    pub(crate) fn losses(&self, nodes: &[u32]) -> impl Fn(u32) -> f64 {
        let first: f64 = nodes.iter().map(|&node| self.pull(node)).sum();
        let mut pulls = BTreeMap::new();
        for portion in nodes.iter().flat_map(|&node| self.couplings.squares.of(node as usize)) {
            *pulls.entry(portion.square).or_insert(0.0) += f64::from(portion.pull);
        }
        let pulls = Vec::from_iter(pulls);
        move |label| {
            let further = pulls.iter().map(|&(square, pull)| self.loss(square, pull, label));
            further.fold(first * self.volume(label), |sum, loss| sum + loss)
        }
    }

    #[inline]
    fn loss(&self, square: u32, pull: f64, label: u32) -> f64 {
        let table = self.pack.ledger.get(square).expect("cores exist only if all squares fit");
        self.couplings.unit * pull * f64::from(table[label as usize][self.lane].cast_signed())
    }

    /// Shows `visit` each of the node's neighbours, with the gain from its link.
    #[inline]
    pub(crate) fn visit_links(&self, node: u32, mut visit: impl FnMut(u32, f64)) {
        for ties in self.couplings.ties(node as usize) {
            let scale = self.couplings.unit * f64::from(ties.strength) / f64::from(WHOLE);
            ties.links.iter().for_each(|link| visit(link.neighbour, scale * f64::from(link.share)));
        }
    }

    /// Takes the node out of its community. Its label is stale until it joins one.
    #[inline]
    pub(crate) fn leave(&mut self, node: u32) {
        let label = self.label(node);
        let volume = &mut self.pack.volumes[label as usize][self.lane];
        *volume -= self.couplings.nodes[node as usize].volume;
        if *volume == 0 {
            self.pack.retire(self.lane, label);
        }
        self.book(node, label, u32::wrapping_sub);
    }

    /// Puts a node that has left its community into another, or into a vacant label.
    #[inline]
    pub(crate) fn join(&mut self, node: u32, label: u32) {
        let (pack, lane) = (&mut *self.pack, self.lane);
        if pack.volumes[label as usize][lane] == 0 {
            pack.swap_to_boundary(lane, label);
            pack.counts[lane] += 1;
            pack.reserve(pack.counts[lane]);
        }
        pack.volumes[label as usize][lane] += self.couplings.nodes[node as usize].volume;
        pack.labels[node as usize][lane] = label;
        self.book(node, label, u32::wrapping_add);
    }

    #[inline]
    fn book(&mut self, node: u32, label: u32, change: impl Fn(u32, u32) -> u32) {
        for portion in self.couplings.squares.of(node as usize) {
            if let Some(table) = self.pack.ledger.get_mut(portion.square) {
                let volume = &mut table[label as usize][self.lane];
                *volume = change(*volume, portion.amount);
            }
        }
    }

    /// Replaces the whole partition. The caller sets its score.
    pub(crate) fn replace(&mut self, labels: impl Iterator<Item = u32>) {
        for (node, label) in (0..).zip(labels) {
            self.pack.reserve(label);
            self.leave(node);
            self.join(node, label);
        }
    }
}
