//! Joining groups two at a time, the most densely tied first.

use std::collections::{BinaryHeap, HashMap};

use super::ties::Ties;
use crate::borders::groups::Groups;
use crate::partition::root;

/// A pair is joined if its density is within this factor of the highest. Insisting on the very
/// highest would take quadratic time where many small groups surround a large one.
const NEARLY: f64 = 0.95;

/// One group, or the union of two earlier branches.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub(super) children: Option<[usize; 2]>,
    /// The number of groups in it.
    pub(super) groups: usize,
    pub(super) volume: f64,
    /// The ties between its two children.
    pub(super) joint: Ties,
    /// The ties and the exposure of all pairs of its groups.
    pub(super) inside: Ties,
    pub(super) exposure: f64,
}

/// Average linkage. The groups are the first branches, and each component ends in a root.
pub(super) fn tree(groups: &Groups, ties: &[([usize; 2], Ties)]) -> Vec<Branch> {
    let leaf = |volume| Branch { groups: 1, volume, ..Branch::default() };
    let mut branches: Vec<Branch> = groups.all.iter().map(|group| leaf(group.volume)).collect();
    // Each set of groups goes by one of them, which holds its branch and its neighbours.
    let mut hosts: Vec<u32> = (0..branches.len() as u32).collect();
    let mut tops: Vec<usize> = (0..branches.len()).collect();
    let mut neighbours =
        vec![HashMap::<u32, Ties, foldhash::fast::RandomState>::default(); tops.len()];
    let density = |ties: Ties, a: &Branch, b: &Branch| ties.weight / a.volume / b.volume;

    // A union is no denser with a third set than one of its parts was, so old entries are bounds.
    let mut queue = BinaryHeap::new();
    for &([a, b], ties) in ties {
        neighbours[a].insert(b as u32, ties);
        neighbours[b].insert(a as u32, ties);
        queue.push((density(ties, &branches[a], &branches[b]).to_bits(), [a as u32, b as u32]));
    }
    while let Some((bound, pair)) = queue.pop() {
        let mut pair = pair.map(|group| root(&mut hosts, group));
        let Some(&joint) = neighbours[pair[0] as usize].get(&pair[1]) else { continue };
        let children = pair.map(|host| tops[host as usize]);
        let [a, b] = children.map(|child| branches[child]);
        if density(joint, &a, &b) < NEARLY * f64::from_bits(bound) {
            let entry = (density(joint, &a, &b).to_bits(), pair);
            queue.push(entry);
            continue;
        }
        pair.sort_by_key(|&host| neighbours[host as usize].len());
        let [guest, host] = pair;
        for (other, ties) in std::mem::take(&mut neighbours[guest as usize]) {
            neighbours[other as usize].remove(&guest);
            for (from, to) in [(host, other), (other, host)].into_iter().filter(|_| other != host) {
                let sum = neighbours[from as usize].entry(to).or_default();
                *sum = *sum + ties;
            }
        }
        (hosts[guest as usize], tops[host as usize]) = (host, branches.len());
        branches.push(Branch {
            children: Some(children),
            groups: a.groups + b.groups,
            volume: a.volume + b.volume,
            joint,
            inside: a.inside + b.inside + joint,
            exposure: a.exposure + b.exposure + a.volume * b.volume,
        });
    }
    branches
}
