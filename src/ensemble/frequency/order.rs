//! The blocks of F, and the order of the nodes that shows them.

use std::cmp::Reverse;

use super::descent::Descent;
use super::laplacian::Laplacian;
use super::snapshots::{Label, with_labels};
use super::{Frequencies, distinct};
use crate::error::Result;
use crate::partition::{Partition, root};
use crate::random::stream;

/// When the search for a block's Fiedler vector ends.
const TOLERANCE: f64 = 1e-6;
const MOST_STEPS: usize = 300;

impl Frequencies<'_> {
    /// All nodes, in the order in which F looks most like blocks on the diagonal.
    ///
    /// Separate blocks come one after another, the largest first, so λ₂ may be zero any number of
    /// times. Each is sorted by its own Fiedler vector, keeping together the groups whose links
    /// have a frequency above ½. Nodes whose row of M is zero come last.
    ///
    /// # Errors
    /// None at present.
    pub fn fiedler_order(&self) -> Result<Vec<usize>> {
        let (nodes, active) = (self.store.nodes, &self.store.active);
        let groups = {
            let table = self.table();
            self.store.links.components(|i, j| table.share(i, j) > 0.5)
        };
        let mut blocks = self.blocks().communities();
        blocks.sort_by_key(|block| Reverse(block.len()));
        let (mut places, mut sums) = (vec![0.0; nodes], vec![(0.0, 0.0); nodes]);
        let mut order = Vec::with_capacity(nodes);
        for block in blocks {
            let mut block: Vec<usize> = block.into_iter().map(|at| active[at]).collect();
            if block.len() > 2 {
                let laplacian = Laplacian::new(&self.draws, &block);
                let mut descent = Descent::from_blocks(&laplacian, &mut stream(0, 0), || true);
                descent.converge(TOLERANCE, MOST_STEPS, || true);
                for (&node, &place) in block.iter().zip(descent.vector()) {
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

    /// The blocks of the active nodes between which the frequency is 0.
    pub(super) fn blocks(&self) -> Partition {
        const UNSEEN: u32 = u32::MAX;
        let active = &self.store.active;
        let mut parents: Vec<u32> = (0..active.len() as u32).collect();
        let (mut firsts, mut count) = (Vec::new(), active.len());
        for (_, draw) in distinct(&self.draws) {
            firsts.clear();
            firsts.resize(draw.communities, UNSEEN);
            with_labels!(&draw.labels, labels => {
                for (at, &node) in (0..).zip(active) {
                    let first = &mut firsts[labels[node].index()];
                    *first = at.min(*first);
                    let (a, b) = (root(&mut parents, *first), root(&mut parents, at));
                    parents[a.max(b) as usize] = a.min(b);
                    count -= usize::from(a != b);
                }
            });
            if count == 1 {
                break;
            }
        }
        Partition::from_indices((0..active.len() as u32).map(|at| root(&mut parents, at)))
    }
}
