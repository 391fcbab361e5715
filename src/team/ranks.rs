//! Processes that work together, and end together.
//!
//! They only ever do one thing: each sends a message to all. So one that fails can always say so, in
//! the place of whatever the others are waiting for.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::store::{decode, encode};

/// A way for processes to send each other bytes. With the feature `mpi`, there is one built in.
///
/// It is called from any thread, but from one at a time.
pub trait Communicator: Send + Sync {
    /// The number of this process, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn size(&self) -> usize;

    /// Waits until every process has called this, and returns what each gave, by rank.
    fn all_gather(&self, own: Vec<u8>) -> Vec<Vec<u8>>;
}

/// Processes, or *ranks*, that share the work of a run. See [`Sampler::ranks`](crate::Sampler::ranks).
#[derive(Clone)]
pub struct Ranks {
    link: Arc<dyn Communicator>,
    /// Whether some rank has failed, and so listens no more.
    have_parted: Arc<AtomicBool>,
}

#[derive(Serialize, Deserialize)]
enum Message<T> {
    Value(T),
    Finished,
    Failed(String),
}

/// Tells the others of a panic.
struct Lookout<'a>(&'a Ranks);

impl Ranks {
    /// The processes that a communicator joins.
    pub fn new(link: impl Communicator + 'static) -> Self {
        Self { link: Arc::new(link), have_parted: Arc::default() }
    }

    /// The number of this process. The one with 0 should print and write.
    pub fn rank(&self) -> usize {
        self.link.rank()
    }

    /// The number of processes.
    pub fn size(&self) -> usize {
        self.link.size()
    }

    /// Does `work` on every rank, so that a failure on one is a failure on all. Put in it whatever
    /// may fail around a run, such as reading the graph, and no rank will wait for one that has gone.
    ///
    /// # Errors
    /// Its own, or [`Error::Rank`] with another rank's. After either, the ranks take no more work.
    pub fn together<T, E: From<Error> + Display>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let lookout = Lookout(self);
        let result = work().inspect_err(|error| self.fail(error))?;
        drop(lookout);
        let is_finished = |message: &Message<()>| matches!(message, Message::Finished);
        match self.exchange(Message::Finished)?.iter().position(|it| !is_finished(it)) {
            Some(rank) => Err(self.part(rank, "it has more work than the others").into()),
            None => Ok(result),
        }
    }

    /// The value that each rank has.
    pub(super) fn all<T: Serialize + DeserializeOwned>(&self, own: T) -> Result<Vec<T>> {
        let value = |(rank, message)| match message {
            Message::Value(value) => Ok(value),
            _ => Err(self.part(rank, "it has finished before the others")),
        };
        self.exchange(Message::Value(own))?.into_iter().enumerate().map(value).collect()
    }

    fn exchange<T: Serialize + DeserializeOwned>(
        &self,
        own: Message<T>,
    ) -> Result<Vec<Message<T>>> {
        if self.have_parted.load(Ordering::Relaxed) {
            return Err(self.part(self.rank(), "an earlier failure has parted the ranks"));
        }
        let (all, mut own) = (self.link.all_gather(encode(&own)), Some(own));
        let read = |(rank, bytes): (usize, Vec<u8>)| match own
            .take_if(|_| rank == self.rank())
            .map_or_else(|| decode(&bytes), Ok)
        {
            Ok(Message::Failed(message)) => Err(self.part(rank, message)),
            Ok(message) => Ok(message),
            Err(_) => Err(self.part(rank, "it is at another step than the others")),
        };
        all.into_iter().enumerate().map(read).collect()
    }

    fn fail(&self, error: impl Display) {
        _ = self.exchange::<()>(Message::Failed(error.to_string()));
    }

    fn part(&self, rank: usize, message: impl Into<String>) -> Error {
        self.have_parted.store(true, Ordering::Relaxed);
        Error::Rank { rank, message: message.into() }
    }
}

impl Drop for Lookout<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.fail("it has panicked");
        }
    }
}
