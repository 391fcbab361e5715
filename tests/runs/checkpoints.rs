use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use thermodularity::analysis::null_network;
use thermodularity::ensemble::Stop;
use thermodularity::*;

use crate::{analyse, bytes, network, sampler};

fn often(path: &Path) -> Checkpoint {
    Checkpoint::from(path).every(Duration::from_millis(30))
}

/// A kill leaves the file as it is at some moment, so copies of it stand for kills.
#[test]
fn a_run_resumes_from_any_checkpoint_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut copies) = (folder.path().join("run"), Vec::new());
    let unbroken = bytes(&analyse(sampler()).unwrap());
    let copy = |_| {
        copies.extend(fs::read(&path));
        ControlFlow::Continue(())
    };
    let watched = analyse(sampler().checkpoint(often(&path)).threads(1).progress(copy));
    assert!(bytes(&watched.unwrap()) == unbroken);
    copies.push(fs::read(&path).unwrap());
    for (index, copy) in copies.iter().enumerate().rev().step_by(copies.len().div_ceil(5)) {
        fs::write(&path, copy).unwrap();
        let resumed = analyse(sampler().checkpoint(&path).threads(1 + index % 3));
        assert!(bytes(&resumed.unwrap()) == unbroken, "copy {index}");
    }
}

#[test]
fn a_run_that_is_cancelled_again_and_again_gets_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let attempt = |patience: usize| {
        let mut calls = 0;
        let stop = |progress: Progress| {
            calls += usize::from(progress.stage == "sampling");
            if calls > patience { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let sampler = sampler().sweeps(1500).frequencies(false);
        sampler.checkpoint(folder.path().join("run")).threads(2).progress(stop).run()
    };
    // No attempt has time for the whole run, so each must build on the last.
    let is_whole = |ensemble: &Ensemble| ensemble.diagnostics.stop != Stop::Cancelled;
    let resumed = (0..500).filter_map(|_| attempt(1).ok()).find(is_whole).unwrap();
    assert!(bytes(&resumed) == bytes(&sampler().sweeps(1500).frequencies(false).run().unwrap()));
}

#[test]
fn null_networks_are_not_made_twice() {
    let folder = tempfile::tempdir().unwrap();
    let made = AtomicUsize::new(0);
    let run = |most: usize| {
        let model = |graph: &Graph, seed| match made.fetch_add(1, Ordering::Relaxed) < most {
            true => null_network(graph, seed),
            false => Err(Error::NoEdges),
        };
        let file = Checkpoint::from(folder.path().join("run")).every(Duration::ZERO);
        let sampler = Sampler::new(generate::karate_club(), NgModularity).sweeps(4);
        Analyzer::from(sampler.checkpoint(file)).nulls(19).null_model(model).threads(1).run()
    };
    assert!(matches!(run(12), Err(Error::NoEdges)));
    made.store(0, Ordering::Relaxed);
    assert_eq!(run(7).unwrap().significance.null_scores.len(), 19);
}

#[test]
fn the_checkpoint_of_another_run_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    sampler().sweeps(20).checkpoint(&path).run().unwrap();
    let before = fs::read(&path).unwrap();
    let other = |graph, gamma| Sampler::new(graph, RbModularity { gamma }).sweeps(20);
    let refusals = [
        (other(generate::karate_club(), 1.0), "another graph"),
        (other(network(), 1.1), "or variant"),
        (sampler().sweeps(21), "other settings"),
        (sampler().sweeps(20).seed(1), "another seed"),
    ];
    for (sampler, reason) in refusals {
        let message = sampler.checkpoint(&path).run().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!(analyse(sampler().sweeps(20).checkpoint(&path)).is_err());
    assert_eq!(fs::read(&path).unwrap(), before);

    fs::write(&path, "my thesis").unwrap();
    let message = sampler().checkpoint(&path).run().unwrap_err().to_string();
    assert!(message.contains("not a checkpoint"), "{message}");
    assert_eq!(fs::read(&path).unwrap(), b"my thesis");
}
