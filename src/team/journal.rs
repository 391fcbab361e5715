//! A checkpoint: the named results and states of a run so far, and when to write them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::error::{Cause, Error, FileError, Result};
use crate::io::{remove_leftovers, write_atomically};
use crate::store::{CHECKPOINT, decode, fingerprint};

/// The work between two writes takes at least this many times as long as the last write did.
const WORK_PER_WRITE: u32 = 60;
/// It also takes a tenth of the time so far, within these bounds, to spare a shared disk.
const INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

/// A file in which a run keeps its progress, so that it can go on after it was stopped.
///
/// A path converts into one. See [`Sampler::checkpoint`](crate::Sampler::checkpoint).
#[derive(Clone, Debug)]
#[must_use]
pub struct Checkpoint {
    path: PathBuf,
    interval: Option<Duration>,
}

pub(super) type Entries = BTreeMap<String, ByteBuf>;

/// All that must be the same for a run to go on as it would have.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    release: String,
    network: u32,
    settings: u32,
}

pub(super) struct Journal {
    checkpoint: Checkpoint,
    identity: Identity,
    /// Whether this rank is the one that writes.
    is_keeper: bool,
    start: Instant,
    pages: Mutex<Pages>,
}

struct Pages {
    entries: Entries,
    /// The time from the start at which the next write is due.
    due: Duration,
    is_written: bool,
}

impl<P: Into<PathBuf>> From<P> for Checkpoint {
    fn from(path: P) -> Self {
        Self { path: path.into(), interval: None }
    }
}

impl Checkpoint {
    /// Sets the time between writes. By default it grows from a second to a minute, and further if
    /// writing would take more than 2% of the time.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval: Some(interval), ..self }
    }

    /// What the file holds. If there is none, it is made, so that a bad path shows at once.
    pub(super) fn open(&self, own: &Identity) -> Result<Entries> {
        if !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return self.write(own, &Entries::new()).map(|()| Entries::new());
        }
        let read = || -> Result<Entries, Cause> {
            let (found, entries): (Identity, _) = CHECKPOINT.read(File::open(&self.path)?)?;
            Err(Cause::OtherRun(match found {
                _ if found.release != own.release => "by another release of this program",
                _ if found.network != own.network => "for another graph or variant",
                _ if found.settings != own.settings => "with another seed or other settings",
                _ => return Ok(entries),
            }))
        };
        read().inspect(|_| remove_leftovers(&self.path)).map_err(|cause| self.error(cause))
    }

    fn write(&self, identity: &Identity, entries: &Entries) -> Result<()> {
        write_atomically(&self.path, |file| CHECKPOINT.write(file, &(identity, entries)))
    }

    fn error(&self, cause: Cause) -> Error {
        FileError::from(cause).in_file(self.path.display())
    }
}

impl Identity {
    pub(super) fn new(network: &impl Serialize, settings: &impl Serialize) -> Self {
        let release = env!("CARGO_PKG_VERSION").into();
        Self { release, network: fingerprint(network), settings: fingerprint(settings) }
    }
}

impl Journal {
    pub(super) fn new(
        to: &Checkpoint,
        identity: Identity,
        entries: Entries,
        is_keeper: bool,
    ) -> Self {
        let pages =
            Pages { entries, due: to.interval.unwrap_or(INTERVALS[0]), is_written: true }.into();
        Self { checkpoint: to.clone(), identity, is_keeper, start: Instant::now(), pages }
    }

    pub(super) fn recall<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.pages().entries.get(name).map(|bytes| decode(bytes));
        value.transpose().map_err(|cause| self.checkpoint.error(cause))
    }

    /// Adds an entry, and writes the file if that is due.
    pub(super) fn note(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        let mut pages = self.pages();
        pages.entries.insert(name.into(), bytes.into());
        pages.is_written = false;
        drop(pages);
        if self.time_left().is_zero() { self.flush() } else { Ok(()) }
    }

    /// Writes the file if it lacks an entry.
    pub(super) fn flush(&self) -> Result<()> {
        let is_written = self.pages().is_written;
        if is_written { Ok(()) } else { self.write([], Instant::now()) }
    }

    /// Adds entries that were made from the time `began` on, and writes the file.
    pub(super) fn write(
        &self,
        entries: impl IntoIterator<Item = (String, ByteBuf)>,
        began: Instant,
    ) -> Result<()> {
        let mut pages = self.pages();
        if self.is_keeper {
            pages.entries.extend(entries);
            self.checkpoint.write(&self.identity, &pages.entries)?;
        }
        pages.is_written = true;
        let now = self.start.elapsed();
        let usual = (now / 10).clamp(INTERVALS[0], INTERVALS[1]);
        let interval = usual.max(WORK_PER_WRITE * began.elapsed());
        pages.due = now.saturating_add(self.checkpoint.interval.unwrap_or(interval));
        Ok(())
    }

    pub(super) fn time_left(&self) -> Duration {
        self.pages().due.saturating_sub(self.start.elapsed())
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
