//! Long work that outlives a process, or is shared among several.
//!
//! Every process, or *rank*, runs the same code on the same decisions, and they differ only in the
//! tasks that each takes. So whatever could differ between them, such as a clock, a signal or a
//! count of threads, must go through [`Team::all`] before it decides anything.

#[cfg(not(feature = "serde"))]
mod alone;
#[cfg(feature = "serde")]
mod journal;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(feature = "serde")]
mod ranks;
#[cfg(feature = "serde")]
mod shared;

use std::ops::Range;

#[cfg(not(feature = "serde"))]
pub(crate) use alone::{Portable, Team, Venue};
#[cfg(feature = "serde")]
pub use journal::Checkpoint;
#[cfg(feature = "serde")]
pub use ranks::{Communicator, Ranks};
use rayon::prelude::*;
#[cfg(feature = "serde")]
pub(crate) use shared::{Portable, Team, Venue};

use crate::error::Result;

impl Team {
    /// Whether this rank takes the task or the ladder with this number.
    pub(crate) fn owns(&self, index: usize) -> bool {
        index % self.size() == self.rank()
    }

    /// Whether this holds on any rank.
    pub(crate) fn any(&self, holds: bool) -> Result<bool> {
        Ok(self.all(holds)?.contains(&true))
    }

    /// The value that the first rank has.
    pub(crate) fn first<T: Portable>(&self, value: T) -> Result<T> {
        Ok(self.all(value)?.swap_remove(0))
    }

    /// What the ranks have for some numbers, in the order of those.
    pub(crate) fn gather<T: Portable>(&self, own: Vec<(usize, T)>) -> Result<Vec<T>> {
        let mut all: Vec<(usize, T)> = self.all(own)?.into_iter().flatten().collect();
        all.sort_by_key(|entry| entry.0);
        Ok(all.into_iter().map(|entry| entry.1).collect())
    }

    /// Does each of these `tasks` on some thread of some rank, unless the checkpoint has its result
    /// under this `name`, and gives all results to all ranks. One that is cut short gives `None`.
    pub(crate) fn share<T: Portable>(
        &self,
        name: &str,
        tasks: Range<usize>,
        work: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let name = |task: usize| format!("{name} {task}");
        let own: Vec<usize> = tasks.clone().filter(|&task| self.owns(task)).collect();
        let work = |task: usize| {
            if let Some(known) = self.recall(&name(task))? {
                return Ok((task, Some(known)));
            }
            let result = work(task)?;
            result.iter().try_for_each(|result| self.note(&name(task), result))?;
            Ok((task, result))
        };
        let own = own.into_par_iter().with_max_len(1).map(work).collect::<Result<_>>()?;
        let results = self.gather(own)?;
        for (task, result) in tasks.zip(&results).filter(|(task, _)| !self.owns(*task)) {
            result.iter().try_for_each(|result| self.note(&name(task), result))?;
        }
        Ok(results)
    }
}
