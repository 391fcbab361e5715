//! The distribution that one replica samples.

/// A weight exp(β·x − κ·x²/2) for each partition, where x = Q − centre.
///
/// With κ = 0 this is the ensemble at temperature 1/β. A stiffness κ > 0 is a thermostat that
/// cools when Q is low and heats when it is high. It holds a replica half way through a sharp
/// transition, where no fixed temperature can.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rung {
    pub(crate) beta: f64,
    pub(crate) stiffness: f64,
    pub(crate) centre: f64,
}

impl Rung {
    pub(crate) fn canonical(beta: f64, centre: f64) -> Self {
        Self { beta, stiffness: 0.0, centre }
    }

    /// The slope of the log weight: the inverse temperature that a replica feels at this Q.
    #[inline]
    pub(crate) fn beta_at(&self, score: f64) -> f64 {
        self.beta - self.stiffness * (score - self.centre)
    }

    #[inline]
    pub(crate) fn log_weight(&self, score: f64) -> f64 {
        self.log_ratio(self.centre, score - self.centre)
    }

    /// The change in log weight when Q goes from `score` to `score + gain`.
    #[inline]
    pub(crate) fn log_ratio(&self, score: f64, gain: f64) -> f64 {
        gain * self.beta_at(score + gain / 2.0)
    }
}
