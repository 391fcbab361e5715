//! The state of a run, and the step that takes it on.
//!
//! A run is a row of rounds, each on rungs that the one before has tuned. A round goes on for as
//! long as its plan is good. Only the last one is reported, so no estimate comes from a sampler
//! that was still changing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;

use super::assess::{Assessment, assess};
use super::connection::is_connected;
use super::frequency::Snapshots;
use super::ladder::Ladder;
use super::lanes::sweep_work;
use super::plan::Plan;
use super::record::{Block, Log};
use super::round::{Measurements, Round};
use super::settings::Settings;
use super::strategy::Strategy;
use super::target::{Part, Target};
use super::tuning::{Budget, Care, Setup, Tuner};
use crate::error::Result;
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;
use crate::random::stream;

const STAGE: &str = "sampling";
/// The sweeps of the first round. Each further one starts with half as many again as the last had.
const FIRST_ROUND: usize = 12;
/// A plan is fit only if replicas have crossed each level of Q this often.
const CROSSINGS: usize = 6;
/// A new plan is worth its cost only while this share of the budget is unspent.
const REPLANNING: f64 = 0.6;
/// Replicas settle on new rungs for an eighth of a round's first sweeps, but at most this many.
const LONGEST_SETTLING: usize = 256;
/// The work between reports of progress.
const REPORT_WORK: f64 = 2e6;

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

/// A round that has ended, with one moment of its partitions, in case the next is cancelled early.
struct Earlier {
    plan: Plan,
    sweeps: usize,
    logs: Vec<Log>,
    snapshots: Vec<Snapshots>,
}

pub(super) struct Run {
    settings: Settings,
    target: Target,
    pub(super) budget: Budget,
    tuner: Tuner,
    ladders: Vec<Ladder>,
    round: Round,
    earlier: Option<Earlier>,
}

impl Run {
    /// A run on a `part` of the user's `matrix`. A limit on time counts from `start`.
    pub(super) fn new(
        matrix: &ModularityMatrix,
        part: Part,
        (settings, care): (Settings, Care),
        (seed, monitor): (u64, &Monitor),
        start: Instant,
    ) -> Result<Self> {
        let (nodes, strategy) = (part.matrix.node_count(), Strategy::from(settings.moves));
        let (count, effort) = settings.ladders_and_effort(nodes);
        let sweep_work = sweep_work(&part.matrix.links);
        let mut budget = Budget::new(settings.limit, start, sweep_work, care, effort);
        let work = budget.total(2.0 * count as f64 * sweep_work);
        let setup = Setup::new(&part.matrix, work, seed, monitor);
        let (mut optima, work) =
            setup.optima(&part.matrix, count * usize::from(strategy.takes_shortcuts));
        budget.charge(work);
        let mut target = Target::new(part, matrix.node_count(), strategy, &mut optima);
        settings.check_temperatures(target.couplings.unit)?;

        let named = settings.temperatures.iter().map(|temperature| 1.0 / temperature).collect();
        let (tuner, blocks) = rayon::join(
            || Tuner::new(&target, &setup, named, optima, care),
            || if strategy.moves_collectively { setup.blocks(&target) } else { Vec::new() },
        );
        target.blocks = blocks;
        let plan = tuner.first_plan(&target);
        let ladder = |index: usize| {
            let optimum = tuner.optima.get(index).filter(|_| index.is_multiple_of(2));
            let start = match optimum {
                Some(optimum) => optimum.partition.clone(),
                None if strategy.takes_shortcuts => setup.melt(&target, index),
                None => Partition::singletons(nodes),
            };
            Ladder::new(&target, &plan, &start, optimum.is_none(), stream(seed, index as u64))
        };
        let ladders = (0..count).into_par_iter().map(ladder).collect();
        let moments = settings.moments(&target, count * plan.rungs.len());
        let left = budget.sweeps_left(count as f64 * plan.sweep_work);
        let round = Round::new(plan, [FIRST_ROUND, left], count, moments);
        Ok(Self { settings, target, budget, tuner, ladders, round, earlier: None })
    }

    /// Measures one more block on every ladder, and then decides whether the round goes on.
    pub(super) fn step(&mut self, monitor: &Monitor) -> Status {
        let left = self.sweeps_left().max(1);
        let sweeps = self.round.open_block(&mut self.ladders, left);
        let keeps = self.round.thin_snapshots(&mut self.ladders, sweeps);
        let Some(blocks) = self.advance(sweeps, keeps, monitor) else {
            // Ladders may have got unequally far, and must give equally many draws.
            let fewest = self.ladders.iter().map(|ladder| ladder.snapshots.moments()).min();
            self.ladders
                .iter_mut()
                .for_each(|ladder| ladder.snapshots.retain(|at| Some(at) < fewest));
            return Status::Cancelled;
        };
        self.ladders.iter_mut().zip(blocks).for_each(|(ladder, new)| ladder.log.blocks.push(new));
        self.round.extend(sweeps);
        self.collect_discoveries();
        if sweeps == left {
            Status::Spent
        } else if !self.round.is_ready() {
            Status::Working
        } else {
            self.review(monitor)
        }
    }

    /// Starts a new round if the plan of this one is poor, and there is time for a better.
    fn review(&mut self, monitor: &Monitor) -> Status {
        let sweeps = self.round.sweeps();
        if sweeps > self.earlier.as_ref().map_or(0, |earlier| earlier.sweeps) {
            self.earlier = None;
        }
        let left = self.sweeps_left() as f64;
        if left < REPLANNING * (left + self.budget.sweeps as f64) {
            return Status::Measured;
        }
        let measured = self.round.measurements(&self.ladders);
        let revision = self.tuner.revise(&self.target, measured.plan, &measured.logs);
        let is_fit = !revision.is_needed
            && (measured.plan.is_sparse || is_connected(&self.target, &measured, CROSSINGS));
        if is_fit && sweeps >= self.tuner.care.trusted_round(left as usize) {
            return Status::Measured;
        }

        let last_moment = |ladder: &Ladder| {
            let mut kept = ladder.snapshots.clone();
            kept.retain(|at| at + 1 == ladder.snapshots.moments());
            kept
        };
        let logs = self.ladders.iter().map(|ladder| ladder.log.clone()).collect();
        let snapshots = self.ladders.iter().map(last_moment).collect();
        let old = (&self.round.plan, sweeps);
        let plan = self.tuner.apply(&revision, &self.target, old, &mut self.ladders);
        let (count, length) = (self.ladders.len(), sweeps + sweeps / 2);
        let moments = self.settings.moments(&self.target, count * plan.rungs.len());
        let left = self.budget.sweeps_left(count as f64 * plan.sweep_work);
        let old =
            std::mem::replace(&mut self.round, Round::new(plan, [length, left], count, moments));
        self.earlier = Some(Earlier { plan: old.plan, sweeps, logs, snapshots });

        let settled = self.advance((length / 8).clamp(1, LONGEST_SETTLING), |_| false, monitor);
        self.ladders.iter_mut().for_each(|ladder| ladder.log.spans.clear());
        if settled.is_some() { Status::Working } else { Status::Cancelled }
    }

    /// The result so far, from the longer of the last two rounds, unless nothing was measured yet.
    /// `matrix` is the user's own.
    pub(super) fn assess(&self, matrix: &ModularityMatrix) -> Option<Assessment> {
        let measured = match &self.earlier {
            Some(Earlier { plan, sweeps, logs, snapshots })
                if *sweeps > 2 * self.round.sweeps() =>
            {
                let (logs, snapshots) = (logs.iter().collect(), snapshots.iter().collect());
                Measurements { plan, sweeps: *sweeps, logs, snapshots }
            }
            _ => self.round.measurements(&self.ladders),
        };
        let named = &self.settings.temperatures;
        (measured.sweeps > 0).then(|| assess(matrix, &self.target, &measured, named))
    }

    /// The sweeps that the current round rests on.
    pub(super) fn measured_sweeps(&self) -> usize {
        self.round.sweeps()
    }

    /// The work of one sweep of all ladders.
    fn sweep_work(&self) -> f64 {
        self.round.plan.sweep_work * self.ladders.len() as f64
    }

    fn sweeps_left(&self) -> usize {
        self.budget.sweeps_left(self.sweep_work())
    }

    /// Advances all ladders, and returns what each measured, unless the run is cancelled.
    fn advance(
        &mut self,
        sweeps: usize,
        keeps: impl Fn(usize) -> bool + Sync,
        monitor: &Monitor,
    ) -> Option<Vec<Block>> {
        let (start, work, count) = (Instant::now(), self.sweep_work(), self.ladders.len() as f64);
        let (interval, done) = ((REPORT_WORK / work) as usize + 1, AtomicUsize::new(0));
        let proceed = |sweep: usize| {
            !sweep.is_multiple_of(interval) || {
                let done = done.fetch_add(interval.min(sweeps - sweep), Ordering::Relaxed) as f64;
                monitor.proceed(STAGE, self.budget.fraction(done / count, work))
            }
        };
        let (target, plan) = (&self.target, &self.round.plan);
        let advance = |ladder: &mut Ladder| ladder.advance(target, plan, sweeps, &keeps, proceed);
        let blocks = self.ladders.par_iter_mut().with_max_len(1).map(advance).collect();
        self.budget.spend(sweeps, work, start.elapsed());
        blocks
    }

    fn collect_discoveries(&mut self) {
        for (_, partition) in self.ladders.iter_mut().filter_map(|ladder| ladder.discovery.take()) {
            let found = self.target.matrix.scored(partition);
            if found.modularity > self.target.best.modularity {
                self.target.best = found;
            }
        }
    }
}
