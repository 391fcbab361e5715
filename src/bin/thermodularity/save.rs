//! Writing a partition for other tools.

use std::path::PathBuf;

use clap::Args;
use thermodularity::Partition;
use thermodularity::io::{Export, OutputFormat};

use crate::Result;
use crate::files::Files;
use crate::input::Loaded;

#[derive(Args)]
pub struct Save {
    /// Write each node's community to a .csv or Pajek .clu file, or with the graph to .graphml
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Let outputs replace files that this program did not write, though never an input
    #[arg(long)]
    overwrite: bool,
}

impl Save {
    /// The files of a command that saves a partition.
    pub fn files(&self) -> Result<Files> {
        let files = Files::default().overwrites(self.overwrite);
        let Some(path) = &self.output else { return Ok(files) };
        let format = OutputFormat::of(path)?;
        Ok(files.writes(path, move |start| format.is_own(start)))
    }

    /// Writes the partition, with named figures for each node, if the user asked for a file.
    pub fn write(
        &self,
        loaded: &Loaded,
        partition: &Partition,
        figures: &[(&str, Vec<f64>)],
    ) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let mut export = Export::new(&loaded.network, partition)?;
        for (name, values) in figures {
            export = export.figure(name, values)?;
        }
        Ok(export.save(path)?)
    }
}
