//! The tree of splits, and its assembly from what each thread did.

use std::cmp::Reverse;

use super::divider::Proposal;
use super::part::Part;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::modularity::ModularityMatrix;
use crate::partition::{Partition, ScoredPartition};

/// What [`Ssgb`](super::Ssgb) finds: the communities, and the splits that led to them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SplitTree {
    /// The communities: the leaves of the tree.
    pub best: ScoredPartition,
    /// The splits, depth first. There are none if the graph is indivisible. Their gains add up to
    /// the Q of `best`, less that of one community.
    pub splits: Vec<Split>,
    /// All nodes, in an order that keeps those of every part together.
    pub order: Vec<usize>,
    /// Whether the progress callback stopped the work, so that further splits may exist.
    pub cancelled: bool,
    /// The seed.
    pub seed: u64,
}

/// One part's division into sides. [`SplitTree::sides`] gives their nodes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Split {
    /// The index of the split that made this part. The first has none.
    pub parent: Option<usize>,
    /// The number of splits above this one.
    pub depth: usize,
    /// What decided the sides.
    pub rule: SplitRule,
    /// The leading eigenvalue of the part's matrix, if the rule is [`SplitRule::Eigenvector`].
    pub eigenvalue: Option<f64>,
    /// The rise in Q.
    pub gain: f64,
    /// Side k is `order[bounds[k]..bounds[k + 1]]`, with the tree's [`order`](SplitTree::order).
    pub bounds: Vec<usize>,
}

/// What decided the sides of a [`Split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum SplitRule {
    /// The signs of the leading eigenvector, perhaps refined. The first side is {x ≥ 0}.
    Eigenvector,
    /// Each connected component is a side.
    Components,
    /// The components form two groups, because the number of communities is limited.
    ComponentGroups,
    /// Each node is a side, because no two of them gain from being together.
    Singletons,
}

impl SplitTree {
    /// The nodes on each side of one of this tree's splits.
    ///
    /// ```
    /// use thermodularity::spectral::Ssgb;
    /// use thermodularity::{NgModularity, generate};
    ///
    /// let tree = Ssgb::new(generate::karate_club(), NgModularity).run()?;
    /// let sizes: Vec<usize> = tree.sides(&tree.splits[0]).map(<[usize]>::len).collect();
    /// assert_eq!(sizes, [16, 18]);
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    pub fn sides<'t>(&'t self, split: &'t Split) -> impl ExactSizeIterator<Item = &'t [usize]> {
        split.bounds.windows(2).map(|side| self.order.get(side[0]..side[1]).unwrap_or_default())
    }
}

/// Splits, communities and failures in any order. Each knows where its part starts.
#[derive(Default)]
pub(super) struct Log {
    splits: Vec<Split>,
    communities: Vec<(usize, Vec<usize>)>,
    failures: Vec<(usize, Error)>,
}

impl Log {
    /// Passes a proposal on. If there is none, records what became of the part.
    pub(super) fn settle(
        &mut self,
        part: &Part,
        outcome: Result<Option<Proposal>>,
    ) -> Option<Proposal> {
        match outcome {
            Ok(Some(proposal)) => return Some(proposal),
            Ok(None) => self.keep_whole(part),
            Err(error) => self.failures.push((part.start, error)),
        }
        None
    }

    pub(super) fn keep_whole(&mut self, part: &Part) {
        self.communities.push((part.start, part.nodes.clone()));
    }

    /// Carries out a proposal, and returns the sides.
    pub(super) fn split(&mut self, part: Part, proposal: Proposal) -> Vec<Part> {
        let Proposal { rule, eigenvalue, gain, sides, count } = proposal;
        let end = part.start + part.len();
        let sides = part.divide(&sides, count, rule == SplitRule::Components);
        let bounds = sides.iter().map(|side| side.start).chain([end]).collect();
        self.splits.push(Split { parent: None, depth: 0, rule, eigenvalue, gain, bounds });
        sides
    }

    pub(super) fn append(&mut self, other: Self) {
        self.splits.extend(other.splits);
        self.communities.extend(other.communities);
        self.failures.extend(other.failures);
    }

    pub(super) fn into_tree(self, matrix: &ModularityMatrix, job: &Job) -> Result<SplitTree> {
        if let Some((_, error)) = self.failures.into_iter().min_by_key(|&(start, _)| start) {
            return Err(error);
        }
        let (mut order, mut labels) = (vec![0; matrix.node_count()], vec![0; matrix.node_count()]);
        for (start, nodes) in self.communities {
            order[start..][..nodes.len()].copy_from_slice(&nodes);
            nodes.iter().for_each(|&node| labels[node] = start as u32);
        }
        let best = matrix.scored(Partition::from_indices(labels));
        let (cancelled, seed) = (job.monitor.is_cancelled(), job.seed);
        Ok(SplitTree { best, splits: link(self.splits), order, cancelled, seed })
    }
}

/// Puts the splits in depth-first order, and gives each its parent and depth.
fn link(mut splits: Vec<Split>) -> Vec<Split> {
    let end = |split: &Split| split.bounds[split.bounds.len() - 1];
    splits.sort_unstable_by_key(|split| (split.bounds[0], Reverse(end(split))));
    let mut ancestors: Vec<(usize, usize)> = Vec::new();
    for (index, split) in splits.iter_mut().enumerate() {
        while ancestors.pop_if(|&mut (_, end)| end <= split.bounds[0]).is_some() {}
        (split.parent, split.depth) = (ancestors.last().map(|&(index, _)| index), ancestors.len());
        ancestors.push((index, end(split)));
    }
    splits
}
