//! Whether the network scores higher than null networks do.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::ensemble::{Diagnostics, Sampler};
use crate::error::{Result, check_length};
use crate::graph::Graph;
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::{Effort, maximise};
use crate::partition::ScoredPartition;
use crate::random::derive_seed;

/// A network beats chance if its p-value is at most this,
pub(super) const LEVEL: f64 = 0.05;
/// and its z-score at least this, which a normal variable is once in a hundred times.
pub(super) const LEAST_Z: f64 = 2.33;
/// The default number of null networks lies in this range.
const FEWEST_NULLS: usize = 24;
const MOST_NULLS: usize = 199;
/// Making and optimising a null network takes about as long as this many sweeps of one replica.
const SWEEPS_PER_NULL: usize = 4000;
/// Scores that differ by less than this share differ only by rounding.
const ROUNDING: f64 = 1e-10;
/// Keeps the random streams of the test apart from the sampler's.
const STREAM: u64 = u64::MAX;

type Model<'a> = Box<dyn Fn(&Graph, u64) -> Result<Graph> + Send + Sync + 'a>;

/// Where the null networks come from.
pub(super) enum NullSource<'a> {
    /// A function of the sampled graph and a seed.
    Model(Model<'a>),
    Given(Vec<Graph>),
}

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
    /// (1 + the null networks that score at least as high) / (1 + all null networks).
    pub p_value: f64,
    /// (score − mean of the null scores) / their standard deviation, or `None` if they do not vary.
    pub z_score: Option<f64>,
}

impl Significance {
    fn new(score: f64, null_scores: Vec<f64>) -> Self {
        let (count, rounding) = (null_scores.len() as f64, ROUNDING * score.abs().max(1e-3));
        let as_high = null_scores.iter().filter(|&&null| null >= score - rounding).count();
        let p_value = (1.0 + as_high as f64) / (1.0 + count);
        let mut test = Self { score, null_scores, p_value, z_score: None };
        let spread = test.null_spread().filter(|&(_, deviation)| deviation > rounding);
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
        self.p_value > LEVEL && self.p_value * (1 + self.null_scores.len()) as f64 <= 1.5
    }
}

/// The number of null networks that take about as long as the sampler did.
pub(super) fn affordable_nulls(run: &Diagnostics) -> usize {
    let sweeps = run.sweeps.saturating_mul(run.ladders * run.rung_betas.len());
    (sweeps / SWEEPS_PER_NULL).clamp(FEWEST_NULLS, MOST_NULLS)
}

/// Tests the sampler's graph, whose matrix is given. Also returns the partition that it scored.
pub(super) fn test(
    sampler: &Sampler,
    matrix: &ModularityMatrix,
    source: &NullSource,
    nulls: usize,
) -> Result<(Significance, ScoredPartition)> {
    let (seed, done) = (derive_seed(sampler.job.seed, STREAM), AtomicUsize::new(0));
    let proceed = || {
        let fraction = done.load(Ordering::Relaxed) as f64 / nulls as f64;
        sampler.job.monitor.proceed("testing against chance", fraction)
    };
    let optimise = |matrix: &ModularityMatrix, seed: u64| {
        let relay = |_| if proceed() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        maximise(matrix, Effort::Standard, None, seed, &Monitor::new(relay))
    };
    let score_null = |index: usize| -> Result<Option<f64>> {
        if !proceed() {
            return Ok(None);
        }
        let seed = derive_seed(seed, index as u64);
        let null = match source {
            NullSource::Given(networks) => networks[index].clone(),
            NullSource::Model(model) => {
                let null = model(&sampler.graph, seed)?;
                check_length("a null network", matrix.node_count(), null.node_count())?;
                null
            }
        };
        let best = optimise(&ModularityMatrix::new(&null, &sampler.variant)?, derive_seed(seed, 2));
        done.fetch_add(1, Ordering::Relaxed);
        // A run that was cut short has not had the same effort.
        Ok(proceed().then_some(best.modularity))
    };
    let own = optimise(matrix, seed);
    let scores = (0..nulls).into_par_iter().with_max_len(1).map(score_null);
    let scores = scores.collect::<Result<Vec<Option<f64>>>>()?.into_iter().flatten().collect();
    Ok((Significance::new(own.modularity, scores), own))
}
