//! Triangles: the mark that geometry and local clustering leave on a network.

use rayon::prelude::*;

use super::groups::Groups;
use crate::graph::Links;
use crate::partition::Partition;

/// If there are more paths of two links than this, an even sample of them is followed.
pub(super) const MOST_PATHS: usize = 1 << 23;
/// The rows that share one table of marks.
const ROWS_PER_TASK: usize = 4096;

/// How often a random walker is back after three steps, against after two, beyond what well-mixed
/// communities give. It is 0 for planted groups, about 0.1 for points in 30 dimensions, and 0.5 in
/// a plane.
pub(super) fn clustering(links: &Links, partition: &Partition) -> f64 {
    let degrees = links.strengths();
    let (mut second, mut third) = (0.0, triangles(links, &degrees, |_| 1.0));
    for (i, j, weight) in links.pairs() {
        second += weight * (weight / degrees[i] + weight / degrees[j]);
    }

    // The same for a walker that forgets all but its community at each step.
    let groups = Groups::new(links, links, partition.clone());
    let volumes: Vec<f64> = groups.all.iter().map(|group| group.volume).collect();
    let staying = |group: usize| groups.all[group].inside.weight / volumes[group];
    let mut shares = vec![0.0; volumes.len()];
    for (&label, &degree) in partition.labels().iter().zip(&degrees).filter(|it| *it.1 > 0.0) {
        shares[label] += (degree / volumes[label]).powi(2);
    }
    third -= triangles(&groups.links(), &volumes, |group| shares[group]);
    for (a, group) in groups.all.iter().enumerate().filter(|(_, group)| group.volume > 0.0) {
        let (mut two, mut three) = (staying(a).powi(2), staying(a).powi(3));
        for &(b, between) in &group.contacts {
            let there_and_back = between.weight / volumes[a] * (between.weight / volumes[b]);
            two += there_and_back;
            three += there_and_back * (2.0 * staying(a) + staying(b));
        }
        second -= shares[a] * volumes[a] * two;
        third -= shares[a] * volumes[a] * three;
    }
    if second > 0.0 { (third / second).clamp(0.0, 1.0) } else { 0.0 }
}

/// Σ importance × degree × the chance to be back after three steps, over the nodes.
fn triangles(links: &Links, degrees: &[f64], importance: impl Fn(usize) -> f64) -> f64 {
    let nodes = 0..links.node_count();
    let paths: usize = nodes.clone().map(|node| links.span(node).len().pow(2)).sum();
    // An odd stride does not fall in step with the rows of a regular network as readily.
    let stride = (paths / MOST_PATHS) | 1;
    let (mut returning, mut sum) = (vec![0.0; degrees.len()], 0.0);
    for node in nodes {
        let first = links.span(node).start;
        let sampled = links.row(node).skip(first.next_multiple_of(stride) - first);
        let mut sampled = sampled.step_by(stride).peekable();
        if sampled.peek().is_none() {
            continue;
        }
        links.row(node).for_each(|(k, weight)| returning[k] = weight / degrees[k]);
        for (j, weight) in sampled {
            let closing = links.row(j).fold(0.0, |sum, (k, onward)| sum + onward * returning[k]);
            sum += importance(node) * weight / degrees[j] * closing;
        }
        links.row(node).for_each(|(k, _)| returning[k] = 0.0);
    }
    sum * stride as f64
}

/// The links whose ends have no neighbour in common. Each is listed at one end, in order.
pub(super) fn shortcuts(links: &Links) -> Vec<Vec<usize>> {
    let nodes = links.node_count();
    let size = |node: usize| (links.span(node).len(), node);
    // Each link is examined from its busier end, so that no hub's row is read again and again.
    let shortcuts_at = |marks: &mut Vec<usize>, node: usize| {
        links.row(node).for_each(|(k, _)| marks[k] = node);
        let is_shortcut =
            |&j: &usize| size(j) < size(node) && !links.row(j).any(|(k, _)| marks[k] == node);
        let mut found: Vec<usize> = links.row(node).map(|(j, _)| j).filter(is_shortcut).collect();
        found.sort_unstable();
        found
    };
    let rows = (0..nodes).into_par_iter().with_min_len(ROWS_PER_TASK.max(nodes / 64));
    rows.map_init(|| vec![nodes; nodes], shortcuts_at).collect()
}
