//! The test of communities that the user brings.

use foldhash::HashMap;

use super::border::Border;
use super::chance::beats_chance;
use super::groups::{Group, Groups, Pair};
use super::levels::Level;
use super::merge::Survey;
use super::search::{Found, is_more_than_fragments};
use crate::modularity::Tally;
use crate::partition::Partition;

/// A part of a given community counts if it has this share of its nodes, or else most of the nodes
/// of a distinct community. Smaller ones are strays.
const LEAST_PART: f64 = 0.2;
/// Given communities stand for a distinct one if the two have this share of their nodes in common.
const LEAST_OVERLAP: f64 = 2.0 / 3.0;

/// What the test of borders says of one given community.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Standing {
    /// Whether it has links of its own, and is merged with no other.
    pub distinct: bool,
    /// Of the given communities that it is merged with, the one that it has the most links to.
    pub joins: Option<usize>,
    /// How many communities of the finest [level](super::Level) it holds a real share of.
    /// From 2, it hides distinct parts.
    pub parts: usize,
}

/// The outcome of testing a given partition.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Appraisal {
    pub(crate) merged: Partition,
    /// The borders before the merges, and after them.
    pub(crate) borders: Vec<Border>,
    pub(crate) merged_borders: Vec<Border>,
    pub(crate) standings: Vec<Standing>,
}

impl Found {
    /// Tests a partition that fits the graph. The `levels` are those of this search.
    pub(crate) fn appraise(
        &self,
        given: &Partition,
        levels: &[Level],
        proceed: &(dyn Fn() -> bool + Sync),
    ) -> Appraisal {
        let mut survey = Survey::new(&self.context, proceed);
        let mut merged = survey.merge(survey.groups(given.clone()), false);
        if !is_more_than_fragments(&merged) {
            merged = survey.groups(Partition::whole(given.node_count()));
        }
        let groups = survey.groups(given.clone());
        for level in levels {
            merged =
                survey.groups(respecting(&groups, &merged.partition, &level.communities.partition));
        }
        Appraisal::new(survey, given, merged, levels)
    }

    /// The same for a network in which nothing is distinct, as null networks divide as well.
    pub(crate) fn dismiss(
        &self,
        given: &Partition,
        proceed: &(dyn Fn() -> bool + Sync),
    ) -> Appraisal {
        let survey = Survey::new(&self.context, proceed);
        let whole = survey.groups(Partition::whole(given.node_count()));
        Appraisal::new(survey, given, whole, &[])
    }
}

impl Appraisal {
    fn new(mut survey: Survey, given: &Partition, merged: Groups, levels: &[Level]) -> Self {
        let groups = survey.groups(given.clone());
        let parts = match levels.last() {
            Some(finest) => count_parts(&survey, given, &finest.communities.partition),
            None => vec![1; given.community_count()],
        };
        let standing = |(label, parts)| standing(&groups, label, &merged, parts);
        Self {
            standings: parts.into_iter().enumerate().map(standing).collect(),
            borders: survey.borders(&groups),
            merged_borders: survey.borders(&merged),
            merged: merged.partition,
        }
    }
}

/// Undoes the merges between sets of `given` communities that stand for different ones of a `level`.
/// A few misplaced nodes can blur a border that the search, which moves them, has shown to be real.
fn respecting(given: &Groups, merged: &Partition, level: &Partition) -> Partition {
    let (sizes, mut tally) = (level.sizes(), Tally::new(level.community_count()));
    let union_of = |label: usize| merged.labels()[given.all[label].members[0]];
    // The nodes that those of one union with one home have in that home, and in all.
    let mut claims: HashMap<[usize; 2], [f64; 2]> = HashMap::default();
    let home = |(own, group): (usize, &Group)| {
        group.members.iter().for_each(|&node| tally.add(level.labels()[node] as u32, 1.0));
        let (mut home, mut most) = (0, 0.0);
        tally.drain(|label, count| {
            if count > most {
                (home, most) = (label as usize, count);
            }
        });
        let [shared, all] = claims.entry([union_of(own), home]).or_default();
        (*shared, *all) = (*shared + most, *all + group.members.len() as f64);
        home
    };
    let homes: Vec<usize> = given.all.iter().enumerate().map(home).collect();
    let stands_for = |label: usize| {
        let (home, [shared, all]) = (homes[label], claims[&[union_of(label), homes[label]]]);
        (shared >= LEAST_OVERLAP * (all + sizes[home] as f64 - shared)).then_some(home)
    };

    // Each other given community follows its closest fellow, or else the largest, that stands for one.
    let mut largest = vec![None; merged.community_count()];
    for label in 0..homes.len() {
        let found = stands_for(label).map(|home| (sizes[home], home));
        largest[union_of(label)] = largest[union_of(label)].max(found);
    }
    let key = |label: usize| {
        let is_guide =
            |other: usize| union_of(other) == union_of(label) && stands_for(other).is_some();
        let followed = || closest(&given.all[label], is_guide).and_then(stands_for);
        let fallback = largest[union_of(label)].map(|(_, home)| home);
        (union_of(label), stands_for(label).or_else(followed).or(fallback))
    };
    let unions = Partition::from_labels((0..homes.len()).map(key));
    Partition::from_labels(given.partition.labels().iter().map(|&label| unions.labels()[label]))
}

/// Of the neighbours that `counts` accepts, the one that a group has the most links to.
fn closest(group: &Group, counts: impl Fn(usize) -> bool) -> Option<usize> {
    let contacts = group.contacts.iter().filter(|contact| counts(contact.0));
    contacts.max_by(|a, b| a.1.weight.total_cmp(&b.1.weight)).map(|contact| contact.0)
}

fn standing(groups: &Groups, label: usize, merged: &Groups, parts: usize) -> Standing {
    let union_of = |label: usize| merged.partition.labels()[groups.all[label].members[0]];
    let (group, union) = (&groups.all[label], union_of(label));
    let is_alone = merged.all[union].members.len() == group.members.len();
    Standing {
        distinct: is_alone && merged.all.len() > 1 && group.inside.weight > 0.0,
        joins: closest(group, |other| union_of(other) == union),
        parts,
    }
}

/// For each given community, its largest piece in a community of `finest`, and the other pieces
/// that are more than strays and beat chance against that one.
fn count_parts(survey: &Survey, given: &Partition, finest: &Partition) -> Vec<usize> {
    let pieces = survey.groups(Partition::from_labels(given.labels().iter().zip(finest.labels())));
    let (given_sizes, fine_sizes) = (given.sizes(), finest.sizes());
    let mut by_size: Vec<usize> = (0..pieces.all.len()).collect();
    by_size.sort_by_key(|&piece| std::cmp::Reverse(pieces.all[piece].members.len()));
    let (mut largest, mut parts) = (vec![None; given_sizes.len()], vec![1; given_sizes.len()]);
    for piece in by_size {
        let (members, contacts) = (&pieces.all[piece].members, &pieces.all[piece].contacts);
        let [own, fine] = [given, finest].map(|partition| partition.labels()[members[0]]);
        let largest = *largest[own].get_or_insert(piece);
        let is_large = members.len() as f64 >= LEAST_PART * given_sizes[own] as f64
            || 2 * members.len() > fine_sizes[fine];
        let between = contacts.iter().find(|contact| contact.0 == largest);
        let pair = Pair::new(&pieces, piece, largest, between.map_or_else(<_>::default, |it| it.1));
        parts[own] += usize::from(piece != largest && is_large && beats_chance(pair));
    }
    parts
}
