//! Whether fewer links cross a border than would cross the best border of a random network.

use std::f64::consts::TAU;

use super::groups::{Pair, Sums};
use super::samples::Contrast;

/// A border beats chance if its p-value is at most this.
pub(super) const LEVEL: f64 = 0.05;
/// A pair whose links all led elsewhere would have this much more freedom than one that fills the
/// network, because the search also chose which nodes to leave out of it.
const FREEDOM_ELSEWHERE: f64 = 1.0 / 3.0;
/// Weights that are all alike still scatter by rounding.
const LEAST_DISPERSION: f64 = 1e-9;

/// The positive and the negative weight between the two groups if they were one well-mixed
/// community, in each layer.
pub(super) fn expected_links(pair: Pair) -> [f64; 2] {
    let overlap = pair.groups.spells.as_ref().map_or(1.0, |spells| spells.overlap(pair));
    [Some(pair), pair.foes()].map(|pair| overlap * pair.map_or(0.0, Pair::expected))
}

pub(super) fn beats_chance(pair: Pair) -> bool {
    p_value(pair) <= LEVEL
}

/// How many divisions of a random network with these sizes are expected to be as good, or 1 if that
/// is more. It bounds the chance that there is any, however hard one searches.
pub(super) fn p_value(pair: Pair) -> f64 {
    let ([expected, expected_foes], entries) = (expected_links(pair), pair.entries());
    let friends = Shortfall::new(pair, expected, entries);
    let foes = pair.foes().map(|foes| Shortfall::new(foes, expected_foes, entries));
    let foes = foes.unwrap_or_default();
    // No pair has both signs, so in a dense network the two tell the same story.
    let correlation = (friends.fullness * foes.fullness).sqrt().min(1.0);
    // Any further group is one more place to put a foe, so it is that much easier to have none within.
    let hostility = (-foes.log_ratio).min(-foes.log_ratio / (1.0 + pair.share_elsewhere()));
    let log_ratio = (friends.log_ratio + hostility) / (1.0 + correlation);
    let log_ratio = Contrast::new(pair).map_or(log_ratio, |it| log_ratio.min(it.log_ratio()));
    if log_ratio <= 0.0 {
        return 1.0;
    }
    let log_chance = -log_ratio - (TAU * friends.crossings).ln_1p() / 2.0;

    // Stirling's form of the binomial coefficient.
    let sizes = pair.both().map(|group| group.size as f64);
    let entropy = pair.groups.spells.as_ref().map_or(entropy(sizes), |it| it.entropy(pair));
    let freedom = 1.0 + FREEDOM_ELSEWHERE * pair.share_elsewhere();
    let spread = (TAU * sizes[0] * sizes[1] / (sizes[0] + sizes[1])).ln() / 2.0;
    (freedom * entropy - spread + log_chance).exp().min(1.0)
}

/// How far the links of one sign across a border fall short of those expected.
#[derive(Default)]
struct Shortfall {
    /// The log-likelihood ratio of two groups against one. It is negative for a surplus.
    log_ratio: f64,
    /// The links that cross, where uneven weights count as fewer.
    crossings: f64,
    /// The square of an entry's mean over its variance.
    fullness: f64,
}

impl Shortfall {
    fn new(pair: Pair, expected: f64, entries: f64) -> Self {
        let ([a, b], [first, second]) = (pair.both(), pair.volumes());
        if expected == 0.0 {
            return Self::default();
        }
        let (crossing, total) = (pair.between.weight, first + second);
        let dispersion = dispersion(total, entries);
        // Rounding can take what is expected within a tiny group to zero.
        let within = |inside: f64, volume: f64| {
            surprise(inside, (volume - expected).max(volume / total.weight * volume)) / 2.0
        };
        let log_ratio = within(a.inside.weight, first.weight)
            + within(b.inside.weight, second.weight)
            + surprise(crossing, expected);
        Self {
            log_ratio: log_ratio.copysign(expected - crossing) / dispersion,
            crossings: crossing / dispersion,
            fullness: total.weight / entries / dispersion,
        }
    }
}

/// The variance of an entry over its mean, if these links lie on so many entries of the adjacency
/// matrix. Sums of weights scatter like counts in this unit.
pub(super) fn dispersion(links: Sums, entries: f64) -> f64 {
    let mean_square = links.squares / links.weight;
    (mean_square - links.weight / entries).max(LEAST_DISPERSION * mean_square)
}

/// About the logarithm of the number of ways to make two sets of these sizes.
pub(super) fn entropy([first, second]: [f64; 2]) -> f64 {
    -surprise(first, first + second) - surprise(second, first + second)
}

/// What a count adds to a log-likelihood ratio.
pub(super) fn surprise(found: f64, expected: f64) -> f64 {
    if found > 0.0 { found * (found / expected).ln() } else { 0.0 }
}
