//! The partition with the highest modularity, for any variant. See [`Optimizer`], and [`Scan`] for
//! a range of resolutions.

mod active;
mod budget;
mod candidate;
mod choice;
mod coarsen;
mod exact;
mod moves;
mod multilevel;
mod optimizer;
mod order;
mod resolution;
mod schedule;
mod search;
mod start;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};
use crate::random::stream;
pub(crate) use active::maximise_active;
use budget::Budget;
pub(crate) use coarsen::Coarse;
use multilevel::Climber;
pub use optimizer::{Optimizer, Optimum, Stop};
pub(crate) use resolution::{Family, favouring};
pub use resolution::{GammaRange, Profile, Scan, Step};

/// How hard the [`Optimizer`] tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Effort {
    /// Two greedy cycles of moves, from single nodes up to whole communities. Uses one thread.
    Quick,
    /// [`Quick`](Self::Quick), and then annealing, for longer where the greedy cycles found the
    /// graph hard. Small graphs get a few milliseconds more. Uses one thread.
    #[default]
    Standard,
    /// Searches for this many rounds. Each anneals eight partitions, on up to eight threads, and
    /// recombines them with the best so far. The result is the same at any thread count.
    Rounds(usize),
    /// Searches on all threads for this long, so the result depends on the machine.
    /// However short the time, the work of [`Quick`](Self::Quick) is finished.
    Time(Duration),
}

impl Effort {
    fn check(self) -> Result<()> {
        match self {
            Self::Rounds(0) => Err(Error::parameter("the number of rounds", 0.0, "at least 1")),
            Self::Time(Duration::ZERO) => {
                Err(Error::parameter("the time to search", 0.0, "positive"))
            }
            _ => Ok(()),
        }
    }
}

/// The best partition that `effort` finds. Its communities are connected, and it is no worse than
/// `start`, which must fit the matrix.
pub(crate) fn maximise(
    matrix: &ModularityMatrix,
    effort: Effort,
    start: Option<&Partition>,
    seed: u64,
    monitor: &Monitor,
) -> ScoredPartition {
    let report = |spent: f64| monitor.proceed("optimising", spent);
    let budget = Budget::new(effort, &report);
    let climber = || Climber::new(matrix, stream(seed, 0), &budget);
    let labels = match effort {
        _ if exact::is_feasible(matrix) => exact::solve(matrix, start),
        Effort::Quick => climber().quick(matrix, start),
        Effort::Standard => climber().standard(matrix, start).labels,
        Effort::Rounds(_) | Effort::Time(_) => search::search(matrix, start, seed, &budget),
    };
    matrix.scored(matrix.connected_parts(&Partition::from_indices(labels)))
}
