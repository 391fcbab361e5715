//! The frequency matrix and λ₂, above all from few draws of large graphs.

mod common;

use common::{KITE, all_partitions, graph, variants};
use ndarray::{Array1, Array2, Axis};
use thermodularity::ensemble::{Estimate, Frequencies};
use thermodularity::linalg::DenseSolver;
use thermodularity::*;

/// A short run at one m·T that keeps so many partitions of each rung and ladder.
fn sample(
    graph: &Graph,
    variant: impl GeneralizedModularity,
    scaled: f64,
    [sweeps, samples]: [usize; 2],
) -> (Ensemble, f64) {
    let temperature = scaled / graph.edge_count() as f64;
    let sampler = Sampler::new(graph, variant).temperatures([temperature]);
    (sampler.sweeps(sweeps).samples(samples).run().unwrap(), temperature)
}

/// λ₂ from the sum over all partitions.
fn exact(graph: &Graph, variant: impl GeneralizedModularity, temperature: f64) -> f64 {
    let (matrix, nodes) = (ModularityMatrix::new(graph, variant).unwrap(), graph.node_count());
    let mut weights = Array2::<f64>::zeros((nodes, nodes));
    for partition in all_partitions(nodes) {
        let weight = (matrix.modularity(&partition).unwrap() / temperature).exp();
        for ((i, j), entry) in weights.indexed_iter_mut() {
            *entry += weight * f64::from(i != j && partition.labels()[i] == partition.labels()[j]);
        }
    }
    let laplacian = Array2::from_diag(&weights.sum_axis(Axis(0))) - &weights;
    let spectrum = DenseSolver::default().spectrum(&(laplacian / weights.sum())).unwrap();
    (nodes - 1) as f64 * spectrum.eigenvalues[nodes - 2]
}

/// The Rayleigh quotient of a vector that is known to be the Fiedler vector.
fn quotient(frequencies: &Frequencies, entry: impl Fn(usize) -> f64) -> f64 {
    let draws: Vec<Partition> = frequencies.partitions().collect();
    let x: Array1<f64> = (0..draws[0].node_count()).map(entry).collect();
    let (mut form, mut pairs) = (0.0, 0.0);
    for members in draws.iter().flat_map(Partition::communities) {
        let size = members.len() as f64;
        form += size * size * x.select(Axis(0), &members).var(0.0);
        pairs += size * (size - 1.0);
    }
    form / pairs / x.var(1.0)
}

#[track_caller]
fn assert_near(found: Estimate, expected: f64, tolerance: f64) {
    let miss = (found.value - expected).abs();
    assert!(miss <= tolerance && miss <= 3.0 * found.error, "{found:?} is not {expected}");
}

#[test]
fn lambda2_misses_the_exact_value_by_about_its_error_bar() {
    let (kite, mut squares) = (graph(KITE), Vec::new());
    for (seed, (_, variant)) in (0..).zip(variants()) {
        for samples in [25, 400] {
            let sampler = Sampler::new(&kite, &variant).temperatures([0.02, 0.04, 0.08, 0.2]);
            for at in sampler.sweeps(6000).samples(samples).seed(seed).run().unwrap().temperatures {
                let found = at.lambda2.unwrap();
                let miss = found.value - exact(&kite, &variant, at.temperature);
                assert!(found.error < 1.5 / (samples as f64).sqrt(), "{found:?}");
                squares.push((miss / found.error).powi(2));
            }
        }
    }
    let typical = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
    assert!((0.5..1.5).contains(&typical), "{typical}");
}

#[test]
fn a_large_hot_graph_has_no_structure_in_few_draws() {
    // It has leaves and small components, on which even a smooth vector can dwell.
    let graph = generate::erdos_renyi(4000, 4000, 1).unwrap();
    let (ensemble, temperature) = sample(&graph, NgModularity, 5.0, [100, 4]);
    for factor in [1.0, 3.0, 100.0] {
        assert_near(
            ensemble.frequencies(factor * temperature).unwrap().lambda2().unwrap(),
            1.0,
            0.02,
        );
    }
}

#[test]
fn a_cold_lattice_has_the_lambda2_of_its_longest_wave() {
    const SIDE: usize = 30;
    let (ensemble, temperature) =
        sample(&generate::torus(SIDE).unwrap(), NgModularity, 0.3, [1500, 16]);
    let frequencies = ensemble.frequencies(temperature).unwrap();
    let wave = |place: usize| (place as f64 / SIDE as f64 * std::f64::consts::TAU).cos();
    let [across, down] = [1, SIDE].map(|step| quotient(&frequencies, |node| wave(node / step)));
    assert_near(frequencies.lambda2().unwrap(), (across + down) / 2.0, 0.04);
}

#[test]
fn planted_halves_give_lambda2_from_few_draws() {
    let graph = generate::planted(2, 500, 8000, 0.8, 1).unwrap().graph;
    let (ensemble, temperature) = sample(&graph, NgModularity, 0.5, [400, 6]);
    let frequencies = ensemble.frequencies(temperature).unwrap();
    let halves = quotient(&frequencies, |node| f64::from(node < 500));
    assert!(halves < 0.2, "{halves}");
    assert_near(frequencies.lambda2().unwrap(), halves, 0.03);
}

/// Newman–Girvan on a ring, but the first node repels all others.
struct Outcast;

impl GeneralizedModularity for Outcast {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let mut v = graph.degrees().to_owned();
        v[0] = 2.0 * graph.volume();
        Ok(Ingredients::new(1.0 / graph.volume(), v))
    }
}

#[test]
fn lambda2_can_belong_to_one_node() {
    let (ensemble, temperature) = sample(&generate::ring(800).unwrap(), Outcast, 5.0, [800, 50]);
    let frequencies = ensemble.frequencies(temperature).unwrap();
    let alone = quotient(&frequencies, |node| f64::from(node == 0));
    assert!((0.2..0.7).contains(&alone), "{alone}");
    assert_near(frequencies.lambda2().unwrap(), alone, 0.02);
}

#[test]
fn frequencies_count_the_drawn_partitions() {
    // Hot partitions of so many nodes need wider labels than cold ones.
    let graph = generate::planted(8, 250, 8000, 0.95, 1).unwrap().graph;
    let (ensemble, cold) = sample(&graph, NgModularity, 0.1, [100, 5]);
    let nodes: Vec<usize> = (0..90).map(|at| at * 611 % 2000).collect();
    for (temperature, is_wide) in [(cold, false), (1000.0 * cold, true)] {
        let frequencies = ensemble.frequencies(temperature).unwrap();
        let draws: Vec<Partition> = frequencies.partitions().collect();
        assert_eq!(draws.iter().any(|draw| draw.community_count() > 256), is_wide);
        let share = |i: usize, j: usize| {
            let together = draws.iter().filter(|draw| draw.labels()[i] == draw.labels()[j]);
            together.count() as f64 / draws.len() as f64
        };
        for ((a, b), &found) in frequencies.among(&nodes).unwrap().indexed_iter() {
            assert_eq!(found, share(nodes[a], nodes[b]));
        }
        assert!(frequencies.edges(&graph).unwrap().iter().all(|&(i, j, f)| f == share(i, j)));
        assert!(frequencies.among(&[]).unwrap().is_empty());
    }
}
