//! Each move alone must leave the exact distribution unchanged.
//!
//! A chain of one kind of move starts from an exact draw, so after a few moves its state is again
//! an exact draw, however slowly it mixes. Many such chains are compared with enumeration by χ².

use std::collections::HashMap;

use rand::RngExt;

use super::inert::Inert;
use super::ladder::Order;
use super::lanes::{Blocks, Couplings, LANES, Pack, Proposal};
use super::record::Log;
use super::regrowth::{Core, Regrower};
use super::rung::Rung;
use crate::graph::Graph;
use crate::modularity::*;
use crate::partition::Partition;
use crate::random::{Random, stream};

const CHAINS: usize = 16_000;
/// Chance exceeds this many standard deviations of χ² once in 100,000 tests.
const LIMIT: f64 = 5.0;

struct Uneven;

impl GeneralizedModularity for Uneven {
    fn ingredients(&self, _: &Graph) -> crate::Result<Ingredients> {
        let v = vec![1.0, 0.0, 2.5, 0.3, 1.0, 2.0];
        Ok(Ingredients::new(0.4, v).diagonal(vec![0.5, -1.0, 0.0, 2.0, 0.0, 0.0]))
    }
}

/// Three dense terms and two sparse ones, with all signs.
struct Mixed;

impl GeneralizedModularity for Mixed {
    fn ingredients(&self, _: &Graph) -> crate::Result<Ingredients> {
        let (u, v) = (vec![1.0, 0.0, 2.5, 0.3, 1.0, 2.0], vec![0.2, -1.0, 0.0, 1.3, 0.4, 0.0]);
        let terms = [
            Term::between(0.3, u, v.clone()),
            Term::new(-0.2, v),
            Term::new(0.5, vec![1.0, 2.0, -1.0]).on([0, 1, 4]),
            Term::new(0.4, vec![1.0, 1.5]).on([5, 2]),
        ];
        Ok(Ingredients::from_terms(terms).signed())
    }
}

/// One matrix for each kind of network, and one of higher rank.
fn wider_matrices() -> crate::Result<Vec<ModularityMatrix>> {
    let (gamma, omega) = (1.2, 0.6);
    let arcs = [(0, 1, 3.0), (1, 0, 1.0), (1, 2, 1.0), (2, 3, 2.0), (3, 4, 0.5), (5, 3, 1.0)];
    let across = [(0, 3, 2.0), (0, 4, 1.0), (1, 4, 0.7), (2, 4, 0.3), (2, 5, 1.5)];
    let signs = [(0, 1, 2.0), (0, 2, 0.7), (1, 2, -1.0), (2, 3, 0.4), (3, 4, 1.6), (5, 0, -0.8)];
    let layer = |edges: [(&str, &str); 2]| Graph::from_named_edges(edges);
    let layers = [("x", layer([("a", "b"), ("b", "c")])?), ("y", layer([("a", "c"), ("b", "c")])?)];
    let (signs, across) = (Graph::from_signed_edges(signs)?, Graph::from_weighted_edges(across)?);
    let layers = Graph::from_layers(layers, crate::Coupling::Ordered)?;
    Ok(vec![
        ModularityMatrix::new(&Graph::from_arcs(arcs)?, DirectedModularity { gamma })?,
        ModularityMatrix::new(&across.with_implied_sides()?, BipartiteModularity { gamma })?,
        ModularityMatrix::new(&signs, SignedModularity { gamma })?,
        ModularityMatrix::new(&layers, MultilayerModularity { gamma, omega })?,
        ModularityMatrix::new(&signs, Mixed)?,
    ])
}

/// Every variant on a weighted graph with a loop and an isolated node, and the wider ones.
fn matrices() -> Vec<ModularityMatrix> {
    let edges =
        [(0, 1, 2.0), (0, 2, 0.7), (1, 2, 1.0), (2, 3, 0.4), (3, 4, 1.6), (1, 4, 0.2), (3, 3, 0.5)];
    let graph = Graph::from_weighted_edges(edges).unwrap().with_node_count(6).unwrap();
    let variants: [&dyn GeneralizedModularity; 6] = [
        &NgModularity,
        &NormalizedModularity,
        &RbModularity { gamma: 1.5 },
        &RnModularity { gamma: 0.3 },
        &AfgModularity { gamma: 0.8 },
        &Uneven,
    ];
    let plain = variants.map(|variant| ModularityMatrix::new(&graph, variant).unwrap());
    plain.into_iter().chain(wider_matrices().unwrap()).collect()
}

const RUNGS: [Rung; 2] = [
    Rung { beta: 7.0, stiffness: 0.0, centre: 0.0 },
    Rung { beta: 9.0, stiffness: 40.0, centre: 0.1 },
];

/// All partitions of six nodes, with their probabilities on one rung.
struct Exact(Vec<(Partition, f64)>);

impl Exact {
    /// `copies` says for how many partitions of a larger graph one with so many communities stands.
    fn new(matrix: &ModularityMatrix, rung: Rung, copies: impl Fn(usize) -> f64) -> Self {
        let digits = |code: u32| (0..6).map(move |node| code / 6_u32.pow(node) % 6);
        let mut all: Vec<Partition> =
            (0..6_u32.pow(6)).map(|code| Partition::from_indices(digits(code))).collect();
        all.sort_by(|a, b| a.labels().cmp(b.labels()));
        all.dedup();
        assert_eq!(all.len(), 203);
        let weight = |one: &Partition| {
            copies(one.community_count()) * rung.log_weight(matrix.score(one)).exp()
        };
        let total: f64 = all.iter().map(weight).sum();
        Self(all.iter().map(|one| (one.clone(), weight(one) / total)).collect())
    }

    fn draws(&self, key: u64) -> Vec<Partition> {
        let mut random = stream(1, key);
        let draw = |_| self.0[pick(self.0.iter().map(|one| one.1), &mut random)].0.clone();
        (0..CHAINS).map(draw).collect()
    }

    /// How far chains have gone from this distribution, in standard deviations of χ².
    fn drift(&self, before: &[Partition], after: &[Partition]) -> f64 {
        let changed = before.iter().zip(after).filter(|(a, b)| a != b).count();
        assert!(changed > CHAINS / 4, "only {changed} chains moved");
        let mut counts: HashMap<&Partition, f64> = HashMap::new();
        after.iter().for_each(|partition| *counts.entry(partition).or_default() += 1.0);
        let (mut squares, mut cells) = (0.0, 0.0);
        for (partition, chance) in &self.0 {
            let expected = CHAINS as f64 * chance;
            if expected > 5.0 {
                squares += (counts.get(partition).unwrap_or(&0.0) - expected).powi(2) / expected;
                cells += 1.0;
            }
        }
        (squares - cells) / f64::sqrt(2.0 * cells)
    }
}

/// The index of one of these weights.
fn pick(weights: impl Iterator<Item = f64>, random: &mut Random) -> usize {
    let totals = super::math::running_totals(weights);
    let mark = random.random::<f64>() * totals[totals.len() - 1];
    totals.partition_point(|&total| total <= mark) - 1
}

#[derive(Clone, Copy, Debug)]
enum Move {
    Single(Proposal),
    Cluster,
    Regrowth,
}

const MOVES: [Move; 4] = [
    Move::Single(Proposal::Linked),
    Move::Single(Proposal::Uniform),
    Move::Cluster,
    Move::Regrowth,
];

/// The weights of 0, 1, 2… vacant slots beside so many communities, for so many inert nodes.
fn vacancies(communities: usize, inert: Inert) -> impl Iterator<Item = f64> {
    (0..60).scan(1.0, move |factorial, vacant: usize| {
        *factorial *= vacant.max(1) as f64;
        Some(((communities + vacant) as f64).powi(inert.0 as i32) / *factorial)
    })
}

/// Where a few moves of one kind take these partitions.
fn evolve(
    (matrix, couplings): (&ModularityMatrix, &Couplings),
    (kind, rung, inert): (Move, Rung, Inert),
    starts: &[Partition],
) -> Vec<Partition> {
    let sets: [&[u32]; 4] = [&[0, 1, 2], &[3, 4], &[1, 2, 3, 5], &[0, 1, 2, 3, 4, 5]];
    let blocks = Blocks::new(&matrix.links, couplings, sets);
    let cores = sets.map(|nodes| Core {
        nodes: nodes.to_vec(),
        supports: nodes.iter().map(|&node| 0.05 * node as f32).collect(),
        firm: nodes.len().min(4),
    });
    let (mut regrower, mut random, mut ends) = (Regrower::default(), stream(2, 0), Vec::new());
    for (key, starts) in (0..).zip(starts.chunks(LANES)) {
        let mut pack =
            Pack::new(couplings, stream(3, key), |node, lane| starts[lane].labels()[node] as u32);
        pack.rescore(matrix);
        pack.rungs.fill(rung);
        for (lane, start) in starts.iter().enumerate().filter(|_| inert.0 > 0) {
            let count = start.community_count();
            pack.set_slots(lane, (count + pick(vacancies(count, inert), &mut random)) as u32);
        }
        for turn in 0..8 {
            match kind {
                Move::Single(proposal) => pack.sweep(couplings, proposal),
                Move::Cluster => _ = pack.move_clusters(couplings, &blocks),
                Move::Regrowth => (0..LANES).for_each(|lane| {
                    let replica = &mut pack.replica(couplings, lane);
                    regrower.attempt(replica, &cores[turn % cores.len()], &mut random);
                }),
            }
            for lane in (0..LANES).filter(|_| inert.0 > 0) {
                let slots = inert.step(pack.community_count(lane), pack.slots(lane), &mut random);
                pack.set_slots(lane, slots);
            }
        }
        for lane in 0..LANES {
            let end = Partition::from_indices(pack.labels(lane));
            assert!((pack.scores[lane] - matrix.score(&end)).abs() < 1e-6);
            assert_eq!(pack.community_count(lane) as usize, end.community_count());
            ends.push(end);
        }
    }
    ends
}

/// The drift under moves that are made for the rung `used`.
fn drift(matrix: &ModularityMatrix, kind: Move, [rung, used]: [Rung; 2], inert: Inert) -> f64 {
    let exact = Exact::new(matrix, rung, |count| vacancies(count, inert).sum());
    let before = exact.draws(0);
    exact.drift(&before, &evolve((matrix, &Couplings::new(matrix)), (kind, used, inert), &before))
}

fn assert_invariant(kind: Move) {
    for (variant, matrix) in matrices().iter().enumerate() {
        for rung in RUNGS {
            let drift = drift(matrix, kind, [rung; 2], Inert(0));
            assert!(drift < LIMIT, "variant {variant} on {rung:?} drifts by {drift}");
        }
    }
}

#[test]
fn moves_along_links_keep_the_distribution() {
    assert_invariant(Move::Single(Proposal::Linked));
}

#[test]
fn the_published_moves_keep_the_distribution() {
    assert_invariant(Move::Single(Proposal::Uniform));
}

#[test]
fn cluster_moves_keep_the_distribution() {
    assert_invariant(Move::Cluster);
}

#[test]
fn regrowth_keeps_the_distribution() {
    assert_invariant(Move::Regrowth);
}

#[test]
fn every_move_keeps_the_distribution_with_inert_nodes_summed_out() {
    for kind in MOVES {
        let drift = drift(&matrices()[0], kind, [RUNGS[1]; 2], Inert(24));
        assert!(drift < LIMIT, "{kind:?} drifts by {drift}");
    }
}

#[test]
fn moves_keep_the_distribution_when_tables_take_turns() {
    for (matrix, room) in wider_matrices().unwrap()[3..].iter().zip([1, 2]) {
        let mut couplings = Couplings::new(matrix);
        couplings.squares.room = room;
        assert!(!couplings.squares.all_fit());
        let exact = Exact::new(matrix, RUNGS[1], |_| 1.0);
        let before = exact.draws(0);
        for &kind in &MOVES[..3] {
            let after = evolve((matrix, &couplings), (kind, RUNGS[1], Inert(0)), &before);
            assert!(exact.drift(&before, &after) < LIMIT, "{kind:?} with room for {room}");
        }
    }
}

/// The larger drift on two rungs after an exchange that is made for the rungs `used`.
fn exchange_drift(matrix: &ModularityMatrix, used: [Rung; 2]) -> f64 {
    let exact = RUNGS.map(|rung| Exact::new(matrix, rung, |_| 1.0));
    let before = [exact[0].draws(0), exact[1].draws(1)];
    let (mut after, mut random) = ([Vec::new(), Vec::new()], stream(4, 0));
    let mut log = Log { exchanges: vec![[0; 2]], ..Log::default() };
    for pair in before[0].iter().zip(&before[1]).map(<[&Partition; 2]>::from) {
        let mut order = Order::new(2);
        order.exchange(&used, 0, |replica| matrix.score(pair[replica]), &mut log, &mut random);
        after.iter_mut().zip(order.replicas).for_each(|(ends, at)| ends.push(pair[at].clone()));
    }
    exact[0].drift(&before[0], &after[0]).max(exact[1].drift(&before[1], &after[1]))
}

#[test]
fn exchanges_keep_the_distribution() {
    for (variant, matrix) in matrices().iter().enumerate() {
        let drift = exchange_drift(matrix, RUNGS);
        assert!(drift < LIMIT, "variant {variant} drifts by {drift}");
    }
}

#[test]
fn a_broken_acceptance_rule_is_caught() {
    let (matrix, rung) = (&matrices()[0], RUNGS[1]);
    for broken in
        [Rung { beta: 1.3 * rung.beta, ..rung }, Rung { stiffness: 0.5 * rung.stiffness, ..rung }]
    {
        for kind in MOVES {
            assert!(drift(matrix, kind, [rung, broken], Inert(0)) > LIMIT, "{kind:?}, {broken:?}");
        }
        assert!(exchange_drift(matrix, [RUNGS[0], broken]) > LIMIT, "{broken:?}");
    }
}
