//! `thermodularity analyze`

use std::path::PathBuf;

use clap::Args;
use thermodularity::analysis::{Analyzer, Grouping, Table};
use thermodularity::{Sampler, io, json};

use crate::figures::Page;
use crate::files::{Files, all_written, has_headings};
use crate::input::LabelOptions;
use crate::options::Options;
use crate::output::{self, number};
use crate::sample::Length;
use crate::save::Save;
use crate::session::Session;
use crate::{Result, progress, summary};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    page: Page,

    /// Also test your own communities: a file with a node and its label on each line, or a node attribute
    #[arg(long, value_name = "PARTITION")]
    partition: Option<PathBuf>,

    /// Write the communities, borders, levels, nodes, hierarchy and curves as CSV files into this folder
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,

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
    save: Save,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Analyze {
    pub fn run(&self) -> Result<()> {
        let mut session = Session::open(&self.options, self.files()?)?;
        let annotations = self.page.annotations(&self.labels, &session.loaded)?;
        let given = self.null_networks.as_ref().map(|it| session.loaded.counterparts(it));
        let given = given.transpose()?;
        let own = self.partition.as_ref().map(|it| self.labels.labels(&session.loaded, it));
        let own = own.transpose()?;
        let own = own.as_ref().map(io::Labels::complete).transpose()?;
        let watcher = progress::watch()?;
        let spent = session.reading_time();
        let analysis = session.compute(|graph, variant| {
            let analyzer = Analyzer::from(self.length.apply(Sampler::new(graph, variant), spent)?);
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
        if let Some(chosen) = self.temperature.filter(|&chosen| chosen != analysis.temperature) {
            let [chosen, used] = [chosen, analysis.temperature].map(number);
            output::note(format_args!(
                "note: the temperature {chosen} is below all that were sampled, so {used} is used"
            ));
        }
        if analysis.overran {
            output::note(format_args!(
                "note: the least work that gives a result took longer than --seconds allows"
            ));
        }
        let mut outcomes =
            vec![session.print(|| json::analysis(&analysis), || summary::text(&analysis))];
        outcomes.push(self.page.write(
            &analysis,
            self.options.input.path(),
            annotations.as_deref(),
        ));
        for (table, path) in self.table_paths() {
            let outcome = io::write_atomically(path, |file| analysis.write_csv(table, file));
            outcomes.push(outcome.map_err(Into::into));
        }
        let shown = analysis.description(self.communities_from);
        let figures = shown.figures();
        outcomes.push(self.save.write(&session.loaded, &shown.partition.partition, &figures));
        all_written(outcomes)
    }

    fn files(&self) -> Result<Files> {
        let mut files = self.page.add_to(self.save.files()?.reads(&self.null_networks));
        files = files.reads(&self.partition);
        files = self.tables.as_deref().into_iter().fold(files, Files::makes);
        for (table, path) in self.table_paths() {
            files = files.writes(path, move |start| is_table(table, start));
        }
        Ok(files)
    }

    fn table_paths(&self) -> impl Iterator<Item = (Table, PathBuf)> {
        self.tables.iter().flat_map(|folder| {
            Table::ALL.iter().map(|&table| (table, folder.join(table.file_name())))
        })
    }
}

/// Whether a file has just a table's headings, quoted as we do. Version 0.1.0 did not write the
/// errors at their end.
fn is_table(table: Table, start: &str) -> bool {
    let all = table.headings();
    let errors = all.iter().rev().take_while(|heading| heading.ends_with("_error")).count();
    has_headings(start, all) || has_headings(start, &all[..all.len() - errors])
}
