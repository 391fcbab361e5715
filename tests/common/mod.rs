//! Graphs, variants and brute force that several test files share.
#![allow(dead_code)]

pub mod networks;

use ndarray::Array1;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use thermodularity::*;

/// Parses edges such as `"ab bc:4"`. Node `a` is 0, `b` is 1, and so on.
pub fn graph(edges: &str) -> Graph {
    Graph::from_weighted_edges(edges.split_whitespace().map(|edge| {
        let end = |at: usize| usize::from(edge.as_bytes()[at] - b'a');
        (end(0), end(1), edge.get(3..).map_or(1.0, |weight| weight.parse().unwrap()))
    }))
    .unwrap()
}

/// Parses a partition such as `"abcd/efg"`.
pub fn partition(groups: &str) -> Partition {
    let nodes = ('a'..).take(groups.chars().filter(|&c| c != '/').count());
    Partition::from_labels(nodes.map(|node| groups.split('/').position(|g| g.contains(node))))
}

/// A clique of four and a triangle, joined by an edge.
pub const KITE: &str = "ab ac ad bc bd cd de ef eg fg";
pub const TWO_TRIANGLES: &str = "ab ac bc cd de df ef";

/// A variant whose v and W are attributes of the nodes, unrelated to the edges.
pub struct Attributed;

impl GeneralizedModularity for Attributed {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let attribute = |value: fn(usize) -> f64| -> Array1<f64> {
            (0..graph.node_count()).map(|node| value(graph.original_index(node))).collect()
        };
        let v = attribute(|node| 0.5 + (node * 7 % 5) as f64 / 3.0);
        let w = attribute(|node| (node % 3) as f64 - 1.0);
        Ok(Ingredients::new(0.9 * graph.volume() / v.sum().powi(2), v).diagonal(w))
    }
}

/// The five built-in variants and a custom one.
pub fn variants() -> Vec<(&'static str, Box<dyn GeneralizedModularity>)> {
    vec![
        ("ng", Box::new(NgModularity)),
        ("normalized", Box::new(NormalizedModularity)),
        ("rb", Box::new(RbModularity { gamma: 1.4 })),
        ("rn", Box::new(RnModularity { gamma: 0.45 })),
        ("afg", Box::new(AfgModularity { gamma: 0.7 })),
        ("custom", Box::new(Attributed)),
    ]
}

/// A weighted graph with at least one edge, and often loops, isolated nodes and several components.
pub fn random_graph(nodes: usize, seed: u64) -> Graph {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let density = random.random_range(0.2..0.7);
    let mut edges = vec![(0, 1, 1.0)];
    for (i, j) in (0..nodes).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        if random.random_bool(if i == j { 0.15 } else { density }) {
            edges.push((i, j, random.random_range(0.1..3.0)));
        }
    }
    Graph::from_weighted_edges(edges).unwrap().with_node_count(nodes).unwrap()
}

/// Every partition of `nodes` nodes.
pub fn all_partitions(nodes: usize) -> Vec<Partition> {
    let mut labellings = vec![vec![0]];
    for _ in 1..nodes {
        let extend = |labels: Vec<usize>| {
            let next = labels.iter().max().unwrap() + 1;
            (0..=next).map(move |label| [&labels[..], &[label]].concat())
        };
        labellings = labellings.into_iter().flat_map(extend).collect();
    }
    labellings.into_iter().map(Partition::from_labels).collect()
}
