//! The other processes of a job that `mpirun` has started.

use thermodularity::Ranks;

use crate::Result;

/// The job's ranks, if this process is one. Starting MPI takes time, so a plain command does not.
#[cfg(feature = "mpi")]
pub fn join() -> Result<Option<Ranks>> {
    let marks = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"];
    let is_launched = marks.iter().any(|mark| std::env::var_os(mark).is_some());
    Ok(is_launched.then(Ranks::mpi).transpose()?)
}

#[cfg(not(feature = "mpi"))]
pub fn join() -> Result<Option<Ranks>> {
    Ok(None)
}

/// Whether this is the process that prints and writes.
pub fn leads(ranks: Option<&Ranks>) -> bool {
    ranks.is_none_or(|ranks| ranks.rank() == 0)
}
