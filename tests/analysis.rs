//! Verdicts on networks whose answer is known, and every figure against the dense frequency matrix.

mod common;

use std::ops::ControlFlow;
use std::time::Duration;

use common::{KITE, all_partitions, graph, random_graph, variants};
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use thermodularity::analysis::{
    Analysis, Analyzer, Grouping, Table, Verdict, null_network, overlapping,
};
use thermodularity::*;

fn brief(graph: &Graph) -> Analyzer<'static> {
    Analyzer::from(Sampler::new(graph, NgModularity).sweeps(400))
}

fn analyse(graph: &Graph) -> Analysis {
    brief(graph).run().unwrap()
}

/// The complete graph whose weights are random, and higher by `lift` within three groups.
fn complete(nodes: usize, lift: f64, seed: u64) -> Graph {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let pairs = (0..nodes).flat_map(|i| (0..i).map(move |j| (i, j)));
    let weigh = |(i, j)| (i, j, random.random_range(0.01..1.0) + lift * f64::from(i % 3 == j % 3));
    Graph::from_weighted_edges(pairs.map(weigh)).unwrap()
}

/// The mean of Fᵢⱼ over distinct nodes, one from each set.
fn mean_between(matrix: &Array2<f64>, first: &[usize], second: &[usize]) -> f64 {
    let pairs = first.iter().flat_map(|&i| second.iter().map(move |&j| [i, j]));
    let entries: Vec<f64> = pairs.filter(|[i, j]| i != j).map(|pair| matrix[pair]).collect();
    entries.iter().sum::<f64>() / entries.len().max(1) as f64
}

#[test]
fn pruning_deletes_trees_and_maps_results_back() {
    // A triangle with a tail, a path of three, a pair, and a node with a loop and a leaf.
    let whole = graph("ab ac bc cd:5 de df gh hi jk ll lm la").with_node_count(14).unwrap();
    let pruned = whole.prune_leaves();
    let kept: Vec<usize> = (0..7).map(|node| pruned.graph().original_index(node)).collect();
    assert_eq!(kept, [0, 1, 2, 7, 10, 11, 13]);
    assert_eq!(pruned.hosts(), [0, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6]);
    assert_eq!((pruned.leaf_count(), pruned.graph().total_weight()), (7, 5.0));
    assert_eq!(pruned.graph().prune_leaves().leaf_count(), 0);
    let expanded = pruned.expand(&Partition::from_labels([0, 0, 1, 2, 3, 0, 4])).unwrap();
    assert_eq!(expanded, common::partition("ablm/cdef/ghi/jk/n"));
    assert!(matches!(pruned.expand_values(&[0; 14]), Err(Error::WrongLength { .. })));
    assert_eq!(generate::path(300_000).unwrap().prune_leaves().graph().node_count(), 1);
}

#[test]
fn a_pruned_analysis_speaks_of_the_whole_graph() {
    let whole = graph(&format!("{KITE} ah hi gj kl lm"));
    let analysis = brief(&whole).prune_leaves(true).run().unwrap();
    assert_eq!(analysis.ensemble.best.partition.node_count(), 8);
    assert_eq!(analysis.consensus.partition, common::partition("abcdhi/efgj/klm"));
    let matrix = ModularityMatrix::new(&whole, NgModularity).unwrap();
    assert_eq!(
        Ok(analysis.best.modularity),
        matrix.modularity(&analysis.best.partition).map_err(drop)
    );
    assert_eq!(analysis.nodes[8].memberships, analysis.nodes[0].memberships);
    assert_eq!(analysis.hierarchy.node_count(), 13);
}

#[test]
fn nulls_keep_degrees_weights_and_strengths() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut uneven = |graph: Graph| {
        let weigh =
            |(i, j, _)| (i, j, (1 + i % 4 * (j % 4)) as f64 * random.random_range(0.5..2.0));
        graph.with_edges(graph.edges().map(weigh).chain([(0, 0, 3.0)])).unwrap()
    };
    for real in [uneven(generate::apollonian(5).unwrap()), uneven(complete(40, 0.0, 1))] {
        let null = null_network(&real, 2).unwrap();
        let degrees = |graph: &Graph| -> Vec<usize> {
            (0..graph.node_count()).map(|node| graph.neighbours(node).count()).collect()
        };
        let weights = |graph: &Graph| {
            let mut bits: Vec<u64> = graph.edges().map(|edge| edge.2.to_bits()).collect();
            bits.sort_unstable();
            bits
        };
        assert_eq!((degrees(&null), weights(&null)), (degrees(&real), weights(&real)));
        let mismatch = (&null.degrees() - &real.degrees()).abs().sum() / real.volume();
        assert!(mismatch < 0.04, "strengths are off by {mismatch}");
        let unmoved = null.edges().filter(|&edge| real.edges().any(|own| own == edge)).count();
        assert!(unmoved < real.edge_count() / 20);
    }
}

#[test]
fn random_networks_are_chance() {
    let random = (0..4).flat_map(|seed| {
        let rewired = generate::rewire(&generate::karate_club(), seed).unwrap();
        [generate::erdos_renyi(40, 120, seed).unwrap(), rewired, complete(24, 0.0, seed)]
    });
    let verdicts: Vec<Verdict> = random.map(|graph| analyse(&graph).verdict).collect();
    assert!(verdicts.iter().filter(|&&it| it != Verdict::Chance).count() <= 1, "{verdicts:?}");
}

#[test]
fn planted_groups_are_robust_and_meshes_degenerate_whatever_is_isolated() {
    let cases = [
        (generate::karate_club(), Verdict::Robust),
        (generate::planted(4, 16, 256, 1.0, 1).unwrap().graph, Verdict::Robust),
        (complete(36, 0.5, 1), Verdict::Robust),
        (generate::lattice(9).unwrap(), Verdict::Degenerate),
    ];
    for (graph, verdict) in cases {
        assert_eq!(analyse(&graph).verdict, verdict, "{graph:?}");
        let nodes = graph.node_count();
        let padded = Graph::from_weighted_edges(graph.edges()).unwrap().with_node_count(nodes + 20);
        let analysis = analyse(&padded.unwrap());
        assert_eq!(analysis.verdict, verdict, "{graph:?} with isolated nodes");
        for node in &analysis.nodes[nodes..] {
            assert!(analysis.communities[node.community].size == 1 && node.memberships.is_empty());
        }
    }
}

#[test]
fn a_small_clique_beside_a_lattice_is_cohesive_but_unproven() {
    let lattice = generate::lattice(10).unwrap();
    let clique = (100..110).flat_map(|i| (100..i).map(move |j| (i, j, 1.0)));
    let edges = lattice.edges().chain(clique).chain([(0, 100, 1.0)]);
    let analysis = analyse(&Graph::from_weighted_edges(edges).unwrap());
    let groups = analysis.consensus.partition.communities().into_iter().zip(&analysis.communities);
    let cohesive: Vec<Vec<usize>> =
        groups.filter(|(_, it)| it.state() == "unproven").map(|(nodes, _)| nodes).collect();
    assert_eq!(cohesive, [Vec::from_iter(100..110)]);
    assert_eq!(analysis.verdict, Verdict::Degenerate);
    assert_eq!(analysis.distinct.partition, Partition::whole(110));
    assert!(analysis.communities.iter().chain(&analysis.distinct_communities).all(|it| !it.solid));
}

#[test]
fn distinct_communities_are_solid_at_a_scale_of_their_own() {
    // The consensus cuts the two grids into patches, and lumps the cliques in pairs.
    let grid = generate::grid(8, 8).unwrap();
    let grids = grid.edges().flat_map(|(i, j, _)| [(i, j), (64 + i, 64 + j)]).chain([(27, 91)]);
    let cliques = generate::cliques(&[5; 30]).unwrap().graph;
    let ties = (0..30).map(|it| (5 * it, (5 * it + 6) % 150));
    let ring = cliques.edges().map(|(i, j, _)| (i, j)).chain(ties);
    for (graph, size) in [(Graph::from_edges(grids), 64), (Graph::from_edges(ring), 5)] {
        let analysis = analyse(&graph.unwrap());
        let truth = Partition::from_labels((0..analysis.nodes.len()).map(|node| node / size));
        assert_eq!((analysis.verdict, &analysis.distinct.partition), (Verdict::Robust, &truth));
        assert_ne!(analysis.consensus.partition, truth);
        assert!(analysis.distinct_communities.iter().all(|it| it.solid && it.size == size));
        let first = &analysis.distinct_communities[0];
        assert!(first.melting_temperature.is_some() && *first.cohesion_curve.last().unwrap() < 0.1);
        let typical = analysis.distinct_nodes.iter().filter(|node| node.frequency > 0.9).count();
        assert!(10 * typical >= 9 * truth.node_count());
    }
}

#[test]
fn tables_describe_the_grouping_that_was_asked_for() {
    let rows = |of: Grouping| {
        let analysis = brief(&generate::karate_club()).communities_from(of).run().unwrap();
        [Table::Communities, Table::Borders].map(|table| {
            let mut file = Vec::new();
            analysis.write_csv(table, &mut file).unwrap();
            String::from_utf8(file).unwrap().lines().count() - 1
        })
    };
    assert_eq!([Grouping::Distinct, Grouping::Consensus].map(rows), [[2, 1], [4, 1]]);
}

#[test]
fn the_evidence_says_when_the_weights_decide() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let blocks = generate::planted(4, 20, 480, 0.75, 1).unwrap().graph;
    let wild = blocks.edges().map(|(i, j, _)| (i, j, random.random_range(-15.0..15.0_f64).exp()));
    let mild = blocks.edges().map(|(i, j, _)| (i, j, 1.0 + (i % 2) as f64));
    let cases = [
        (blocks.with_edges(wild).unwrap(), Verdict::Chance, true),
        (complete(36, 0.5, 1), Verdict::Robust, true),
        (blocks.with_edges(mild).unwrap(), Verdict::Robust, false),
    ];
    for (graph, verdict, weights_decide) in cases {
        let analysis = analyse(&graph);
        let says_so = analysis.evidence.iter().any(|it| it.starts_with("The weights decide"));
        assert_eq!((analysis.verdict, says_so), (verdict, weights_decide));
    }
}

#[test]
fn the_densest_group_melts_last() {
    let density = |a, b| if a != b { 0.02 } else { [0.3, 0.3, 0.6, 0.3][a] };
    let planted = generate::block_model(&[32; 4], density, 1).unwrap();
    let analysis = analyse(&planted.graph);
    assert_eq!(analysis.consensus.partition, planted.groups);
    let melting = |label: usize| analysis.communities[label].melting_temperature.unwrap();
    assert!([0, 1, 3].iter().all(|&label| melting(2) > 1.1 * melting(label)));
}

#[test]
fn the_apollonian_hubs_lead_the_overlap_when_cold() {
    let graph = generate::apollonian(5).unwrap();
    let analysis = Analyzer::from(Sampler::new(&graph, NgModularity).sweeps(1500)).run().unwrap();
    let nodes = analysis.nodes_at(0.1 / graph.edge_count() as f64).unwrap();
    let mut leaders = overlapping(&nodes)[..4].to_vec();
    leaders.sort_unstable();
    assert_eq!(leaders, [0, 1, 2, 3]);
}

#[test]
fn the_tree_holds_two_planted_levels() {
    let density = |a: usize, b: usize| match (a == b, a / 4 == b / 4) {
        (true, _) => 80.0 / 120.0,
        (_, true) => 14.0 / 256.0,
        _ => 1.0 / 256.0,
    };
    let planted = generate::block_model(&[16; 16], density, 1).unwrap();
    let analysis = analyse(&planted.graph);
    assert_eq!(analysis.hierarchy.cut_into(16), planted.groups);
    assert_eq!(analysis.hierarchy.cut_into(4), Partition::from_labels((0..256).map(|i| i / 64)));
    assert!(overlapping(&analysis.nodes).len() < 5);
}

#[test]
fn the_consensus_is_closer_to_weak_groups_than_a_greedy_optimum() {
    let lead = |seed: u64| {
        let planted = generate::planted(4, 32, 1024, 0.5, seed).unwrap();
        let greedy = Optimizer::new(&planted.graph, NgModularity).effort(optimize::Effort::Quick);
        let likeness =
            |found: ScoredPartition| found.partition.adjusted_rand_index(&planted.groups);
        let consensus = brief(&planted.graph).nulls(1).run().unwrap().consensus;
        likeness(consensus).unwrap() - likeness(greedy.run().unwrap().best).unwrap()
    };
    assert!((0..4).map(lead).sum::<f64>() / 4.0 > 0.08);
}

#[test]
fn cohesion_memberships_and_tree_match_enumeration() {
    let graph = graph("ab:2 ac ad bc bd cd de:0.5 ef eg:3 fg gh");
    for (name, variant) in variants() {
        let matrix = ModularityMatrix::new(&graph, &variant).unwrap();
        let score = |partition: Partition| (matrix.modularity(&partition).unwrap(), partition);
        let scored: Vec<(f64, Partition)> = all_partitions(8).into_iter().map(score).collect();
        let exact = |temperature: f64| {
            let mut sums: Array2<f64> = Array2::zeros((8, 8));
            for (score, partition) in &scored {
                let (weight, labels) = ((score / temperature).exp(), partition.labels());
                let together =
                    sums.indexed_iter_mut().filter(|((i, j), _)| labels[*i] == labels[*j]);
                together.for_each(|(_, sum)| *sum += weight);
            }
            &sums / sums[[0, 0]]
        };
        let sampler = Sampler::new(&graph, &variant).sweeps(2000);
        let analysis = Analyzer::from(sampler).nulls(1).temperature(0.04).run().unwrap();
        let (frequencies, groups) = (exact(0.04), analysis.consensus.partition.communities());
        let check = |found: f64, expected: f64| {
            assert!((found - expected).abs() < 0.07, "{name}: {found} is not {expected}");
        };

        for (community, members) in analysis.communities.iter().zip(&groups) {
            check(community.cohesion, mean_between(&frequencies, members, members));
            if members.len() > 1 {
                let melting = exact(community.melting_temperature.unwrap());
                check(mean_between(&melting, members, members), 0.5);
            }
        }
        for (index, node) in analysis.nodes.iter().enumerate() {
            for (label, members) in groups.iter().enumerate() {
                let stored = node.memberships.iter().find(|it| it.community == label);
                let found = stored.map_or(0.0, |it| it.frequency);
                check(found, mean_between(&frequencies, &[index], members));
            }
        }
        let mut branches: Vec<Vec<usize>> = (0..8).map(|node| vec![node]).collect();
        for merge in analysis.hierarchy.merges() {
            let (left, right) = (&branches[merge.left], &branches[merge.right]);
            check(merge.frequency, mean_between(&frequencies, left, right));
            branches.push([&left[..], right].concat());
        }
        assert_eq!(branches.last(), Some(&analysis.hierarchy.order()));
    }
}

#[test]
fn odd_graphs_give_finite_results_for_every_variant() {
    let star = Graph::from_edges((1..9).map(|leaf| (0, leaf))).unwrap();
    let odd = ["aa", "aa bb:2", "ab", "ab cd ef", "ab ac bc"].map(graph);
    for graph in odd.into_iter().chain([star, random_graph(9, 1)]) {
        for (name, variant) in variants() {
            let sampler = Sampler::new(&graph, variant).sweeps(40);
            let analysis = Analyzer::from(sampler).nulls(3).run().unwrap();
            let Analysis { significance, robustness, communities, nodes, temperature, .. } =
                &analysis;
            let all = format!("{:?}", (significance, robustness, communities, nodes, temperature));
            assert!(!all.contains("NaN") && !all.contains("inf"), "{name}: {all}");
            assert!(matches!(analysis.verdict, Verdict::Chance | Verdict::Undecided));
            assert_eq!(analysis.hierarchy.order().len(), graph.node_count());
        }
    }
}

#[test]
fn the_null_can_be_replaced_and_counted() {
    let club = generate::karate_club();
    let itself = brief(&club).nulls(30).null_model(|graph, _| Ok(graph.clone())).run().unwrap();
    assert_eq!((itself.verdict, itself.significance.null_scores.len()), (Verdict::Chance, 30));
    assert_eq!(itself.distinct.partition, Partition::whole(34));
    let rewired = (0..25).map(|seed| generate::rewire(&club, seed).unwrap());
    let given = brief(&club).null_networks(rewired).prune_leaves(true).run().unwrap();
    assert_eq!((given.verdict, given.significance.null_scores.len()), (Verdict::Robust, 25));
    let few = brief(&club).nulls(4).run().unwrap();
    assert_eq!((few.verdict, few.significance.p_value), (Verdict::Undecided, 0.2));
}

#[test]
fn bad_settings_are_refused() {
    let club = generate::karate_club();
    let refusal = |analyzer: Analyzer| analyzer.run().unwrap_err();
    assert!(matches!(refusal(brief(&club).nulls(0)), Error::InvalidParameter { .. }));
    assert!(matches!(refusal(brief(&club).nulls(usize::MAX)), Error::TooLarge { .. }));
    assert!(matches!(refusal(brief(&club).temperature(f64::NAN)), Error::InvalidParameter { .. }));
    let smaller = brief(&club).null_model(|_, _| generate::ring(5));
    assert!(matches!(refusal(smaller), Error::WrongLength { .. }));
    let given = || brief(&club).null_networks([generate::ring(5).unwrap()]);
    assert!(matches!(refusal(given()), Error::WrongLength { .. }));
    assert!(matches!(refusal(given().nulls(2)), Error::TooLarge { .. }));
    assert!(matches!(refusal(brief(&club).null_networks([])), Error::InvalidParameter { .. }));
    assert!(matches!(refusal(brief(&graph("ab bc")).prune_leaves(true)), Error::Undefined { .. }));
}

#[test]
fn a_run_cancelled_before_sampling_has_a_consensus_and_decides_nothing() {
    let watch = |progress: Progress| match progress.stage {
        "testing against chance" => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let analyzer = brief(&generate::karate_club()).nulls(100_000).progress(watch);
    let analysis = analyzer.run().unwrap();
    assert_eq!(analysis.verdict, Verdict::Undecided);
    assert!(analysis.significance.null_scores.len() < 100_000);
    assert!(analysis.consensus.modularity > 0.4);
}

#[test]
fn tables_keep_names_as_text_and_ignore_the_threads() {
    let names = (0..36).map(|node| format!("={node}, \"x\""));
    let graph = complete(36, 0.3, 1).with_names(names).unwrap();
    let tables = |threads: usize| {
        let analysis = brief(&graph).threads(threads).run().unwrap();
        let write = |&table: &Table| {
            let mut file = Vec::new();
            analysis.write_csv(table, &mut file).unwrap();
            String::from_utf8(file).unwrap()
        };
        Table::ALL.iter().map(write).collect::<Vec<String>>()
    };
    let alone = tables(1);
    assert_eq!(alone, tables(3));
    assert!(alone[1].lines().nth(1).unwrap().starts_with(r#""'=0, ""x""",0,"#));
}

#[test]
fn null_networks_stop_once_the_answer_is_clear() {
    let test = |graph: &Graph, threads: usize| {
        let sampler = Sampler::new(graph, NgModularity).sweeps(1).ladders(2);
        Analyzer::from(sampler).threads(threads).run().unwrap().significance
    };
    let (planted, random) =
        (generate::planted(10, 100, 5000, 0.8, 1), generate::erdos_renyi(1000, 5000, 1));
    let graphs = [planted.unwrap().graph, random.unwrap()];
    let [strong, noise] = graphs.each_ref().map(|graph| test(graph, 1));
    assert!(strong.far_beyond && strong.beats_chance() && strong.null_scores.len() == 5);
    assert!(!noise.far_beyond && noise.p_value > 0.05 && noise.null_scores.len() < 59);
    assert_eq!([strong, noise], graphs.each_ref().map(|graph| test(graph, 4)));
}

#[test]
fn short_rewiring_forgets_planted_groups() {
    let planted = generate::planted(20, 1000, 60_000, 1.0, 1).unwrap();
    let null = null_network(&planted.graph, 1).unwrap();
    assert_eq!(null.degrees(), planted.graph.degrees());
    let matrix = ModularityMatrix::new(&null, NgModularity).unwrap();
    // In a random graph, this Q is 0 ± 0.001.
    assert!(matrix.modularity(&planted.groups).unwrap().abs() < 0.004);
}

#[test]
fn errors_match_the_differences_from_a_long_run() {
    let graph = generate::apollonian(4).unwrap();
    let temperature = 0.35 / graph.edge_count() as f64;
    let long = Sampler::new(&graph, NgModularity).sweeps(10_000).samples(1024).run().unwrap();
    let exact = long.frequencies(temperature).unwrap().to_dense().unwrap();
    for ladders in [2, 4] {
        let mut ratios = [Vec::new(), Vec::new()];
        for seed in 1..=15 {
            // The squares of difference ÷ error.
            let (mut memberships, mut cohesions) = (Vec::new(), Vec::new());
            let sampler = Sampler::new(&graph, NgModularity).sweeps(400).ladders(ladders);
            let analyzer = Analyzer::from(sampler).nulls(1).temperature(temperature).seed(seed);
            let analysis = analyzer.run().unwrap();
            let groups = analysis.consensus.partition.communities();
            for (index, node) in analysis.nodes.iter().enumerate() {
                for (it, error) in node.memberships.iter().zip(&node.membership_errors) {
                    let expected = mean_between(&exact, &[index], &groups[it.community]);
                    memberships.push(((it.frequency - expected) / error).powi(2));
                }
            }
            for (it, members) in analysis.communities.iter().zip(&groups).filter(|it| it.0.size > 1)
            {
                let expected = mean_between(&exact, members, members);
                cohesions.push(((it.cohesion - expected) / it.cohesion_error).powi(2));
            }
            for (ratios, squares) in ratios.iter_mut().zip([memberships, cohesions]) {
                ratios.push((squares.iter().sum::<f64>() / squares.len() as f64).sqrt());
            }
        }
        // So few ladders now and then agree by luck, so the mean over seeds would be erratic.
        for mut ratios in ratios {
            ratios.sort_by(f64::total_cmp);
            assert!((0.5..1.5).contains(&ratios[7]), "{ratios:?} with {ladders} ladders");
        }
    }
}

#[test]
fn a_run_settles_only_if_it_is_long_enough() {
    let graph = generate::lattice(12).unwrap();
    let [short, long] = [2, 1500].map(|sweeps| {
        let sampler = Sampler::new(&graph, NgModularity).sweeps(sweeps);
        Analyzer::from(sampler).nulls(1).run().unwrap().settling
    });
    assert!(!short.settled && short.shortfall > 1.0, "{short:?}");
    assert!(long.settled && long.cohesion_error <= long.membership_error, "{long:?}");
}

#[test]
fn a_time_limit_that_cannot_be_kept_still_gives_an_answer_and_says_so() {
    let planted = generate::planted(10, 100, 5000, 0.9, 1).unwrap();
    let within = |time| Analyzer::from(Sampler::new(&planted.graph, NgModularity).time(time)).run();
    let analysis = within(Duration::from_nanos(1)).unwrap();
    assert!(analysis.overran && analysis.evidence.iter().any(|it| it.contains("time limit")));
    assert_eq!((analysis.verdict, analysis.distinct_communities.len()), (Verdict::Robust, 10));
    assert!(matches!(within(Duration::ZERO), Err(Error::InvalidParameter { .. })));
}

#[test]
fn many_isolated_nodes_leave_the_club_as_it_is() {
    let club = generate::karate_club();
    let (plain, padded) = (analyse(&club), analyse(&club.clone().with_node_count(500).unwrap()));
    assert_eq!(padded.significance.null_scores[..19], plain.significance.null_scores[..19]);
    assert_eq!(padded.consensus.partition.labels()[..34], *plain.consensus.partition.labels());
    assert_eq!(padded.communities.len(), plain.communities.len() + 466);
    assert_eq!(padded.hierarchy.cut(1e-9).sizes().iter().filter(|&&size| size == 1).count(), 466);
}
