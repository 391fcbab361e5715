//! `thermodularity optimize`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use thermodularity::Graph;
use thermodularity::optimize::{Effort, Optimizer, Optimum, Stop};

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

    /// Improve this partition: a file with nodes and their communities, or an attribute. Nodes that it leaves out start alone
    #[arg(long, value_name = "PARTITION")]
    start: Option<PathBuf>,

    /// Keep the nodes of --start in their groups, and place only the others
    #[arg(long, requires = "start")]
    fix: bool,

    /// Find exactly this many communities, at a resolution γ that favours so many
    #[arg(long, value_name = "K", conflicts_with = "start")]
    communities: Option<usize>,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Optimize {
    pub fn run(mut self) -> Result<()> {
        if self.communities.is_some() {
            self.options.free_gamma();
        }
        let effort = match (self.seconds, self.rounds) {
            (Some(seconds), _) => Effort::Time(options::duration(seconds)?),
            (_, Some(rounds)) => Effort::Rounds(rounds),
            _ if self.quick => Effort::Quick,
            _ => Effort::Standard,
        };
        let mut session = Session::open(&self.options, self.save.files()?.reads(&self.start))?;
        let start = self.start.as_ref().map(|path| self.labels.labels(&session.loaded, path));
        let start = start.transpose()?.map(|labels| labels.values);
        let left_out = start.iter().flatten().filter(|label| label.is_none()).count();
        if left_out > 0 {
            output::note(format_args!(
                "note: nodes that have no label, and start alone: {left_out}"
            ));
        }
        let watch = progress::watch()?;
        let optimum = session.compute(|graph, variant| {
            let optimizer = Optimizer::new(graph, variant).effort(effort);
            let optimizer = start.into_iter().fold(optimizer, Optimizer::partial_start);
            let optimizer = self.communities.into_iter().fold(optimizer, Optimizer::communities);
            optimizer.fix(self.fix).seed(self.options.seed).progress(watch).run()
        })?;
        let saved = self.save.write(&session.loaded, &optimum.best.partition, &[]);
        all_written([
            saved,
            session.print(|| json!(optimum), || self.text(session.graph(), &optimum)),
        ])
    }

    fn text(&self, graph: &Graph, Optimum { best, gamma, stop, seed, .. }: &Optimum) -> String {
        let title = if *stop == Stop::Proven { "Proven optimum" } else { "Best partition" };
        let condition = match gamma {
            Some(gamma) => format!(" at the resolution γ = {}", output::number(*gamma)),
            None if self.fix => " around the fixed groups".into(),
            None => String::new(),
        };
        format!("{}\nSeed {seed}.", output::partition(&format!("{title}{condition}"), graph, best))
    }
}
