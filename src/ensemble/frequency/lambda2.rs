//! λ₂, the order parameter of Massen & Doye, from few draws.
//!
//! The Fiedler vector of a sample fits its noise, so its quotient there is too low. In other draws
//! it is too high, as is any vector's. Each half of the ladders therefore proposes vectors, and the
//! other half scores them.

use std::array::from_fn;

use super::candidates::{CANDIDATES, Candidates};
use super::held_out::HeldOut;
use super::{Frequencies, distinct};
use crate::ensemble::estimate::Estimate;
use crate::error::{Error, Result};
use crate::random::stream;

/// A candidate counts only if it is this many standard errors below 1. Chance must almost never
/// pass for structure, though there are several candidates and the errors are themselves rough.
const PROOF: f64 = 4.5;
/// Of those that count, the one wins that is lowest with this many standard errors added.
const CAUTION: f64 = 2.0;
/// The share of its overfit that is held against a candidate, in case few draws underrate its noise.
const SUSPICION: f64 = 0.1;

/// What both halves say of one kind of candidate.
#[derive(Clone, Copy)]
struct Trial {
    /// The mean quotient in the draws that did not choose the vector.
    held_out: f64,
    /// How much lower it is in those that did.
    overfit: f64,
    /// The standard error of `held_out`, judged within the halves.
    noise: f64,
    /// The same, judged from their difference.
    difference: f64,
}

impl Frequencies<'_> {
    /// λ₂ = (n − 1)·λ₂(L) / ΣFᵢⱼ, where L is the Laplacian of F without its diagonal: 0 if F has
    /// separate blocks, and 1 if it is uniform. Nodes whose row of M is zero are left out.
    ///
    /// It estimates the λ₂ of the whole ensemble, which is higher than that of a sample's F, and is
    /// exactly 1 if the draws prove no structure. With s draws it takes O(s·n + m).
    ///
    /// # Errors
    /// None at present.
    pub fn lambda2(&self) -> Result<Estimate> {
        self.lambda2_while(&|| true).ok_or(Error::Cancelled)
    }

    /// The same, unless `proceed` says to stop first.
    pub(crate) fn lambda2_while(&self, proceed: &impl Fn() -> bool) -> Option<Estimate> {
        let check = || proceed().then_some(());
        check()?;
        let nodes = &self.store.active;
        if nodes.len() < 2 {
            return Some(Estimate::default());
        }
        let one_draw = 1.0 / distinct(&self.draws).count() as f64;
        if self.blocks().community_count() > 1 {
            return Some(estimate(0.0, [], one_draw));
        }
        // Draws of one ladder share their noise, so no ladder is in both halves.
        let ladders = self.store.ladders.len();
        let (first, second) = self.draws.split_at(self.draws.len() / ladders * (ladders / 2));
        let trial = |half: u64, choosing, scoring| {
            let found = Candidates::new(self.store, choosing, &mut stream(0, half), proceed);
            let scores = HeldOut::new(scoring, nodes, &found.vectors, proceed);
            check().map(|()| (found.quotients, found.unfinished, scores))
        };
        let [(own, left, scores), (other_own, other_left, other_scores)] =
            [trial(0, first, second)?, trial(1, second, first)?];
        let trials: [Trial; CANDIDATES] = from_fn(|at| {
            let held_out = (scores.quotients[at] + other_scores.quotients[at]) / 2.0;
            Trial {
                held_out,
                overfit: (held_out - (own[at] + other_own[at]) / 2.0).max(0.0),
                noise: (scores.variances[at] + other_scores.variances[at]).sqrt() / 2.0,
                difference: (scores.quotients[at] - held_out).abs(),
            }
        });
        Some(verdict(&trials, (left + other_left) / 2.0, one_draw))
    }
}

/// λ₂ from the trial that proves the most. The free search left `unfinished` to gain.
fn verdict(trials: &[Trial], unfinished: f64, one_draw: f64) -> Estimate {
    let lowest = |a: &&Trial, b: &&Trial| a.ceiling(CAUTION).total_cmp(&b.ceiling(CAUTION));
    let proven = trials.iter().filter(|trial| trial.ceiling(PROOF) < 1.0).min_by(lowest);
    // The eigenvalues have the mean 1, so λ₂ is never above it.
    let value = proven.map_or(1.0, Trial::value);
    let best = proven.or(trials.iter().min_by(lowest)).expect("there are candidates");
    // A trial that proves too little may still be right.
    let doubt = trials.iter().map(|it| value - it.held_out - it.noise).fold(0.0, f64::max);
    let parts = [best.noise.max(best.difference), best.overfit / 4.0, doubt, unfinished];
    estimate(value, parts, one_draw)
}

/// Adds up errors. Blocks may meet in partitions that are too rare to have been drawn, so there is
/// always the error that one more draw, of the weight `one_draw` and without structure, would show.
fn estimate<const N: usize>(value: f64, errors: [f64; N], one_draw: f64) -> Estimate {
    Estimate { value, error: errors.into_iter().fold((1.0 - value) * one_draw, f64::hypot) }
}

impl Trial {
    /// A value that λ₂ is below, unless the noise was more than so many standard `errors`.
    fn ceiling(&self, errors: f64) -> f64 {
        self.held_out + errors * self.noise + SUSPICION * self.overfit
    }

    /// To second order, noise lowers one quotient by as much as it raises the other, so λ₂ is
    /// halfway. But a vector that is mostly noise lowers only its own. The harmonic mean of the two
    /// distances from 1 is right at both extremes.
    fn value(&self) -> f64 {
        let depth = 1.0 - self.held_out;
        (self.held_out - self.overfit * depth / (2.0 * depth + self.overfit)).max(0.0)
    }
}
