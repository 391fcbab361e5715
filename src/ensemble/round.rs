//! The sweeps that all ladders make under one plan, in blocks that grow as the round goes on.

use super::frequency::Snapshots;
use super::ladder::Ladder;
use super::math::scatter;
use super::plan::Plan;
use super::record::{Log, blocks_per_ladder, moments, pool};

/// Snapshots that are fewer sweeps apart than this would add more cost than knowledge.
const SNAPSHOT_INTERVAL: usize = 4;

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Round {
    pub(super) plan: Plan,
    /// The sweeps of the next block.
    block_length: usize,
    /// The sweeps of each block that is kept.
    lengths: Vec<usize>,
    /// The measured sweeps before those blocks, which were dropped as a burn-in.
    dropped: usize,
    /// The least number of blocks of each ladder.
    least_blocks: usize,
    /// Partitions are kept after every so many sweeps, as long as there are at most so many moments.
    stride: usize,
    most_moments: usize,
}

/// What a round has measured so far.
pub(super) struct Measurements<'a> {
    pub(super) plan: &'a Plan,
    pub(super) sweeps: usize,
    pub(super) logs: Vec<&'a Log>,
    pub(super) snapshots: Vec<&'a Snapshots>,
}

impl Round {
    /// A round that is ready to be judged after about so many `sweeps`, and may go on for all that
    /// are `left`.
    pub(super) fn new(
        plan: Plan,
        [sweeps, left]: [usize; 2],
        ladders: usize,
        most_moments: usize,
    ) -> Self {
        let least_blocks = blocks_per_ladder(ladders);
        let block_length = sweeps.div_ceil(least_blocks).min(left / least_blocks).max(1);
        // Doubling should lead to the stride that keeps as many moments as there is room for.
        let mut stride = left.div_ceil(most_moments.max(1)).max(SNAPSHOT_INTERVAL);
        while stride >= 2 * SNAPSHOT_INTERVAL {
            stride = stride.div_ceil(2);
        }
        Self {
            plan,
            block_length,
            lengths: Vec::new(),
            dropped: 0,
            least_blocks,
            stride,
            most_moments,
        }
    }

    /// The sweeps in the blocks that are kept.
    pub(super) fn sweeps(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// Whether it has enough blocks to be judged, and has grown by a fair share since it last had.
    pub(super) fn is_ready(&self) -> bool {
        let extra = self.lengths.len().checked_sub(self.least_blocks);
        extra.is_some_and(|extra| extra.is_multiple_of(self.least_blocks / 2))
    }

    /// Makes room for another block, and returns its sweeps, of which so many are `left`.
    pub(super) fn open_block(&mut self, ladders: &mut [Ladder], left: usize) -> usize {
        if self.lengths.len() >= 2 * self.least_blocks {
            // Fewer samples agree better only if the oldest remember where the ladders started.
            let oldest = self.least_blocks / 2;
            if disagreement(ladders, oldest) < 0.9 * disagreement(ladders, 0) {
                self.drop_oldest(ladders, oldest);
            }
            self.merge_blocks(ladders);
        }
        // A short remainder joins the block before it.
        if left < self.block_length + self.block_length / 2 { left } else { self.block_length }
    }

    /// Makes room for the partitions of a block of so many sweeps.
    pub(super) fn thin_snapshots(&mut self, ladders: &mut [Ladder], sweeps: usize) {
        let (start, now) = (self.dropped, self.dropped + self.sweeps());
        while (now + sweeps).div_ceil(self.stride) - start.div_ceil(self.stride)
            > self.most_moments.max(2)
        {
            let first = start.div_ceil(self.stride);
            ladders
                .iter_mut()
                .for_each(|ladder| ladder.snapshots.retain(|at| (first + at) % 2 == 0));
            self.stride *= 2;
        }
    }

    /// After which sweeps of the next block partitions are kept.
    pub(super) fn keeps(&self) -> impl Fn(usize) -> bool + Sync {
        let now = self.dropped + self.sweeps();
        move |sweep| self.most_moments > 0 && (now + sweep).is_multiple_of(self.stride)
    }

    /// Notes that each ladder has logged a further block.
    pub(super) fn extend(&mut self, sweeps: usize) {
        self.lengths.push(sweeps);
    }

    /// Leaves out so many blocks, unless the only partitions that are kept come from them.
    fn drop_oldest(&mut self, ladders: &mut [Ladder], blocks: usize) {
        let dropped = self.dropped + self.lengths[..blocks].iter().sum::<usize>();
        let moments = dropped.div_ceil(self.stride) - self.dropped.div_ceil(self.stride);
        if self.most_moments > 0 && moments >= ladders[0].snapshots.moments() {
            return;
        }
        self.dropped = dropped;
        self.lengths.drain(..blocks);
        for ladder in ladders {
            ladder.log.blocks.drain(..blocks);
            ladder.snapshots.retain(|at| at >= moments);
        }
    }

    fn merge_blocks(&mut self, ladders: &mut [Ladder]) {
        for ladder in ladders {
            ladder.log.blocks = ladder.log.blocks.chunks(2).map(pool).collect();
        }
        self.lengths = self.lengths.chunks(2).map(|pair| pair.iter().sum()).collect();
        self.block_length *= 2;
    }

    pub(super) fn measurements<'a>(&'a self, ladders: &'a [Ladder]) -> Measurements<'a> {
        Measurements {
            plan: &self.plan,
            sweeps: self.sweeps(),
            logs: ladders.iter().map(|ladder| &ladder.log).collect(),
            snapshots: ladders.iter().map(|ladder| &ladder.snapshots).collect(),
        }
    }
}

/// The scatter of the ladders' ⟨Q⟩ over all rungs, if so many of the oldest blocks are left out.
fn disagreement(ladders: &[Ladder], left_out: usize) -> f64 {
    let means: Vec<_> = ladders.iter().map(|own| moments(&own.log.blocks[left_out..])).collect();
    let on = |rung: usize| scatter(&means.iter().map(|own| own[rung].mean).collect::<Vec<f64>>());
    (0..means[0].len()).map(on).sum()
}
