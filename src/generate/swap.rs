//! Swapping the ends of edges, which keeps the degrees.

use std::ops::Range;

use prefetch_index::prefetch_index;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::pair_set::{Pair, PairSet, ordered};
use super::{Planted, apollonian, check_at_least, check_share, unweighted};
use crate::error::{Result, check_limit};
use crate::partition::Partition;
use crate::random::{Random, stream};

/// An attempt involves two edges, so a round offers each edge twice this many swaps.
pub(super) const ATTEMPTS_PER_EDGE: usize = 8;
/// A large graph is mixed once it has had this many swaps for each edge. In a sparse one, fewer
/// than one edge in a thousand has then never moved.
const SWAPS_PER_EDGE: f64 = 2.5;
/// So many swaps take about a millisecond, which any graph is worth.
const SPARE_SWAPS: f64 = 30_000.0;
/// The rounds after which a P_in is given up as out of reach.
const MOST_ROUNDS: usize = 100;
/// The memory for so many attempts is fetched together.
const BATCH: usize = 32;

/// The degrees of the [Apollonian network](apollonian), with nodes put in groups at random, and
/// edges swapped until the share `p_in` of them lies inside groups.
///
/// A hub can have more neighbours than its group has members, so a high `p_in` may be out of reach.
/// [`Planted::p_in`] tells what was reached. The scale-free test network of Massen & Doye is
/// `scale_free(5, 4, p_in, seed)`, where the limit is about 0.9.
///
/// # Errors
/// If `p_in` is not between 0 and 1, there are no groups or more than nodes, or the network is too
/// large.
pub fn scale_free(generations: u32, groups: usize, p_in: f64, seed: u64) -> Result<Planted> {
    check_at_least("the number of groups", groups, 1)?;
    check_share("P_in", p_in)?;
    let model = apollonian(generations)?;
    let nodes = model.node_count();
    check_limit("the number of groups", groups, nodes, "ask for more generations")?;
    let random = &mut stream(seed, 0);
    let labels: Vec<u32> = (0..nodes).map(|_| random.random_range(0..groups as u32)).collect();
    let inside = |edges: &[Pair]| {
        edges.iter().filter(|&&(i, j)| labels[i as usize] == labels[j as usize]).count() as i64
    };

    let mut wiring = Wiring::new(model.edges().map(|(i, j, _)| (i as u32, j as u32)).collect());
    wiring.shuffle(random, |_, _| true);
    let mut excess = inside(&wiring.edges) - (p_in * model.edge_count() as f64).round() as i64;
    for _ in 0..MOST_ROUNDS {
        // One round on target forgets the way there.
        let is_last = excess == 0;
        wiring.shuffle(random, |old, new| {
            let next = excess + inside(&new) - inside(&old);
            let is_no_further = next.abs() <= excess.abs();
            excess = if is_no_further { next } else { excess };
            is_no_further
        });
        if is_last {
            break;
        }
    }
    let graph = unweighted(nodes, wiring.ends())?;
    Ok(Planted { graph, groups: Partition::from_indices(labels) })
}

/// An offer to two edges to swap ends.
#[derive(Clone, Copy)]
struct Attempt {
    places: [usize; 2],
    sides: [bool; 2],
    /// Whether first ends stay first. If not, the lower node is.
    is_oriented: bool,
}

/// Distinct pairs, each of which keeps its place in the list as its ends change.
pub(super) struct Wiring {
    edges: Vec<Pair>,
    present: PairSet,
}

impl Wiring {
    pub(super) fn new(edges: Vec<Pair>) -> Self {
        Self { present: PairSet::new(edges.iter().copied()), edges }
    }

    pub(super) fn into_edges(self) -> Vec<Pair> {
        self.edges
    }

    fn ends(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.edges.iter().map(|&(i, j)| (i as usize, j as usize))
    }

    /// Swaps within a span of the edges until the start is forgotten, for at most one round, and
    /// counts the swaps. The first pass tells how many are needed: stopping at a count of successes
    /// would favour graphs that allow many swaps.
    pub(super) fn mix(
        &mut self,
        span: Range<usize>,
        is_oriented: bool,
        random: &mut Random,
    ) -> usize {
        let wanted = (SWAPS_PER_EDGE * span.len() as f64).max(SPARE_SWAPS);
        let mut pass = || self.pass(span.clone(), is_oriented, random, |_, _| true);
        let first = pass();
        let passes = (wanted / first as f64).ceil() as usize;
        first + (1..passes.min(ATTEMPTS_PER_EDGE)).map(|_| pass()).sum::<usize>()
    }

    /// One round of swaps, of those that `accept(old, new)` lets through.
    fn shuffle(
        &mut self,
        random: &mut Random,
        mut accept: impl FnMut([Pair; 2], [Pair; 2]) -> bool,
    ) {
        for _ in 0..ATTEMPTS_PER_EDGE {
            self.pass(0..self.edges.len(), false, random, &mut accept);
        }
    }

    /// Offers each edge of a span a swap with a random other one, and counts those that are made.
    fn pass(
        &mut self,
        span: Range<usize>,
        is_oriented: bool,
        random: &mut Random,
        mut accept: impl FnMut([Pair; 2], [Pair; 2]) -> bool,
    ) -> usize {
        let mut made = 0;
        let mut attempts = Vec::with_capacity(BATCH);
        for start in span.clone().step_by(BATCH) {
            attempts.extend((start..span.end.min(start + BATCH)).map(|first| {
                let places = [first, random.random_range(span.clone())];
                prefetch_index(&self.edges, places[1]);
                Attempt { places, sides: [random.random(), random.random()], is_oriented }
            }));
            for &attempt in &attempts {
                self.outcome(attempt)
                    .as_flattened()
                    .iter()
                    .for_each(|&it| self.present.prefetch(it));
            }
            for attempt in attempts.drain(..) {
                let [old, new] = self.outcome(attempt);
                if new.iter().all(|&pair| self.present.admits(pair)) && accept(old, new) {
                    for (place, pair) in attempt.places.into_iter().zip(new) {
                        self.present.replace(std::mem::replace(&mut self.edges[place], pair), pair);
                    }
                    made += 1;
                }
            }
        }
        made
    }

    /// The two edges as they are, and as they would be.
    #[inline]
    fn outcome(&self, Attempt { places, sides, is_oriented }: Attempt) -> [[Pair; 2]; 2] {
        let old @ [(a, b), (c, d)] = places.map(|place| self.edges[place]);
        if is_oriented {
            return [old, if sides[0] { [(a, d), (c, b)] } else { [(c, b), (a, d)] }];
        }
        let (c, d) = if sides[0] { (c, d) } else { (d, c) };
        // Either end may keep the edge's place, so that weights do not cling to low indices.
        let (a, b) = if sides[1] { (a, b) } else { (b, a) };
        [old, [(a, d), (c, b)].map(ordered)]
    }

    /// In a dense graph nearly every swap would make a repeat. So this swaps the pairs of `nodes`
    /// that are not joined, and moves the edges that they displace into the gaps that they leave.
    pub(super) fn shuffle_gaps(&mut self, nodes: &[u32], random: &mut Random) {
        let all = (0..nodes.len()).flat_map(|j| (0..j).map(move |i| (nodes[i], nodes[j])));
        let mut vacated: Vec<Pair> = all.filter(|&pair| self.present.admits(pair)).collect();
        let mut gaps = Self::new(vacated.clone());
        gaps.mix(0..vacated.len(), false, random);
        vacated.retain(|&pair| gaps.present.admits(pair));
        vacated.shuffle(random);
        let displaced = self.edges.iter_mut().filter(|pair| !gaps.present.admits(**pair));
        for (edge, pair) in displaced.zip(vacated) {
            self.present.replace(std::mem::replace(edge, pair), pair);
        }
    }
}
