//! The command line: arguments, progress bars, signals and printing.

mod analyze;
mod borders;
mod figures;
mod files;
mod generate;
mod input;
mod levels;
mod optimize;
mod options;
mod output;
mod progress;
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
    Analyze(analyze::Analyze),
    /// Find the communities whose borders are real, or test your own, without sampling
    Borders(borders::Borders),
    /// Sample all partitions with weight exp(Q/T), and print Q(T) and C(T)
    Sample(sample::Sample),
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

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Analyze(command) => command.run(),
        Command::Borders(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Optimize(command) => command.run(),
        Command::Scan(command) => command.run(),
        Command::Bisect(command) => command.run(),
        Command::Ssgb(command) => command.run(),
        Command::Score(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {}", input::message(&*error)));
            ExitCode::FAILURE
        }
    }
}
