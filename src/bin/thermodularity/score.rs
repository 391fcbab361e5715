//! `thermodularity score`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use thermodularity::{ModularityMatrix, ScoredPartition};

use crate::files::Files;
use crate::input::LabelOptions;
use crate::options::Options;
use crate::session::Session;
use crate::{Result, output};

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    options: Options,

    /// A file with a node and its community on each line, or the name of a node attribute
    partition: PathBuf,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Score {
    pub fn run(&self) -> Result<()> {
        let mut session = Session::open(&self.options, Files::default().reads([&self.partition]))?;
        let partition = self.labels.partition(&session.loaded, &self.partition)?;
        let modularity = session.compute(|graph, variant| {
            ModularityMatrix::new(graph, variant)?.modularity(&partition)
        })?;
        let scored = ScoredPartition { modularity, partition };
        session.print(|| json!(scored), || output::headline("Partition", &scored))
    }
}
