//! All averages against temperature, with their errors.

use rayon::prelude::*;

use super::Mixture;
use super::anchor::anchor;
use super::fit::{Fit, Model, overlap};
use super::integrate::CaloricCurve;
use super::resampled::{Reading, Resampled};
use super::reweight::Density;
use crate::ensemble::histogram::{Histogram, Moments};
use crate::ensemble::plan::Plan;
use crate::ensemble::record::{BLOCKS, Block, Log, moments, pool};
use crate::ensemble::target::Target;

#[derive(Clone, Debug)]
pub(crate) struct Curves {
    fits: Resampled<Fit>,
    /// The β that each rung's replica felt on average.
    pub(crate) betas: Vec<f64>,
}

impl Curves {
    pub(crate) fn new(target: &Target, plan: &Plan, logs: &[&Log]) -> Self {
        let (rungs, each) = (&plan.rungs[..], BLOCKS.div_ceil(logs.len()).max(2));
        let stretches: Vec<&[Block]> =
            logs.iter().flat_map(|log| log.blocks.chunks(log.blocks.len().div_ceil(each))).collect();
        let all = pool(stretches.iter().copied().flatten());
        let measured = moments([&all]);
        let is_reweighted = overlap(rungs, &measured);
        let fit = |block: &Block, bend: f64| {
            let measured = moments([block]);
            let model = match is_reweighted {
                true => Model::Reweighted(Density::new(rungs, block, target.log_count)),
                false => {
                    Model::Integrated(CaloricCurve::new(rungs, &measured, target.log_count, bend))
                }
            };
            let plain = rungs.iter().map(|rung| rung.beta).zip(measured);
            Fit { model, plain: plain.filter(|_| target.strategy.has_plain_rungs).collect() }
        };
        let without = |at: usize| {
            let others = stretches[..at].iter().chain(&stretches[at + 1..]);
            fit(&pool(others.copied().flatten()), 1.0)
        };
        let mut fits = Resampled {
            pooled: fit(&all, 1.0),
            by_ladder: logs.par_iter().map(|log| fit(&pool(&log.blocks), 1.0)).collect(),
            without_block: (0..stretches.len()).into_par_iter().map(without).collect(),
            otherwise: fit(&all.iter().map(Histogram::coarsened).collect(), 0.0),
        };
        if !target.strategy.has_plain_rungs {
            anchor(target, plan, logs, &measured, &mut fits);
        }
        let betas =
            rungs.iter().zip(&measured).map(|(rung, moments)| rung.beta_at(moments.mean)).collect();
        Self { fits, betas }
    }

    pub(crate) fn is_reweighted(&self) -> bool {
        matches!(self.pooled().model, Model::Reweighted(_))
    }

    /// ⟨Q⟩ without its error.
    pub(crate) fn mean(&self, beta: f64) -> f64 {
        self.pooled().moments(beta).mean
    }

    /// ⟨Q⟩, its variance, the entropy, ⟨Q⟩ + T·entropy, and the number and size of communities.
    pub(crate) fn at(&self, beta: f64) -> [Reading; 6] {
        self.read(|fit| {
            let Mixture { parts, entropy } = fit.mixture(beta);
            let own =
                fit.plain_rung(beta).map_or_else(|| Moments::mix(&parts), |rung| fit.plain[rung].1);
            [
                own.mean,
                own.variance,
                entropy,
                own.mean + entropy / beta,
                own.communities,
                own.community_size,
            ]
        })
    }

    /// What [`sample_weights`](Self::sample_weights) needs to know about samples with these scores.
    pub(crate) fn log_multiples(&self, scores: &[f64]) -> Vec<f64> {
        match &self.pooled().model {
            Model::Reweighted(density) => density.log_multiples(scores),
            Model::Integrated(_) => Vec::new(),
        }
    }

    /// The weight at β of each sample of one ladder, up to a factor. They are the weights of ⟨Q⟩.
    pub(crate) fn sample_weights(
        &self,
        beta: f64,
        scores: &[f64],
        log_multiples: &[f64],
    ) -> Vec<f64> {
        let rungs = (0..self.betas.len()).cycle().take(scores.len());
        match (self.pooled().plain_rung(beta), &self.pooled().model) {
            (Some(own), _) => rungs.map(|rung| f64::from(rung == own)).collect(),
            (None, Model::Integrated(curve)) => {
                let weights = curve.rung_weights(beta);
                rungs.map(|rung| weights[rung]).collect()
            }
            (None, Model::Reweighted(_)) => {
                let top = scores.iter().copied().fold(f64::MIN, f64::max);
                let logs = || {
                    scores.iter().zip(log_multiples).map(|(score, log)| log + beta * (score - top))
                };
                let most = logs().fold(f64::MIN, f64::max);
                logs()
                    .map(|log| if log - most > -20.0 { (log - most).exp() } else { 0.0 })
                    .collect()
            }
        }
    }

    pub(super) fn pooled(&self) -> &Fit {
        &self.fits.pooled
    }

    /// Any quantities of a fit, with their errors.
    pub(super) fn read<const N: usize>(&self, measure: impl Fn(&Fit) -> [f64; N]) -> [Reading; N] {
        let values = self.fits.map(measure);
        std::array::from_fn(|at| values.map(|row| row[at]).reading())
    }
}
