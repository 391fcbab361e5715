//! Telling a level from a mixture of the levels beside it.

use super::tier::support;
use crate::borders::groups::{Group, Groups};

/// A level is its own in at least this share of the nodes that have links.
const LEAST_SHARE: f64 = 0.1;
/// A community with more than this share of its parent's nodes is what remains of that.
const REMAINDER: f64 = 2.0 / 3.0;
/// A level is partial if remainders hold more than this share of the nodes.
const PARTIAL: f64 = 0.2;
/// Luck moves the support for a division by up to this many times the root of its nodes.
const LUCK: f64 = 3.0;

/// Whether few nodes lie outside the largest part of their `coarse` community.
pub(super) fn adds_little(fine: &Groups, coarse: &Groups) -> bool {
    let mut largest = vec![0; coarse.all.len()];
    for group in linked(fine) {
        let largest = &mut largest[parent(group, coarse)];
        *largest = group.members.len().max(*largest);
    }
    1.0 - largest.iter().sum::<usize>() as f64 / nodes(linked(fine)) < LEAST_SHARE
}

/// Whether nearly all of the `middle` level's communities are also ones of the levels beside it.
pub(super) fn is_between(below: &Groups, middle: &Groups, above: &Groups) -> bool {
    let is_own = |group: &&Group| {
        [below, above]
            .iter()
            .all(|it| it.all[parent(group, it)].members.len() != group.members.len())
    };
    nodes(linked(middle).filter(is_own)) < LEAST_SHARE * nodes(linked(middle))
}

/// Whether a level is only the luckier part of one that is too faint to be found whole: it leaves
/// much of the level `above` undivided, and luck could give the support that it adds.
pub(super) fn is_patchy(groups: &Groups, above: &Groups) -> bool {
    let share =
        |it: &Group| it.members.len() as f64 / above.all[parent(it, above)].members.len() as f64;
    let divided = nodes(linked(groups).filter(|group| share(group) < 1.0));
    let remainders = nodes(linked(groups).filter(|group| share(group) > REMAINDER));
    remainders > PARTIAL * nodes(linked(groups))
        && support(groups, &above.partition) < LUCK * divided.sqrt()
}

fn linked(groups: &Groups) -> impl Iterator<Item = &Group> {
    groups.all.iter().filter(|group| group.cost > 0)
}

fn nodes<'a>(groups: impl Iterator<Item = &'a Group>) -> f64 {
    groups.map(|group| group.members.len() as f64).sum()
}

/// The community of another level that holds the group's first member.
fn parent(group: &Group, level: &Groups) -> usize {
    level.partition.labels()[group.members[0]]
}
