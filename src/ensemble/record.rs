//! What a ladder measures, in memory that does not grow with the run.

use std::ops::{AddAssign, Range};

use super::histogram::{Histogram, Moments};
use super::regrowth::Attempt;
use crate::partition::Partition;

/// Errors are judged from about so many blocks of all ladders together.
const BLOCKS: usize = 16;
/// Attempts whose log odds are beyond this say little about where a core melts.
const TELLING_ODDS: f64 = 10.0;

/// What a ladder has seen since its rungs last changed.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Log {
    pub(super) blocks: Vec<Block>,
    /// For each pair of neighbouring rungs, the exchanges offered and made.
    pub(super) exchanges: Vec<[u64; 2]>,
    pub(super) round_trips: usize,
    /// The lowest and the highest Q of each replica in each stretch of sweeps.
    pub(super) spans: Vec<Range<f64>>,
    /// The passes of replicas over the blocks, and the groups that moved in them.
    pub(super) cluster_passes: u64,
    pub(super) groups_moved: u64,
    /// For each core.
    pub(super) meltings: Vec<Melting>,
    /// How often a partition with the best Q was the best partition, and how often another.
    pub(super) best_visits: [u64; 2],
    /// The last partition on the coldest rung.
    pub(super) coldest: Option<Partition>,
}

/// What one ladder measured in one stretch of time: a histogram for each rung.
pub(super) type Block = Vec<Histogram>;

/// The fewest blocks of each of so many ladders from which errors are judged.
pub(super) fn blocks_per_ladder(ladders: usize) -> usize {
    BLOCKS.div_ceil(ladders).max(2)
}

/// The sum of some blocks.
pub(super) fn pool<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Block {
    let mut pooled = Block::new();
    for block in blocks {
        pooled.resize_with(block.len(), Histogram::default);
        pooled.iter_mut().zip(block).for_each(|(sum, histogram)| *sum += histogram);
    }
    pooled
}

/// The plain averages on each rung, over some blocks.
pub(super) fn moments<'a>(blocks: impl IntoIterator<Item = &'a Block> + Clone) -> Vec<Moments> {
    let rungs = blocks.clone().into_iter().next().map_or(0, Vec::len);
    let on = |rung: usize| Histogram::moments(blocks.clone().into_iter().map(|block| &block[rung]));
    (0..rungs).map(on).collect()
}

/// What the attempts to regrow one core have shown.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Melting {
    pub(super) attempts: f64,
    pub(super) accepted: f64,
    /// From molten states, and from frozen ones.
    pub(super) sides: [Balance; 2],
}

/// Sums over attempts, each weighted by how near it came to even odds.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Balance {
    pub(super) weight: f64,
    /// Of the β at which the two phases would have been equally likely.
    pub(super) beta: f64,
    /// Of the Q between them.
    pub(super) latent: f64,
}

impl Melting {
    pub(super) fn note(&mut self, attempt: Option<Attempt>) {
        self.attempts += 1.0;
        let Some(Attempt { was_frozen, latent, log_odds, beta, accepted }) = attempt else {
            return;
        };
        self.accepted += f64::from(accepted);
        if beta > 0.0 && log_odds.abs() < latent * beta / 2.0 {
            let weight = 1.0 / (1.0 + (log_odds / TELLING_ODDS).powi(2));
            let (beta, latent) = (weight * (beta - log_odds / latent), weight * latent);
            self.sides[usize::from(was_frozen)] += Balance { weight, beta, latent };
        }
    }
}

impl AddAssign for Balance {
    fn add_assign(&mut self, other: Self) {
        self.weight += other.weight;
        self.beta += other.beta;
        self.latent += other.latent;
    }
}

impl AddAssign for Melting {
    fn add_assign(&mut self, other: Self) {
        self.attempts += other.attempts;
        self.accepted += other.accepted;
        self.sides.iter_mut().zip(other.sides).for_each(|(sum, side)| *sum += side);
    }
}
