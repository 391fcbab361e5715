//! `thermodularity scan`

use std::path::PathBuf;

use clap::Args;
use thermodularity::io;
use thermodularity::optimize::{Effort, Profile, Scan as Scanner, Step, Stop};
use thermodularity::report::Figures;

use crate::figures::FigureFolder;
use crate::files::{Files, all_written, has_headings};
use crate::options::Options;
use crate::output::{self, number};
use crate::session::Session;
use crate::{Result, progress};

const LISTED_STEPS: usize = 30;

#[derive(Args)]
pub struct Scan {
    /// The lowest resolution γ [default: 0.25, or the like for the variant]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    from: Option<f64>,

    /// The highest resolution γ [default: 8, or the like for the variant]
    #[arg(long, value_name = "Y", allow_hyphen_values = true)]
    to: Option<f64>,

    /// Accept a slightly lower modularity, several times sooner
    #[arg(long, group = "effort")]
    quick: bool,

    /// Search for this many rounds at each resolution that is tried
    #[arg(long, value_name = "N", group = "effort")]
    rounds: Option<usize>,

    /// Write a row for each step
    #[arg(long, value_name = "FILE.csv")]
    table: Option<PathBuf>,

    #[command(flatten)]
    figures: FigureFolder,

    /// Let outputs replace files that this program did not write, though never an input
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    options: Options,
}

impl Scan {
    pub fn run(mut self) -> Result<()> {
        self.options.free_gamma();
        let usual = if self.quick { Effort::Quick } else { Effort::Standard };
        let effort = self.rounds.map_or(usual, Effort::Rounds);
        let is_own = |start: &str| has_headings(start, Profile::HEADINGS);
        let files = Files::default().overwrites(self.overwrite);
        let files = self.figures.add_to(files, Figures::names_for_scans());
        let files = self.table.iter().fold(files, |files, path| files.writes(path, is_own));
        let mut session = Session::open(&self.options, files)?;
        let watch = progress::watch()?;
        let profile = session.compute(|graph, variant| {
            let scan = Scanner::new(graph, variant).range(self.from, self.to).effort(effort);
            scan.seed(self.options.seed).progress(watch).run()
        })?;
        let mut outcomes = vec![session.print(|| &profile, || text(&profile))];
        if let Some(path) = &self.table {
            let outcome = io::write_atomically(path, |file| profile.write_csv(file));
            outcomes.push(outcome.map_err(Into::into));
        }
        outcomes.push(self.figures.write(|| Figures::of_scan(&profile)));
        all_written(outcomes)
    }
}

fn text(Profile { steps, stop, seed, .. }: &Profile) -> String {
    // A step's width is a ratio, unless the range reaches 0.
    let is_positive = steps[0].from > 0.0;
    let width = |step: &Step| if is_positive { step.to / step.from } else { step.to - step.from };
    let mut listed: Vec<&Step> = steps.iter().collect();
    listed.sort_by(|a, b| width(b).total_cmp(&width(a)));
    listed.truncate(LISTED_STEPS);
    listed.sort_by(|a, b| a.from.total_cmp(&b.from));
    let row = |step: &Step| {
        let ends = [step.from, step.to].map(number);
        let scores = step.modularity.map(|it| format!("{it:.6}"));
        ends.into_iter().chain(output::outline(&step.partition)).chain(scores).collect()
    };
    let headings =
        ["from γ", "to γ", "communities", "largest", "lone nodes", "Q at first", "Q at last"];
    let title = if *stop == Stop::Proven { "Proven optima" } else { "Best partitions" };
    let advice = "they are narrower, and --table and --json have them all";
    format!(
        "{title} by the resolution γ, with seed {seed}:\n\n{}{}\nA wide step does not show that its \
         communities are real. `analyze` finds the levels that are.\n",
        output::table(&headings, listed.into_iter().map(row)),
        output::remainder(steps.len(), LISTED_STEPS, advice),
    )
}
