//! What the optimiser prepares for a run: starts for the ladders, blocks and cores for the moves.

use rand::RngExt;
use rayon::prelude::*;

use super::cores::{Site, sites};
use super::nesting::nested_sets;
use crate::ensemble::lab::knob;
use crate::ensemble::lanes::Blocks;
use crate::ensemble::math::melt_communities;
use crate::ensemble::target::Target;
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::{Effort, maximise};
use crate::partition::{Partition, ScoredPartition};
use crate::random::{derive_seed, stream};

/// The keys of the set-up's random streams start here, apart from those of the ladders.
const STREAMS: u64 = 1 << 32;
/// Each set of blocks costs time and memory in proportion to the nodes and links. There are as
/// many as have this size together, within these bounds.
const BLOCKS_SIZE: usize = 600_000;
const BLOCK_SETS: [usize; 2] = [2, 32];
/// Cores are also looked for at these multiples of the resolution, as one community may hold
/// several. Graphs above this size do without.
const FINER: [f64; 2] = [3.0, 10.0];
const LARGE: usize = 2_000_000;
/// A thorough set-up takes at most about this long for each node and link.
const SECONDS_PER_SIZE: f64 = 1e-5;

/// The tools of the set-up.
pub(crate) struct Setup<'a, 'm> {
    pub(crate) seed: u64,
    pub(crate) monitor: &'a Monitor<'m>,
    /// Whether a limit on time leaves room for the least only.
    is_hurried: bool,
    size: usize,
}

impl<'a, 'm> Setup<'a, 'm> {
    pub(crate) fn new(
        matrix: &ModularityMatrix,
        seconds: f64,
        seed: u64,
        monitor: &'a Monitor<'m>,
    ) -> Self {
        let size = matrix.node_count() + matrix.links.pair_count();
        Self { seed, monitor, size, is_hurried: seconds < 5.0 * SECONDS_PER_SIZE * size as f64 }
    }

    /// Independent optima. The first is the one that `Optimizer` finds with the same seed.
    pub(crate) fn optima(&self, matrix: &ModularityMatrix, count: usize) -> Vec<ScoredPartition> {
        let effort = if self.is_hurried { Effort::Quick } else { Effort::Standard };
        let optimum = |index: usize| {
            let seed = if index == 0 { self.seed } else { derive_seed(self.seed, index as u64) };
            maximise(matrix, effort, None, seed, self.monitor)
        };
        (0..count).into_par_iter().with_max_len(1).map(optimum).collect()
    }

    /// A partition that is as good as uniformly random. From singletons, a large graph would take
    /// hundreds of sweeps to get one.
    pub(crate) fn melt(&self, nodes: usize, ladder: usize) -> Partition {
        let mut random = stream(self.seed, 3 * STREAMS + ladder as u64);
        let labels = melt_communities(nodes as f64).ceil() as u32;
        Partition::from_indices((0..nodes).map(|_| random.random_range(0..labels)))
    }

    /// Sets of blocks. Most lie within the communities of some optimum, and the others cross them.
    pub(crate) fn blocks(&self, target: &Target) -> Vec<Blocks> {
        let (matrix, [fewest, most]) = (&target.matrix, BLOCK_SETS);
        let affordable = if self.is_hurried { 0 } else { BLOCKS_SIZE / self.size };
        let blocks = |index: usize| {
            let seed = derive_seed(self.seed, STREAMS + index as u64);
            let guide = match index % 4 {
                _ if index == 0 => target.best.partition.clone(),
                1 => Partition::whole(matrix.node_count()),
                _ => maximise(matrix, Effort::Quick, None, seed, self.monitor).partition,
            };
            let sets = nested_sets(matrix, &guide, &mut stream(seed, 1));
            Blocks::new(&matrix.links, &target.couplings, sets.iter().map(Vec::as_slice))
        };
        (0..affordable.clamp(fewest, knob("POOL", most as f64) as usize)).into_par_iter().with_max_len(1).map(blocks).collect()
    }

    pub(super) fn sites(&self, target: &Target) -> Vec<Site> {
        let finer = if self.is_hurried || self.size > LARGE { &[][..] } else { &FINER };
        let optimum = |(index, &factor): (usize, &f64)| {
            let seed = derive_seed(self.seed, 2 * STREAMS + index as u64);
            let matrix = target.matrix.at_resolution(factor);
            maximise(&matrix, Effort::Quick, None, seed, self.monitor).partition
        };
        let mut partitions = vec![target.best.partition.clone()];
        partitions.par_extend(finer.par_iter().enumerate().map(optimum));
        sites(&target.matrix, &partitions)
    }
}
