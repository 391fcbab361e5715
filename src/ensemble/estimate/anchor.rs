//! Tying the entropy down at the cold end.
//!
//! The entropy is exact at the hot end, and its errors add up on the way down, most of all across
//! a transition. They decide the free energy of the frozen phase against the molten one, and so
//! T_c. Where the number of frozen partitions is known, the miss is handed back to the rungs that
//! are least certain.

use super::fit::{Fit, Model};
use super::resampled::Resampled;
use crate::ensemble::histogram::Moments;
use crate::ensemble::math::{lerp, locate, running_totals, scatter};
use crate::ensemble::plan::Plan;
use crate::ensemble::record::Log;
use crate::ensemble::target::Target;
use crate::partition::Partition;

/// Every ladder must have met the best partition this often, and no other as good.
const LEAST_VISITS: u64 = 8;
/// So much entropy may lie in states that no ladder has met.
const UNSEEN: f64 = 3.0;
/// A miss is clear if it is this many times the noise.
const CLEAR: f64 = 4.0;
/// The uncertainty of a rung is averaged with that of so many neighbours on each side.
const SMOOTHING: usize = 2;

/// `measured` is from all samples.
pub(super) fn anchor(
    target: &Target,
    plan: &Plan,
    logs: &[&Log],
    measured: &[Moments],
    fits: &mut Resampled<Fit>,
) {
    let clear_miss = |excesses: &Resampled<f64>| CLEAR * excesses.jackknife_variance().sqrt();
    let Some(mut excesses) = excesses_at_best(plan, logs, fits)
        .filter(|excesses| !(clear_miss(excesses)..UNSEEN).contains(&excesses.pooled))
        .or_else(|| excesses_over_bounds(target, plan, logs, measured, fits))
    else {
        return;
    };
    let slack = slack(&fits.without_block);
    // The other fit shows what it would change if a clear miss belonged further down the ladder.
    let passed = running_totals(slack.iter().copied());
    let total = passed[slack.len()].max(f64::MIN_POSITIVE);
    let tilted: Vec<f64> = slack.iter().zip(&passed).map(|(own, sum)| own * sum / total).collect();
    let other_slack = if excesses.pooled.abs() > clear_miss(&excesses) { &tilted } else { &slack };
    let absorb = |fit: &mut Fit, excess, slack| absorb(target, plan, measured, fit, excess, slack);
    absorb(&mut fits.otherwise, excesses.otherwise, other_slack);
    for (fit, excess) in fits.measured_mut().zip(excesses.measured_mut()) {
        absorb(fit, *excess, &slack);
    }
}

/// If exactly one partition has the best Q: the logarithm of how many each fit counts there.
fn excesses_at_best(plan: &Plan, logs: &[&Log], fits: &Resampled<Fit>) -> Option<Resampled<f64>> {
    let is_unique = |log: &&Log| log.best_visits[0] >= LEAST_VISITS && log.best_visits[1] == 0;
    let mut excesses = fits.map(|fit| match &fit.model {
        Model::Reweighted(density) => density.log_size_at(plan.top),
        Model::Integrated(_) => f64::NAN,
    });
    let is_known = excesses.measured_mut().all(|excess| excess.is_finite());
    (is_known && logs.iter().all(is_unique)).then_some(excesses)
}

/// The entropy on the coldest rung is at least 0, and at most the length of any code for its
/// partitions. If a ladder misses that range: by how much each fit misses it.
fn excesses_over_bounds(
    target: &Target,
    plan: &Plan,
    logs: &[&Log],
    measured: &[Moments],
    fits: &Resampled<Fit>,
) -> Option<Resampled<f64>> {
    let (beta, Moments { mean, variance, .. }) =
        (plan.coldest_beta(), measured[measured.len() - 1]);
    let partitions: Vec<&Partition> = logs.iter().filter_map(|log| log.coldest.as_ref()).collect();
    let pairs = (0..partitions.len()).flat_map(|i| (0..i).map(move |j| (i, j))).take(6);
    let shortest =
        pairs.map(|(i, j)| code_length(partitions[i], partitions[j])).reduce(f64::min)?;
    // A few draws may all miss the defects that the heat capacity tells of.
    let most = shortest + UNSEEN * (1.0 + (beta * beta * variance).min(UNSEEN));
    // Exchanges sort replicas that are stuck by their Q, which looks like a loss of entropy.
    let least = -2.0 * beta * (target.best.modularity - mean).max(0.0);

    let entropies = fits.map(|fit| fit.mixture(beta).entropy);
    let mut excesses = entropies.map(|own| own - own.clamp(least, most));
    if excesses.by_ladder.iter().chain([&excesses.pooled]).all(|excess| excess.abs() < UNSEEN) {
        return None;
    }
    // A miss says little about where in the range the truth lies. The other fit takes the far end.
    let inwards = (most - least).min(excesses.pooled.abs()).copysign(excesses.pooled);
    excesses.measured_mut().for_each(|excess| *excess += inwards / 2.0);
    excesses.otherwise += 2.0 * inwards;
    Some(excesses)
}

/// About the nats that it takes to describe one of two partitions to someone who has the other.
fn code_length(first: &Partition, second: &Partition) -> f64 {
    let (Ok(distance), Ok(cells)) =
        (first.variation_of_information(second), first.intersection(second))
    else {
        return f64::INFINITY;
    };
    let cuts = 2 * cells.community_count() - first.community_count() - second.community_count();
    let nodes = first.node_count() as f64;
    (nodes * distance + cuts as f64 * nodes.ln()) / 2.0
}

/// How much these fits differ: on the step in ln Z after each rung, or on the β at each.
fn slack(fits: &[Fit]) -> Vec<f64> {
    let figures = |fit: &Fit| match &fit.model {
        Model::Reweighted(density) => density.steps.clone(),
        Model::Integrated(curve) => curve.rung_betas().collect(),
    };
    let rows: Vec<Vec<f64>> = fits.iter().map(figures).collect();
    let variance = |at: usize| scatter(&rows.iter().map(|row| row[at]).collect::<Vec<f64>>());
    let variances: Vec<f64> = (0..rows[0].len()).map(variance).collect();
    if let Model::Reweighted(_) = fits[0].model {
        return variances;
    }
    // Only where phases coexist is β in doubt. Elsewhere each rung measures its own Q directly.
    let is_mixed = |at: usize| {
        let (hotter, rest) = rows[0].split_at(at);
        hotter.iter().any(|&beta| beta > rest[0]) || rest.iter().any(|&beta| beta < rest[0])
    };
    // Errors in β are shared by neighbours, so they add up as deviations, not as variances.
    let smoothed = |at: usize| {
        let nearby = at.saturating_sub(SMOOTHING)..(at + SMOOTHING + 1).min(variances.len());
        if is_mixed(at) { variances[nearby].iter().map(|own| own.sqrt()).sum() } else { 0.0 }
    };
    (0..variances.len()).map(smoothed).collect()
}

/// Lowers the entropy of one fit by `excess` at the cold end, and by nothing at the hot end.
fn absorb(
    target: &Target,
    plan: &Plan,
    measured: &[Moments],
    fit: &mut Fit,
    excess: f64,
    slack: &[f64],
) {
    let shares = running_totals(slack.iter().copied());
    let total = shares[slack.len()];
    match &mut fit.model {
        Model::Integrated(curve) => curve.absorb(excess, slack),
        Model::Reweighted(density) if total > 0.0 => {
            let mut scores: Vec<f64> =
                measured.iter().map(|moments| moments.mean.min(plan.top)).collect();
            scores.sort_by(f64::total_cmp);
            density.scale(|score| {
                let (step, fraction) = locate(&scores, score);
                let share = lerp(shares[step], shares[step + 1], fraction) / total;
                -excess * if score >= plan.top { 1.0 } else { share }
            });
            density.normalise(target.log_count);
        }
        Model::Reweighted(_) => {}
    }
}
