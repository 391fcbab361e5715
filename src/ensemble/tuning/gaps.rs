//! What it costs to disturb the best partition, which says how cold is frozen.

use super::nesting::nested_sets;
use crate::ensemble::math::lerp;
use crate::ensemble::target::{COLDEST, Target};
use crate::modularity::{Total, Volume};
use crate::random::stream;

/// The ladder reaches down to where at most this share of all entropy is left to freeze.
const UNFROZEN: f64 = 0.05;
/// A choice is frozen once it costs this many T more than its entropy gains.
const FIRM: f64 = 6.0;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gaps {
    /// What Q loses when a typical node leaves its community.
    pub(super) binding: f64,
    /// The β at which nearly all nodes and groups have frozen, however light they are.
    pub(super) frozen_beta: f64,
}

impl Gaps {
    pub(super) fn new(target: &Target) -> Self {
        let (matrix, best) = (&target.matrix, &target.best.partition);
        let labels = best.labels();
        let volumes = matrix.null.community_volumes(labels.iter().copied(), best.community_count());
        let mut is_inside = vec![false; labels.len()];
        let mut leaving = |set: &[u32]| {
            let (nodes, home) = (set.iter().map(|&node| node as usize), labels[set[0] as usize]);
            nodes.clone().for_each(|node| is_inside[node] = true);
            let rest = |node| matrix.weight_to(node, |j| labels[j] == home && !is_inside[j]);
            let links: f64 = nodes.clone().map(rest).sum();
            let total: Total = nodes.clone().map(|node| matrix.null.volume(node)).sum();
            nodes.for_each(|node| is_inside[node] = false);
            let pull = matrix.null.pull_of(total.volume());
            let is_held = links > 0.0 || matrix.null.attracts();
            if is_held { pull.affinity_at_home(links, volumes.get(home)) } else { 0.0 }
        };
        let bindings: Vec<f64> = (0..labels.len() as u32).map(|node| leaving(&[node])).collect();
        let groups = nested_sets(matrix, best, &mut stream(0, 0));
        let mut splits: Vec<f64> = groups.iter().map(|set| leaving(set)).collect();
        // A community most easily joins the lightest other one.
        let mut volumes: Vec<Volume> = volumes.iter().filter(|it| it.size() > 0.0).collect();
        volumes.sort_by(|a, b| a.size().total_cmp(&b.size()));
        let merges =
            volumes.iter().skip(1).map(|&own| matrix.null.pull_of(own).expected(volumes[0]));
        splits.extend(merges);

        // A node that is free chooses among all communities, and a group between two.
        let options = target.options(labels.len() as f64).ln();
        let of_nodes = bindings.iter().map(|&gap| (gap, options));
        let all = of_nodes.chain(splits.into_iter().map(|gap| (gap, 2_f64.ln())));
        let per_affinity = matrix.modularity_per_affinity();
        let mut freezings: Vec<(f64, f64)> = all
            .filter(|&(gap, _)| gap * per_affinity > COLDEST * COLDEST * target.couplings.unit)
            .map(|(gap, entropy)| ((entropy + FIRM) / gap / per_affinity, entropy))
            .collect();
        freezings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut allowed = UNFROZEN * target.entropy;
        let last = freezings.iter().find(|&&(_, entropy)| {
            allowed -= entropy;
            allowed < 0.0
        });
        Self {
            binding: typical(bindings) * per_affinity,
            frozen_beta: last.map_or(0.0, |last| last.0.min(coldest_beta(target))),
        }
    }
}

/// No ladder gets colder than this unless the user asks for it.
pub(super) fn coldest_beta(target: &Target) -> f64 {
    1.0 / (COLDEST * target.couplings.unit)
}

/// The mean of the positive values, each weighted by itself.
fn typical(values: impl IntoIterator<Item = f64>) -> f64 {
    let positive = values.into_iter().filter(|&value| value > 0.0);
    let add = |(mean, total): (f64, f64), value: f64| {
        (lerp(mean, value, value / (total + value)), total + value)
    };
    positive.fold((0.0, 0.0), add).0
}
