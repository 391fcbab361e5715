//! Whether fewer links cross a border than would cross the best border of a random network.

use std::f64::consts::TAU;

use super::groups::Pair;

/// A border beats chance if its p-value is at most this.
pub(super) const LEVEL: f64 = 0.05;
/// A pair whose links all led elsewhere would have this much more freedom than one that fills the
/// network, because the search also chose which nodes to leave out of it.
const FREEDOM_ELSEWHERE: f64 = 1.0 / 3.0;
/// Weights that are all alike still scatter by rounding.
const LEAST_DISPERSION: f64 = 1e-9;

/// The weight between the two groups if they were one well-mixed community.
pub(super) fn expected_links(pair: Pair) -> f64 {
    let [first, second] = pair.volumes().map(|volume| volume.weight);
    first / (first + second) * second
}

pub(super) fn beats_chance(pair: Pair) -> bool {
    p_value(pair) <= LEVEL
}

/// How many divisions of a random network with these sizes are expected to be as good, or 1 if that
/// is more. It bounds the chance that there is any, however hard one searches.
pub(super) fn p_value(pair: Pair) -> f64 {
    let ([a, b], [first, second]) = (pair.both(), pair.volumes());
    let (crossing, expected, total) = (pair.between.weight, expected_links(pair), first + second);
    if a.inside.weight.min(b.inside.weight) == 0.0 || crossing >= expected {
        return 1.0;
    }
    let sizes = [a, b].map(|group| group.members.len() as f64);
    let nodes = sizes[0] + sizes[1];

    // Sums of weights scatter like counts in this unit: the variance of an entry over its mean.
    let mean_square = total.squares / total.weight;
    let dispersion = mean_square - total.weight / (nodes * (nodes - 1.0));
    let dispersion = dispersion.max(LEAST_DISPERSION * mean_square);
    let term = |found: f64, expected: f64| match found > 0.0 {
        true => found * (found / expected).ln(),
        false => 0.0,
    };
    let within = |inside: f64, volume: f64| term(inside, volume / total.weight * volume) / 2.0;
    let log_ratio = within(a.inside.weight, first.weight)
        + within(b.inside.weight, second.weight)
        + term(crossing, expected);
    let log_chance = -log_ratio / dispersion - (TAU * crossing / dispersion).ln_1p() / 2.0;

    // Stirling's form of the binomial coefficient.
    let entropy = -term(sizes[0], nodes) - term(sizes[1], nodes);
    let freedom = 1.0 + FREEDOM_ELSEWHERE * pair.share_elsewhere();
    let log_divisions = freedom * entropy - (TAU * sizes[0] * sizes[1] / nodes).ln() / 2.0;
    (log_divisions + log_chance).exp().min(1.0)
}
