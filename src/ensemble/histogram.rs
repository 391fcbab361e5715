//! The values of Q that one rung has met.

use std::collections::VecDeque;
use std::ops::AddAssign;

/// Samples further than this many bins from the rung's centre share the outermost bin.
const REACH: f64 = 512.0;
/// Within this many bins of the best Q, a bin spans a quarter of an octave of the distance to it.
/// Colder rungs tell such values apart, and their estimates draw on these samples too.
const NEAR_TOP: f64 = 5.0;
const OCTAVE_BITS: u32 = 2;

/// Sums over some samples. Q is taken from the first of them, to keep its digits.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bin {
    pub(super) count: f64,
    origin: f64,
    offsets: f64,
    squares: f64,
    communities: f64,
    sizes: f64,
}

/// Averages over a set of partitions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Moments {
    pub(super) mean: f64,
    pub(super) variance: f64,
    pub(super) communities: f64,
    pub(super) community_size: f64,
}

impl Bin {
    #[inline]
    pub(super) fn sample(score: f64, communities: f64, nodes: usize) -> Self {
        let sizes = nodes as f64 / communities;
        Self { count: 1.0, origin: score, offsets: 0.0, squares: 0.0, communities, sizes }
    }

    pub(super) fn moments(&self) -> Moments {
        let offset = self.offsets / self.count;
        Moments {
            mean: self.origin + offset,
            variance: (self.squares / self.count - offset * offset).max(0.0),
            communities: self.communities / self.count,
            community_size: self.sizes / self.count,
        }
    }
}

impl AddAssign for Bin {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        if self.count == 0.0 {
            self.origin = other.origin;
        }
        let shift = other.origin - self.origin;
        self.count += other.count;
        self.offsets += other.offsets + other.count * shift;
        self.squares += other.squares + shift * (2.0 * other.offsets + other.count * shift);
        self.communities += other.communities;
        self.sizes += other.sizes;
    }
}

impl Moments {
    /// The moments of a mixture, from its parts and their weights, which add up to 1.
    pub(super) fn mix(parts: &[(f64, Moments)]) -> Self {
        let sum = |value: &dyn Fn(&Self) -> f64| -> f64 {
            parts.iter().map(|(weight, part)| weight * value(part)).sum()
        };
        let origin = parts.last().map_or(0.0, |(_, part)| part.mean);
        let mean = origin + sum(&|part| part.mean - origin);
        Self {
            mean,
            variance: sum(&|part| part.variance + (part.mean - mean).powi(2)),
            communities: sum(&|part| part.communities),
            community_size: sum(&|part| part.community_size),
        }
    }
}

/// Consecutive bins, from the lowest index that was used to the highest.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Row {
    first: isize,
    bins: VecDeque<Bin>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Histogram {
    /// Bins of equal width, where bin 0 starts at the rung's centre.
    even: Row,
    near_top: Row,
    /// The samples with the best Q itself.
    top: Bin,
}

impl Histogram {
    /// Adds a sample of a rung with this `centre` and `width` of bins, where `top` is the best Q.
    #[inline]
    pub(super) fn add(&mut self, sample: Bin, [centre, width, top]: [f64; 3]) {
        let distance = (top - sample.origin) / width;
        *if distance == 0.0 {
            &mut self.top
        } else if (0.0..NEAR_TOP).contains(&distance) {
            self.near_top
                .bin((distance.to_bits() >> (f64::MANTISSA_DIGITS - 1 - OCTAVE_BITS)) as isize)
        } else {
            let position = ((sample.origin - centre) / width).clamp(-REACH, REACH);
            self.even.bin((position + REACH) as isize - REACH as isize)
        } += sample;
    }

    /// The bins that hold samples.
    pub(super) fn bins(&self) -> impl Iterator<Item = &Bin> {
        let all = self.even.bins.iter().chain(&self.near_top.bins).chain([&self.top]);
        all.filter(|bin| bin.count > 0.0)
    }

    /// The plain averages over all samples of some histograms.
    pub(super) fn moments<'a>(histograms: impl Iterator<Item = &'a Self>) -> Moments {
        let mut total = Bin::default();
        histograms.flat_map(Self::bins).for_each(|&bin| total += bin);
        total.moments()
    }

    /// The same samples in bins that are twice as wide.
    pub(super) fn coarsened(&self) -> Self {
        let mut coarse = Self { top: self.top, ..Self::default() };
        coarse.even.add(&self.even, |index| index >> 1);
        coarse.near_top.add(&self.near_top, |index| index >> 1);
        coarse
    }
}

impl AddAssign<&Self> for Histogram {
    fn add_assign(&mut self, other: &Self) {
        self.even.add(&other.even, |index| index);
        self.near_top.add(&other.near_top, |index| index);
        self.top += other.top;
    }
}

impl Row {
    fn add(&mut self, other: &Self, place: impl Fn(isize) -> isize) {
        let used = (other.first..).zip(&other.bins).filter(|(_, bin)| bin.count > 0.0);
        used.for_each(|(index, &bin)| *self.bin(place(index)) += bin);
    }

    #[inline]
    fn bin(&mut self, index: isize) -> &mut Bin {
        if !(self.first..self.first + self.bins.len() as isize).contains(&index) {
            self.grow(index);
        }
        &mut self.bins[(index - self.first) as usize]
    }

    #[cold]
    fn grow(&mut self, index: isize) {
        if self.bins.is_empty() {
            self.first = index;
        }
        (index..self.first).for_each(|_| self.bins.push_front(Bin::default()));
        self.first = self.first.min(index);
        let length = self.bins.len().max((index - self.first + 1) as usize);
        self.bins.resize(length, Bin::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_near_the_top_stay_apart_in_wide_bins() {
        let scores = [0.5, 0.5 - 1e-11, 0.5 - 1e-9, 0.5 - 1e-7, 0.2];
        let mut histogram = Histogram::default();
        for score in scores.into_iter().chain(scores) {
            histogram.add(Bin::sample(score, 2.0, 6), [0.1, 0.01, 0.5]);
        }
        for histogram in [&histogram, &histogram.coarsened()] {
            let mut means: Vec<f64> = histogram.bins().map(|bin| bin.moments().mean).collect();
            means.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(means, scores);
        }
    }
}
