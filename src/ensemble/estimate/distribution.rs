//! The distribution of Q at one temperature.

use ndarray::Array1;

use super::curves::Curves;
use crate::ensemble::histogram::Moments;

const BINS: usize = 96;
/// The probability that may be left out at either end.
const TAIL: f64 = 1e-4;
/// Each side of a valley must hold this much probability for it to count.
const LEAST_MODE: f64 = 0.05;
/// A valley this deep makes a distribution bimodal.
const BIMODAL_DIP: f64 = 0.2;

/// The distribution of Q at one temperature, in equal bins, smoothed over about one bin.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Distribution {
    /// The centre of each bin. If only one Q occurs, there is only one bin.
    pub modularity: Array1<f64>,
    /// The probability of each bin. They add up to 1.
    pub probability: Array1<f64>,
}

impl Distribution {
    /// The depth of the deepest valley, as a share of the lower of the peaks on either side of it:
    /// 0 for one hump, and 1 for two that are wholly apart. Each side must hold 5% of the weight.
    pub fn dip(&self) -> f64 {
        let heights = self.probability.to_vec();
        let highest = |side: &[f64]| side.iter().copied().fold(0.0, f64::max);
        let depth = |valley: usize| {
            let (left, right) = heights.split_at(valley);
            let is_balanced = left.iter().sum::<f64>().min(right.iter().sum()) >= LEAST_MODE;
            if is_balanced {
                1.0 - heights[valley] / highest(left).min(highest(right))
            } else {
                0.0
            }
        };
        (1..heights.len()).map(depth).fold(0.0, f64::max)
    }

    /// Whether the [`dip`](Self::dip) is at least 0.2: the mark of two phases that coexist.
    pub fn is_bimodal(&self) -> bool {
        self.dip() >= BIMODAL_DIP
    }
}

impl Curves {
    pub(crate) fn distribution(&self, beta: f64) -> Distribution {
        let mut parts = self.pooled().mixture(beta).parts;
        parts.sort_by(|a, b| a.1.mean.total_cmp(&b.1.mean));
        let (low, high) = (bound(parts.iter(), -1.0), bound(parts.iter().rev(), 1.0));
        if high - low <= 1e-12 * high.abs() {
            return Distribution { modularity: vec![high].into(), probability: vec![1.0].into() };
        }
        let blur = (high - low) / BINS as f64 * 1.5;
        let modularity = Array1::linspace(low - 3.0 * blur, high + 3.0 * blur, BINS);
        let mut probability = Array1::zeros(BINS);
        for (weight, part) in parts {
            // A bin's own width is about 3.5 of its standard deviations.
            let spread = part.variance * if self.is_reweighted() { 4.0 } else { 1.0 };
            let variance = spread.max(blur * blur);
            probability.zip_mut_with(&modularity, |sum: &mut f64, score| {
                *sum += weight / variance.sqrt()
                    * (-(score - part.mean).powi(2) / (2.0 * variance)).exp();
            });
        }
        probability /= probability.sum();
        Distribution { modularity, probability }
    }
}

/// The Q beyond which only the tail lies, for parts that are listed from that end inwards.
fn bound<'a>(parts: impl Iterator<Item = &'a (f64, Moments)>, outwards: f64) -> f64 {
    let mut passed = 0.0;
    let inside = parts.filter(|part| {
        passed += part.0;
        passed > TAIL
    });
    let edges = inside.map(|(_, part)| outwards * part.mean + 3.5 * part.variance.sqrt());
    outwards * edges.fold(f64::MIN, f64::max)
}
