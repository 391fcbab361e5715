//! Random networks of each kind, with their matrices written out from the definitions.

use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use thermodularity::*;

pub const KINDS: [fn(usize, u64) -> Case; 5] =
    [directed, bipartite, signed, multilayer, rank_three];

pub struct Case {
    pub graph: Graph,
    pub variant: Box<dyn GeneralizedModularity>,
    pub adjacency: Array2<f64>,
    pub null: Array2<f64>,
    pub norm: f64,
}

impl Case {
    pub fn matrix(&self) -> ModularityMatrix {
        ModularityMatrix::new(&self.graph, &self.variant).unwrap()
    }

    pub fn dense(&self) -> Array2<f64> {
        &self.adjacency - &self.null
    }

    pub fn modularity(&self, partition: &Partition) -> f64 {
        let (labels, dense) = (partition.labels(), self.dense());
        let inside = dense.indexed_iter().filter(|((i, j), _)| labels[*i] == labels[*j]);
        inside.map(|(_, entry)| entry).sum::<f64>() / self.norm
    }
}

const GAMMA: f64 = 1.3;

/// Weights on some of the `allowed` pairs, always including that of the first and the last node.
fn weights(nodes: usize, seed: u64, allowed: impl Fn(usize, usize) -> bool) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let density = random.random_range(1.0..4.0_f64) / nodes.max(5) as f64;
    Array2::from_shape_fn((nodes, nodes), |(i, j)| {
        let is_edge = (i, j) == (0, nodes - 1) || random.random_bool(density);
        if is_edge && allowed(i, j) { random.random_range(0.1..3.0) } else { 0.0 }
    })
}

fn listed(weights: &Array2<f64>) -> impl Iterator<Item = (usize, usize, f64)> {
    weights.indexed_iter().filter(|entry| *entry.1 != 0.0).map(|((i, j), &weight)| (i, j, weight))
}

fn outer(u: &Array1<f64>, v: &Array1<f64>) -> Array2<f64> {
    Array2::from_shape_fn((u.len(), v.len()), |(i, j)| (u[i] * v[j] + v[i] * u[j]) / 2.0)
}

fn configuration(arcs: &Array2<f64>) -> Array2<f64> {
    let expected = outer(&arcs.sum_axis(Axis(1)), &arcs.sum_axis(Axis(0)));
    if arcs.sum() > 0.0 { GAMMA * expected / arcs.sum() } else { expected }
}

fn of_arcs(graph: Graph, variant: Box<dyn GeneralizedModularity>, arcs: &Array2<f64>) -> Case {
    let adjacency = (arcs + &arcs.t()) / 2.0;
    Case { graph, variant, adjacency, null: configuration(arcs), norm: arcs.sum() }
}

fn directed(nodes: usize, seed: u64) -> Case {
    let arcs = weights(nodes, seed, |_, _| true);
    let graph = Graph::from_arcs(listed(&arcs)).unwrap();
    of_arcs(graph, Box::new(DirectedModularity { gamma: GAMMA }), &arcs)
}

fn bipartite(nodes: usize, seed: u64) -> Case {
    let first = 1 + seed as usize % (nodes - 1);
    let arcs = weights(nodes, seed, |i, j| i < first && j >= first);
    let graph = Graph::from_weighted_edges(listed(&arcs)).unwrap();
    let graph = graph.with_sides((0..nodes).map(|node| node >= first)).unwrap();
    of_arcs(graph, Box::new(BipartiteModularity { gamma: GAMMA }), &arcs)
}

fn signed(nodes: usize, seed: u64) -> Case {
    let mut edges = weights(nodes, seed, |i, j| i <= j);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let hostility = random.random_range(0.0..1.0);
    edges.mapv_inplace(|weight| if random.random_bool(hostility) { -weight } else { weight });
    let adjacency = &edges + &edges.t();
    let [friends, foes] = [1.0, -1.0].map(|sign| adjacency.mapv(|it| (sign * it).max(0.0)));
    Case {
        graph: Graph::from_signed_edges(listed(&edges)).unwrap(),
        variant: Box::new(SignedModularity { gamma: GAMMA }),
        null: configuration(&friends) - configuration(&foes),
        norm: friends.sum() + foes.sum(),
        adjacency,
    }
}

/// Three layers, of which later ones may lack the last node.
fn multilayer(nodes: usize, seed: u64) -> Case {
    let layer = |copy: usize| if copy == nodes - 1 { 0 } else { copy % 3 };
    let node = |copy: usize| if copy == nodes - 1 { nodes } else { copy / 3 };
    let (omega, is_ordered) = (0.4, seed.is_multiple_of(2));
    let edges = weights(nodes, seed, |i, j| i <= j && layer(i) == layer(j));
    let within = &edges + &edges.t();
    let couplings = Array2::from_shape_fn((nodes, nodes), |(i, j)| {
        let is_near = !is_ordered || layer(i).abs_diff(layer(j)) == 1;
        if i != j && node(i) == node(j) && is_near { omega } else { 0.0 }
    });
    let own = |at| {
        Array2::from_shape_fn(within.dim(), |ends| within[ends] * f64::from(layer(ends.0) == at))
    };
    let places = (0..nodes).map(|copy| (node(copy).to_string(), layer(copy)));
    let coupling = if is_ordered { Coupling::Ordered } else { Coupling::Unordered };
    let graph = Graph::from_weighted_edges(listed(&edges)).unwrap();
    Case {
        graph: graph.with_layers(["x", "y", "z"], places, coupling).unwrap(),
        variant: Box::new(MultilayerModularity { gamma: GAMMA, omega }),
        null: configuration(&own(0)) + configuration(&own(1)) + configuration(&own(2)),
        norm: within.sum() + couplings.sum(),
        adjacency: within + couplings,
    }
}

struct RankThree([Array1<f64>; 3]);

impl GeneralizedModularity for RankThree {
    fn ingredients(&self, _: &Graph) -> Result<Ingredients> {
        let [u, v, w] = self.0.clone();
        Ok(Ingredients::new(0.3, u).term(Term::between(-0.4, v, w)))
    }
}

fn rank_three(nodes: usize, seed: u64) -> Case {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let vector = |low: f64| Array1::from_shape_fn(nodes, |_| random.random_range(low..1.5));
    let vectors = [0.1, -1.0, -0.5].map(vector);
    let edges = weights(nodes, seed, |i, j| i <= j);
    let [u, v, w] = &vectors;
    Case {
        graph: Graph::from_weighted_edges(listed(&edges)).unwrap(),
        null: 0.3 * outer(u, u) - 0.4 * outer(v, w),
        variant: Box::new(RankThree(vectors)),
        adjacency: &edges + &edges.t(),
        norm: 2.0 * edges.sum(),
    }
}
