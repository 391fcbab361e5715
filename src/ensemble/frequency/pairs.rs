//! Counting, with SIMD, the draws in which two nodes are together.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use ndarray::Array2;
use rayon::prelude::*;

use super::snapshots::{Label, Labels, Snapshot, with_labels};

/// Nodes are turned this many at a time, so that their rows stay in the cache.
const BAND: usize = 64;

/// The labels of all draws, node by node.
pub(super) struct ByNode {
    labels: Labels,
    draws: usize,
}

impl ByNode {
    pub(super) fn new(draws: &[&Snapshot], nodes: usize) -> Self {
        let most = draws.iter().map(|draw| draw.communities).max().unwrap_or(0);
        let mut labels = Labels::zeros(draws.len() * nodes, most);
        with_labels!(&mut labels, rows => transpose(draws, rows));
        Self { labels, draws: draws.len() }
    }

    /// The share of these draws in which nodes i and j are together.
    pub(super) fn share(&self, i: usize, j: usize, draws: Range<usize>) -> f64 {
        dispatch!(Level::new(), _ => self.count(i, j, draws))
    }

    pub(super) fn matrix(&self, nodes: &[usize], draws: Range<usize>) -> Array2<f64> {
        let (size, level) = (nodes.len(), Level::new());
        let mut lower = vec![0.0; size * size];
        lower.par_chunks_mut(size.max(1)).with_min_len(64).enumerate().for_each(|(at, row)| {
            dispatch!(level, _ => {
                for (entry, &other) in row.iter_mut().zip(&nodes[..=at]) {
                    *entry = self.count(nodes[at], other, draws.clone());
                }
            });
        });
        let mut matrix = Array2::from_shape_vec((size, size), lower).expect("the shape is square");
        (0..size).for_each(|i| (0..i).for_each(|j| matrix[[j, i]] = matrix[[i, j]]));
        matrix
    }

    #[inline(always)]
    fn count(&self, i: usize, j: usize, draws: Range<usize>) -> f64 {
        with_labels!(&self.labels, rows => {
            agreement(&rows[i * self.draws..][draws.clone()], &rows[j * self.draws..][draws])
        })
    }
}

fn transpose<L: Label>(draws: &[&Snapshot], rows: &mut [L]) {
    for (band, rows) in rows.chunks_mut(BAND * draws.len()).enumerate() {
        for (column, draw) in draws.iter().enumerate() {
            with_labels!(&draw.labels, labels => {
                for (row, label) in rows.chunks_exact_mut(draws.len()).zip(&labels[band * BAND..]) {
                    row[column] = L::narrow(label.index());
                }
            });
        }
    }
}

#[inline(always)]
fn agreement<L: Label>(first: &[L], second: &[L]) -> f64 {
    let mut together: u32 = 0;
    for (a, b) in first.iter().zip(second) {
        together = together.wrapping_add(u32::from(a == b));
    }
    f64::from(together) / first.len() as f64
}
