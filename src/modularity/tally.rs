//! The weight from one node, or a set of nodes, to each community next to it.

use std::hint::select_unpredictable;
use std::mem::replace;

use crate::graph::Links;

/// The weight of a community that nothing was added to. No sum comes to it: weights that cancel
/// give +0.
const UNTOUCHED: f64 = -0.0;

/// Sums of weights by community. Clearing takes as long as filling did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    weights: Vec<f64>,
    /// The first `count` entries are the communities with a weight.
    touched: Vec<u32>,
    count: usize,
}

impl Tally {
    /// A tally for the labels from 0 to `nodes`.
    pub(crate) fn new(nodes: usize) -> Self {
        Self { weights: vec![UNTOUCHED; nodes + 1], touched: vec![0; nodes + 2], count: 0 }
    }

    #[inline]
    pub(crate) fn add(&mut self, community: u32, weight: f64) {
        self.count = record(&mut self.weights, &mut self.touched, self.count, community, weight);
    }

    /// Adds each of a node's links to the community of its other end, faster than one by one.
    #[inline(always)]
    pub(crate) fn add_links(
        &mut self,
        links: &Links,
        node: usize,
        community: impl Fn(usize) -> u32,
    ) {
        let (weights, touched) = (&mut self.weights[..], &mut self.touched[..]);
        self.count = links.row(node).fold(self.count, |count, (neighbour, weight)| {
            record(weights, touched, count, community(neighbour), weight)
        });
    }

    /// Returns a community's weight, and leaves −∞, which no choice falls on. Add nothing more
    /// until the tally is clear.
    #[inline]
    pub(crate) fn take(&mut self, community: u32) -> f64 {
        let left = select_unpredictable(self.holds(community), f64::NEG_INFINITY, UNTOUCHED);
        replace(&mut self.weights[community as usize], left)
    }

    /// Shows `visit` each community with its weight, and clears the tally in the same pass.
    #[inline(always)]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(u32, f64)) {
        let weights = &mut self.weights[..];
        for &community in &self.touched[..std::mem::take(&mut self.count)] {
            visit(community, replace(&mut weights[community as usize], UNTOUCHED));
        }
    }

    #[inline]
    pub(crate) fn weight(&self, community: u32) -> f64 {
        self.weights[community as usize]
    }

    /// Whether anything was added to a community.
    #[inline]
    pub(crate) fn holds(&self, community: u32) -> bool {
        self.weight(community).to_bits() != UNTOUCHED.to_bits()
    }

    /// The communities with a weight, in the order in which they were first added.
    #[inline]
    pub(crate) fn communities(&self) -> &[u32] {
        &self.touched[..self.count]
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.drain(|_, _| ());
    }
}

/// Adds one weight, and returns the new count of touched communities.
#[inline(always)]
fn record(
    weights: &mut [f64],
    touched: &mut [u32],
    count: usize,
    community: u32,
    weight: f64,
) -> usize {
    // Always writing and sometimes advancing avoids a branch that cannot be predicted.
    let sum = &mut weights[community as usize];
    touched[count] = community;
    let is_new = sum.to_bits() == UNTOUCHED.to_bits();
    *sum += weight;
    count + usize::from(is_new)
}
