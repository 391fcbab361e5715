//! What a command returns: its JSON fields, and what its figures and files are made from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;
use thermodularity::analysis::{Analysis, Table};
use thermodularity::report::{Figures, Report};
use thermodularity::{Ensemble, Error, Graph, io, json};

use crate::error::{guarded, raise};
use crate::options::Options;
use crate::values::convert;
use crate::work::Watch;

type Annotations = Option<Vec<Option<String>>>;

#[derive(Clone)]
pub enum Kept {
    Nothing,
    Ensemble(Arc<(Graph, Ensemble)>),
    Analysis(Arc<Analysis>),
}

#[pyclass(frozen, module = "thermodularity._native")]
pub struct Outcome {
    /// Each field as JSON, which Python parses if it is asked for.
    #[pyo3(get)]
    fields: BTreeMap<String, String>,
    kept: Kept,
}

impl Outcome {
    pub fn new(graph: &Graph, own: impl Serialize, kept: Kept) -> thermodularity::Result<Self> {
        let split = |text: String| {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&text)?;
            Ok(fields.into_iter().map(|(name, field)| (name, field.get().into())).collect())
        };
        let fields = serde_json::to_string(&json::joined(own, json::graph(graph))).and_then(split);
        let undefined = |error: serde_json::Error| Error::Undefined {
            what: "the result",
            reason: error.to_string(),
        };
        Ok(Self { fields: fields.map_err(undefined)?, kept })
    }

    fn with_analysis<T: Send + 'static>(
        &self,
        options: &Options,
        work: impl FnOnce(&Analysis) -> thermodularity::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Kept::Analysis(analysis) = self.kept.clone() else {
            return Err(PyTypeError::new_err("this is not an analysis"));
        };
        Watch::default().run(options, move || work(&analysis))
    }

    fn with_ensemble<T: Send + 'static>(
        &self,
        options: &Options,
        work: impl FnOnce(&Graph, &Ensemble) -> thermodularity::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        match self.kept.clone() {
            Kept::Ensemble(run) => Watch::default().run(options, move || work(&run.0, &run.1)),
            _ => self.with_analysis(options, |it| work(it.sampled_graph(), &it.ensemble)),
        }
    }

    fn with_report<T: Send + 'static>(
        &self,
        options: &Options,
        work: impl FnOnce(Report) -> thermodularity::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (name, annotations): (_, Annotations) =
            (options.text("name")?, options.get("annotations", "labels")?);
        self.with_analysis(options, move |analysis| {
            let report = name.as_deref().into_iter().fold(Report::new(analysis), Report::name);
            work(annotations.as_deref().into_iter().fold(report, Report::annotations))
        })
    }
}

#[pymethods]
impl Outcome {
    fn html(&self, options: Options) -> PyResult<String> {
        self.with_report(&options, |report| report.html())
    }

    fn figures(&self, options: Options) -> PyResult<Vec<(String, String)>> {
        let figures = match self.kept.clone() {
            Kept::Ensemble(_) => self.with_ensemble(&options, Figures::of_ensemble),
            _ => self.with_report(&options, |report| report.figures()),
        };
        Ok(figures?.iter().map(|(name, svg)| (name.into(), svg.to_string())).collect())
    }

    /// The tables as CSV, by the names of their files.
    fn tables(&self, options: Options) -> PyResult<Vec<(String, String)>> {
        let tables = self.with_analysis(&options, |analysis| {
            let write = |&table: &Table| {
                let mut file = Vec::new();
                analysis.write_csv(table, &mut file)?;
                Ok((table.file_name(), String::from_utf8_lossy(&file).into_owned()))
            };
            Ok(Table::ALL.iter().map(write).collect::<std::io::Result<_>>())
        });
        Ok(tables??)
    }

    fn at<'py>(&self, temperature: f64, options: Options<'py>) -> PyResult<Bound<'py, PyAny>> {
        let row = self.with_ensemble(&options, move |graph, ensemble| {
            Ok(json::averages(graph, &ensemble.at(temperature)?))
        });
        convert(options.py(), &row?)
    }

    fn frequencies<'py>(
        &self,
        temperature: f64,
        options: Options<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if matches!(&self.kept, Kept::Analysis(analysis) if analysis.pruned.is_some()) {
            return Err(PyValueError::new_err("there are no frequencies with `prune_leaves`"));
        }
        let (nodes, entries) = self.with_ensemble(&options, move |_, ensemble| {
            let matrix = ensemble.frequencies(temperature)?.to_dense()?;
            Ok((matrix.nrows(), matrix.into_raw_vec_and_offset().0))
        })?;
        Ok(entries.into_pyarray(options.py()).reshape([nodes, nodes])?.into_any())
    }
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
