//! Turns one round's measurements into a result, and judges how far it is from converged.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::estimate::{Curves, Estimate, Profile, Reading};
use super::frequency::Store;
use super::ladder::Log;
use super::math::lerp;
use super::plan::{Plan, SMALL_ENTROPY};
use super::result::{Averages, Diagnostics, Ensemble, Evidence, Stop};
use super::target::{Moves, Target};
use crate::error::{Error, Result};
use crate::job::Monitor;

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

/// What all ladders measured under one plan.
pub(super) struct Round {
    pub(super) plan: Plan,
    pub(super) logs: Vec<Log>,
    pub(super) sweeps: usize,
}

/// A result, and the factor by which its worst error exceeds its tolerance.
pub(super) struct Assessment {
    pub(super) ensemble: Ensemble,
    pub(super) shortfall: Option<f64>,
    /// The same for the tolerances that are worth asking for when sweeps are cheap: of ⟨Q⟩ however
    /// steep it is, and of the entropy.
    pub(super) roughness: [f64; 2],
}

impl Round {
    /// The snapshots move into the result.
    pub(super) fn assess(&mut self, target: &Target, named: &[f64]) -> Assessment {
        let rungs = &self.plan.rungs;
        let curves = Curves::new(target, rungs, &self.logs.iter().collect::<Vec<&Log>>());
        let snapshots: Vec<_> =
            self.logs.iter_mut().map(|log| std::mem::take(&mut log.snapshots)).collect();
        let has_snapshots = snapshots.iter().all(|kept| kept.moments() > 0);
        let tolerance = TOLERANCE * (2.0 * target.range()).min(1.0).max(target.range());
        let is_connected = curves.is_reweighted() && self.is_crossed(target, tolerance);
        let deficit = target.best.modularity - curves.mean(rungs[rungs.len() - 1].beta);
        let is_frozen = target.moves == Moves::Paper || deficit < MOST_DEFICIT * target.range();
        let evidence = Evidence {
            store: has_snapshots.then(|| Store::new(target.matrix, &curves, snapshots)),
            coldest: rungs[rungs.len() - 1].beta,
            ceiling: target.best.modularity,
            log_count: target.log_count,
            blur: if self.logs.iter().any(|log| log.summits[1] > 0) {
                target.rounding
            } else {
                0.0
            },
            tolerance,
            samples: (self.sweeps * self.logs.len() * rungs.len()) as f64,
            is_sound: self.sweeps >= LEAST_SWEEPS
                && is_frozen
                && (self.plan.is_sparse || is_connected),
            curves,
        };
        let profile = Profile::new(
            &evidence.curves,
            [hottest_beta(target, evidence.coldest), evidence.coldest],
        );
        let temperatures: Vec<f64> = if !named.is_empty() {
            named.to_vec()
        } else if target.moves == Moves::All {
            profile.spread(REPORTED).iter().rev().map(|beta| 1.0 / beta).collect()
        } else {
            let betas = evidence.curves.betas[1..]
                .iter()
                .filter(|&&beta| beta > 0.0 && beta <= evidence.coldest);
            let mut temperatures: Vec<f64> = betas.map(|beta| 1.0 / beta).collect();
            temperatures.sort_by(f64::total_cmp);
            temperatures
        };
        let mut peaks = profile.peaks();
        let critical = peaks.first().map_or(0.0, |peak| {
            peak.temperature.error / peak.temperature.value / CRITICAL_TOLERANCE
        });
        // A run that is much too short may not even know a peak's order of magnitude.
        peaks.retain(|peak| peak.temperature.error < peak.temperature.value);
        let critical_temperature = peaks.first().map(|peak| peak.temperature);
        let (temperatures, shortfalls): (Vec<Averages>, Vec<f64>) =
            temperatures.par_iter().map(|&temperature| evidence.judge(temperature)).unzip();
        let shortfall = evidence.is_sound.then(|| shortfalls.into_iter().fold(critical, f64::max));
        let roughness = roughness(&temperatures, tolerance);
        let ensemble = Ensemble {
            best: target.best.clone(),
            converged: critical <= 1.0 && temperatures.iter().all(|averages| averages.converged),
            temperatures,
            critical_temperature,
            peaks,
            diagnostics: self.diagnostics(&evidence.curves),
            evidence: Arc::new(evidence),
        };
        Assessment { ensemble, shortfall, roughness }
    }

    /// Whether replicas have passed through every level of Q. Phases that only exchange rungs keep
    /// the shares that they started with, and all ladders may agree on those.
    fn is_crossed(&self, target: &Target, tolerance: f64) -> bool {
        let spans = || self.logs.iter().flat_map(|log| &log.spans);
        let reached = spans().fold(f64::MIN, |top, span| span.start.max(top));
        let (bottom, top) = (target.random_mean, reached - UNCHECKED_TOP * tolerance);
        let mut levels = (0..LEVELS).map(|at| lerp(bottom, top, f64::from(at) / f64::from(LEVELS)));
        let crossings = |level: f64| spans().filter(|span| span.contains(&level)).count();
        top <= bottom || levels.all(|level| crossings(level) >= LEAST_CROSSINGS)
    }

    fn diagnostics(&self, curves: &Curves) -> Diagnostics {
        let rate = |gap: usize| {
            let [offered, made] = [0, 1]
                .map(|kind| self.logs.iter().map(|log| log.exchanges[gap][kind]).sum::<u64>());
            made as f64 / offered.max(1) as f64
        };
        Diagnostics {
            stop: Stop::Budget,
            seed: 0,
            ladders: self.logs.len(),
            sweeps: self.sweeps,
            measured_sweeps: self.sweeps,
            rung_betas: curves.betas.clone(),
            exchange_rates: (0..self.plan.rungs.len() - 1).map(rate).collect(),
            round_trips: self.logs.iter().map(|log| log.round_trips).sum(),
            reweighted: curves.is_reweighted(),
        }
    }
}

/// Temperatures inside a jump are left out, as no effort would polish them.
fn roughness(temperatures: &[Averages], tolerance: f64) -> [f64; 2] {
    temperatures.iter().fold([0.0; 2], |[score, entropy], at| {
        let scale = at.entropy.value.max(SMALL_ENTROPY);
        if at.heat_capacity.value > STEEPEST_POLISHED * scale {
            return [score, entropy];
        }
        [
            (at.modularity.error / tolerance).max(score),
            (at.entropy.error / ENTROPY_TOLERANCE / scale).max(entropy),
        ]
    })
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

    /// The averages, and the factor by which they miss their tolerances.
    fn judge(&self, temperature: f64) -> (Averages, f64) {
        let readings = self.curves.at(1.0 / temperature);
        let frequencies =
            self.store.as_ref().map(|store| store.draw(&self.curves, 1.0 / temperature));
        let discord = frequencies.map_or(0.0, |drawn| drawn.disagreement() / FREQUENCY_TOLERANCE);
        let shortfall = self.shortfall(temperature, &readings).max(discord);
        (self.summarise(temperature, readings, discord <= 1.0), shortfall)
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
        let is_blurred = temperature.max(self.ceiling - readings[0].estimate.value) < self.blur;
        let converged =
            agrees && self.is_sound && !is_blurred && self.shortfall(temperature, &readings) <= 1.0;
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
    /// Whether another result has the same ⟨Q⟩, within its errors, wherever both reach.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.temperatures.iter().all(|own| {
            other.at(own.temperature).ok().is_none_or(|theirs| {
                let (own, theirs) = (own.modularity, theirs.modularity);
                let allowed = 3.0 * own.error.hypot(theirs.error) + self.evidence.tolerance;
                (own.value - theirs.value).abs() <= allowed
            })
        })
    }

    /// Fills in λ₂ at the reported temperatures, or at as many as there is time for.
    pub(super) fn add_lambda2(&mut self, monitor: &Monitor) -> Result<()> {
        let Some(store) = &self.evidence.store else { return Ok(()) };
        let (curves, count) = (&self.evidence.curves, self.temperatures.len() as f64);
        let started = AtomicU32::new(0);
        self.temperatures.par_iter_mut().try_for_each(|averages| {
            let done = f64::from(started.fetch_add(1, Ordering::Relaxed)) / count;
            let frequencies = store.draw(curves, 1.0 / averages.temperature);
            averages.lambda2 = match frequencies.lambda2_within(monitor, done) {
                Err(Error::Cancelled) => None,
                outcome => Some(outcome?),
            };
            Ok(())
        })
    }
}
