//! Taking all ladders through a stretch, on any threads and ranks, with pauses for checkpoints.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{NAME, Run, Task};
use crate::ensemble::ladder::Ladder;
use crate::error::Result;
use crate::job::{Deadline, Monitor};

const STAGE: &str = "sampling";
/// The work between looks at the clock and the monitor.
const REPORT_WORK: f64 = 2e6;

impl Run<'_> {
    /// Finishes the task and books it, unless the run is cancelled first. Says whether it did.
    pub(super) fn advance(&mut self, task: Task, monitor: &Monitor) -> Result<bool> {
        let (mut time, team) = (Duration::ZERO, self.team);
        loop {
            let (pause, start) = (team.next_save()?, Instant::now());
            self.sweep_until(task, pause, monitor);
            let is_behind = |ladder: &Ladder| ladder.is_here() && ladder.progress() < task.sweeps;
            let is_done = !team.any(self.ladders.iter().any(is_behind))?;
            let is_cancelled = team.any(monitor.is_cancelled())?;
            time += start.elapsed();
            self.read_clock()?;
            if is_cancelled || team.any(pause.has_passed())? {
                team.save(NAME, &self.state, &self.ladders)?;
            }
            if is_cancelled {
                return Ok(false);
            } else if is_done {
                break;
            }
        }
        self.state.budget.spend(task.sweeps, self.sweep_work(), team.first(time)?);

        let own = self.ladders.iter_mut().enumerate().filter(|(_, ladder)| ladder.is_here());
        let dispatches = team.gather(own.map(|(at, ladder)| (at, ladder.dispatch())).collect())?;
        for (ladder, dispatch) in self.ladders.iter_mut().zip(dispatches) {
            let found =
                ladder.receive(dispatch, task.counts).map(|it| self.target.matrix.scored(it));
            if let Some(found) = found.filter(|it| it.modularity > self.target.best.modularity) {
                self.target.best = self.state.record.insert(found).clone();
            }
        }
        Ok(true)
    }

    /// Advances this rank's ladders to the end of the task, a `pause`, or a cancel. Each makes at
    /// least one sweep, so that no interval between checkpoints is too short.
    fn sweep_until(&mut self, task: Task, pause: Deadline, monitor: &Monitor) {
        let (work, round, budget) = (self.sweep_work(), &self.state.round, &self.state.budget);
        let own: Vec<&mut Ladder> = self.ladders.iter_mut().filter(|it| it.is_here()).collect();
        let (interval, count) = ((REPORT_WORK / work) as usize + 1, own.len() as f64);
        let done = AtomicUsize::new(own.iter().map(|ladder| ladder.progress()).sum());
        let proceed = |sweeps: usize| {
            !(sweeps - 1).is_multiple_of(interval) || {
                let done =
                    done.fetch_add(interval.min(task.sweeps + 1 - sweeps), Ordering::Relaxed);
                monitor.proceed(STAGE, budget.fraction(done as f64 / count, work))
                    && !pause.has_passed()
            }
        };
        let is_due = round.keeps();
        let keeps = |sweep: usize| task.counts && is_due(sweep);
        own.into_par_iter().with_max_len(1).for_each(|ladder| {
            ladder.advance(&self.target, &round.plan, task.sweeps, keeps, proceed);
        });
    }
}
