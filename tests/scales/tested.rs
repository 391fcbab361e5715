use thermodularity::analysis::{Table, Tested};
use thermodularity::*;

use crate::agreement;
use crate::common::networks::{clouds, equal_groups, nested};

fn analyzer(graph: &Graph) -> Analyzer<'static> {
    Sampler::new(graph, NgModularity).sweeps(200).into()
}

fn tested(graph: &Graph, partition: Partition) -> Tested {
    analyzer(graph).partition(partition).run().unwrap().tested.unwrap()
}

fn optimum(graph: &Graph, gamma: f64) -> Partition {
    Optimizer::new(graph, RbModularity { gamma }).run().unwrap().best.partition
}

#[test]
fn each_fault_of_a_partition_is_named() {
    let graph = nested(&[40, 200], &[14.0, 3.0], 0);
    let label = |node: usize| match node {
        0..80 => "two in one",
        80..100 => "half",
        100..120 => "=other half",
        120..160 | 199 => "right",
        _ => "also right",
    };
    let analysis = analyzer(&graph).labels((0..200).map(label)).run().unwrap();
    let Tested { communities, merged, nodes, .. } = analysis.tested.as_ref().unwrap();
    let found: Vec<_> = communities
        .iter()
        .map(|it| (&*it.label, it.size, it.distinct, it.joins, it.divisible))
        .collect();
    let expected = [
        ("two in one", 80, true, None, true),
        ("half", 20, false, Some(2), false),
        ("=other half", 20, false, Some(1), false),
        ("right", 41, true, None, false),
        ("also right", 39, true, None, false),
    ];
    assert_eq!(found, expected);
    assert_eq!(merged.partition.sizes(), [80, 40, 41, 39]);
    assert!(communities[4].cohesion > 0.95 && nodes[198].frequency > 0.9);
    assert!(nodes[199].frequency < 0.1 && nodes[199].alternative().unwrap().community == 4);

    let mut file = Vec::new();
    analysis.write_csv(Table::Tested, &mut file).unwrap();
    assert_eq!(String::from_utf8(file).unwrap().matches("\"'=other half\"").count(), 2);
}

#[test]
fn a_label_for_leftovers_is_not_distinct() {
    let graph = nested(&[30, 180], &[12.0, 3.0], 2);
    for leftovers in
        [&[0, 1, 30, 60, 90][..], &[29, 28, 31, 32, 33, 150], &[5, 35, 65, 95, 125, 155]]
    {
        let labels = (0..180).map(|node| (!leftovers.contains(&node)).then_some(node / 30));
        let given = Partition::from_labels(labels);
        let label = given.labels()[leftovers[0]];
        let found = BorderTest::new(&graph, NgModularity).partition(given).run().unwrap();
        assert!(!found.given_communities.unwrap()[label].distinct);
        assert_eq!(found.distinct.partition.community_count(), 6);
    }
}

#[test]
fn the_optimisers_patches_merge_into_their_clouds() {
    for (count, gamma) in [(1, 0.5), (1, 1.0), (1, 4.0), (3, 2.0)] {
        let graph = clouds(count, 450 / count, 5, 6.0, 1);
        let patches = optimum(&graph, gamma);
        assert!(patches.community_count() > count);
        let found = BorderTest::new(&graph, NgModularity).partition(patches).run().unwrap();
        assert!(agreement(&found.distinct.partition, &equal_groups(count, 450 / count)) > 0.9);
        assert!(found.given_communities.unwrap().iter().all(|it| it.parts == 1));
    }
}

#[test]
fn neither_random_labels_nor_the_optimum_of_noise_are_distinct() {
    let (planted, noise) = (nested(&[40, 200], &[14.0, 3.0], 1), nested(&[200], &[8.0], 1));
    let shuffled = tested(&planted, Partition::from_labels((0..200).map(|node| node * 7 % 11 % 4)));
    assert!(shuffled.communities.iter().all(|it| it.cohesion < 0.1));
    for found in [shuffled, tested(&noise, optimum(&noise, 1.0))] {
        assert_eq!(found.merged.partition.community_count(), 1);
        assert!(found.communities.iter().all(|it| !it.distinct && it.joins.is_some()));
    }
}

#[test]
fn the_true_groups_of_every_level_are_distinct() {
    let graph = nested(&[12, 36, 144, 576], &[8.0, 5.0, 3.0, 1.0], 0);
    for (size, parts) in [(144, 12), (36, 3), (12, 1)] {
        let test = BorderTest::new(&graph, NgModularity).partition(equal_groups(576 / size, size));
        let standings = test.run().unwrap().given_communities.unwrap();
        let right = standings.iter().filter(|it| it.distinct && it.parts == parts).count();
        assert!(10 * right >= 9 * standings.len(), "{size}: {standings:?}");
    }
}

#[test]
fn a_partition_must_fit_and_changes_nothing_else() {
    let club = generate::karate_club();
    assert!(matches!(
        analyzer(&club).partition(Partition::whole(3)).run(),
        Err(Error::WrongLength { .. })
    ));
    let plain = analyzer(&club).prune_leaves(true).run().unwrap();
    for given in [Partition::whole(34), Partition::singletons(34)] {
        let with = analyzer(&club).prune_leaves(true).partition(given).run().unwrap();
        assert_eq!((&with.levels, &with.nodes), (&plain.levels, &plain.nodes));
        assert!(with.tested.unwrap().communities.iter().all(|it| !it.distinct));
    }
}
