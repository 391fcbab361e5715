//! One set of replicas, one on each rung, that exchange rungs with their neighbours.

mod shortcuts;

use std::ops::Range;

pub(super) use shortcuts::lift_stragglers;

use rand::Rng as _;
use rayon::prelude::*;

use super::frequency::{Snapshot, Snapshots};
use super::lanes::{LANES, Pack, Proposal};
use super::math::accepts;
use super::moves::{Mover, Outcomes, Replica};
use super::plan::Plan;
use super::record::{Bin, Block, Histogram};
use super::target::{Moves, Target};
use crate::modularity::Assignment;
use crate::partition::Partition;
use crate::random::{Random, stream};

/// Steps between fresh computations of the running scores.
const REFRESH_INTERVAL: usize = 64;
/// Steps between looks at whether the best Q belongs to one partition only.
const SUMMIT_INTERVAL: usize = 8;
/// Packs whose sweep is less work than this are not worth a thread each.
const PARALLEL_WORK: f64 = 6e4;

/// What a ladder has seen since its rungs last changed.
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(super) blocks: Vec<Block>,
    pub(super) snapshots: Snapshots,
    /// For each pair of neighbouring rungs, the exchanges offered and made.
    pub(super) exchanges: Vec<[u64; 2]>,
    pub(super) round_trips: usize,
    /// The lowest and the highest Q of each replica in each block.
    pub(super) spans: Vec<Range<f64>>,
    pub(super) outcomes: Vec<Outcomes>,
    /// How often a partition with the best Q was the best partition, and how often another.
    pub(super) summits: [u64; 2],
    /// The last partition on the coldest rung.
    pub(super) coldest: Option<Partition>,
}

/// The end of the ladder that a replica touched last, once it has been to the hot one.
#[derive(Clone, Copy, PartialEq)]
enum Trip {
    NotStarted,
    Cooling,
    Heating,
}

pub(super) struct Ladder {
    packs: Vec<Pack>,
    /// The replica on each rung, as its pack times [`LANES`] plus its lane.
    replicas: Vec<usize>,
    trips: Vec<Trip>,
    /// The visits of collective moves that each rung is owed.
    credits: Vec<f64>,
    /// Whether it started from singletons.
    is_hot: bool,
    steps: usize,
    random: Random,
    assignment: Assignment,
    mover: Mover,
    pub(super) log: Log,
    /// A partition above the target's best, with its running score.
    pub(super) discovery: Option<(f64, Partition)>,
}

impl Ladder {
    pub(super) fn new(target: &Target, plan: &Plan, start: &Partition, random: Random) -> Self {
        let mut ladder = Self {
            packs: Vec::new(),
            replicas: Vec::new(),
            trips: Vec::new(),
            credits: Vec::new(),
            is_hot: start.community_count() == start.node_count(),
            steps: 0,
            random,
            assignment: Assignment::default(),
            mover: Mover::new(start.node_count()),
            log: Log::default(),
            discovery: None,
        };
        ladder.populate(target, plan, |node, _| start.labels()[node] as u32);
        ladder
    }

    /// Moves to new rungs, each with a copy of a replica whose Q suits it. A rung that none suits
    /// is approached from the side that the ladder started on, so that ladders err in opposite ways.
    pub(super) fn adopt(&mut self, target: &Target, plan: &Plan) {
        let mut copies = vec![0.0; self.replicas.len()];
        let mut choose = |centre: f64, spread: f64| {
            let misfit = |&replica: &usize| {
                let offset = self.score(replica) - centre;
                let overshoot = if self.is_hot { offset } else { -offset } - 3.0 * spread;
                // The price of a second copy keeps equally good partitions from dying out.
                offset.abs() + 20.0 * overshoot.max(0.0) + 2.0 * spread * copies[replica]
            };
            let chosen = (0..copies.len()).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
            chosen.inspect(|&replica| copies[replica] += 1.0).unwrap_or_default()
        };
        let sources: Vec<usize> = plan
            .rungs
            .iter()
            .zip(&plan.spreads)
            .map(|(rung, &width)| choose(rung.centre, width))
            .collect();
        let old: Vec<_> = self.packs.drain(..).map(Pack::into_labels).collect();
        self.populate(target, plan, |node, rung| {
            old[sources[rung] / LANES](node, sources[rung] % LANES)
        });
    }

    fn populate(&mut self, target: &Target, plan: &Plan, label: impl Fn(usize, usize) -> u32) {
        let (rungs, seed) = (plan.rungs.len(), self.random.next_u64());
        let pack = |index: usize| {
            let random = stream(seed, index as u64);
            Pack::new(&target.couplings, random, |node, lane| label(node, index * LANES + lane))
        };
        self.packs = (0..rungs / LANES).map(pack).collect();
        self.replicas = (0..rungs).collect();
        (0..rungs).for_each(|rung| self.seat(plan, rung));
        self.trips = vec![Trip::NotStarted; rungs];
        self.credits = (0..rungs).map(|rung| rung as f64 / rungs as f64).collect();
        self.log = Log {
            exchanges: vec![[0; 2]; rungs - 1],
            outcomes: vec![Default::default(); rungs],
            ..Log::default()
        };
    }

    /// Takes `steps` steps, and keeps `snapshots` evenly spaced snapshots, unless `proceed` says
    /// to stop before the step whose number it is given.
    pub(super) fn advance(
        &mut self,
        target: &Target,
        plan: &Plan,
        [steps, snapshots]: [usize; 2],
        proceed: impl Fn(usize) -> bool,
    ) -> Option<Block> {
        let mut block = vec![Histogram::default(); plan.rungs.len()];
        let mut spans = vec![f64::MAX..f64::MIN; plan.rungs.len()];
        for step in 0..steps {
            if !proceed(step) {
                return None;
            }
            self.step(target, plan);
            self.record(target, plan, &mut block);
            let scores = self.packs.iter().flat_map(|pack| pack.scores);
            for (span, score) in spans.iter_mut().zip(scores) {
                *span = span.start.min(score)..span.end.max(score);
            }
            if (step + 1) * snapshots / steps > step * snapshots / steps {
                self.take_snapshot(target);
            }
        }
        self.log.spans.extend(spans);
        Some(block)
    }

    /// Hands over the log.
    pub(super) fn take_log(&mut self) -> Log {
        let (pack, lane) = self.locate(self.replicas[self.replicas.len() - 1]);
        let coldest = Some(Partition::from_indices(pack.labels(lane)));
        Log { coldest, ..std::mem::take(&mut self.log) }
    }

    fn step(&mut self, target: &Target, plan: &Plan) {
        self.steps += 1;
        let couplings = &target.couplings;
        let proposal =
            if target.moves == Moves::Paper { Proposal::Uniform } else { Proposal::Linked };
        let sweep = |pack: &mut Pack| {
            pack.sweep(couplings, proposal);
            if self.steps.is_multiple_of(REFRESH_INTERVAL) {
                pack.recompute_scores(couplings);
            }
        };
        if self.packs.len() > 1 && couplings.sweep_work() > PARALLEL_WORK {
            self.packs.par_iter_mut().for_each(sweep);
        } else {
            self.packs.iter_mut().for_each(sweep);
        }
        for (rung, agenda) in plan.agendas.iter().enumerate() {
            self.credits[rung] += agenda.visits_per_sweep;
            if self.credits[rung] >= 1.0 {
                self.credits[rung] = self.credits[rung].fract();
                self.move_collectively(target, plan, rung);
            }
        }
        self.exchange(plan);
    }

    fn move_collectively(&mut self, target: &Target, plan: &Plan, rung: usize) {
        let (pack, lane) =
            (&mut self.packs[self.replicas[rung] / LANES], self.replicas[rung] % LANES);
        self.assignment.reset(target.matrix, pack.labels(lane));
        let mut replica = Replica {
            matrix: target.matrix,
            rung: plan.rungs[rung],
            score: pack.scores[lane],
            assignment: &mut self.assignment,
            random: &mut self.random,
        };
        self.log.outcomes[rung] +=
            self.mover.visit(&mut replica, &plan.agendas[rung], &target.sets);
        pack.scores[lane] = replica.score;
        pack.write(&target.couplings, lane, self.assignment.labels());
    }

    /// Offers exchanges to the even and the odd pairs in turn. A replica then keeps its direction
    /// until an offer fails, and crosses the ladder in linear rather than quadratic time.
    fn exchange(&mut self, plan: &Plan) {
        for hot in (self.steps % 2..plan.rungs.len() - 1).step_by(2) {
            let [low, high] = [hot, hot + 1].map(|rung| self.score(self.replicas[rung]));
            let log_ratio = plan.rungs[hot].log_ratio(low, high - low)
                - plan.rungs[hot + 1].log_ratio(low, high - low);
            self.log.exchanges[hot][0] += 1;
            if accepts(log_ratio, &mut self.random) {
                self.log.exchanges[hot][1] += 1;
                self.replicas.swap(hot, hot + 1);
                self.seat(plan, hot);
                self.seat(plan, hot + 1);
            }
        }
        let hottest = std::mem::replace(&mut self.trips[self.replicas[0]], Trip::Cooling);
        self.log.round_trips += usize::from(hottest == Trip::Heating);
        let coldest = &mut self.trips[self.replicas[plan.rungs.len() - 1]];
        if *coldest == Trip::Cooling {
            *coldest = Trip::Heating;
        }
    }

    fn record(&mut self, target: &Target, plan: &Plan, block: &mut Block) {
        let (best, nodes) = (target.best.modularity, target.matrix.node_count());
        for (rung, histogram) in block.iter_mut().enumerate() {
            let (pack, lane) = self.locate(self.replicas[rung]);
            let score = settled(target, pack.scores[lane]);
            let offset = score - plan.rungs[rung].centre;
            let sample = Bin::sample(offset, pack.community_count(lane), nodes);
            if score == best {
                histogram.summit += sample;
                continue;
            }
            histogram.add(offset * plan.bins_per_spread / plan.spreads[rung], sample);
            if score > best
                && self.discovery.as_ref().is_none_or(|found| score > found.0 + target.rounding)
            {
                self.discovery = Some((score, Partition::from_indices(pack.labels(lane))));
            }
        }
        if self.steps.is_multiple_of(SUMMIT_INTERVAL) {
            self.inspect_summit(target);
        }
    }

    /// Looks at the hottest replica with the best Q, which is the likeliest to be another partition.
    fn inspect_summit(&mut self, target: &Target) {
        let is_summit =
            |replica: &&usize| settled(target, self.score(**replica)) == target.best.modularity;
        let Some(&replica) = self.replicas.iter().find(is_summit) else { return };
        let (pack, lane) = self.locate(replica);
        let follows = |(label, &leader): (u32, &u32)| label == pack.label(leader as usize, lane);
        let is_best = pack.community_count(lane) as usize
            == target.best.partition.community_count()
            && pack.labels(lane).zip(&target.leaders).all(follows);
        self.log.summits[usize::from(!is_best)] += 1;
    }

    fn take_snapshot(&mut self, target: &Target) {
        let snapshot = |&replica: &usize| {
            let (pack, lane) = self.locate(replica);
            Snapshot::new(
                &pack.labels(lane).collect::<Vec<u32>>(),
                settled(target, pack.scores[lane]),
            )
        };
        let moment = self.replicas.iter().map(snapshot).collect();
        self.log.snapshots.push(moment);
    }

    fn seat(&mut self, plan: &Plan, rung: usize) {
        let replica = self.replicas[rung];
        self.packs[replica / LANES].rungs[replica % LANES] = plan.rungs[rung];
    }

    fn locate(&self, replica: usize) -> (&Pack, usize) {
        (&self.packs[replica / LANES], replica % LANES)
    }

    fn score(&self, replica: usize) -> f64 {
        self.packs[replica / LANES].scores[replica % LANES]
    }
}

/// A running score, or the best Q if it is that but for rounding.
fn settled(target: &Target, score: f64) -> f64 {
    let best = target.best.modularity;
    if (score - best).abs() <= target.rounding { best } else { score }
}
