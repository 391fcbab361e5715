//! How long a run may take.

use std::time::Duration;

use super::care::Care;

/// The default budget, for a graph whose sweep is [`REFERENCE_SWEEP`] of work. It grows with the
/// square root of that, so larger graphs get more work but fewer sweeps.
const DEFAULT_WORK: f64 = 1.02e10;
const REFERENCE_SWEEP: f64 = 2e4;
/// A sweep of all ladders of a large graph is about the work of so many plain sweeps of a pack.
const USUAL_PACKS: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Limit {
    /// The stopping rule, within the default budget of work.
    #[default]
    Convergence,
    Sweeps(usize),
    Time(Duration),
}

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Budget {
    pub(crate) limit: Limit,
    /// The time that the run has taken, as all ranks last agreed.
    pub(crate) elapsed: Duration,
    default_work: f64,
    pub(crate) sweeps: usize,
    work: f64,
    seconds_per_work: f64,
}

impl Budget {
    /// `sweep_work` is that of one pack, and `effort` multiplies the default budget.
    pub(crate) fn new(limit: Limit, sweep_work: f64, care: Care, effort: f64) -> Self {
        let usual = care.budget * DEFAULT_WORK * (sweep_work / REFERENCE_SWEEP).sqrt();
        let default_work = effort * usual.max(care.least_sweeps * USUAL_PACKS * sweep_work);
        Self {
            limit,
            elapsed: Duration::ZERO,
            default_work,
            sweeps: 0,
            work: 0.0,
            seconds_per_work: 1e-9,
        }
    }

    /// About all the work that it allows, if a sweep of all ladders is this much.
    pub(crate) fn total(&self, sweep_work: f64) -> f64 {
        match self.limit {
            Limit::Convergence => self.default_work,
            Limit::Sweeps(sweeps) => sweeps as f64 * sweep_work,
            Limit::Time(time) => time.as_secs_f64() / self.seconds_per_work,
        }
    }

    /// Notes work that makes no sweep.
    pub(crate) fn charge(&mut self, work: f64) {
        self.work += work;
    }

    /// The sweeps that are left, if each is this much work.
    pub(crate) fn sweeps_left(&self, sweep_work: f64) -> usize {
        match self.limit {
            Limit::Convergence => ((self.default_work - self.work) / sweep_work) as usize,
            Limit::Sweeps(sweeps) => sweeps.saturating_sub(self.sweeps),
            Limit::Time(time) => {
                let left = time.saturating_sub(self.elapsed).as_secs_f64();
                (left / self.seconds_per_work / sweep_work) as usize
            }
        }
    }

    pub(crate) fn spend(&mut self, sweeps: usize, sweep_work: f64, time: Duration) {
        self.sweeps += sweeps;
        self.work += sweeps as f64 * sweep_work;
        self.seconds_per_work = time.as_secs_f64().max(1e-7) / (sweeps as f64 * sweep_work);
    }

    /// The share that is spent, with so many further sweeps made.
    pub(crate) fn fraction(&self, further: f64, sweep_work: f64) -> f64 {
        match self.limit {
            Limit::Convergence => (self.work + further * sweep_work) / self.default_work,
            Limit::Sweeps(sweeps) => (self.sweeps as f64 + further) / sweeps as f64,
            Limit::Time(time) => {
                let further = further * sweep_work * self.seconds_per_work;
                (self.elapsed.as_secs_f64() + further) / time.as_secs_f64()
            }
        }
    }
}
