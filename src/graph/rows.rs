//! A symmetric matrix in compressed rows, taken over without sorting its edges.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;

use super::{Graph, Links};

impl Graph {
    /// The graph of a matrix that is exactly symmetric, has no repeated entries, and only weights
    /// that are `allowed`. An entry on the diagonal is a loop of `loop_share` times its weight.
    /// Any other matrix gives `None`, and has to be sorted out edge by edge.
    pub(crate) fn from_symmetric_rows<C: Copy + TryInto<usize>>(
        offsets: &[usize],
        columns: &[C],
        values: Option<&[f64]>,
        allowed: impl Fn(f64) -> bool,
        loop_share: f64,
    ) -> Option<Self> {
        let nodes = offsets.len().checked_sub(1)?;
        let narrow =
            |&column: &C| column.try_into().map_or(nodes, |it: usize| it.min(nodes)) as u32;
        let neighbours: Vec<u32> = columns.iter().map(narrow).collect();
        let weights = values.filter(|all| all.iter().any(|&it| it != 1.0)).unwrap_or_default();
        if neighbours.contains(&(nodes as u32)) || !weights.iter().all(|&it| allowed(it)) {
            return None;
        }
        let mut rows = Rows { offsets: offsets.into(), neighbours, weights: weights.into() };
        let mut loops = vec![0.0; nodes];
        if weights.contains(&0.0) || !rows.are_mirrored() {
            rows.tidy(|node, weight| loops[node] += loop_share * weight);
            rows.are_mirrored().then_some(())?;
        }
        let links = Links::from_rows(rows.offsets, rows.neighbours, rows.weights);
        Self::assemble(links, loops).within_scale().ok()
    }
}

struct Rows {
    offsets: Vec<usize>,
    neighbours: Vec<u32>,
    /// Empty if every weight is 1.
    weights: Vec<f64>,
}

impl Rows {
    /// Whether each row rises and avoids the diagonal, and each entry has its mirror. Looking that
    /// up would miss the cache, so the two cancel in a sum of randomly keyed hashes.
    fn are_mirrored(&self) -> bool {
        let (hasher, mut imbalance) = (foldhash::quality::RandomState::default(), 0_u64);
        for (span, i) in self.offsets.windows(2).zip(0_u32..) {
            let (mut least, mut is_tidy) = (0, true);
            for (&j, at) in self.neighbours[span[0]..span[1]].iter().zip(span[0]..) {
                let pair = u64::from(i.min(j)) << 32 | u64::from(i.max(j));
                let hash =
                    hasher.hash_one((pair, self.weights.get(at).map_or(0, |it| it.to_bits())));
                imbalance =
                    imbalance.wrapping_add(select_unpredictable(i < j, hash, hash.wrapping_neg()));
                is_tidy &= (j >= least) & (j != i);
                least = j + 1;
            }
            if !is_tidy {
                return false;
            }
        }
        imbalance == 0
    }

    /// Sorts each row, drops its zeros, and hands its diagonal entries to `take_loop`.
    fn tidy(&mut self, mut take_loop: impl FnMut(usize, f64)) {
        let (mut start, mut kept, mut row) = (0, 0, Vec::new());
        for (node, end) in self.offsets.iter_mut().skip(1).enumerate() {
            let entry =
                |at| (self.neighbours[at], self.weights.get(at).map_or(1.0, |&it: &f64| it));
            row.extend((start..*end).map(entry));
            row.sort_unstable_by_key(|entry| entry.0);
            for (neighbour, weight) in row.drain(..).filter(|entry| entry.1 != 0.0) {
                if neighbour as usize == node {
                    take_loop(node, weight);
                    continue;
                }
                self.neighbours[kept] = neighbour;
                self.weights.get_mut(kept).into_iter().for_each(|slot| *slot = weight);
                kept += 1;
            }
            start = std::mem::replace(end, kept);
        }
        self.neighbours.truncate(kept);
        self.weights.truncate(kept);
    }
}
