//! Threads stand in for processes here. `.ci/mpi` runs the command under MPI.

use std::ops::ControlFlow;
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use thermodularity::analysis::{Verdict, null_network};
use thermodularity::*;

use crate::{analyse, bytes, sampler};

struct Seat(usize, Arc<(Barrier, Vec<Mutex<Vec<u8>>>)>);

impl Communicator for Seat {
    fn rank(&self) -> usize {
        self.0
    }

    fn size(&self) -> usize {
        self.1.1.len()
    }

    fn all_gather(&self, own: Vec<u8>) -> Vec<Vec<u8>> {
        let (barrier, table) = &*self.1;
        *table[self.0].lock().unwrap() = own;
        barrier.wait();
        let all = table.iter().map(|place| place.lock().unwrap().clone()).collect();
        barrier.wait();
        all
    }
}

/// What each of so many ranks returns, or `None` if it panics.
fn on_ranks<T: Send>(size: usize, work: impl Fn(&Ranks) -> T + Sync) -> Vec<Option<T>> {
    let table = Arc::new((Barrier::new(size), Vec::from_iter((0..size).map(|_| Mutex::default()))));
    std::thread::scope(|scope| {
        let (work, seats) = (&work, (0..size).map(|rank| Ranks::new(Seat(rank, table.clone()))));
        let all: Vec<_> = seats.map(|ranks| scope.spawn(move || work(&ranks))).collect();
        all.into_iter().map(|rank| rank.join().ok()).collect()
    })
}

fn shared<'a>(ranks: &Ranks) -> Sampler<'a> {
    sampler().ranks(ranks).threads(1 + ranks.rank() % 2)
}

#[test]
fn any_number_of_ranks_gives_the_bytes_of_one_process() {
    let alone = Some(bytes(&analyse(sampler()).unwrap()));
    for size in [1, 2, 3, 5] {
        let results = on_ranks(size, |ranks| bytes(&analyse(shared(ranks)).unwrap()));
        assert!(results.iter().all(|result| *result == alone), "{size} ranks");
    }
}

#[test]
fn a_cancel_on_one_rank_stops_all_and_other_ranks_resume() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sweeps) = (folder.path().join("run"), 3000);
    let verdicts = on_ranks(2, |ranks| {
        let is_impatient = ranks.rank() == 1;
        let stop = move |progress: Progress| match is_impatient && progress.stage == "sampling" {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        analyse(shared(ranks).sweeps(sweeps).checkpoint(&path).progress(stop)).unwrap().verdict
    });
    assert_eq!(verdicts, [Some(Verdict::Undecided); 2]);
    let resume = |ranks: &Ranks| analyse(shared(ranks).sweeps(sweeps).checkpoint(&path));
    let resumed = on_ranks(3, |ranks| bytes(&resume(ranks).unwrap()));
    assert!(resumed[0] == Some(bytes(&analyse(sampler().sweeps(sweeps)).unwrap())));
}

#[test]
fn ranks_with_different_clocks_stay_in_step() {
    let sweeps = on_ranks(3, |ranks| {
        let time = Duration::from_millis(150 + 200 * ranks.rank() as u64);
        analyse(shared(ranks).time(time)).unwrap().ensemble.diagnostics.sweeps
    });
    assert!(sweeps[0].is_some() && sweeps.iter().all(|own| *own == sweeps[0]));
}

#[test]
fn a_failure_on_one_rank_ends_all_with_its_message() {
    let with_model = |panics: bool| {
        on_ranks(3, |ranks| {
            let model = |graph: &Graph, seed| match ranks.rank() {
                1 if panics => panic!("on purpose"),
                1 => Err(Error::NoEdges),
                _ => null_network(graph, seed),
            };
            Analyzer::from(shared(ranks)).null_model(model).run().unwrap_err().to_string()
        })
    };
    let messages = with_model(false);
    assert!(messages.iter().all(|it| it.as_ref().unwrap().contains("has no edges")));
    assert!(messages[0].as_ref().unwrap().starts_with("on rank 1"));
    assert_eq!(with_model(true)[..2], [Some("on rank 1: it has panicked".into()), None]);

    let seeded = |ranks: &Ranks| shared(ranks).seed(ranks.rank() as u64).run().unwrap_err();
    assert!(on_ranks(2, seeded)[0].as_ref().unwrap().to_string().contains("other settings"));
    let early = |ranks: &Ranks| shared(ranks).sweeps(ranks.rank()).run().unwrap_err();
    assert!(on_ranks(2, early)[1].as_ref().unwrap().to_string().contains("number of sweeps"));
}
