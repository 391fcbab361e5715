//! Whether the network scores higher than null networks do.

/// A network beats chance if its p-value is at most this,
pub(super) const LEVEL: f64 = 0.05;
/// and its z-score at least this, which a normal variable is once in a hundred times.
pub(super) const LEAST_Z: f64 = 2.33;
/// A lead is far beyond chance if normal scores would give it at most this often,
const FAR_AT_ONE_LOOK: f64 = 1e-5;
/// which over the fewer than 100 looks of a test adds up to at most this.
const FAR_LEVEL: f64 = 0.001;
/// Scores may be skewed, so such a lead also has at least this z-score.
pub(super) const FAR_Z: f64 = 10.0;
/// Scores that differ by less than this share differ only by rounding.
const ROUNDING: f64 = 1e-10;

/// The network's modularity against that of null networks, at equal effort of the optimiser.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Significance {
    /// The network's Q after one run of the optimiser. The sampler's best is often a little higher,
    /// but that would be an unfair comparison.
    pub score: f64,
    /// The Q of each null network after one such run. After a cancel there may be none.
    pub null_scores: Vec<f64>,
    /// (1 + the null networks that score at least as high) / (1 + all null networks), or 0.001 if
    /// the network is `far_beyond` them.
    pub p_value: f64,
    /// Whether the test stopped early, because the lead is too large to need more null networks.
    /// The p-value is then a bound, which assumes that the null scores are roughly normal.
    #[cfg_attr(feature = "serde", serde(default))]
    pub far_beyond: bool,
    /// (score − mean of the null scores) / their standard deviation, or `None` if they do not vary.
    pub z_score: Option<f64>,
}

impl Significance {
    pub(super) fn new(score: f64, null_scores: Vec<f64>) -> Self {
        let mut test = Self { score, null_scores, p_value: 1.0, far_beyond: false, z_score: None };
        test.p_value = (1 + test.as_high()) as f64 / (1 + test.null_scores.len()) as f64;
        let spread = test.null_spread().filter(|&(_, deviation)| deviation > test.rounding());
        test.z_score = spread.map(|(mean, deviation)| (score - mean) / deviation);
        test
    }

    /// The mean and the standard deviation of the null scores, if there are at least two.
    pub fn null_spread(&self) -> Option<(f64, f64)> {
        let scores = ndarray::aview1(&self.null_scores);
        scores.mean().filter(|_| scores.len() > 1).map(|mean| (mean, scores.std(1.0)))
    }

    /// Whether the p-value is at most 0.05, and the z-score, if there is one, at least 2.33.
    pub fn beats_chance(&self) -> bool {
        self.p_value <= LEVEL && self.z_score.is_none_or(|z| z >= LEAST_Z)
    }

    /// Whether there were too few null networks to reach the level, and none scored as high.
    pub(super) fn needs_more_nulls(&self) -> bool {
        self.p_value > LEVEL && self.as_high() == 0
    }

    /// The number of null networks that score at least as high.
    pub(super) fn as_high(&self) -> usize {
        self.null_scores.iter().filter(|&&null| null >= self.score - self.rounding()).count()
    }

    /// The same test as one that stops here, if the network is far beyond its null networks.
    pub(super) fn stopped_far_beyond(&self) -> Option<Self> {
        let (count, z) = (self.null_scores.len() as f64, self.z_score?);
        // The lead of one more normal score has Student's distribution, whose tail this bounds.
        let (t_squared, freedom) = (z * z / (1.0 + 1.0 / count), count - 1.0);
        let tail = (1.0 + t_squared / freedom).powf(-freedom / 2.0) / 2.0;
        let is_far = self.as_high() == 0 && z >= FAR_Z && tail <= FAR_AT_ONE_LOOK;
        is_far.then(|| Self { p_value: FAR_LEVEL, far_beyond: true, ..self.clone() })
    }

    fn rounding(&self) -> f64 {
        ROUNDING * self.score.abs().max(1e-3)
    }
}
