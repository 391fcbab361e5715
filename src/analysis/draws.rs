//! Partitions of the active nodes, drawn from the ensemble at one temperature.

use rayon::prelude::*;

use super::node_map::NodeMap;
use crate::ensemble::{Ensemble, Frequencies};
use crate::error::Result;

/// Enough to know a frequency to about 0.015.
const MOST_DRAWS: usize = 1024;

/// How many draws a task can afford: some at any size, and as many more as have so many labels.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) draws: usize,
    pub(super) labels: usize,
}

impl Allowance {
    /// For the consensus, the memberships and the hierarchy, which hold all their draws at once.
    pub(super) const HELD: Self = Self { draws: 96, labels: 1 << 19 };

    pub(super) fn count(self, map: &NodeMap) -> usize {
        (self.draws + self.labels / map.cost()).min(MOST_DRAWS)
    }
}

/// One partition of the active nodes.
pub(super) struct Draw {
    pub(super) labels: Vec<u32>,
    /// The number of nodes with each label.
    pub(super) sizes: Vec<u32>,
    /// How often in a row it was drawn.
    pub(super) repeats: usize,
}

/// The draws that have been picked at one temperature, equally many from each ladder. They are read
/// one at a time, so they take no memory.
pub(super) struct Picks<'a> {
    frequencies: Frequencies<'a>,
    map: &'a NodeMap,
    numbers: Vec<usize>,
    ladders: usize,
}

impl<'a> Picks<'a> {
    /// Up to about `most`, and at least one from each ladder.
    pub(super) fn new(
        ensemble: &'a Ensemble,
        map: &'a NodeMap,
        temperature: f64,
        most: usize,
    ) -> Result<Self> {
        let (frequencies, ladders) =
            (ensemble.frequencies(temperature)?, ensemble.diagnostics.ladders);
        let each = (most.min(frequencies.partitions().len()) / ladders).max(1);
        let numbers = frequencies.thinned(each * ladders).collect();
        Ok(Self { frequencies, map, numbers, ladders })
    }

    pub(super) fn count(&self) -> usize {
        self.numbers.len()
    }

    /// The numbers of each ladder's draws.
    pub(super) fn ladders(&self) -> impl IndexedParallelIterator<Item = &[usize]> {
        self.numbers.par_chunks(self.count() / self.ladders)
    }

    pub(super) fn read(&self, number: usize) -> Draw {
        let partition = self.map.read_sample(&self.frequencies.labels(number));
        let sizes = partition.sizes().into_iter().map(|size| size as u32).collect();
        Draw { labels: partition.indices().collect(), sizes, repeats: 1 }
    }

    /// Reads them all.
    pub(super) fn hold(&self) -> Draws {
        let read_ladder = |numbers: &[usize]| {
            let mut draws: Vec<Draw> = numbers.par_iter().map(|&it| self.read(it)).collect();
            draws.dedup_by(|later, kept| {
                let is_repeat = later.labels == kept.labels;
                kept.repeats += usize::from(is_repeat);
                is_repeat
            });
            draws
        };
        let ladders: Vec<Vec<Draw>> = self.ladders().map(read_ladder).collect();
        let lengths = ladders.iter().map(Vec::len).collect();
        Draws { all: ladders.into_iter().flatten().collect(), lengths, count: self.count() }
    }
}

/// Draws that are held in memory, ladder by ladder.
pub(super) struct Draws {
    pub(super) all: Vec<Draw>,
    /// How many of them each ladder has.
    pub(super) lengths: Vec<usize>,
    /// Their number with the repeats, of which each ladder has an equal share.
    pub(super) count: usize,
}

/// The number of pairs among so many nodes.
pub(super) fn pairs(nodes: usize) -> f64 {
    (nodes * nodes.saturating_sub(1) / 2) as f64
}
