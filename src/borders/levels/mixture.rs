//! Telling a level from a mixture of the levels beside it.

use super::tier::Tier;
use crate::borders::border::Border;
use crate::borders::groups::{Group, Groups};

/// A level is its own in at least this share of the nodes that have links.
const LEAST_SHARE: f64 = 0.1;
/// A community with more than this share of its parent's nodes is what remains of that.
const REMAINDER: f64 = 2.0 / 3.0;
/// A level is partial if remainders hold more than this share of the nodes.
const PARTIAL: f64 = 0.2;
/// Luck moves the log of a border's p-value by up to this many times the root of its nodes.
const LUCK: f64 = 3.0;
/// Luck can also put blur above this share of its limit.
const NEAR_LIMIT: f64 = 0.75;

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
/// much of the level `above` undivided, and most of its new borders barely hold.
pub(super) fn is_patchy(tier: &Tier, above: &Groups) -> bool {
    let groups = &tier.groups;
    let remains = |group: &&Group| {
        group.members.len() as f64
            > REMAINDER * above.all[parent(group, above)].members.len() as f64
    };
    let sides = |border: &Border| border.communities.map(|label| &groups.all[label]);
    let mut new = tier.closest_borders();
    new.retain(|border| matches!(sides(border).map(|it| parent(it, above)), [a, b] if a == b));
    let barely_holds = |border: &&&Border| {
        border.p_value.ln() > -LUCK * nodes(sides(border).into_iter()).sqrt()
            || border.blur.is_some_and(|blur| blur > NEAR_LIMIT * border.blur_limit)
    };
    nodes(linked(groups).filter(remains)) > PARTIAL * nodes(linked(groups))
        && 2 * new.iter().filter(barely_holds).count() > new.len()
}

fn linked(groups: &Groups) -> impl Iterator<Item = &Group> {
    groups.all.iter().filter(|group| group.volume > 0.0)
}

fn nodes<'a>(groups: impl Iterator<Item = &'a Group>) -> f64 {
    groups.map(|group| group.members.len() as f64).sum()
}

/// The community of another level that holds the group's first member.
fn parent(group: &Group, level: &Groups) -> usize {
    level.partition.labels()[group.members[0]]
}
