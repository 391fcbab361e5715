//! A graph with whatever else its source told.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use thermodularity::{Graph, io};

use crate::error::{guarded, raise, spell};
use crate::options::{Options, choose};
use crate::read::reader;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// The names of the layers, each copy's node and layer, and the coupling.
type Layers = (Vec<String>, Vec<(String, usize)>, String);

/// Sources, targets and weights.
#[derive(FromPyObject)]
pub struct Edges<'py>(
    PyReadonlyArray1<'py, i64>,
    PyReadonlyArray1<'py, i64>,
    PyReadonlyArray1<'py, f64>,
);

impl Edges<'_> {
    /// A negative node becomes one that no graph has.
    pub fn iter(&self) -> PyResult<impl Iterator<Item = (usize, usize, f64)> + Send> {
        let (from, to, weights) = (self.0.as_slice()?, self.1.as_slice()?, self.2.as_slice()?);
        if from.len() != to.len() || from.len() != weights.len() {
            return Err(PyValueError::new_err("the sources, targets and weights differ in length"));
        }
        Ok((from.iter().zip(to).zip(weights)).map(|((&i, &j), &it)| (i as usize, j as usize, it)))
    }
}

#[pyclass(frozen, module = "thermodularity._native")]
pub struct Network(pub Arc<io::Network>);

impl<N: Into<io::Network>> From<N> for Network {
    fn from(network: N) -> Self {
        Self(Arc::new(network.into()))
    }
}

#[pymethods]
impl Network {
    /// Restores a pickled graph.
    #[new]
    fn new(
        names: Vec<String>,
        edges: Edges,
        is_directed: bool,
        sides: Option<Vec<bool>>,
        layers: Option<Layers>,
    ) -> PyResult<Self> {
        let edges = edges.iter()?;
        let coupling = layers.as_ref().map(|it| choose("coupling", &it.2)).transpose()?;
        guarded(|| {
            let nodes = Graph::from_edges([])?.with_node_count(names.len())?.with_names(names)?;
            let graph =
                if is_directed { nodes.with_arcs(edges) } else { nodes.with_signed_edges(edges) };
            let graph = sides.into_iter().try_fold(graph?, Graph::with_sides)?;
            match layers.zip(coupling) {
                Some(((names, places, _), coupling)) => graph.with_layers(names, places, coupling),
                None => Ok(graph),
            }
        })
        .map(Self::from)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py> + use<'py> {
        (self.names(), self.edges(py), self.is_directed(), self.sides(), self.layers())
    }

    /// The numbers of nodes and edges, and the total weight.
    fn size(&self) -> (usize, usize, f64) {
        let graph = &self.0.graph;
        (graph.node_count(), graph.edge_count(), graph.total_weight())
    }

    fn node_count(&self) -> usize {
        self.0.graph.node_count()
    }

    fn names(&self) -> Vec<String> {
        self.0.graph.names().map(Into::into).collect()
    }

    fn original_indices<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        let graph = &self.0.graph;
        PyArray1::from_iter(py, (0..graph.node_count()).map(|it| graph.original_index(it) as i64))
    }

    fn is_directed(&self) -> bool {
        self.0.graph.is_directed()
    }

    fn sides(&self) -> Option<Vec<bool>> {
        self.0.graph.sides().map(Into::into)
    }

    fn layers(&self) -> Option<Layers> {
        let layers = self.0.graph.layers()?;
        let names = layers.layer_names().iter().map(ToString::to_string).collect();
        let places =
            layers.places().map(|(it, layer)| (layers.node_names()[it].to_string(), layer));
        Some((names, places.collect(), format!("{:?}", layers.coupling()).to_lowercase()))
    }

    fn degrees<'py>(&self, py: Python<'py>, which: &str) -> Array<'py, f64> {
        let graph = &self.0.graph;
        let degrees = match which {
            "in" => graph.in_degrees(),
            "out" => graph.out_degrees(),
            "positive" => graph.positive_degrees(),
            "negative" => graph.negative_degrees(),
            _ => graph.degrees().to_owned(),
        };
        PyArray1::from_iter(py, degrees)
    }

    fn edges<'py>(&self, py: Python<'py>) -> (Array<'py, i64>, Array<'py, i64>, Array<'py, f64>) {
        let (graph, whole) = (&self.0.graph, |(i, j, weight)| (i as i64, j as i64, weight));
        let (from, to, weights): (Vec<_>, Vec<_>, Vec<_>) = match graph.is_directed() {
            true => graph.arcs().map(whole).collect(),
            false => graph.edges().map(whole).collect(),
        };
        (from.into_pyarray(py), to.into_pyarray(py), weights.into_pyarray(py))
    }

    fn notes(&self) -> Vec<String> {
        self.0.summary.word(spell)
    }

    fn doubts(&self) -> Vec<(String, String)> {
        doubts(&self.0.summary.alternatives)
    }

    fn with_sides(&self, sides: Vec<bool>) -> PyResult<Self> {
        let mut network = io::Network::clone(&self.0);
        network.graph = network.graph.with_sides(sides).map_err(raise)?;
        Ok(network.into())
    }

    fn attribute(&self, name: &str) -> Option<Vec<Option<String>>> {
        Some(self.0.attribute(name).ok()?.values)
    }

    fn attribute_names(&self) -> Vec<&str> {
        self.0.attribute_names().collect()
    }

    fn read_labels(&self, path: PathBuf, options: Options) -> PyResult<Vec<Option<String>>> {
        let reader = reader(&options)?;
        Ok(options.py().detach(|| guarded(|| reader.open_labels(path, &self.0)))?.values)
    }
}

/// Each choice that an option would change: the option, and the sentence.
pub fn doubts(alternatives: &[io::Remedy]) -> Vec<(String, String)> {
    alternatives.iter().map(|it| (it.settings[0].option.clone(), it.word(spell))).collect()
}
