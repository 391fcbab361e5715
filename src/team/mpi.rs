//! Ranks that `mpirun` has started.

use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator as _, CommunicatorCollectives, Root};

use super::ranks::{Communicator, Ranks};
use crate::error::{Error, Result};

/// MPI counts the bytes of one message in 32 bits.
const LONGEST_MESSAGE: usize = 1 << 30;

struct Mpi {
    universe: Universe,
    rank: usize,
    size: usize,
}

impl Ranks {
    /// Starts MPI, and gives the processes of this job. MPI ends when the last clone is dropped,
    /// which should be on the thread that called this.
    ///
    /// # Errors
    /// If MPI was started before, or does not allow calls from other threads.
    pub fn mpi() -> Result<Self> {
        let refusal =
            |reason: &str| Error::Undefined { what: "a run on MPI", reason: reason.into() };
        let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| refusal("this process has started MPI before"))?;
        if threading < Threading::Serialized {
            return Err(refusal("this MPI library takes calls from the main thread only"));
        }
        let (rank, size) = (universe.world().rank() as usize, universe.world().size() as usize);
        Ok(Self::new(Mpi { universe, rank, size }))
    }
}

impl Communicator for Mpi {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn all_gather(&self, own: Vec<u8>) -> Vec<Vec<u8>> {
        let (world, mut lengths) = (self.universe.world(), vec![0_usize; self.size]);
        world.all_gather_into(&own.len(), &mut lengths[..]);
        let mut all: Vec<Vec<u8>> = lengths.into_iter().map(|length| vec![0; length]).collect();
        all[self.rank] = own;
        for (rank, bytes) in (0..).zip(&mut all) {
            let sender = world.process_at_rank(rank);
            bytes.chunks_mut(LONGEST_MESSAGE).for_each(|piece| sender.broadcast_into(piece));
        }
        all
    }
}
