//! Graphs from files, matrices and lists of edges.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use thermodularity::Graph;
use thermodularity::io::Reader;

use crate::error::guarded;
use crate::network::{Edges, Network, doubts};
use crate::options::Options;
use crate::work::Watch;

pub fn reader(options: &Options) -> PyResult<Reader> {
    let mut reader = options.choice("kind")?.into_iter().fold(Reader::new(), Reader::kind);
    reader = options.choice("format")?.into_iter().fold(reader, Reader::format);
    reader = options.choice("decimal")?.into_iter().fold(reader, Reader::decimal);
    reader = options.choice("repeats")?.into_iter().fold(reader, Reader::repeats);
    reader = options.choice("coupling")?.into_iter().fold(reader, Reader::coupling);
    reader = options.choice("label_order")?.into_iter().fold(reader, Reader::label_order);
    reader = options.text("encoding")?.into_iter().fold(reader, Reader::encoding);
    reader = options.text("weight")?.into_iter().fold(reader, Reader::weight);
    reader = options.text("layer")?.into_iter().fold(reader, Reader::layer);
    reader = options.text("label_column")?.into_iter().fold(reader, Reader::label_column);
    reader = options.text("node_column")?.into_iter().fold(reader, Reader::node_column);
    reader = options.flag("header")?.into_iter().fold(reader, Reader::header);
    reader = options.number("min_weight")?.into_iter().fold(reader, Reader::min_weight);
    reader = options.get("separator", "one character")?.into_iter().fold(reader, Reader::separator);
    let relations = options.get::<Vec<String>>("relation", "a string or a list of them")?;
    reader = relations.into_iter().flatten().fold(reader, Reader::relation);
    if let Some([from, to]) = options.get::<[String; 2]>("columns", "two columns")? {
        reader = reader.columns(from, to);
    }
    let switches = [
        ("unweighted", Reader::unweighted as fn(_) -> _),
        ("drop_loops", Reader::drop_loops),
        ("two_mode", Reader::two_mode),
        ("no_comments", Reader::no_comments),
    ];
    for (name, switch) in switches {
        reader = if options.is_set(name)? { switch(reader) } else { reader };
    }
    Ok(reader)
}

#[pyfunction]
pub fn read_file(path: PathBuf, options: Options) -> PyResult<Network> {
    let reader = reader(&options)?;
    Watch::default().run(&options, move || reader.open(path).map(Network::from))
}

/// SciPy's indices have either width.
#[derive(FromPyObject)]
pub enum Indices<'py> {
    Narrow(PyReadonlyArray1<'py, i32>),
    Wide(PyReadonlyArray1<'py, i64>),
}

#[pyfunction]
pub fn read_matrix(
    offsets: PyReadonlyArray1<i64>,
    columns: Indices,
    values: Option<PyReadonlyArray1<f64>>,
    width: usize,
    names: Option<Vec<String>>,
    options: Options,
) -> PyResult<Network> {
    let (py, reader, offsets) = (options.py(), reader(&options)?, offsets.as_slice()?);
    let values = values.as_ref().map(|values| values.as_slice()).transpose()?;
    let network = match &columns {
        Indices::Narrow(columns) => {
            let columns = columns.as_slice()?;
            py.detach(|| guarded(|| reader.read_csr(offsets, columns, values, width, names)))
        }
        Indices::Wide(columns) => {
            let columns = columns.as_slice()?;
            py.detach(|| guarded(|| reader.read_csr(offsets, columns, values, width, names)))
        }
    };
    network.map(Network::from)
}

/// `tags` are the distinct layers or signs, and each edge's place among them, or −1.
#[pyfunction]
pub fn read_edges(
    names: Vec<String>,
    edges: Edges,
    directed: Option<bool>,
    tags: Option<(Vec<String>, PyReadonlyArray1<i64>)>,
    sides: Option<Vec<bool>>,
    attributes: BTreeMap<String, Vec<Option<String>>>,
    options: Options,
) -> PyResult<Network> {
    let (reader, edges) = (reader(&options)?, edges.iter()?);
    let (words, codes) = match &tags {
        Some((words, codes)) => (&words[..], codes.as_slice()?),
        None => Default::default(),
    };
    let read = || {
        let mut listing = reader.list(names)?;
        directed.into_iter().for_each(|is_directed| listing.directed(is_directed));
        sides.into_iter().try_for_each(|sides| listing.sides(sides))?;
        attributes.into_iter().for_each(|(name, values)| listing.attribute(&name, values));
        for (edge, (from, to, weight)) in edges.enumerate() {
            let tag = codes.get(edge).and_then(|&code| words.get(code as usize));
            listing.edge(from, to, weight, tag.map(String::as_str))?;
        }
        listing.finish().map(Network::from)
    };
    options.py().detach(|| guarded(read))
}

/// One graph of several, each with the names by which its nodes are matched.
#[pyfunction]
pub fn read_layers(
    layers: Vec<(String, PyRef<Network>, Vec<String>)>,
    options: Options,
) -> PyResult<Network> {
    let coupling = options.choice("coupling")?.unwrap_or_default();
    let layers: Vec<_> = layers.into_iter().map(|it| (it.0, it.1.0.graph.clone(), it.2)).collect();
    let join = || {
        let named =
            |(name, graph, nodes): (_, Graph, _)| Ok((name, graph.with_names::<String>(nodes)?));
        let layers: thermodularity::Result<Vec<(String, Graph)>> =
            layers.into_iter().map(named).collect();
        Graph::from_layers(layers?, coupling).map(Network::from)
    };
    options.py().detach(|| guarded(join))
}

/// The ends, the weights, the tags, whether the ends are two kinds of node, and any doubts.
#[pyfunction]
pub fn choose_columns<'py>(
    sample: &str,
    options: Options<'py>,
) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
    let reader = reader(&options)?;
    let choice = guarded(|| reader.choose_columns(sample))?;
    Ok((choice.ends, choice.weight, choice.tag, choice.two_mode, doubts(&choice.alternatives)))
}
