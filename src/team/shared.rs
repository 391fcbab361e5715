//! The team, with its ranks and its checkpoint if it has them.

use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::journal::{Checkpoint, Entries, Identity, Journal};
use super::ranks::Ranks;
use crate::error::{Error, Result};
use crate::graph::{Graph, StoredGraph};
use crate::job::{Deadline, Monitor};
use crate::modularity::{GeneralizedModularity, ModularityMatrix, StoredModel};
use crate::store::encode;

/// What can go to another rank, or into a checkpoint.
pub(crate) trait Portable: Serialize + DeserializeOwned + Send {}

impl<T: Serialize + DeserializeOwned + Send> Portable for T {}

/// Where the user has asked for the work to be done and kept.
#[derive(Clone, Default)]
pub(crate) struct Venue {
    pub(crate) ranks: Option<Ranks>,
    pub(crate) checkpoint: Option<Checkpoint>,
}

/// The default is one process, which keeps nothing.
#[derive(Default)]
pub(crate) struct Team {
    ranks: Option<Ranks>,
    journal: Option<Journal>,
}

impl Venue {
    /// Does some `work`, whose result follows from a graph, a variant, any `others` that it is
    /// compared with, and the `settings`. After a cancel, the checkpoint gets all that was finished.
    pub(crate) fn host<T>(
        &self,
        (graph, variant, others): (&Graph, &dyn GeneralizedModularity, &[Graph]),
        settings: impl Serialize,
        monitor: &Monitor,
        work: impl FnOnce(&Team) -> Result<T>,
    ) -> Result<T> {
        let mut team = Team { ranks: self.ranks.clone(), journal: None };
        if team.size() > 1 || self.checkpoint.is_some() {
            let model = StoredModel::new(graph, &ModularityMatrix::new(graph, variant)?);
            let others: Vec<StoredGraph> = others.iter().map(Into::into).collect();
            team.open(Identity::new(&model, &(settings, others)), self.checkpoint.as_ref())?;
        }
        let outcome = work(&team);
        if let Some(journal) = team.journal.filter(|_| monitor.is_cancelled()) {
            journal.flush()?;
        }
        outcome
    }

    /// Does all of a run, its checks too, so that a failure on one rank is one on all.
    pub(crate) fn together<T>(&self, run: impl FnOnce() -> Result<T>) -> Result<T> {
        match &self.ranks {
            Some(ranks) => ranks.together(run),
            None => run(),
        }
    }
}

impl Team {
    /// Only the first rank touches the file, so the others need not see it.
    fn open(&mut self, identity: Identity, checkpoint: Option<&Checkpoint>) -> Result<()> {
        let own = (identity.clone(), checkpoint.is_some());
        if self.first(own.clone())? != own {
            let message = "it has another graph or other settings than the first".into();
            return Err(Error::Rank { rank: self.rank(), message });
        }
        let Some(checkpoint) = checkpoint else { return Ok(()) };
        let is_keeper = self.rank() == 0;
        let entries = if is_keeper { checkpoint.open(&identity)? } else { Entries::new() };
        self.journal = Some(Journal::new(checkpoint, identity, self.first(entries)?, is_keeper));
        Ok(())
    }

    pub(super) fn rank(&self) -> usize {
        self.ranks.as_ref().map_or(0, Ranks::rank)
    }

    pub(super) fn size(&self) -> usize {
        self.ranks.as_ref().map_or(1, Ranks::size)
    }

    /// The value that each rank has. All of them must ask, in the same order.
    pub(crate) fn all<T: Portable>(&self, value: T) -> Result<Vec<T>> {
        match &self.ranks {
            Some(ranks) if ranks.size() > 1 => ranks.all(value),
            _ => Ok(vec![value]),
        }
    }

    /// What the checkpoint has under this name.
    pub(crate) fn recall<T: Portable>(&self, name: &str) -> Result<Option<T>> {
        self.journal.as_ref().map_or(Ok(None), |journal| journal.recall(name))
    }

    /// Adds a result to the next checkpoint.
    pub(crate) fn note<T: Portable>(&self, name: &str, value: &T) -> Result<()> {
        self.journal.as_ref().map_or(Ok(()), |journal| journal.note(name, encode(value)))
    }

    /// When work that has a state should pause and [save](Self::save) it. All ranks must ask.
    pub(crate) fn next_save(&self) -> Result<Deadline> {
        let Some(journal) = &self.journal else { return Ok(Deadline::default()) };
        Ok(Deadline::after(Instant::now(), self.first(journal.time_left())?))
    }

    /// Writes a checkpoint with what all ranks have in `common`, under this `name`, and with each
    /// of the `parts` as its owner has it, under the name and its number. All ranks must ask.
    pub(crate) fn save<C: Portable, P: Portable>(
        &self,
        name: &str,
        common: &C,
        parts: &[P],
    ) -> Result<()> {
        let (Some(journal), start) = (&self.journal, Instant::now()) else { return Ok(()) };
        let own = parts.iter().enumerate().filter(|part| self.owns(part.0));
        let parts = self.gather(own.map(|(at, it)| (at, ByteBuf::from(encode(it)))).collect())?;
        let parts = parts.into_iter().enumerate().map(|(at, it)| (format!("{name} {at}"), it));
        journal.write(parts.chain([(name.into(), encode(common).into())]), start)
    }
}
