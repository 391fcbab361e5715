//! The thermodynamics according to one set of samples.

use super::Mixture;
use super::integrate::CaloricCurve;
use super::reweight::Density;
use crate::ensemble::histogram::Moments;
use crate::ensemble::rung::Rung;

/// Rungs further apart than this many standard deviations of Q do not overlap.
const WIDEST_OVERLAP: f64 = 4.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Model {
    Reweighted(Density),
    Integrated(CaloricCurve),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fit {
    pub(super) model: Model,
    /// For the published algorithm: the β of each rung, with its plain averages.
    pub(super) plain: Vec<(f64, Moments)>,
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

    pub(super) fn plain_rung(&self, beta: f64) -> Option<usize> {
        self.plain.iter().position(|rung| (rung.0 - beta).abs() <= 1e-12 * beta)
    }
}

/// Whether each rung, with these averages, has samples that could be its neighbours'.
pub(crate) fn overlap(rungs: &[Rung], measured: &[Moments]) -> bool {
    rungs.windows(2).zip(measured.windows(2)).all(|(rungs, ends)| {
        let (low, rise) = (ends[0].mean, ends[1].mean - ends[0].mean);
        rungs[1].log_ratio(low, rise) - rungs[0].log_ratio(low, rise) < WIDEST_OVERLAP.powi(2)
    })
}
