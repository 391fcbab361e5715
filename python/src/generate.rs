//! Model networks.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use thermodularity::generate as model;

use crate::commands::seed;
use crate::network::Network;
use crate::options::Options;
use crate::work::Watch;

#[pyfunction]
pub fn generate(kind: String, options: Options) -> PyResult<Network> {
    let count = |name| options.count(name).map(Option::unwrap_or_default);
    let (groups, size, nodes) = (count("groups")?, count("size")?, count("nodes")?);
    let (edges, side) = (count("edges")?, count("side")?);
    let depth = options.get("generations", "a small whole number")?.unwrap_or_default();
    let sizes: Vec<usize> = options.get("sizes", "a list of whole numbers")?.unwrap_or_default();
    let (p_in, seed) = (options.number("p_in")?.unwrap_or(f64::NAN), seed(&options)?);
    let graph = Watch::default().run(&options, move || {
        Ok(Some(match &*kind {
            "karate" => model::karate_club(),
            "planted" => model::planted(groups, size, edges, p_in, seed)?.graph,
            "scale_free" => model::scale_free(depth, groups, p_in, seed)?.graph,
            "lattice" => model::lattice(side)?,
            "torus" => model::torus(side)?,
            "grid" => model::grid(side, side)?,
            "apollonian" => model::apollonian(depth)?,
            "random" => model::erdos_renyi(nodes, edges, seed)?,
            "cliques" => model::cliques(&sizes)?.graph,
            "ring" => model::ring(nodes)?,
            "path" => model::path(nodes)?,
            _ => return Ok(None),
        }))
    })?;
    graph.map(Network::from).ok_or_else(|| PyValueError::new_err("there is no such model"))
}

#[pyfunction]
pub fn rewire(network: &Network, options: Options) -> PyResult<Network> {
    let (graph, seed) = (network.0.graph.clone(), seed(&options)?);
    Watch::default().run(&options, move || model::rewire(&graph, seed).map(Network::from))
}
