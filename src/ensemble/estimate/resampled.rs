//! The same thing from all samples and from parts of them, and the error that their spread shows.

use crate::ensemble::math::scatter;

/// Ladders disagree if they differ by this much more, in variance, than blocks within a ladder do.
/// Chance does that about once in a hundred times.
const DISAGREEMENT: f64 = 7.0;
/// The error from the method's guesses, as a share of what the other choices would change.
const GUESSING_ERROR: f64 = 0.25;

/// A measured value with its error bar.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// One standard error. Where the ladders disagree, it reaches the one that is furthest off.
    pub error: f64,
}

/// Shows `value ± error`, both to the precision asked for.
impl std::fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.value.fmt(formatter)?;
        formatter.write_str(" ± ")?;
        self.error.fmt(formatter)
    }
}

/// An estimate with what the ladders say of it.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) estimate: Estimate,
    /// The distance to the ladder that is furthest off.
    pub(crate) span: f64,
    /// The variance of the ladders' own estimates.
    pub(crate) between_ladders: f64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Resampled<T> {
    pub(super) pooled: T,
    pub(super) by_ladder: Vec<T>,
    pub(super) without_block: Vec<T>,
    /// From all samples again, with wider bins, and other choices where the method has to guess.
    pub(super) otherwise: T,
}

impl<T> Resampled<T> {
    pub(super) fn map<U>(&self, change: impl Fn(&T) -> U) -> Resampled<U> {
        Resampled {
            pooled: change(&self.pooled),
            by_ladder: self.by_ladder.iter().map(&change).collect(),
            without_block: self.without_block.iter().map(&change).collect(),
            otherwise: change(&self.otherwise),
        }
    }

    /// All but `otherwise`.
    pub(super) fn measured_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.pooled].into_iter().chain(&mut self.by_ladder).chain(&mut self.without_block)
    }
}

impl Resampled<f64> {
    pub(super) fn jackknife_variance(&self) -> f64 {
        let blocks = self.without_block.len() as f64;
        scatter(&self.without_block) * (blocks - 1.0) / blocks
    }

    pub(super) fn reading(&self) -> Reading {
        let (value, jackknife) = (self.pooled, self.jackknife_variance());
        let (ladders, blocks) = (self.by_ladder.len() as f64, self.without_block.len() as f64);
        let between_ladders = scatter(&self.by_ladder) / (ladders - 1.0);
        let between = between_ladders / ladders;
        let within =
            ((blocks - 1.0) * jackknife - (ladders - 1.0) * between) / (blocks - ladders).max(1.0);
        let span = self.by_ladder.iter().fold(0.0, |span, own| (own - value).abs().max(span));
        let noise = jackknife.max(between).sqrt();
        let noise = if between > DISAGREEMENT * within { noise.max(span) } else { noise };
        let error = noise.hypot(GUESSING_ERROR * (self.otherwise - value));
        Reading { estimate: Estimate { value, error }, span, between_ladders }
    }
}
