//! The whole sampler, against enumeration and exact sums.

mod common;

use std::collections::HashMap;
use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use common::*;
use ndarray::{Array2, Axis};
use thermodularity::ensemble::{Moves, Stop, exact_averages};
use thermodularity::linalg::DenseSolver;
use thermodularity::*;

/// Every partition with its probability.
fn enumerate(
    graph: &Graph,
    variant: impl GeneralizedModularity,
    temperature: f64,
) -> Vec<(Partition, f64)> {
    let matrix = ModularityMatrix::new(graph, variant).unwrap();
    let weight =
        |partition: &Partition| (matrix.modularity(partition).unwrap() / temperature).exp();
    let all = all_partitions(graph.node_count());
    let total: f64 = all.iter().map(weight).sum();
    all.iter().map(|partition| (partition.clone(), weight(partition) / total)).collect()
}

fn frequency_matrix(exact: &[(Partition, f64)]) -> Array2<f64> {
    let nodes = exact[0].0.node_count();
    Array2::from_shape_fn((nodes, nodes), |(i, j)| {
        exact.iter().filter(|(p, _)| p.labels()[i] == p.labels()[j]).map(|(_, share)| share).sum()
    })
}

fn lambda2(frequencies: &Array2<f64>) -> f64 {
    let nodes = frequencies.nrows();
    let laplacian = Array2::from_diag(&frequencies.sum_axis(Axis(0))) - frequencies;
    let mut eigenvalues = DenseSolver::Native.spectrum(&laplacian).unwrap().eigenvalues.to_vec();
    eigenvalues.sort_by(f64::total_cmp);
    (nodes - 1) as f64 * eigenvalues[1] / (frequencies.sum() - nodes as f64)
}

/// Weighted, with a loop, and with the isolated node f.
fn awkward() -> Graph {
    graph("ab:2 ac:0.7 bc cd:0.4 de:1.6 be:0.2 dd:0.5").with_node_count(6).unwrap()
}

#[test]
fn exact_sums_match_published_values_and_enumeration() {
    let table = [
        (0.25, [10.048974, 0.348210, 1.308958, 2.046276, 0.299086]),
        (0.5, [5.693263, 0.224124, 4.716985, 2.513762, 2.555532]),
        (1.0, [4.842294, 0.013070, 1.411175, 3.063100, 4.750801]),
        (2.0, [4.954735, -0.072011, 0.243050, 3.229743, 5.206775]),
    ];
    for (scaled, expected) in table {
        let at = exact_averages(&graph(TWO_TRIANGLES), NgModularity, scaled / 7.0).unwrap();
        let found = [
            at.log_partition_function,
            at.modularity,
            at.heat_capacity,
            at.communities,
            at.entropy,
        ];
        assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-6);
    }
    for (name, variant) in variants() {
        for graph in [random_graph(7, 3), graph(KITE), awkward()] {
            let entropy: f64 =
                enumerate(&graph, &variant, 0.07).iter().map(|(_, p)| -p * p.ln()).sum();
            let exact = exact_averages(&graph, &variant, 0.07).unwrap();
            assert!((exact.entropy - entropy).abs() < 1e-9, "{name}");
        }
    }
    let refusal = exact_averages(&generate::karate_club(), NgModularity, 0.01);
    assert!(matches!(refusal, Err(Error::TooLarge { .. })));
}

#[test]
fn sampled_partitions_follow_enumeration() {
    let distance = |seen: &HashMap<Partition, f64>, exact: &[(Partition, f64)]| -> f64 {
        exact.iter().map(|(p, share)| (seen.get(p).unwrap_or(&0.0) - share).abs() / 2.0).sum()
    };
    for (name, variant) in variants() {
        for moves in [Moves::All, Moves::Paper] {
            let sampler = Sampler::new(awkward(), &variant).temperatures([0.08]).moves(moves);
            let ensemble = sampler.sweeps(40_000).samples(7000).run().unwrap();
            let frequencies = ensemble.frequencies(0.08).unwrap();
            let (mut seen, draws) = (HashMap::new(), frequencies.partitions().len() as f64);
            frequencies.partitions().for_each(|p| *seen.entry(p).or_default() += 1.0 / draws);
            let exact = enumerate(&awkward(), &variant, 0.08);
            assert!(
                distance(&seen, &exact) < 0.04,
                "{name}, {moves:?}: {}",
                distance(&seen, &exact)
            );
            assert!(distance(&seen, &enumerate(&awkward(), &variant, 0.1)) > 0.05, "{name}");

            let expected = frequency_matrix(&exact);
            assert_abs_diff_eq!(frequencies.to_dense().unwrap(), expected, epsilon = 0.015);
            // Where the isolated node's row of M is zero, λ₂ leaves it out.
            let active: Vec<usize> =
                (0..if ["ng", "normalized", "rb"].contains(&name) { 5 } else { 6 }).collect();
            let expected = lambda2(&expected.select(Axis(0), &active).select(Axis(1), &active));
            assert_abs_diff_eq!(
                ensemble.temperatures[0].lambda2.unwrap().value,
                expected,
                epsilon = 0.02
            );
        }
    }
}

#[test]
fn the_kite_has_its_known_averages() {
    let ensemble = Sampler::new(graph(KITE), NgModularity)
        .temperatures([0.1, 0.05])
        .samples(2000)
        .sweeps(12_000)
        .run()
        .unwrap();
    let known = [
        (0.1, [0.027323, 2.269100, 0.436187, 0.237650]),
        (0.05, [0.257633, 6.211521, 0.823632, 0.073639]),
    ];
    for (at, (temperature, [modularity, capacity, inside, across])) in
        ensemble.temperatures.iter().zip(known)
    {
        assert_eq!(at.temperature, temperature);
        assert_abs_diff_eq!(at.modularity.value, modularity, epsilon = 0.001);
        assert_abs_diff_eq!(at.heat_capacity.value, capacity, epsilon = 0.05);
        let frequencies = ensemble.frequencies(temperature).unwrap();
        assert_abs_diff_eq!(frequencies.pair(0, 1).unwrap(), inside, epsilon = 0.015);
        assert_abs_diff_eq!(frequencies.pair(3, 4).unwrap(), across, epsilon = 0.015);
        let distribution = ensemble.distribution(temperature).unwrap();
        assert_abs_diff_eq!(
            distribution.modularity.dot(&distribution.probability),
            modularity,
            epsilon = 0.002
        );
    }
    assert_eq!(ensemble.best.partition, partition("abcd/efg"));
    assert_abs_diff_eq!(ensemble.best.modularity, 0.355, epsilon = 1e-12);
}

/// Checks a default run against the exact sum at these values of m·T, and returns it.
fn assert_exact(graph: &Graph, variant: impl GeneralizedModularity, scaled: &[f64]) -> Ensemble {
    let ensemble = Sampler::new(graph, &variant).run().unwrap();
    assert!(ensemble.converged, "{:?}", ensemble.diagnostics);
    for scaled in scaled {
        let temperature = scaled / graph.total_weight();
        let (at, exact) = (
            ensemble.at(temperature).unwrap(),
            exact_averages(graph, &variant, temperature).unwrap(),
        );
        assert!(
            (at.modularity.value - exact.modularity).abs() < 0.003,
            "{scaled}: {at:?} {exact:?}"
        );
        assert!(
            (at.entropy.value - exact.entropy).abs() < (0.01 * exact.entropy).max(0.05),
            "{scaled}: {at:?} {exact:?}"
        );
    }
    ensemble
}

#[test]
fn three_cliques_melt_where_the_exact_sum_says() {
    let graph = generate::cliques(&[30; 3]).unwrap().graph;
    let ensemble = assert_exact(&graph, NgModularity, &[2.0, 3.7, 3.87, 6.0]);
    assert_abs_diff_eq!(
        ensemble.critical_temperature.unwrap().value * 1305.0,
        3.7825,
        epsilon = 0.01
    );
    assert!(ensemble.peaks[0].bimodal);
    let [frozen, molten] = [3.7, 3.87].map(|scaled| ensemble.frequencies(scaled / 1305.0).unwrap());
    assert!(frozen.pair(0, 1).unwrap() > 0.8 && molten.pair(0, 1).unwrap() < 0.1);
}

#[test]
fn weighted_cliques_melt_one_by_one() {
    let unweighted = generate::cliques(&[16, 40]).unwrap().graph;
    let graph = Graph::from_weighted_edges(
        unweighted.edges().map(|(i, j, _)| (i, j, if j < 16 { 6.0 } else { 0.8 })),
    );
    let ensemble = assert_exact(&graph.unwrap(), NgModularity, &[1.8, 3.0, 4.0, 8.0, 16.0]);
    assert!(ensemble.peaks.len() >= 2, "{:?}", ensemble.peaks);
}

#[test]
fn a_clique_with_nearly_all_the_weight_freezes_where_it_should() {
    assert_exact(
        &generate::cliques(&[10, 86]).unwrap().graph,
        NgModularity,
        &[0.3, 0.385, 1.0, 2.0],
    );
}

#[test]
fn a_lone_clique_freezes_for_every_seed() {
    for (size, seed) in (6..10).flat_map(|size| (0..3).map(move |seed| (size, seed))) {
        let graph = generate::cliques(&[size]).unwrap().graph;
        let ensemble = Sampler::new(&graph, NgModularity).seed(seed).run().unwrap();
        let critical = ensemble.critical_temperature.unwrap().value;
        let exact = exact_averages(&graph, NgModularity, critical).unwrap();
        assert!(ensemble.converged && ensemble.temperatures[0].entropy.value < 0.1);
        assert_abs_diff_eq!(
            ensemble.at(critical).unwrap().modularity.value,
            exact.modularity,
            epsilon = 0.002
        );
    }
}

/// Two triangles with a tail, whose last edge has this weight.
fn lopsided(weight: f64) -> Graph {
    graph(&format!("ab bc ac de ef df cd fg gh:{weight}"))
}

#[test]
fn the_highest_peak_is_found_far_below_a_heavy_edge() {
    let ensemble = Sampler::new(lopsided(100.0), NgModularity).run().unwrap();
    assert!(ensemble.converged);
    assert_abs_diff_eq!(ensemble.critical_temperature.unwrap().value, 0.00706, epsilon = 0.0002);
    assert_abs_diff_eq!(ensemble.peaks[0].heat_capacity.value, 4.68, epsilon = 0.1);
}

#[test]
fn light_edges_are_resolved_beside_a_very_heavy_one() {
    for weight in [1e5, 1e8] {
        let (graph, temperature) = (lopsided(weight), 1.0 / weight);
        let ensemble =
            Sampler::new(&graph, NgModularity).temperatures([temperature]).run().unwrap();
        let exact = exact_averages(&graph, NgModularity, temperature).unwrap().heat_capacity;
        let found = ensemble.temperatures[0].heat_capacity;
        assert!(found.error < 0.1 && (found.value - exact).abs() < 4.0 * found.error, "{found}");
    }
}

#[test]
fn error_bars_hold_at_all_temperatures_with_weights_of_all_sizes() {
    let (mut squares, mut count) = ([0.0; 3], 0.0);
    for (seed, (name, variant)) in (0..).zip(variants().into_iter().chain(variants())) {
        let edges: Vec<_> = random_graph(7, seed).edges().collect();
        let weight = |at: usize| 3_f64.powi((at as i32 * 7 + seed as i32) % 11);
        let edges = edges.iter().enumerate().map(|(at, edge)| (edge.0, edge.1, weight(at)));
        let graph = Graph::from_weighted_edges(edges).unwrap();
        let ensemble = Sampler::new(&graph, &variant).seed(seed).frequencies(false).run().unwrap();
        assert!(ensemble.converged, "{name}, {seed}");
        for at in ensemble.temperatures {
            let exact = exact_averages(&graph, &variant, at.temperature).unwrap();
            let truths = [exact.modularity, exact.heat_capacity, exact.entropy];
            for (kind, found) in [at.modularity, at.heat_capacity, at.entropy].iter().enumerate() {
                squares[kind] += ((found.value - truths[kind]) / found.error).powi(2);
            }
            count += 1.0;
        }
    }
    assert!(squares.iter().all(|sum| (0.5..1.5).contains(&f64::sqrt(sum / count))), "{squares:?}");
}

#[test]
fn many_isolated_nodes_are_summed_out_exactly() {
    let graph = generate::cliques(&[3, 7]).unwrap().graph.with_node_count(80).unwrap();
    let ensemble = assert_exact(&graph, NgModularity, &[0.1, 0.3, 0.5, 2.0]);
    let temperature = 0.3 / graph.total_weight();
    let exact = exact_averages(&graph, NgModularity, temperature).unwrap().communities;
    assert_abs_diff_eq!(ensemble.at(temperature).unwrap().communities.value, exact, epsilon = 0.1);
    let frequencies = ensemble.frequencies(temperature).unwrap();
    let counts: Vec<usize> = frequencies.partitions().map(|one| one.community_count()).collect();
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    assert_abs_diff_eq!(mean, exact, epsilon = 0.4);
}

#[test]
fn hot_and_cold_ladders_agree_on_a_large_tree() {
    // Each node hangs from an earlier one, so communities are unions of many branches.
    let parent = |node: usize| (node * 7919 + 13) % 1009 % node;
    let graph = Graph::from_edges((1..600).map(|node| (node, parent(node)))).unwrap();
    let temperatures = [0.1, 0.15, 0.2].map(|scaled| scaled / 599.0);
    let sampler = Sampler::new(graph, NgModularity).temperatures(temperatures).sweeps(2000);
    for at in sampler.run().unwrap().temperatures {
        assert!(at.converged, "{at:?}");
    }
}

#[test]
fn cliques_melt_under_ronhovde_nussinov() {
    let graph = generate::cliques(&[20, 45]).unwrap().graph;
    assert_exact(&graph, RnModularity { gamma: 0.4 }, &[1.5, 2.0, 3.5, 4.5, 7.0]);
}

#[test]
fn the_published_algorithm_misses_the_frozen_phase() {
    let graph = generate::cliques(&[30; 3]).unwrap().graph;
    let sampler = || Sampler::new(&graph, NgModularity).temperatures([3.65 / 1305.0]).sweeps(2000);
    let [ours, published] =
        [Moves::All, Moves::Paper].map(|moves| sampler().moves(moves).run().unwrap());
    assert!(ours.temperatures[0].modularity.value > 0.55);
    assert!(published.temperatures[0].modularity.value < 0.1);
}

#[test]
fn error_bars_are_neither_small_nor_padded() {
    let (mut squares, mut count) = ([0.0; 3], 0.0);
    for seed in 0..24 {
        let graph = random_graph(10, seed);
        let temperatures = [0.3, 0.6, 1.5].map(|scaled| scaled / graph.total_weight());
        let sampler =
            Sampler::new(&graph, NgModularity).temperatures(temperatures).frequencies(false);
        for at in sampler.seed(seed).sweeps(3000).run().unwrap().temperatures {
            let exact = exact_averages(&graph, NgModularity, at.temperature).unwrap();
            let pairs = [
                (at.modularity, exact.modularity),
                (at.heat_capacity, exact.heat_capacity),
                (at.entropy, exact.entropy),
            ];
            for (sum, (estimate, truth)) in squares.iter_mut().zip(pairs) {
                *sum += ((estimate.value - truth) / estimate.error).powi(2);
            }
            count += 1.0;
        }
    }
    assert!(
        squares.iter().all(|sum| (0.5..1.5).contains(&f64::sqrt(sum / count))),
        "{squares:?} over {count}"
    );
}

#[test]
fn a_starved_run_says_so_or_is_right() {
    let graph = generate::cliques(&[12, 40]).unwrap().graph;
    let temperatures = [1.0, 1.6, 2.4, 4.0].map(|scaled| scaled / graph.total_weight());
    let exact = temperatures.map(|t| exact_averages(&graph, NgModularity, t).unwrap().modularity);
    for sweeps in [1, 5, 30, 150, 400] {
        let ensemble = Sampler::new(&graph, NgModularity)
            .temperatures(temperatures)
            .sweeps(sweeps)
            .run()
            .unwrap();
        assert!(sweeps > 30 || !ensemble.converged);
        for (at, exact) in ensemble.temperatures.iter().zip(exact) {
            assert!(
                !at.converged || (at.modularity.value - exact).abs() < 0.004,
                "{sweeps}: {at:?}"
            );
        }
    }
}

#[test]
fn a_graph_too_large_for_overlap_is_integrated() {
    let graph = generate::planted(3000, 6, 36_000, 1.0, 1).unwrap().graph;
    let sampler = Sampler::new(&graph, NgModularity).ladders(2).frequencies(false);
    let ensemble = sampler.temperatures([1e3 / 36e3, 0.12 / 36e3]).sweeps(300).run().unwrap();
    assert!(!ensemble.diagnostics.reweighted);
    let [hot, cold] = &ensemble.temperatures[..] else { panic!() };
    // The hot entropy is ln Bell(18,000). When frozen, the groups still form unions, but they have
    // fewer than ln Bell(3,000) ways to.
    assert_abs_diff_eq!(hot.entropy.value, 123_827.3, epsilon = 1.0);
    assert!(hot.modularity.value.abs() < 1e-3 && hot.converged);
    assert!(cold.modularity.value > 0.99 && cold.entropy.value < 15_900.0, "{cold:?}");
}

#[test]
fn a_large_graph_melts_where_the_free_energies_of_its_phases_cross() {
    let graph = generate::planted(20, 500, 80_000, 0.75, 1).unwrap().graph;
    let sampler = Sampler::new(&graph, NgModularity).ladders(2).frequencies(false);
    let ensemble = sampler.sweeps(1000).run().unwrap();
    // The frozen phase has Q = 0.7 and next to no entropy. The molten one has Q = 0 and all of it,
    // which is ln Bell(10,000).
    let ratio = ensemble.critical_temperature.unwrap().value / (0.7 / 63_699.0);
    assert_abs_diff_eq!(ratio, 1.0, epsilon = 0.02);
}

#[test]
fn the_seed_alone_decides_the_result() {
    // It is large enough for each ladder's packs to run on threads of their own.
    let graph = generate::planted(20, 30, 3000, 0.8, 1).unwrap().graph;
    let run = |seed, threads| {
        let sampler = Sampler::new(&graph, NgModularity).seed(seed).threads(threads);
        let ensemble = sampler.sweeps(150).run().unwrap();
        assert!(ensemble.diagnostics.rung_betas.len() > 32);
        format!("{ensemble:?}")
    };
    assert_eq!(run(5, 1), run(5, 2));
    assert_eq!(run(5, 1), run(5, 7));
    assert_ne!(run(5, 1), run(6, 1));
}

#[test]
fn the_unit_of_weight_changes_no_temperature() {
    let critical = |unit: f64| {
        let graph = Graph::from_weighted_edges(
            generate::karate_club().edges().map(|(i, j, _)| (i, j, unit)),
        );
        Sampler::new(graph.unwrap(), NgModularity)
            .sweeps(4000)
            .run()
            .unwrap()
            .critical_temperature
            .unwrap()
            .value
            * 78.0
    };
    for unit in [1e-12, 1.0, 1e12] {
        assert_abs_diff_eq!(critical(unit), 0.545, epsilon = 0.015);
    }
}

#[test]
fn degenerate_graphs_give_finite_results() {
    let lone = graph("ab").with_node_count(40).unwrap();
    let complete = generate::cliques(&[9]).unwrap().graph;
    for graph in [
        graph("aa"),
        graph("ab"),
        graph("aa bb"),
        graph("ab ac ad ae"),
        graph("ab:1e9 cd:1e-9 bc"),
        lone,
        complete,
    ] {
        for (name, variant) in variants() {
            let ensemble = Sampler::new(&graph, &variant).sweeps(300).run().unwrap();
            let text = format!("{ensemble:?}");
            assert!(!text.contains("NaN") && !text.contains("inf"), "{name} on {graph:?}: {text}");
            let recomputed = ModularityMatrix::new(&graph, &variant)
                .unwrap()
                .modularity(&ensemble.best.partition);
            assert_abs_diff_eq!(ensemble.best.modularity, recomputed.unwrap(), epsilon = 1e-12);
            let mut order = ensemble
                .frequencies(ensemble.lowest_temperature())
                .unwrap()
                .fiedler_order()
                .unwrap();
            order.sort();
            assert!(order.into_iter().eq(0..graph.node_count()));
        }
    }
}

#[test]
fn the_fiedler_order_shows_every_block() {
    let planted = generate::planted(6, 12, 330, 0.97, 2).unwrap();
    let scramble = |node: usize| node * 25 % 72;
    let graph =
        Graph::from_edges(planted.graph.edges().map(|(i, j, _)| (scramble(i), scramble(j))))
            .unwrap();
    let group: HashMap<usize, usize> = (0..72).map(|node| (scramble(node), node / 12)).collect();
    let temperatures = [0.2 / 330.0, 1.0 / 330.0];
    let ensemble =
        Sampler::new(graph, NgModularity).temperatures(temperatures).sweeps(2000).run().unwrap();
    assert_eq!(ensemble.temperatures[0].lambda2.unwrap().value, 0.0);
    assert!(ensemble.temperatures[1].lambda2.unwrap().value > 0.0);
    for temperature in temperatures {
        let order = ensemble.frequencies(temperature).unwrap().fiedler_order().unwrap();
        assert_eq!(order.chunk_by(|a, b| group[a] == group[b]).count(), 6);
    }
}

#[test]
fn cancelling_keeps_what_was_measured() {
    let stop_once_under_way =
        |progress: Progress| match progress.stage == "sampling" && progress.fraction > 1e-6 {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
    let sampler = Sampler::new(generate::karate_club(), NgModularity).sweeps(1_000_000_000);
    let ensemble = sampler.progress(stop_once_under_way).run().unwrap();
    assert_eq!(ensemble.diagnostics.stop, Stop::Cancelled);
    assert_abs_diff_eq!(ensemble.at(1.0 / 78.0).unwrap().modularity.value, 0.031, epsilon = 0.01);
}

#[test]
fn the_least_memory_still_keeps_partitions() {
    let graph = generate::lattice(8).unwrap();
    for sweeps in [3, 50, 700, 1100, 2500] {
        let sampler = Sampler::new(&graph, NgModularity).sample_memory(0).sweeps(sweeps);
        let ensemble = sampler.run().unwrap();
        let draws = ensemble.frequencies(ensemble.lowest_temperature()).unwrap().partitions().len();
        assert!((4..=16).contains(&draws), "{draws} after {sweeps} sweeps");
        assert_eq!(ensemble.diagnostics.sweeps, sweeps);
    }
}

#[test]
fn a_time_that_the_set_up_uses_up_is_reported() {
    let sampler = Sampler::new(generate::karate_club(), NgModularity);
    let ensemble = sampler.time(std::time::Duration::from_nanos(1)).run().unwrap();
    assert_eq!((ensemble.diagnostics.stop, ensemble.diagnostics.sweeps), (Stop::SetUp, 1));
}

#[test]
fn bad_settings_are_refused() {
    let sampler = || Sampler::new(graph(KITE), NgModularity);
    let temperatures =
        [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-300].map(|t| sampler().temperatures([0.1, t]));
    let others = [
        sampler().sweeps(0),
        sampler().ladders(1),
        sampler().threads(0),
        sampler().effort(f64::NAN),
    ];
    for sampler in temperatures.into_iter().chain(others) {
        assert!(matches!(sampler.run(), Err(Error::InvalidParameter { .. })));
    }
    let ensemble = sampler().frequencies(false).sweeps(200).run().unwrap();
    assert!(matches!(ensemble.frequencies(0.1), Err(Error::Undefined { .. })));
    assert!(matches!(ensemble.at(1e-9), Err(Error::InvalidParameter { .. })));
}
