//! Keeping a run: as it goes, and when it has ended.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use thermodularity::ensemble::Stop;
use thermodularity::{Checkpoint, Ensemble, Ranks, Sampler, SavedRun};

use crate::files::Files;
use crate::{Result, output, ranks};

#[derive(Args)]
pub struct Keep {
    /// Store the result with its graph and samples, for the command `report`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Keep the progress in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The seconds between checkpoints [default: from 1 to 60, or more if they are slow to write]
    #[arg(long, value_name = "S", requires = "checkpoint", value_parser = seconds)]
    checkpoint_every: Option<Duration>,
}

impl Keep {
    /// All files of this rank, given the command's `others`.
    pub fn files(&self, others: Files, ranks: Option<&Ranks>) -> Files {
        if !ranks::leads(ranks) {
            return Files::default();
        }
        let files = self.save.iter().fold(others, |files, it| files.writes(it, SavedRun::is_own));
        // The library refuses a file that is not this run's checkpoint, even with --overwrite.
        self.checkpoint.iter().fold(files, |files, path| files.writes(path, |_| true))
    }

    pub fn apply<'a>(&self, sampler: Sampler<'a>, ranks: Option<&Ranks>) -> Sampler<'a> {
        let timed = |path| self.checkpoint_every.into_iter().fold(path, Checkpoint::every);
        let file = self.checkpoint.as_ref().map(Checkpoint::from).map(timed);
        file.into_iter().fold(ranks.into_iter().fold(sampler, Sampler::ranks), Sampler::checkpoint)
    }

    /// Saves the `result` if the user asked for that, and says if its sampling can be resumed.
    pub fn write<'a>(
        &self,
        result: impl Into<SavedRun<'a>>,
        ensemble: &Ensemble,
        name: Option<&str>,
    ) -> Result<()> {
        if self.checkpoint.is_some() && ensemble.diagnostics.stop == Stop::Cancelled {
            output::note(format_args!("note: the run is unfinished; the same command resumes it"));
        }
        let Some(path) = &self.save else { return Ok(()) };
        Ok(name.into_iter().fold(result.into(), SavedRun::with_name).save(path)?)
    }
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("it must be a number that is not negative")
}
