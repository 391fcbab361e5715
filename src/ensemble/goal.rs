//! When a run ends.

use std::time::Instant;

use super::assess::Assessment;
use super::result::{Diagnostics, Ensemble, Stop};
use super::run::{Run, Status};
use super::settings::Settings;
use super::tuning::Limit;
use crate::error::{Error, Result};
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;

/// A bound on rungs × nodes, unless that leaves less than one pack.
const MOST_SITES: usize = 1 << 19;
/// Curves are first judged on a round of this many sweeps.
const FIRST_ASSESSED: usize = 600;
/// Up to this share of the budget, a run that has converged goes on to polish its result.
const POLISHING: f64 = 0.7;
/// The shares of a limit on time that are kept back for the estimates, and for λ₂.
const RESERVES: [f64; 2] = [0.02, 0.12];

/// Runs until the curves have converged, or until the limit.
pub(super) fn run(
    matrix: &ModularityMatrix,
    settings: &Settings,
    (seed, monitor): (u64, &Monitor),
    start: Instant,
) -> Result<Ensemble> {
    let mut own = settings.clone();
    if let Limit::Time(time) = &mut own.limit {
        *time = time.mul_f64(1.0 - RESERVES[0] - RESERVES[1] * f64::from(settings.frequencies));
    }
    let mut run = Run::new(matrix, own, (seed, monitor), MOST_SITES, start)?;
    let is_judged = matches!(settings.limit, Limit::Convergence);
    let (mut ensemble, stop) = loop {
        let status = run.step(monitor);
        let is_due = is_judged && run.measured_sweeps() >= FIRST_ASSESSED;
        if status == Status::Working || (status == Status::Measured && !is_due) {
            continue;
        }
        let Assessment { ensemble, roughness } = run.assess(matrix).ok_or(Error::Cancelled)?;
        if super::lab::knob("V", 0.0) > 0.0 { eprintln!("assessed {} of {}: open {} tc {:?} rough {roughness:.1} {:.1}s", run.measured_sweeps(), run.budget.sweeps, ensemble.temperatures.iter().filter(|t| !t.converged).count(), ensemble.critical_temperature.map(|t| t.error / t.value), start.elapsed().as_secs_f64()); }
        // Polishing is not begun unless it could end within its share.
        let spent = run.budget.fraction(0.0, 0.0);
        let is_polished = roughness <= 1.0 || spent * roughness.powi(2).min(4.0) > POLISHING;
        match status {
            Status::Cancelled => break (ensemble, Stop::Cancelled),
            _ if is_judged && ensemble.converged && is_polished => break (ensemble, Stop::Converged),
            Status::Spent => break (ensemble, Stop::Budget),
            _ => {}
        }
    };
    ensemble.diagnostics = Diagnostics { stop, seed, sweeps: run.budget.sweeps, ..ensemble.diagnostics };
    drop(run);
    ensemble.add_lambda2(monitor)?;
    Ok(ensemble)
}
