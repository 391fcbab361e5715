//! The next level up: sets of communities that are tied to each other more than to any others.
//!
//! Any union of distinct communities has a real border, so that cannot be the test. A set must have
//! denser ties within than to the closest other set, by more than such ties scatter. In a chain or
//! a map of communities, where only neighbours are tied, they scatter too much for any set to pass.

use super::ties::{Ties, ties};
use super::tree::{Branch, tree};
use crate::borders::chance::{LEVEL, surprise};
use crate::borders::groups::Groups;
use crate::graph::Links;
use crate::partition::Partition;

/// The two halves of a set are tied at least this many times as densely as it is to the next.
const CONTRAST: f64 = 2.0;
/// Once this share of the groups is in sets that beat chance, there is a level. The other sets then
/// need not pay for having been picked, or the level would be left with holes.
const ESTABLISHED: f64 = 1.0 / 3.0;

/// The partition in which the smallest such sets are joined, if there are any.
pub(super) fn coarser(links: &Links, groups: &Groups) -> Option<Partition> {
    let branches = tree(groups, &ties(links, groups));
    let linked = groups.all.iter().filter(|group| group.volume > 0.0).count();
    let odds = odds(&branches, linked);

    // Whether each branch is a set, and whether it holds any that beats chance.
    let (mut is_set, mut holds_set) = (vec![false; odds.len()], vec![false; odds.len()]);
    for (index, branch) in branches.iter().enumerate() {
        let below = branch.children.iter().flatten().any(|&child| holds_set[child]);
        is_set[index] = !below && odds[index] > log_choices(linked, branch.groups);
        holds_set[index] = below || is_set[index];
    }
    let sets = branches.iter().zip(&is_set).filter(|it| *it.1);
    let joined: usize = sets.map(|(branch, _)| branch.groups).sum();
    if joined == 0 {
        return None;
    } else if joined as f64 >= ESTABLISHED * linked as f64 {
        let mut best = vec![0.0; odds.len()];
        for (index, branch) in branches.iter().enumerate().filter(|it| !holds_set[it.0]) {
            let below: f64 = branch.children.iter().flatten().map(|&child| best[child]).sum();
            (is_set[index], best[index]) = (odds[index] > below, odds[index].max(below));
        }
    }

    let mut sets: Vec<usize> = (0..branches.len()).collect();
    for (index, branch) in branches.iter().enumerate().rev() {
        for &child in branch.children.iter().flatten() {
            if is_set[sets[index]] {
                sets[child] = sets[index];
            }
        }
    }
    Some(Partition::from_indices(groups.partition.labels().iter().map(|&it| sets[it] as u32)))
}

/// For each branch, the log-odds that it is denser within than towards its sibling, beyond those
/// that significance takes. A component is compared with all the others.
fn odds(branches: &[Branch], linked: usize) -> Vec<f64> {
    let total: f64 = branches.iter().filter(|it| it.children.is_none()).map(|it| it.volume).sum();
    let rest = |branch: &Branch| Block {
        ties: Ties::default(),
        exposure: branch.volume * (total - branch.volume),
        pairs: branch.groups * linked.saturating_sub(branch.groups),
    };
    let mut outside: Vec<Block> = branches.iter().map(rest).collect();
    for branch in branches {
        branch
            .children
            .iter()
            .flatten()
            .for_each(|&it| outside[it] = Block::joint(branches, branch));
    }
    let weigh = |(branch, outside): (&Branch, Block)| {
        let is_candidate = branch.children.is_some() && outside.pairs > 0;
        if !is_candidate || Block::joint(branches, branch).density() < CONTRAST * outside.density()
        {
            return f64::NEG_INFINITY;
        }
        let pairs = branch.groups * (branch.groups - 1) / 2;
        let inside = Block { ties: branch.inside, exposure: branch.exposure, pairs };
        log_ratio(inside, outside) + LEVEL.ln()
    };
    branches.iter().zip(outside).map(weigh).collect()
}

/// Pairs of groups that are supposed to be tied alike.
#[derive(Clone, Copy)]
struct Block {
    ties: Ties,
    exposure: f64,
    pairs: usize,
}

impl Block {
    /// The pairs with one group in each child of `branch`.
    fn joint(branches: &[Branch], branch: &Branch) -> Self {
        let children = || branch.children.iter().flatten().map(|&child| &branches[child]);
        Self {
            ties: branch.joint,
            exposure: children().map(|child| child.volume).product(),
            pairs: children().map(|child| child.groups).product(),
        }
    }

    fn density(self) -> f64 {
        self.ties.weight / self.exposure
    }

    /// The variance of a pair's weight over its mean, as the pairs show it.
    fn dispersion(self) -> f64 {
        match self.pairs > 1 && self.ties.weight > 0.0 {
            true => {
                (self.ties.squares / self.density() - self.ties.weight) / (self.pairs - 1) as f64
            }
            false => 0.0,
        }
    }
}

/// How much likelier the weights are with a density for each block than with one for both.
fn log_ratio(inside: Block, outside: Block) -> f64 {
    let both = inside.ties + outside.ties;
    let mean = both.weight / (inside.exposure + outside.exposure);
    let term = |block: Block| surprise(block.ties.weight, mean * block.exposure);
    let dispersion =
        (both.variance / both.weight).max(inside.dispersion()).max(outside.dispersion());
    (term(inside) + term(outside)) / dispersion
}

/// About the logarithm of the number of ways to pick `some` of `all`.
fn log_choices(all: usize, some: usize) -> f64 {
    let [all, some, others] =
        [all, some, all.saturating_sub(some)].map(|count| count.max(1) as f64);
    let spread = (std::f64::consts::TAU * some * others / all).ln() / 2.0;
    some * (all / some).ln() + others * (all / others).ln() - spread
}
