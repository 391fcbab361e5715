//! Comparisons of gains that rounding cannot sway.

use std::hint::select_unpredictable;

use crate::modularity::{Pull, Volume};

/// Gains that differ by less than this share of their terms are equal, and the earlier one wins.
/// So moves cannot go round in circles, and the unit of weight changes no decision.
pub(super) const TIE: f64 = 1e-12;

/// The best community for one node, among those offered so far.
pub(super) struct Choice<'a> {
    pub(super) community: u32,
    pub(super) affinity: f64,
    /// The next best affinity. Being alone, at zero, is always possible.
    runner_up: f64,
    pull: Pull<'a>,
    /// What rounding in the volumes can add to an affinity.
    slack: f64,
}

impl<'a> Choice<'a> {
    /// Starts from `community`, for a node with this `pull` in a matrix with this total volume.
    #[inline]
    pub(super) fn new(community: u32, affinity: f64, pull: Pull<'a>, total_volume: Volume) -> Self {
        Self { community, affinity, runner_up: 0.0, pull, slack: TIE * pull.bound(total_volume) }
    }

    /// Offers a community, to which the node has the weight `links`.
    #[inline(always)]
    pub(super) fn offer(&mut self, community: u32, links: f64, volume: Volume) {
        let affinity = self.pull.affinity(links, volume);
        let is_better = affinity - (self.slack + TIE * links.abs()) > self.affinity;
        self.community = select_unpredictable(is_better, community, self.community);
        // Unlike `min` and `max`, which look for NaN, each of these is one instruction.
        let lower = if affinity < self.affinity { affinity } else { self.affinity };
        self.runner_up = if lower > self.runner_up { lower } else { self.runner_up };
        self.affinity = if affinity > self.affinity { affinity } else { self.affinity };
    }

    /// How much affinity the choice can lose before another is clearly better. Never negative.
    #[inline]
    pub(super) fn lead(&self) -> f64 {
        (self.affinity - self.runner_up).max(0.0) + self.slack + TIE * self.runner_up
    }
}
