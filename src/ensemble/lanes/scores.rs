//! Keeping the running scores of a pack true. The kernel adds up its gains in `f32`.

use fearless_simd::dispatch;

use super::pack::Pack;
use super::vector::LANES;
use crate::modularity::ModularityMatrix;

/// The rounding of a sum of gains, as a share of their size.
const ROUNDING: f64 = 2e-7;

impl Pack {
    /// Adds gains of about the size `scale` that add up to `gain`.
    #[inline]
    pub(super) fn credit(&mut self, lane: usize, gain: f64, scale: f64) {
        self.scores[lane] += gain;
        self.drifts[lane] += ROUNDING * (gain.abs() + scale);
    }

    /// Whether some score may be off by more than `allowed` says for it.
    pub(crate) fn has_drifted(&self, allowed: impl Fn(f64) -> f64) -> bool {
        self.scores.iter().zip(self.drifts).any(|(&score, drift)| drift > allowed(score))
    }

    /// Computes the scores anew, in about half the time of a sweep.
    pub(crate) fn rescore(&mut self, matrix: &ModularityMatrix) {
        let mut sums = dispatch!(self.level, _ => self.inner_weights(matrix));
        let mut volumes = vec![[0.0; LANES]; self.volumes.len()];
        let (sigma, v) = matrix.null.factors();
        self.subtract_square(sigma, (0..).zip(v.iter().copied()), &mut volumes, &mut sums);
        for square in matrix.null.squares() {
            self.subtract_square(square.sigma, square.entries.into_iter(), &mut volumes, &mut sums);
        }
        self.scores = sums.map(|sum| sum / matrix.norm);
        self.drifts = [0.0; LANES];
    }

    /// Takes off what one square of the null term has inside communities. The `volumes` are all
    /// zero, before and after.
    fn subtract_square(
        &self,
        sigma: f64,
        entries: impl Iterator<Item = (u32, f64)> + Clone,
        volumes: &mut [[f64; LANES]],
        sums: &mut [f64; LANES],
    ) {
        let rows = entries.map(|(node, entry)| (&self.labels[node as usize], entry));
        for (row, entry) in rows.clone() {
            (0..LANES).for_each(|lane| volumes[row[lane] as usize][lane] += entry);
        }
        for (row, _) in rows {
            for (lane, sum) in sums.iter_mut().enumerate() {
                let volume = std::mem::take(&mut volumes[row[lane] as usize][lane]);
                *sum -= sigma * volume * volume;
            }
        }
    }

    /// The sum of the entries of A + W that lie inside communities.
    #[inline(always)]
    fn inner_weights(&self, matrix: &ModularityMatrix) -> [f64; LANES] {
        let mut sums = [matrix.diagonal.iter().sum::<f64>(); LANES];
        for (node, own) in self.labels.iter().enumerate() {
            for (neighbour, weight) in matrix.links.row(node) {
                if neighbour < node {
                    let other = &self.labels[neighbour];
                    for lane in 0..LANES {
                        sums[lane] += if own[lane] == other[lane] { 2.0 * weight } else { 0.0 };
                    }
                }
            }
        }
        sums
    }
}
