//! Turns one round's measurements into a result, and judges how far it is from converged.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::estimate::{Curves, Estimate, Profile, Reading, overlap};
use super::frequency::Store;
use super::math::lerp;
use super::record::moments;
use super::result::{Averages, Diagnostics, Ensemble, Evidence, Stop};
use super::round::Measurements;
use super::target::Target;
use crate::error::{Error, Result};
use crate::job::{Deadline, Monitor};
use crate::modularity::ModularityMatrix;

const LAMBDA2_STAGE: &str = "measuring λ₂";
/// Below this, the entropy's error counts absolutely rather than relatively.
const SMALL_ENTROPY: f64 = 5.0;
/// The number of temperatures that are reported unless the user names some.
const REPORTED: usize = 32;
/// The standard error of ⟨Q⟩ to reach, for a range of Q between ½ and 1. It scales with others.
const TOLERANCE: f64 = 0.001;
/// Where ⟨Q⟩ is steep, an error that shifts the curve by this share of T is small enough.
const SHIFT_TOLERANCE: f64 = 0.003;
/// A jump is a change of this many tolerances within this share of T on either side.
const LEAST_JUMP: f64 = 40.0;
const JUMP_WIDTH: f64 = 0.005;
/// The relative standard error of T_c to reach.
const CRITICAL_TOLERANCE: f64 = 0.01;
/// The relative standard error of the entropy that a polished result has.
const ENTROPY_TOLERANCE: f64 = 0.005;
/// In a jump, C is more than this multiple of the entropy.
const STEEPEST_POLISHED: f64 = 15.0;
/// How far ladders may differ on the frequency of a typical edge.
const FREQUENCY_TOLERANCE: f64 = 0.1;
/// Each of so many levels of Q must be crossed this often, except within a few tolerances of the
/// top, where ladders may rest in different optima.
const LEVELS: u32 = 256;
const LEAST_CROSSINGS: usize = 6;
const UNCHECKED_TOP: f64 = 10.0;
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

/// `matrix` is the user's own, and `named` are the temperatures that the user asks for.
pub(super) fn assess(
    matrix: &ModularityMatrix,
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
    let evidence = Evidence {
        store: has_snapshots.then(|| Store::new(matrix, &curves, snapshots)),
        coldest,
        ceiling: target.best.modularity,
        log_count: target.log_count,
        tolerance: tolerance(target),
        samples: (sweeps * logs.len() * plan.rungs.len()) as f64,
        is_sound: *sweeps >= LEAST_SWEEPS
            && is_frozen
            && (plan.is_sparse || is_connected(target, measured)),
        curves,
    };
    let profile = Profile::new(&evidence.curves, [hottest_beta(target, coldest), coldest], target.range());
    let temperatures = match named {
        [] => reported(target, &evidence.curves, &profile),
        _ => named.to_vec(),
    };
    let mut peaks = profile.peaks();
    let is_placed = |temperature: Estimate| temperature.error <= CRITICAL_TOLERANCE * temperature.value;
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
            evidence: Arc::new(evidence),
        },
    }
}

fn tolerance(target: &Target) -> f64 {
    TOLERANCE * (2.0 * target.range()).min(1.0).max(target.range())
}

/// The temperatures to report if the user names none, from the coldest up.
fn reported(target: &Target, curves: &Curves, profile: &Profile) -> Vec<f64> {
    let mut betas: Vec<f64> = curves.betas[1..].to_vec();
    if target.strategy.has_plain_rungs {
        betas.retain(|&beta| beta > 0.0);
    } else if !curves.is_reweighted() && curves.betas.is_sorted() {
        // Half way between two rungs, both replicas count. But a small jump could be anywhere there.
        let error = |beta: &f64| curves.at(*beta)[0].estimate.error;
        let near = |at: usize| {
            let colder = at * (curves.betas.len() - 1) / REPORTED + usize::from(at < REPORTED);
            let [hot, cold] = [colder - 1, colder].map(|rung| curves.betas[rung]);
            let middle = (hot + cold) / 2.0;
            let is_smooth = error(&middle) < tolerance(target).max(error(&hot).max(error(&cold)));
            if is_smooth { middle } else { cold }
        };
        betas = (1..=REPORTED).into_par_iter().map(near).collect();
    } else {
        betas = profile.spread(REPORTED);
    }
    betas.sort_by(|a, b| b.total_cmp(a));
    betas.into_iter().map(f64::recip).collect()
}

/// Whether the rungs overlap, and replicas have passed through every level of Q. Phases that only
/// exchange rungs keep the shares that they started with, and all ladders may agree on those.
pub(super) fn is_connected(target: &Target, Measurements { plan, logs, .. }: &Measurements) -> bool {
    let spans = || logs.iter().flat_map(|log| &log.spans);
    let reached = spans().fold(f64::MIN, |top, span| span.start.max(top));
    let (bottom, top) = (target.random_mean, reached - UNCHECKED_TOP * tolerance(target));
    let mut levels = (0..LEVELS).map(|at| lerp(bottom, top, f64::from(at) / f64::from(LEVELS)));
    let is_crossed = |level: f64| {
        spans().filter(|span| span.contains(&level)).nth(LEAST_CROSSINGS - 1).is_some()
    };
    overlap(&plan.rungs, &moments(logs.iter().flat_map(|log| &log.blocks)))
        && (top <= bottom || levels.all(is_crossed))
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
    let smooth = temperatures.iter().filter(|at| at.heat_capacity.value <= STEEPEST_POLISHED * scale(at));
    let misses = |at: &Averages| {
        (at.modularity.error / tolerance).max(at.entropy.error / ENTROPY_TOLERANCE / scale(at))
    };
    smooth.map(misses).fold(0.0, f64::max)
}

/// Where ⟨Q⟩ has come about a hundredth of the way from random partitions to the best.
fn hottest_beta(target: &Target, coldest: f64) -> f64 {
    let linear = 0.01 * target.range() / target.random_deviation.powi(2);
    // Dense communities freeze before the linear response would get that far.
    linear.min(0.25 * target.log_count.max(1.0) / target.range()).min(coldest / 2.0)
}

impl Evidence {
    /// `agrees` says that nothing else speaks against convergence.
    pub(super) fn averages(&self, temperature: f64, agrees: bool) -> Averages {
        self.summarise(temperature, self.curves.at(1.0 / temperature), agrees)
    }

    /// The averages, which have not converged unless the ladders also agree on the frequencies.
    fn judge(&self, temperature: f64) -> Averages {
        let frequencies =
            self.store.as_ref().map(|store| store.draw(&self.curves, 1.0 / temperature));
        let disagreement = frequencies.map_or(0.0, |drawn| drawn.disagreement());
        if super::lab::knob("V", 0.0) > 1.0 { eprintln!("    T {temperature:.3e} dis {disagreement:.3} {:.5}", self.curves.at(1.0 / temperature)[0].between_ladders.sqrt()); }
        self.averages(temperature, disagreement <= FREQUENCY_TOLERANCE)
    }

    fn shortfall(&self, temperature: f64, [score, variance, ..]: &[Reading; 6]) -> f64 {
        let steepness = variance.estimate.value / temperature;
        let shortfall = score.estimate.error / self.tolerance.max(SHIFT_TOLERANCE * steepness);
        if shortfall <= 1.0 {
            return shortfall;
        }
        // Inside a jump, ⟨Q⟩ is known as well as it can be once the jump has been placed.
        let [cold, hot] = [1.0 - JUMP_WIDTH, 1.0 + JUMP_WIDTH]
            .map(|factor| self.curves.mean(1.0 / (factor * temperature)));
        if cold - hot > LEAST_JUMP * self.tolerance {
            shortfall.min(score.estimate.error / (cold - hot))
        } else {
            shortfall
        }
    }

    fn summarise(&self, temperature: f64, readings: [Reading; 6], agrees: bool) -> Averages {
        let converged = agrees && self.is_sound && self.shortfall(temperature, &readings) <= 1.0;
        let [score, variance, entropy, gain, communities, community_size] =
            readings.map(|reading| {
                let Estimate { value, error } = reading.estimate;
                Estimate { value, error: if converged { error } else { error.max(reading.span) } }
            });
        let floor = (1e-4 * self.tolerance).powi(2);
        let per_square = |variance: f64| variance / temperature / temperature;
        Averages {
            temperature,
            modularity: Estimate { value: score.value.min(self.ceiling), ..score },
            heat_capacity: Estimate {
                value: per_square(variance.value),
                error: per_square(variance.error),
            },
            entropy: Estimate { value: entropy.value.clamp(0.0, self.log_count), ..entropy },
            free_energy: Estimate { value: -gain.value, ..gain },
            communities,
            community_size,
            lambda2: None,
            effective_samples: ((variance.value + floor) / score.error.powi(2)).min(self.samples),
            r_hat: (1.0 + readings[0].between_ladders / (variance.value + floor)).sqrt(),
            converged,
        }
    }
}

impl Ensemble {
    /// Fills in λ₂ at the reported temperatures, or at as many as there is time for.
    pub(super) fn add_lambda2(&mut self, monitor: &Monitor, deadline: Deadline) -> Result<()> {
        let Some(store) = &self.evidence.store else { return Ok(()) };
        let (curves, count) = (&self.evidence.curves, self.temperatures.len() as f64);
        let started = AtomicU32::new(0);
        self.temperatures.par_iter_mut().try_for_each(|averages| {
            let done = f64::from(started.fetch_add(1, Ordering::Relaxed)) / count;
            let frequencies = store.draw(curves, 1.0 / averages.temperature);
            let timed = Monitor::relay(|| monitor.proceed(LAMBDA2_STAGE, done) && !deadline.has_passed());
            averages.lambda2 = match frequencies.lambda2_within(&timed, done) {
                Err(Error::Cancelled) => None,
                outcome => Some(outcome?),
            };
            Ok(())
        })
    }
}
