use thermodularity::optimize::{Effort, Optimum, Stop};
use thermodularity::*;

use crate::common::all_partitions;
use crate::common::networks::{equal_groups, nested, ring_of_cliques};
use crate::{agreement, cases, highest, score};

fn with_count(graph: &Graph, variant: impl GeneralizedModularity, count: usize) -> Result<Optimum> {
    Optimizer::new(graph, variant).communities(count).run()
}

#[test]
fn a_planted_number_gives_the_planted_groups_at_a_resolution_that_favours_them() {
    let graph = nested(&[16, 64, 256], &[9.0, 5.0, 2.0], 0);
    for ((name, _, at), count) in cases(8, 0).iter().take(3).flat_map(|it| [(it, 4), (it, 16)]) {
        let Optimum { best, gamma, .. } = with_count(&graph, at(1.0), count).unwrap();
        assert!(
            agreement(&best.partition, &equal_groups(count, 256 / count)) > 0.9,
            "{name} {count}"
        );
        let variant = || at(gamma.unwrap());
        assert!((best.modularity - score(&graph, variant(), &best.partition)).abs() < 1e-12);
        let free = Optimizer::new(&graph, variant()).run().unwrap().best.partition;
        assert!(agreement(&free, &best.partition) > 0.95, "{name} {count}");
    }
}

#[test]
fn every_number_is_met_without_single_nodes() {
    let club = generate::karate_club();
    for count in 1..=8 {
        let rb = with_count(&club, NgModularity, count);
        for found in [rb, with_count(&club, AfgModularity { gamma: 0.0 }, count)] {
            let partition = found.unwrap().best.partition;
            assert_eq!((partition.community_count(), partition.lone_count()), (count, 0));
        }
    }
    // No resolution favours 19 groups of these 24 cliques, but none of the cliques need be cut.
    let ring = Optimizer::new(ring_of_cliques(24, 5), NgModularity).effort(Effort::Rounds(1));
    let partition = ring.communities(19).run().unwrap().best.partition;
    assert_eq!(partition.community_count(), 19);
    assert_eq!(partition.intersection(&equal_groups(24, 5)).unwrap().community_count(), 24);

    let mut met = 0;
    for (name, graph, at) in (0..4).flat_map(|seed| cases(30, seed)) {
        if let Ok(found) = with_count(&graph, at(1.0), 3) {
            assert_eq!(found.best.partition.community_count(), 3, "{name}");
            met += 1;
        }
    }
    assert!(met >= 24, "{met}");
}

#[test]
fn enemies_are_joined_at_a_usual_resolution_if_none_gives_so_few() {
    let pairs = (0..30).flat_map(|i| (0..i).map(move |j| (i, j)));
    let weight = |a, b| {
        if a == b {
            1.0
        } else if a == 2 {
            -1.0
        } else {
            -0.3
        }
    };
    let camps = Graph::from_signed_edges(pairs.map(|(i, j)| (i, j, weight(i / 10, j / 10))));
    let two = with_count(&camps.unwrap(), SignedModularity { gamma: 1.0 }, 2).unwrap();
    assert_eq!((two.best.partition.sizes(), two.gamma), (vec![20, 10], Some(1.0)));
}

#[test]
fn an_impossible_number_is_refused_with_the_reason() {
    let reason =
        |graph: &Graph, count| with_count(graph, NgModularity, count).unwrap_err().to_string();
    let (club, apart) = (generate::karate_club(), generate::cliques(&[4, 4, 4]).unwrap().graph);
    assert!(reason(&club, 0).contains("at least 1"));
    assert!(reason(&club, 18).contains("at most 17"));
    assert!(reason(&apart, 2).contains("components"));
    let star = Graph::from_edges((1..20).map(|leaf| (0, leaf))).unwrap();
    assert!(reason(&star, 2).contains("no resolution"));
    assert_eq!(with_count(&apart, NgModularity, 3).unwrap().best.partition, equal_groups(3, 4));
    assert!(
        Optimizer::new(&club, NgModularity)
            .communities(2)
            .start(Partition::whole(34))
            .run()
            .is_err()
    );
    assert!(Optimizer::new(&club, NgModularity).fix(true).run().is_err());
}

#[test]
fn fixed_groups_give_the_best_partition_that_keeps_them() {
    let labels = [Some('a'), Some('b'), None, None, Some('a'), None, Some('c'), None];
    let keeps = |partition: &Partition| {
        Partition::from_labels([0, 1, 4, 6].map(|node| partition.labels()[node])).labels()
            == [0, 1, 0, 2]
    };
    let allowed: Vec<Partition> = all_partitions(8).into_iter().filter(keeps).collect();
    for (name, graph, at) in (0..6).flat_map(|seed| cases(8, seed)) {
        let found = Optimizer::new(&graph, at(0.6)).partial_start(labels).fix(true).run().unwrap();
        assert!(keeps(&found.best.partition) && found.stop == Stop::Proven, "{name}");
        assert!(
            (found.best.modularity - highest(&graph, at(0.6), &allowed)).abs() < 1e-10,
            "{name}"
        );
    }
}

#[test]
fn new_nodes_are_placed_and_fixed_groups_never_merge() {
    // At γ = 1, modularity would join the groups of 16 in fours.
    let (graph, fine) = (nested(&[16, 64, 256], &[9.0, 5.0, 2.0], 2), equal_groups(16, 16));
    let labels = || (0..256).map(|node| (node % 4 > 0).then_some(node / 16));
    for effort in [Effort::Quick, Effort::Standard, Effort::Rounds(2)] {
        let optimizer =
            || Optimizer::new(&graph, NgModularity).effort(effort).partial_start(labels());
        let fixed = optimizer().fix(true).run().unwrap().best.partition;
        let given = (0..256).filter(|node| node % 4 > 0).map(|node| fixed.labels()[node]);
        assert_eq!(Partition::from_labels(given), equal_groups(16, 12));
        assert!(agreement(&fixed, &fine) > 0.9);
        assert_eq!(optimizer().run().unwrap().best.partition, equal_groups(4, 64));
    }
    let whole =
        Optimizer::new(&graph, NgModularity).start(fine.clone()).fix(true).seed(5).run().unwrap();
    assert_eq!((whole.best.partition, whole.seed), (fine, 5));
}
