//! One cycle of moves, from single nodes up to whole communities and back down.

use super::budget::Budget;
use super::coarsen::{Coarse, clusters_within};
use super::moves::{Climate, Mover};
use super::order::{hubs_last, shuffled};
use crate::modularity::ModularityMatrix;
use crate::partition::renumber;
use crate::random::Random;

/// Levels shrink geometrically. This only bounds the recursion on a contrived graph.
const MAX_LEVELS: usize = 64;
/// The resolutions of a fresh cycle's first levels. They put off merges until more is known.
const FRESH_RESOLUTIONS: [f64; 2] = [4.0, 2.0];

/// The kinds of cycle. All but the first three count on the last cycle to have settled single nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cycle {
    /// Builds communities where every node is alone. Its gain means nothing.
    Fresh,
    /// Builds them in random order, and puts off no merge. It is worse on average, but reaches
    /// optima that [`Fresh`](Self::Fresh) never does, such as the halves of a dense community.
    Careless,
    /// Raises the Q of a user's partition.
    Resumed,
    /// Raises Q further.
    Greedy,
    /// Accepts losses at this [heat](Climate::heat). A budget that runs out cuts it short.
    Heated(f64),
}

impl Cycle {
    /// How to move the nodes of a level before it is coarsened, if at all.
    fn ascent(self, level: usize) -> Option<Climate> {
        match (self, level) {
            (Self::Fresh, _) => {
                let resolution = FRESH_RESOLUTIONS.get(level).copied().unwrap_or(1.0);
                Some(Climate { resolution, ..Climate::GREEDY })
            }
            (Self::Greedy | Self::Heated(_), 0) => None,
            (Self::Heated(heat), _) => Some(Climate { heat, ..Climate::GREEDY }),
            _ => Some(Climate::GREEDY),
        }
    }

    /// How to move the nodes of a level afterwards. Each level is heated once in a cycle.
    fn descent(self, level: usize) -> Climate {
        match (self, level) {
            (Self::Heated(heat), 0) => Climate { heat, ..Climate::GREEDY },
            _ => Climate::GREEDY,
        }
    }
}

/// The memory and the random numbers of one thread's work.
pub(super) struct Climber<'a> {
    pub(super) mover: Mover,
    pub(super) random: Random,
    pub(super) budget: &'a Budget<'a>,
    /// The share of the work that is done, and what each cycle adds, for progress reports.
    done: f64,
    step: f64,
}

impl<'a> Climber<'a> {
    /// A climber for `matrix`, and for any that is coarsened from it.
    pub(super) fn new(matrix: &ModularityMatrix, random: Random, budget: &'a Budget<'a>) -> Self {
        Self { mover: Mover::new(matrix), random, budget, done: 0.0, step: 0.0 }
    }

    /// Spreads the progress that is left over this many cycles.
    pub(super) fn expect_cycles(&mut self, cycles: usize) {
        self.step = (1.0 - self.done) / cycles.max(1) as f64;
    }

    /// Moves ever larger clusters, then ever smaller ones, and at last single nodes.
    /// Returns the affinity gained.
    pub(super) fn cycle(
        &mut self,
        matrix: &ModularityMatrix,
        labels: &mut [u32],
        cycle: Cycle,
    ) -> f64 {
        let gain = self.climb(matrix, labels, cycle, 0);
        self.done += self.step;
        gain
    }

    fn climb(
        &mut self,
        matrix: &ModularityMatrix,
        labels: &mut [u32],
        cycle: Cycle,
        level: usize,
    ) -> f64 {
        let is_heated = matches!(cycle, Cycle::Heated(_));
        let is_late = is_heated && self.budget.is_spent();
        if level == MAX_LEVELS || is_late || !self.budget.is_wanted(self.done) {
            return 0.0;
        }
        // Annealing needs clusters that differ from cycle to cycle more than it needs good ones.
        let is_random = is_heated || cycle == Cycle::Careless;
        let order = (if is_random { shuffled } else { hubs_last })(matrix, &mut self.random);
        let mut gain = 0.0;
        if let Some(climate) = cycle.ascent(level) {
            gain += self.mover.settle(matrix, labels, &order, climate, &mut self.random);
        }
        // Fresh communities of single nodes are small enough to be clusters themselves.
        let keep_whole = cycle == Cycle::Fresh && level == 0;
        match self.coarsen(matrix, labels, &order, keep_whole) {
            Some(coarse) => {
                let mut coarse_labels = coarse.lift(labels);
                gain += self.climb(&coarse.matrix, &mut coarse_labels, cycle, level + 1);
                coarse.lower(&coarse_labels, labels);
            }
            None if cycle == Cycle::Fresh && level < FRESH_RESOLUTIONS.len() => {
                return self.climb(matrix, labels, cycle, level + 1);
            }
            None => return gain,
        }
        gain + self.mover.settle(matrix, labels, &order, cycle.descent(level), &mut self.random)
    }

    /// The next level, unless every node is alone.
    fn coarsen(
        &mut self,
        matrix: &ModularityMatrix,
        labels: &mut [u32],
        order: &[u32],
        keep_whole: bool,
    ) -> Option<Coarse> {
        let tally = &mut self.mover.tally;
        let (nodes, communities) = (labels.len(), renumber(labels));
        if communities == nodes {
            return None;
        }
        if !keep_whole {
            let mut clusters = clusters_within(matrix, labels, order, tally);
            let count = renumber(&mut clusters);
            // A level is worth its cost if it goes a quarter of the way to the communities.
            if 4 * (nodes - count) >= nodes - communities {
                return Some(Coarse::new(matrix, clusters, count, tally));
            }
        }
        Some(Coarse::new(matrix, labels.to_vec(), communities, tally))
    }
}
