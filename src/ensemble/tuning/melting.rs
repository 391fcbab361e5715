//! What the attempts to regrow a core say of where it melts, and of how well that works.

use crate::ensemble::record::Melting;

/// A core gets the most effort if this share of its attempts succeeds. One that succeeds more
/// often needs less.
const GOOD_SUCCESS: f64 = 0.03;
/// A core that fails keeps this share of the effort, in case it was only tried in the wrong place.
const LEAST_EFFORT: f64 = 0.03;
/// An offer that had a chance counts as this share of a success, and so does being new.
const NEAR_MISS: f64 = 0.1;
/// Regrowth joins the two phases if the two directions differ by at most so many nats.
const WIDEST_GAP: f64 = 14.0;

/// What is known of one core from all rounds so far.
#[derive(Clone, Copy)]
pub(super) struct Record {
    /// Where it is thought to melt.
    pub(super) beta: f64,
    /// The Q between its two phases, if regrowth was last seen to join them.
    pub(super) bridged: Option<f64>,
    attempts: f64,
    successes: f64,
}

impl Record {
    pub(super) fn new(beta: f64) -> Self {
        Self { beta, bridged: None, attempts: NEAR_MISS / GOOD_SUCCESS, successes: NEAR_MISS }
    }

    /// The record after a round with these attempts.
    pub(super) fn after(self, seen: Melting) -> Self {
        // An offer looks worse than the phase that it stands for, so the two directions err on
        // opposite sides. They differ much more if other cores melt along with this one.
        let [molten, frozen] = seen.sides;
        let betas = seen.sides.map(|side| (side.beta + self.beta / 2.0) / (side.weight + 0.5));
        let latent = (molten.latent + frozen.latent) / (molten.weight + frozen.weight);
        let gap = latent * (molten.beta / molten.weight - frozen.beta / frozen.weight);
        Self {
            beta: (betas[0] + betas[1]) / 2.0,
            bridged: if gap.is_nan() { self.bridged } else { (gap < WIDEST_GAP).then_some(latent) },
            attempts: self.attempts + seen.attempts,
            successes: self.successes + seen.accepted + NEAR_MISS * molten.weight.min(frozen.weight),
        }
    }

    /// The share of the full effort that the core deserves.
    pub(super) fn effort(self) -> f64 {
        let success = self.successes / self.attempts / GOOD_SUCCESS;
        success.max(LEAST_EFFORT).min(success.sqrt().recip())
    }
}
