//! Standard errors of frequencies, from the scatter between independent ladders.
//!
//! Draws within a ladder are correlated, and some are repeats, so only whole ladders count as
//! independent. But a few ladders can agree by luck. So each figure borrows the worth of one more
//! ladder from all figures of its kind.

/// Even a frequency of 0 or 1 is as much in doubt as one this far from it.
const LEAST_DOUBT: f64 = 0.03;

/// A frequency, as each ladder has measured it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Readings {
    sum: f64,
    squares: f64,
}

impl Readings {
    /// Adds one ladder's mean. A ladder that is left out counts as 0.
    pub(super) fn add(&mut self, mean: f64) {
        self.sum += mean;
        self.squares += mean * mean;
    }

    pub(super) fn measured(self, ladders: usize) -> Measured {
        let (count, mean) = (ladders as f64, self.sum / ladders as f64);
        let variance = (self.squares / count - mean * mean).max(0.0) / (count - 1.0);
        Measured { mean, variance }
    }
}

/// A mean over the ladders, with its variance as their scatter alone suggests it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measured {
    pub(super) mean: f64,
    pub(super) variance: f64,
}

impl Measured {
    /// What the variance of a frequency tends to be proportional to.
    fn doubt(self) -> f64 {
        (self.mean * (1.0 - self.mean)).max(0.0) + LEAST_DOUBT
    }
}

/// What figures of one kind have in common.
pub(super) struct Pool {
    variance_per_doubt: f64,
    ladders: f64,
    /// Nothing is known to better than half a draw.
    least_variance: f64,
}

impl Pool {
    /// Each figure comes with its weight. `draws` is the number of all ladders together.
    pub(super) fn new(
        figures: impl Iterator<Item = (f64, Measured)>,
        ladders: usize,
        draws: usize,
    ) -> Self {
        let (variance, doubt) = figures.fold((0.0, 0.0), |(variance, doubt), (weight, it)| {
            (variance + weight * it.variance, doubt + weight * it.doubt())
        });
        Self {
            variance_per_doubt: variance / doubt.max(LEAST_DOUBT),
            ladders: ladders as f64,
            least_variance: (0.5 / draws as f64).powi(2),
        }
    }

    pub(super) fn error(&self, figure: Measured) -> f64 {
        let usual = self.variance_per_doubt * figure.doubt();
        let variance = ((self.ladders - 1.0) * figure.variance + usual) / self.ladders;
        // Figures of one kind share their luck, so the fewer the ladders, the more must be allowed.
        let allowance = self.ladders / (self.ladders - 1.0);
        (allowance * variance + self.least_variance).sqrt()
    }
}
