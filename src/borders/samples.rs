//! Dense signed networks, which may hold the correlations among a number of samples.
//!
//! Such entries are not independent. Even in pure noise, two variables that follow a third follow
//! each other, and the best division is better than in shuffled entries. Wishart's distribution
//! says how much better.

use std::f64::consts::FRAC_2_PI;

use ndarray::Array1;

use super::chance::expected_links;
use super::context::Context;
use super::groups::Pair;
use crate::graph::Links;
use crate::job::Monitor;
use crate::linalg::{Lanczos, SymmetricOperator};

/// Correlations join at least this share of the pairs, even if the weakest are left out.
const LEAST_DENSITY: f64 = 0.25;
/// The share of a Gaussian's variance that its sign leaves unexplained.
const IN_A_CLOUD: f64 = 1.0 - FRAC_2_PI;
/// The least such share for any spread that is densest in the middle: that of an even one.
const WITHOUT_A_GAP: f64 = 0.25;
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
    /// noise, against that in a cloud.
    pub(super) fn blur(&self) -> f64 {
        self.variables / (self.variables + self.samples * self.excess) / IN_A_CLOUD
    }
}

/// How far two groups are only the halves of one axis, if the weights could be correlations.
///
/// Variables that follow one factor, some with it and some against, make two perfect camps. But
/// unless few lie near the middle, those are halves of one cloud. A walk misses that, as it seldom
/// visits the middle. So this is the blur of the variables' leanings, where all count alike, times
/// the square of any negative correlation between the groups.
pub(super) fn axial_blur(context: &Context, pair: Pair) -> Option<f64> {
    let (foes, hostile) = context.diagonal.and(context.foes.as_ref().zip(pair.foes()))?;
    let inside = |at: usize| pair.both()[at].inside.weight - hostile.both()[at].inside.weight;
    let opposition = hostile.between.weight - pair.between.weight;
    if opposition <= 0.0 || inside(0).min(inside(1)) <= 0.0 {
        return None;
    }
    let labels = pair.groups.partition.labels();
    let side =
        |it: usize| f64::from(labels[it] == pair.smaller) - f64::from(labels[it] == pair.larger);
    let pull = |links: &Links, node| links.row(node).map(|(j, it)| it * side(j)).sum::<f64>();
    let members = pair.both().into_iter().flat_map(|group| &group.members);
    let leanings = members.map(|&it| side(it) * (pull(&context.links, it) - pull(foes, it)));
    let leanings = Array1::from_iter(leanings);
    let unexplained = leanings.var(0.0) / leanings.powi(2).mean()?;
    Some((opposition / inside(0) * (opposition / inside(1))).min(1.0) * unexplained / WITHOUT_A_GAP)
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
