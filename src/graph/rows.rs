//! A symmetric matrix in compressed rows, taken over in one pass.

use std::hash::BuildHasher;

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
        let values = values.filter(|all| all.iter().any(|&value| value != 1.0));
        let mut neighbours: Vec<u32> = Vec::with_capacity(columns.len());
        let mut weights: Vec<f64> = Vec::with_capacity(values.map_or(0, <[_]>::len));
        let (mut starts, mut loops, mut row) = (vec![0], vec![0.0; nodes], Vec::new());
        // Each entry's hash cancels its mirror's. Looking the mirror up would miss the cache.
        let (hasher, mut imbalance) = (foldhash::quality::RandomState::default(), 0_u64);
        for (i, span) in offsets.windows(2).enumerate() {
            row.clear();
            for at in span[0]..span[1] {
                let j: usize = columns[at].try_into().ok().filter(|&j| j < nodes)?;
                let weight = Some(values.map_or(1.0, |all| all[at])).filter(|&it| allowed(it))?;
                if i == j {
                    loops[i] += loop_share * weight;
                } else if weight != 0.0 {
                    let hash =
                        hasher.hash_one((i.min(j) as u32, i.max(j) as u32, weight.to_bits()));
                    imbalance =
                        imbalance.wrapping_add(if i < j { hash } else { hash.wrapping_neg() });
                    row.push((j as u32, weight));
                }
            }
            if !row.is_sorted_by(|a, b| a.0 < b.0) {
                row.sort_unstable_by_key(|entry| entry.0);
                row.is_sorted_by(|a, b| a.0 < b.0).then_some(())?;
            }
            neighbours.extend(row.iter().map(|entry| entry.0));
            weights.extend(values.map_or(&[][..], |_| &row).iter().map(|entry| entry.1));
            starts.push(neighbours.len());
        }
        (imbalance == 0).then_some(())?;
        Self::assemble(Links::from_rows(starts, neighbours, weights), loops).within_scale().ok()
    }
}
