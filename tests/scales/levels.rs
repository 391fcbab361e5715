use thermodularity::analysis::{Level, Table};
use thermodularity::*;

use crate::agreement;
use crate::common::networks::{clouds, drawn, equal_groups, nested, ring_of_cliques};

fn levels(graph: &Graph) -> Vec<Level> {
    BorderTest::new(graph, NgModularity).run().unwrap().levels
}

fn counts(levels: &[Level]) -> Vec<usize> {
    levels.iter().map(|level| level.communities.partition.community_count()).collect()
}

#[test]
fn the_planted_levels_are_found_and_nest() {
    let cases: [(&[usize], &[f64]); 2] =
        [(&[16, 64, 256], &[9.0, 5.0, 2.0]), (&[12, 36, 144, 576], &[8.0, 5.0, 3.0, 1.0])];
    for ((sizes, degrees), seed) in cases.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let graph = nested(sizes, degrees, seed);
        let (found, nodes) = (levels(&graph), graph.node_count());
        assert_eq!(found.len(), sizes.len() - 1, "{:?}", counts(&found));
        let mut above = Partition::whole(nodes);
        for (level, &size) in found.into_iter().zip(sizes.iter().rev().skip(1)) {
            let partition = level.communities.partition;
            assert!(agreement(&partition, &equal_groups(nodes / size, size)) > 0.9);
            assert!(partition.labels().iter().map(|&it| &level.parents[it]).eq(above.labels()));
            above = partition;
        }
    }
}

#[test]
fn no_level_is_invented() {
    assert_eq!(counts(&levels(&generate::erdos_renyi(300, 1500, 0).unwrap())), [0; 0]);
    assert_eq!(counts(&levels(&clouds(1, 300, 3, 0.0, 0))), [0; 0]);
    assert_eq!(counts(&levels(&clouds(3, 150, 2, 8.0, 0))), [3]);
    assert_eq!(counts(&levels(&ring_of_cliques(32, 5))), [32]);
    for seed in 0..3 {
        assert_eq!(counts(&levels(&nested(&[25, 500], &[9.0, 4.0], seed))), [20]);
    }
}

#[test]
fn a_partial_level_counts_if_it_is_clear_but_not_if_it_is_luck() {
    let half = drawn(256, 0, |i, j| match (i / 64 == j / 64, i < 128, i / 16 == j / 16) {
        (false, ..) => 0.01,
        (_, false, _) => 0.22,
        (.., true) => 0.65,
        _ => 0.09,
    });
    assert_eq!(counts(&levels(&half)), [4, 10]);
    for seed in 0..4 {
        assert_eq!(levels(&nested(&[16, 64, 256], &[6.0, 6.0, 2.0], seed)).len(), 1, "{seed}");
    }
}

#[test]
fn the_optimiser_finds_each_level_within_its_range_and_not_outside() {
    let graph = nested(&[16, 64, 256], &[10.0, 4.0, 1.5], 3);
    let variants: [fn(f64) -> crate::Recipe; 2] =
        [|gamma| Box::new(RbModularity { gamma }), |gamma| Box::new(RnModularity { gamma })];
    for at in variants {
        let found = BorderTest::new(&graph, at(2.0)).run().unwrap().levels;
        assert_eq!(counts(&found), [4, 16]);
        for level in found {
            let best = |gamma| Optimizer::new(&graph, at(gamma)).run().unwrap().best.partition;
            let (range, own) = (level.gamma.unwrap(), level.communities.partition);
            assert!(agreement(&best((range.from * range.to).sqrt()), &own) > 0.97);
            assert!(best(0.95 * range.from).community_count() < own.community_count());
            assert!(best(1.05 * range.to).community_count() > own.community_count());
        }
    }
}

#[test]
fn an_analysis_has_the_same_levels_at_any_resolution() {
    let graph = nested(&[16, 64, 256], &[9.0, 5.0, 2.0], 0);
    for gamma in [1.0, 2.0] {
        let sampler = Sampler::new(&graph, RbModularity { gamma }).sweeps(200).seed(4);
        let analysis = Analyzer::from(sampler).run().unwrap();
        assert_eq!((counts(&analysis.levels), analysis.seed), (vec![4, 16], 4));
        assert!(analysis.levels.iter().any(|level| level.communities == analysis.distinct));
        for (table, rows) in [(Table::Levels, 20), (Table::NodeLevels, 512), (Table::Tested, 0)] {
            let mut file = Vec::new();
            analysis.write_csv(table, &mut file).unwrap();
            assert_eq!(String::from_utf8(file).unwrap().lines().count(), 1 + rows);
        }
    }
}

#[test]
fn directed_signed_and_bipartite_networks_have_levels() {
    let graph = nested(&[32, 128, 512], &[22.0, 8.0, 2.0], 0);
    let arcs =
        graph.edges().map(|(i, j, it)| if (i + j) % 3 == 0 { (j, i, it) } else { (i, j, it) });
    let signs = graph.edges().map(|(i, j, it)| (i, j, if i / 128 == j / 128 { it } else { -it }));
    let crossing = graph.with_edges(graph.edges().filter(|(i, j, _)| (i + j) % 2 == 1)).unwrap();
    let sided = crossing.with_sides((0..512).map(|node| node % 2 == 1)).unwrap();
    let tests = [
        BorderTest::new(Graph::from_arcs(arcs).unwrap(), DirectedModularity { gamma: 1.0 }),
        BorderTest::new(graph.with_signed_edges(signs).unwrap(), SignedModularity { gamma: 1.0 }),
        BorderTest::new(sided, BipartiteModularity { gamma: 1.0 }),
    ];
    for (kind, test) in tests.into_iter().enumerate() {
        let found = test.run().unwrap().levels;
        assert_eq!(counts(&found), [4, 16], "kind {kind}");
        assert!(found.iter().all(|level| level.gamma.is_some()), "kind {kind}");
    }
}

#[test]
fn layers_have_levels() {
    let layer = |seed: u64| (seed.to_string(), nested(&[16, 64, 256], &[9.0, 4.0, 1.0], seed));
    let graph = Graph::from_layers((0..3).map(layer), Coupling::Ordered).unwrap();
    let test = BorderTest::new(graph, MultilayerModularity { gamma: 1.0, omega: 1.0 });
    assert_eq!(counts(&test.run().unwrap().levels), [4, 16]);
}
