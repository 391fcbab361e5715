//! Moving single nodes between given groups, to put each border where it belongs.

use crate::graph::Links;
use crate::modularity::Tally;
use crate::partition::Partition;

const MOST_PASSES: usize = 5;
/// A gain below this share of a node's degree is rounding.
const TIE: f64 = 1e-9;
/// The share of the planted-partition model's penalty on large groups that is applied. All of it
/// pushes the borders of a small cloud into its larger neighbour, whose links are not spread evenly
/// as the model assumes. None of it lets a large weak group eat the others.
const PENALTY: f64 = 0.5;

/// Moves each node to the adjacent group that explains its links best. No group is made.
pub(super) fn place(links: &Links, partition: &Partition) -> Partition {
    let mut labels: Vec<u32> = partition.indices().collect();
    let degrees = links.strengths();
    let mut volumes = vec![0.0; partition.community_count()];
    labels.iter().zip(&degrees).for_each(|(&label, degree)| volumes[label as usize] += degree);
    let crossing = links.pairs().filter(|&(i, j, _)| labels[i] != labels[j]).map(|link| link.2);
    let penalty = PENALTY * penalty(2.0 * crossing.sum::<f64>(), &volumes);

    let mut tally = Tally::new(volumes.len());
    let mut is_due = vec![true; labels.len()];
    for _ in 0..MOST_PASSES {
        for (node, &degree) in degrees.iter().enumerate() {
            if !std::mem::take(&mut is_due[node]) {
                continue;
            }
            let home = labels[node];
            tally.add_links(links, node, |neighbour| labels[neighbour]);
            volumes[home as usize] -= degree;
            let gain =
                |group: u32, weight: f64| weight - penalty * degree * volumes[group as usize];
            let mut most = gain(home, tally.take(home));
            tally.drain(|group, weight| {
                if gain(group, weight) > most + TIE * degree {
                    (most, labels[node]) = (gain(group, weight), group);
                }
            });
            volumes[labels[node] as usize] += degree;
            if labels[node] != home {
                links.row(node).for_each(|(neighbour, _)| is_due[neighbour] = true);
            }
        }
    }
    Partition::from_indices(labels)
}

/// The σ at which modularity is the likelihood of the planted partition that fits these groups: the
/// logarithmic mean of the densities within and between them, over the total volume.
fn penalty(crossing: f64, volumes: &[f64]) -> f64 {
    let total: f64 = volumes.iter().sum();
    let expected: f64 = volumes.iter().map(|volume| (volume / total).powi(2)).sum();
    let (within, between) =
        ((1.0 - crossing / total) / expected, crossing / total / (1.0 - expected));
    let mean = (within - between) / (within / between).ln();
    if mean.is_finite() { mean / total } else { 0.0 }
}
