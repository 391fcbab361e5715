//! Turns one round's measurements into a result, and judges how far it is from converged.

use std::sync::Arc;

use rayon::prelude::*;

use super::connection::is_connected;
use super::estimate::{Curves, Estimate, Profile};
use super::evidence::{Averages, Evidence};
use super::frequency::Store;
use super::result::{Diagnostics, Ensemble, Stop};
use super::round::Measurements;
use super::target::Target;
use crate::graph::Graph;
use crate::modularity::ModularityMatrix;

/// Below this, the entropy's error counts absolutely rather than relatively.
const SMALL_ENTROPY: f64 = 5.0;
/// The number of temperatures that are reported unless the user names some.
const REPORTED: usize = 32;
/// The relative standard error of T_c to reach.
const CRITICAL_TOLERANCE: f64 = 0.01;
/// The relative standard error of the entropy that a polished result has.
const ENTROPY_TOLERANCE: f64 = 0.005;
/// In a jump, C is more than this multiple of the entropy.
const STEEPEST_POLISHED: f64 = 15.0;
/// Each level of Q must be crossed this often. The first few crossings all go one way, as replicas
/// leave the phase that they started in.
const LEAST_CROSSINGS: usize = 20;
/// A ladder that ends further than this share of the range below the best Q has missed a phase.
const MOST_DEFICIT: f64 = 0.25;
/// A round with fewer sweeps cannot judge its own errors.
const LEAST_SWEEPS: usize = 100;

/// A result, with what is left to gain.
pub(super) struct Assessment {
    pub(super) ensemble: Ensemble,
    /// The factor by which it misses the tolerances that are worth asking for when sweeps are cheap:
    /// of ⟨Q⟩ however steep it is, and of the entropy.
    pub(super) roughness: f64,
}

/// `graph` and `matrix` are the user's own, and `named` are the temperatures that the user asks for.
pub(super) fn assess(
    (graph, matrix): (&Graph, &ModularityMatrix),
    target: &Target,
    measured: &Measurements,
    named: &[f64],
) -> Assessment {
    let Measurements { plan, sweeps, logs, snapshots } = measured;
    let (curves, coldest) = (Curves::new(target, plan, logs), plan.coldest_beta());
    let has_snapshots = snapshots.iter().all(|kept| kept.moments() > 0);
    let snapshots = snapshots.iter().map(|&kept| kept.clone()).collect();
    let deficit = target.best.modularity - curves.mean(coldest);
    let is_frozen = target.strategy.has_plain_rungs || deficit < MOST_DEFICIT * target.range();
    // Partitions that were taken to have the best Q may differ a little.
    let has_ties = logs.iter().any(|log| log.best_visits[1] > 0);
    let evidence = Evidence {
        store: has_snapshots.then(|| Store::new(matrix, &curves, snapshots)),
        coldest,
        ceiling: target.best.modularity,
        log_count: target.log_count,
        rounding: f64::EPSILON * 8.0 * target.couplings.unit
            + if has_ties { plan.resolution() / 2.0 } else { 0.0 },
        tolerance: target.tolerance(),
        samples: (sweeps * logs.len() * plan.rungs.len()) as f64,
        is_sound: *sweeps >= LEAST_SWEEPS
            && is_frozen
            && (plan.is_sparse || is_connected(target, measured, LEAST_CROSSINGS)),
        curves,
    };
    let profile =
        Profile::new(&evidence.curves, [hottest_beta(target, coldest), coldest], target.range());
    let temperatures = match named {
        [] => reported(target, &evidence.curves, &profile),
        _ => named.to_vec(),
    };
    let mut peaks = profile.peaks();
    let is_placed =
        |temperature: Estimate| temperature.error <= CRITICAL_TOLERANCE * temperature.value;
    let is_critical_placed = peaks.first().is_none_or(|peak| is_placed(peak.temperature));
    // A run that is much too short may not even know a peak's order of magnitude.
    peaks.retain(|peak| peak.temperature.error < peak.temperature.value);
    let temperatures: Vec<Averages> =
        temperatures.par_iter().map(|&temperature| evidence.judge(temperature)).collect();
    let best = matrix.connected_parts(&target.restored(&target.best.partition));
    Assessment {
        roughness: roughness(&temperatures, evidence.tolerance),
        ensemble: Ensemble {
            best: matrix.scored(best),
            converged: is_critical_placed && temperatures.iter().all(|averages| averages.converged),
            temperatures,
            critical_temperature: peaks.first().map(|peak| peak.temperature),
            peaks,
            diagnostics: diagnostics(measured, &evidence.curves),
            graph: graph.clone(),
            matrix: matrix.clone(),
            evidence: Arc::new(evidence),
        },
    }
}

/// The temperatures to report if the user names none, from the coldest up.
fn reported(target: &Target, curves: &Curves, profile: &Profile) -> Vec<f64> {
    let mut betas: Vec<f64> = curves.betas[1..].to_vec();
    if target.strategy.has_plain_rungs {
        betas.retain(|&beta| beta > 0.0);
    } else if !curves.is_reweighted() && curves.betas.is_sorted() {
        // Half way between two rungs, both replicas count. But a small jump could be anywhere there.
        let error = |beta: &f64| curves.at(*beta)[0].estimate.error;
        let last = curves.betas.len() - 1;
        let near = |at: usize| {
            let colder = at * last / REPORTED + 1;
            let [hot, cold] = [colder - 1, colder].map(|rung| curves.betas[rung]);
            let middle = (hot + cold) / 2.0;
            let is_smooth = error(&middle) < target.tolerance().max(error(&hot).max(error(&cold)));
            if is_smooth || colder == last { middle } else { cold }
        };
        betas = (1..REPORTED).into_par_iter().map(near).chain([curves.betas[last]]).collect();
    } else {
        betas = profile.spread(REPORTED);
    }
    betas.sort_by(|a, b| b.total_cmp(a));
    betas.into_iter().map(f64::recip).collect()
}

fn diagnostics(Measurements { sweeps, logs, .. }: &Measurements, curves: &Curves) -> Diagnostics {
    let rate = |gap: usize| {
        let [offered, made] =
            [0, 1].map(|kind| logs.iter().map(|log| log.exchanges[gap][kind]).sum::<u64>());
        made as f64 / offered.max(1) as f64
    };
    Diagnostics {
        stop: Stop::Budget,
        seed: 0,
        ladders: logs.len(),
        sweeps: *sweeps,
        measured_sweeps: *sweeps,
        rung_betas: curves.betas.clone(),
        exchange_rates: (0..curves.betas.len() - 1).map(rate).collect(),
        round_trips: logs.iter().map(|log| log.round_trips).sum(),
        reweighted: curves.is_reweighted(),
    }
}

/// Temperatures inside a jump are left out, as no effort would polish them.
fn roughness(temperatures: &[Averages], tolerance: f64) -> f64 {
    let scale = |at: &Averages| at.entropy.value.max(SMALL_ENTROPY);
    let smooth =
        temperatures.iter().filter(|at| at.heat_capacity.value <= STEEPEST_POLISHED * scale(at));
    let misses = |at: &Averages| {
        (at.modularity.error / tolerance).max(at.entropy.error / ENTROPY_TOLERANCE / scale(at))
    };
    smooth.map(misses).fold(0.0, f64::max)
}

/// Where ⟨Q⟩ has come about a hundredth of the way from random partitions to the best.
fn hottest_beta(target: &Target, coldest: f64) -> f64 {
    let linear = 0.01 * target.range() / target.random_deviation.powi(2);
    // Dense communities freeze before the linear response would get that far.
    linear.min(0.25 * target.entropy.max(1.0) / target.range()).min(coldest / 2.0)
}
