//! The ensemble of all partitions, each with weight exp(Q/T). See [`Sampler`].
//!
//! A *ladder* has one replica on each of its *rungs*, from random partitions to frozen ones.
//! Replicas move nodes and clusters side by side in SIMD lanes, regrow dense cores one at a time,
//! and exchange rungs. Rounds of tuning place the rungs. The last round's histograms of Q give the
//! number of partitions at each Q, and with it the averages at any temperature. Ladders that
//! started hot and cold give the error bars.
//!
//! `docs/sampler.md` has the whole method, and its limits.

mod assess;
mod connection;
mod estimate;
mod evidence;
mod exact;
mod frequency;
mod goal;
mod histogram;
mod inert;
#[cfg(test)]
mod invariance;
mod ladder;
mod lanes;
mod math;
mod plan;
mod record;
mod regrowth;
mod result;
mod round;
mod run;
mod rung;
mod sampler;
mod settings;
#[cfg(feature = "serde")]
mod stored;
mod strategy;
mod target;
mod tuning;

pub use estimate::{Distribution, Estimate, Peak};
pub use evidence::Averages;
pub use exact::{ExactAverages, exact_averages};
pub use frequency::Frequencies;
pub(crate) use goal::Goal;
pub use result::{Diagnostics, Ensemble, Stop};
pub use sampler::Sampler;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredEnsemble;
pub use strategy::Moves;
