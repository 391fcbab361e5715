//! The options that all commands on a graph share.

use std::time::Duration;

use clap::Args;
use clap::error::ErrorKind;
use thermodularity::{Error, Variant, VariantName};

use crate::input::{self, Input};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub input: Input,

    /// The kind of modularity [default: ng, or rb if --gamma is given]
    #[arg(long, help_heading = "Common options")]
    variant: Option<VariantName>,

    /// The resolution γ: higher values give smaller communities [default: 1; rn and afg have none]
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Common options")]
    gamma: Option<f64>,

    /// The weight ω that ties a node to itself in another layer [default: 1]
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Common options")]
    omega: Option<f64>,

    /// The seed of the random numbers
    #[arg(long, value_name = "K", default_value_t = 0, help_heading = "Common options")]
    pub seed: u64,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Common options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Print one JSON object instead of tables
    #[arg(long, help_heading = "Common options")]
    pub json: bool,

    /// Also report the seconds spent reading and computing
    #[arg(long, help_heading = "Common options")]
    pub timings: bool,
}

impl Options {
    /// Lets every variant do without `--gamma`, for a command that chooses the resolution itself.
    pub fn free_gamma(&mut self) {
        self.gamma = self.gamma.or(self.variant.and_then(VariantName::free_gamma));
    }

    /// The variant that the options name. Exits with a usage error if they do not fit together.
    pub fn variant(&self) -> Variant {
        Variant::new(self.variant, self.gamma, self.omega).unwrap_or_else(|error| {
            let message = format!("{}\n", input::message(&error));
            clap::Error::raw(ErrorKind::ArgumentConflict, message).exit()
        })
    }
}

/// The value of `--seconds` as a duration.
pub fn duration(seconds: f64) -> Result<Duration, Error> {
    let duration = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    duration.ok_or_else(|| Error::parameter("--seconds", seconds, "finite and positive"))
}
