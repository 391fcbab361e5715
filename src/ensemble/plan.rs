//! The settings of one round. All ladders share them, and any values keep the sampler exact.

use super::regrowth::Core;
use super::rung::Rung;

/// Values of Q that differ by less than this share of the lowest T count as equal.
const RESOLUTION: f64 = 1e-3;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    /// From β = 0 to the cold end.
    pub(super) rungs: Vec<Rung>,
    /// The width in Q of each rung's bins.
    pub(super) bin_widths: Vec<f64>,
    /// The best Q when the round began. Bins get narrower towards it.
    pub(super) top: f64,
    /// Whether the graph is too large for neighbouring rungs to overlap.
    pub(super) is_sparse: bool,
    /// The passes over a set of blocks that go with each sweep. At most 1.
    pub(super) cluster_rate: f64,
    pub(super) regrowths: Vec<Regrowth>,
    /// The work of one sweep of one ladder, with all its moves.
    pub(super) sweep_work: f64,
}

/// Where and how often one core is regrown.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Regrowth {
    pub(super) core: Core,
    /// Attempts are made on the rungs around this β.
    pub(super) beta: f64,
    /// The attempts in each sweep of a ladder. At most 1.
    pub(super) rate: f64,
}

impl Plan {
    pub(super) fn coldest_beta(&self) -> f64 {
        self.rungs[self.rungs.len() - 1].beta
    }

    /// The least difference in Q that matters on any rung.
    pub(super) fn resolution(&self) -> f64 {
        (RESOLUTION / self.coldest_beta()).max(16.0 * f64::EPSILON * self.top.abs())
    }

    /// A running score, or the best Q if nothing could tell it from that.
    pub(super) fn settled(&self, score: f64) -> f64 {
        if (score - self.top).abs() <= self.resolution() { self.top } else { score }
    }
}
