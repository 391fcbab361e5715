//! `thermodularity analyze`

use std::path::PathBuf;

use clap::Args;
use thermodularity::analysis::{Analyzer, Grouping};
use thermodularity::{Ranks, Sampler, io, json};

use crate::files::all_written;
use crate::findings::{Findings, note_temperature};
use crate::keep::Keep;
use crate::options::Options;
use crate::sample::Length;
use crate::session::Session;
use crate::{Result, output, progress, ranks, summary};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    findings: Findings,

    /// Also test your own communities: a file with a node and its label on each line, or a node attribute
    #[arg(long, value_name = "PARTITION")]
    partition: Option<PathBuf>,

    /// The communities that the summary, the report, the tables and --output describe
    #[arg(long, value_name = "WHICH", default_value = "distinct")]
    communities_from: Grouping,

    /// Delete leaves first, and put each back with the node that it hung from
    #[arg(long)]
    prune_leaves: bool,

    /// The number of null networks [default: until the answer is clear, and at most 99]
    #[arg(long, value_name = "N")]
    nulls: Option<usize>,

    /// Test against your own null networks: a file for each, on the same nodes, and 19 or more
    #[arg(long, value_name = "FOLDER")]
    null_networks: Option<PathBuf>,

    /// The temperature of the consensus, the overlaps and the hierarchy [default: chosen from the run]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    temperature: Option<f64>,

    /// Sample until the curves have converged at every temperature, not just until the analysis has settled
    #[arg(long)]
    converge_curves: bool,

    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    keep: Keep,
}

impl Analyze {
    pub fn run(&self, ranks: Option<&Ranks>) -> Result<()> {
        let files = self.findings.files()?.reads(&self.null_networks).reads(&self.partition);
        let mut session = Session::open(&self.options, self.keep.files(files, ranks))?;
        let annotations = self.findings.annotations(&session.loaded)?;
        let given = self.null_networks.as_ref().map(|it| session.loaded.counterparts(it));
        let given = given.transpose()?;
        let own =
            self.partition.as_ref().map(|it| self.findings.labels.labels(&session.loaded, it));
        let own = own.transpose()?;
        let own = own.as_ref().map(io::Labels::complete).transpose()?;
        let watcher = progress::watch()?;
        let spent = session.reading_time();
        let analysis = session.compute(|graph, variant| {
            let sampler = self.keep.apply(Sampler::new(graph, variant), ranks);
            let analyzer = Analyzer::from(self.length.apply(sampler, spent)?);
            let analyzer = self.temperature.into_iter().fold(analyzer, Analyzer::temperature);
            let analyzer = given.into_iter().fold(analyzer, Analyzer::null_networks);
            let analyzer = own.into_iter().fold(analyzer, Analyzer::labels);
            (self.nulls.into_iter().fold(analyzer, Analyzer::nulls))
                .communities_from(self.communities_from)
                .prune_leaves(self.prune_leaves)
                .converge_curves(self.converge_curves)
                .seed(self.options.seed)
                .progress(watcher)
                .run()
        })?;
        if !ranks::leads(ranks) {
            return Ok(());
        }
        self.temperature.into_iter().for_each(|chosen| note_temperature(chosen, &analysis));
        if analysis.overran {
            output::note(format_args!(
                "note: the least work that gives a result took longer than --seconds allows"
            ));
        }
        let file = self.options.input.file_name();
        let name = self.findings.page.name().or(file.as_deref());
        all_written([
            self.keep.write(&analysis, &analysis.ensemble, name),
            session.print(|| json::analysis(&analysis), || summary::text(&analysis)),
            self.findings.write(&session.loaded, &analysis, name, annotations.as_deref()),
        ])
    }
}
