//! The partition that is most like the draws.
//!
//! Likeness is the adjusted Rand index with the counts of pairs averaged over the draws. Near its
//! maximum it rises with Σ (Fᵢⱼ − τ) over the pairs that are together, for a threshold τ that
//! follows from the index itself.

use rayon::prelude::*;

use super::census::Census;
use super::community::SOLID;
use super::draws::{Draw, Draws, pairs};
use super::groups::Groups;
use crate::job::Deadline;
use crate::modularity::Tally;
use crate::partition::Partition;

const MOST_PASSES: usize = 12;
/// The search ends with a pass that moves less than this share of the nodes.
const SETTLED: f64 = 1e-3;
/// A fragile community is a splinter if the best partition has its nodes in one this much larger.
const SPLINTER: usize = 4;
/// A pass looks for the nodes that would move among this many at a time, on all threads.
const BATCH: usize = 4096;

/// Improves both the best partition and a `cut` of the hierarchy at a given frequency, and takes
/// the better outcome. All partitions are of the active nodes.
pub(super) fn consensus(
    best: &Partition,
    cut: impl FnOnce(f64) -> Partition + Send,
    draws: &Draws,
    deadline: Deadline,
) -> Partition {
    let start = Search::new(best, draws);
    let threshold = start.threshold();
    let (first, second) = rayon::join(
        || start.improve(deadline),
        || Search::new(&cut(threshold), draws).improve(deadline),
    );
    let better = if second.likeness() > first.likeness() { second } else { first };
    let housed = better.house_strays(best);
    Partition::from_indices(Search::new(&housed, draws).improve(deadline).labels)
}

/// A partition on its way to the consensus.
struct Search<'a> {
    labels: Vec<u32>,
    sizes: Vec<usize>,
    census: Census<'a>,
    draws: f64,
    /// The mean number of pairs that a draw has together.
    drawn_pairs: f64,
    /// The same, as a share of all pairs.
    density: f64,
}

impl<'a> Search<'a> {
    fn new(start: &Partition, draws: &'a Draws) -> Self {
        let groups = Groups::of_active(start);
        let census = Census::new(&groups, draws);
        let pairs_of = |draw: &Draw| {
            draw.repeats as f64 * draw.sizes.iter().map(|&size| pairs(size as usize)).sum::<f64>()
        };
        let drawn_pairs = draws.all.iter().map(pairs_of).sum::<f64>() / draws.count as f64;
        let density = drawn_pairs / pairs(start.node_count()).max(1.0);
        let Groups { labels, sizes, .. } = groups;
        Self { labels, sizes, census, draws: draws.count as f64, drawn_pairs, density }
    }

    fn likeness(&self) -> f64 {
        let shared: f64 = self.census.shared_pairs(self.sizes.len()).iter().sum();
        let own: f64 = self.sizes.iter().copied().map(pairs).sum();
        let expected = own * self.density;
        let most = (own + self.drawn_pairs) / 2.0 - expected;
        if most > 0.0 { (shared - expected) / most } else { 1.0 }
    }

    fn threshold(&self) -> f64 {
        self.density + self.likeness() * (0.5 - self.density)
    }

    fn improve(mut self, deadline: Deadline) -> Self {
        for _ in 0..MOST_PASSES {
            if deadline.has_passed() || self.pass() as f64 <= SETTLED * self.labels.len() as f64 {
                break;
            }
        }
        self
    }

    /// Moves nodes to the communities where they gain most, and counts the moves. Most nodes stay,
    /// so only the few that would move are looked at in turn.
    fn pass(&mut self) -> usize {
        let (threshold, nodes, groups) = (self.threshold(), self.labels.len(), self.sizes.len());
        let (mut tally, mut moved) = (Tally::new(groups), 0);
        for first in (0..nodes).step_by(BATCH) {
            let batch = (first..nodes.min(first + BATCH)).into_par_iter().with_min_len(64);
            let would_move = |tally: &mut Tally, node: usize| {
                (self.choice(node, threshold, tally) != self.labels[node]).then_some(node)
            };
            let restless: Vec<usize> =
                batch.map_init(|| Tally::new(groups), would_move).flatten_iter().collect();
            for node in restless {
                let (own, chosen) = (self.labels[node], self.choice(node, threshold, &mut tally));
                if chosen != own {
                    self.census.transfer(node, own, chosen);
                    self.sizes[own as usize] -= 1;
                    self.sizes[chosen as usize] += 1;
                    self.labels[node] = chosen;
                    moved += 1;
                }
            }
        }
        moved
    }

    /// The community where a node gains most.
    fn choice(&self, node: usize, threshold: f64, tally: &mut Tally) -> u32 {
        for sheet in &self.census.sheets {
            let repeats = sheet.draw.repeats as f64;
            for entry in sheet.company(node) {
                tally.add(entry.group, repeats * f64::from(entry.count));
            }
        }
        let own = self.labels[node];
        // A node that gains nowhere would lose least in some tiny community that it hardly knows.
        // It goes where its mean frequency is highest instead.
        let appeal = |community: u32, company: f64| {
            let itself = f64::from(community == own);
            let size = self.sizes[community as usize] as f64 - itself;
            let gain = company / self.draws - itself - threshold * size;
            if gain >= 0.0 { gain } else { gain / size }
        };
        let (mut most, mut chosen) = (appeal(own, tally.weight(own)), own);
        tally.drain(|community, company| {
            if appeal(community, company) > most {
                (most, chosen) = (appeal(community, company), community);
            }
        });
        chosen
    }

    /// Undecided and weakly tied nodes end up alone or in splinters. Each of those strays follows
    /// the largest part of its community in the best partition, which may be the other strays.
    fn house_strays(self, best: &Partition) -> Partition {
        let (sizes, count) = (&self.sizes, self.sizes.len());
        let shared = self.census.shared_pairs(count);
        let mut labels = self.labels.clone();
        let mut tally = Tally::new(count + best.community_count());
        for (shelter, members) in (count as u32..).zip(best.communities()) {
            let largest_splinter = (members.len() / SPLINTER).max(1);
            let is_stray = |node: usize| {
                let label = self.labels[node] as usize;
                let cohesion = shared[label] / pairs(sizes[label]).max(1.0);
                sizes[label] <= largest_splinter && cohesion < SOLID
            };
            for &node in &members {
                tally.add(if is_stray(node) { shelter } else { labels[node] }, 1.0);
            }
            let mut largest = (shelter, 0.0);
            tally.drain(|label, size| {
                largest = if size > largest.1 { (label, size) } else { largest };
            });
            members.into_iter().filter(|&node| is_stray(node)).for_each(|i| labels[i] = largest.0);
        }
        Partition::from_indices(labels)
    }
}
