//! The five variants that Fasino & Tudisco list. Below, d is the vector of degrees, and vol its sum.

use ndarray::Array1;

use super::recipe::{GeneralizedModularity, Ingredients};
use crate::error::{Error, Result, check_positive};
use crate::graph::Graph;

/// Newman–Girvan modularity: M = A − ddᵀ/vol, with norm vol. Q equals igraph's and NetworkX's
/// on an undirected graph.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NgModularity;

impl GeneralizedModularity for NgModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        RbModularity { gamma: 1.0 }.ingredients(graph)
    }
}

/// Normalized modularity: M = D^(−½)·(A − ddᵀ/vol)·D^(−½), with norm n.
///
/// Isolated nodes have a zero row. On regular graphs, Q equals Newman–Girvan's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NormalizedModularity;

impl GeneralizedModularity for NormalizedModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let roots = graph.degrees().sqrt();
        let scaled = graph.edges().map(|(i, j, weight)| (i, j, weight / (roots[i] * roots[j])));
        let adjacency = graph.with_signed_edges(scaled)?;
        let nodes = graph.node_count() as f64;
        Ok(Ingredients::new(1.0 / graph.volume(), roots).adjacency(adjacency).norm(nodes))
    }
}

/// Reichardt–Bornholdt modularity: M = A − γddᵀ/vol, with norm vol.
///
/// Q equals igraph's and NetworkX's modularity at resolution γ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RbModularity {
    /// The resolution γ > 0. Higher values give smaller communities, and 1 gives Newman–Girvan.
    pub gamma: f64,
}

impl GeneralizedModularity for RbModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let gamma = check_positive("γ", self.gamma)?;
        Ok(Ingredients::new(gamma / graph.volume(), graph.degrees().to_owned()))
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Ronhovde–Nussinov modularity, or the constant Potts model: M = A − γ11ᵀ, with norm vol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RnModularity {
    /// The weight per pair of nodes, γ > 0, that a community has to exceed.
    pub gamma: f64,
}

impl GeneralizedModularity for RnModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        Ok(Ingredients::new(check_positive("γ", self.gamma)?, Array1::ones(graph.node_count())))
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }
}

/// Arenas–Fernández–Gómez modularity: Newman–Girvan's for the matrix A + γI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfgModularity {
    /// The weight γ added to each degree. Higher values give smaller communities. It may be
    /// negative, as long as no degree becomes negative and some stay positive.
    pub gamma: f64,
}

impl GeneralizedModularity for AfgModularity {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let v = &graph.degrees() + self.gamma;
        let volume = v.sum();
        if !(volume.is_finite() && volume > 0.0 && v.iter().all(|&entry| entry >= 0.0)) {
            let bound = 0.0 - graph.degrees().fold(f64::INFINITY, |least, &d| least.min(d));
            let relation = if volume == 0.0 { "above" } else { "at least" };
            let requirement = format!("finite and {relation} {bound}, minus the smallest degree");
            return Err(Error::parameter("γ", self.gamma, requirement));
        }
        let diagonal = Array1::from_elem(graph.node_count(), self.gamma);
        Ok(Ingredients::new(1.0 / volume, v).diagonal(diagonal).norm(volume))
    }

    fn gamma(&self) -> f64 {
        self.gamma
    }

    fn with_gamma(&self, gamma: f64) -> Option<Box<dyn GeneralizedModularity>> {
        Some(Box::new(Self { gamma }))
    }
}
