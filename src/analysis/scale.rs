//! The temperatures at which to look, named by the share of the best Q that is lost there.

use crate::ensemble::Ensemble;
use crate::error::Result;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

/// The most of the ensemble's own temperatures that are taken over.
const MOST_REPORTED: usize = 48;
/// Neighbouring temperatures differ by at most this factor, and by at most this much loss,
const WIDEST_STEP: f64 = 2.0;
const WIDEST_LOSS: f64 = 0.1;
/// unless they are already this close, as they are at a first-order transition.
const NARROWEST_STEP: f64 = 1.005;
/// The hottest temperature has a loss within this of that of random partitions,
const MOLTEN: f64 = 0.05;
/// and is looked for over this many doublings.
const MOST_DOUBLINGS: usize = 60;
/// The consensus is taken where this much of the best Q is lost for each share of undecided edges,
const LOSS_PER_DOUBT: f64 = 0.125;
/// but at least this much.
const LEAST_LOSS: f64 = 0.002;
/// The temperature of a loss is found to within this factor.
const PRECISION: f64 = 1.01;

/// Measures Q from the best partition, at loss 0, down to singletons, at loss 1.
/// Unlike ⟨Q⟩/Q_max, that does not depend on the constant that a variant's diagonal adds to Q.
pub(super) struct Scale<'a> {
    ensemble: &'a Ensemble,
    range: f64,
    /// Rising temperatures, with their losses.
    points: Vec<(f64, f64)>,
}

impl<'a> Scale<'a> {
    pub(super) fn new(matrix: &ModularityMatrix, ensemble: &'a Ensemble) -> Result<Self> {
        let floor = matrix.score(&Partition::singletons(matrix.node_count()));
        // If singletons are best, there is nothing to lose.
        let range = ensemble.best.modularity - floor;
        let range = if range > 1e-12 * floor.abs() { range } else { f64::INFINITY };
        let scale = Self { ensemble, range, points: Vec::new() };

        let reported = ensemble.temperatures.iter();
        let reported = reported.step_by(ensemble.temperatures.len().div_ceil(MOST_REPORTED).max(1));
        let mut points: Vec<(f64, f64)> =
            reported.map(|at| (at.temperature, scale.loss(at.modularity.value))).collect();
        points.push(scale.point(ensemble.lowest_temperature())?);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by(|hotter, colder| hotter.0 < colder.0 * (1.0 + 1e-6));
        let (_, random) = scale.point(f64::MAX)?;
        for _ in 0..MOST_DOUBLINGS {
            let (temperature, loss) = points[points.len() - 1];
            if loss >= random - MOLTEN {
                break;
            }
            points.push(scale.point(2.0 * temperature)?);
        }
        Ok(Self { points, ..scale })
    }

    /// Rising temperatures from frozen to molten, close enough to interpolate between.
    pub(super) fn temperatures(&self) -> Result<Vec<f64>> {
        let mut pending: Vec<(f64, f64)> = self.points.iter().rev().copied().collect();
        let mut points: Vec<(f64, f64)> = Vec::new();
        while let Some(next) = pending.pop() {
            let (temperature, loss) = points.last().copied().unwrap_or(next);
            let step = next.0 / temperature;
            if step > WIDEST_STEP || (step > NARROWEST_STEP && next.1 - loss > WIDEST_LOSS) {
                pending.extend([next, self.point(between(temperature, next.0, 0.5))?]);
            } else {
                points.push(next);
            }
        }
        Ok(points.into_iter().map(|point| point.0).collect())
    }

    /// The loss of a partition with this Q.
    pub(super) fn loss(&self, modularity: f64) -> f64 {
        self.share(self.ensemble.best.modularity - modularity)
    }

    /// A difference of Q, in units of loss.
    pub(super) fn share(&self, difference: f64) -> f64 {
        difference / self.range
    }

    /// The temperature of the consensus: the `chosen` one if the run covers it, or else one that is
    /// higher where fewer edges are decided.
    pub(super) fn consensus_temperature(
        &self,
        chosen: Option<f64>,
        decided_edges: impl FnOnce() -> Result<f64>,
    ) -> Result<f64> {
        match chosen {
            Some(chosen) => Ok(chosen.max(self.ensemble.lowest_temperature())),
            None => self.temperature((LOSS_PER_DOUBT * (1.0 - decided_edges()?)).max(LEAST_LOSS)),
        }
    }

    /// The temperature just before this much is lost, or the lowest if there is no such place.
    pub(super) fn temperature(&self, loss: f64) -> Result<f64> {
        let Some(last) = self.points.iter().rposition(|point| point.1 <= loss) else {
            return Ok(self.points[0].0);
        };
        let mut colder = self.points[last].0;
        let Some(&(mut hotter, _)) = self.points.get(last + 1) else { return Ok(self.points[0].0) };
        while hotter > PRECISION * colder {
            let (middle, lost) = self.point(between(colder, hotter, 0.5))?;
            *(if lost <= loss { &mut colder } else { &mut hotter }) = middle;
        }
        Ok(colder)
    }

    fn point(&self, temperature: f64) -> Result<(f64, f64)> {
        Ok((temperature, self.loss(self.ensemble.at(temperature)?.modularity.value)))
    }
}

/// Interpolates between two temperatures on a logarithmic scale.
pub(super) fn between(colder: f64, hotter: f64, fraction: f64) -> f64 {
    colder * (hotter / colder).powf(fraction)
}
