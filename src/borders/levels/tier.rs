//! A level as far as the graph alone decides it, and how well the links support it.

use crate::borders::border::{Border, closest_first};
use crate::borders::chance::surprise;
use crate::borders::groups::Groups;

pub(super) struct Tier {
    pub(super) groups: Groups,
    pub(super) borders: Vec<Border>,
    pub(super) support: f64,
}

impl Tier {
    pub(super) fn new(groups: Groups, borders: Vec<Border>) -> Self {
        Self { support: support(&groups), groups, borders }
    }

    /// Each community's border with the neighbour that it mixes with most, if it has one.
    pub(super) fn closest_borders(&self) -> Vec<&Border> {
        let mut closest: Vec<Option<&Border>> = vec![None; self.groups.all.len()];
        for border in closest_first(&self.borders) {
            border.communities.iter().for_each(|&it| _ = closest[it].get_or_insert(border));
        }
        closest.into_iter().flatten().collect()
    }
}

/// The model has a density for each community, and one for all links between them, for each sign.
fn support(groups: &Groups) -> f64 {
    let sizes = || groups.all.iter().filter(|group| group.cost > 0).map(|group| group.size as f64);
    let nodes: f64 = sizes().sum();
    let naming: f64 = sizes().map(|size| -surprise(size, nodes)).sum();
    fit(groups) + groups.foes().map_or(0.0, fit) - naming
}

fn fit(groups: &Groups) -> f64 {
    let linked = || groups.all.iter().filter(|group| group.volume > 0.0);
    let volume: f64 = linked().map(|group| group.volume).sum();
    let (mut fit, mut squares) = (0.0, 0.0);
    let (mut crossing, mut expected_crossing) = (0.0, 0.0);
    for group in linked() {
        fit += surprise(group.inside.weight, group.volume / volume * group.volume);
        squares += group.inside.squares + group.contacts.iter().map(|it| it.1.squares).sum::<f64>();
        crossing += group.contacts.iter().map(|it| it.1.weight).sum::<f64>();
        expected_crossing += group.volume / volume * (volume - group.volume);
    }
    // Each link was counted from both ends, and uneven weights count as fewer links.
    let fit = (fit + surprise(crossing, expected_crossing)) / 2.0;
    if volume > 0.0 { fit * volume / squares } else { 0.0 }
}
