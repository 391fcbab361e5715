//! Random networks with the degrees and, closely, the strengths of a given one.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::draws::pairs;
use crate::error::Result;
use crate::generate::{PairSet, rewire};
use crate::graph::Graph;
use crate::random::{Random, stream};

/// The most exchanges of each kind that are offered, for each edge.
const SWEEPS: usize = 60;
/// Strengths are close enough once their mismatch is this share of that of shuffled weights.
const CLOSE_ENOUGH: f64 = 1e-4;
/// A graph is dense if this share of its pairs is joined.
const DENSE: f64 = 0.9;

/// The default null model: a random network with the same degrees and the same set of weights.
///
/// The edges are [rewired](rewire), and the weights are dealt to them at random.
/// Pairs of edges then exchange weights or ends, by annealing on Σ (sᵢ − tᵢ)²/tᵢ, to bring each
/// node's strength sᵢ back to its own tᵢ. So a complete graph, in which no edge can move, is
/// randomised too. Loops stay as they are. Time and memory are O(n + m).
///
/// ```
/// use thermodularity::{analysis, generate};
///
/// let graph = generate::karate_club();
/// let null = analysis::null_network(&graph, 1)?;
/// assert!(null != graph && null.degrees() == graph.degrees());
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If the total weight is at the very limit of what a [`Graph`] can have.
pub fn null_network(graph: &Graph, seed: u64) -> Result<Graph> {
    let rewired = rewire(graph, seed)?;
    let mut weights: Vec<f64> = graph.links().pairs().map(|(.., weight)| weight).collect();
    if weights.iter().all(|&weight| weight == weights[0]) {
        return Ok(rewired);
    }
    let random = &mut stream(seed, 1);
    weights.shuffle(random);
    let ends = rewired.links().pairs().map(|(i, j, _)| [i as u32, j as u32]);
    let mut deal = Deal::new(graph, ends.zip(weights).collect());
    deal.anneal(random);
    let links = deal.edges.into_iter().map(|([i, j], weight)| (i as usize, j as usize, weight));
    graph.with_edges(links.chain(graph.edges().filter(|(i, j, _)| i == j)))
}

type Ends = [u32; 2];

/// Weights on edges, with what they do to the strengths.
struct Deal {
    edges: Vec<(Ends, f64)>,
    /// The pairs that are joined, the lower node first. A dense graph has no room to exchange ends,
    /// and no need.
    joined: Option<PairSet>,
    /// sᵢ − tᵢ
    excesses: Vec<f64>,
    /// tᵢ, or 1 for a node without links.
    targets: Vec<f64>,
    /// The number of nodes with links.
    linked: usize,
}

impl Deal {
    fn new(graph: &Graph, edges: Vec<(Ends, f64)>) -> Self {
        let strengths = (0..graph.node_count()).map(|node| graph.links().row(node).strength());
        let linked = strengths.clone().filter(|&strength| strength > 0.0).count();
        let is_sparse = (edges.len() as f64) < DENSE * pairs(linked);
        let mut deal = Self {
            edges: Vec::new(),
            joined: is_sparse.then(|| PairSet::new(edges.iter().map(|edge| edge.0.into()))),
            excesses: strengths.clone().map(|strength| -strength).collect(),
            targets: strengths.map(|own| if own > 0.0 { own } else { 1.0 }).collect(),
            linked,
        };
        edges.iter().for_each(|&(ends, weight)| deal.shift(&ends, weight));
        Self { edges, ..deal }
    }

    fn anneal(&mut self, random: &mut Random) {
        let (goal, count) = (CLOSE_ENOUGH * self.mismatch(), self.edges.len());
        for sweep in 0..SWEEPS {
            let mismatch = self.mismatch();
            if mismatch <= goal {
                return;
            }
            // In equilibrium each node holds half of the temperature, so this one keeps falling.
            let temperature = mismatch / self.linked as f64 * (1.0 - sweep as f64 / SWEEPS as f64);
            for first in 0..count {
                let places = [first, random.random_range(0..count)];
                let allowance = 2.0 * temperature * random.random::<f64>();
                if !self.exchange_weights(places, allowance) {
                    self.exchange_ends(places, random.random(), allowance);
                }
            }
        }
    }

    /// Makes the exchange if it raises the mismatch by less than `allowance`, and tells if it did.
    fn exchange_weights(&mut self, [a, b]: [usize; 2], allowance: f64) -> bool {
        let ((first, old), (second, new)) = (self.edges[a], self.edges[b]);
        // A node that both edges have keeps its strength.
        let cost = |ends: Ends, others: Ends, change: f64| -> f64 {
            let ends = ends.into_iter().filter(|end| !others.contains(end));
            ends.map(|end| self.cost(end, change)).sum()
        };
        let is_allowed =
            cost(first, second, new - old) + cost(second, first, old - new) < allowance;
        if is_allowed {
            (self.edges[a].1, self.edges[b].1) = (new, old);
            self.shift(&first, new - old);
            self.shift(&second, old - new);
        }
        is_allowed
    }

    /// Likewise hands one end of each edge to the other, unless that makes a loop or a repeat.
    fn exchange_ends(&mut self, [a, b]: [usize; 2], sides: [bool; 2], allowance: f64) {
        let ((first, old), (second, new)) = (self.edges[a], self.edges[b]);
        let orient = |[i, j]: Ends, side: bool| if side { [i, j] } else { [j, i] };
        let ([i, j], [k, l]) = (orient(first, sides[0]), orient(second, sides[1]));
        let cost = self.cost(j, new - old) + self.cost(l, old - new);
        let Some(joined) = self.joined.as_mut().filter(|_| cost < allowance) else { return };
        let made = [orient([i, l], i < l), orient([k, j], k < j)];
        if made.iter().all(|&ends| joined.admits(ends.into())) {
            joined.replace(first.into(), made[0].into());
            joined.replace(second.into(), made[1].into());
            (self.edges[a].0, self.edges[b].0) = (made[0], made[1]);
            self.shift(&[j], new - old);
            self.shift(&[l], old - new);
        }
    }

    /// What changing a node's strength adds to the mismatch.
    fn cost(&self, node: u32, change: f64) -> f64 {
        change / self.targets[node as usize] * (2.0 * self.excesses[node as usize] + change)
    }

    fn shift(&mut self, nodes: &[u32], change: f64) {
        nodes.iter().for_each(|&node| self.excesses[node as usize] += change);
    }

    fn mismatch(&self) -> f64 {
        self.excesses.iter().zip(&self.targets).map(|(excess, own)| excess / own * excess).sum()
    }
}
