//! A whole analysis beside the sampler that it contains, and its costly parts.

use divan::Bencher;
use thermodularity::analysis::{Analyzer, null_network};
use thermodularity::{BorderTest, Graph, NgModularity, Sampler, generate};

fn planted() -> Graph {
    generate::planted(4, 32, 1024, 0.6, 1).unwrap().graph
}

#[divan::bench(sample_count = 3)]
fn sample_alone(bencher: Bencher) {
    let graph = planted();
    bencher.bench(|| Sampler::new(&graph, NgModularity).run().unwrap());
}

#[divan::bench(sample_count = 3)]
fn analyze(bencher: Bencher) {
    let graph = planted();
    bencher.bench(|| Analyzer::new(&graph, NgModularity).run().unwrap());
}

#[divan::bench(sample_count = 5)]
fn borders_of_planted_groups(bencher: Bencher) {
    let graph = generate::planted(400, 250, 1_000_000, 0.6, 1).unwrap().graph;
    bencher.bench(|| BorderTest::new(&graph, NgModularity).run().unwrap());
}

#[divan::bench(sample_count = 5)]
fn borders_of_a_mesh(bencher: Bencher) {
    let graph = generate::lattice(300).unwrap();
    bencher.bench(|| BorderTest::new(&graph, NgModularity).run().unwrap());
}

#[divan::bench(sample_count = 5)]
fn weighted_null(bencher: Bencher) {
    let graph = generate::erdos_renyi(10_000, 50_000, 1).unwrap();
    let weighted = graph.edges().map(|(i, j, _)| (i, j, ((i * j) as f64).sin().exp()));
    let graph = graph.with_edges(weighted).unwrap();
    bencher.bench(|| null_network(&graph, 1).unwrap());
}

#[divan::bench(sample_count = 5)]
fn hierarchy(bencher: Bencher) {
    let graph = generate::planted(20, 50, 8000, 0.7, 1).unwrap().graph;
    let analysis = Analyzer::from(Sampler::new(graph, NgModularity).sweeps(200)).run().unwrap();
    bencher.bench(|| analysis.hierarchy_at(analysis.temperature).unwrap());
}
