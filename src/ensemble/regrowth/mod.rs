//! Melting or freezing a dense core in a single step, on one replica at a time.
//!
//! The core's nodes are lifted out and put back one by one, by a heat bath on the nodes placed so
//! far. That gives a molten state. To give a frozen one, each node also feels the support that it
//! can expect from the nodes still to come, if it joins the first node. A core is always offered
//! the phase that it is not in, and its old state is retraced to learn the chance of the reverse.

mod growth;

use rand::RngExt;

use super::lanes::Replica;
use super::math::accepts;
use crate::random::Random;
pub(super) use growth::Regrower;

/// Nodes that melt together, with what is expected of them. Any values give an exact move.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Core {
    /// In the order of placing, from the surest members to the fringe.
    pub(super) nodes: Vec<u32>,
    /// The Q that each can expect from the later ones, if it joins the frozen core.
    pub(super) supports: Vec<f32>,
    /// So many of the first nodes are in the frozen core more often than not.
    pub(super) firm: usize,
}

/// What one attempt showed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub(super) was_frozen: bool,
    /// The Q of the frozen state less that of the molten one.
    pub(super) latent: f64,
    /// The log odds on the frozen state, if the rung had been a plain temperature.
    pub(super) log_odds: f64,
    /// The β that the replica felt.
    pub(super) beta: f64,
    pub(super) accepted: bool,
}

impl Core {
    /// Whether most of the firm nodes are with the first.
    fn is_frozen(&self, replica: &Replica) -> bool {
        let first = replica.label(self.nodes[0]);
        let others = &self.nodes[1..self.firm];
        2 * others.iter().filter(|&&node| replica.label(node) == first).count() > others.len()
    }
}

impl Regrower {
    /// Offers the core its other phase. Returns nothing if the offer missed that phase.
    pub(super) fn attempt(
        &mut self,
        replica: &mut Replica,
        core: &Core,
        random: &mut Random,
    ) -> Option<Attempt> {
        let was_frozen = core.is_frozen(replica);
        let saved: Vec<u32> = core.nodes.iter().map(|&node| replica.label(node)).collect();
        self.lift(replica, core);
        self.survey(replica, core);
        let old = self.grow(replica, core, was_frozen, Some(&saved), random);
        self.lift(replica, core);
        let new = self.grow(replica, core, !was_frozen, None, random);

        let (rung, gain) = (replica.rung(), new.gain - old.gain);
        let (beta, log_reverse) = (rung.beta_at(replica.score()), old.log_chance - new.log_chance);
        let log_ratio = rung.log_ratio(replica.score(), gain) + log_reverse;
        let (is_reversible, sign) =
            (core.is_frozen(replica) != was_frozen, if was_frozen { -1.0 } else { 1.0 });
        let attempt = Attempt {
            was_frozen,
            latent: sign * gain,
            log_odds: sign * (beta * gain + log_reverse),
            beta,
            accepted: is_reversible && accepts(log_ratio, random),
        };
        if attempt.accepted {
            replica.credit(gain, new.gain.abs() + old.gain.abs());
        } else {
            core.nodes.iter().for_each(|&node| replica.leave(node));
            core.nodes.iter().zip(saved).for_each(|(&node, label)| replica.join(node, label));
        }
        is_reversible.then_some(attempt)
    }
}

/// One of `options`, by weight. `total` is the sum of the weights.
fn choose<T: Copy>(options: &[(T, f64)], total: f64, random: &mut Random) -> T {
    let mut mark = random.random::<f64>() * total;
    let passes_mark = |option: &&(T, f64)| {
        mark -= option.1;
        mark < 0.0
    };
    options.iter().find(passes_mark).unwrap_or(&options[options.len() - 1]).0
}
