//! Networks whose groups are known by construction.

use std::f64::consts::TAU;

use ndarray::{Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use thermodularity::*;

pub fn equal_groups(count: usize, size: usize) -> Partition {
    Partition::from_labels((0..count * size).map(|node| node / size))
}

pub fn normal(random: &mut Random) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
}

/// Joins each point to its 15 nearest, in unit Gaussian clouds that stand `apart` along a line.
pub fn clouds(count: usize, size: usize, dimensions: usize, apart: f64, seed: u64) -> Graph {
    let (random, nodes) = (&mut Random::seed_from_u64(seed), count * size);
    let centre = |node: usize, axis| if axis == 0 { (node / size) as f64 * apart } else { 0.0 };
    let points = Array2::from_shape_fn((nodes, dimensions), |(i, k)| centre(i, k) + normal(random));
    let mut pairs = Vec::new();
    for i in 0..nodes {
        let distances = (&points - &points.row(i)).powi(2).sum_axis(Axis(1));
        let mut order: Vec<usize> = (0..nodes).collect();
        order.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        pairs.extend(order[1..=15].iter().map(|&j| (i.min(j), i.max(j))));
    }
    pairs.sort_unstable();
    pairs.dedup();
    Graph::from_edges(pairs).unwrap()
}

pub fn ring_of_cliques(count: usize, size: usize) -> Graph {
    let cliques = generate::cliques(&vec![size; count]).unwrap().graph;
    let ties = (0..count).map(|it| (it * size, ((it + 1) * size + 1) % (count * size), 1.0));
    Graph::from_weighted_edges(cliques.edges().chain(ties)).unwrap()
}

/// Links each pair of nodes with the chance that it is given.
pub fn drawn(nodes: usize, seed: u64, chance: impl Fn(usize, usize) -> f64) -> Graph {
    let mut random = Random::seed_from_u64(seed);
    let pairs = (0..nodes).flat_map(|i| (0..i).map(move |j| (i, j)));
    let edges = pairs.filter(|&(i, j)| random.random_bool(chance(i, j)));
    Graph::from_edges(edges).unwrap().with_node_count(nodes).unwrap()
}

/// Groups within groups, of `sizes` that end with the whole. A node has `degrees[k]` links to nodes
/// that first share a group with it at level k.
pub fn nested(sizes: &[usize], degrees: &[f64], seed: u64) -> Graph {
    drawn(sizes[sizes.len() - 1], seed, |i, j| {
        let level = sizes.iter().position(|size| i / size == j / size).unwrap();
        degrees[level] / (sizes[level] - if level == 0 { 1 } else { sizes[level - 1] }) as f64
    })
}
