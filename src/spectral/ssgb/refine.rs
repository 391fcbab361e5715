//! Improves a split by moving nodes between its two sides.
//!
//! Newman's version of the Kernighan–Lin method moves every node once, best first, and keeps the
//! best state on the way. That is quadratic, so here only the most promising nodes take part, and
//! greedy sweeps see to the rest. On a small part, the two are the same.

use crate::modularity::{Assignment, ModularityMatrix, Tally};

/// The most nodes that take part in one pass.
const PASS_NODES: usize = 256;
/// Both kinds of step raise Q, so this only guards against a long creep of tiny gains.
const MAX_ROUNDS: usize = 200;
/// A gain below this share of its own terms is rounding noise.
const NEGLIGIBLE_GAIN: f64 = 1e-10;

/// The improved sides, labelled 0 and 1 like the given ones. `proceed` can end the work early.
pub(super) fn refine(
    matrix: &ModularityMatrix,
    sides: Vec<u32>,
    proceed: impl Fn() -> bool,
) -> Vec<u32> {
    let mut split = TwoSides::new(matrix, sides);
    let is_large = matrix.node_count() > PASS_NODES;
    for _ in 0..MAX_ROUNDS {
        if !(proceed() && (is_large && split.sweep() || split.pass())) {
            break;
        }
    }
    split.assignment.labels().to_vec()
}

struct TwoSides<'m> {
    matrix: &'m ModularityMatrix,
    assignment: Assignment,
    /// Each node's weight to either side.
    links: Vec<[f64; 2]>,
}

impl<'m> TwoSides<'m> {
    fn new(matrix: &'m ModularityMatrix, sides: Vec<u32>) -> Self {
        let mut tally = Tally::new(2);
        let links = (0..sides.len()).map(|node| {
            tally.clear();
            matrix.links.row(node).for_each(|(j, weight)| tally.add(sides[j], weight));
            [tally.weight(0), tally.weight(1)]
        });
        Self { matrix, links: links.collect(), assignment: Assignment::new(matrix, sides) }
    }

    /// The change in affinity if the node changes sides, less what rounding could account for.
    #[inline]
    fn gain(&self, node: usize) -> f64 {
        let own = self.assignment.labels()[node];
        let [home, away] = [own, 1 - own].map(|side| self.links[node][side as usize & 1]);
        let (pull, volume) = (self.matrix.null.pull(node), self.assignment.volume(own));
        let staying = pull.affinity_at_home(home, volume);
        let leaving = pull.affinity(away, self.assignment.volume(1 - own));
        leaving - staying - NEGLIGIBLE_GAIN * (home.abs() + away.abs() + pull.bound(volume))
    }

    fn flip(&mut self, node: usize) {
        let from = self.assignment.labels()[node];
        self.assignment.relocate(self.matrix, node, 1 - from);
        self.matrix.links.row(node).for_each(|(j, weight)| {
            self.links[j][from as usize] -= weight;
            self.links[j][1 - from as usize] += weight;
        });
    }

    /// Moves each node that gains from it, and returns whether any did.
    fn sweep(&mut self) -> bool {
        let mut has_moved = false;
        for node in 0..self.links.len() {
            if self.gain(node) > 0.0 {
                self.flip(node);
                has_moved = true;
            }
        }
        has_moved
    }

    /// One Kernighan–Lin pass. Returns whether it raised Q.
    fn pass(&mut self) -> bool {
        let mut waiting = self.most_promising();
        let mut moved = Vec::with_capacity(waiting.len());
        let (mut total, mut best_total, mut best_count) = (0.0, 0.0, 0);
        while !waiting.is_empty() {
            let gains = waiting.iter().map(|&node| self.gain(node)).enumerate();
            let better = |best: (usize, f64), next: (usize, f64)| match next.1 > best.1 {
                true => next,
                false => best,
            };
            let (place, gain) = gains.fold((0, f64::NEG_INFINITY), better);
            let node = waiting.remove(place);
            self.flip(node);
            moved.push(node);
            total += gain;
            if total > best_total {
                (best_total, best_count) = (total, moved.len());
            }
        }
        moved[best_count..].iter().for_each(|&node| self.flip(node));
        best_count > 0
    }

    fn most_promising(&self) -> Vec<usize> {
        let mut nodes: Vec<usize> = (0..self.links.len()).collect();
        if nodes.len() > PASS_NODES {
            let gains: Vec<f64> = nodes.iter().map(|&node| self.gain(node)).collect();
            let by_gain = |a: &usize, b: &usize| gains[*b].total_cmp(&gains[*a]).then(a.cmp(b));
            nodes.select_nth_unstable_by(PASS_NODES, by_gain);
            nodes.truncate(PASS_NODES);
            nodes.sort_unstable();
        }
        nodes
    }
}
