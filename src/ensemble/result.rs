//! What a run returns.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::estimate::{Distribution, Estimate, Peak};
use super::evidence::{Averages, Evidence};
use super::frequency::Frequencies;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::job::{Deadline, Monitor};
use crate::modularity::ModularityMatrix;
use crate::partition::ScoredPartition;
use crate::team::Team;

/// The thermodynamics of a network's partitions, from [`Sampler`](super::Sampler).
///
/// With the feature `serde`, the public fields are serialized. The histograms and the kept
/// partitions, which the methods need, are not: a `SavedRun` has those too.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Ensemble {
    /// The best partition that the optimiser or the sampler met.
    pub best: ScoredPartition,
    /// The averages at the temperatures that you named, in your order, or else at a set that runs
    /// from frozen to random and is crowded where C peaks.
    pub temperatures: Vec<Averages>,
    /// T_c, where the heat capacity is highest. It is `None` if C has no peak, as when Q is the
    /// same for all partitions, or if [`Moves::Paper`](super::Moves::Paper) was kept above it.
    pub critical_temperature: Option<Estimate>,
    /// Every peak of the heat capacity that stands clear of the noise, from the highest down.
    pub peaks: Vec<Peak>,
    /// Whether every entry of `temperatures` has converged, and T_c is known to 1%.
    pub converged: bool,
    /// How the run went.
    pub diagnostics: Diagnostics,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) graph: Graph,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) matrix: ModularityMatrix,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) evidence: Arc<Evidence>,
}

/// How a run went. Counts other than `sweeps` cover the round that was measured.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Diagnostics {
    /// Why it ended.
    pub stop: Stop,
    /// The seed.
    pub seed: u64,
    /// The number of independent ladders.
    pub ladders: usize,
    /// The sweeps that each replica made, tuning included. A sweep offers n moves.
    pub sweeps: usize,
    /// Those of them that were measured.
    pub measured_sweeps: usize,
    /// The inverse temperature that each rung's replica felt on average, from the hot end.
    pub rung_betas: Vec<f64>,
    /// The share of exchanges that each pair of neighbouring rungs accepted.
    pub exchange_rates: Vec<f64>,
    /// The trips of replicas from the hottest rung to the coldest and back, in all ladders.
    pub round_trips: usize,
    /// Whether the rungs overlapped and were reweighted. If not, the curves are integrated.
    pub reweighted: bool,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// The stopping rule was met: the sampler's, or that of the analysis which it served.
    Converged,
    /// The budget of work, sweeps or time was spent.
    Budget,
    /// The time was spent before sampling began. The result rests on one sweep.
    SetUp,
    /// The progress callback asked for it.
    Cancelled,
}

impl Ensemble {
    /// The graph that was sampled.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The lowest temperature that the run covers. It covers all higher ones.
    pub fn lowest_temperature(&self) -> f64 {
        1.0 / self.evidence.coldest
    }

    /// The averages at any temperature that the run covers, without λ₂, in about a millisecond.
    ///
    /// # Errors
    /// If the temperature is below the [lowest](Self::lowest_temperature), or not finite.
    pub fn at(&self, temperature: f64) -> Result<Averages> {
        self.beta(temperature).map(|_| self.evidence.averages(temperature, true))
    }

    /// The distribution of Q at any temperature that the run covers.
    ///
    /// # Errors
    /// As for [`at`](Self::at).
    pub fn distribution(&self, temperature: f64) -> Result<Distribution> {
        Ok(self.evidence.curves.distribution(self.beta(temperature)?))
    }

    /// Sampled partitions, and the frequency matrix, at any temperature that the run covers.
    ///
    /// # Errors
    /// As for [`at`](Self::at), or if the run kept no partitions.
    pub fn frequencies(&self, temperature: f64) -> Result<Frequencies<'_>> {
        let store = self.evidence.store.as_ref().ok_or_else(|| Error::Undefined {
            what: "the frequency matrix",
            reason: "the run was told to keep no partitions".into(),
        })?;
        Ok(store.draw(&self.evidence.curves, self.beta(temperature)?))
    }

    /// Fills in λ₂ at the reported temperatures, or at as many as there is time for.
    pub(super) fn add_lambda2(
        &mut self,
        (monitor, team): (&Monitor, &Team),
        deadline: Deadline,
    ) -> Result<()> {
        let Some(store) = &self.evidence.store else { return Ok(()) };
        let (all, started) = (&mut self.temperatures, AtomicU32::new(0));
        let measure = |index: usize| {
            let done = f64::from(started.fetch_add(1, Ordering::Relaxed)) / all.len() as f64;
            let proceed = || monitor.proceed("measuring λ₂", done) && !deadline.has_passed();
            let drawn = store.draw(&self.evidence.curves, 1.0 / all[index].temperature);
            Ok(drawn.lambda2_while(&proceed))
        };
        // A run against the clock need not end on the same samples when it is resumed.
        let name = format!("λ₂ {}", all.iter().map(|at| at.entropy.value).sum::<f64>());
        let measured = team.share(&name, 0..all.len(), measure)?;
        for (averages, lambda2) in all.iter_mut().zip(measured) {
            averages.lambda2 = lambda2;
            // Ladders that rest in different optima show the λ₂ of those, not of the ensemble.
            if let Some(lambda2) = averages.lambda2.as_mut().filter(|_| !averages.converged) {
                lambda2.error = lambda2.error.max(lambda2.value.min(1.0 - lambda2.value) / 2.0);
            }
        }
        Ok(())
    }

    fn beta(&self, temperature: f64) -> Result<f64> {
        let lowest = self.lowest_temperature();
        if temperature.is_finite() && temperature >= lowest * (1.0 - 1e-9) {
            return Ok(1.0 / temperature);
        }
        let requirement = format!("finite and at least {lowest:e}, the lowest that was sampled");
        Err(Error::parameter("the temperature", temperature, requirement))
    }
}

impl std::fmt::Debug for Ensemble {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("Ensemble"))
            .field("best", &self.best)
            .field("temperatures", &self.temperatures)
            .field("peaks", &self.peaks)
            .field("converged", &self.converged)
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}
