//! The order in which groups join, by how often their members are together.

use ndarray::Array2;
use rayon::prelude::*;

use crate::error::Result;
use crate::report::subject::{Subject, View};

/// Only so many groups are joined.
const MOST_TIPS: usize = 40;
/// Rarer meetings than this are lost in the noise of the draws.
pub(crate) const RAREST: f64 = 0.001;
const MOST_DRAWS: usize = 256;
/// The most labels in all draws together.
const MOST_LABELS: usize = 1 << 23;

/// Two branches that become one. Branch i is tip i, and the branches after the tips are the joins.
#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub(crate) branches: [usize; 2],
    pub(crate) frequency: f64,
}

/// The average-linkage forest of a view's largest groups.
pub(crate) struct Joins {
    pub(crate) tips: Vec<usize>,
    /// By falling frequency.
    pub(crate) joins: Vec<Join>,
}

impl Joins {
    /// One for each view.
    pub(crate) fn all(subject: &Subject) -> Result<Vec<Self>> {
        let analysis = subject.analysis;
        let frequencies = analysis.ensemble.frequencies(analysis.temperature)?;
        let count = (MOST_LABELS / subject.graph.node_count()).clamp(8, MOST_DRAWS);
        let draws = frequencies.thinned(count.min(frequencies.partitions().len()));
        let draws: Vec<Vec<u32>> = draws.map(|draw| frequencies.labels(draw)).collect();
        Ok(subject.views.par_iter().map(|view| Self::new(subject, view, &draws)).collect())
    }

    fn new(subject: &Subject, view: &View, draws: &[Vec<u32>]) -> Self {
        let tips: Vec<usize> = view.groups().iter().copied().take(MOST_TIPS).collect();
        let hosts =
            |&group: &usize| view.members[group].iter().map(|&it| subject.host(it)).collect();
        let groups: Vec<Vec<usize>> = tips.iter().map(hosts).collect();
        let sizes = groups.iter().map(|group| group.len() as f64).collect();
        Self { tips, joins: link(pairs_together(&groups, draws), sizes) }
    }

    /// The groups in a branch.
    pub(crate) fn groups_in(&self, branch: usize) -> Vec<usize> {
        match branch.checked_sub(self.tips.len()) {
            Some(join) => self.joins[join].branches.map(|part| self.groups_in(part)).concat(),
            None => vec![self.tips[branch]],
        }
    }
}

/// For each two groups, the mean number of pairs between them that a draw has together.
fn pairs_together(groups: &[Vec<usize>], draws: &[Vec<u32>]) -> Array2<f64> {
    let mut pairs = Array2::zeros([groups.len(); 2]);
    let mut blocks: Vec<Vec<(usize, f64)>> = Vec::new();
    for labels in draws {
        blocks.resize(labels.len(), Vec::new());
        for (group, members) in groups.iter().enumerate() {
            for &node in members {
                let block = &mut blocks[labels[node] as usize];
                match block.last_mut() {
                    Some((last, count)) if *last == group => *count += 1.0,
                    _ => block.push((group, 1.0)),
                }
            }
        }
        for block in &mut blocks {
            while let Some((a, count)) = block.pop() {
                block.iter().for_each(|&(b, other)| pairs[[a, b]] += count * other);
            }
        }
    }
    (&pairs + &pairs.t()) / draws.len().max(1) as f64
}

fn link(mut pairs: Array2<f64>, mut sizes: Vec<f64>) -> Vec<Join> {
    let tips = sizes.len();
    let mut branches: Vec<Option<usize>> = (0..tips).map(Some).collect();
    let mut joins = Vec::new();
    loop {
        let open = (0..tips).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(|(a, b)| {
            let frequency = pairs[[a, b]] / (sizes[a] * sizes[b]);
            Some((a, b, Join { branches: [branches[a]?, branches[b]?], frequency }))
        });
        let closest = open.max_by(|a, b| a.2.frequency.total_cmp(&b.2.frequency));
        let Some((a, b, join)) = closest.filter(|it| it.2.frequency >= RAREST) else {
            return joins;
        };
        for other in 0..tips {
            pairs[[a, other]] += pairs[[b, other]];
            pairs[[other, a]] = pairs[[a, other]];
        }
        sizes[a] += sizes[b];
        (branches[a], branches[b]) = (Some(tips + joins.len()), None);
        joins.push(join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_join_at_the_mean_frequency_of_their_pairs() {
        let groups = [vec![0, 1], vec![2], vec![3, 4], vec![5]];
        let draws = [vec![0, 0, 0, 1, 1, 2], vec![0, 1, 1, 1, 2, 3]];
        let joins = link(pairs_together(&groups, &draws), vec![2.0, 1.0, 2.0, 1.0]);
        let found: Vec<_> = joins.iter().map(|join| (join.branches, join.frequency)).collect();
        assert_eq!(found, [([0, 1], 3.0 / 4.0), ([4, 2], 2.0 / 12.0)]);
    }
}
