//! The partitions that a run has kept, and draws from them at any temperature.

use std::sync::{Arc, OnceLock};

use super::{Frequencies, Snapshots};
use crate::ensemble::estimate::Curves;
use crate::graph::Links;
use crate::modularity::ModularityMatrix;

/// Each temperature draws on a few neighbouring rungs, so it has more to draw than one rung keeps.
const DRAWS_PER_SNAPSHOT: usize = 2;

pub(crate) struct Store {
    pub(super) nodes: usize,
    pub(super) links: Arc<Links>,
    /// The nodes whose place has an effect on Q.
    pub(super) active: Vec<usize>,
    pub(super) ladders: Vec<Kept>,
}

pub(super) struct Kept {
    snapshots: Snapshots,
    scores: Vec<f64>,
    log_multiples: Vec<f64>,
}

impl Store {
    pub(crate) fn new(matrix: &ModularityMatrix, curves: &Curves, ladders: Vec<Snapshots>) -> Self {
        let nodes = matrix.node_count();
        let keep = |snapshots: Snapshots| {
            let scores = snapshots.scores();
            Kept { log_multiples: curves.log_multiples(&scores), scores, snapshots }
        };
        Self {
            nodes,
            links: Arc::clone(&matrix.links),
            active: (0..nodes).filter(|&node| !matrix.is_inert(node)).collect(),
            ladders: ladders.into_iter().map(keep).collect(),
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn snapshots(&self) -> Vec<Snapshots> {
        self.ladders.iter().map(|kept| kept.snapshots.clone()).collect()
    }

    /// Systematic resampling: each ladder's weights are laid end to end, and read at even steps.
    pub(crate) fn draw(&self, curves: &Curves, beta: f64) -> Frequencies<'_> {
        let mut draws = Vec::new();
        for Kept { snapshots, scores, log_multiples } in &self.ladders {
            let weights = curves.sample_weights(beta, scores, log_multiples);
            let count = DRAWS_PER_SNAPSHOT * weights.len() / curves.betas.len();
            let (total, first): (f64, usize) = (weights.iter().sum(), draws.len());
            let mut passed = 0.0;
            for (snapshot, weight) in snapshots.iter().zip(&weights) {
                passed += weight;
                draws.resize(first + (passed / total * count as f64 + 0.5) as usize, snapshot);
            }
        }
        Frequencies { store: self, draws, by_node: OnceLock::new() }
    }
}
