//! Guesses at the Fiedler vector from one half of the draws.
//!
//! The sample's own Fiedler vector is the best guess only if there are many draws. With few, it
//! dwells on the nodes that chance has kept apart, and a smoother vector comes closer.

use super::Store;
use super::descent::{Descent, noise};
use super::laplacian::Laplacian;
use super::snapshots::Snapshot;
use crate::random::Random;

pub(super) const CANDIDATES: usize = SMOOTH.len() + 3;
/// How often directions are averaged over the links, and how many are taken, for each candidate.
const SMOOTH: [(usize, usize); 2] = [(16, 3), (4, 4)];
/// What a node keeps of its own value in such an average. It damps the modes of a bipartite graph.
const KEPT: f64 = 0.3;
/// When a free search ends. Noise is almost always larger than what is left to gain.
const TOLERANCE: f64 = 2e-4;
const MOST_STEPS: usize = 20;
/// A search from one node needs only to take in its companions.
const LOCAL_STEPS: usize = 3;

pub(super) struct Candidates {
    /// The entries of each active node. Each vector sums to 0, and has unit length.
    pub(super) vectors: Vec<[f64; CANDIDATES]>,
    /// Their Rayleigh quotients in the draws that chose them.
    pub(super) quotients: Vec<f64>,
    /// About how much lower the free search would get with more steps.
    pub(super) unfinished: f64,
}

impl Candidates {
    /// They are worthless once `proceed` has said to stop.
    pub(super) fn new(
        store: &Store,
        draws: &[&Snapshot],
        random: &mut Random,
        proceed: &impl Fn() -> bool,
    ) -> Self {
        let (laplacian, nodes) = (Laplacian::new(draws, &store.active), store.active.len());
        let vectors = vec![[0.0; CANDIDATES]; nodes];
        let mut found = Self { vectors, quotients: Vec::new(), unfinished: 0.0 };

        // F varies slowly along the graph's links, and its noise does not.
        let start = smoothed(store, &noise(nodes, random), SMOOTH[0].0, proceed);
        let mut descent = Descent::new(&laplacian, start);
        for (averages, steps) in SMOOTH {
            for _ in (0..steps).take_while(|_| proceed()) {
                descent.step(smoothed(store, &descent.gradient(), averages, proceed));
            }
            found.keep(&descent);
        }

        // Large blocks can be plain in F and faint in the graph. From them, the search is free.
        descent = Descent::from_blocks(&laplacian, random, proceed);
        found.keep(&descent);
        found.unfinished = descent.converge(TOLERANCE, MOST_STEPS, proceed);
        found.keep(&descent);

        // λ₂ may belong to a single node, of which all those vectors hold very little.
        let sums = &laplacian.row_sums;
        let loneliest = (0..nodes).min_by(|&a, &b| sums[a].total_cmp(&sums[b]));
        let start = (0..nodes).map(|node| f64::from(Some(node) == loneliest)).collect();
        descent = Descent::new(&laplacian, start);
        descent.converge(TOLERANCE, LOCAL_STEPS, proceed);
        found.keep(&descent);
        found
    }

    fn keep(&mut self, descent: &Descent) {
        let candidate = self.quotients.len();
        self.vectors.iter_mut().zip(descent.vector()).for_each(|(own, &x)| own[candidate] = x);
        self.quotients.push(descent.quotient());
    }
}

/// A vector on the active nodes, after each has taken the mean of its neighbours so many times.
fn smoothed(store: &Store, x: &[f64], averages: usize, proceed: &impl Fn() -> bool) -> Vec<f64> {
    let [mut values, mut next] = [(); 2].map(|()| vec![0.0; store.nodes]);
    store.active.iter().zip(x).for_each(|(&node, &x)| values[node] = x);
    for _ in (0..averages).take_while(|_| proceed()) {
        for (node, next) in next.iter_mut().enumerate() {
            let (sum, strength) =
                store.links.row(node).fold((0.0, 0.0), |(sum, all), (j, weight)| {
                    (sum + weight.max(0.0) * values[j], all + weight.max(0.0))
                });
            let mean = if strength > 0.0 { sum / strength } else { values[node] };
            *next = KEPT * values[node] + (1.0 - KEPT) * mean;
        }
        std::mem::swap(&mut values, &mut next);
    }
    store.active.iter().map(|&node| values[node]).collect()
}
