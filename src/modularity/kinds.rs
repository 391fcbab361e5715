//! The variants for graphs with directions, sides, signs or layers.

use ndarray::{Array1, Axis};

use super::recipe::{GeneralizedModularity, Ingredients};
use super::term::Term;
use crate::error::{Error, Result, check_positive};
use crate::graph::Graph;

/// Leicht and Newman's modularity of a [directed graph](Graph::from_arcs). It expects arcs in
/// proportion to the out-degree of their source and the in-degree of their target.
///
/// Q equals igraph's and NetworkX's on a directed graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DirectedModularity {
    /// The resolution γ > 0. Higher values give smaller communities, and 1 is usual.
    pub gamma: f64,
}

impl GeneralizedModularity for DirectedModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        if !graph.is_directed() {
            return Err(lacking("directed modularity", "directions"));
        }
        of_arcs(graph, self.gamma, graph.out_degrees(), graph.in_degrees())
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Barber's modularity of a [graph with two sides](Graph::with_sides). It expects edges only
/// between the sides, and its communities hold nodes of both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BipartiteModularity {
    /// The resolution γ > 0. Higher values give smaller communities, and 1 is usual.
    pub gamma: f64,
}

impl GeneralizedModularity for BipartiteModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let sides = graph.sides().ok_or_else(|| lacking("bipartite modularity", "sides"))?;
        let reason = "joins two nodes of one side, which bipartite modularity does not allow";
        graph.refuse_edges(|i, j, _| sides[i] == sides[j], reason)?;
        let second = Array1::from_iter(sides.iter().map(|&side| f64::from(side))) * graph.degrees();
        of_arcs(graph, self.gamma, &graph.degrees() - &second, second)
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Gómez, Jensen and Arenas's modularity of a [signed graph](Graph::from_signed_edges). It rewards
/// positive edges inside communities and negative ones between them, each beyond chance.
///
/// Without negative edges, it is Reichardt–Bornholdt's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SignedModularity {
    /// The resolution γ > 0, which multiplies what is expected of both signs. 1 is usual.
    pub gamma: f64,
}

impl GeneralizedModularity for SignedModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let gamma = check_positive("γ", self.gamma)?;
        let (positive, negative) = (graph.positive_degrees(), graph.negative_degrees());
        let friends = Term::new(gamma / positive.sum(), positive);
        let foes = Term::new(-gamma / negative.sum(), negative);
        Ok(Ingredients::from_terms([friends, foes]).signed())
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Mucha and others' modularity of a [graph with layers](Graph::from_layers). Each layer has its own
/// null model, and the copies of a node gain ω for each [coupling](crate::Coupling) that they keep
/// inside a community.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MultilayerModularity {
    /// The resolution γ > 0. Higher values give smaller communities, and 1 is usual.
    pub gamma: f64,
    /// The weight ω ≥ 0 of a coupling, in the unit of the edges. At 0 the layers are independent,
    /// and at high values all copies of a node stay together.
    pub omega: f64,
}

impl GeneralizedModularity for MultilayerModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let (gamma, omega) = (check_positive("γ", self.gamma)?, self.omega);
        if !(omega.is_finite() && omega >= 0.0) {
            return Err(Error::parameter("ω", omega, "finite and not negative"));
        }
        let layers = graph.layers().ok_or_else(|| lacking("multilayer modularity", "layers"))?;
        let layer: Vec<usize> = layers.places().map(|(_, layer)| layer).collect();
        let reason = "joins two layers, but multilayer modularity couples them by ω alone";
        graph.refuse_edges(|i, j, _| layer[i] != layer[j], reason)?;

        let couplings = layers.coupled_pairs()?.into_iter().map(|(i, j)| (i, j, omega));
        let adjacency = graph.with_signed_edges(graph.edges().chain(couplings))?;
        let terms = layers.copies().into_iter().map(|copies| {
            let degrees = graph.degrees().select(Axis(0), &copies);
            Term::new(gamma / degrees.sum(), degrees).on(copies)
        });
        Ok(Ingredients::from_terms(terms).norm(adjacency.volume()).adjacency(adjacency))
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Each edge as arcs B, of total weight m: M = (B + Bᵀ)/2 − γ(uvᵀ + vuᵀ)/2m, with norm m.
fn of_arcs(graph: &Graph, gamma: f64, u: Array1<f64>, v: Array1<f64>) -> Result<Ingredients> {
    let (gamma, total) = (check_positive("γ", gamma)?, graph.total_weight());
    let halves = graph.with_signed_edges(graph.edges().map(|(i, j, it)| (i, j, it / 2.0)))?;
    Ok(Ingredients::from_terms([Term::between(gamma / total, u, v)]).adjacency(halves).norm(total))
}

fn lacking(what: &'static str, needed: &str) -> Error {
    Error::Undefined { what, reason: format!("the graph has no {needed}") }
}
