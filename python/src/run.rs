//! A finished run of the sampler or the analysis, with its samples.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use thermodularity::analysis::{Analysis, Table};
use thermodularity::report::{Figures, Report};
use thermodularity::{Ensemble, Error, Graph, Result, SavedRun, json};

use crate::network::Network;
use crate::output::{Fields, Pictures, fields, pictures};
use crate::values::convert;
use crate::work::Watch;

type Annotations = Option<Vec<Option<String>>>;

#[pyclass(frozen, module = "thermodularity._native")]
#[derive(Clone)]
pub struct Run(Kept);

#[derive(Clone)]
enum Kept {
    Ensemble(Arc<Ensemble>),
    Analysis(Arc<Analysis>),
}

impl From<Ensemble> for Run {
    fn from(ensemble: Ensemble) -> Self {
        Self(Kept::Ensemble(ensemble.into()))
    }
}

impl From<Analysis> for Run {
    fn from(analysis: Analysis) -> Self {
        Self(Kept::Analysis(analysis.into()))
    }
}

impl Run {
    fn open(saved: SavedRun) -> Result<Self> {
        Ok(match saved.is_analysis() {
            true => saved.into_analysis()?.into(),
            false => saved.into_ensemble().into(),
        })
    }

    fn saved(&self) -> SavedRun<'_> {
        self.analysis().map_or_else(|_| self.ensemble().into(), SavedRun::from)
    }

    fn ensemble(&self) -> &Ensemble {
        match &self.0 {
            Kept::Ensemble(ensemble) => ensemble,
            Kept::Analysis(analysis) => &analysis.ensemble,
        }
    }

    fn analysis(&self) -> Result<&Analysis> {
        let reason = "only the sampler was run".into();
        match &self.0 {
            Kept::Analysis(analysis) => Ok(analysis),
            Kept::Ensemble(_) => Err(Error::Undefined { what: "the analysis", reason }),
        }
    }

    fn graph(&self) -> &Graph {
        self.analysis().map_or(self.ensemble().graph(), |analysis| &analysis.graph)
    }

    fn report<'a>(&'a self, annotations: &'a Annotations) -> Result<Report<'a>> {
        let report = Report::new(self.analysis()?);
        Ok(annotations.as_deref().into_iter().fold(report, Report::annotations))
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let run = self.clone();
        apart(py, move || work(&run))
    }
}

#[pymethods]
impl Run {
    /// Restores a pickled run.
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        let bytes = bytes.to_vec();
        apart(py, move || Self::open(SavedRun::read(&bytes[..], "the pickled run")?))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        let mut bytes = Vec::new();
        Ok((self.with(py, move |run| Ok(run.saved().write(&mut bytes).map(|()| bytes)))??,))
    }

    fn save(&self, py: Python, path: PathBuf, name: Option<String>) -> PyResult<()> {
        self.with(py, |run| name.into_iter().fold(run.saved(), SavedRun::with_name).save(path))
    }

    fn is_analysis(&self) -> bool {
        self.analysis().is_ok()
    }

    fn network(&self) -> Network {
        self.graph().into()
    }

    fn fields(&self, py: Python) -> PyResult<Fields> {
        self.with(py, |run| match run.analysis() {
            Ok(analysis) => fields(run.graph(), json::analysis(analysis)),
            Err(_) => fields(run.graph(), json::ensemble(run.graph(), run.ensemble())),
        })
    }

    fn html(&self, py: Python, annotations: Annotations, name: Option<String>) -> PyResult<String> {
        self.with(py, move |run| {
            name.as_deref().into_iter().fold(run.report(&annotations)?, Report::name).html()
        })
    }

    fn figures(&self, py: Python, annotations: Annotations) -> PyResult<Pictures> {
        self.with(py, move |run| match run.report(&annotations) {
            Ok(report) => report.figures().map(pictures),
            Err(_) => Figures::of_ensemble(run.graph(), run.ensemble()).map(pictures),
        })
    }

    /// The tables as CSV, by the names of their files.
    fn tables(&self, py: Python) -> PyResult<Vec<(String, String)>> {
        let tables = self.with(py, |run| {
            let analysis = run.analysis()?;
            let write = |&table: &Table| {
                let mut file = Vec::new();
                analysis.write_csv(table, &mut file)?;
                Ok((table.file_name(), String::from_utf8_lossy(&file).into_owned()))
            };
            Ok(Table::ALL.iter().map(write).collect::<std::io::Result<_>>())
        });
        Ok(tables??)
    }

    fn at_temperature(&self, py: Python, temperature: f64) -> PyResult<Self> {
        self.with(py, move |run| {
            run.analysis()?.clone().at_temperature(temperature).map(Self::from)
        })
    }

    fn at<'py>(&self, py: Python<'py>, temperature: f64) -> PyResult<Bound<'py, PyAny>> {
        let row = self.with(py, move |run| {
            Ok(json::averages(run.ensemble().graph(), &run.ensemble().at(temperature)?))
        });
        convert(py, &row?)
    }

    fn frequencies<'py>(&self, py: Python<'py>, at: f64) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let nodes = self.graph().node_count();
        let matrix = self.with(py, move |run| match run.ensemble().graph().node_count() == nodes {
            true => run.ensemble().frequencies(at)?.to_dense(),
            false => {
                let reason = "the leaves were pruned".into();
                Err(Error::Undefined { what: "the frequency matrix", reason })
            }
        });
        matrix?.into_raw_vec_and_offset().0.into_pyarray(py).reshape([nodes, nodes])
    }
}

/// A saved run, and its network's name.
#[pyfunction]
pub fn load(py: Python, path: PathBuf) -> PyResult<(Run, Option<String>)> {
    apart(py, || {
        let saved = SavedRun::load(path)?;
        let name = saved.name().map(String::from);
        Ok((Run::open(saved)?, name))
    })
}

fn apart<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    Watch::default().run(&PyDict::new(py).extract()?, work)
}
