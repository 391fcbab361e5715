//! Levels, the user's own partition, and optimising across resolutions or around fixed groups.

#[path = "../common/mod.rs"]
mod common;
mod constrained;
mod levels;
mod scan;
mod tested;

use thermodularity::*;

type Recipe = Box<dyn GeneralizedModularity>;
/// A name, a graph, and its variant at any resolution.
type Case = (&'static str, Graph, fn(f64) -> Recipe);

/// Small random graphs for each variant that has a resolution.
fn cases(nodes: usize, seed: u64) -> Vec<Case> {
    let plain = common::random_graph(nodes, seed);
    let edges = || plain.edges();
    let arcs = edges().map(|(i, j, it)| if (i + j) % 3 == 0 { (j, i, it) } else { (i, j, it) });
    let directed = Graph::from_arcs(arcs).unwrap().with_node_count(nodes).unwrap();
    let signs = edges().map(|(i, j, it)| (i, j, if (i + j) % 3 == 0 { -it } else { it }));
    let signed = plain.with_signed_edges(signs).unwrap();
    let crossing = plain.with_edges(edges().filter(|(i, j, _)| (i + j) % 2 == 1)).unwrap();
    let sided = crossing.with_sides((0..nodes).map(|node| node % 2 == 1)).unwrap();
    let within = plain.with_edges(edges().filter(|(i, j, _)| 2 * i / nodes == 2 * j / nodes));
    let places = (0..nodes).map(|it| ((it % (nodes / 2)).to_string(), 2 * it / nodes));
    let layered = within.unwrap().with_layers(["a", "b"], places, Coupling::Ordered).unwrap();
    vec![
        ("rb", plain.clone(), |gamma| Box::new(RbModularity { gamma })),
        ("rn", plain.clone(), |gamma| Box::new(RnModularity { gamma })),
        ("afg", plain.clone(), |gamma| Box::new(AfgModularity { gamma })),
        ("directed", directed, |gamma| Box::new(DirectedModularity { gamma })),
        ("signed", signed, |gamma| Box::new(SignedModularity { gamma })),
        ("bipartite", sided, |gamma| Box::new(BipartiteModularity { gamma })),
        ("multilayer", layered, |gamma| Box::new(MultilayerModularity { gamma, omega: 0.4 })),
    ]
}

fn score(graph: &Graph, variant: impl GeneralizedModularity, partition: &Partition) -> f64 {
    ModularityMatrix::new(graph, variant).unwrap().modularity(partition).unwrap()
}

/// The highest Q among some partitions.
fn highest<'a>(
    graph: &Graph,
    variant: Recipe,
    among: impl IntoIterator<Item = &'a Partition>,
) -> f64 {
    let matrix = ModularityMatrix::new(graph, variant).unwrap();
    among.into_iter().map(|it| matrix.modularity(it).unwrap()).fold(f64::MIN, f64::max)
}

fn agreement(first: &Partition, second: &Partition) -> f64 {
    first.adjusted_rand_index(second).unwrap()
}
