//! Results on their way to Python or into a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;
use thermodularity::report::Figures;
use thermodularity::{Error, Graph, io, json};

use crate::error::{guarded, raise};

/// Each field of a result as JSON, which Python parses if it is asked for.
pub type Fields = BTreeMap<String, String>;

/// Each figure's name and SVG.
pub type Pictures = Vec<(String, String)>;

pub fn fields(graph: &Graph, own: impl Serialize) -> thermodularity::Result<Fields> {
    let split = |text: String| {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&text)?;
        Ok(fields.into_iter().map(|(name, field)| (name, field.get().into())).collect())
    };
    let fields = serde_json::to_string(&json::joined(own, json::graph(graph))).and_then(split);
    fields.map_err(|error| Error::Undefined { what: "the result", reason: error.to_string() })
}

pub fn pictures(figures: Figures) -> Pictures {
    figures.iter().map(|(name, svg)| (name.into(), svg.to_string())).collect()
}

/// The figures of the scan with this JSON.
#[pyfunction]
pub fn scan_figures(py: Python, json: &str) -> PyResult<Pictures> {
    let profile = serde_json::from_str(json).map_err(|it| PyValueError::new_err(it.to_string()))?;
    py.detach(|| guarded(|| Figures::of_scan(&profile).map(pictures)))
}

#[pyfunction]
pub fn check_writable(path: PathBuf) -> PyResult<()> {
    io::check_writable(path).map_err(raise)
}

/// Writes a file so that it is either whole or untouched.
#[pyfunction]
pub fn write_text(py: Python, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| guarded(|| io::write_atomically(path, |file| file.write_all(text.as_bytes()))))
}
