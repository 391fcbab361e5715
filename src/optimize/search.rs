//! The search: anneal other partitions, and recombine them with the best by their common cores.

use rand::RngExt;
use rayon::prelude::*;

use super::Effort;
use super::budget::Budget;
use super::candidate::Candidate;
use super::coarsen::Coarse;
use super::multilevel::Climber;
use super::schedule::{HEAT, SHORT_CYCLES, size};
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;
use crate::partition::renumber;
use crate::random::stream;

/// The climbers of a search by rounds, whose result must not depend on the threads.
const CLIMBERS: usize = 8;
/// The most times that one graph of cores is annealed.
const MAX_CORE_RUNS: usize = 40;
/// The cores get half the work of annealing the whole graph.
const CORE_WORK: usize = SHORT_CYCLES / 2;

/// The best labels found within the budget. The first round is the standard effort.
pub(super) fn search(
    matrix: &ModularityMatrix,
    start: Option<&Partition>,
    seed: u64,
    budget: &Budget,
) -> Vec<u32> {
    let count = match budget.effort {
        Effort::Time(_) => rayon::current_num_threads(),
        _ => CLIMBERS,
    };
    let climber = |key: usize| Climber::new(matrix, stream(seed, key as u64), budget);
    let mut climbers: Vec<Climber> = (0..count).map(climber).collect();
    let mut found: Vec<Candidate> =
        climbers.par_iter_mut().map(|climber| climber.standard(matrix, start)).collect();
    loop {
        let best = climbers[0].recombine(matrix, &found, CORE_WORK);
        let round = budget.count_round();
        if budget.is_spent() || !budget.is_wanted(0.0) {
            return best.labels;
        }
        // The easy gains come first, so later rounds cool more slowly.
        let cycles = SHORT_CYCLES + 2 * round.isqrt();
        found =
            climbers.par_iter_mut().map(|climber| climber.breed(matrix, &best, cycles)).collect();
    }
}

impl Climber<'_> {
    /// Recombines `best` with a relative or a stranger. The child is no worse than `best`.
    fn breed(&mut self, matrix: &ModularityMatrix, best: &Candidate, cycles: usize) -> Candidate {
        let mate = match self.random.random_range(0..4) {
            0 => Candidate::new(matrix, self.begin(matrix, None)),
            1 => self.stranger(matrix),
            _ => best.clone(),
        };
        let heat = HEAT * self.random.random_range(0.7..2.5);
        let mate = self.anneal(matrix, mate, heat, cycles);
        self.recombine(matrix, &[best.clone(), mate], CORE_WORK)
    }

    /// Improves the best parent by moving cores: connected sets that no parent splits. Their graph
    /// is small, so annealing it is cheap, and it holds every mixture of the parents.
    /// That takes about the `work` of so many cycles on the whole graph.
    pub(super) fn recombine(
        &mut self,
        matrix: &ModularityMatrix,
        parents: &[Candidate],
        work: usize,
    ) -> Candidate {
        let better = |best, other| if Candidate::beats(other, best) { other } else { best };
        let mut child = parents.iter().fold(&parents[0], better).clone();
        if parents.len() == 1 || self.budget.is_spent() || !self.budget.is_wanted(0.0) {
            return child;
        }
        let agree = |i: usize, j: usize| parents.iter().all(|p| p.labels[i] == p.labels[j]);
        let mut cores = matrix.links.components(agree);
        let count = renumber(&mut cores);
        let coarse = Coarse::new(matrix, cores, count, &mut self.mover.tally);

        renumber(&mut child.labels);
        let mut mixture = Candidate { labels: coarse.lift(&child.labels), ..child };
        mixture = self.anneal(&coarse.matrix, mixture, 0.0, 2);
        let runs =
            (work * size(matrix) / (SHORT_CYCLES * size(&coarse.matrix))).clamp(1, MAX_CORE_RUNS);
        for _ in 0..runs {
            self.anneal(&coarse.matrix, mixture.clone(), HEAT, SHORT_CYCLES)
                .challenge(&mut mixture);
        }
        if !mixture.beats(&child) {
            return child;
        }
        coarse.lower(&mixture.labels, &mut child.labels);
        self.anneal(matrix, Candidate { value: mixture.value, ..child }, 0.0, 1)
    }
}
