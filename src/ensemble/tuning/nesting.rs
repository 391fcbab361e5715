//! Nested sets of nodes that hold together more tightly than they hold on to the rest.

use rand::RngExt;

use crate::modularity::{ModularityMatrix, Tally};
use crate::optimize::Coarse;
use crate::partition::{Partition, renumber};
use crate::random::Random;

/// A set is of use only if at least this share of its links' weight stays inside it.
const LEAST_INSIDE: f64 = 0.2;
/// The noise in the order of the merges, and in the choice of a partner, as logarithms.
const ORDER_NOISE: f64 = 1.0;
const CHOICE_NOISE: f64 = 0.5;

/// Sets of all sizes, from pairs to the communities of `guide`, by random rounds of merging.
pub(super) fn nested_sets(
    matrix: &ModularityMatrix,
    guide: &Partition,
    random: &mut Random,
) -> Vec<Vec<u32>> {
    // Negative links hold nothing together.
    let positive = matrix.links.is_signed().then(|| matrix.links.positive().into());
    let positive = positive.map(|links| ModularityMatrix { links, ..matrix.clone() });
    let matrix = positive.as_ref().unwrap_or(matrix);
    let mut tally = Tally::new(matrix.node_count());
    let strengths = matrix.links.strengths();
    let mut members: Vec<Vec<u32>> = (0..strengths.len() as u32).map(|node| vec![node]).collect();
    let (mut coarse, mut sets): (Option<Coarse>, _) = (None, Vec::new());
    loop {
        let level = coarse.as_ref().map_or(matrix, |coarse| &coarse.matrix);
        let homes: Vec<usize> = members.iter().map(|set| guide.labels()[set[0] as usize]).collect();
        let mut clusters = merge(level, &homes, &mut tally, random);
        let count = renumber(&mut clusters);
        if count == clusters.len() {
            return sets;
        }
        let (mut merged, mut parts) = (vec![Vec::new(); count], vec![0; count]);
        for (set, &cluster) in members.into_iter().zip(&clusters) {
            merged[cluster as usize].extend(set);
            parts[cluster as usize] += 1;
        }
        let next = Coarse::new(level, clusters, count, &mut tally);
        let is_useful = |&at: &usize| {
            let strength: f64 = merged[at].iter().map(|&node| strengths[node as usize]).sum();
            parts[at] > 1 && next.matrix.links.row(at).strength() <= (1.0 - LEAST_INSIDE) * strength
        };
        sets.extend((0..count).filter(is_useful).map(|at| merged[at].clone()));
        (members, coarse) = (merged, Some(next));
    }
}

/// Nested sets that each lie within a window of so many squares of the null term, window by window.
pub(super) fn narrow_sets(
    matrix: &ModularityMatrix,
    guide: &Partition,
    width: usize,
    random: &mut Random,
) -> Vec<Vec<u32>> {
    let offset = random.random_range(0..width);
    let window = |node| matrix.null.leading_square(node).map(|it| (it as usize + offset) / width);
    let homes = guide.labels().iter().enumerate().map(|(node, label)| (label, window(node)));
    let mut sets = nested_sets(matrix, &Partition::from_labels(homes), random);
    sets.sort_by_key(|set| window(set[0] as usize));
    sets
}

/// Each node that is still alone joins a cluster in its home. The weakest go first, so that leaves
/// and branches gather around what they hang from.
fn merge(
    matrix: &ModularityMatrix,
    homes: &[usize],
    tally: &mut Tally,
    random: &mut Random,
) -> Vec<u32> {
    let mut noise = |width: f64| 1.0 + width.exp_m1() * random.random::<f64>();
    let strengths = matrix.links.strengths().into_iter();
    let mut order: Vec<(f64, usize)> =
        strengths.map(|sum| sum * noise(ORDER_NOISE)).zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut clusters: Vec<u32> = (0..homes.len() as u32).collect();
    let mut volumes = matrix.null.volumes().clone();
    let mut is_alone = vec![true; homes.len()];
    for (_, node) in order {
        if !is_alone[node] {
            continue;
        }
        tally.add_links(&matrix.links, node, |neighbour| clusters[neighbour]);
        let mut best = (0.0, node);
        tally.drain(|cluster, links| {
            let cluster = cluster as usize;
            let appeal =
                matrix.null.pull(node).affinity(links, volumes.get(cluster)) * noise(CHOICE_NOISE);
            if appeal > best.0 && homes[cluster] == homes[node] {
                best = (appeal, cluster);
            }
        });
        if best.1 != node {
            clusters[node] = best.1 as u32;
            volumes.add(best.1, matrix.null.volume(node), 1.0);
            (is_alone[node], is_alone[best.1]) = (false, false);
        }
    }
    clusters
}
