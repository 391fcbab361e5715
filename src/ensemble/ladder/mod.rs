//! One set of replicas, one on each rung, that exchange rungs with their neighbours.

mod crew;
mod exchange;
mod stretch;

use rand::{Rng as _, RngExt};
use rayon::prelude::*;

use super::frequency::Snapshots;
use super::histogram::Bin;
use super::lanes::{LANES, Pack, sweep_work};
use super::plan::Plan;
use super::record::Log;
use super::target::Target;
use crate::partition::Partition;
use crate::random::{Random, stream};
use crew::{Crew, turn};
pub(super) use exchange::Order;
use stretch::Stretch;

/// Sweeps between looks at whether the best Q belongs to one partition only.
const INSPECTION_INTERVAL: usize = 8;
/// Packs whose sweep is less work than this are not worth a thread each.
const PARALLEL_WORK: f64 = 6e4;
/// Half of the attempts to regrow a core are within this much in ln β of where it melts.
const REGROWTH_SPREAD: f64 = 0.03;

/// Every rank has every ladder's log and snapshots, but only its owner has its replicas.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ladder {
    /// Replica r is in lane r % [`LANES`] of pack r / [`LANES`].
    crews: Vec<Crew>,
    order: Order,
    /// The rungs by rising β, which stiff ones need not be in.
    by_beta: Vec<usize>,
    /// Whether it started from random partitions.
    pub(super) is_hot: bool,
    sweeps: usize,
    pub(super) random: Random,
    pub(super) log: Log,
    pub(super) snapshots: Snapshots,
    stretch: Stretch,
}

impl Ladder {
    /// A ladder whose replicas all start from one partition, unless another rank has them.
    pub(super) fn new(
        target: &Target,
        plan: &Plan,
        start: Option<&Partition>,
        is_hot: bool,
        random: Random,
    ) -> Self {
        let mut ladder = Self {
            crews: Vec::new(),
            order: Order::default(),
            by_beta: Vec::new(),
            is_hot,
            sweeps: 0,
            random,
            log: Log::default(),
            snapshots: Snapshots::default(),
            stretch: Stretch::default(),
        };
        ladder.reset(plan);
        if let Some(start) = start {
            ladder.populate(target, plan, |node, _| start.labels()[node] as u32);
        }
        ladder
    }

    /// Whether this rank has its replicas.
    pub(super) fn is_here(&self) -> bool {
        !self.crews.is_empty()
    }

    /// Leaves its replicas to another rank.
    pub(super) fn give_up(&mut self) {
        (self.crews, self.stretch) = Default::default();
    }

    /// Moves its replicas to a new plan. Each rung gets a copy of the one on the old rung that
    /// `sources` names.
    pub(super) fn adopt(&mut self, target: &Target, plan: &Plan, sources: &[usize]) {
        let sources: Vec<usize> = sources.iter().map(|&rung| self.order.replicas[rung]).collect();
        let old: Vec<_> = self.crews.drain(..).map(|crew| crew.pack.into_labels()).collect();
        self.populate(target, plan, |node, rung| {
            old[sources[rung] / LANES](node, sources[rung] % LANES)
        });
    }

    fn populate(
        &mut self,
        target: &Target,
        plan: &Plan,
        label: impl Fn(usize, usize) -> u32 + Sync,
    ) {
        let (rungs, seed) = (plan.rungs.len(), self.random.next_u64());
        let crew = |index: usize| {
            let [own, shared] = [0, 1].map(|key| stream(seed, 2 * index as u64 + key));
            let label = |node: usize, lane: usize| label(node, index * LANES + lane);
            Crew::new(target, Pack::new(&target.couplings, own, label), shared)
        };
        self.crews = (0..rungs / LANES).into_par_iter().map(crew).collect();
        self.order = Order::new(rungs);
        self.by_beta = (0..rungs).collect();
        self.by_beta.sort_by(|&a, &b| plan.rungs[a].beta.total_cmp(&plan.rungs[b].beta));
    }

    /// Forgets what it has measured, to start on this plan.
    pub(super) fn reset(&mut self, plan: &Plan) {
        self.log = Log {
            exchanges: vec![[0; 2]; plan.rungs.len() - 1],
            meltings: vec![Default::default(); plan.regrowths.len()],
            ..Log::default()
        };
        self.snapshots = Snapshots::default();
    }

    fn sweep(&mut self, target: &Target, plan: &Plan) {
        self.sweeps += 1;
        for (&replica, &rung) in self.order.replicas.iter().zip(&plan.rungs) {
            self.crews[replica / LANES].pack.rungs[replica % LANES] = rung;
        }
        self.order_regrowths(plan);
        let sweep = |crew: &mut Crew| crew.sweep(target, plan, self.sweeps);
        if self.crews.len() > 1 && sweep_work(&target.matrix.links) > PARALLEL_WORK {
            self.crews.par_iter_mut().for_each(sweep);
        } else {
            self.crews.iter_mut().for_each(sweep);
        }
        for (index, attempt) in self.crews.iter_mut().flat_map(|crew| crew.attempts.drain(..)) {
            self.log.meltings[index].note(attempt);
        }
        for groups in self.crews.iter_mut().filter_map(|crew| crew.groups_moved.take()) {
            self.log.cluster_passes += LANES as u64;
            self.log.groups_moved += u64::from(groups);
        }
        let score = |replica: usize| self.crews[replica / LANES].pack.scores[replica % LANES];
        self.order.exchange(&plan.rungs, self.sweeps, score, &mut self.log, &mut self.random);
    }

    /// Chooses a rung for each core that is due. The choice does not depend on any partition.
    fn order_regrowths(&mut self, plan: &Plan) {
        for (index, regrowth) in plan.regrowths.iter().enumerate() {
            // Cores take their turns at different times, so that all sweeps take equally long.
            let time =
                self.sweeps as f64 + index as f64 / plan.regrowths.len() as f64 / regrowth.rate;
            if turn(regrowth.rate, time).is_none() {
                continue;
            }
            // Long tails reach the replicas that are far on the wrong side of its melting point.
            let angle = 2.9 * (self.random.random::<f64>() - 0.5);
            let beta = regrowth.beta * (REGROWTH_SPREAD * angle.tan()).exp();
            let colder = self.by_beta.partition_point(|&rung| plan.rungs[rung].beta < beta);
            let place = colder.saturating_sub(self.random.random_range(0..2));
            let replica = self.order.replicas[self.by_beta[place.min(self.by_beta.len() - 1)]];
            self.crews[replica / LANES].orders.push((index, replica % LANES));
        }
    }

    fn record(&mut self, target: &Target, plan: &Plan) {
        let resolution = plan.resolution();
        for rung in 0..plan.rungs.len() {
            let (pack, lane) = self.locate(rung);
            let (score, count) = (plan.settled(pack.scores[lane]), pack.community_count(lane));
            let communities =
                f64::from(count) + target.inert.own_communities(count, pack.slots(lane));
            let sample = Bin::sample(score, communities, target.places.len());
            let Stretch { block, discovery, .. } = &mut self.stretch;
            block[rung].add(sample, [plan.rungs[rung].centre, plan.bin_widths[rung], plan.top]);
            if score > discovery.as_ref().map_or(target.best.modularity, |it| it.0) + resolution {
                self.stretch.discovery = Some((score, self.partition(rung)));
            }
        }
        if self.sweeps.is_multiple_of(INSPECTION_INTERVAL) {
            // The hottest replica with the best Q is the likeliest to be another partition.
            let is_best = |&rung: &usize| plan.settled(self.score(rung)) == plan.top;
            if let Some(rung) = (0..plan.rungs.len()).find(is_best) {
                let is_other = self.partition(rung) != target.best.partition;
                self.log.best_visits[usize::from(is_other)] += 1;
            }
        }
    }

    fn take_snapshots(&mut self, target: &Target, plan: &Plan) {
        let taken = self.crews.iter_mut().flat_map(|crew| crew.snapshots(target, plan));
        let mut all: Vec<_> = taken.map(Some).collect();
        let by_rung = self.order.replicas.iter().filter_map(|&replica| all[replica].take());
        self.stretch.snapshots.push(by_rung.collect());
    }

    pub(super) fn score(&self, rung: usize) -> f64 {
        let (pack, lane) = self.locate(rung);
        pack.scores[lane]
    }

    pub(super) fn partition(&self, rung: usize) -> Partition {
        let (pack, lane) = self.locate(rung);
        Partition::from_indices(pack.labels(lane))
    }

    /// Puts another partition on a rung. That does not keep the distribution.
    pub(super) fn replace(&mut self, target: &Target, rung: usize, partition: &Partition) {
        let replica = self.order.replicas[rung];
        self.crews[replica / LANES].replace(target, replica % LANES, partition);
    }

    fn locate(&self, rung: usize) -> (&Pack, usize) {
        let replica = self.order.replicas[rung];
        (&self.crews[replica / LANES].pack, replica % LANES)
    }
}
