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
use crate::ensemble::record::{Block, Log, blocks_per_ladder, moments, pool};
use crate::ensemble::target::Target;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Curves {
    fits: Resampled<Fit>,
    /// The β that each rung's replica felt on average.
    pub(crate) betas: Vec<f64>,
}

impl Curves {
    pub(crate) fn new(target: &Target, plan: &Plan, logs: &[&Log]) -> Self {
        let rungs = &plan.rungs[..];
        let by_ladder: Vec<Block> = logs.par_iter().map(|log| pool(&log.blocks)).collect();
        let all: Vec<&Block> = by_ladder.iter().collect();
        let measured = moments(&by_ladder);
        let is_reweighted = overlap(rungs, &measured);
        let fit = |ladders: &[&Block], is_otherwise: bool| {
            let model = if is_reweighted {
                let mut block = pool(ladders.iter().copied());
                if is_otherwise {
                    block = block.iter().map(Histogram::coarsened).collect();
                }
                Model::Reweighted(Density::new(rungs, &block, target.log_count))
            } else {
                let (measured, bend) = (thermal_moments(ladders), f64::from(!is_otherwise));
                Model::Integrated(CaloricCurve::new(rungs, &measured, target.log_count, bend))
            };
            let plain = || rungs.iter().map(|rung| rung.beta).zip(moments(ladders.iter().copied()));
            let plain =
                if target.strategy.has_plain_rungs { plain().collect() } else { Vec::new() };
            Fit { model, plain }
        };
        let blocks = logs[0].blocks.len();
        let length = blocks.div_ceil(blocks_per_ladder(logs.len()));
        let stretches = blocks.div_ceil(length);
        let without = |at: usize| {
            let (ladder, left_out) = (at / stretches, at % stretches);
            let rest = logs[ladder].blocks.iter().enumerate().filter(|b| b.0 / length != left_out);
            let (rest, mut ladders) = (pool(rest.map(|block| block.1)), all.clone());
            ladders[ladder] = &rest;
            ladders.retain(|block| !block.is_empty());
            fit(&ladders, false)
        };
        let mut fits = Resampled {
            pooled: fit(&all, false),
            by_ladder: all.par_iter().map(|&ladder| fit(&[ladder], false)).collect(),
            without_block: (0..logs.len() * stretches).into_par_iter().map(without).collect(),
            otherwise: fit(&all, true),
        };
        // Inert nodes have an entropy of their own that never freezes.
        if !target.strategy.has_plain_rungs && target.inert.0 == 0 {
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

/// The averages on each rung, with the variance inside the ladders. What lies between them is not
/// heat, but their error.
fn thermal_moments(ladders: &[&Block]) -> Vec<Moments> {
    let own: Vec<Vec<Moments>> = ladders.iter().map(|&ladder| moments([ladder])).collect();
    let mut pooled = moments(ladders.iter().copied());
    for (rung, pooled) in pooled.iter_mut().enumerate() {
        pooled.variance = own.iter().map(|own| own[rung].variance).sum::<f64>() / own.len() as f64;
    }
    pooled
}
