//! Edges as they arrive, and their conversion to compressed rows.

use std::ops::Range;

use super::links::Links;

/// Checked edges in any order, with repeats and loops.
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeList {
    pub(crate) ends: Vec<[u32; 2]>,
    /// Empty while every weight is 1.
    pub(crate) weights: Vec<f64>,
}

/// Edges in rows by their lower node, so that those of one pair lie together.
pub(crate) struct SortedEdges {
    offsets: Vec<usize>,
    /// Twice the higher node, plus 1 if the edge starts there.
    keys: Vec<u32>,
    /// Empty if every weight is 1.
    weights: Vec<f64>,
}

/// All edges between one pair of nodes, or all loops at one node.
pub(crate) struct Bundle {
    pub(crate) lower: usize,
    pub(crate) higher: usize,
    /// How many run from the lower node, as loops do, and how many from the higher.
    pub(crate) counts: [usize; 2],
    /// The weight in each of those directions.
    pub(crate) sums: [f64; 2],
    /// The weight of the largest size in each direction.
    pub(crate) largest: [f64; 2],
}

impl EdgeList {
    /// Adds an edge whose weight is finite. Zero means no edge.
    #[inline]
    pub(crate) fn push(&mut self, from: u32, to: u32, weight: f64) {
        if weight == 0.0 {
            return;
        }
        if weight != 1.0 || !self.weights.is_empty() {
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight);
        }
        self.ends.push([from, to]);
    }

    pub(crate) fn sort(self, nodes: usize) -> SortedEdges {
        let mut counts = vec![0; nodes + 1];
        self.ends.iter().for_each(|&[from, to]| counts[from.min(to) as usize + 1] += 1);
        let mut offsets = cursors(counts);
        let (mut keys, mut weights) = (vec![0; self.ends.len()], vec![0.0; self.weights.len()]);
        for (edge, &[from, to]) in self.ends.iter().enumerate() {
            let at = advance(&mut offsets, from.min(to) as usize);
            keys[at] = 2 * from.max(to) + u32::from(from > to);
            if let Some(&weight) = self.weights.get(edge) {
                weights[at] = weight;
            }
        }
        let mut row: Vec<(u32, f64)> = Vec::new();
        for span in offsets.windows(2).map(|ends| ends[0]..ends[1]) {
            if weights.is_empty() {
                keys[span].sort_unstable();
            } else {
                row.clear();
                row.extend(span.clone().map(|at| (keys[at], weights[at])));
                row.sort_by_key(|entry| entry.0);
                span.zip(&row).for_each(|(at, &entry)| (keys[at], weights[at]) = entry);
            }
        }
        SortedEdges { offsets, keys, weights }
    }

    /// Distinct pairs in the order of their bundles, which leaves every row sorted.
    fn into_links(self, nodes: usize) -> Links {
        let mut counts = vec![0; nodes + 1];
        self.ends.as_flattened().iter().for_each(|&node| counts[node as usize + 1] += 1);
        let mut offsets = cursors(counts);
        let mut neighbours = vec![0; 2 * self.ends.len()];
        let mut weights = vec![0.0; 2 * self.weights.len()];
        for (edge, &[lower, higher]) in self.ends.iter().enumerate() {
            for (node, neighbour) in [(lower, higher), (higher, lower)] {
                let at = advance(&mut offsets, node as usize);
                neighbours[at] = neighbour;
                if let Some(&weight) = self.weights.get(edge) {
                    weights[at] = weight;
                }
            }
        }
        Links::from_rows(offsets, neighbours, weights)
    }
}

impl SortedEdges {
    pub(crate) fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The bundles in order of their lower node, and then of their higher.
    pub(crate) fn bundles(&self) -> impl Iterator<Item = Bundle> {
        (0..self.node_count()).flat_map(move |lower| {
            let mut at = self.offsets[lower];
            let row = &self.keys[at..self.offsets[lower + 1]];
            row.chunk_by(|a, b| a / 2 == b / 2).map(move |run| {
                at += run.len();
                self.bundle(lower, at - run.len()..at)
            })
        })
    }

    #[inline]
    fn bundle(&self, lower: usize, span: Range<usize>) -> Bundle {
        let higher = self.keys[span.start] as usize / 2;
        let mut bundle =
            Bundle { lower, higher, counts: [0; 2], sums: [0.0; 2], largest: [0.0; 2] };
        for at in span {
            let weight = self.weights.get(at).copied().unwrap_or(1.0);
            // Selecting by arithmetic keeps the bundle in registers.
            let back = self.keys[at] % 2;
            bundle.counts[0] += 1 - back as usize;
            bundle.counts[1] += back as usize;
            bundle.sums[0] += weight * f64::from(1 - back);
            bundle.sums[1] += weight * f64::from(back);
            bundle.largest[0] = heavier(bundle.largest[0], weight * f64::from(1 - back));
            bundle.largest[1] = heavier(bundle.largest[1], weight * f64::from(back));
        }
        bundle
    }

    /// Gives each bundle one weight, and returns the links and each node's loop.
    pub(super) fn compress(self, weight: impl Fn(&Bundle) -> f64) -> (Links, Vec<f64>) {
        let mut loops = vec![0.0; self.node_count()];
        let mut pairs = EdgeList::default();
        self.bundles().for_each(|bundle| {
            if bundle.is_loop() {
                loops[bundle.lower] = weight(&bundle);
            } else {
                pairs.push(bundle.lower as u32, bundle.higher as u32, weight(&bundle));
            }
        });
        drop(self);
        (pairs.into_links(loops.len()), loops)
    }
}

impl Bundle {
    pub(crate) fn is_loop(&self) -> bool {
        self.lower == self.higher
    }

    pub(crate) fn total(&self) -> f64 {
        self.sums[0] + self.sums[1]
    }

    pub(crate) fn heaviest(&self) -> f64 {
        heavier(self.largest[0], self.largest[1])
    }

    /// The mean of the two directions.
    pub(crate) fn mean(&self) -> f64 {
        self.sums[0].midpoint(self.sums[1])
    }

    /// Whether the two directions differ by no more than the share `tolerance`.
    pub(crate) fn is_mirrored(&self, tolerance: f64) -> bool {
        let [forward, back] = self.sums;
        (forward - back).abs() <= tolerance * forward.abs().max(back.abs())
    }
}

#[inline]
fn heavier(one: f64, other: f64) -> f64 {
    if other.abs() > one.abs() { other } else { one }
}

/// Turns the length of row i, at i + 1, into its start. Once [`advance`] has filled every row,
/// these are the rows' offsets.
fn cursors(mut counts: Vec<usize>) -> Vec<usize> {
    let mut start = 0;
    counts.iter_mut().for_each(|slot| start += std::mem::replace(slot, start));
    counts
}

#[inline]
fn advance(cursors: &mut [usize], row: usize) -> usize {
    cursors[row + 1] += 1;
    cursors[row + 1] - 1
}
