//! The store of the replicas.

use fearless_simd::Level;

use super::couplings::Couplings;
use super::gather::Table;
use super::squares::Ledger;
use super::vector::{LANES, LaneRandom, Lanes};
use crate::ensemble::rung::Rung;
use crate::random::Random;

/// [`LANES`] partitions of one graph, stored node by node, so that one read of a neighbour
/// serves them all.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pack {
    /// By node.
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    pub(super) labels: Vec<Lanes<u32>>,
    /// By label. The tables grow as needed, so that each lane has a vacant label.
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    pub(super) volumes: Table,
    /// The same for the further squares of the null term.
    pub(super) ledger: Ledger,
    /// All labels, with the `counts` that are in use first.
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    pub(super) order: Table,
    /// The inverse of `order`.
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    pub(super) positions: Table,
    pub(super) counts: Lanes<u32>,
    /// If not 0, the communities and vacant labels that a node chooses among. Otherwise it has one
    /// vacant label to choose.
    pub(super) slots: Lanes<u32>,
    pub(super) random: LaneRandom,
    /// For the choices that all lanes share.
    pub(super) shared_random: Random,
    #[cfg_attr(feature = "serde", serde(skip, default = "Level::new"))]
    pub(super) level: Level,
    /// Running sums of the gains, which [`rescore`](Self::rescore) replaces with exact ones.
    pub(crate) scores: [f64; LANES],
    /// A bound on the rounding in each score.
    pub(super) drifts: [f64; LANES],
    pub(crate) rungs: [Rung; LANES],
}

impl Pack {
    /// A pack in which `label(node, lane)` is a node's community. Its scores are yet to be set.
    pub(crate) fn new(
        couplings: &Couplings,
        mut random: Random,
        label: impl Fn(usize, usize) -> u32,
    ) -> Self {
        // Labels are renumbered from 0, so that those in use share cache lines.
        let (mut numbers, mut counts) = (Table::new(), [0; LANES]);
        let mut renumber = |node: usize, lane: usize| {
            let label = label(node, lane) as usize;
            if label >= numbers.len() {
                numbers.resize(label + 1, [u32::MAX; LANES]);
            }
            let number = &mut numbers[label][lane];
            if *number == u32::MAX {
                (*number, counts[lane]) = (counts[lane], counts[lane] + 1);
            }
            *number
        };
        let row = |node: usize| Lanes(std::array::from_fn(|lane| renumber(node, lane)));
        let labels = (0..couplings.node_count()).map(row).collect();
        let mut pack = Self {
            labels,
            volumes: Table::new(),
            ledger: Ledger::default(),
            order: Table::new(),
            positions: Table::new(),
            counts: Lanes(counts),
            slots: Lanes::default(),
            random: LaneRandom::new(&mut random),
            shared_random: random,
            level: Level::new(),
            scores: [0.0; LANES],
            drifts: [f64::INFINITY; LANES],
            rungs: [Rung::canonical(0.0, 0.0); LANES],
        };
        counts.into_iter().for_each(|count| pack.reserve(count));
        for (row, node) in pack.labels.iter().zip(&couplings.nodes) {
            (0..LANES).for_each(|lane| pack.volumes[row[lane] as usize][lane] += node.volume);
        }
        pack.ledger = Ledger::new(&couplings.squares, &pack.labels, pack.volumes.len());
        pack
    }

    pub(crate) fn labels(&self, lane: usize) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.labels.iter().map(move |row| row[lane])
    }

    /// The labels of each lane, for these nodes in this order. One that is not in the pack gets 0.
    pub(crate) fn transposed(&self, nodes: &[u32]) -> Vec<Vec<u32>> {
        let mut lanes = vec![vec![0; nodes.len()]; LANES];
        for (at, &node) in nodes.iter().enumerate() {
            let row = self.labels.get(node as usize).into_iter().flat_map(|row| row.0);
            lanes.iter_mut().zip(row).for_each(|(lane, label)| lane[at] = label);
        }
        lanes
    }

    /// Frees all but the labels, which it gives by node and lane.
    pub(crate) fn into_labels(self) -> impl Fn(usize, usize) -> u32 {
        let labels = self.labels;
        move |node, lane| labels[node][lane]
    }

    pub(crate) fn community_count(&self, lane: usize) -> u32 {
        self.counts[lane]
    }

    pub(crate) fn slots(&self, lane: usize) -> u32 {
        self.slots[lane]
    }

    pub(crate) fn set_slots(&mut self, lane: usize, slots: u32) {
        self.slots[lane] = slots;
    }

    /// The label in use at this place, or a vacant one at the first place after those.
    #[inline]
    pub(crate) fn community(&self, lane: usize, place: u32) -> u32 {
        self.order[place as usize][lane]
    }

    /// Makes room for the labels up to this one.
    #[inline(always)]
    pub(super) fn reserve(&mut self, label: u32) {
        if label as usize >= self.order.len() {
            self.grow(label + label / 8 + 8);
        }
    }

    #[cold]
    fn grow(&mut self, end: u32) {
        let fresh = (self.order.len() as u32..end).map(|label| [label; LANES]);
        self.order.extend(fresh.clone());
        self.positions.extend(fresh);
        self.volumes.resize(end as usize, [0; LANES]);
        self.ledger.grow(end as usize);
    }

    /// Takes the label of a community that has become empty out of use.
    #[inline(always)]
    pub(super) fn retire(&mut self, lane: usize, label: u32) {
        self.counts[lane] -= 1;
        self.swap_to_boundary(lane, label);
    }

    #[inline(always)]
    pub(super) fn swap_to_boundary(&mut self, lane: usize, label: u32) {
        let boundary = self.counts[lane];
        let other = std::mem::replace(&mut self.order[boundary as usize][lane], label);
        let vacated = std::mem::replace(&mut self.positions[label as usize][lane], boundary);
        self.order[vacated as usize][lane] = other;
        self.positions[other as usize][lane] = vacated;
    }
}
