//! `thermodularity sample`

use std::time::Duration;

use clap::{Args, ValueEnum};
use thermodularity::ensemble::{Averages, Estimate, Moves, Stop};
use thermodularity::report::Figures;
use thermodularity::{Ensemble, Graph, Ranks, Sampler, json};

use crate::figures::FigureFolder;
use crate::files::all_written;
use crate::input::Loaded;
use crate::keep::Keep;
use crate::options::{Options, duration};
use crate::output::{self, number};
use crate::save::Save;
use crate::session::Session;
use crate::{Result, progress, ranks};

#[derive(Args)]
pub struct Sample {
    #[command(flatten)]
    options: Options,

    /// Report exactly these temperatures [default: from frozen to random]
    #[arg(long, value_name = "T,T,…", value_delimiter = ',', allow_hyphen_values = true)]
    temperatures: Vec<f64>,

    #[command(flatten)]
    length: Length,

    /// Skip the frequency matrices and λ₂
    #[arg(long)]
    no_frequencies: bool,

    /// The moves to make
    #[arg(long, default_value = "all")]
    moves: MoveSet,

    #[command(flatten)]
    figures: FigureFolder,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    keep: Keep,
}

/// How long to sample.
#[derive(Args)]
pub struct Length {
    /// Make this many sweeps, instead of running until converged
    #[arg(long, value_name = "N", group = "limit")]
    sweeps: Option<usize>,

    /// Take this long, instead of running until converged
    #[arg(long, value_name = "S", group = "limit", allow_hyphen_values = true)]
    seconds: Option<f64>,

    /// Allow this many times the default work to converge
    #[arg(long, value_name = "X", group = "limit", allow_hyphen_values = true)]
    effort: Option<f64>,

    /// The number of independent ladders, each of which can use a thread [default: 4]
    #[arg(long, value_name = "N")]
    ladders: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MoveSet {
    /// Everything that helps
    All,
    /// Only the published algorithm, which is wrong at sharp transitions
    Paper,
}

impl Sample {
    pub fn run(&self, ranks: Option<&Ranks>) -> Result<()> {
        let files = self.figures.add_to(self.save.files()?, Figures::names_for_ensembles());
        let mut session = Session::open(&self.options, self.keep.files(files, ranks))?;
        let watcher = progress::watch()?;
        let moves = match self.moves {
            MoveSet::All => Moves::All,
            MoveSet::Paper => Moves::Paper,
        };
        let spent = session.reading_time();
        let ensemble = session.compute(|graph, variant| {
            (self.length.apply(self.keep.apply(Sampler::new(graph, variant), ranks), spent)?)
                .temperatures(self.temperatures.iter().copied())
                .frequencies(!self.no_frequencies)
                .moves(moves)
                .seed(self.options.seed)
                .progress(watcher)
                .run()
        })?;
        if !ranks::leads(ranks) {
            return Ok(());
        }
        if ensemble.diagnostics.stop == Stop::SetUp {
            output::note(format_args!("note: the set-up alone took longer than --seconds allows"));
        }
        let graph = session.graph();
        all_written([
            self.keep.write(&ensemble, &ensemble, self.options.input.file_name().as_deref()),
            write(&session.loaded, &ensemble, &self.save, &self.figures),
            session.print(|| json::ensemble(graph, &ensemble), || text(graph, &ensemble)),
        ])
    }
}

/// Writes the best partition and the figures, if the user asked for them.
pub fn write(
    loaded: &Loaded,
    ensemble: &Ensemble,
    save: &Save,
    folder: &FigureFolder,
) -> Result<()> {
    all_written([
        save.write(loaded, &ensemble.best.partition, &[]),
        folder.write(|| Figures::of_ensemble(&loaded.graph, ensemble)),
    ])
}

impl Length {
    /// `spent` is the time that the command has already taken.
    pub fn apply<'a>(
        &self,
        mut sampler: Sampler<'a>,
        spent: Duration,
    ) -> thermodularity::Result<Sampler<'a>> {
        if let Some(ladders) = self.ladders {
            sampler = sampler.ladders(ladders);
        }
        Ok(match (self.sweeps, self.seconds) {
            (Some(sweeps), _) => sampler.sweeps(sweeps),
            (_, Some(seconds)) => {
                let time = duration(seconds)?;
                sampler.time(time.saturating_sub(spent).max(time.min(Duration::from_nanos(1))))
            }
            _ => sampler.effort(self.effort.unwrap_or(1.0)),
        })
    }
}

pub fn text(graph: &Graph, ensemble: &Ensemble) -> String {
    let edges = graph.edge_count() as f64;
    let row = |at: &Averages| {
        vec![
            format!("{:.3e}", at.temperature),
            number(edges * at.temperature),
            format!("{:.4}", at.modularity),
            format!("{:.2}", at.heat_capacity.value),
            format!("{:.2}", at.entropy.value),
            format!("{:.1}", at.communities.value),
            format!("{:.1}", at.community_size.value),
            at.lambda2.map_or("–".into(), |lambda2| format!("{:.3}", lambda2.value)),
            if at.converged { "" } else { "not converged" }.into(),
        ]
    };
    let headings = ["T", "m·T", "⟨Q⟩", "C", "entropy", "communities", "size", "λ₂", ""];
    let table = output::table(&headings, ensemble.temperatures.iter().map(row));
    let best = output::headline("Best partition", &ensemble.best);
    format!("{table}\n{best}{}{}", transitions(graph, ensemble), convergence(ensemble))
}

/// A line for each peak of the heat capacity.
pub fn transitions(graph: &Graph, ensemble: &Ensemble) -> String {
    let mut text = String::new();
    for (rank, peak) in ensemble.peaks.iter().enumerate().take(5) {
        let Estimate { value, error } = peak.temperature;
        text += &format!(
            "{}: T = {value:.3e} ± {:.1}% (m·T = {}){}\n",
            if rank == 0 { "Transition" } else { "Lesser peak" },
            100.0 * error / value,
            number(value * graph.edge_count() as f64),
            if peak.bimodal { ", where Q is bimodal" } else { "" },
        );
    }
    text
}

fn convergence(ensemble: &Ensemble) -> String {
    let open = ensemble.temperatures.iter().filter(|at| !at.converged).count();
    let state = match (ensemble.converged, open) {
        (true, _) => "Converged".into(),
        (false, 0) => "T_c is not yet known to 1%".into(),
        (false, _) => {
            format!("Not converged at {open} of {} temperatures", ensemble.temperatures.len())
        }
    };
    closing_line(ensemble, &state, ensemble.converged)
}

/// The `state` that a run has reached, with advice if it is not yet done.
pub fn closing_line(ensemble: &Ensemble, state: &str, is_done: bool) -> String {
    let (sweeps, ladders) = (ensemble.diagnostics.sweeps, ensemble.diagnostics.ladders);
    let can_help = !is_done && ensemble.diagnostics.stop == Stop::Budget;
    let advice = if can_help { "; --effort or --seconds allows more" } else { "" };
    format!("{state} after {sweeps} sweeps of {ladders} ladders{advice}.\n")
}
