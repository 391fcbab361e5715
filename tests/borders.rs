//! Borders in networks whose truth is known by construction, and their figures against dense sums.

mod common;

use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;

use common::networks::{clouds, equal_groups, normal, ring_of_cliques};
use common::{graph, random_graph, variants};
use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use thermodularity::borders::{Distinction, Finding};
use thermodularity::*;

fn test(graph: &Graph) -> Distinction {
    BorderTest::new(graph, NgModularity).run().unwrap()
}

fn test_given(graph: &Graph, partition: Partition) -> Distinction {
    BorderTest::new(graph, NgModularity).partition(partition).run().unwrap()
}

/// The correlations above 0.15 among 120 variables, in four blocks that each follow a factor.
fn correlations(loading: f64, seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let factors = Array2::from_shape_fn((100, 4), |_| normal(random));
    let data = Array2::from_shape_fn((100, 120), |(at, variable)| {
        loading * factors[[at, variable / 30]] + normal(random)
    });
    let scores = (&data - &data.mean_axis(Axis(0)).unwrap()) / data.std_axis(Axis(0), 0.0);
    let matrix = scores.t().dot(&scores) / 100.0;
    let strong = matrix.indexed_iter().filter(|&((i, j), &value)| i < j && value > 0.15);
    Graph::from_weighted_edges(strong.map(|((i, j), &value)| (i, j, value))).unwrap()
}

/// Teams of 3 to 6 are cliques. Nine members of ten are from the team's own group of 60.
fn teams(groups: usize, seed: u64) -> Graph {
    let random = &mut Random::seed_from_u64(seed);
    let mut pairs = Vec::new();
    for team in 0..70 * groups {
        let mut member = || match random.random_bool(0.9) {
            true => team % groups * 60 + random.random_range(0..60),
            false => random.random_range(0..groups * 60),
        };
        let members: Vec<usize> = (0..3 + team / groups % 4).map(|_| member()).collect();
        pairs.extend(members.iter().flat_map(|&i| members.iter().map(move |&j| (i, j))));
    }
    pairs.retain(|(i, j)| i < j);
    Graph::from_edges(pairs).unwrap().with_node_count(groups * 60).unwrap()
}

/// A ring in which each node has five neighbours on each side, and a few random shortcuts.
fn small_world(nodes: usize, seed: u64) -> Graph {
    let ring = (0..nodes).flat_map(|i| (1..=5).map(move |step| (i, (i + step) % nodes, 1.0)));
    let shortcuts = generate::erdos_renyi(nodes, nodes / 5, seed).unwrap();
    Graph::from_weighted_edges(ring.chain(shortcuts.edges())).unwrap()
}

fn cube(side: usize) -> Graph {
    let steps = move |node: usize| [1, side, side * side].map(|step| (node, step));
    let inside = |&(node, step): &(usize, usize)| node / step % side + 1 < side;
    let edges = (0..side.pow(3)).flat_map(steps).filter(inside);
    Graph::from_edges(edges.map(|(node, step)| (node, node + step))).unwrap()
}

#[test]
fn noise_and_continua_have_no_borders() {
    let mut cases = vec![
        ("small grid", generate::grid(6, 6).unwrap()),
        ("strip", generate::grid(5, 60).unwrap()),
        ("torus", generate::torus(20).unwrap()),
        ("lattice", generate::lattice(15).unwrap()),
        ("cube", cube(7)),
        ("path", generate::path(500).unwrap()),
    ];
    for seed in 0..3 {
        cases.extend([
            ("cloud in a plane", clouds(1, 400, 2, 0.0, seed)),
            ("cloud in 10 dimensions", clouds(1, 400, 10, 0.0, seed)),
            ("cloud in 50 dimensions", clouds(1, 300, 50, 0.0, seed)),
            ("correlations of noise", correlations(0.0, seed)),
            ("teams", teams(1, seed)),
            ("small world", small_world(600, seed)),
            ("random", generate::erdos_renyi(600, 2400, seed).unwrap()),
        ]);
    }
    for (name, graph) in cases {
        let found = test(&graph);
        assert_eq!(found.distinct.partition.sizes(), [graph.node_count()], "{name}");
        assert!(found.borders.is_empty());
    }
}

#[test]
fn real_groups_are_found_whatever_their_scale() {
    let mut cases = vec![("cliques", ring_of_cliques(30, 5), equal_groups(30, 5), 1.0)];
    for seed in 0..3 {
        let density = |a, b| if a == b { [0.06, 0.2, 0.5][a] } else { 0.006 };
        let unequal = generate::block_model(&[300, 60, 20], density, seed).unwrap();
        let weak = generate::planted(4, 32, 1024, 0.58, seed).unwrap();
        cases.extend([
            ("clouds far apart", clouds(3, 250, 2, 20.0, seed), equal_groups(3, 250), 1.0),
            ("clouds that touch", clouds(3, 200, 2, 6.0, seed), equal_groups(3, 200), 0.95),
            ("clouds in 20 dimensions", clouds(3, 150, 20, 6.0, seed), equal_groups(3, 150), 0.95),
            ("correlated blocks", correlations(0.8, seed), equal_groups(4, 30), 0.95),
            ("teams", teams(4, seed), equal_groups(4, 60), 0.85),
            ("unequal", unequal.graph, unequal.groups, 0.95),
            ("weak", weak.graph, weak.groups, 0.8),
        ]);
    }
    for (name, graph, truth, least) in cases {
        let found = test(&graph);
        let agreement = found.distinct.partition.adjusted_rand_index(&truth).unwrap();
        assert!(agreement >= least, "{name}: {agreement}");
        assert!(found.borders.iter().all(|border| border.separates()), "{name}");
    }
}

#[test]
fn fragments_beside_a_continuum_do_not_count_but_many_components_do() {
    let beside = |first: &Graph, sizes: &[usize]| {
        let (cliques, start) = (generate::cliques(sizes).unwrap().graph, first.node_count());
        let shifted = cliques.edges().map(|(i, j, weight)| (start + i, start + j, weight));
        let edges = Graph::from_weighted_edges(first.edges().chain(shifted)).unwrap();
        test(&edges.with_node_count(start + cliques.node_count() + 3).unwrap()).distinct.partition
    };
    let lattice = generate::lattice(15).unwrap();
    assert_eq!(beside(&lattice, &[6, 3, 2]).community_count(), 1);
    assert_eq!(beside(&lattice, &[40]).sizes(), [225, 40, 1, 1, 1]);
    assert_eq!(beside(&lattice, &[5; 20]).community_count(), 1 + 20 + 3);
}

#[test]
fn a_given_partition_is_merged_but_not_split() {
    let points = clouds(2, 300, 2, 7.0, 1);
    let fine = Optimizer::new(&points, RbModularity { gamma: 2.0 }).run().unwrap().best.partition;
    assert!(fine.community_count() > 8);
    let found = test_given(&points, fine.clone());
    assert!(found.distinct.partition.adjusted_rand_index(&equal_groups(2, 300)).unwrap() > 0.97);
    assert_eq!(found.distinct.partition.intersection(&fine).unwrap(), fine);
    assert!(found.given_borders.unwrap().iter().any(|it| it.finding == Finding::Blurred));

    let planted = generate::planted(4, 32, 1024, 0.9, 1).unwrap().graph;
    assert_eq!(test_given(&planted, equal_groups(2, 64)).distinct.partition, equal_groups(2, 64));
    let scrambled = test_given(&planted, Partition::from_labels((0..128).map(|node| node % 2)));
    assert_eq!(scrambled.distinct.partition.community_count(), 1);
    assert_eq!(scrambled.given_borders.unwrap()[0].finding, Finding::Chance);
}

#[test]
fn every_adjacent_pair_has_its_links_counted() {
    let planted = generate::planted(6, 25, 900, 0.85, 1).unwrap();
    let weigh = |(i, j, _): (usize, usize, f64)| (i, j, 1.0 + ((i + j) % 3) as f64);
    let weighted = planted.graph.with_edges(planted.graph.edges().map(weigh)).unwrap();
    let found = test(&weighted);
    assert_eq!((&found.distinct.partition, found.borders.len()), (&planted.groups, 15));
    let matrix = weighted.to_adjacency().unwrap();
    let block = |a: usize, b: usize| -> f64 {
        let inside = matrix.indexed_iter().filter(|((i, j), _)| (i / 25, j / 25) == (a, b));
        inside.map(|(_, weight)| weight).sum()
    };
    for border in &found.borders {
        let [a, b] = border.communities;
        let volumes = [block(a, a) + block(a, b), block(b, b) + block(a, b)];
        approx::assert_relative_eq!(border.links, block(a, b), max_relative = 1e-12);
        let expected = volumes[0] * volumes[1] / (volumes[0] + volumes[1]);
        approx::assert_relative_eq!(border.expected_links, expected, max_relative = 1e-12);
    }
}

/// The blur of the border after the first `count` nodes, by following the walk step by step.
fn dense_blur(graph: &Graph, count: usize) -> f64 {
    let (matrix, degrees) = (graph.to_adjacency().unwrap(), graph.degrees());
    let inside = Array1::from_shape_fn(graph.node_count(), |node| f64::from(node < count));
    let side = &inside - inside.dot(&degrees) / graph.volume();
    let walk = std::iter::successors(Some(side.clone()), |x| Some(matrix.dot(x) / degrees));
    let variance = side.powi(2).dot(&degrees);
    let curve: Vec<f64> = walk.take(4000).map(|x| (&x * &side).dot(&degrees) / variance).collect();
    let fit = curve.iter().position(|&left| left <= 0.875).unwrap();
    let power = |base: f64, time: usize| base.powf(time as f64 / fit as f64);
    let lambda = (curve[fit] * FRAC_PI_2).sin();
    let area = |of: &dyn Fn(usize) -> f64| -> f64 {
        (0..curve.len()).map(|time| of(time) * power(lambda, time).cbrt()).sum()
    };
    let step = area(&|time| power(curve[fit], time));
    let cloud = area(&|time| power(lambda, time).asin() / FRAC_PI_2);
    (area(&|time| curve[time]) - step) / (cloud - step)
}

#[test]
fn the_blur_equals_that_of_a_dense_walk() {
    let blocks = |sizes: &[usize], inside: [f64; 2]| {
        let density = |a, b| if a == b { inside[a] } else { 0.01 };
        generate::block_model(sizes, density, 1).unwrap().graph
    };
    // The last pair is so unequal that the far part of its larger group is lumped together.
    let cases = [
        (generate::grid(16, 8).unwrap(), 64, 0.01),
        (blocks(&[40, 60], [0.3, 0.2]), 40, 0.01),
        (blocks(&[15, 400], [0.9, 0.05]), 15, 0.03),
    ];
    for (graph, count, tolerance) in cases {
        let sides = Partition::from_labels((0..graph.node_count()).map(|node| node < count));
        let blur = test_given(&graph, sides).given_borders.unwrap()[0].blur.unwrap();
        approx::assert_abs_diff_eq!(blur, dense_blur(&graph, count), epsilon = tolerance);
    }
}

#[test]
fn the_best_halves_of_random_networks_do_not_beat_chance() {
    for seed in 0..20 {
        let random = generate::erdos_renyi(40 + 10 * seed, 160 + 60 * seed, seed as u64).unwrap();
        let halves = Ssgb::new(&random, RbModularity { gamma: 0.7 }).run().unwrap().best.partition;
        let borders = test_given(&random, halves).given_borders.unwrap();
        assert!(!borders.is_empty() && borders.iter().all(|it| it.p_value > 0.05), "seed {seed}");
    }
}

#[test]
fn variants_threads_loops_and_the_unit_of_weight_change_nothing() {
    let network = teams(3, 1);
    let expected = test(&network);
    for (name, variant) in variants() {
        let found = BorderTest::new(&network, &variant).threads(3).run().unwrap();
        assert_eq!(found.borders, expected.borders, "{name}");
        let matrix = ModularityMatrix::new(&network, &variant).unwrap();
        let score = matrix.modularity(&expected.distinct.partition).unwrap();
        assert_eq!(found.distinct.modularity, score, "{name}");
    }
    for unit in [2.0_f64.powi(-600), 2.0_f64.powi(600)] {
        let edges = network.edges().chain([(0, 0, 50.0)]).map(|(i, j, it)| (i, j, it * unit));
        let found = test(&network.with_edges(edges).unwrap());
        assert_eq!(found.distinct.partition, expected.distinct.partition);
    }
}

#[test]
fn odd_graphs_and_partitions_give_finite_figures() {
    let odd =
        ["aa", "aa bb:2", "ab", "ab cd ef", "ab ac bc", "ab:1e-200 bc cd de ef af"].map(graph);
    for graph in odd.into_iter().chain((0..40).map(|seed| random_graph(14, seed))) {
        let nodes = graph.node_count();
        let thirds = Partition::from_labels((0..nodes).map(|node| node % 3));
        let given = [Partition::singletons(nodes), Partition::whole(nodes), thirds];
        for found in given.map(|it| test_given(&graph, it)).into_iter().chain([test(&graph)]) {
            let all = format!("{found:?}");
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
}

#[test]
fn a_wrong_partition_and_a_cancel_are_errors() {
    let test = || BorderTest::new(generate::karate_club(), NgModularity);
    assert!(matches!(test().partition(Partition::whole(3)).run(), Err(Error::WrongLength { .. })));
    assert!(matches!(test().progress(|_| ControlFlow::Break(())).run(), Err(Error::Cancelled)));
}
