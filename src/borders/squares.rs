//! Squares: the mark that geometry leaves on a network with two sides, which has no triangles.

use super::clustering::MOST_PATHS;
use super::groups::Groups;
use crate::graph::Links;
use crate::modularity::Tally;
use crate::partition::Partition;

/// A walker in a cloud is back after three steps about as often as this power of the chance after
/// four.
const AS_TRIANGLES: f64 = 2.0 / 3.0;
/// Shortcuts are not looked for among more paths of two links than this, for each link.
const MOST_PATHS_PER_LINK: usize = 1024;

/// [`clustering`](super::clustering::clustering), from the walkers that are back after four steps.
pub(super) fn clustering(links: &Links, sides: &[bool], partition: &Partition) -> f64 {
    let degrees = links.strengths();
    let [second, fourth] = returns(links, &degrees, false, |_| 1.0);

    // The same for a walker that forgets all but its community and its side at each step.
    let halves = partition.indices().zip(sides).map(|(label, &side)| 2 * label + u32::from(side));
    let halves = Groups::new(links, links, Partition::from_indices(halves));
    let volumes: Vec<f64> = halves.all.iter().map(|half| half.volume).collect();
    let share = |half: usize| -> f64 {
        halves.all[half].members.iter().map(|&node| (degrees[node] / volumes[half]).powi(2)).sum()
    };
    let mixed = returns(&halves.links(), &volumes, true, share);
    let (second, fourth) = (second - mixed[0], fourth - mixed[1]);
    if second > 0.0 { (fourth / second).clamp(0.0, 1.0).powf(AS_TRIANGLES) } else { 0.0 }
}

/// Σ importance × degree × the chance to be back after two steps, and after four, over the nodes.
/// Unless it `may_retrace` its steps, only a walk round a square counts for the latter.
fn returns(
    links: &Links,
    degrees: &[f64],
    may_retrace: bool,
    importance: impl Fn(usize) -> f64,
) -> [f64; 2] {
    let nodes = 0..links.node_count();
    let stride = (paths(links, nodes.clone()) / MOST_PATHS) | 1;
    let (mut arrivals, mut sums) = (Tally::new(nodes.len()), [0.0; 2]);
    for node in nodes.step_by(stride).filter(|&node| degrees[node] > 0.0) {
        let (mut two, mut four) = (0.0, 0.0);
        for (j, weight) in links.row(node) {
            two += weight / degrees[j] * weight;
            for (k, onward) in links.row(j).filter(|&(k, _)| may_retrace || k != node) {
                let flow = weight / degrees[j] * onward;
                let others = 2.0 * arrivals.weight(k as u32) + f64::from(may_retrace) * flow;
                four += flow / degrees[k] * others;
                arrivals.add(k as u32, flow);
            }
        }
        arrivals.clear();
        let importance = importance(node) * stride as f64;
        sums = [sums[0] + importance * two, sums[1] + importance * four];
    }
    sums
}

/// The paths of two links that have their middle at one of these nodes.
fn paths(links: &Links, middles: impl Iterator<Item = usize>) -> usize {
    middles.map(|node| links.span(node).len().pow(2)).sum()
}

/// For each node of one side, the neighbours with which it is in no square, in order.
pub(super) fn shortcuts(links: &Links, sides: &[bool]) -> Vec<Vec<usize>> {
    let nodes = 0..links.node_count();
    let on = |side: bool| nodes.clone().filter(move |&node| sides[node] == side);
    let middle = paths(links, on(true)) < paths(links, on(false));
    let mut shortcuts = vec![Vec::new(); nodes.len()];
    if paths(links, on(middle)) > MOST_PATHS_PER_LINK * links.pair_count() {
        return shortcuts;
    }
    let mut arrivals = Tally::new(nodes.len());
    for node in on(!middle) {
        let beyond =
            |j: usize| links.row(j).map(|link| link.0 as u32).filter(|&k| k != node as u32);
        links.row(node).flat_map(|(j, _)| beyond(j)).for_each(|k| arrivals.add(k, 1.0));
        let is_shortcut = |&j: &usize| beyond(j).all(|k| arrivals.weight(k) == 1.0);
        shortcuts[node].extend(links.row(node).map(|link| link.0).filter(is_shortcut));
        shortcuts[node].sort_unstable();
        arrivals.clear();
    }
    shortcuts
}
