//! A level of small, dense communities that the search has left in part or wholly undivided.
//!
//! The search measures the clustering against the communities that modularity proposes. If those
//! hide smaller ones, their triangles pass for geometry, and the limit on blur is too strict. And
//! the blur of a border between a few nodes is noisy. So such a level is judged as a whole.

use super::tier::Tier;
use crate::borders::context::Context;
use crate::borders::groups::Groups;
use crate::borders::merge::Survey;
use crate::borders::place::place;
use crate::borders::search::divide;
use crate::job::Pace;

/// Below this clustering, there are no triangles to explain.
const NO_TRIANGLES: f64 = 0.01;
/// At least this share of the level's borders is sharp.
const MOSTLY: f64 = 0.75;

/// The finest division of `groups` that beats chance, if its communities account for the network's
/// triangles and most of their borders are sharp. It comes with the context that has no triangles.
pub(super) fn finer(
    context: &Context,
    groups: &Groups,
    seed: u64,
    pace: Pace,
    proceed: &(dyn Fn() -> bool + Sync),
) -> Option<(Context, Tier)> {
    if context.clustering < NO_TRIANGLES || pace.deadline.has_passed() {
        return None;
    }
    let lenient = Context { judges_shape: false, ..context.well_mixed() };
    let mut survey = Survey::new(&lenient, proceed);
    let mut parts = survey.groups(groups.partition.clone());
    for (attempt, most) in
        [(context.clustering / 2.0).max(NO_TRIANGLES), NO_TRIANGLES].into_iter().enumerate()
    {
        let divided = divide(&lenient, &parts, seed.wrapping_add(attempt as u64), pace, proceed);
        parts = survey.merge(survey.groups(place(context, &divided)), true);
        if context.clustering_beyond(&parts.partition) >= most {
            return None;
        }
    }
    let mixed = context.well_mixed();
    let borders = Survey::new(&mixed, proceed).borders(&parts);
    let tier = Tier::new(parts, borders);
    let closest = tier.closest_borders();
    let sharp = closest.iter().filter(|border| border.separates()).count();
    let is_level =
        sharp as f64 >= MOSTLY * closest.len() as f64 && tier.groups.all.len() > groups.all.len();
    is_level.then_some((mixed, tier))
}
