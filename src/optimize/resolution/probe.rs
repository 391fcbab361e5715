//! The best partition at one resolution of a scan, with the help of those that lead nearby.

use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::budget::Budget;
use crate::optimize::candidate::Candidate;
use crate::optimize::multilevel::Climber;
use crate::optimize::schedule::{HEAT, size};
use crate::optimize::{Effort, exact, maximise};
use crate::partition::Partition;
use crate::random::stream;

/// Fresh starts may visit this many nodes and links, times the share of the links' weight that the
/// best partition falls short of. The larger that is, the more unlike the good partitions are.
const SPARE_WORK: f64 = 70_000.0;
const MOST_STRANGERS: usize = 16;

/// Recombines the `leaders` with each other, and with as many fresh partitions as are cheap.
/// If there are no leaders, or `effort` is a search, a run at that effort is among them.
pub(super) fn probe(
    matrix: &ModularityMatrix,
    effort: Effort,
    leaders: &[&Partition],
    seed: u64,
    monitor: &Monitor,
) -> Partition {
    let optimum = || maximise(matrix, effort, None, seed, monitor).partition;
    if leaders.is_empty() || exact::is_feasible(matrix) {
        return optimum();
    }
    let candidate = |it: &Partition| Candidate::new(matrix, it.indices().collect());
    let mut parents: Vec<Candidate> = leaders.iter().copied().map(candidate).collect();
    let shortfall = (1.0 - parents[0].value / parents[0].ceiling).min(1.0);
    let strangers = match effort {
        Effort::Quick => 0,
        _ => ((SPARE_WORK * shortfall) as usize / size(matrix)).min(MOST_STRANGERS),
    };
    if strangers == MOST_STRANGERS || matches!(effort, Effort::Rounds(_) | Effort::Time(_)) {
        parents.push(candidate(&optimum()));
    }

    let report = |spent: f64| monitor.proceed("optimising", spent);
    let budget = Budget::new(Effort::Standard, &report);
    let mut climber = Climber::new(matrix, stream(seed, u64::MAX), &budget);
    let stranger = |_| {
        let start = climber.stranger(matrix);
        climber.anneal(matrix, start, HEAT, 2)
    };
    parents.extend((0..strangers).map(stranger).reduce(|a, b| if b.beats(&a) { b } else { a }));
    let child = climber.recombine(matrix, &parents, 1 + strangers);
    matrix.connected_parts(&Partition::from_indices(child.labels))
}
