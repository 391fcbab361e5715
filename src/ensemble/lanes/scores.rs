//! Keeping the running scores of a pack true. The kernel adds up its gains in `f32`.

use fearless_simd::dispatch;

use super::pack::Pack;
use super::vector::LANES;
use crate::modularity::{ModularityMatrix, Volume};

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
        let mut volumes = vec![[Volume::default(); LANES]; self.volumes.len()];
        for (row, volume) in self.labels.iter().zip(matrix.null.volumes()) {
            (0..LANES).for_each(|lane| volumes[row[lane] as usize][lane] += volume);
        }
        for row in volumes {
            for (sum, volume) in sums.iter_mut().zip(row) {
                *sum = matrix.null.pull_of(volume).affinity(*sum, volume);
            }
        }
        self.scores = sums.map(|sum| sum / matrix.norm);
        self.drifts = [0.0; LANES];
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
