//! λ₂, the order parameter of Massen & Doye, and the ordering that shows the blocks of F.

use std::cmp::Reverse;

use super::laplacian::{Laplacian, STAGE, centred};
use super::{Frequencies, Snapshot, distinct};
use crate::ensemble::estimate::Estimate;
use crate::error::{Error, Result};
use crate::job::Monitor;
use crate::partition::Partition;

impl Frequencies<'_> {
    /// λ₂ = (n − 1)·λ₂(L) / ΣFᵢⱼ, where L is the Laplacian of F without its diagonal: 0 if F has
    /// separate blocks, and 1 if it is uniform. Nodes whose row of M is zero are left out.
    ///
    /// Noise lowers the λ₂ of a finite sample. So each half of the ladders also scores the other
    /// half's Fiedler vector, which noise raises by as much, and the estimate is the mean of the
    /// two. The error bar covers what bias is left. Takes O(s·n) for each step of the solver.
    ///
    /// # Errors
    /// If the eigenvalue solver does not converge.
    pub fn lambda2(&self) -> Result<Estimate> {
        self.lambda2_within(&Monitor::default(), 0.0)
    }

    pub(crate) fn lambda2_within(&self, monitor: &Monitor, done: f64) -> Result<Estimate> {
        if !monitor.proceed(STAGE, done) {
            return Err(Error::Cancelled);
        }
        let nodes = &self.store.active;
        if nodes.len() < 2 || self.blocks(&self.draws).community_count() > 1 {
            return Ok(Estimate::default());
        }
        let middle = self.draws.len() / self.store.ladders.len() * (self.store.ladders.len() / 2);
        let ranges = [0..middle, middle..self.draws.len()];
        let halves = ranges.clone().map(|draws| Laplacian::new(self, nodes, draws));
        let [mut own, mut other] = [[0.0; 2]; 2];
        for (half, draws) in ranges.into_iter().enumerate() {
            let blocks = self.blocks(&self.draws[draws]);
            let vector = match blocks.community_count() {
                1 => halves[half].fiedler_vector(monitor, done)?,
                _ => centred(
                    &blocks
                        .labels()
                        .iter()
                        .map(|&block| f64::from(block == 0))
                        .collect::<Vec<f64>>(),
                ),
            };
            (own[half], other[half]) =
                (halves[half].quotient(&vector), halves[1 - half].quotient(&vector));
        }
        let (low, high) = ((own[0] + own[1]) / 2.0, (other[0] + other[1]) / 2.0);
        let error = ((own[0] - own[1]) / 2.0).hypot((high - low) / 4.0);
        Ok(Estimate { value: ((low + high) / 2.0).min(1.0), error })
    }

    /// All nodes, in the order in which F looks most like blocks on the diagonal.
    ///
    /// Separate blocks come one after another, the largest first, so λ₂ may be zero any number of
    /// times. Each is sorted by its own Fiedler vector, keeping together the groups whose links
    /// have a frequency above ½. Nodes whose row of M is zero come last.
    ///
    /// # Errors
    /// If the eigenvalue solver does not converge.
    pub fn fiedler_order(&self) -> Result<Vec<usize>> {
        let (nodes, active) = (self.store.nodes, &self.store.active);
        let groups = self.store.links.components(|i, j| self.together(i, j) > 0.5);
        let mut blocks = self.blocks(&self.draws).communities();
        blocks.sort_by_key(|block| Reverse(block.len()));
        let (mut places, mut sums) = (vec![0.0; nodes], vec![(0.0, 0.0); nodes]);
        let mut order = Vec::with_capacity(nodes);
        for block in blocks {
            let mut block: Vec<usize> = block.into_iter().map(|at| active[at]).collect();
            if block.len() > 2 {
                let laplacian = Laplacian::new(self, &block, 0..self.draws.len());
                for (&node, place) in
                    block.iter().zip(laplacian.fiedler_vector(&Monitor::default(), 0.0)?)
                {
                    let (sum, count) = &mut sums[groups[node] as usize];
                    (places[node], *sum, *count) = (place, *sum + place, *count + 1.0);
                }
                let middle =
                    |node: usize| sums[groups[node] as usize].0 / sums[groups[node] as usize].1;
                block.sort_by(|&a, &b| {
                    let by_group = middle(a).total_cmp(&middle(b)).then(groups[a].cmp(&groups[b]));
                    by_group.then(places[a].total_cmp(&places[b]))
                });
            }
            order.extend(block);
        }
        order.extend((0..nodes).filter(|node| active.binary_search(node).is_err()));
        Ok(order)
    }

    /// The blocks of the active nodes between which these draws have frequency 0.
    fn blocks(&self, draws: &[&Snapshot]) -> Partition {
        const UNSEEN: u32 = u32::MAX;
        let active = &self.store.active;
        let mut parents: Vec<u32> = (0..active.len() as u32).collect();
        let (mut firsts, mut count) = (vec![UNSEEN; self.store.nodes + 1], active.len());
        for (_, draw) in distinct(draws) {
            let labels = draw.to_vec();
            firsts.fill(UNSEEN);
            for (at, &node) in (0..).zip(active) {
                let first = &mut firsts[labels[node] as usize];
                *first = at.min(*first);
                let (a, b) = (root(&mut parents, *first), root(&mut parents, at));
                parents[a.max(b) as usize] = a.min(b);
                count -= usize::from(a != b);
            }
            if count == 1 {
                break;
            }
        }
        Partition::from_indices((0..active.len() as u32).map(|at| root(&mut parents, at)))
    }
}

/// The root of a tree of disjoint sets, halving the path to it.
fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        parents[member as usize] = parents[parents[member as usize] as usize];
        member = parents[member as usize];
    }
    member
}
