//! The Rayleigh quotients of vectors in draws that did not choose them, with their errors.

use std::array::from_fn;

use super::candidates::CANDIDATES;
use super::distinct;
use super::snapshots::{Label, Snapshot, with_labels};
use crate::ensemble::math::scatter;

/// Neighbouring draws are correlated, so errors are judged from this many runs of them.
const BATCHES: usize = 8;

/// The quotient of each candidate, whose expectation is at least λ₂.
pub(super) struct HeldOut {
    pub(super) quotients: [f64; CANDIDATES],
    /// Their squared errors, or 0 if there is only one draw.
    pub(super) variances: [f64; CANDIDATES],
}

/// The two sides of the quotients in some draws.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// xᵀLx.
    forms: [f64; CANDIDATES],
    /// ΣFᵢⱼ / (n − 1).
    pairs: f64,
}

#[derive(Clone, Copy, Default)]
struct Community {
    sums: [f64; CANDIDATES],
    squares: [f64; CANDIDATES],
    size: f64,
}

impl HeldOut {
    /// `vectors` has the entries of each of the `nodes`.
    pub(super) fn new(
        draws: &[&Snapshot],
        nodes: &[usize],
        vectors: &[[f64; CANDIDATES]],
        proceed: &impl Fn() -> bool,
    ) -> Self {
        let count = distinct(draws).count();
        let mut batches = vec![Sums::default(); BATCHES.min(count)];
        for (at, (weight, draw)) in distinct(draws).enumerate().take_while(|_| proceed()) {
            batches[at * BATCHES.min(count) / count].add(weight, draw, nodes, vectors);
        }
        let pairs = batches.iter().map(|batch| batch.pairs).sum::<f64>().max(f64::MIN_POSITIVE);
        let quotients: [f64; CANDIDATES] =
            from_fn(|at| batches.iter().map(|batch| batch.forms[at]).sum::<f64>() / pairs);
        let correction = batches.len() as f64 / (batches.len() - 1).max(1) as f64;
        let variances = from_fn(|at| {
            let miss = |batch: &Sums| (batch.forms[at] - quotients[at] * batch.pairs) / pairs;
            correction * scatter(&batches.iter().map(miss).collect::<Vec<f64>>())
        });
        Self { quotients, variances }
    }
}

impl Sums {
    fn add(&mut self, weight: f64, draw: &Snapshot, nodes: &[usize], x: &[[f64; CANDIDATES]]) {
        let mut communities = vec![Community::default(); draw.communities];
        with_labels!(&draw.labels, labels => {
            for (&node, x) in nodes.iter().zip(x) {
                let community = &mut communities[labels[node].index()];
                community.sums = from_fn(|at| community.sums[at] + x[at]);
                community.squares = from_fn(|at| community.squares[at] + x[at] * x[at]);
                community.size += 1.0;
            }
        });
        let (mut forms, mut pairs) = ([0.0; CANDIDATES], 0.0);
        for Community { sums, squares, size } in communities {
            forms = from_fn(|at| forms[at] + (size * squares[at] - sums[at] * sums[at]));
            pairs += size * (size - 1.0);
        }
        self.forms = from_fn(|at| self.forms[at] + weight * forms[at].max(0.0));
        self.pairs += weight * pairs / (nodes.len() - 1) as f64;
    }
}
