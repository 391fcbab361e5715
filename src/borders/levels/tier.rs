//! A level as far as the graph alone decides it, and how well the links support it.

use crate::borders::border::{Border, closest_first};
use crate::borders::chance::surprise;
use crate::borders::groups::{Group, Groups, Sums};
use crate::borders::merge::Survey;
use crate::partition::Partition;

pub(super) struct Tier {
    pub(super) groups: Groups,
    pub(super) borders: Vec<Border>,
}

impl Tier {
    pub(super) fn new(groups: Groups, survey: &mut Survey) -> Self {
        Self { borders: survey.borders(&groups), groups }
    }

    /// Whether each single border holds, as it must between distinct communities.
    pub(super) fn holds(&self) -> bool {
        self.borders.iter().all(Border::separates)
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

/// The log-odds of dividing the communities `above` into these `groups`, against leaving them whole.
pub(super) fn support(groups: &Groups, above: &Partition) -> f64 {
    let parents: Vec<usize> = groups.all.iter().map(|it| above.labels()[it.members[0]]).collect();
    let mut families = vec![Vec::new(); above.community_count()];
    let linked = (0..parents.len()).filter(|&label| groups.all[label].cost > 0);
    linked.for_each(|label| families[parents[label]].push(label));
    let weigh = |family: &Vec<usize>| {
        let sizes = || family.iter().map(|&label| groups.all[label].size as f64);
        let nodes: f64 = sizes().sum();
        let naming: f64 = sizes().map(|size| -surprise(size, nodes)).sum();
        let signs = [groups].into_iter().chain(groups.foes());
        signs.map(|groups| fit(groups, family, &parents)).sum::<f64>() - naming
    };
    families.iter().filter(|family| family.len() > 1).map(weigh).sum()
}

/// How much likelier the links within a `family` of groups are with a density for each group and one
/// between them, than with one for all.
fn fit(groups: &Groups, family: &[usize], parents: &[usize]) -> f64 {
    let sums = |&label: &usize| {
        let Group { inside, contacts, .. } = &groups.all[label];
        let siblings = contacts.iter().filter(|contact| parents[contact.0] == parents[label]);
        (inside.weight, siblings.fold(*inside, |sums, contact| sums + contact.1))
    };
    let members: Vec<(f64, Sums)> = family.iter().map(sums).collect();
    let all = members.iter().fold(Sums::default(), |all, member| all + member.1);
    let (mut fit, mut crossing, mut expected_crossing) = (0.0, 0.0, 0.0);
    for (inside, Sums { weight: volume, .. }) in members {
        fit += surprise(inside, volume / all.weight * volume);
        crossing += volume - inside;
        expected_crossing += volume / all.weight * (all.weight - volume);
    }
    // Each link was counted from both ends, and uneven weights count as fewer links.
    let fit = (fit + surprise(crossing, expected_crossing)) / 2.0;
    if all.weight > 0.0 { fit * all.weight / all.squares } else { 0.0 }
}
