//! Nodes on whose place no Q depends, summed out exactly.
//!
//! They still matter, because each community that the others form is a further choice for them.
//! Think of L slots, of which the others fill K: the inert nodes have Lᵈ ways to sit. Dobiński's
//! sum over L, with weights Lᵈ/(L − K)!, counts their partitions. So a replica only keeps its L,
//! and its nodes choose among L slots rather than among K communities and a new one.

use rand::RngExt;

use super::math::accepts;
use crate::random::Random;

const LONGEST_STEP: u32 = 16;

/// The number of nodes that are summed out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inert(pub(super) usize);

impl Inert {
    /// Fewer than this, or than there are others, are cheap to move like any node. And they would
    /// leave too few slots vacant for communities to be born.
    pub(super) const FEWEST: usize = 64;

    /// The likeliest number of slots around so many communities, or 0 if no node is summed out.
    pub(super) fn likeliest_slots(self, communities: u32) -> u32 {
        let gains = |slots: &u32| self.log_ratio(communities, *slots, slots + 1) > 0.0;
        if self.0 == 0 { 0 } else { (communities..).find(|slots| !gains(slots)).unwrap_or(0) }
    }

    /// One Metropolis step of the number of slots.
    pub(super) fn step(self, communities: u32, slots: u32, random: &mut Random) -> u32 {
        let length = random.random_range(1..=LONGEST_STEP);
        let log_ratio = |fewer: u32| self.log_ratio(communities, fewer, fewer + length);
        if random.random() {
            let fits = ((slots + length - communities) as usize) < self.0;
            if fits && accepts(log_ratio(slots), random) { slots + length } else { slots }
        } else if slots >= communities + length && accepts(-log_ratio(slots - length), random) {
            slots - length
        } else {
            slots
        }
    }

    /// The log of the weight of `more` slots over that of `fewer`.
    fn log_ratio(self, communities: u32, fewer: u32, more: u32) -> f64 {
        let factorial: f64 =
            (fewer..more).map(|slots| f64::from(slots + 1 - communities)).product();
        self.0 as f64 * (f64::from(more) / f64::from(fewer)).ln() - factorial.ln()
    }

    /// The mean number of communities that hold inert nodes only.
    pub(super) fn own_communities(self, communities: u32, slots: u32) -> f64 {
        if self.0 == 0 {
            return 0.0;
        }
        f64::from(slots - communities)
            * -(self.0 as f64 * (-1.0 / f64::from(slots)).ln_1p()).exp_m1()
    }
}
