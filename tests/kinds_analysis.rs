//! Null networks, borders and verdicts of directed, bipartite, signed and multilayer networks.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use thermodularity::analysis::null_network;
use thermodularity::*;

const NODES: usize = 160;
const GROUP: usize = 40;

type Edge = (usize, usize, f64);

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..NODES).flat_map(|j| (0..j).map(move |i| (i, j)))
}

/// The chance of a link in four groups, given a node's mean numbers of links within and between.
fn chance([i, j]: [usize; 2], [within, between]: [f64; 2]) -> f64 {
    if i / GROUP == j / GROUP { within / GROUP as f64 } else { between / (NODES - GROUP) as f64 }
}

fn planted(degrees: [f64; 2], random: &mut Random) -> Vec<Edge> {
    let joined = pairs().filter(|&(i, j)| random.random_bool(chance([i, j], degrees)));
    joined.map(|(i, j)| (i, j, 1.0)).collect()
}

/// Half of the joined pairs are mutual.
fn directed(degrees: [f64; 2], seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let arcs = |(i, j, _): Edge| match random.random_range(0..4) {
        0 => vec![(i, j, 1.0)],
        1 => vec![(j, i, 1.0)],
        _ => vec![(i, j, 1.0), (j, i, 1.0)],
    };
    let edges = planted(degrees, &mut Random::seed_from_u64(!seed));
    Graph::from_arcs(edges.into_iter().flat_map(arcs)).unwrap().with_node_count(NODES).unwrap()
}

/// The odd nodes are the second side.
fn bipartite(degrees: [f64; 2], seed: u64) -> Graph {
    let mut edges = planted(degrees.map(|it| 2.0 * it), &mut Random::seed_from_u64(seed));
    edges.retain(|(i, j, _)| i % 2 != j % 2);
    let graph = Graph::from_weighted_edges(edges).unwrap().with_node_count(NODES).unwrap();
    graph.with_sides((0..NODES).map(|node| node % 2 == 1)).unwrap()
}

/// A random graph whose edges are positive with these chances within and between the groups.
fn signed([within, between]: [f64; 2], seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let edges = planted([5.0, 15.0], random).into_iter().map(|(i, j, _)| {
        let is_positive = random.random_bool(if i / GROUP == j / GROUP { within } else { between });
        (i, j, if is_positive { 1.0 } else { -1.0 })
    });
    Graph::from_signed_edges(edges).unwrap()
}

/// All correlations among variables that follow a common factor, and one for each group.
fn correlations(samples: usize, [common, own]: [f64; 2], seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let mut normal = || {
        (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
    };
    let factors = Array2::from_shape_simple_fn((samples, 5), &mut normal);
    let data = Array2::from_shape_fn((samples, NODES), |(at, variable)| {
        common * factors[[at, 4]] + own * factors[[at, variable / GROUP]] + normal()
    });
    let scores = (&data - &data.mean_axis(Axis(0)).unwrap()) / data.std_axis(Axis(0), 0.0);
    let matrix = scores.t().dot(&scores) / samples as f64;
    Graph::from_signed_edges(pairs().map(|(i, j)| (i, j, matrix[[i, j]]))).unwrap()
}

fn stack(layers: impl IntoIterator<Item = Vec<Edge>>) -> Graph {
    let layer = |(number, edges): (usize, Vec<Edge>)| {
        let graph = Graph::from_weighted_edges(edges).unwrap();
        (number.to_string(), graph.with_node_count(NODES).unwrap())
    };
    Graph::from_layers(layers.into_iter().enumerate().map(layer), Coupling::Ordered).unwrap()
}

/// Each layer keeps this share of the edges of the one before, and draws the others anew.
fn layered(count: usize, persistence: f64, degrees: [f64; 2], seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let first = planted(degrees, random);
    let next = |edges: &Vec<Edge>| {
        let mut next = planted(degrees.map(|it| it * (1.0 - persistence)), random);
        next.retain(|edge| !edges.contains(edge));
        next.extend(edges.iter().filter(|_| random.random_bool(persistence)));
        Some(next)
    };
    stack(std::iter::successors(Some(first), next).take(count))
}

fn listed(graph: &Graph) -> Vec<Edge> {
    if graph.is_directed() { graph.arcs().collect() } else { graph.edges().collect() }
}

/// For each node and each way to be joined, the number of others that it is joined to like that.
fn profile(graph: &Graph) -> BTreeMap<(usize, BTreeSet<String>), usize> {
    let mut ties: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    for (i, j, weight) in listed(graph) {
        for (own, other) in [(i, j), (j, i)] {
            let side = graph.sides().map(|sides| sides[other]);
            let way = (own / NODES, graph.is_directed() && own == i, weight < 0.0, side);
            ties.entry((own % NODES, other % NODES)).or_default().insert(format!("{way:?}"));
        }
    }
    let mut counts = BTreeMap::new();
    ties.into_iter().for_each(|((own, _), ways)| *counts.entry((own, ways)).or_default() += 1);
    counts
}

fn reweighted(graph: &Graph, weigh: impl FnMut(Edge) -> Edge) -> Graph {
    let edges = listed(graph).into_iter().map(weigh);
    if graph.is_directed() { graph.with_arcs(edges) } else { graph.with_signed_edges(edges) }
        .unwrap()
}

fn with_groups() -> [Graph; 5] {
    let (degrees, seed) = ([8.0, 2.0], 1);
    [
        directed(degrees, seed),
        bipartite(degrees, seed),
        signed([0.95, 0.05], seed),
        correlations(100, [0.0, 0.7], seed),
        layered(4, 0.85, degrees, seed),
    ]
}

#[test]
fn null_networks_keep_what_defines_their_kind_and_forget_the_groups() {
    for real in with_groups() {
        let null = null_network(&real, 1).unwrap();
        assert_eq!((null.sides(), null.layers()), (real.sides(), real.layers()));
        assert_eq!(profile(&null), profile(&real));
        let inside = |graph: &Graph| {
            let positive: Vec<Edge> = listed(graph).into_iter().filter(|it| it.2 > 0.0).collect();
            let inside = positive.iter().filter(|(i, j, _)| i / GROUP == j / GROUP);
            inside.map(|it| it.2).sum::<f64>() / positive.iter().map(|it| it.2).sum::<f64>()
        };
        assert!(inside(&real) > 0.7 && inside(&null) < 0.33, "{real:?}: {}", inside(&null));
    }
}

#[test]
fn null_networks_keep_the_weights_and_nearly_each_strength() {
    let random = &mut Random::seed_from_u64(1);
    for graph in with_groups() {
        let real = reweighted(&graph, |(i, j, weight)| {
            (i, j, weight * (1 + i % 4 * (j % 3)) as f64 * random.random_range(0.5..2.0))
        });
        let null = null_network(&real, 1).unwrap();
        let weights = |graph: &Graph| -> BTreeSet<(usize, u64)> {
            listed(graph).iter().map(|it| (it.0 / NODES, it.2.to_bits())).collect()
        };
        assert_eq!((profile(&null), weights(&null)), (profile(&real), weights(&real)));
        let strengths: [fn(&Graph) -> Array1<f64>; 4] = [
            Graph::out_degrees,
            Graph::in_degrees,
            Graph::positive_degrees,
            Graph::negative_degrees,
        ];
        for of in strengths {
            let mismatch = (of(&null) - of(&real)).abs().sum();
            assert!(mismatch <= 0.08 * of(&real).sum(), "{real:?}: {}", mismatch / of(&real).sum());
        }
    }
}
