//! Whether independent ladders agree well enough on what the analysis reports.

use rayon::prelude::*;

use super::draws::{Allowance, Picks};
use super::errors::Readings;
use super::groups::Groups;
use super::node_map::NodeMap;
use super::robustness::rough_decided_edges;
use super::scale::Scale;
use crate::ensemble::Ensemble;
use crate::error::Result;
use crate::modularity::{ModularityMatrix, Tally};

/// Ladders that have found the same structure give memberships with at most this error,
const PRECISE: f64 = 0.04;
/// and a loss with at most this one, which shows that they are at the same temperature.
const ROUGH_LOSS: f64 = 0.01;
/// Ladders in different optima may differ by this standard deviation. Independent optima of real
/// networks differ by 0.15 to 0.2, and no affordable run brings them closer.
const SCATTER: f64 = 0.25;
/// More ladders than this do not tighten the tolerance.
const MOST_LADDERS: usize = 4;
/// But their optima must be equally good: the loss has at most this error, or this share of itself.
const CLOSE_LOSS: f64 = 0.003;
const SHARE_OF_LOSS: f64 = 0.1;
/// Keeps the cost to that of a few sweeps.
const DRAWS: Allowance = Allowance { draws: 96, labels: 1 << 16 };

/// How well the consensus, the memberships and the cohesions are known.
///
/// The errors are standard errors at the temperature of the consensus, from the scatter between
/// independent ladders. They are measured on the communities of the best partition, and are
/// root-mean-squares over the nodes. An analysis has settled in either of two cases:
///
/// - The ladders agree: `membership_error` is at most 0.04, and `loss_error` at most 0.01.
/// - They rest in different optima that are equally good: `loss_error` is at most 0.003 or a tenth
///   of the loss, and `membership_error` at most 0.125, or 0.18 with two ladders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Settling {
    /// Whether `shortfall` is at most 1.
    pub settled: bool,
    /// The factor by which the errors miss the nearer of the two cases.
    pub shortfall: f64,
    /// The error of a node's membership of its own community.
    pub membership_error: f64,
    /// The error of the cohesion of a node's community. It is never above `membership_error`.
    pub cohesion_error: f64,
    /// The error of ⟨Q⟩, as a share of the range from singletons to the best partition.
    pub loss_error: f64,
}

impl Settling {
    /// Judges an ensemble of this matrix, at the user's `temperature` if there is one. It reads
    /// about 200 draws, in O(n) each, so it can serve as the sampler's stopping rule.
    pub(crate) fn measure(
        matrix: &ModularityMatrix,
        ensemble: &Ensemble,
        temperature: Option<f64>,
    ) -> Result<Self> {
        let (scale, map) = (Scale::new(matrix, ensemble)?, NodeMap::new(matrix, None));
        let decided_edges = || rough_decided_edges(matrix, ensemble, &scale);
        let temperature = scale.consensus_temperature(temperature, decided_edges)?;
        let picks = Picks::new(ensemble, &map, temperature, DRAWS.count(&map))?;
        let [membership_error, cohesion_error] =
            errors(&Groups::new(&ensemble.best.partition, &map), &picks);
        let modularity = ensemble.at(temperature)?.modularity;
        let (loss, loss_error) = (scale.loss(modularity.value), scale.share(modularity.error));

        let ladders = ensemble.diagnostics.ladders.min(MOST_LADDERS) as f64;
        let alike = (membership_error / PRECISE).max(loss_error / ROUGH_LOSS);
        let equally_good = (membership_error * ladders.sqrt() / SCATTER)
            .max(loss_error / CLOSE_LOSS.max(SHARE_OF_LOSS * loss));
        let shortfall = alike.min(equally_good);
        let settled = shortfall <= 1.0;
        Ok(Self { settled, shortfall, membership_error, cohesion_error, loss_error })
    }
}

/// The errors of memberships and of cohesions, over the nodes that are not alone in their groups.
fn errors(groups: &Groups, picks: &Picks) -> [f64; 2] {
    let ladders: Vec<Vec<f64>> =
        picks.ladders().map(|numbers| own_memberships(groups, picks, numbers)).collect();
    let variance = |reading: &dyn Fn(&[f64]) -> f64| {
        let mut readings = Readings::default();
        ladders.iter().for_each(|ladder| readings.add(reading(ladder)));
        readings.measured(ladders.len()).variance
    };
    let (mut sums, mut nodes) = ([0.0; 2], 0);
    for size in groups.proper().map(|(_, members)| members.len()) {
        let members = nodes..nodes + size;
        let cohesion = |it: &[f64]| it[members.clone()].iter().sum::<f64>() / size as f64;
        sums[0] += members.clone().map(|node| variance(&|it| it[node])).sum::<f64>();
        sums[1] += size as f64 * variance(&cohesion);
        nodes += size;
    }
    sums.map(|sum| (sum / nodes.max(1) as f64).sqrt())
}

/// Each node's membership of its own group in these draws, group by group.
fn own_memberships(groups: &Groups, picks: &Picks, numbers: &[usize]) -> Vec<f64> {
    let nodes = groups.proper().map(|(_, members)| members.len()).sum();
    let add_draw = |mut sums: Vec<f64>, &number: &usize| {
        let draw = picks.read(number);
        let (mut tally, mut next) = (Tally::new(draw.sizes.len()), sums.iter_mut());
        for (_, members) in groups.proper() {
            let labels = members.iter().map(|&node| draw.labels[node as usize]);
            labels.clone().for_each(|label| tally.add(label, 1.0));
            labels.zip(&mut next).for_each(|(label, sum)| *sum += tally.weight(label) - 1.0);
            tally.clear();
        }
        sums
    };
    // Whole numbers add up alike in any order.
    let add = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    let companions = numbers.par_iter().with_min_len(4).fold(|| vec![0.0; nodes], add_draw);
    let others = groups.proper().flat_map(|(group, members)| {
        std::iter::repeat_n((groups.sizes[group] - 1) * numbers.len(), members.len())
    });
    let companions = companions.reduce_with(add).unwrap_or_default();
    companions.into_iter().zip(others).map(|(sum, others)| sum / others as f64).collect()
}
