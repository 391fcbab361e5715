//! The state of a run, and the step that takes it on.
//!
//! A run is a row of rounds, each on rungs that the one before has tuned. A round goes on for as
//! long as its plan is good. Only the last one is reported, so no estimate comes from a sampler
//! that was still changing.

mod advance;
mod start;

use std::time::{Duration, Instant};

use super::assess::{Assessment, assess};
use super::connection::is_connected;
use super::frequency::Snapshots;
use super::ladder::Ladder;
use super::plan::Plan;
use super::record::Log;
use super::round::{Measurements, Round};
use super::settings::Settings;
use super::target::Target;
use super::tuning::{Budget, Tuner};
use crate::error::Result;
use crate::graph::Graph;
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::partition::ScoredPartition;
use crate::team::Team;

/// The run's name in a checkpoint.
const NAME: &str = "ladders";
/// A plan is fit only if replicas have crossed each level of Q this often.
const CROSSINGS: usize = 6;
/// A new plan is worth its cost only while this share of the budget is unspent.
const REPLANNING: f64 = 0.6;
/// Replicas settle on new rungs for an eighth of a round's first sweeps, but at most this many.
const LONGEST_SETTLING: usize = 256;

/// Where a step has left a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    /// It has nothing new to report.
    Working,
    /// Its round goes on, and has grown enough to be assessed.
    Measured,
    /// Its budget is spent.
    Spent,
    Cancelled,
}

pub(super) struct Run<'a> {
    settings: Settings,
    team: &'a Team,
    /// The start of this process's work, and the time that earlier processes have spent.
    clock: (Instant, Duration),
    target: Target,
    state: State,
    ladders: Vec<Ladder>,
}

/// All that changes, apart from the ladders. It is the same on every rank.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    budget: Budget,
    tuner: Tuner,
    round: Round,
    earlier: Option<Earlier>,
    /// What the ladders are in the middle of.
    task: Option<Task>,
    /// The best partition, if the ladders have found one above the optimiser's.
    record: Option<ScoredPartition>,
}

/// A stretch of sweeps for all ladders.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Task {
    sweeps: usize,
    /// Whether it is a block of the round, and does not just let replicas settle.
    counts: bool,
    is_last: bool,
}

/// A round that has ended, with one moment of its partitions, in case the next is cancelled early.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Earlier {
    plan: Plan,
    sweeps: usize,
    logs: Vec<Log>,
    snapshots: Vec<Snapshots>,
}

impl Run<'_> {
    /// Makes one more stretch of sweeps on every ladder, and then decides whether the round goes on.
    pub(super) fn step(&mut self, monitor: &Monitor) -> Result<Status> {
        self.read_clock()?;
        let task = self.state.task.unwrap_or_else(|| self.open_block());
        self.state.task = Some(task);
        if !self.advance(task, monitor)? {
            return Ok(Status::Cancelled);
        }
        self.state.task = None;
        if !task.counts {
            return Ok(Status::Working);
        }
        self.state.round.extend(task.sweeps);
        Ok(match task.is_last {
            true => Status::Spent,
            false if self.state.round.is_ready() => self.review(),
            false => Status::Working,
        })
    }

    fn open_block(&mut self) -> Task {
        let left = self.sweeps_left().max(1);
        let sweeps = self.state.round.open_block(&mut self.ladders, left);
        self.state.round.thin_snapshots(&mut self.ladders, sweeps);
        Task { sweeps, counts: true, is_last: sweeps == left }
    }

    /// Starts a new round if the plan of this one is poor, and there is time for a better.
    fn review(&mut self) -> Status {
        let (sweeps, left) = (self.measured_sweeps(), self.sweeps_left() as f64);
        let Self { settings, target, ladders, .. } = self;
        let State { budget, tuner, round, earlier, task, .. } = &mut self.state;
        earlier.take_if(|earlier| sweeps > earlier.sweeps);
        if left < REPLANNING * (left + budget.sweeps as f64) {
            return Status::Measured;
        }
        let measured = round.measurements(ladders);
        let revision = tuner.revise(target, measured.plan, &measured.logs);
        let is_fit = !revision.is_needed
            && (measured.plan.is_sparse || is_connected(target, &measured, CROSSINGS));
        if is_fit && sweeps >= tuner.care.trusted_round(left as usize) {
            return Status::Measured;
        }

        let last_moment = |ladder: &Ladder| {
            let mut kept = ladder.snapshots.clone();
            kept.retain(|at| at + 1 == ladder.snapshots.moments());
            kept
        };
        let logs = ladders.iter().map(|ladder| ladder.log.clone()).collect();
        let snapshots = ladders.iter().map(last_moment).collect();
        let plan = tuner.apply(&revision, target, (&round.plan, sweeps), ladders);
        let (count, length) = (ladders.len(), sweeps + sweeps / 2);
        let moments = settings.moments(target, count * plan.rungs.len());
        let left = budget.sweeps_left(count as f64 * plan.sweep_work);
        let old = std::mem::replace(round, Round::new(plan, [length, left], count, moments));
        *earlier = Some(Earlier { plan: old.plan, sweeps, logs, snapshots });
        let sweeps = (length / 8).clamp(1, LONGEST_SETTLING);
        *task = Some(Task { sweeps, counts: false, is_last: false });
        Status::Working
    }

    /// The result so far, from the longer of the last two rounds, unless nothing was measured yet.
    /// `graph` and `matrix` are the user's own.
    pub(super) fn assess(&self, graph: &Graph, matrix: &ModularityMatrix) -> Option<Assessment> {
        let measured = match &self.state.earlier {
            Some(Earlier { plan, sweeps, logs, snapshots })
                if *sweeps > 2 * self.measured_sweeps() =>
            {
                let (logs, snapshots) = (logs.iter().collect(), snapshots.iter().collect());
                Measurements { plan, sweeps: *sweeps, logs, snapshots }
            }
            _ => self.state.round.measurements(&self.ladders),
        };
        let named = &self.settings.temperatures;
        (measured.sweeps > 0).then(|| assess((graph, matrix), &self.target, &measured, named))
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.state.budget
    }

    /// The sweeps that the current round rests on.
    pub(super) fn measured_sweeps(&self) -> usize {
        self.state.round.sweeps()
    }

    /// The time that earlier processes spent on this run.
    pub(super) fn inherited_time(&self) -> Duration {
        self.clock.1
    }

    fn read_clock(&mut self) -> Result<()> {
        self.state.budget.elapsed = self.team.first(self.clock.0.elapsed() + self.clock.1)?;
        Ok(())
    }

    /// The work of one sweep of all ladders.
    fn sweep_work(&self) -> f64 {
        self.state.round.plan.sweep_work * self.ladders.len() as f64
    }

    fn sweeps_left(&self) -> usize {
        self.state.budget.sweeps_left(self.sweep_work())
    }
}
