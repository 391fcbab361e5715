//! What the user has asked of the sampler.

use super::math::melt_communities;
use super::strategy::Moves;
use super::target::{COLDEST, Target};
use super::tuning::Limit;
use crate::error::{Error, Result, check_limit, check_positive};

pub(super) const MOST_TEMPERATURES: usize = 10_000;
const MOST_LADDERS: usize = 1024;
/// Graphs with more nodes get two ladders by default, not four, to save time and memory.
const MOST_NODES_FOR_FOUR: usize = 200_000;
/// By default, kept partitions take these bytes: in any case, for each node, and for each link.
const MEMORY: [usize; 3] = [16 << 20, 1600, 40];
/// The usual number of partitions to keep, and the bytes allowed to one who asks for a number.
const SAMPLES: usize = 256;
const MEMORY_ON_DEMAND: usize = 512 << 20;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Settings {
    pub(super) temperatures: Vec<f64>,
    pub(super) limit: Limit,
    pub(super) effort: f64,
    pub(super) moves: Moves,
    pub(super) ladders: Option<usize>,
    pub(super) frequencies: bool,
    pub(super) samples: Option<usize>,
    pub(super) memory: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            temperatures: Vec::new(),
            limit: Limit::Convergence,
            effort: 1.0,
            moves: Moves::All,
            ladders: None,
            frequencies: true,
            samples: None,
            memory: None,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let advice = "`Ensemble::at` gives any further ones afterwards";
        check_limit(
            "the number of temperatures",
            self.temperatures.len(),
            MOST_TEMPERATURES,
            advice,
        )?;
        for &temperature in &self.temperatures {
            check_positive("a temperature", temperature)?;
        }
        check_positive("the effort", self.effort)?;
        check_positive("the number of samples", self.samples.unwrap_or(SAMPLES) as f64)?;
        match self.limit {
            Limit::Sweeps(sweeps) => check_positive("the number of sweeps", sweeps as f64)?,
            Limit::Time(time) => check_positive("the time in seconds", time.as_secs_f64())?,
            Limit::Convergence => 0.0,
        };
        match self.ladders {
            Some(ladders) if !(2..=MOST_LADDERS).contains(&ladders) => {
                Err(Error::parameter("the number of ladders", ladders as f64, "between 2 and 1024"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses temperatures at which the rounding of Q, whose size is `unit`, would decide the
    /// weights.
    pub(super) fn check_temperatures(&self, unit: f64) -> Result<()> {
        let allowed = COLDEST * unit..=1e100 * unit;
        match self.temperatures.iter().find(|temperature| !allowed.contains(temperature)) {
            Some(&temperature) => {
                let requirement =
                    format!("between {:.1e} and {:.1e}", allowed.start(), allowed.end());
                Err(Error::parameter("a temperature", temperature, requirement))
            }
            None => Ok(()),
        }
    }

    /// The number of ladders, and the factor on the default budget. Further ladders are for
    /// further cores, so they bring their own.
    pub(super) fn ladders_and_effort(&self, nodes: usize) -> (usize, f64) {
        let usual = if nodes > MOST_NODES_FOR_FOUR { 2 } else { 4 };
        let count = self.ladders.unwrap_or(usual);
        (count, self.effort * (count as f64 / usual as f64).max(1.0))
    }

    /// How often the partitions of so many replicas may be kept.
    pub(super) fn moments(&self, target: &Target, replicas: usize) -> usize {
        let (nodes, [fixed, per_node, per_link]) = (target.places.len(), MEMORY);
        let usual = fixed + per_node * nodes + per_link * target.matrix.links.pair_count();
        let usual = if self.samples.is_some() { usual.max(MEMORY_ON_DEMAND) } else { usual };
        let each =
            super::frequency::Snapshot::bytes_for(nodes, 1.1 * melt_communities(nodes as f64));
        let affordable = self.memory.unwrap_or(usual) / each / replicas;
        if self.frequencies { self.samples.unwrap_or(SAMPLES).min(affordable).max(1) } else { 0 }
    }
}
