//! How thorough a run is.

/// A plan is trusted after a round with this share of the sweeps that are left.
const TRUSTED_SHARE: f64 = 1.0 / 30.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Care {
    /// A bound on rungs × nodes, unless that leaves less than one pack.
    pub(super) most_sites: usize,
    /// The share of the default budget that it gets, but at least the work of so many sweeps.
    pub(super) budget: f64,
    pub(super) least_sweeps: f64,
    /// The bounds on the sweeps of a round after which its plan is trusted.
    trusted: [usize; 2],
    /// The goal is first tried on a round of this many sweeps.
    pub(crate) first_assessed: usize,
}

impl Care {
    /// For curves that converge at all temperatures.
    pub(crate) const THOROUGH: Self = Self {
        most_sites: 1 << 19,
        budget: 1.0,
        least_sweeps: 0.0,
        trusted: [100, 400],
        first_assessed: 600,
    };
    /// For good samples of the cold end, and rough curves.
    pub(crate) const BRISK: Self = Self {
        most_sites: 0,
        budget: 0.12,
        least_sweeps: 250.0,
        trusted: [40, 40],
        first_assessed: 90,
    };

    pub(crate) fn trusted_round(self, sweeps_left: usize) -> usize {
        ((TRUSTED_SHARE * sweeps_left as f64) as usize).clamp(self.trusted[0], self.trusted[1])
    }
}
