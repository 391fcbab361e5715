//! The resolutions at which modularity leaves a given partition as it is.

use std::sync::Arc;

use super::family::{Axis, Family};
use crate::graph::Links;
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::{Coarse, Effort, maximise_active};
use crate::partition::Partition;

/// Each rival about halves the communities that are still in doubt, so this many are never needed.
const MOST_RIVALS: usize = 64;

/// An interval of the resolution γ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GammaRange {
    /// Its lower end.
    pub from: f64,
    /// Its upper end.
    pub to: f64,
}

/// The range in which the optimiser finds no merge of the communities that raises Q, and no split.
/// `finer` is a division of them that is known to be good.
///
/// Each end is approached from outside: find a rival that wins, go to where the two tie, and repeat.
pub(crate) fn favouring(
    family: &Family,
    partition: &Partition,
    finer: Option<&Partition>,
    seed: u64,
    monitor: &Monitor,
) -> Option<GammaRange> {
    let (axis, own) = (family.axis, family.curve(partition));
    let [lowest, highest] = [-Axis::OCTAVES, Axis::OCTAVES].map(|octave| axis.gamma(octave));
    let optimise =
        |it: &ModularityMatrix| maximise_active(it, Effort::Quick, seed, monitor).partition;

    let mut from = lowest;
    for _ in 0..MOST_RIVALS {
        let lead = family.curve(&merged(&family.at(from).ok()?, partition, optimise)) - own;
        if !lead.is_positive(from) {
            break;
        }
        from = lead.roots(from, highest).next()?;
    }

    let alone = Partition::singletons(partition.node_count());
    let mut to = highest;
    for rival in finer.into_iter().chain([&alone]) {
        let lead = family.curve(rival) - own;
        if lead.is_positive(from) {
            return None;
        }
        to = lead.roots(from, to).next().unwrap_or(to);
    }
    let all = vec![true; partition.community_count()];
    let (rival, _) = split(&family.at(from).ok()?, partition, &all, optimise);
    if (family.curve(&rival) - own).is_positive(from) {
        return None;
    }
    let mut in_doubt = all;
    for _ in 0..MOST_RIVALS {
        let (rival, divided) = split(&family.at(to).ok()?, partition, &in_doubt, optimise);
        let lead = family.curve(&rival) - own;
        if !lead.is_positive(to) {
            break;
        }
        (to, in_doubt) = (lead.roots(from, to).next_back()?, divided);
    }
    let from = if from == lowest { axis.origin } else { from };
    (!monitor.is_cancelled()).then_some(GammaRange { from, to })
}

/// The best union of whole communities.
fn merged(
    matrix: &ModularityMatrix,
    partition: &Partition,
    optimise: impl Fn(&ModularityMatrix) -> Partition,
) -> Partition {
    let coarse = Coarse::of(matrix, partition);
    coarse.expand(&optimise(&coarse.matrix))
}

/// The best division of those communities that are `open`, and which of them it divides.
fn split(
    matrix: &ModularityMatrix,
    partition: &Partition,
    open: &[bool],
    optimise: impl Fn(&ModularityMatrix) -> Partition,
) -> (Partition, Vec<bool>) {
    let labels = partition.labels();
    let (mut offsets, mut neighbours, mut weights) = (vec![0], Vec::new(), Vec::new());
    for (node, &label) in labels.iter().enumerate() {
        for (other, weight) in
            matrix.links.row(node).filter(|it| open[label] && labels[it.0] == label)
        {
            neighbours.push(other as u32);
            weights.push(weight);
        }
        offsets.push(neighbours.len());
    }
    let links = Arc::new(Links::from_rows(offsets, neighbours, weights));
    let parts = optimise(&ModularityMatrix { links, ..matrix.clone() });

    let (mut first_parts, mut divided) = (vec![None; open.len()], vec![false; open.len()]);
    for (&label, &part) in labels.iter().zip(parts.labels()) {
        divided[label] |= open[label] && *first_parts[label].get_or_insert(part) != part;
    }
    let pairs = labels.iter().zip(parts.labels());
    (
        Partition::from_labels(pairs.map(|(&label, part)| (label, divided[label].then_some(part)))),
        divided,
    )
}
