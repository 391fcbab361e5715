//! Dealing weights to ties at random, but so that each node gets about its own strengths back.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::analysis::draws::pairs;
use crate::generate::{Class, Pair, PairSet, Ties};
use crate::random::Random;

/// The most exchanges of each kind that are offered, for each tie.
const SWEEPS: usize = 60;
/// Strengths are close enough once their mismatch is this share of that of shuffled weights.
const CLOSE_ENOUGH: f64 = 1e-4;
/// A graph is dense if this share of its pairs is joined.
const DENSE: f64 = 0.9;

/// What ties carry.
pub(super) trait Loads {
    /// The weights of one tie, as one of its ends sees them.
    type Load: Copy;

    /// The same, as the other end sees them.
    fn turned(load: Self::Load) -> Self::Load;

    fn weights(&self, load: Self::Load) -> impl Iterator<Item = f64>;

    /// The place of the strength that each of those weights adds to, at this end.
    fn strengths(&self, end: u32, load: Self::Load) -> impl Iterator<Item = usize>;
}

/// New ends and loads for the ties, each within the span of its class.
pub(super) fn deal<L: Loads>(
    ties: &Ties,
    loads: &L,
    mut dealt: Vec<L::Load>,
    random: &mut Random,
) -> (Vec<Pair>, Vec<L::Load>) {
    let mut ends = ties.ends.clone();
    for class in &ties.classes {
        ends[class.span.clone()].sort_unstable();
        dealt[class.span.clone()].shuffle(random);
    }
    let mut deal = Deal::new(ties, loads, ends.into_iter().zip(dealt).collect());
    deal.anneal(&ties.classes, random);
    deal.ties.into_iter().unzip()
}

/// Two ends, and the load as the first sees it.
type Tie<L> = (Pair, <L as Loads>::Load);

/// Loads on ties, with what they do to the strengths.
struct Deal<'a, L: Loads> {
    loads: &'a L,
    ties: Vec<Tie<L>>,
    /// The pairs that are joined. A dense graph has no room to exchange ends, and no need.
    joined: Option<PairSet>,
    /// sᵢ − tᵢ
    excesses: Vec<f64>,
    /// tᵢ, or 1 where that is 0.
    targets: Vec<f64>,
    /// The number of strengths that are not 0.
    used: usize,
}

impl<'a, L: Loads> Deal<'a, L> {
    fn new(all: &Ties, loads: &'a L, ties: Vec<Tie<L>>) -> Self {
        let strengths = all.strengths();
        let mut excesses: Vec<f64> = strengths.iter().map(|strength| -strength).collect();
        for &((i, j), load) in &ties {
            for (end, load) in [(i, load), (j, L::turned(load))] {
                let added = loads.strengths(end, load).zip(loads.weights(load));
                added.for_each(|(place, weight)| excesses[place] += weight);
            }
        }
        let is_sparse = (ties.len() as f64) < DENSE * pairs(all.linked().len());
        Self {
            loads,
            joined: is_sparse.then(|| PairSet::new(ties.iter().map(|tie| tie.0))),
            ties,
            excesses,
            targets: strengths.iter().map(|&own| if own > 0.0 { own } else { 1.0 }).collect(),
            used: strengths.iter().filter(|&&strength| strength > 0.0).count(),
        }
    }

    fn anneal(&mut self, classes: &[Class], random: &mut Random) {
        let goal = CLOSE_ENOUGH * self.mismatch();
        for sweep in 0..SWEEPS {
            let mismatch = self.mismatch();
            if mismatch <= goal {
                return;
            }
            // In equilibrium each strength holds half of the temperature, so this one keeps falling.
            let temperature = mismatch / self.used as f64 * (1.0 - sweep as f64 / SWEEPS as f64);
            for class in classes {
                for first in class.span.clone() {
                    let places = [first, random.random_range(class.span.clone())];
                    let allowance = 2.0 * temperature * random.random::<f64>();
                    if !self.exchange_loads(places, allowance) {
                        self.exchange_ends(places, class.is_oriented, random.random(), allowance);
                    }
                }
            }
        }
    }

    /// Makes the exchange if it raises the mismatch by less than `allowance`, and tells if it did.
    fn exchange_loads(&mut self, [a, b]: [usize; 2], allowance: f64) -> bool {
        let ((first, old), (second, new)) = (self.ties[a], self.ties[b]);
        let ends = |(i, j): Pair, change: [L::Load; 2]| [(i, change), (j, change.map(L::turned))];
        let changes = [ends(first, [old, new]), ends(second, [new, old])];
        // A node that both ties have keeps its strength.
        let cost = |changes: [(u32, [L::Load; 2]); 2], (k, l): Pair| -> f64 {
            let own = changes.into_iter().filter(|&(end, _)| end != k && end != l);
            own.map(|(end, change)| self.cost(end, change)).sum()
        };
        let is_allowed = cost(changes[0], second) + cost(changes[1], first) < allowance;
        if is_allowed {
            (self.ties[a].1, self.ties[b].1) = (new, old);
            changes.as_flattened().iter().for_each(|&(end, change)| self.shift(end, change));
        }
        is_allowed
    }

    /// Likewise hands one end of each tie to the other, unless that makes a loop or a repeat.
    fn exchange_ends(
        &mut self,
        [a, b]: [usize; 2],
        is_oriented: bool,
        sides: [bool; 2],
        allowance: f64,
    ) {
        let orient = |((i, j), load): Tie<L>, is_kept: bool| match is_kept {
            true => ((i, j), load),
            false => ((j, i), L::turned(load)),
        };
        let ((i, j), old) = orient(self.ties[a], sides[0]);
        let ((k, l), new) = orient(self.ties[b], if is_oriented { sides[0] } else { sides[1] });
        let [lost, gained] = [old, new].map(L::turned);
        let cost = self.cost(j, [lost, gained]) + self.cost(l, [gained, lost]);
        let Some(joined) = self.joined.as_mut().filter(|_| cost < allowance) else { return };
        if joined.admits((i, l)) && joined.admits((k, j)) {
            joined.replace((i, j), (i, l));
            joined.replace((k, l), (k, j));
            for (place, tie @ ((first, second), _)) in [(a, ((i, l), old)), (b, ((k, j), new))] {
                self.ties[place] = orient(tie, if is_oriented { sides[0] } else { first < second });
            }
            self.shift(j, [lost, gained]);
            self.shift(l, [gained, lost]);
        }
    }

    /// What it adds to the mismatch if an end has the second load for the first.
    #[inline]
    fn cost(&self, end: u32, loads: [L::Load; 2]) -> f64 {
        let cost = |(place, change): (usize, f64)| {
            change / self.targets[place] * (2.0 * self.excesses[place] + change)
        };
        changes(self.loads, end, loads).map(cost).sum()
    }

    #[inline]
    fn shift(&mut self, end: u32, loads: [L::Load; 2]) {
        changes(self.loads, end, loads).for_each(|(place, change)| self.excesses[place] += change);
    }

    fn mismatch(&self) -> f64 {
        self.excesses.iter().zip(&self.targets).map(|(excess, own)| excess / own * excess).sum()
    }
}

/// The strengths of an end that has a new load for an old one, and how much each gains.
#[inline]
fn changes<L: Loads>(
    loads: &L,
    end: u32,
    [old, new]: [L::Load; 2],
) -> impl Iterator<Item = (usize, f64)> {
    let gains = loads.weights(new).zip(loads.weights(old)).map(|(new, old)| new - old);
    loads.strengths(end, old).zip(gains)
}
