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
use crate::partition::{Partition, ScoredPartition};
use coarser::coarser;
use finer::{agree, finer};
use mixture::{adds_little, is_between, is_patchy};
use tier::{Tier, support};

/// No network has so many levels, but an uneven one can offer one more set after another.
const MOST_STEPS: usize = 16;
/// A few merges leave a level with this adjusted Rand index to what it was.
const NEARLY_EQUAL: f64 = 0.9;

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
    /// The log-odds of this level and those above it against no communities: how much better they
    /// explain the links, less what it takes to say who is in which.
    pub support: f64,
    /// The evidence on each adjacent pair of the communities.
    pub borders: Vec<Border>,
}

impl Found {
    /// The levels, coarsest first. The best supported of those whose borders all hold takes the
    /// place of the communities found. Past the deadline, nothing more is divided, and no
    /// resolutions are looked for.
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
        let mut levels: Vec<Level> = Vec::new();
        let whole = Partition::whole(matrix.node_count());
        let holds: Vec<bool> = tiers.iter().rev().map(Tier::holds).collect();
        while let Some(Tier { groups, borders }) = tiers.pop() {
            let (above, earlier) =
                levels.last().map_or((&whole, 0.0), |it| (&it.communities.partition, it.support));
            let below = tiers.last().map(|tier| &tier.groups.partition);
            let monitor = Monitor::relay(|| proceed() && !pace.deadline.has_passed());
            let gamma = |family| favouring(family, &groups.partition, below, seed, &monitor);
            levels.push(Level {
                communities: matrix.scored(groups.partition.clone()),
                parents: groups.all.iter().map(|group| above.labels()[group.members[0]]).collect(),
                gamma: family.filter(|_| !pace.deadline.has_passed()).and_then(gamma),
                support: earlier + support(&groups, above),
                borders,
            });
        }
        let best = levels.iter().zip(holds).max_by(|(a, first), (b, second)| {
            first.cmp(second).then(a.support.total_cmp(&b.support))
        });
        if let Some((best, _)) = best {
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
            if !tiers.iter().any(Tier::holds) {
                // Some level must serve as the distinct communities, if a few merges make it fit.
                let whole = tiers.swap_remove(0).groups;
                let strict = survey.merge(survey.groups(whole.partition.clone()), true);
                let strict =
                    agree(&strict, &whole, NEARLY_EQUAL).then(|| Tier::new(strict, &mut survey));
                tiers = strict.map_or_else(Vec::new, |strict| climb(&mixed, &mut survey, strict));
            }
            if tiers.first().is_some_and(|finest| finest.groups.all.len() > searched.all.len()) {
                self.context = mixed;
                return tiers;
            }
        }
        let finest = Tier { groups: searched, borders: std::mem::take(&mut self.borders) };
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
            tiers.push(Tier::new(tested, survey));
        }
    }
    while matches!(&tiers[..], [finest, above, ..] if is_patchy(&finest.groups, &above.groups)) {
        tiers.remove(0);
    }
    tiers
}
