//! The Metropolis–Hastings update of a node or a cluster, in all lanes at once.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;
use rand::{Rng as _, RngExt};

use super::blocks::Blocks;
use super::couplings::{Couplings, WHOLE};
use super::gather::{cells, differences, gather};
use super::offer::PARTS_PER_T;
use super::pack::Pack;
use super::unit::{Single, Unit};
use super::vector::{LANES, Lanes, WIDTH, both, exp, float};

/// An error of this share of T is too much.
const FELT: f64 = 2e-3;

/// The labels of more nodes than this do not fit the caches that are near the processor.
const MOST_CACHED_NODES: usize = 10_000;

/// How the node and its target are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Proposal {
    /// Nodes in turn, which follow a link more often the colder they are.
    Linked,
    /// A random node and a uniform target, as Massen & Doye published it.
    Uniform,
}

/// Each lane's rung in the kernel's units, and what the lane has gained in this sweep.
#[derive(Default)]
struct Thermostat {
    /// The inverse temperature at the start of the sweep.
    beta: Lanes<f32>,
    stiffness: Lanes<f32>,
    /// How readily links are followed. It must not depend on the partition.
    following: Lanes<f32>,
    /// A unit whose pull is more than the inverse of this stays. It would feel the rounding of the
    /// volumes, and the lighter nodes that decide its place come to it instead.
    coldness: Lanes<f32>,
    gained: Lanes<f32>,
}

impl Pack {
    /// Offers as many moves as there are nodes, in every lane.
    pub(crate) fn sweep(&mut self, couplings: &Couplings, proposal: Proposal) {
        let mut thermostat = self.thermostat(couplings, proposal);
        self.ledger.room = couplings.squares.room_for_nodes();
        dispatch!(self.level, simd => self.visit_nodes(simd, couplings, proposal, &mut thermostat));
        self.book(couplings, &thermostat);
    }

    /// Offers a move to a cluster of each block, in every lane. Returns how many groups moved.
    pub(crate) fn move_clusters(&mut self, couplings: &Couplings, blocks: &Blocks) -> u32 {
        let mut thermostat = self.thermostat(couplings, Proposal::Linked);
        let state = &mut thermostat;
        self.ledger.room = couplings.squares.room;
        let moves =
            dispatch!(self.level, simd => self.visit_blocks(simd, couplings, blocks, state));
        self.book(couplings, &thermostat);
        moves
    }

    fn thermostat(&self, couplings: &Couplings, proposal: Proposal) -> Thermostat {
        let (unit, mut thermostat) = (couplings.unit, Thermostat::default());
        let follow = if proposal == Proposal::Linked { unit * PARTS_PER_T } else { 0.0 };
        for (lane, rung) in self.rungs.iter().enumerate() {
            thermostat.beta[lane] = (rung.beta_at(self.scores[lane]) * unit) as f32;
            thermostat.stiffness[lane] = (rung.stiffness * unit * unit) as f32;
            thermostat.coldness[lane] = (rung.beta * unit * couplings.volume_error / FELT) as f32;
            thermostat.following[lane] = (rung.beta * follow) as f32;
        }
        thermostat
    }

    fn book(&mut self, couplings: &Couplings, thermostat: &Thermostat) {
        for lane in 0..LANES {
            // The moves that are made gain or lose a few T.
            let scale = couplings.unit / f64::from(thermostat.beta[lane].abs().max(1.0));
            self.credit(lane, couplings.unit * f64::from(thermostat.gained[lane]), scale);
        }
    }

    #[inline(always)]
    fn visit_nodes<S: Simd>(
        &mut self,
        simd: S,
        couplings: &Couplings,
        proposal: Proposal,
        thermostat: &mut Thermostat,
    ) {
        let nodes = couplings.node_count();
        for turn in 0..nodes {
            let node = match proposal {
                Proposal::Linked => turn,
                Proposal::Uniform => self.shared_random.random_range(0..nodes),
            };
            if nodes > MOST_CACHED_NODES && node + 2 < nodes {
                for ties in couplings.ties(node + 2) {
                    for entry in ties.links {
                        let labels = &self.labels[entry.neighbour as usize].0;
                        both!(|half| prefetch_index(labels, half * WIDTH));
                    }
                }
            }
            self.visit(simd, couplings, &Single { couplings, node }, thermostat);
        }
    }

    #[inline(always)]
    fn visit_blocks<S: Simd>(
        &mut self,
        simd: S,
        couplings: &Couplings,
        blocks: &Blocks,
        thermostat: &mut Thermostat,
    ) -> u32 {
        let mut moves = 0;
        for index in 0..blocks.len() {
            let cluster = blocks.cluster(couplings, index, self.shared_random.next_u32());
            moves += self.visit(simd, couplings, &cluster, thermostat);
        }
        moves
    }

    #[inline(always)]
    fn visit<S: Simd, U: Unit>(
        &mut self,
        simd: S,
        couplings: &Couplings,
        unit: &U,
        thermostat: &mut Thermostat,
    ) -> u32 {
        let from = both!(|half| self.labels[unit.anchor()].load(simd, half));
        let (volume, mut pull) = unit.load(simd, &self.labels, from);
        let source_cells = both!(|half| cells(simd, from[half], half));
        let volumes = gather(simd, &self.volumes, source_cells);
        let left = both!(|half| volumes[half] - volume[half]);
        let offer = self.offer(simd, unit, from, left, &thermostat.following);
        let target_cells = both!(|half| cells(simd, offer.target[half], half));
        let joined = gather(simd, &self.volumes, target_cells);

        let [positive, negative] = unit.ties();
        let mut gain = both!(|half| {
            float(offer.there[half] - offer.here[half]) * (positive.strength / WHOLE as f32)
                - float((joined[half] - left[half]).cast_signed()) * pull[half]
        });
        if !negative.links.is_empty() {
            let here = U::links_to(simd, &self.labels, negative.links, [from, from]);
            let there = U::links_to(simd, &self.labels, negative.links, [from, offer.target]);
            let strength = negative.strength / WHOLE as f32;
            both!(|half| gain[half] += float(there[half] - here[half]) * strength);
        }
        let mut changes = [Lanes::<u32>::default(); 4];
        both!(|half| {
            changes[0].store(half, source_cells[half]);
            changes[2].store(half, target_cells[half]);
        });
        for portions in unit.portions() {
            let (amount, own_pull) = U::load_of(simd, &self.labels, portions, from);
            let table = self.ledger.fetch(portions[0].square, &couplings.squares, &self.labels);
            let excess = differences(simd, table, [&changes[0], &changes[2]]);
            both!(|half| {
                let growth = excess[half] + amount[half];
                gain[half] -= float(growth.cast_signed()) * own_pull[half];
                pull[half] += own_pull[half].abs();
            });
        }

        let gained = both!(|half| thermostat.gained.load(simd, half));
        let accepted = both!(|half| {
            let beta = thermostat.beta.load(simd, half)
                - thermostat.stiffness.load(simd, half) * (gained[half] + gain[half] * 0.5);
            let forward = offer.bias[half] * float(offer.there[half]) + WHOLE as f32;
            let backward = offer.bias[half] * float(offer.here[half]) + WHOLE as f32;
            (offer.threshold[half] * forward).simd_lt(backward * exp(beta * gain[half]))
                & offer.target[half].simd_ne(from[half])
                & (thermostat.coldness.load(simd, half) * pull[half]).simd_lt(1.0)
        });
        let accepted = unit.relabel(simd, &mut self.labels, [from, offer.target], accepted);

        let (mut moved, mut founded, mut emptied) = (0, 0, 0);
        both!(|half| {
            let (accepted, gained) = (accepted[half], gained[half]);
            thermostat.gained.store(half, accepted.select(gained + gain[half], gained));
            changes[1].store(half, left[half]);
            changes[3].store(half, joined[half] + volume[half]);
            moved |= accepted.to_bitmask() << (half * WIDTH);
            founded |= (accepted & joined[half].simd_eq(0)).to_bitmask() << (half * WIDTH);
            emptied |= (accepted & left[half].simd_eq(0)).to_bitmask() << (half * WIDTH);
        });
        let (volumes, [sources, left, targets, joined]) =
            (self.volumes.as_flattened_mut(), &changes);
        for lane in lanes_in(moved) {
            volumes[sources[lane] as usize] = left[lane];
            volumes[targets[lane] as usize] = joined[lane];
        }
        for portions in unit.portions() {
            if let (1.., Some(table)) = (moved, self.ledger.get_mut(portions[0].square)) {
                let (mut amounts, cells) = (Lanes::<u32>::default(), table.as_flattened_mut());
                let (amount, _) = U::load_of(simd, &self.labels, portions, offer.target);
                both!(|half| amounts.store(half, amount[half]));
                for lane in lanes_in(moved) {
                    let (source, target) = (sources[lane] as usize, targets[lane] as usize);
                    cells[source] = cells[source].wrapping_sub(amounts[lane]);
                    cells[target] = cells[target].wrapping_add(amounts[lane]);
                }
            }
        }
        if founded | emptied != 0 {
            for lane in lanes_in(founded) {
                self.counts[lane] += 1;
                self.reserve(self.counts[lane]);
            }
            for lane in lanes_in(emptied) {
                self.retire(lane, sources[lane] / LANES as u32);
            }
        }
        let groups = both!(|half| accepted[half] & volume[half].simd_gt(unit.group_volume()));
        both!(|half| groups[half].to_bitmask().count_ones()).iter().sum()
    }
}

#[inline(always)]
fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::ensemble::rung::Rung;
    use crate::partition::Partition;
    use crate::{Graph, ModularityMatrix, NgModularity, generate};

    fn swept(matrix: &ModularityMatrix, level: Level, sweeps: usize) -> Pack {
        let couplings = Couplings::new(matrix);
        let mut pack = Pack::new(&couplings, crate::random::stream(0, 0), |node, _| node as u32);
        pack.level = level;
        for (lane, rung) in pack.rungs.iter_mut().enumerate() {
            *rung = Rung { beta: matrix.norm() * lane as f64 / 10.0, stiffness: 50.0, centre: 0.2 };
        }
        pack.rescore(matrix);
        (0..sweeps).for_each(|_| pack.sweep(&couplings, Proposal::Linked));
        pack
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let matrix = ModularityMatrix::new(&generate::karate_club(), NgModularity).unwrap();
        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        let best = swept(&matrix, Level::new(), 100);
        for other in levels.into_iter().map(|level| swept(&matrix, level, 100)) {
            assert_eq!(best.scores, other.scores);
            assert!((0..LANES).all(|lane| best.labels(lane).eq(other.labels(lane))));
        }
    }

    #[test]
    fn scores_hold_with_a_hub_of_more_than_65535_links() {
        let spokes = (1..70_000).map(|node| (0, node, 1.0 + (node % 7) as f64));
        let graph =
            Graph::from_weighted_edges(spokes.chain((2..70_000).map(|node| (node - 1, node, 0.5))));
        let matrix = ModularityMatrix::new(&graph.unwrap(), NgModularity).unwrap();
        let pack = swept(&matrix, Level::new(), 3);
        for lane in [0, 9, 31] {
            let partition = Partition::from_indices(pack.labels(lane));
            assert!(partition.community_count() < 60_000);
            assert_eq!(partition.community_count(), pack.community_count(lane) as usize);
            assert!((pack.scores[lane] - matrix.score(&partition)).abs() < 1e-5);
        }
    }
}
