//! Each command: its options in, and its result out.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use thermodularity::io::{self, Export, OutputFormat};
use thermodularity::optimize::{Effort, Scan};
use thermodularity::{
    Analyzer, Bisection, BorderTest, Checkpoint, GeneralizedModularity, Graph, ModularityMatrix,
    Optimizer, Partition, Sampler, ScoredPartition, Ssgb, json,
};

use crate::error::raise;
use crate::network::Network;
use crate::options::Options;
use crate::output::{Fields, fields};
use crate::run::Run;
use crate::variant::variant;
use crate::work::Watch;

/// What every command starts from.
struct Setup {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity>,
    seed: u64,
    watch: Watch,
    output: Output,
}

/// The graph, and the file that a partition of it goes to, if any.
struct Output(Arc<io::Network>, Option<PathBuf>);

impl Setup {
    fn new(network: &Network, options: &Options) -> PyResult<Self> {
        let (watch, path) = (Watch::default(), options.get::<PathBuf>("output", "a path")?);
        if let Some(path) = &path {
            OutputFormat::of(path).and_then(|_| io::check_writable(path)).map_err(raise)?;
        }
        let (variant, seed) = (variant(options, &watch)?, seed(options)?);
        let output = Output(Arc::clone(&network.0), path);
        Ok(Self { graph: network.0.graph.clone(), variant, seed, watch, output })
    }
}

impl Output {
    fn finish(
        &self,
        watch: &Watch,
        partition: &Partition,
        figures: &[(&str, Vec<f64>)],
    ) -> thermodularity::Result<&Graph> {
        if let Some(path) = self.1.as_ref().filter(|_| !watch.is_cancelled()) {
            let export = Export::new(&self.0, partition)?;
            figures.iter().try_fold(export, |export, it| export.figure(it.0, &it.1))?.save(path)?;
        }
        Ok(&self.0.graph)
    }
}

pub fn seed(options: &Options) -> PyResult<u64> {
    Ok(options.get("seed", "a whole number from 0 to 2**64 - 1")?.unwrap_or_default())
}

fn labels(options: &Options, name: &str) -> PyResult<Option<Vec<String>>> {
    options.get(name, "a label for each node")
}

fn effort(options: &Options) -> PyResult<Effort> {
    options.allow_one(&["quick", "seconds", "rounds"])?;
    let usual = if options.is_set("quick")? { Effort::Quick } else { Effort::Standard };
    let chosen =
        options.seconds()?.map(Effort::Time).or(options.count("rounds")?.map(Effort::Rounds));
    Ok(chosen.unwrap_or(usual))
}

fn sampled<'a>(mut sampler: Sampler<'a>, options: &Options) -> PyResult<Sampler<'a>> {
    options.allow_one(&["sweeps", "seconds", "effort"])?;
    let every = options.number("checkpoint_every")?.map(Duration::try_from_secs_f64).transpose();
    let every =
        every.map_err(|_| PyValueError::new_err("`checkpoint_every` must not be negative"))?;
    match options.get::<PathBuf>("checkpoint", "a path")?.map(Checkpoint::from) {
        Some(file) => sampler = sampler.checkpoint(every.into_iter().fold(file, Checkpoint::every)),
        None if every.is_some() => {
            return Err(PyValueError::new_err("`checkpoint_every` needs a `checkpoint`"));
        }
        None => {}
    }
    sampler = options.count("ladders")?.into_iter().fold(sampler, Sampler::ladders);
    sampler = options.count("sweeps")?.into_iter().fold(sampler, Sampler::sweeps);
    sampler = options.seconds()?.into_iter().fold(sampler, Sampler::time);
    Ok(options.number("effort")?.into_iter().fold(sampler, Sampler::effort))
}

#[pyfunction]
pub fn analyze(network: &Network, options: Options) -> PyResult<Run> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let mut it = Analyzer::from(sampled(Sampler::new(&graph, variant), &options)?);
    it = labels(&options, "partition")?.into_iter().fold(it, Analyzer::labels);
    it = options.count("nulls")?.into_iter().fold(it, Analyzer::nulls);
    it = options.number("temperature")?.into_iter().fold(it, Analyzer::temperature);
    it = options.choice("communities_from")?.into_iter().fold(it, Analyzer::communities_from);
    it = options.flag("prune_leaves")?.into_iter().fold(it, Analyzer::prune_leaves);
    it = options.flag("converge_curves")?.into_iter().fold(it, Analyzer::converge_curves);
    if let Some(given) = options.get::<Vec<Py<Network>>>("null_networks", "a list of graphs")? {
        let given = given.iter().map(|other| graph.with_edges_of(&other.get().0.graph));
        it = it.null_networks(given.collect::<Result<Vec<_>, _>>().map_err(raise)?);
    }
    watch.clone().run(&options, move || {
        let analysis = it.seed(seed).progress(watch.callback()).run()?;
        let shown = analysis.description(analysis.communities_from);
        output.finish(&watch, &shown.partition.partition, &shown.figures())?;
        Ok(analysis.into())
    })
}

#[pyfunction]
pub fn borders(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let given = labels(&options, "partition")?;
    let partition = given.as_ref().map(Partition::from_labels);
    let names: Option<Vec<String>> = partition.as_ref().zip(given).map(|(partition, given)| {
        partition.communities().iter().map(|members| given[members[0]].clone()).collect()
    });
    let test = partition.into_iter().fold(BorderTest::new(graph, variant), BorderTest::partition);
    watch.clone().run(&options, move || {
        let found = test.seed(seed).progress(watch.callback()).run()?;
        let graph = output.finish(&watch, &found.distinct.partition, &[])?;
        fields(graph, json::distinction(&found, names.as_deref()))
    })
}

#[pyfunction]
pub fn sample(network: &Network, options: Options) -> PyResult<Run> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let mut it = sampled(Sampler::new(graph, variant), &options)?;
    let temperatures = options.get::<Vec<f64>>("temperatures", "a list of numbers")?;
    it = temperatures.into_iter().fold(it, Sampler::temperatures);
    it = options.flag("frequencies")?.into_iter().fold(it, Sampler::frequencies);
    it = options.choice("moves")?.into_iter().fold(it, Sampler::moves);
    watch.clone().run(&options, move || {
        let ensemble = it.seed(seed).progress(watch.callback()).run()?;
        output.finish(&watch, &ensemble.best.partition, &[])?;
        Ok(ensemble.into())
    })
}

#[pyfunction]
pub fn optimize(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let it = Optimizer::new(graph, variant).effort(effort(&options)?);
    let start = options.get::<Vec<Option<String>>>("start", "labels")?;
    let it = start.into_iter().fold(it, Optimizer::partial_start).fix(options.is_set("fix")?);
    let it = options.count("communities")?.into_iter().fold(it, Optimizer::communities);
    watch.clone().run(&options, move || {
        let optimum = it.seed(seed).progress(watch.callback()).run()?;
        fields(output.finish(&watch, &optimum.best.partition, &[])?, &optimum)
    })
}

#[pyfunction]
pub fn scan(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, seed, watch, .. } = Setup::new(network, &options)?;
    let it = Scan::new(&graph, variant).range(options.number("from_")?, options.number("to")?);
    let it = it.effort(effort(&options)?).seed(seed).progress(watch.callback());
    watch.run(&options, move || fields(&graph, it.run()?))
}

#[pyfunction]
pub fn bisect(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let it =
        options.number("shift")?.into_iter().fold(Bisection::new(graph, variant), Bisection::shift);
    let it = options.number("tolerance")?.into_iter().fold(it, Bisection::tolerance);
    let it = it.check_uniqueness(true);
    watch.clone().run(&options, move || {
        let leading = it.seed(seed).progress(watch.callback()).run()?;
        let figures = [("eigenvector", leading.eigenvector.to_vec())];
        let graph = output.finish(&watch, &leading.best.partition, &figures)?;
        fields(graph, json::leading_module(&leading))
    })
}

#[pyfunction]
pub fn ssgb(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, seed, watch, output } = Setup::new(network, &options)?;
    let mut it = options.flag("refine")?.into_iter().fold(Ssgb::new(graph, variant), Ssgb::refine);
    it = options.choice("restriction")?.into_iter().fold(it, Ssgb::restriction);
    it = options.count("max_communities")?.into_iter().fold(it, Ssgb::max_communities);
    it = options.number("tolerance")?.into_iter().fold(it, Ssgb::tolerance);
    watch.clone().run(&options, move || {
        let tree = it.seed(seed).progress(watch.callback()).run()?;
        fields(output.finish(&watch, &tree.best.partition, &[])?, &tree)
    })
}

#[pyfunction]
pub fn score(network: &Network, options: Options) -> PyResult<Fields> {
    let Setup { graph, variant, watch, .. } = Setup::new(network, &options)?;
    let partition = Partition::from_labels(labels(&options, "partition")?.unwrap_or_default());
    watch.run(&options, move || {
        let modularity = ModularityMatrix::new(&graph, variant)?.modularity(&partition)?;
        fields(&graph, ScoredPartition { modularity, partition })
    })
}
