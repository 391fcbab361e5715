//! A pack with all that it needs to make a sweep on a thread of its own.

use rand::RngExt;

use crate::ensemble::frequency::Snapshot;
use crate::ensemble::lanes::{LANES, Pack};
use crate::ensemble::plan::Plan;
use crate::ensemble::regrowth::{Attempt, Regrower};
use crate::ensemble::target::{ABSENT, Target};
use crate::partition::Partition;
use crate::random::Random;

/// Sweeps between fresh computations of the running scores, if rounding does not call for one.
const RESCORING_INTERVAL: usize = 128;
/// Far below the best Q, rounding may be this share of the distance to it.
const RELATIVE_DRIFT: f64 = 1e-5;

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Crew {
    pub(super) pack: Pack,
    #[cfg_attr(feature = "serde", serde(skip))]
    regrower: Regrower,
    random: Random,
    /// The regrowths to attempt in the next sweep, each with its lane.
    pub(super) orders: Vec<(usize, usize)>,
    /// What came of those of the last sweep.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) attempts: Vec<(usize, Option<Attempt>)>,
    /// If the last sweep had a pass over the blocks: how many groups moved.
    pub(super) groups_moved: Option<u32>,
}

impl Crew {
    pub(super) fn new(target: &Target, mut pack: Pack, random: Random) -> Self {
        pack.rescore(&target.matrix);
        for lane in 0..LANES {
            pack.set_slots(lane, target.inert.likeliest_slots(pack.community_count(lane)));
        }
        Self {
            pack,
            regrower: Regrower::default(),
            random,
            orders: Vec::new(),
            attempts: Vec::new(),
            groups_moved: None,
        }
    }

    /// Makes all moves of the sweep with this number.
    pub(super) fn sweep(&mut self, target: &Target, plan: &Plan, sweep: usize) {
        let (pack, couplings) = (&mut self.pack, &target.couplings);
        pack.sweep(couplings, target.strategy.proposal);
        if let Some(pass) = turn(plan.cluster_rate, sweep as f64) {
            let blocks = &target.blocks[pass % target.blocks.len()];
            self.groups_moved = Some(pack.move_clusters(couplings, blocks));
        }
        for (index, lane) in self.orders.drain(..) {
            let (replica, core) = (&mut pack.replica(couplings, lane), &plan.regrowths[index].core);
            self.attempts.push((index, self.regrower.attempt(replica, core, &mut self.random)));
        }
        for lane in (0..LANES).filter(|_| target.inert.0 > 0) {
            let slots =
                target.inert.step(pack.community_count(lane), pack.slots(lane), &mut self.random);
            pack.set_slots(lane, slots);
        }
        let resolution = plan.resolution();
        let allowed = |score: f64| (resolution / 2.0).max(RELATIVE_DRIFT * (plan.top - score));
        if sweep.is_multiple_of(RESCORING_INTERVAL) || pack.has_drifted(allowed) {
            pack.rescore(&target.matrix);
        }
    }

    /// Puts another partition in a lane.
    pub(super) fn replace(&mut self, target: &Target, lane: usize, partition: &Partition) {
        self.pack.replica(&target.couplings, lane).replace(partition.indices());
        self.pack.scores[lane] = target.matrix.score(partition);
        self.pack.set_slots(lane, target.inert.likeliest_slots(self.pack.community_count(lane)));
    }

    /// The partition of the user's nodes in each lane. Those that are summed out are drawn now.
    pub(super) fn snapshots(&mut self, target: &Target, plan: &Plan) -> Vec<Snapshot> {
        let (pack, unused) = (&self.pack, target.matrix.node_count() as u32 + 1);
        let snapshot = |(lane, mut labels): (usize, Vec<u32>)| {
            let absent = labels.iter_mut().zip(&target.places).filter(|pair| *pair.1 == ABSENT);
            for (label, _) in absent.take(target.inert.0) {
                let slot = self.random.random_range(0..pack.slots(lane));
                let vacancy = slot.checked_sub(pack.community_count(lane));
                *label = vacancy.map_or_else(|| pack.community(lane, slot), |at| unused + at);
            }
            Snapshot::new(&labels, plan.settled(pack.scores[lane]))
        };
        pack.transposed(&target.places).into_iter().enumerate().map(snapshot).collect()
    }
}

/// Of something that happens at a `rate` of at most 1: its number, if it happens at this time.
pub(super) fn turn(rate: f64, time: f64) -> Option<usize> {
    let [before, after] = [time, time + 1.0].map(|time| (rate * time) as usize);
    (after > before).then_some(before)
}
