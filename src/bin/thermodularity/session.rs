//! The course of every command: read a graph, compute, print.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;
use thermodularity::{GeneralizedModularity, Graph, Variant, json};

use crate::files::{Checked, Files};
use crate::input::Loaded;
use crate::options::Options;
use crate::{Result, output};

pub struct Session<'a> {
    options: &'a Options,
    pub loaded: Loaded,
    pub variant: Variant,
    read_seconds: f64,
    compute_seconds: f64,
    _files: Checked,
}

impl<'a> Session<'a> {
    /// Checks the command's `files` and the graph's, sets up the threads, and reads the graph.
    pub fn open(options: &'a Options, files: Files) -> Result<Self> {
        let variant = options.variant();
        let _files = files.reads([options.input.path()]).check()?;
        let threads = options.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        let start = Instant::now();
        let loaded = options.input.load(variant.kind())?;
        let read_seconds = start.elapsed().as_secs_f64();
        Ok(Self { options, loaded, variant, read_seconds, compute_seconds: 0.0, _files })
    }

    pub fn graph(&self) -> &Graph {
        &self.loaded.graph
    }

    /// The time that reading the graph took.
    pub fn reading_time(&self) -> Duration {
        Duration::from_secs_f64(self.read_seconds)
    }

    /// Runs `work`, and counts its time as computing.
    pub fn compute<T>(
        &mut self,
        work: impl FnOnce(&Graph, &dyn GeneralizedModularity) -> thermodularity::Result<T>,
    ) -> Result<T> {
        let start = Instant::now();
        let result = work(&self.loaded.graph, &self.variant)?;
        self.compute_seconds += start.elapsed().as_secs_f64();
        Ok(result)
    }

    /// Prints the object `fields` with those that every command has, or else `text`.
    pub fn print<T: Serialize>(
        &self,
        fields: impl FnOnce() -> T,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        let Options { json, timings, .. } = *self.options;
        let (read, compute) = (self.read_seconds, self.compute_seconds);
        if timings && !json {
            output::note(format_args!("read in {read:.3} s, computed in {compute:.3} s"));
        }
        let more = match timings {
            true => json!({ "timings": { "read": read, "compute": compute } }),
            false => json!({}),
        };
        print(self.graph(), json.then(|| json::joined(fields(), more)), text)
    }
}

/// Prints the object `fields` with those of the graph, or `text` if there is none.
pub fn print(
    graph: &Graph,
    fields: Option<impl Serialize>,
    text: impl FnOnce() -> String,
) -> Result<()> {
    let Some(fields) = fields else {
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let weight = output::number(graph.total_weight());
        let layers = graph.layers().map(|it| format!(" in {} layers", it.layer_names().len()));
        let layers = layers.unwrap_or_default();
        let heading = format!("{nodes} nodes{layers}, {edges} edges, total weight {weight}");
        return output::print(format_args!("{heading}\n\n{}", text().trim_end()));
    };
    let mut object = json::graph(graph);
    object["nodes"] = graph.names().collect();
    output::print_text(&serde_json::to_string(&json::joined(fields, object))?)
}
