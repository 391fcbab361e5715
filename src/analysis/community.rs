//! How firmly each community holds together, and when it melts.

use rayon::prelude::*;

use super::description::Grouping;
use super::scale::between;
use crate::error::Result;
use crate::modularity::Tally;
use crate::partition::Partition;

/// The cohesion from which a community is solid.
pub(super) const SOLID: f64 = 0.8;
/// The cohesion below which a community has melted.
const MELTED: f64 = 0.5;

/// One community, distinct or of the consensus.
///
/// Its *cohesion* at a temperature is the mean [membership](super::Membership) of its own nodes.
/// In the consensus, that is the chance that two of its members are together. For a distinct
/// community, it is rescaled so that random draws give 0. A lone node's cohesion is given as 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Community {
    /// The number of its nodes.
    pub size: usize,
    /// Its cohesion at the [temperature of the consensus](super::Analysis::temperature).
    pub cohesion: f64,
    /// Its cohesion at each of the [temperatures](super::Analysis::temperatures) of the analysis.
    pub cohesion_curve: Vec<f64>,
    /// The highest temperature at which its cohesion falls through ½, or `None` if it never does.
    pub melting_temperature: Option<f64>,
    /// Whether `cohesion` is at least 0.8, and the verdict is [robust](super::Verdict::Robust).
    /// Noise has cohesive communities too.
    pub solid: bool,
}

impl Community {
    /// `"solid"`, `"fragile"`, `"alone"` for a single node, or `"unproven"` if it is cohesive, but
    /// the network was not shown to have real communities.
    pub fn state(&self) -> &'static str {
        match (self.size, self.solid) {
            (1, _) => "alone",
            (_, true) => "solid",
            _ if self.cohesion >= SOLID => "unproven",
            _ => "fragile",
        }
    }

    fn new(
        size: usize,
        cohesion: f64,
        temperatures: &[f64],
        curve: Vec<f64>,
        is_robust: bool,
    ) -> Self {
        let last = curve.windows(2).rposition(|ends| ends[0] >= MELTED && ends[1] < MELTED);
        let melting_temperature = last.map(|at| {
            let fraction = (curve[at] - MELTED) / (curve[at] - curve[at + 1]);
            between(temperatures[at], temperatures[at + 1], fraction)
        });
        let solid = is_robust && cohesion >= SOLID;
        Self { size, cohesion, cohesion_curve: curve, melting_temperature, solid }
    }
}

/// The communities of several partitions, in the given `draws` and through all `temperatures`.
/// They are measured together, because drawing takes as long as measuring.
pub(super) fn communities<const N: usize>(
    groupings: [(&Partition, Grouping); N],
    draws: &[Partition],
    temperatures: &[f64],
    draws_at: impl Fn(f64) -> Result<Vec<Partition>> + Sync,
    is_robust: bool,
) -> Result<[Vec<Community>; N]> {
    let groupings = groupings.map(|(partition, of)| (partition.communities(), of));
    let measure = |draws: &[Partition]| {
        groupings.each_ref().map(|(groups, of)| cohesions(groups, draws, *of))
    };
    let rows = temperatures.par_iter().map(|&temperature| Ok(measure(&draws_at(temperature)?)));
    let (rows, own): (Vec<[Vec<f64>; N]>, _) = (rows.collect::<Result<_>>()?, measure(draws));
    Ok(std::array::from_fn(|which| {
        let describe = |(index, members): (usize, &Vec<usize>)| {
            let curve = rows.iter().map(|row| row[which][index]).collect();
            Community::new(members.len(), own[which][index], temperatures, curve, is_robust)
        };
        groupings[which].0.iter().enumerate().map(describe).collect()
    }))
}

/// The cohesion of each group. Takes O(n) a draw.
pub(super) fn cohesions(groups: &[Vec<usize>], draws: &[Partition], of: Grouping) -> Vec<f64> {
    let mut tally = Tally::new(draws[0].node_count());
    let mut sums = vec![0.0; groups.len()];
    let grouped: usize = groups.iter().map(Vec::len).filter(|&size| size > 1).sum();
    for draw in draws {
        let sizes = draw.sizes();
        for (members, sum) in groups.iter().zip(&mut sums) {
            members.iter().for_each(|&node| tally.add(draw.labels()[node] as u32, 1.0));
            tally.drain(|drawn, count| {
                let (others, companions) = (members.len() - 1, sizes[drawn as usize] - 1);
                let membership = (count - 1.0) / of.full_company(others, companions);
                let by_chance = of.chance_membership(others, companions, grouped);
                *sum += count * (membership - by_chance) / (1.0 - by_chance);
            });
        }
    }
    let mean =
        |(sum, members): (f64, &Vec<usize>)| sum.max(0.0) / (members.len() * draws.len()) as f64;
    sums.into_iter().zip(groups).map(mean).collect()
}
