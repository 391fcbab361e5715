//! A partition under improvement, with a value to compare it by.

use super::choice::TIE;
use crate::modularity::{Assignment, ModularityMatrix};

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) labels: Vec<u32>,
    /// The affinity that it has above all nodes being alone. Unlike Q, this has no constant terms
    /// to drown small differences.
    pub(super) value: f64,
    /// The weight of all links, without their signs: the scale of all values.
    pub(super) ceiling: f64,
}

impl Candidate {
    pub(super) fn new(matrix: &ModularityMatrix, labels: Vec<u32>) -> Self {
        let assignment = Assignment::new(matrix, labels.iter().copied());
        let (mut value, mut strength) = (0.0, 0.0);
        for (node, &home) in labels.iter().enumerate() {
            let mut inside = 0.0;
            matrix.links.row(node).for_each(|(neighbour, weight)| {
                inside += weight * f64::from(labels[neighbour] == home);
                strength += weight.abs();
            });
            value += matrix.null.pull(node).affinity_at_home(inside, assignment.volume(home)) / 2.0;
        }
        Self { labels, value, ceiling: strength / 2.0 }
    }

    pub(super) fn beats(&self, other: &Self) -> bool {
        self.value > other.value + TIE * self.ceiling
    }

    /// Takes the place of `best` if it beats it.
    pub(super) fn challenge(self, best: &mut Self) {
        if self.beats(best) {
            *best = self;
        }
    }
}
