//! Directed, bipartite, signed and multilayer networks, and a variant of rank three.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod values;

use cases::{Case, KINDS};
use common::all_partitions;
use ndarray::{Array1, Array2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use thermodularity::ensemble::exact_averages;
use thermodularity::linalg::DenseSolver;
use thermodularity::optimize::Effort;
use thermodularity::spectral::{self, Restriction};
use thermodularity::*;

const SLACK: f64 = 1e-9;

fn eigenvalues(matrix: &Array2<f64>) -> Array1<f64> {
    DenseSolver::Native.spectrum(matrix).unwrap().eigenvalues
}

fn cases(nodes: usize, seed: u64) -> impl Iterator<Item = Case> {
    KINDS.into_iter().map(move |kind| kind(nodes, seed))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn matrices_scores_and_gains_follow_the_definitions(
        labels in prop::collection::vec(0..4_usize, 4..14),
        seed: u64,
    ) {
        for case in cases(labels.len(), seed) {
            let (matrix, partition) = (case.matrix(), Partition::from_labels(&labels));
            prop_assert!(matrix.to_dense()?.abs_diff_eq(&case.dense(), SLACK));
            let x = Array1::from_iter(labels.iter().map(|&label| label as f64 - 1.2));
            prop_assert!(matrix.dot(&x)?.abs_diff_eq(&case.dense().dot(&x), SLACK));
            prop_assert!((matrix.modularity(&partition)? - case.modularity(&partition)).abs() < SLACK);

            let set = |label| Vec::from_iter((0..labels.len()).filter(|&it| labels[it] == label));
            let merged = Partition::from_labels(labels.iter().map(|&label| label.max(1)));
            let gain = case.modularity(&merged) - case.modularity(&partition);
            prop_assert!((2.0 * matrix.joint_modularity(&set(0), &set(1))? - gain).abs() < SLACK);
        }
    }

    #[test]
    fn the_optimum_and_the_sums_are_those_of_enumeration(nodes in 4..8_usize, seed: u64) {
        for case in cases(nodes, seed) {
            let scores = Array1::from_iter(all_partitions(nodes).iter().map(|it| case.modularity(it)));
            let best = scores.fold(f64::MIN, |best, &score| best.max(score));
            let found = Optimizer::new(&case.graph, &case.variant).run()?.best;
            prop_assert!((case.modularity(&found.partition) - best).abs() < SLACK);
            prop_assert!(spectral::modularity_bounds(&case.matrix())?.tightest() > best - SLACK);
            let weights = (&scores / 0.05).exp();
            let exact = exact_averages(&case.graph, &case.variant, 0.05)?;
            prop_assert!((exact.modularity - weights.dot(&scores) / weights.sum()).abs() < SLACK);
        }
    }

    /// These graphs are too large for the optimiser to enumerate, so this tests its gains.
    #[test]
    fn no_single_move_improves_an_optimum(nodes in 14..24_usize, seed: u64) {
        for case in cases(nodes, seed) {
            let best = Optimizer::new(&case.graph, &case.variant).effort(Effort::Standard).run()?.best;
            prop_assert!((case.modularity(&best.partition) - best.modularity).abs() < SLACK);
            let (labels, dense) = (best.partition.labels(), case.dense());
            for node in 0..nodes {
                let mut affinities = vec![0.0; nodes + 1];
                (0..nodes).filter(|&j| j != node).for_each(|j| affinities[labels[j]] += dense[[node, j]]);
                prop_assert!(affinities.iter().all(|&it| it < affinities[labels[node]] + SLACK));
            }
        }
    }

    #[test]
    fn eigenvalues_interlace_within_the_rank(nodes in 6..20_usize, seed: u64) {
        for case in cases(nodes, seed) {
            let (outer, null) = (eigenvalues(&case.adjacency), eigenvalues(&case.null));
            let [down, up] = [1.0, -1.0].map(|sign| null.iter().filter(|&it| sign * it > SLACK).count());
            let inner = eigenvalues(&case.matrix().to_dense()?);
            prop_assert!(down + up <= 3);
            prop_assert!((down..nodes).all(|at| outer[at] < inner[at - down] + SLACK));
            prop_assert!((up..nodes).all(|at| inner[at] < outer[at - up] + SLACK));
            let leading = Bisection::new(&case.graph, &case.variant).run()?;
            prop_assert!((leading.eigenvalue - inner[0]).abs() < 1e-7);
        }
    }

    #[test]
    fn spectral_splits_gain_what_they_state(nodes in 6..24_usize, seed: u64, refine: bool) {
        for case in cases(nodes, seed) {
            let whole = case.modularity(&Partition::from_labels(vec![0; nodes]));
            let leading = Bisection::new(&case.graph, &case.variant).run()?;
            prop_assert!((case.modularity(&leading.best.partition) - whole - leading.gain).abs() < SLACK);
            for (restriction, limit) in [(Restriction::RowSumCorrected, 3), (Restriction::Principal, 0)] {
                let ssgb = Ssgb::new(&case.graph, &case.variant).restriction(restriction).refine(refine);
                let tree = if limit > 0 { ssgb.max_communities(limit).run()? } else { ssgb.run()? };
                let gains: f64 = tree.splits.iter().map(|split| split.gain).sum();
                prop_assert!(tree.splits.iter().all(|split| split.gain >= 0.0));
                prop_assert!((case.modularity(&tree.best.partition) - whole - gains).abs() < SLACK);
            }
        }
    }
}

#[test]
fn the_sampler_agrees_with_exact_sums() {
    for (kind, case) in cases(13, 5).enumerate() {
        let ensemble = Sampler::new(&case.graph, &case.variant).run().unwrap();
        assert!(ensemble.converged, "kind {kind}");
        for at in ensemble.temperatures.iter().step_by(6) {
            let exact = exact_averages(&case.graph, &case.variant, at.temperature).unwrap();
            let error = (at.modularity.value - exact.modularity).abs();
            assert!(error < 5.0 * at.modularity.error + SLACK, "kind {kind}: {at:?}, {exact:?}");
        }
    }
}

/// Two stable groups in more layers than the sampler keeps tables for.
#[test]
fn a_network_of_many_layers_melts() {
    let graph =
        Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]).unwrap();
    let layers = (0..250).map(|layer| (layer.to_string(), graph.clone()));
    let layers = Graph::from_layers(layers, Coupling::Ordered).unwrap();
    let variant = MultilayerModularity { gamma: 1.0, omega: 1.0 };
    let ensemble = Sampler::new(&layers, variant).sweeps(60).run().unwrap();
    let triangles = Partition::from_labels((0..1500).map(|copy| copy % 6 / 3));
    assert_eq!(ensemble.best.partition, triangles);
    let means: Vec<f64> = ensemble.temperatures.iter().map(|at| at.modularity.value).collect();
    assert!(means[0] > 0.8 * ensemble.best.modularity && means[means.len() - 1] < 0.1);
}
