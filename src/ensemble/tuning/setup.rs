//! What the optimiser prepares for a run: starts for the ladders, blocks and cores for the moves.

use rand::RngExt;
use rayon::prelude::*;

use super::cores::{Site, sites};
use super::nesting::{narrow_sets, nested_sets};
use crate::ensemble::lanes::Blocks;
use crate::ensemble::target::Target;
use crate::error::{Error, Result};
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::{Effort, maximise};
use crate::partition::{Partition, ScoredPartition};
use crate::random::{derive_seed, stream};
use crate::team::Team;

/// The keys of the set-up's random streams start here, apart from those of the ladders.
const STREAMS: u64 = 1 << 32;
/// Each set of blocks costs time and memory in proportion to the nodes and links. There are as
/// many as have this size together, within these bounds.
const BLOCKS_SIZE: usize = 500_000;
const BLOCK_SETS: [usize; 2] = [2, 32];
/// Cores are also looked for at these multiples of the resolution, as one community may hold
/// several. Graphs above this size do without.
const FINER: [f64; 2] = [3.0, 10.0];
const LARGE: usize = 2_000_000;
/// The work of a round of the optimiser's search, for each node and link. The sets of blocks take
/// a fifth of that each.
const ROUND_WORK: f64 = 1e4;
/// The search for the optima and the blocks each get at most this share of the work.
const SHARE: f64 = 0.12;
const MOST_ROUNDS: usize = 10;
/// Small graphs need few rounds or none.
const SIZE_PER_ROUND: usize = 1500;

/// The tools of the set-up.
pub(crate) struct Setup<'a, 'm> {
    seed: u64,
    monitor: &'a Monitor<'m>,
    /// The nodes and links.
    size: usize,
    /// The rounds of the optimiser's search that a share of the work would pay for.
    affordable: f64,
}

impl<'a, 'm> Setup<'a, 'm> {
    /// A set-up for a run that has so much `work` in all.
    pub(crate) fn new(
        matrix: &ModularityMatrix,
        work: f64,
        seed: u64,
        monitor: &'a Monitor<'m>,
    ) -> Self {
        let size = matrix.node_count() + matrix.links.pair_count();
        Self { seed, monitor, size, affordable: SHARE * work / ROUND_WORK / size as f64 }
    }

    /// Whether there is room for the least only.
    fn is_hurried(&self) -> bool {
        self.affordable < 0.3
    }

    /// Independent optima from the best down, and the work of the search for them. The cold end of
    /// a large network is a glass, which replicas hardly leave, so it is only as right as they are.
    pub(crate) fn optima(
        &self,
        matrix: &ModularityMatrix,
        count: usize,
        team: &Team,
    ) -> Result<(Vec<ScoredPartition>, f64)> {
        let most = (self.size / SIZE_PER_ROUND).min(MOST_ROUNDS);
        let rounds = ((self.affordable / count as f64) as usize).min(most);
        let effort = match rounds {
            _ if self.is_hurried() => Effort::Quick,
            0 => Effort::Standard,
            _ => Effort::Rounds(rounds),
        };
        // One is at least as good as what `Optimizer` finds with the same seed.
        let optimum = |index: usize| {
            let seed = if index == 0 { self.seed } else { derive_seed(self.seed, index as u64) };
            let best = maximise(matrix, effort, None, seed, self.monitor);
            Ok((!self.monitor.is_cancelled()).then_some(best))
        };
        let optima: Option<_> = team.share("optimum", 0..count, optimum)?.into_iter().collect();
        let mut optima: Vec<ScoredPartition> = optima.ok_or(Error::Cancelled)?;
        optima.sort_by(|a, b| b.modularity.total_cmp(&a.modularity));
        Ok((optima, (count * rounds * self.size) as f64 * ROUND_WORK))
    }

    /// A partition that is as good as uniformly random. From singletons, a large graph would take
    /// hundreds of sweeps to get one.
    pub(crate) fn melt(&self, target: &Target, ladder: usize) -> Partition {
        let mut random = stream(self.seed, 3 * STREAMS + ladder as u64);
        let nodes = target.matrix.node_count();
        let labels = target.options(nodes as f64) as u32;
        Partition::from_indices((0..nodes).map(|_| random.random_range(0..labels)))
    }

    /// Sets of blocks. Most lie within the communities of some optimum, and the others cross them.
    pub(crate) fn blocks(&self, target: &Target) -> Vec<Blocks> {
        let (matrix, [fewest, most]) = (&target.matrix, BLOCK_SETS);
        let affordable = (BLOCKS_SIZE / self.size).min((5.0 * self.affordable) as usize);
        let blocks = |index: usize| {
            let seed = derive_seed(self.seed, STREAMS + index as u64);
            let guide = match index % 4 {
                _ if index == 0 => target.best.partition.clone(),
                1 => Partition::whole(matrix.node_count()),
                _ => maximise(matrix, Effort::Quick, None, seed, self.monitor).partition,
            };
            let mut random = stream(seed, 1);
            let sets = match target.couplings.squares.all_fit() {
                true => nested_sets(matrix, &guide, &mut random),
                false => narrow_sets(matrix, &guide, target.couplings.squares.room, &mut random),
            };
            Blocks::new(&matrix.links, &target.couplings, sets.iter().map(Vec::as_slice))
        };
        (0..affordable.clamp(fewest, most)).into_par_iter().with_max_len(1).map(blocks).collect()
    }

    pub(super) fn sites(&self, target: &Target) -> Vec<Site> {
        if !target.couplings.squares.all_fit() {
            return Vec::new();
        }
        let finer = if self.is_hurried() || self.size > LARGE { &[][..] } else { &FINER };
        let optimum = |(index, &factor): (usize, &f64)| {
            let seed = derive_seed(self.seed, 2 * STREAMS + index as u64);
            let matrix = target.matrix.at_resolution(factor);
            maximise(&matrix, Effort::Quick, None, seed, self.monitor).partition
        };
        let mut partitions = vec![target.best.partition.clone()];
        partitions.par_extend(finer.par_iter().enumerate().map(optimum));
        sites(target, &partitions)
    }
}
