//! `thermodularity report`

use std::path::PathBuf;

use clap::Args;
use thermodularity::analysis::Grouping;
use thermodularity::{SavedRun, json};

use crate::files::all_written;
use crate::findings::Findings;
use crate::input::Loaded;
use crate::session::print;
use crate::{Result, findings, sample, summary};

#[derive(Args)]
pub struct Report {
    /// A file that `analyze --save` or `sample --save` wrote
    #[arg(value_name = "FILE")]
    run: PathBuf,

    /// Another temperature for the consensus, the overlaps and the hierarchy
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    temperature: Option<f64>,

    /// The communities that all outputs describe [default: those of the saved run]
    #[arg(long, value_name = "WHICH")]
    communities_from: Option<Grouping>,

    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    findings: Findings,
}

impl Report {
    pub fn run(&self) -> Result<()> {
        let _files = self.findings.files()?.reads([&self.run]).check()?;
        let saved = SavedRun::load(&self.run)?;
        if !saved.is_analysis() {
            return self.of_samples(saved);
        }
        let name = self.findings.page.name().or(saved.name()).map(String::from);
        let mut analysis = saved.into_analysis()?;
        let loaded = Loaded::from(&analysis.graph);
        let annotations = self.findings.annotations(&loaded)?;
        analysis.communities_from = self.communities_from.unwrap_or(analysis.communities_from);
        if let Some(temperature) = self.temperature {
            analysis = analysis.at_temperature(temperature)?;
            findings::note_temperature(temperature, &analysis);
        }
        let fields = self.json.then(|| json::analysis(&analysis));
        all_written([
            print(&analysis.graph, fields, || summary::text(&analysis)),
            self.findings.write(&loaded, &analysis, name.as_deref(), annotations.as_deref()),
        ])
    }

    fn of_samples(&self, saved: SavedRun) -> Result<()> {
        let is_changed = self.temperature.is_some() || self.communities_from.is_some();
        if is_changed || self.findings.needs_an_analysis() {
            let reason = "this is a run of `sample`, which gives only curves, --figures and \
                          --output; for the rest, save a run of `analyze`";
            return Err(format!("{}: {reason}", self.run.display()).into());
        }
        let ensemble = saved.into_ensemble();
        let (graph, Findings { page, save, .. }) = (ensemble.graph(), &self.findings);
        let fields = self.json.then(|| json::ensemble(graph, &ensemble));
        all_written([
            sample::write(&Loaded::from(graph), &ensemble, save, &page.folder),
            print(graph, fields, || sample::text(graph, &ensemble)),
        ])
    }
}
