//! What the attempts to regrow a core say of where it melts, and of how well that works.

use crate::ensemble::record::Melting;

/// A core gets the most effort if this share of its attempts succeeds. One that succeeds more
/// often needs less.
const GOOD_SUCCESS: f64 = 0.03;
/// A core that fails keeps this share of the effort, in case it was only tried in the wrong place.
const LEAST_EFFORT: f64 = 0.03;
/// An offer that had a chance counts as this share of a success, and so does being new.
const NEAR_MISS: f64 = 0.1;
/// Regrowth joins the two phases if the two directions differ by at most so many nats, and by at
/// most this share of β.
const WIDEST_GAP: f64 = 45.0;
const WIDEST_SHARE: f64 = 0.08;
/// The weight of what was thought before, beside that of an attempt with even odds.
const PRIOR: f64 = 0.05;
/// So many attempts should have tried both directions.
const FAIR_TRIAL: f64 = 100.0;

/// Whether regrowth takes a core from one phase to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Bridge {
    Untried,
    Holds,
    Fails,
}

/// What is known of one core from all rounds so far.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record {
    /// Where it is thought to melt, and the Q between its two phases.
    pub(super) beta: f64,
    latent: f64,
    bridge: Bridge,
    attempts: f64,
    successes: f64,
}

impl Record {
    pub(super) fn new(beta: f64, latent: f64) -> Self {
        let (attempts, successes) = (NEAR_MISS / GOOD_SUCCESS, NEAR_MISS);
        Self { beta, latent, bridge: Bridge::Untried, attempts, successes }
    }

    /// The record after a round with these attempts.
    pub(super) fn after(self, seen: Melting) -> Self {
        let [molten, frozen] = seen.sides;
        let toward = |prior: f64, sum: f64, weight: f64| (sum + PRIOR * prior) / (weight + PRIOR);
        let (weight, least_weight) =
            (molten.weight + frozen.weight, molten.weight.min(frozen.weight));
        let both = toward(self.beta, molten.beta + frozen.beta, weight);
        let latent = toward(self.latent, molten.latent + frozen.latent, weight);
        // An offer looks worse than the phase that it stands for, so the two directions err on
        // opposite sides. They differ much more if other cores melt along with this one.
        let betas = seen.sides.map(|side| toward(both, side.beta, side.weight));
        let (gap, attempts) = (betas[0] - betas[1], self.attempts + seen.attempts);
        let misfit = (latent * gap / WIDEST_GAP).max(gap / both / WIDEST_SHARE);
        let bridge = match self.bridge {
            // It takes much to undo a failure, so that rungs do not swing between stiff and soft.
            Bridge::Fails if least_weight < 10.0 || misfit > 0.5 => Bridge::Fails,
            _ if least_weight > 1.0 && misfit > 1.0 => Bridge::Fails,
            _ if least_weight > 1.0 => Bridge::Holds,
            Bridge::Untried if attempts > FAIR_TRIAL && least_weight < PRIOR / 10.0 => {
                Bridge::Fails
            }
            before => before,
        };
        let successes = self.successes + seen.accepted + NEAR_MISS * least_weight;
        Self { beta: (betas[0] + betas[1]) / 2.0, latent, bridge, attempts, successes }
    }

    /// The jump in Q that regrowth can be hoped to make.
    pub(super) fn leap(self) -> f64 {
        if self.bridge == Bridge::Fails { 0.0 } else { self.latent }
    }

    /// The share of the full effort that the core deserves.
    pub(super) fn effort(self) -> f64 {
        let success = self.successes / self.attempts / GOOD_SUCCESS;
        let least = if self.bridge == Bridge::Fails { LEAST_EFFORT } else { 1.0 };
        success.max(least).min(success.sqrt().recip())
    }
}
