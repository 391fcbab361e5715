//! Dense signed networks, which may hold the correlations among a number of samples.
//!
//! Such entries are not independent. Even in pure noise, two variables that follow a third follow
//! each other, and the best division is better than in shuffled entries. Wishart's distribution
//! says how much better.

use std::f64::consts::FRAC_2_PI;

use super::chance::expected_links;
use super::groups::Pair;
use crate::graph::Links;
use crate::job::Monitor;
use crate::linalg::{Lanczos, SymmetricOperator};

/// Correlations join at least this share of the pairs, even if the weakest are left out.
const LEAST_DENSITY: f64 = 0.25;
const TOLERANCE: f64 = 0.01;
const ROUNDING: f64 = 1e-9;

/// If `links` could be correlations, the least diagonal that makes them the products of vectors.
/// It is at most 1 for true ones, and takes their place as the unit.
pub(super) fn diagonal(links: &Links, density: f64) -> Option<f64> {
    if !(links.is_signed()
        && density >= LEAST_DENSITY
        && links.pairs().any(|link| link.2.abs() != 1.0))
    {
        return None;
    }
    let solver =
        Lanczos::new(&Negated(links)).tolerance(TOLERANCE).run_within(&Monitor::default(), "", 0.0);
    solver.ok().map(|lowest| lowest.value)
}

/// The difference between two groups of variables.
pub(super) struct Contrast {
    variables: f64,
    /// So many would leave the scatter that the two groups do not explain.
    samples: f64,
    /// The variance along the line from one group to the other, beyond that of noise, in its unit.
    excess: f64,
}

impl Contrast {
    /// `None` unless the weights could be correlations.
    pub(super) fn new(pair: Pair) -> Option<Self> {
        let (diagonal, foes) = pair.folded().groups.diagonal.zip(pair.foes())?;
        let ([expected, expected_foes], entries) = (expected_links(pair), pair.entries());
        let shortfall = (expected - pair.between.weight) - (expected_foes - foes.between.weight);
        let [first, second] = pair.both().map(|group| group.size as f64);
        let excess = shortfall.max(0.0) * (first.recip() + second.recip());

        let [friends, foes] = [pair, foes].map(|pair| pair.volumes()[0] + pair.volumes()[1]);
        let squares = friends.squares + foes.squares;
        let explained = (friends.weight - foes.weight).powi(2) / entries + excess * excess;
        let samples = diagonal * diagonal * entries / (squares - explained).max(ROUNDING * squares);
        Some(Self { variables: first + second, samples, excess: excess / diagonal })
    }

    /// The log-likelihood ratio of the two groups against noise.
    pub(super) fn log_ratio(&self) -> f64 {
        self.samples / 2.0 * (self.excess - self.excess.ln_1p())
    }

    /// The blur that so few samples give even to a step: the share of a variable's leaning that is
    /// noise, against the share that its side leaves unexplained in a Gaussian cloud.
    pub(super) fn blur(&self) -> f64 {
        self.variables / (self.variables + self.samples * self.excess) / (1.0 - FRAC_2_PI)
    }
}

struct Negated<'a>(&'a Links);

impl SymmetricOperator for Negated<'_> {
    fn dimension(&self) -> usize {
        self.0.node_count()
    }

    fn apply(&self, x: &[f64], product: &mut [f64]) {
        for (node, entry) in product.iter_mut().enumerate() {
            *entry = self.0.row(node).fold(0.0, |sum, (other, weight)| sum - weight * x[other]);
        }
    }
}
