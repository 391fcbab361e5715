//! Setting a run up, or taking it up from a checkpoint.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{NAME, Run, State};
use crate::ensemble::ladder::Ladder;
use crate::ensemble::lanes::sweep_work;
use crate::ensemble::round::Round;
use crate::ensemble::settings::Settings;
use crate::ensemble::strategy::Strategy;
use crate::ensemble::target::{Part, Target};
use crate::ensemble::tuning::{Budget, Care, Setup, Tuner};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::partition::Partition;
use crate::random::stream;
use crate::team::Team;

/// The sweeps of the first round. Each further one starts with half as many again as the last had.
const FIRST_ROUND: usize = 12;

impl<'a> Run<'a> {
    /// A run on a `part` of a graph with so many `nodes`. A limit on time counts from `start`.
    pub(crate) fn new(
        (part, nodes): (Part, usize),
        (settings, care): (Settings, Care),
        (job, team): (&Job, &'a Team),
        start: Instant,
    ) -> Result<Self> {
        let strategy = Strategy::from(settings.moves);
        let (count, effort) = settings.ladders_and_effort(part.matrix.node_count());
        let sweep_work = sweep_work(&part.matrix.links);
        let mut budget = Budget::new(settings.limit, sweep_work, care, effort);
        let work = budget.total(2.0 * count as f64 * sweep_work);
        let setup = Setup::new(&part.matrix, work, job.seed, &job.monitor);
        let wanted = count * usize::from(strategy.takes_shortcuts);
        let (mut optima, work) = setup.optima(&part.matrix, wanted, team)?;
        budget.charge(work);
        let mut target = Target::new(part, nodes, strategy, &mut optima);
        settings.check_temperatures(target.couplings.unit)?;

        let named = settings.temperatures.iter().map(|temperature| 1.0 / temperature).collect();
        let saved: Option<State> = team.recall(NAME)?;
        let (tuner, blocks) = rayon::join(
            || saved.is_none().then(|| Tuner::new(&target, &setup, named, optima, care)),
            || if strategy.moves_collectively { setup.blocks(&target) } else { Vec::new() },
        );
        target.blocks = blocks;
        // A set-up that was cut short must not get into a checkpoint.
        if team.any(job.monitor.is_cancelled())? {
            return Err(Error::Cancelled);
        }
        if let Some(state) = saved {
            return Self::resume((settings, team, start), target, state, count);
        }

        let tuner = tuner.expect("a fresh run has a tuner");
        let plan = tuner.first_plan(&target);
        let ladder = |index: usize| {
            let optimum = tuner.optima.get(index).filter(|_| index.is_multiple_of(2));
            let start = team.owns(index).then(|| match optimum {
                Some(optimum) => optimum.partition.clone(),
                None if strategy.takes_shortcuts => setup.melt(&target, index),
                None => Partition::singletons(target.matrix.node_count()),
            });
            let random = stream(job.seed, index as u64);
            Ladder::new(&target, &plan, start.as_ref(), optimum.is_none(), random)
        };
        let ladders = (0..count).into_par_iter().map(ladder).collect();
        let moments = settings.moments(&target, count * plan.rungs.len());
        budget.elapsed = team.first(start.elapsed())?;
        let left = budget.sweeps_left(count as f64 * plan.sweep_work);
        let round = Round::new(plan, [FIRST_ROUND, left], count, moments);
        let state = State { budget, tuner, round, earlier: None, task: None, record: None };
        Ok(Self { settings, team, clock: (start, Duration::ZERO), target, state, ladders })
    }

    /// Goes on from a checkpoint's `state`, with its `count` of ladders.
    fn resume(
        (settings, team, start): (Settings, &'a Team, Instant),
        mut target: Target,
        mut state: State,
        count: usize,
    ) -> Result<Self> {
        let ladder = |index: usize| {
            let ladder = team.recall(&format!("{NAME} {index}"))?;
            let mut ladder: Ladder = ladder.expect("ladders are saved with their run");
            if !team.owns(index) {
                ladder.give_up();
            }
            Ok(ladder)
        };
        let ladders = (0..count).map(ladder).collect::<Result<_>>()?;
        target.best = state.record.clone().unwrap_or(target.best);
        state.budget.limit = settings.limit;
        Ok(Self { settings, team, clock: (start, state.budget.elapsed), target, state, ladders })
    }
}
