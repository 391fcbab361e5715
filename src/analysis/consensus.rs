//! The partition that is most like the draws.
//!
//! Likeness is the adjusted Rand index with the counts of pairs averaged over the draws. Near its
//! maximum it rises with Σ (Fᵢⱼ − τ) over the pairs that are together, for a threshold τ that
//! follows from the index itself.

use super::community::{SOLID, cohesions};
use super::description::Grouping::Consensus;
use super::draws::pairs;
use super::hierarchy::Hierarchy;
use super::membership::Census;
use crate::modularity::Tally;
use crate::partition::Partition;

const MOST_PASSES: usize = 12;
/// The search ends with a pass that moves less than this share of the nodes.
const SETTLED: f64 = 1e-3;
/// A fragile community is a splinter if the best partition has its nodes in one this much larger.
const SPLINTER: usize = 4;

struct Search<'a> {
    draws: &'a [Partition],
    /// The mean number of pairs that a draw has together.
    drawn_pairs: f64,
    /// The same, as a share of all pairs.
    density: f64,
}

/// Improves both the best partition and a cut of the hierarchy, and takes the better outcome.
pub(super) fn consensus(best: &Partition, hierarchy: &Hierarchy, draws: &[Partition]) -> Partition {
    let drawn_pairs = draws.iter().map(pairs_within).sum::<f64>() / draws.len() as f64;
    let density = drawn_pairs / pairs(best.node_count()).max(1.0);
    let search = Search { draws, drawn_pairs, density };
    let cut = hierarchy.cut(search.threshold(best));
    let (first, second) = rayon::join(|| search.improve(best), || search.improve(&cut));
    let better = if search.likeness(&second) > search.likeness(&first) { second } else { first };
    search.improve(&house_strays(&better, best, draws))
}

impl Search<'_> {
    fn likeness(&self, partition: &Partition) -> f64 {
        let groups = partition.communities();
        let cohesions = cohesions(&groups, self.draws, Consensus).into_iter().zip(&groups);
        let shared: f64 = cohesions.map(|(cohesion, group)| cohesion * pairs(group.len())).sum();
        let own = pairs_within(partition);
        let expected = own * self.density;
        let most = (own + self.drawn_pairs) / 2.0 - expected;
        if most > 0.0 { (shared - expected) / most } else { 1.0 }
    }

    fn threshold(&self, partition: &Partition) -> f64 {
        self.density + self.likeness(partition) * (0.5 - self.density)
    }

    fn improve(&self, start: &Partition) -> Partition {
        let mut partition = start.clone();
        for _ in 0..MOST_PASSES {
            let moved;
            (partition, moved) = self.pass(&partition);
            if moved as f64 <= SETTLED * start.node_count() as f64 {
                break;
            }
        }
        partition
    }

    /// Moves each node in turn to the community where it gains most, and counts the moves.
    fn pass(&self, partition: &Partition) -> (Partition, usize) {
        let (threshold, draws) = (self.threshold(partition), self.draws.len() as f64);
        let mut census = Census::new(partition, self.draws);
        let mut tally = Tally::new(partition.community_count());
        let (mut sizes, mut moved) = (partition.sizes(), 0);
        let mut labels: Vec<u32> = partition.indices().collect();
        for (node, label) in labels.iter_mut().enumerate() {
            census.visit_company(node, |group, count, _| tally.add(group, count.into()));
            let own = *label;
            sizes[own as usize] -= 1;
            // A node that gains nowhere would lose least in some tiny community that it hardly
            // knows. It goes where its mean frequency is highest instead.
            let appeal = |community: u32, company: f64| {
                let size = sizes[community as usize] as f64;
                let gain = company / draws - f64::from(community == own) - threshold * size;
                if gain >= 0.0 { gain } else { gain / size }
            };
            let mut most = appeal(own, tally.weight(own));
            tally.drain(|community, company| {
                if appeal(community, company) > most {
                    (most, *label) = (appeal(community, company), community);
                }
            });
            sizes[*label as usize] += 1;
            if *label != own {
                census.transfer(node, own, *label);
                moved += 1;
            }
        }
        (Partition::from_indices(labels), moved)
    }
}

/// Undecided and weakly tied nodes end up alone or in splinters. Each of those strays follows the
/// largest part of its community in the best partition, which may be the other strays.
fn house_strays(partition: &Partition, best: &Partition, draws: &[Partition]) -> Partition {
    let (sizes, count) = (partition.sizes(), partition.community_count());
    let cohesions = cohesions(&partition.communities(), draws, Consensus);
    let mut labels: Vec<u32> = partition.indices().collect();
    let mut tally = Tally::new(count + best.community_count());
    for (shelter, members) in (count as u32..).zip(best.communities()) {
        let largest_splinter = (members.len() / SPLINTER).max(1);
        let is_stray = |node: usize| {
            let label = partition.labels()[node];
            sizes[label] <= largest_splinter && cohesions[label] < SOLID
        };
        for &node in &members {
            tally.add(if is_stray(node) { shelter } else { labels[node] }, 1.0);
        }
        let mut largest = (shelter, 0.0);
        tally.drain(|label, size| largest = if size > largest.1 { (label, size) } else { largest });
        members.into_iter().filter(|&node| is_stray(node)).for_each(|i| labels[i] = largest.0);
    }
    Partition::from_indices(labels)
}

fn pairs_within(partition: &Partition) -> f64 {
    partition.sizes().into_iter().map(pairs).sum()
}
