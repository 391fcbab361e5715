//! The links between groups, with what it takes to tell how much their sums scatter.

use std::ops::Add;

use crate::borders::groups::Groups;
use crate::graph::Links;
use crate::modularity::Tally;

/// Sums over a set of pairs of groups. A pair's *exposure* is the product of its two volumes.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    pub(super) weight: f64,
    /// The variance of the weight, given that nodes may bring their links in bundles.
    pub(super) variance: f64,
    /// Σ weight² / exposure, from which follows how unevenly the pairs are tied.
    pub(super) squares: f64,
}

impl Add for Ties {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            variance: self.variance + other.variance,
            squares: self.squares + other.squares,
        }
    }
}

/// Each pair of adjacent groups, the lower first, with its ties. Takes O(n + m).
pub(super) fn ties(links: &Links, groups: &Groups) -> Vec<([usize; 2], Ties)> {
    let (labels, count) = (groups.partition.labels(), groups.all.len());
    let (mut tally, mut moments) = (Tally::new(count), vec![[0.0; 2]; count]);
    let mut halves = Vec::new();
    for (own, group) in groups.all.iter().enumerate() {
        // Σ (x − w·share)² over the members, where x is a member's part of the weight w to a
        // neighbour, and share its part of the volume.
        let mut share_squares = 0.0;
        for &node in group.members.iter().filter(|_| !group.contacts.is_empty()) {
            let share = links.row(node).strength() / group.volume;
            share_squares += share * share;
            tally.add_links(links, node, |other| labels[other] as u32);
            tally.drain(|other, x| {
                let [squares, products] = &mut moments[other as usize];
                (*squares, *products) = (*squares + x * x, *products + x * share);
            });
        }
        moments[own] = [0.0; 2];
        for &(other, between) in group.contacts.iter().filter(|contact| contact.1.weight > 0.0) {
            let ([squares, products], w) = (std::mem::take(&mut moments[other]), between.weight);
            let scatter = squares - 2.0 * w * products + w * w * share_squares;
            halves.push(([own.min(other), own.max(other)], between, scatter));
        }
    }
    halves.sort_by_key(|half| half.0);
    let whole = |halves: &[([usize; 2], crate::borders::groups::Sums, f64)]| {
        let (pair, between, _) = halves[0];
        let scatter: f64 = halves.iter().map(|half| half.2).sum();
        let [a, b] = pair.map(|label| between.weight / groups.all[label].volume);
        // The scatter on each side includes that of single links.
        let variance = between.squares.max(scatter - between.squares);
        (pair, Ties { weight: between.weight, variance, squares: a * b })
    };
    halves.chunk_by(|a, b| a.0 == b.0).map(whole).collect()
}
