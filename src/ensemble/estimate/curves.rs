//! The same estimate from all samples, from each ladder, and without each block.

use rayon::prelude::*;

use super::Mixture;
use super::anchor::anchor;
use super::integrate::CaloricCurve;
use super::reweight::Density;
use crate::ensemble::ladder::Log;
use crate::ensemble::math::scatter;
use crate::ensemble::record::{Block, Moments, moments, pool};
use crate::ensemble::rung::Rung;
use crate::ensemble::target::{Moves, Target};

/// Rungs further apart than this many standard deviations of Q do not overlap.
const WIDEST_OVERLAP: f64 = 4.0;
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
pub(super) enum Model {
    Reweighted(Density),
    Integrated(CaloricCurve),
}

/// The thermodynamics according to one set of blocks.
#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub(super) model: Model,
    /// For the published algorithm: the β of each rung, with its plain averages.
    plain: Vec<(f64, Moments)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Curves {
    /// From all samples, then from each ladder, then without each block, and last from all samples
    /// again, with other choices where the method has to guess.
    fits: Vec<Fit>,
    ladders: usize,
    blocks: usize,
    /// The β that each rung's replica felt on average.
    pub(crate) betas: Vec<f64>,
}

impl Fit {
    pub(super) fn mixture(&self, beta: f64) -> Mixture {
        match &self.model {
            Model::Reweighted(density) => density.at(beta),
            Model::Integrated(curve) => curve.at(beta),
        }
    }

    pub(super) fn moments(&self, beta: f64) -> Moments {
        Moments::mix(&self.mixture(beta).parts)
    }

    fn plain_rung(&self, beta: f64) -> Option<usize> {
        self.plain.iter().position(|rung| (rung.0 - beta).abs() <= 1e-12 * beta)
    }
}

impl Curves {
    pub(crate) fn new(target: &Target, rungs: &[Rung], logs: &[&Log]) -> Self {
        let blocks: Vec<&Block> = logs.iter().flat_map(|log| &log.blocks).collect();
        let all = pool(blocks.iter().copied());
        let measured = moments(&all, rungs);
        let overlaps = rungs.windows(2).zip(measured.windows(2)).all(|(rungs, ends)| {
            let (low, rise) = (ends[0].mean, ends[1].mean - ends[0].mean);
            rungs[1].log_ratio(low, rise) - rungs[0].log_ratio(low, rise) < WIDEST_OVERLAP.powi(2)
        });
        let fit = |block: &Block, bend: f64| {
            let measured = moments(block, rungs);
            let model = match overlaps {
                true => Model::Reweighted(Density::new(rungs, block, target.log_count)),
                false => {
                    Model::Integrated(CaloricCurve::new(rungs, &measured, target.log_count, bend))
                }
            };
            let plain = rungs.iter().map(|rung| rung.beta).zip(measured);
            Fit { model, plain: plain.filter(|_| target.moves == Moves::Paper).collect() }
        };
        let without = |left_out: usize| {
            pool(blocks[..left_out].iter().chain(&blocks[left_out + 1..]).copied())
        };
        let mut fits = vec![fit(&all, 1.0)];
        fits.par_extend(logs.par_iter().map(|log| fit(&pool(&log.blocks), 1.0)));
        fits.par_extend((0..blocks.len()).into_par_iter().map(|block| fit(&without(block), 1.0)));
        fits.push(if overlaps { fits[0].clone() } else { fit(&all, 0.0) });
        if target.moves == Moves::All {
            anchor(target, logs, rungs, &measured, &mut fits);
        }

        let betas =
            rungs.iter().zip(&measured).map(|(rung, moments)| rung.beta_at(moments.mean)).collect();
        Self { fits, ladders: logs.len(), blocks: blocks.len(), betas }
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
        &self.fits[0]
    }

    /// Any quantities of a fit, with their errors.
    pub(super) fn read<const N: usize>(&self, measure: impl Fn(&Fit) -> [f64; N]) -> [Reading; N] {
        let values: Vec<[f64; N]> = self.fits.iter().map(measure).collect();
        std::array::from_fn(|at| {
            self.reading(&values.iter().map(|row| row[at]).collect::<Vec<f64>>())
        })
    }

    /// `values` has one entry for each fit.
    fn reading(&self, values: &[f64]) -> Reading {
        let (by_ladder, rest) = values[1..].split_at(self.ladders);
        let (without_block, otherwise) = (&rest[..self.blocks], rest[self.blocks]);
        let (value, ladders, blocks) = (values[0], self.ladders as f64, self.blocks as f64);
        let jackknife = scatter(without_block) * (blocks - 1.0) / blocks;
        let between_ladders = scatter(by_ladder) / (ladders - 1.0);
        let between = between_ladders / ladders;
        let within =
            ((blocks - 1.0) * jackknife - (ladders - 1.0) * between) / (blocks - ladders).max(1.0);
        let span = by_ladder.iter().fold(0.0, |span, own| (own - value).abs().max(span));
        let noise = jackknife.max(between).sqrt();
        let noise = if between > DISAGREEMENT * within { noise.max(span) } else { noise };
        let error = noise.hypot(GUESSING_ERROR * (otherwise - value));
        Reading { estimate: Estimate { value, error }, span, between_ladders }
    }
}
