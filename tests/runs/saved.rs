use std::io::Read;

use flate2::read::GzDecoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use thermodularity::analysis::Verdict;
use thermodularity::io::Cause;
use thermodularity::*;

use crate::common::{random_graph, variants};
use crate::{analyse, bytes, sampler};

/// Two triangles and a leaf, with one sweep. Never make it again: every release must open it.
fn version_1() -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(&include_bytes!("version-1.run.gz")[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<SavedRun<'static>> {
    SavedRun::read(bytes, "test.run")
}

fn cause(bytes: &[u8]) -> Cause {
    match read(bytes) {
        Err(Error::File(error)) => error.cause,
        _ => panic!("the file was not refused as a file"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_loaded_answers_as_the_original(nodes in 6..16_usize, which in 0..6_usize, seed: u64) {
        let sampler = Sampler::new(random_graph(nodes, seed), variants().remove(which).1);
        let analyzer = Analyzer::from(sampler.sweeps(100).ladders(2)).seed(seed);
        let original = analyzer.labels((0..nodes).map(|node| node % 2)).run()?;
        let loaded = read(&bytes(&original))?.into_analysis()?;
        prop_assert_eq!(format!("{loaded:?}"), format!("{original:?}"));
        prop_assert_eq!(&loaded.graph, &original.graph);
        prop_assert_eq!(report::html(&loaded, None)?, report::html(&original, None)?);

        let ensemble = read(&bytes(&original.ensemble))?.into_ensemble();
        let at = 3.0 * original.temperature;
        prop_assert_eq!(loaded.nodes_at(at)?, original.nodes_at(at)?);
        prop_assert_eq!(ensemble.at(at)?, original.ensemble.at(at)?);
        let dense = |of: &Ensemble| of.frequencies(at)?.to_dense();
        prop_assert_eq!(dense(&ensemble)?, dense(&original.ensemble)?);
    }
}

#[test]
fn layers_and_directions_are_saved() {
    let (gamma, club) = (1.0, generate::karate_club());
    let layers = Graph::from_layers([("a", club.clone()), ("b", club.clone())], Coupling::Ordered);
    let samplers = [
        Sampler::new(layers.unwrap(), MultilayerModularity { gamma, omega: 0.5 }),
        Sampler::new(Graph::from_arcs(club.edges()).unwrap(), DirectedModularity { gamma }),
    ];
    for sampler in samplers {
        let original = sampler.sweeps(30).frequencies(false).run().unwrap();
        let loaded = read(&bytes(&original)).unwrap().into_ensemble();
        assert_eq!(loaded.graph(), original.graph());
        assert_eq!(bytes(&loaded), bytes(&original));
    }
}

#[test]
fn a_loaded_analysis_moves_to_another_temperature() {
    let original = analyse(sampler()).unwrap();
    let hotter = 2.0 * original.temperature;
    let moved = read(&bytes(&original)).unwrap().into_analysis().unwrap().at_temperature(hotter);
    let direct = Analyzer::from(sampler()).labels((0..82).map(|node| node / 10)).prune_leaves(true);
    assert_ne!(moved.as_ref().unwrap().nodes, original.nodes);
    assert!(bytes(&moved.unwrap()) == bytes(&direct.temperature(hotter).run().unwrap()));
}

#[test]
fn a_file_of_the_first_version_opens() {
    let saved = read(&version_1()).unwrap();
    assert_eq!(saved.name(), Some("triangles"));
    let analysis = saved.into_analysis().unwrap();
    assert_eq!(Vec::from_iter(analysis.graph.names()), ["a", "b", "c", "d", "e", "f", "leaf"]);
    assert_eq!(analysis.best.partition.labels(), [0, 0, 0, 1, 1, 1, 1]);
    assert_eq!((analysis.verdict, analysis.sampled_graph().node_count()), (Verdict::Chance, 6));
    let frozen = analysis.ensemble.lowest_temperature();
    let warm = &analysis.ensemble.temperatures[20];
    assert!((warm.modularity.value - 11.0 / 49.0).abs() < 1e-12);
    assert!(
        (analysis.ensemble.at(warm.temperature).unwrap().communities.value - 2.75).abs() < 1e-9
    );
    assert!(analysis.ensemble.frequencies(frozen).unwrap().pair(0, 1).unwrap() > 0.4);
    assert_eq!(analysis.tested.as_ref().unwrap().communities[1].label, "right");
    assert!(report::html(&analysis.at_temperature(0.1).unwrap(), None).unwrap().contains("leaf"));
}

#[test]
fn cut_damaged_foreign_and_newer_files_are_refused() {
    let file = version_1();
    let length = file.len();
    for at in (0..60).chain((60..length).step_by(length / 200)).chain([length - 1]) {
        let mut changed = file.clone();
        changed[at] ^= 0x40;
        assert!(read(&changed).is_err() && read(&file[..at]).is_err(), "at {at}");
    }
    assert!(matches!(cause(&file[..length / 2]), Cause::Damaged(_)));
    assert!(matches!(cause(&file[..10]), Cause::Truncated(_)));
    assert!(matches!(cause(b"a b\nb c\n"), Cause::Foreign(_)));
    let newer = [b"thermodularity saved run\n", &2_u32.to_le_bytes()[..], b"unknown"].concat();
    assert!(matches!(cause(&newer), Cause::Newer { version: 2, latest: 1 }));
}
