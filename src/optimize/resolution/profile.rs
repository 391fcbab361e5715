//! What a scan returns.

use std::io::{self, Write};

use crate::io::{Cell, write_csv};
use crate::optimize::Stop;
use crate::partition::Partition;

/// The best partition at every resolution of a range. From [`Scan`](super::Scan).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Profile {
    /// The steps by rising γ. Each ends where the next begins, and there the two have the same Q.
    pub steps: Vec<Step>,
    /// Why the scan looked no further.
    pub stop: Stop,
    /// The seed of the run.
    pub seed: u64,
}

/// A range of resolutions on which one partition is the best that was found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Step {
    /// The lowest γ of the step.
    pub from: f64,
    /// The highest.
    pub to: f64,
    /// Q at `from` and at `to`.
    pub modularity: [f64; 2],
    /// The community of each node.
    #[cfg_attr(feature = "serde", serde(rename = "membership"))]
    pub partition: Partition,
}

impl Profile {
    /// The columns of [`write_csv`](Self::write_csv).
    pub const HEADINGS: &[&str] =
        &["from", "to", "communities", "largest", "lone_nodes", "modularity_from", "modularity_to"];

    /// The step that holds `gamma`, if it is in the range.
    pub fn at(&self, gamma: f64) -> Option<&Step> {
        self.steps.iter().find(|step| (step.from..=step.to).contains(&gamma))
    }

    /// Writes a row for each step, as CSV.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_csv(&self, output: impl Write) -> io::Result<()> {
        let rows = self.steps.iter().map(|step| {
            let it = &step.partition;
            let [count, largest, lone] =
                [it.community_count(), it.largest_size(), it.lone_count()].map(|it| it as f64);
            let [first, last] = step.modularity;
            [step.from, step.to, count, largest, lone, first, last].map(Cell::Number)
        });
        write_csv(output, Self::HEADINGS, rows)
    }
}
