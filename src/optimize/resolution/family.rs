//! One variant at all its resolutions.

use super::curve::Curve;
use crate::error::{Error, Result, check_positive};
use crate::graph::Graph;
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::partition::Partition;

/// The unit of a linear axis is a power of this, which makes it 1 wherever γ = 1 is usual.
const ROUND: f64 = 8.0;
/// A variant's Q may stray so far from the curve that it promises.
const SLACK: f64 = 1e-9;

/// The matrices of one variant on one graph, by γ.
pub(crate) struct Family<'a> {
    graph: &'a Graph,
    variant: &'a dyn GeneralizedModularity,
    /// The matrix at the variant's own γ.
    own: &'a ModularityMatrix,
    law: Law,
    pub(super) axis: Axis,
}

/// How Q depends on γ.
enum Law {
    /// γ is a factor on the null term.
    Linear,
    /// The scores of these matrices fix a [`Curve`]. They are at 1, 2 and 3 times the unit of the axis.
    Quadratic(Box<[ModularityMatrix; 3]>),
}

impl<'a> Family<'a> {
    /// `own` is the matrix of `variant` on `graph`.
    pub(crate) fn new(
        graph: &'a Graph,
        variant: &'a dyn GeneralizedModularity,
        own: &'a ModularityMatrix,
    ) -> Result<Self> {
        let unit = graph.volume() / graph.node_count() as f64;
        let [Some(a), Some(b), Some(c)] = [1.0, 2.0, 3.0].map(|it| variant.with_gamma(it * unit))
        else {
            let gamma = check_positive("γ", variant.gamma())?;
            let balance = gamma * own.links.strengths().iter().sum::<f64>() / own.null.extent();
            let unit = Some(ROUND.powf(balance.log(ROUND).round())).filter(|it| it.is_normal());
            let (law, axis) = (Law::Linear, Axis { origin: 0.0, unit: unit.unwrap_or(gamma) });
            return Ok(Self { graph, variant, own, law, axis });
        };
        let [a, b, c] = [a, b, c].map(|variant| ModularityMatrix::new(graph, variant));
        let (law, axis) = (Law::Quadratic([a?, b?, c?].into()), Axis { origin: 0.0, unit });
        let family = Self { graph, variant, own, law, axis };
        family.check_law()?;
        Ok(Self { axis: Axis { origin: family.lowest_gamma(), unit }, ..family })
    }

    pub(super) fn own_gamma(&self) -> f64 {
        self.variant.gamma()
    }

    pub(super) fn is_linear(&self) -> bool {
        matches!(self.law, Law::Linear)
    }

    /// The matrix at `gamma`, if the variant is defined there.
    pub(super) fn at(&self, gamma: f64) -> Result<ModularityMatrix> {
        match self.variant.with_gamma(gamma) {
            Some(variant) => ModularityMatrix::new(self.graph, variant),
            None if gamma >= 0.0 => Ok(self.own.at_resolution(gamma / self.own_gamma())),
            None => Err(Error::parameter("γ", gamma, "at least 0")),
        }
    }

    /// Takes O(n + m).
    pub(super) fn curve(&self, partition: &Partition) -> Curve {
        match &self.law {
            Law::Linear => {
                let (own, labels) = (self.own, partition.labels());
                let inside =
                    |node: usize| own.weight_to(node, |other| labels[other] == labels[node]);
                let links: f64 =
                    (0..labels.len()).map(|node| own.diagonal[node] + inside(node)).sum();
                let volumes =
                    own.null.community_volumes(labels.iter().copied(), partition.community_count());
                let expected: f64 = volumes.iter().map(|volume| own.null.within(volume)).sum();
                Curve::line(links / own.norm, -expected / own.norm / self.own_gamma())
            }
            Law::Quadratic(matrices) => {
                let value = |(steps, matrix): (f64, &ModularityMatrix)| {
                    matrix.score(partition) * self.inflation(steps * self.axis.unit)
                };
                let points = [(1.0, &matrices[0]), (2.0, &matrices[1]), (3.0, &matrices[2])];
                Curve::parabola(self.axis.unit, points.map(value))
            }
        }
    }

    /// The value of a [`Curve`] for each unit of Q.
    pub(super) fn inflation(&self, gamma: f64) -> f64 {
        let Law::Quadratic(matrices) = &self.law else { return 1.0 };
        let growth = matrices[1].norm / matrices[0].norm - 1.0;
        (1.0 + growth * (gamma / self.axis.unit - 1.0)).powi(2)
    }

    /// Refuses a variant of the user's own whose break points would come out wrong.
    fn check_law(&self) -> Result<()> {
        let (gamma, alone) = (5.0 * self.axis.unit, Partition::singletons(self.own.node_count()));
        let (found, promised) =
            (self.at(gamma)?.score(&alone), self.curve(&alone).at(gamma) / self.inflation(gamma));
        if (found - promised).abs() <= SLACK * found.abs().max(1.0) {
            return Ok(());
        }
        let reason = "the variant's `with_gamma` makes Q·norm² more than quadratic in γ".into();
        Err(Error::Undefined { what: "a search over resolutions", reason })
    }

    fn lowest_gamma(&self) -> f64 {
        let (mut invalid, mut valid) = (-self.axis.unit, self.axis.unit);
        for _ in 0..=Axis::OCTAVES as usize {
            let middle = f64::midpoint(invalid, valid);
            *(if self.at(middle).is_ok() { &mut valid } else { &mut invalid }) = middle;
        }
        valid
    }
}

/// A logarithmic scale of γ.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// The variant is defined above this.
    pub(super) origin: f64,
    /// At about this far above the origin, the null term weighs as much as the links.
    unit: f64,
}

impl Axis {
    /// No resolution is looked at that is more doublings than this from the unit.
    pub(super) const OCTAVES: f64 = 40.0;

    pub(super) fn gamma(self, octave: f64) -> f64 {
        self.origin + self.unit * octave.exp2()
    }

    pub(super) fn octave(self, gamma: f64) -> f64 {
        ((gamma - self.origin).max(0.0) / self.unit).log2().max(-Self::OCTAVES)
    }
}
