//! The command line: arguments, progress bars, signals and printing.

mod analyze;
mod borders;
mod figures;
mod files;
mod findings;
mod generate;
mod input;
mod keep;
mod levels;
mod optimize;
mod options;
mod output;
mod progress;
mod ranks;
mod report;
mod sample;
mod save;
mod scan;
mod score;
mod session;
mod signals;
mod spectral;
mod summary;
mod tested;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use thermodularity::Ranks;

/// Whatever stops a command. Its message is all that the user needs.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Is a network's community structure real?
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say whether the communities are real, which are solid, and how they nest
    Analyze(Box<analyze::Analyze>),
    /// Find the communities whose borders are real, or test your own, without sampling
    Borders(borders::Borders),
    /// Sample all partitions with weight exp(Q/T), and print Q(T) and C(T)
    Sample(sample::Sample),
    /// Make the page, tables and figures of a saved run, without sampling again
    Report(report::Report),
    /// Find the partition with the highest modularity
    Optimize(optimize::Optimize),
    /// Find the best partition at every resolution in a range
    Scan(scan::Scan),
    /// Split the graph in two by the leading eigenvector
    Bisect(spectral::Bisect),
    /// Split the graph by leading eigenvectors for as long as modularity rises
    Ssgb(spectral::Ssgb),
    /// Print the modularity of a partition
    Score(score::Score),
    /// Print a model network as an edge list
    Generate(generate::Generate),
}

impl Command {
    fn run(self, ranks: Option<&Ranks>) -> Result<()> {
        match self {
            Self::Analyze(command) => command.run(ranks),
            Self::Sample(command) => command.run(ranks),
            _ if !ranks::leads(ranks) => Ok(()),
            Self::Borders(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Optimize(command) => command.run(),
            Self::Scan(command) => command.run(),
            Self::Bisect(command) => command.run(),
            Self::Ssgb(command) => command.run(),
            Self::Score(command) => command.run(),
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let ranks = match ranks::join() {
        Ok(ranks) => ranks,
        Err(error) => return status(Err(error)),
    };
    let Some(ranks) = &ranks else { return status(command.run(None)) };
    if !ranks::leads(Some(ranks)) {
        output::silence();
    }
    status(ranks.together(|| command.run(Some(ranks))))
}

fn status(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {}", input::message(&*error)));
            ExitCode::FAILURE
        }
    }
}
