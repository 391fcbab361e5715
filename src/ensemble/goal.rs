//! When a run ends.

use std::time::{Duration, Instant};

use super::assess::Assessment;
use super::lanes::sweep_work;
use super::result::{Diagnostics, Ensemble, Stop};
use super::run::{Run, Status};
use super::settings::Settings;
use super::target::sampled_part;
use super::tuning::{Care, Limit};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::job::{Deadline, Job};
use crate::modularity::ModularityMatrix;
use crate::team::Team;

/// Up to this share of the budget, a run that has converged goes on to polish its result.
const POLISHING: f64 = 0.7;
/// The shares of a limit on time that are kept back for the estimates, and for λ₂.
const RESERVES: [f64; 2] = [0.02, 0.15];
/// Curves converge in a second or two if the sweep of a pack is less work than this.
const CHEAP_SWEEP: f64 = 4e4;
/// If they have not within this share of the budget, a test does not wait for them.
const PATIENCE: f64 = 0.3;

/// What a run without a limit of its own has to reach.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    /// The curves converge.
    Curves,
    /// This test of the result passes. The curves must converge too where that is cheap.
    Test(&'a (dyn Fn(&Ensemble) -> Result<bool> + Sync)),
}

/// Runs until the goal is reached, or the budget is spent.
pub(super) fn run(
    (graph, matrix): (&Graph, &ModularityMatrix),
    (settings, goal): (&Settings, Goal),
    (job, team): (&Job, &Team),
    start: Instant,
) -> Result<Ensemble> {
    let (mut own, mut whole_time) = (settings.clone(), Duration::MAX);
    if let Limit::Time(time) = &mut own.limit {
        whole_time = team.first(*time)?;
        *time =
            whole_time.mul_f64(1.0 - RESERVES[0] - RESERVES[1] * f64::from(settings.frequencies));
    }
    let part = sampled_part(matrix, settings.moves.into());
    let needs_curves = matches!(goal, Goal::Curves) || sweep_work(&part.matrix.links) < CHEAP_SWEEP;
    let care = if needs_curves { Care::THOROUGH } else { Care::BRISK };
    let mut run = Run::new((part, matrix.node_count()), (own, care), (job, team), start)?;
    let deadline = Deadline::after(start, whole_time.saturating_sub(run.inherited_time()));
    let end = if deadline.has_passed() { Stop::SetUp } else { Stop::Budget };

    let is_judged = matches!(settings.limit, Limit::Convergence);
    let (mut ensemble, stop) = loop {
        let status = run.step(&job.monitor)?;
        let is_due = is_judged && run.measured_sweeps() >= care.first_assessed;
        if status == Status::Working || (status == Status::Measured && !is_due) {
            continue;
        }
        let Assessment { ensemble, roughness } =
            run.assess(graph, matrix).ok_or(Error::Cancelled)?;
        if status == Status::Cancelled {
            break (ensemble, Stop::Cancelled);
        }
        let spent = run.budget().fraction(0.0, 0.0);
        // Polishing is not begun unless it could end within its share.
        let is_polished = roughness <= 1.0 || spent * roughness * roughness > POLISHING;
        let is_reached = match goal {
            _ if !is_judged => false,
            Goal::Curves => ensemble.converged && is_polished,
            Goal::Test(_) if needs_curves && !ensemble.converged && spent < PATIENCE => false,
            Goal::Test(passes) => passes(&ensemble)?,
        };
        if is_reached {
            break (ensemble, Stop::Converged);
        } else if status == Status::Spent {
            let is_converged = is_judged && ensemble.converged;
            break (ensemble, if is_converged { Stop::Converged } else { end });
        }
    };
    let sweeps = run.budget().sweeps;
    drop(run);
    ensemble.diagnostics = Diagnostics { stop, seed: job.seed, sweeps, ..ensemble.diagnostics };
    ensemble.add_lambda2((&job.monitor, team), deadline)?;
    Ok(ensemble)
}
