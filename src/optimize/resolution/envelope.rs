//! The best of the partitions met so far, at each γ of a range.

use std::sync::Arc;

use super::curve::Curve;
use crate::partition::Partition;

/// A stretch of γ, with the partition that leads on it.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) partition: Arc<Partition>,
    pub(super) curve: Curve,
}

/// Pieces by rising γ, which cover the range.
pub(super) struct Envelope(pub(super) Vec<Piece>);

impl Envelope {
    /// The index of the piece that holds `gamma`, or at a break point of the lower one.
    fn index(&self, gamma: f64) -> usize {
        self.0.partition_point(|piece| piece.to < gamma).min(self.0.len() - 1)
    }

    /// The partitions that lead at `gamma`, next above it, and at the `finer` resolution.
    pub(super) fn leaders(&self, gamma: f64, finer: f64) -> Vec<&Partition> {
        let first = self.index(gamma);
        let mut indices = vec![first, first + 1, self.index(finer).max(first + 1)];
        indices.dedup();
        indices.into_iter().filter_map(|index| Some(&*self.0.get(index)?.partition)).collect()
    }

    /// Lets a partition compete on the whole range.
    pub(super) fn offer(&mut self, partition: Partition, curve: Curve) {
        let partition = Arc::new(partition);
        for old in std::mem::take(&mut self.0) {
            let (lead, lag) = (curve - old.curve, old.curve - curve);
            let roots = lead.roots(old.from, old.to);
            let cuts: Vec<f64> = [old.from].into_iter().chain(roots).chain([old.to]).collect();
            let middle = |ends: &[f64]| f64::midpoint(ends[0], ends[1]);
            let wins_any = cuts.windows(2).any(|ends| lead.is_positive(middle(ends)));
            for ends in cuts.windows(2) {
                // A winner also takes the ties beside it, which are slivers that rounding left.
                let (partition, curve) = match wins_any && !lag.is_positive(middle(ends)) {
                    true => (&partition, curve),
                    false => (&old.partition, old.curve),
                };
                self.push(Piece {
                    from: ends[0],
                    to: ends[1],
                    partition: partition.clone(),
                    curve,
                });
            }
        }
    }

    fn push(&mut self, piece: Piece) {
        match self.0.last_mut() {
            Some(last) if last.partition == piece.partition => last.to = piece.to,
            _ => self.0.push(piece),
        }
    }

    /// The break point strictly between two resolutions that leaves the most room above it, and
    /// that room. The best Q is convex in γ, so if the envelope is right at both resolutions, no
    /// partition lies above the chord between them.
    pub(super) fn widest_gap(&self, from: f64, to: f64) -> Option<(f64, f64)> {
        let pieces = &self.0[self.index(from)..=self.index(to)];
        let (first, last) = (pieces[0].curve, pieces[pieces.len() - 1].curve);
        let gap = |piece: &Piece| {
            let (low, high) = ((first - piece.curve).at(from), (last - piece.curve).at(to));
            (piece.to, low + (high - low) * ((piece.to - from) / (to - from)))
        };
        let breaks = pieces.iter().filter(|piece| from < piece.to && piece.to < to);
        breaks.map(gap).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
