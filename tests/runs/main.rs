//! Saved runs, checkpoints, and runs that ranks share.
#![cfg(feature = "full")]

mod checkpoints;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod ranks;
mod saved;

use thermodularity::analysis::Analysis;
use thermodularity::*;

/// A saved run has all of a result, the samples too.
fn bytes<'a>(result: impl Into<SavedRun<'a>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    result.into().write(&mut bytes).unwrap();
    bytes
}

/// Large enough for clusters, cores and several packs, with leaves and weights.
fn network() -> Graph {
    let planted = generate::planted(4, 20, 240, 0.85, 3).unwrap().graph;
    let edges = planted.edges().map(|(i, j, _)| (i, j, 1.0 + (i * j % 3) as f64));
    Graph::from_weighted_edges(edges.chain([(0, 80, 1.0), (80, 81, 1.0)])).unwrap()
}

fn sampler<'a>() -> Sampler<'a> {
    Sampler::new(network(), NgModularity).sweeps(300)
}

fn analyse(sampler: Sampler) -> Result<Analysis> {
    Analyzer::from(sampler).labels((0..82).map(|node| node / 10)).prune_leaves(true).run()
}
