//! The search for the partition whose borders are real.

use std::collections::HashSet;

use rayon::prelude::*;

use super::border::Border;
use super::chance::beats_chance;
use super::context::Context;
use super::groups::{Group, Groups, Pair, Sums};
use super::merge::Survey;
use super::place::place;
use super::propose::propose;
use crate::error::{Error, Result};
use crate::graph::{Graph, Links};
use crate::job::{Deadline, Monitor, Pace};
use crate::optimize::{Effort, maximise_active};
use crate::partition::Partition;
use crate::random::derive_seed;

pub(crate) const STAGE: &str = "testing the borders";
/// Small networks get rounds of search worth this many nodes and links, up to so many, because
/// seeds that reach the same optimum give the same answer.
const SPARE_WORK: usize = 60_000;
const MOST_ROUNDS: usize = 16;
/// Merging can bury a community that the optimiser had cut up, so merged groups are split again.
/// Each attempt is also a chance for luck, so a network that shows no communities gets only one.
const ATTEMPTS: u64 = 3;
/// A smaller group has no two parts that could beat chance.
const FEWEST_TO_SPLIT: usize = 6;
/// Luck cuts off fragments of up to a few neighbourhoods. So beside the largest community there
/// must be one with this many nodes, or the others must hold this share of all that have links.
const FEWEST_NODES: usize = 30;
const LEAST_SHARE: f64 = 0.2;

/// The distinct communities of a graph.
pub(crate) struct Found {
    pub(crate) partition: Partition,
    pub(crate) borders: Vec<Border>,
    pub(crate) clustering: f64,
    pub(super) context: Context,
}

impl Found {
    pub(crate) fn has_communities(&self) -> bool {
        self.partition.community_count() > 1
    }
}

/// Finds the distinct communities.
/// Past the deadline no more groups are split, but every border that is left is still tested.
/// The one error is [`Error::Cancelled`], once `proceed` says no.
pub(crate) fn find(
    graph: &Graph,
    seed: u64,
    pace: Pace,
    proceed: &(dyn Fn() -> bool + Sync),
) -> Result<Found> {
    let (effort, part_effort) = efforts(graph.links(), pace);
    let search = Search { seed, part_effort, deadline: pace.deadline, proceed };
    let (context, start) = Context::new(graph, |whole| search.optimise(whole, effort));
    let mut survey = Survey::new(&context, search.proceed);
    let parts = survey.groups(search.split(&context, &survey.groups(start), &|_| true));
    let tried: HashSet<u64> = parts.all.iter().map(|part| part.fingerprint).collect();
    let mut groups = survey.merge(parts, true);
    for attempt in (0..ATTEMPTS).take_while(|_| !pace.deadline.has_passed()) {
        let search = Search { seed: seed.wrapping_add(attempt), ..search };
        let is_new = |group: &Group| !tried.contains(&group.fingerprint);
        let parts = search.split(&context, &groups, &is_new);
        groups = survey.merge(survey.groups(place(&context, &parts)), true);
        if !is_more_than_fragments(&groups) {
            break;
        }
    }
    let (partition, borders) = match is_more_than_fragments(&groups) {
        true => (groups.partition.clone(), survey.borders(&groups)),
        false => (Partition::whole(graph.node_count()), Vec::new()),
    };
    let clustering = context.clustering;
    match proceed() {
        false => Err(Error::Cancelled),
        true => Ok(Found { partition, borders, clustering, context }),
    }
}

/// Divides each group into the distinct parts that it has on its own, and those likewise.
pub(super) fn divide(
    context: &Context,
    groups: &Groups,
    seed: u64,
    pace: Pace,
    proceed: &(dyn Fn() -> bool + Sync),
) -> Partition {
    let (_, part_effort) = efforts(&context.links, pace);
    Search { seed, part_effort, deadline: pace.deadline, proceed }.split(context, groups, &|_| true)
}

/// How hard to optimise the whole network, and each part of it.
fn efforts(links: &Links, pace: Pace) -> (Effort, Effort) {
    match SPARE_WORK / (links.node_count() + links.pair_count()) {
        _ if pace.is_hurried => (Effort::Quick, Effort::Quick),
        0 => (Effort::Standard, Effort::Quick),
        rounds => (Effort::Rounds(rounds.min(MOST_ROUNDS)), Effort::Standard),
    }
}

#[derive(Clone, Copy)]
struct Search<'a> {
    seed: u64,
    part_effort: Effort,
    deadline: Deadline,
    proceed: &'a (dyn Fn() -> bool + Sync),
}

impl Search<'_> {
    fn optimise(self, context: &Context, effort: Effort) -> Partition {
        let monitor = Monitor::relay(self.proceed);
        propose(context, &|matrix| maximise_active(matrix, effort, self.seed, &monitor).partition)
    }

    /// Divides each open group into the distinct parts that it has on its own, and those likewise.
    fn split(
        self,
        context: &Context,
        groups: &Groups,
        is_open: &(dyn Fn(&Group) -> bool + Sync),
    ) -> Partition {
        let parts_of = |label: usize| {
            let members = &groups.all[label].members;
            let is_due = members.len() >= FEWEST_TO_SPLIT && is_open(&groups.all[label]);
            if !is_due || self.deadline.has_passed() || !(self.proceed)() {
                return Partition::whole(members.len());
            }
            let search = Self { seed: derive_seed(self.seed, label as u64), ..self };
            let part = context.part(members, |node| groups.place_in(label, node));
            let candidates = search.optimise(&part, self.part_effort);
            let mut survey = Survey::new(&part, self.proceed);
            let parts = survey.merge(survey.groups(candidates), true);
            if parts.all.len() > 1 {
                search.split(&part, &parts, &|_| true)
            } else {
                parts.partition
            }
        };
        let labels = (0..groups.all.len()).into_par_iter().with_max_len(1);
        let divided: Vec<Partition> = labels.map(parts_of).collect();
        let (mut labels, mut used) = (vec![0; groups.partition.node_count()], 0);
        for (group, parts) in groups.all.iter().zip(divided) {
            group.members.iter().zip(parts.indices()).for_each(|(&i, it)| labels[i] = used + it);
            used += parts.community_count() as u32;
        }
        Partition::from_indices(labels)
    }
}

/// Whether there is more than one continuum with stray fragments and chance components beside it.
pub(super) fn is_more_than_fragments(groups: &Groups) -> bool {
    let size = |&label: &usize| groups.all[label].size;
    let linked = (0..groups.all.len()).filter(|&label| groups.all[label].cost > 0);
    let Some(largest) = linked.clone().max_by_key(size) else { return false };
    let counts = |&label: &usize| {
        label != largest && beats_chance(Pair::new(groups, label, largest, Sums::default()))
    };
    let sizes: Vec<usize> = linked.clone().filter(counts).map(|label| size(&label)).collect();
    let nodes: usize = linked.map(|label| size(&label)).sum();
    sizes.iter().any(|&size| size >= FEWEST_NODES)
        || sizes.iter().sum::<usize>() as f64 >= LEAST_SHARE * nodes as f64
}
