//! Every scale at which communities are distinct.
//!
//! The search gives about the finest level. [`finer`] completes it, [`coarser`] finds each level
//! above, and [`mixture`] weeds out those that only mix their neighbours.

mod coarser;
mod finer;
mod mixture;
mod tier;
mod ties;
mod tree;

use super::border::Border;
use super::context::Context;
use super::merge::Survey;
use super::search::{Found, is_more_than_fragments};
use crate::job::{Monitor, Pace};
use crate::modularity::ModularityMatrix;
use crate::optimize::{Family, GammaRange, favouring};
use crate::partition::ScoredPartition;
use coarser::coarser;
use finer::finer;
use mixture::{adds_little, is_between, is_patchy};
use tier::Tier;

/// No network has so many levels, but an uneven one can offer one more set after another.
const MOST_STEPS: usize = 16;

/// One scale at which a network's communities are distinct.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Level {
    /// The communities, with their Q at the variant's own resolution.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub communities: ScoredPartition,
    /// For each community, the one of the level above that holds it, or 0 in the first level.
    pub parents: Vec<usize>,
    /// The resolutions that favour this level: the optimiser finds no merge of its communities
    /// that raises Q there, and no split. Communities of unlike sizes often have none.
    pub gamma: Option<GammaRange>,
    /// The log-odds of these communities against none: how much better they explain the links,
    /// less what it takes to say who is in which.
    pub support: f64,
    /// The evidence on each adjacent pair of the communities.
    pub borders: Vec<Border>,
}

impl Found {
    /// The levels, coarsest first. The best supported takes the place of the communities found.
    /// Past the deadline, nothing more is divided, and no resolutions are looked for.
    pub(crate) fn levels(
        &mut self,
        matrix: &ModularityMatrix,
        family: Option<&Family>,
        seed: u64,
        pace: Pace,
        proceed: &(dyn Fn() -> bool + Sync),
    ) -> Vec<Level> {
        if !self.has_communities() {
            return Vec::new();
        }
        let mut tiers = self.tiers(seed, pace, proceed);
        tiers.reverse();
        let partition_at = |index: usize| tiers.get(index).map(|tier| &tier.groups.partition);
        let describe = |(index, tier): (usize, &Tier)| {
            let (partition, above) =
                (&tier.groups.partition, index.checked_sub(1).and_then(partition_at));
            let parent = |member: usize| above.map_or(0, |above| above.labels()[member]);
            let monitor = Monitor::relay(|| proceed() && !pace.deadline.has_passed());
            let gamma =
                |family| favouring(family, partition, partition_at(index + 1), seed, &monitor);
            Level {
                communities: matrix.scored(partition.clone()),
                parents: tier.groups.all.iter().map(|group| parent(group.members[0])).collect(),
                gamma: family.filter(|_| !pace.deadline.has_passed()).and_then(gamma),
                support: tier.support,
                borders: tier.borders.clone(),
            }
        };
        let levels: Vec<Level> = tiers.iter().enumerate().map(describe).collect();
        if let Some(best) = levels.iter().max_by(|a, b| a.support.total_cmp(&b.support)) {
            (self.partition, self.borders) =
                (best.communities.partition.clone(), best.borders.clone());
        }
        levels
    }

    /// The levels, finest first. If a finer one explains the triangles, the context forgets them.
    fn tiers(&mut self, seed: u64, pace: Pace, proceed: &(dyn Fn() -> bool + Sync)) -> Vec<Tier> {
        let searched = Survey::new(&self.context, proceed).groups(self.partition.clone());
        if let Some((mixed, divided)) = finer(&self.context, &searched, seed, pace, proceed) {
            let mut survey = Survey::new(&mixed, proceed);
            let mut tiers = climb(&mixed, &mut survey, divided);
            if is_finest_best(&tiers) {
                // Between the distinct communities, each single border has to hold.
                let strict = survey.merge(tiers.swap_remove(0).groups, true);
                let borders = survey.borders(&strict);
                tiers = climb(&mixed, &mut survey, Tier::new(strict, borders));
            }
            if is_more_than_fragments(&tiers[0].groups) {
                self.context = mixed;
                return tiers;
            }
        }
        let finest = Tier::new(searched, self.borders.clone());
        climb(&self.context, &mut Survey::new(&self.context, proceed), finest)
    }
}

/// `finest` and the levels above it, without mixtures.
fn climb(context: &Context, survey: &mut Survey, finest: Tier) -> Vec<Tier> {
    let mut joined = coarser(&context.links, &finest.groups);
    let mut tiers = vec![finest];
    for _ in 0..MOST_STEPS {
        let Some(sets) = joined else { break };
        let sets = survey.groups(sets);
        if adds_little(&tiers[tiers.len() - 1].groups, &sets) {
            joined = coarser(&context.links, &sets);
            continue;
        }
        let tested = survey.merge(sets, false);
        joined = coarser(&context.links, &tested);
        if is_more_than_fragments(&tested) {
            if let [.., below, middle] = &tiers[..]
                && is_between(&below.groups, &middle.groups, &tested)
            {
                tiers.pop();
            }
            let borders = survey.borders(&tested);
            tiers.push(Tier::new(tested, borders));
        }
    }
    if !is_finest_best(&tiers) && is_patchy(&tiers[0], &tiers[1].groups) {
        tiers.remove(0);
    }
    tiers
}

fn is_finest_best(tiers: &[Tier]) -> bool {
    !tiers.iter().any(|tier| tier.support > tiers[0].support)
}
