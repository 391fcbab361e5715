//! `thermodularity optimize`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use thermodularity::optimize::{Effort, Optimizer, Stop};

use crate::files::all_written;
use crate::input::LabelOptions;
use crate::options::{self, Options};
use crate::save::Save;
use crate::session::Session;
use crate::{Result, output, progress};

#[derive(Args)]
pub struct Optimize {
    /// Accept a slightly lower modularity, several times sooner
    #[arg(long, group = "effort")]
    quick: bool,

    /// Search on all threads for this long
    #[arg(long, value_name = "S", group = "effort", allow_hyphen_values = true)]
    seconds: Option<f64>,

    /// Search for this many rounds, with the same result on any number of threads
    #[arg(long, value_name = "N", group = "effort")]
    rounds: Option<usize>,

    /// Improve this partition: a file with a node and its community on each line, or an attribute
    #[arg(long, value_name = "PARTITION")]
    start: Option<PathBuf>,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Optimize {
    pub fn run(&self) -> Result<()> {
        let effort = match (self.seconds, self.rounds) {
            (Some(seconds), _) => Effort::Time(options::duration(seconds)?),
            (_, Some(rounds)) => Effort::Rounds(rounds),
            _ if self.quick => Effort::Quick,
            _ => Effort::Standard,
        };
        let mut session = Session::open(&self.options, self.save.files()?.reads(&self.start))?;
        let start = self
            .start
            .as_ref()
            .map(|path| self.labels.partition(&session.loaded, path))
            .transpose()?;
        let watch = progress::watch()?;
        let optimum = session.compute(|graph, variant| {
            let optimizer = Optimizer::new(graph, variant).effort(effort);
            let optimizer = optimizer.seed(self.options.seed).progress(watch);
            match start {
                Some(partition) => optimizer.start(partition).run(),
                None => optimizer.run(),
            }
        })?;
        let saved = self.save.write(&session.loaded, &optimum.best.partition, &[]);
        let title = if optimum.stop == Stop::Proven { "Proven optimum" } else { "Best partition" };
        let text = || output::partition(title, session.graph(), &optimum.best);
        all_written([saved, session.print(|| json!(optimum), text)])
    }
}
