//! Null networks, borders and verdicts of directed, bipartite, signed and multilayer networks.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use thermodularity::analysis::{Analysis, Verdict, null_network};
use thermodularity::borders::Distinction;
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
    with_loadings(samples, |_| common, own, seed)
}

/// The same, where each variable follows the `common` factor to its own degree.
fn with_loadings(samples: usize, common: impl Fn(usize) -> f64, own: f64, seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let mut normal = || {
        (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
    };
    let factors = Array2::from_shape_simple_fn((samples, 5), &mut normal);
    let data = Array2::from_shape_fn((samples, NODES), |(at, variable)| {
        common(variable) * factors[[at, 4]] + own * factors[[at, variable / GROUP]] + normal()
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

fn variant_for(graph: &Graph) -> Box<dyn GeneralizedModularity> {
    let gamma = 1.0;
    match () {
        () if graph.is_signed() => Box::new(SignedModularity { gamma }),
        () if graph.layers().is_some() => Box::new(MultilayerModularity { gamma, omega: 1.0 }),
        () if graph.is_directed() => Box::new(DirectedModularity { gamma }),
        () if graph.sides().is_some() => Box::new(BipartiteModularity { gamma }),
        () => Box::new(NgModularity),
    }
}

fn test(graph: &Graph) -> Distinction {
    BorderTest::new(graph, variant_for(graph)).run().unwrap()
}

fn analyse(graph: &Graph) -> Analysis {
    Analyzer::from(Sampler::new(graph, variant_for(graph)).sweeps(100)).run().unwrap()
}

fn groups(graph: &Graph) -> Partition {
    Partition::from_labels((0..graph.node_count()).map(|node| node % NODES / GROUP))
}

fn agreement(found: &ScoredPartition, truth: &Partition) -> f64 {
    found.partition.adjusted_rand_index(truth).unwrap()
}

#[test]
fn planted_groups_of_each_kind_are_robust() {
    for graph in with_groups() {
        let (analysis, truth) = (analyse(&graph), groups(&graph));
        assert_eq!(analysis.verdict, Verdict::Robust, "{graph:?}");
        assert!(agreement(&analysis.distinct, &truth) > 0.9, "{graph:?}");
        assert!(agreement(&analysis.consensus, &truth) > 0.9, "{graph:?}");
        assert!(analysis.distinct_communities.iter().filter(|it| it.solid).count() >= 4);
    }
}

#[test]
fn mutual_pairs_sides_signs_and_lasting_edges_do_not_beat_chance() {
    let even = [2.0, 6.0];
    for graph in
        [directed(even, 1), bipartite(even, 1), signed([0.6; 2], 1), layered(4, 0.85, even, 1)]
    {
        assert_eq!(analyse(&graph).verdict, Verdict::Chance, "{graph:?}");
    }
}

/// Each point of the first side is joined to its ten nearest of the second, in a square.
fn two_sided_plane(seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let points: Vec<[f64; 2]> = (0..500).map(|_| [random.random(), random.random()]).collect();
    let nearest = |i: usize| {
        let distance = |j: usize| (points[i][0] - points[j][0]).hypot(points[i][1] - points[j][1]);
        let mut others: Vec<usize> = (300..500).collect();
        others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        others.into_iter().take(10).map(move |j| (i, j))
    };
    let graph = Graph::from_edges((0..300).flat_map(nearest)).unwrap().with_node_count(500);
    graph.unwrap().with_sides((0..500).map(|node| node >= 300)).unwrap()
}

#[test]
fn noise_of_each_kind_has_no_borders() {
    for seed in 0..2 {
        let cases = [
            ("noise with many samples", correlations(800, [0.0, 0.0], seed)),
            ("noise with few samples", correlations(30, [0.0, 0.0], seed)),
            ("one factor", correlations(100, [0.5, 0.0], seed)),
            ("one axis", with_loadings(200, |it| 1.6 * it as f64 / NODES as f64 - 0.8, 0.0, seed)),
            ("only foes", signed([0.0; 2], seed)),
            ("equal layers", layered(3, 1.0, [1.5, 4.5], seed)),
            ("unrelated layers", layered(3, 0.0, [1.5, 4.5], seed)),
            ("plane", two_sided_plane(seed)),
        ];
        for (name, graph) in cases {
            assert_eq!(test(&graph).distinct.partition.community_count(), 1, "{name}");
        }
    }
}

#[test]
fn blocks_are_found_beside_a_common_factor_and_from_few_samples() {
    for (samples, loadings) in [(200, [0.7, 0.6]), (50, [0.0, 0.8])] {
        let graph = correlations(samples, loadings, 1);
        assert!(agreement(&test(&graph).distinct, &groups(&graph)) > 0.95, "{samples}");
    }
}

#[test]
fn two_camps_on_one_axis_are_distinct_if_there_is_a_gap_between_them() {
    let graph = with_loadings(100, |variable| if variable < 100 { 0.6 } else { -0.5 }, 0.0, 1);
    assert_eq!(test(&graph).distinct.partition.sizes(), [100, 60]);
}

#[test]
fn groups_are_found_that_show_only_in_the_signs_or_in_all_layers_together() {
    let feud = signed([0.9, 0.1], 1);
    let unsigned = reweighted(&feud, |(i, j, weight)| (i, j, weight.abs()));
    let faint = layered(10, 0.0, [2.2, 1.8], 1);
    let first = Graph::from_weighted_edges(faint.edges().filter(|edge| edge.1 < NODES)).unwrap();
    for (graph, stripped) in [(feud, unsigned), (faint, first)] {
        assert!(agreement(&test(&graph).distinct, &groups(&graph)) > 0.85, "{graph:?}");
        assert_eq!(test(&stripped).distinct.partition.community_count(), 1);
    }
}

#[test]
fn a_node_can_change_its_distinct_community() {
    // From the fourth layer on, every fifth node has the place of one in the next group.
    let place = |node: usize, layer| match layer >= 3 && node.is_multiple_of(5) {
        true => (node + GROUP) % NODES,
        false => node,
    };
    let random = &mut Random::seed_from_u64(1);
    let graph = stack((0..6).map(|layer| {
        let edges = planted([9.0, 2.0], random).into_iter();
        edges.map(|(i, j, weight)| (place(i, layer), place(j, layer), weight)).collect()
    }));
    let mut truth = vec![0; 6 * NODES];
    for (layer, node) in (0..6).flat_map(|layer| (0..NODES).map(move |node| (layer, node))) {
        truth[layer * NODES + place(node, layer)] = node / GROUP;
    }
    assert!(agreement(&test(&graph).distinct, &Partition::from_labels(truth)) > 0.97);
}

#[test]
fn links_are_expected_for_each_sign_and_within_each_layer() {
    for graph in [signed([0.95, 0.05], 1), layered(3, 0.5, [8.0, 2.0], 1)] {
        // The first group fades from one layer to the next.
        let graph = reweighted(&graph, |(i, j, weight)| match i % NODES < GROUP {
            true => (i, j, weight / (1 + i / NODES) as f64),
            false => (i, j, weight),
        });
        let (truth, matrix) = (groups(&graph), graph.to_adjacency().unwrap());
        let given = BorderTest::new(&graph, variant_for(&graph)).partition(truth.clone());
        let border = given.run().unwrap().given_borders.unwrap().swap_remove(0);
        let sums = |sign: f64| {
            let block = |layer: usize, a: usize, b: usize| {
                let [a, b] = [a, b].map(|group| layer * NODES + group * GROUP);
                let block = (0..GROUP * GROUP).map(|at| matrix[[a + at / GROUP, b + at % GROUP]]);
                block.map(|weight| (sign * weight).max(0.0)).sum::<f64>()
            };
            (0..graph.node_count() / NODES).fold([0.0; 2], |[links, expected], layer| {
                let [a, b] = [0, 1].map(|own| block(layer, own, own) + block(layer, 0, 1));
                [links + block(layer, 0, 1), expected + if a > 0.0 { a * b / (a + b) } else { 0.0 }]
            })
        };
        let found = [
            border.links,
            border.expected_links,
            border.negative_links,
            border.expected_negative_links,
        ];
        for (found, expected) in found.iter().zip([sums(1.0), sums(-1.0)].as_flattened()) {
            approx::assert_relative_eq!(found, expected, max_relative = 1e-9);
        }
    }
}

#[test]
fn odd_graphs_of_mixed_kinds_give_finite_figures() {
    for seed in 0..120_u64 {
        let random = &mut Random::seed_from_u64(seed);
        let [has_sides, has_layers, has_signs] = [1, 2, 4].map(|bit| seed & bit > 0);
        let (nodes, density) = (random.random_range(2..40), random.random_range(0.05..1.0));
        let negative = if has_signs { [0.3, 0.7, 1.0][seed as usize % 3] } else { 0.0 };
        let fits = |&(i, j): &(usize, usize)| {
            j < nodes && (!has_sides || i % 2 != j % 2) && (!has_layers || i / 10 == j / 10)
        };
        let edge = |(i, j)| {
            let sign = if random.random_bool(negative) { -1.0 } else { 1.0 };
            let size = if seed % 5 == 0 { 1.0 } else { random.random_range(0.1..1.0) };
            ((i, j) == (0, 1) || random.random_bool(density)).then_some((i, j, sign * size))
        };
        let graph = Graph::from_signed_edges(pairs().filter(fits).filter_map(edge)).unwrap();
        let mut graph = graph.with_node_count(nodes).unwrap();
        if has_sides {
            graph = graph.with_sides((0..nodes).map(|node| node % 2 == 1)).unwrap();
        }
        if has_layers {
            let places = (0..nodes).map(|copy| ((copy % 10).to_string(), copy / 10));
            graph = graph.with_layers(["a", "b", "c", "d"], places, Coupling::Unordered).unwrap();
        }
        let null = null_network(&graph, seed).unwrap();
        assert_eq!(null.edge_count(), graph.edge_count());
        let thirds = Partition::from_labels((0..nodes).map(|node| node % 3));
        let given = [Partition::singletons(nodes), thirds].map(|given| {
            BorderTest::new(&graph, variant_for(&graph)).partition(given).run().unwrap()
        });
        for found in given.into_iter().chain([test(&graph)]) {
            let all = format!("{found:?}");
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
            assert!(found.borders.iter().all(|border| border.mixing().is_finite()));
        }
    }
}
