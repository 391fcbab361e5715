//! Average linkage on the frequency matrix, without the matrix.
//!
//! Each group keeps one label for each draw: that of a random member. The share of draws in which
//! two groups' labels agree then estimates the mean of Fᵢⱼ between them, without bias, at a cost
//! that does not grow with their size.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::draws::Draws;
use super::hierarchy::{Hierarchy, Merge};
use super::node_map::NodeMap;
use crate::graph::Graph;
use crate::random::{Random, stream};

/// Up to this many nodes, any two groups can merge. Above it, they need an edge between them, or
/// one of the pairs that are picked from the draws,
const MOST_NODES_FOR_ALL_PAIRS: usize = 200;
/// of which each node has this many.
const COMPANIONS: usize = 8;

/// Fewer pairs than this are not worth a thread.
const PAIRS_PER_TASK: usize = 4096;

type Pair = (u32, u32);

/// The tree of the draws, in about O((n + m)·s) time and O(m + n·s) memory for s draws.
pub(super) fn link(graph: &Graph, map: &NodeMap, draws: &Draws, seed: u64) -> Hierarchy {
    let (random, nodes) = (&mut stream(seed, 0), map.active_count());
    let (mut sketches, candidates) =
        rayon::join(|| Sketches::new(draws, nodes), || candidates(graph, map, draws, seed));
    let mut queue: Vec<Vec<Pair>> = vec![Vec::new(); draws.count + 1];
    let levels = sketches.agreements(&candidates);
    candidates.into_iter().zip(levels).for_each(|(pair, level)| queue[level].push(pair));

    let mut groups = Forest::new(nodes);
    // No merge is tighter than those that made its branches.
    let mut ceilings = vec![draws.count; nodes];
    let mut joins: Vec<(usize, Pair)> = Vec::new();
    for level in (1..queue.len()).rev() {
        let mut pairs = std::mem::take(&mut queue[level]);
        let stale = pairs.par_iter_mut().with_min_len(PAIRS_PER_TASK);
        stale.for_each(|pair| *pair = groups.roots(*pair));
        pairs.retain(|(a, b)| a != b);
        pairs.par_sort_unstable();
        pairs.dedup();
        for pair in pairs {
            let (a, b) = groups.roots(pair);
            if a == b {
                continue;
            }
            // The pair was queued by its agreement before its groups last grew.
            let agreement = sketches.agreement((a, b));
            if agreement < level {
                queue[agreement].push((a, b));
                continue;
            }
            let (larger, smaller) = groups.unite(a, b);
            let share = groups.sizes[smaller] as f64 / groups.sizes[larger] as f64;
            sketches.blend(larger, smaller, share, random);
            ceilings[larger] = agreement.min(ceilings[larger]).min(ceilings[smaller]);
            joins.push((ceilings[larger], (map.node(a), map.node(b))));
        }
    }
    joins.sort_by_key(|&(agreement, _)| std::cmp::Reverse(agreement));
    let frequent = joins.into_iter().map(|(count, pair)| (count as f64 / draws.count as f64, pair));
    let apart = (1..graph.node_count() as u32).map(|node| (0.0, (0, node)));
    tree(graph.node_count(), frequent.chain(apart))
}

fn candidates(graph: &Graph, map: &NodeMap, draws: &Draws, seed: u64) -> Vec<Pair> {
    let nodes = map.active_count();
    if nodes <= MOST_NODES_FOR_ALL_PAIRS {
        return (0..nodes as u32).flat_map(|j| (0..j).map(move |i| (i, j))).collect();
    }
    let edges = (0..graph.node_count()).into_par_iter().flat_map_iter(|i| {
        let higher = graph.links().row(i).filter(move |&(j, _)| i < j);
        higher.filter_map(move |(j, _)| map.place(i).zip(map.place(j)))
    });
    let companions = (0..COMPANIONS).into_par_iter().flat_map_iter(|index| {
        let draw = &draws.all[index * draws.all.len() / COMPANIONS];
        let mut members = vec![Vec::new(); draw.sizes.len()];
        (0..).zip(&draw.labels).for_each(|(node, &label)| members[label as usize].push(node));
        let mut random = stream(seed, 1 + index as u64);
        (0..).zip(&draw.labels).filter_map(move |(node, &label)| {
            Some((node, *members[label as usize].choose(&mut random)?))
        })
    });
    edges.chain(companions).collect()
}

/// Joins the groups of each pair in turn, unless they are one already.
fn tree(nodes: usize, joins: impl Iterator<Item = (f64, Pair)>) -> Hierarchy {
    let (mut groups, mut merges) = (Forest::new(nodes), Vec::with_capacity(nodes));
    let mut branches: Vec<usize> = (0..nodes).collect();
    for (frequency, pair) in joins {
        let (a, b) = groups.roots(pair);
        if a != b {
            let (larger, smaller) = groups.unite(a, b);
            let left = std::mem::replace(&mut branches[larger], nodes + merges.len());
            let (right, size) = (branches[smaller], groups.sizes[larger]);
            merges.push(Merge { left, right, frequency, size });
        }
    }
    Hierarchy { merges }
}

/// One label for each draw, group by group. Labels are cut to 16 bits: if a draw has more
/// communities than those can tell apart, one pair in 65,536 agrees by mistake.
struct Sketches {
    labels: Vec<u16>,
    draws: usize,
}

impl Sketches {
    fn new(draws: &Draws, nodes: usize) -> Self {
        let each = draws.all.iter().flat_map(|it| std::iter::repeat_n(&it.labels[..], it.repeats));
        let (rows, mut labels): (Vec<&[u32]>, _) = (each.collect(), vec![0; nodes * draws.count]);
        labels.par_chunks_mut(draws.count).enumerate().for_each(|(node, own)| {
            own.iter_mut().zip(&rows).for_each(|(label, row)| *label = row[node] as u16);
        });
        Self { labels, draws: draws.count }
    }

    fn agreement(&self, (a, b): Pair) -> usize {
        let of = |group: u32| &self.labels[group as usize * self.draws..][..self.draws];
        of(a).iter().zip(of(b)).map(|(a, b)| u16::from(a == b)).sum::<u16>().into()
    }

    fn agreements(&self, pairs: &[Pair]) -> Vec<usize> {
        pairs.par_iter().with_min_len(PAIRS_PER_TASK).map(|&pair| self.agreement(pair)).collect()
    }

    /// Lets this share of a group's labels come from the part that has joined it. The share is
    /// mostly tiny, so this jumps from one such label to the next.
    fn blend(&mut self, group: usize, part: usize, share: f64, random: &mut Random) {
        let rate = (-share).ln_1p();
        let mut gap = || ((-random.random::<f64>()).ln_1p() / rate) as usize;
        let mut draw = gap();
        while draw < self.draws {
            self.labels[group * self.draws + draw] = self.labels[part * self.draws + draw];
            draw += 1 + gap();
        }
    }
}

/// Disjoint sets, each known by its root.
struct Forest {
    parents: Vec<u32>,
    sizes: Vec<usize>,
}

impl Forest {
    fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes as u32).collect(), sizes: vec![1; nodes] }
    }

    /// The roots of both nodes, the lower first. Uniting by size keeps the paths within log n.
    fn roots(&self, (a, b): Pair) -> Pair {
        let [a, b] = [a, b].map(|mut node| {
            while self.parents[node as usize] != node {
                node = self.parents[node as usize];
            }
            node
        });
        (a.min(b), a.max(b))
    }

    /// Puts the smaller of two roots under the larger, and returns the larger and the smaller.
    fn unite(&mut self, a: u32, b: u32) -> (usize, usize) {
        let (a, b) = (a as usize, b as usize);
        let (larger, smaller) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
        self.parents[smaller] = larger as u32;
        self.sizes[larger] += self.sizes[smaller];
        (larger, smaller)
    }
}
