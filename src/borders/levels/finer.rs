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
use crate::random::derive_seed;

/// Below this clustering, there are no triangles to explain.
const NO_TRIANGLES: f64 = 0.01;
/// At least this share of the level's borders is sharp.
const MOSTLY: f64 = 0.75;
/// Two divisions of a real level have at least this adjusted Rand index.
const AGREEMENT: f64 = 0.8;

/// The finest division of `groups` that beats chance, if its communities account for the network's
/// triangles, most of their borders are sharp, and another seed finds them too. It comes with the
/// context that has no triangles.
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
    let mut step = |parts: &Groups, key: u64, most_clustering: f64| {
        let divided = divide(&lenient, parts, derive_seed(seed, key), pace, proceed);
        let parts = survey.merge(survey.groups(place(context, &divided)), true);
        (context.clustering_beyond(&parts.partition) < most_clustering).then_some(parts)
    };
    // A merge can bury a community, so it takes two steps. Geometry is given up after the first.
    let mut division = |key: u64| {
        let halfway = step(groups, 2 * key, NO_TRIANGLES.max(context.clustering / 2.0))?;
        step(&halfway, 2 * key + 1, NO_TRIANGLES)
    };
    let parts = division(0).filter(|parts| parts.all.len() > groups.all.len())?;
    let mixed = context.well_mixed();
    let tier = Tier::new(parts, &mut Survey::new(&mixed, proceed));
    let closest = tier.closest_borders();
    let sharp = closest.iter().filter(|border| border.separates()).count();
    let is_level = sharp as f64 >= MOSTLY * closest.len() as f64
        && agree(&division(1)?, &tier.groups, AGREEMENT);
    is_level.then_some((mixed, tier))
}

/// Whether two divisions have at least this adjusted Rand index.
pub(super) fn agree(first: &Groups, second: &Groups, least: f64) -> bool {
    first.partition.adjusted_rand_index(&second.partition).is_ok_and(|index| index >= least)
}
