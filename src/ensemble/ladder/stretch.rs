//! A row of sweeps that a ladder makes on its own. It can pause between any two.

use std::mem::take;
use std::ops::Range;

use super::Ladder;
use crate::ensemble::frequency::Snapshots;
use crate::ensemble::plan::Plan;
use crate::ensemble::record::{Block, Log};
use crate::ensemble::target::Target;
use crate::partition::Partition;

/// What the sweeps so far have measured.
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stretch {
    sweeps: usize,
    pub(super) block: Block,
    /// The lowest and the highest Q of each replica.
    spans: Vec<Range<f64>>,
    pub(super) snapshots: Snapshots,
    /// A partition above the target's best, with its running score.
    pub(super) discovery: Option<(f64, Partition)>,
}

/// What a ladder's owner tells all ranks at the end of a stretch.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Dispatch {
    stretch: Stretch,
    /// Without the blocks, which they have.
    log: Log,
}

impl Ladder {
    /// The sweeps that it has made of the current stretch.
    pub(crate) fn progress(&self) -> usize {
        self.stretch.sweeps
    }

    /// Goes on until the stretch has so many `sweeps`, or until `proceed` says to pause after the
    /// count that it is given. Partitions are kept after those whose number `keeps` accepts.
    pub(crate) fn advance(
        &mut self,
        target: &Target,
        plan: &Plan,
        sweeps: usize,
        keeps: impl Fn(usize) -> bool,
        proceed: impl Fn(usize) -> bool,
    ) {
        self.stretch.block.resize_with(plan.rungs.len(), Default::default);
        self.stretch.spans.resize(plan.rungs.len(), f64::MAX..f64::MIN);
        while self.stretch.sweeps < sweeps {
            self.sweep(target, plan);
            self.record(target, plan);
            let scores = self.crews.iter().flat_map(|crew| crew.pack.scores);
            for (span, score) in self.stretch.spans.iter_mut().zip(scores) {
                *span = span.start.min(score)..span.end.max(score);
            }
            if keeps(self.stretch.sweeps) {
                self.take_snapshots(target, plan);
            }
            self.stretch.sweeps += 1;
            if !proceed(self.stretch.sweeps) {
                return;
            }
        }
    }

    /// Ends a stretch that is complete.
    pub(crate) fn dispatch(&mut self) -> Dispatch {
        self.log.coldest = Some(self.partition(self.stretch.block.len() - 1));
        let blocks = take(&mut self.log.blocks);
        let log = std::mem::replace(&mut self.log, Log { blocks, ..Log::default() });
        Dispatch { stretch: take(&mut self.stretch), log }
    }

    /// Takes in the end of a stretch, which adds a block if it `counts`. Returns any discovery.
    pub(crate) fn receive(&mut self, dispatch: Dispatch, counts: bool) -> Option<Partition> {
        let Dispatch { stretch, log } = dispatch;
        self.log = Log { blocks: take(&mut self.log.blocks), ..log };
        if counts {
            self.log.blocks.push(stretch.block);
            self.log.spans.extend(stretch.spans);
            self.snapshots.append(stretch.snapshots);
        }
        stretch.discovery.map(|found| found.1)
    }
}
