//! The labels of some nodes in some draws, node by node, and the pairs that they put together.

use fearless_simd::{Level, dispatch};
use ndarray::Array2;
use rayon::prelude::*;

use super::snapshots::{Label, Labels, Snapshot, with_labels};

/// Nodes are turned this many at a time, so that their rows stay in the cache.
const BAND: usize = 64;

/// A row for each node and a column for each draw, as narrow as the widest draw allows.
pub(super) struct Table {
    pub(super) labels: Labels,
    columns: usize,
    /// A bound on the labels.
    pub(super) communities: usize,
    rows: usize,
}

impl Table {
    pub(super) fn new(draws: &[&Snapshot], nodes: &[usize]) -> Self {
        let communities = draws.iter().map(|draw| draw.communities).max().unwrap_or(0);
        let mut labels = Labels::zeros(draws.len() * nodes.len(), communities);
        with_labels!(&mut labels, rows => transpose(draws, nodes, rows));
        Self { labels, columns: draws.len(), communities, rows: nodes.len() }
    }

    /// The share of the draws in which the nodes of two rows are together.
    pub(super) fn share(&self, i: usize, j: usize) -> f64 {
        let mut share = [0.0];
        self.fill(i, j, &mut share);
        share[0]
    }

    /// The shares of all pairs, on one thread. A caller that waited for others would take up
    /// further tasks meanwhile, and hold the memory of them all.
    pub(super) fn matrix(&self) -> Array2<f64> {
        self.mirrored(|lower| {
            let rows = lower.chunks_mut(self.rows.max(1)).enumerate();
            rows.for_each(|(i, row)| self.fill(i, 0, &mut row[..=i]));
        })
    }

    /// The same on all threads.
    pub(super) fn matrix_in_parallel(&self) -> Array2<f64> {
        self.mirrored(|lower| {
            let rows = lower.par_chunks_mut(self.rows.max(1)).with_min_len(64).enumerate();
            rows.for_each(|(i, row)| self.fill(i, 0, &mut row[..=i]));
        })
    }

    fn mirrored(&self, fill_lower: impl FnOnce(&mut [f64])) -> Array2<f64> {
        let mut matrix = Array2::zeros((self.rows, self.rows));
        fill_lower(matrix.as_slice_mut().expect("the rows are in order"));
        (0..self.rows).for_each(|i| (0..i).for_each(|j| matrix[[j, i]] = matrix[[i, j]]));
        matrix
    }

    /// Writes the shares of row `i` with the rows from `first` on.
    fn fill(&self, i: usize, first: usize, shares: &mut [f64]) {
        let width = self.columns;
        with_labels!(&self.labels, rows => dispatch!(Level::new(), _ => {
            let own = &rows[i * width..][..width];
            for (share, other) in shares.iter_mut().zip(rows[first * width..].chunks(width)) {
                *share = matches(own, other) as f64 / width as f64;
            }
        }));
    }
}

fn transpose<L: Label>(draws: &[&Snapshot], nodes: &[usize], rows: &mut [L]) {
    for (nodes, rows) in nodes.chunks(BAND).zip(rows.chunks_mut(BAND * draws.len())) {
        for (column, draw) in draws.iter().enumerate() {
            with_labels!(&draw.labels, labels => {
                for (row, &node) in rows.chunks_exact_mut(draws.len()).zip(nodes) {
                    row[column] = L::narrow(labels[node].index());
                }
            });
        }
    }
}

#[inline(always)]
fn matches<L: Label>(first: &[L], second: &[L]) -> usize {
    /// So many matches can be counted in a byte, which keeps the SIMD lanes narrow.
    const RUN: usize = 128;
    let mut total = 0;
    for (first, second) in first.chunks(RUN).zip(second.chunks(RUN)) {
        let mut count: u8 = 0;
        for (a, b) in first.iter().zip(second) {
            count = count.wrapping_add(u8::from(a == b));
        }
        total += usize::from(count);
    }
    total
}
