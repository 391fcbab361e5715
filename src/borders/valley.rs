//! Whether a border is much narrower than the groups on both sides of it.

use super::walk::Walk;

/// The lazy steps that order the nodes by their distance from the border.
const SMOOTHING_STEPS: usize = 8;
/// Nodes that drift less are in no order, so the cuts among them mean nothing.
const REACHED: f64 = 1e-6;
/// A group's width is this quantile of the cuts through it, which leaves out its tapering ends.
const WIDE: f64 = 0.75;

/// Lines the nodes up from the far end of one group to that of the other, and cuts the line at every
/// place. Returns √(the width of the narrower group) − √(the border's), with widths in units of a
/// node's degree. The roots of counts scatter alike at any size, so this measures what luck cannot do.
pub(super) fn depth(walk: &Walk) -> f64 {
    let (drift, first) = (walk.drift(SMOOTHING_STEPS), walk.smaller_count);
    let mut order: Vec<usize> = (0..drift.len()).collect();
    order[..first].sort_by(|&a, &b| drift[a].total_cmp(&drift[b]));
    order[first..].sort_by(|&a, &b| drift[b].total_cmp(&drift[a]));
    let reached = |side: &[f64]| side.iter().filter(|&&drift| drift > REACHED).count();
    let (before, after) = (reached(&drift[..first]).max(1), reached(&drift[first..]));

    let (mut is_passed, mut cut, mut volume) = (vec![false; order.len()], 0.0, 0.0);
    let pass = |node: usize| {
        walk.links(node).for_each(|(other, weight)| {
            // The rest of the larger group lies beyond the end of the line.
            cut += if is_passed.get(other) == Some(&true) { -weight } else { weight };
            volume += weight;
        });
        is_passed[node] = true;
        f64::max(cut, 0.0)
    };
    let mut cuts: Vec<f64> = order.into_iter().map(pass).collect();
    let (border, degree) = (cuts[first - 1], volume / cuts.len() as f64);
    let width = |cuts: &mut [f64]| {
        let rank = (WIDE * (cuts.len() - 1) as f64) as usize;
        *cuts.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let beyond = width(&mut cuts[first - 1..first + after].to_vec());
    ((width(&mut cuts[first - before..first]).min(beyond) / degree).sqrt()
        - (border / degree).sqrt())
    .max(0.0)
}
