//! Sequences of cycles: the quick effort, the standard one, and annealing.

use super::candidate::Candidate;
use super::multilevel::{Climber, Cycle};
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

/// The heat from which annealing usually starts. Half or twice as much does almost as well.
pub(super) const HEAT: f64 = 0.33;
/// The length of one annealing where several are made.
pub(super) const SHORT_CYCLES: usize = 8;
/// The longest annealing of the standard effort.
const LONG_CYCLES: usize = 24;
/// Visits to this many nodes and links take a few milliseconds, which any graph is worth.
const SPARE_WORK: usize = 120_000;
const MAX_SPARE_CYCLES: usize = 160;
/// From this many nodes, the communities are plain if a second greedy cycle gains no more than this
/// share of the links' weight.
const TELLING_NODES: usize = 1000;
const NEGLIGIBLE_SHARE: f64 = 3e-5;
/// Communities whose value is below this share of the links' weight are weak. Greedy cycles soon
/// stall on those, far from the optimum.
const WEAK_SHARE: f64 = 0.2;

impl Climber<'_> {
    /// Two greedy cycles.
    pub(super) fn quick(
        &mut self,
        matrix: &ModularityMatrix,
        start: Option<&Partition>,
    ) -> Vec<u32> {
        self.expect_cycles(2);
        let mut labels = self.begin(matrix, start);
        self.cycle(matrix, &mut labels, Cycle::Greedy);
        labels
    }

    /// Two greedy cycles, and annealing for as long as the graph deserves.
    pub(super) fn standard(
        &mut self,
        matrix: &ModularityMatrix,
        start: Option<&Partition>,
    ) -> Candidate {
        self.expect_cycles(LONG_CYCLES);
        let mut labels = self.begin(matrix, None);
        let missed = self.cycle(matrix, &mut labels, Cycle::Greedy);
        let mut best = Candidate::new(matrix, labels);
        let (runs, cycles) = plan(matrix, &best, missed);
        if start.is_some() {
            // A poor start can trap the greedy cycles, so it competes with the fresh partition.
            let resumed = Candidate::new(matrix, self.begin(matrix, start));
            std::mem::replace(&mut best, resumed).challenge(&mut best);
        }
        self.expect_cycles(runs * cycles);
        for _ in 0..runs {
            self.anneal(matrix, best.clone(), HEAT, cycles).challenge(&mut best);
        }
        best
    }

    /// A partition from a careless start, which may have what careful ones never find.
    pub(super) fn stranger(&mut self, matrix: &ModularityMatrix) -> Candidate {
        let mut labels: Vec<u32> = (0..matrix.node_count() as u32).collect();
        self.cycle(matrix, &mut labels, Cycle::Careless);
        Candidate::new(matrix, labels)
    }

    /// The labels after a first cycle.
    pub(super) fn begin(
        &mut self,
        matrix: &ModularityMatrix,
        start: Option<&Partition>,
    ) -> Vec<u32> {
        let (mut labels, cycle): (Vec<u32>, _) = match start {
            Some(start) => (matrix.connected_parts(start).indices().collect(), Cycle::Resumed),
            None => ((0..matrix.node_count() as u32).collect(), Cycle::Fresh),
        };
        self.cycle(matrix, &mut labels, cycle);
        labels
    }

    /// Cools from `heat`, which is zero in the last cycle. The result may be worse than the start.
    pub(super) fn anneal(
        &mut self,
        matrix: &ModularityMatrix,
        mut candidate: Candidate,
        heat: f64,
        cycles: usize,
    ) -> Candidate {
        for left in (0..cycles).rev() {
            let cycle = Cycle::Heated(heat * left as f64 / cycles as f64);
            candidate.value += self.cycle(matrix, &mut candidate.labels, cycle);
        }
        candidate
    }
}

/// How often to anneal, and for how many cycles, after a second greedy cycle that gained `missed`
/// and gave `found`. The more links that gain stands for, the more there is still to find.
fn plan(matrix: &ModularityMatrix, found: &Candidate, missed: f64) -> (usize, usize) {
    let links_missed = missed / found.ceiling * size(matrix) as f64;
    // That is 2 cycles for 10 links, 6 for 100, and 14 for 1000.
    let mut needed = (1.6 * links_missed.max(1.0).log10().powi(2)).round() as usize;
    if found.value > 0.0 && found.value < WEAK_SHARE * found.ceiling {
        needed = needed.max(SHORT_CYCLES);
    } else if missed <= NEGLIGIBLE_SHARE * found.ceiling && matrix.node_count() >= TELLING_NODES {
        return (0, 0);
    }
    let spare = (SPARE_WORK / size(matrix)).min(MAX_SPARE_CYCLES);
    let runs = (spare / SHORT_CYCLES).max(1);
    (runs, needed.clamp(spare / runs, LONG_CYCLES))
}

/// What the cost of a cycle is proportional to.
pub(super) fn size(matrix: &ModularityMatrix) -> usize {
    matrix.node_count() + matrix.links.pair_count()
}
