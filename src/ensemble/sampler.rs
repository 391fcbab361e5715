//! The sampler's settings.

use std::time::{Duration, Instant};

use super::goal::Goal;
use super::result::Ensemble;
use super::settings::{MOST_TEMPERATURES, Settings};
use super::strategy::Moves;
use super::tuning::Limit;
use crate::error::Result;
use crate::graph::Graph;
use crate::job::{Job, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::team::{Portable, Team, Venue};

/// Samples all partitions of a graph with weight exp(Q/T), by parallel tempering.
///
/// With no settings it finds its own temperatures, and runs until ⟨Q⟩ has a standard error of
/// 0.001 and T_c of 1%, or until a budget of work is spent. A sweep takes O(n + m), and memory is
/// linear too. The [module](super) outlines the method.
///
/// ```
/// use thermodularity::{NgModularity, Sampler, generate};
///
/// let ensemble = Sampler::new(generate::karate_club(), NgModularity).run()?;
/// assert!(ensemble.converged);
/// for at in &ensemble.temperatures {
///     println!("T = {:.5}: Q = {:.4}, C = {:.1}", at.temperature, at.modularity, at.heat_capacity);
/// }
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Sampler<'a> {
    pub(crate) graph: Graph,
    pub(crate) variant: Box<dyn GeneralizedModularity + 'a>,
    settings: Settings,
    pub(crate) job: Job<'a>,
    pub(crate) venue: Venue,
}

impl<'a> Sampler<'a> {
    /// A sampler for `graph` or `&graph`, and any variant of modularity.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        let (settings, job, venue) = Default::default();
        Self { graph: graph.into(), variant: Box::new(variant), settings, job, venue }
    }

    /// Reports exactly these temperatures, in this order: up to 10,000 of them. The sampler still
    /// places its own rungs. For Newman–Girvan modularity, transitions lie near T = 1/m.
    pub fn temperatures(mut self, temperatures: impl IntoIterator<Item = f64>) -> Self {
        self.settings.temperatures = temperatures.into_iter().take(MOST_TEMPERATURES + 1).collect();
        self
    }

    /// Multiplies the budget of work within which the stopping rule must be met. The default is 1.
    pub fn effort(mut self, factor: f64) -> Self {
        self.settings.effort = factor;
        self
    }

    /// Replaces the stopping rule: each replica makes this many sweeps, tuning included.
    pub fn sweeps(mut self, sweeps: usize) -> Self {
        self.settings.limit = Limit::Sweeps(sweeps);
        self
    }

    /// Replaces the stopping rule: the run takes about this long, set-up included.
    /// Its result then depends on the machine.
    pub fn time(mut self, time: Duration) -> Self {
        self.settings.limit = Limit::Time(time);
        self
    }

    /// Chooses the moves. The default is [`Moves::All`].
    pub fn moves(mut self, moves: Moves) -> Self {
        self.settings.moves = moves;
        self
    }

    /// Sets the number of independent ladders, from 2 to 1,024. Half start hot and half cold, and
    /// each can use a thread. The default is 4, or 2 above 200,000 nodes. More ladders
    /// than that raise the budget of work in proportion.
    pub fn ladders(mut self, ladders: usize) -> Self {
        self.settings.ladders = Some(ladders);
        self
    }

    /// Whether to keep partitions, for [`Ensemble::frequencies`] and λ₂. The default is to do so.
    pub fn frequencies(mut self, keep: bool) -> Self {
        self.settings.frequencies = keep;
        self
    }

    /// Sets how many partitions each ladder keeps of each rung, memory allowing, and at most one
    /// in four sweeps. A run that ends before its budget may keep only half. The default is 256.
    pub fn samples(mut self, samples: usize) -> Self {
        self.settings.samples = Some(samples);
        self
    }

    /// Sets the bytes that kept partitions may take. The default is 16 MiB, plus 1,600 bytes a node
    /// and 40 an edge, or 512 MiB if that is more and you set [`samples`](Self::samples). Each
    /// ladder keeps one or two of each rung in any case, at 1 to 4 bytes a node.
    pub fn sample_memory(mut self, bytes: usize) -> Self {
        self.settings.memory = Some(bytes);
        self
    }

    /// Keeps the run's progress in a file, and resumes from that file if it exists. The result is
    /// that of an unbroken run, on any number of threads or ranks.
    ///
    /// The file is replaced atomically every so often, and when the progress callback cancels the
    /// run. It stays when the run ends. One of another graph, seed or settings is an error.
    #[cfg(feature = "serde")]
    pub fn checkpoint(mut self, file: impl Into<crate::Checkpoint>) -> Self {
        self.venue.checkpoint = Some(file.into());
        self
    }

    /// Shares the work among processes, which must all make the same call. Each gets the result
    /// that one would get alone. No more of them can sweep than there are [ladders](Self::ladders).
    #[cfg(feature = "serde")]
    pub fn ranks(mut self, ranks: &crate::Ranks) -> Self {
        self.venue.ranks = Some(ranks.clone());
        self
    }

    job_setters!();

    /// Runs the sampler.
    ///
    /// # Errors
    /// Before any sampling, if a setting is out of range or [the matrix](ModularityMatrix::new)
    /// cannot be built. Later if the run is cancelled before its first measurement, a checkpoint
    /// cannot be read or written, or another rank fails.
    pub fn run(&self) -> Result<Ensemble> {
        let sample =
            |team: &Team| self.sample_on(&self.graph, (Goal::Curves, None), (&self.job, team));
        self.venue.together(|| {
            self.check()?;
            self.job.run(|| self.host(&[], (), sample))
        })
    }

    /// Does some `work` with this sampler's ranks and checkpoint. Its result may depend on further
    /// `graphs` and on `more` settings.
    pub(crate) fn host<T>(
        &self,
        graphs: &[Graph],
        more: impl Portable,
        work: impl FnOnce(&Team) -> Result<T>,
    ) -> Result<T> {
        let mut settings = self.settings.clone();
        // A resumed run may have more or less time.
        if let Limit::Time(time) = &mut settings.limit {
            *time = Duration::ZERO;
        }
        let network = (&self.graph, &*self.variant, graphs);
        self.venue.host(network, (self.job.seed, settings, more), &self.job.monitor, work)
    }

    /// Refuses settings that are out of range.
    pub(crate) fn check(&self) -> Result<()> {
        self.settings.check()
    }

    /// The [time](Self::time) that the run is to take, if that is its budget.
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        match self.settings.limit {
            Limit::Time(time) => Some(time),
            _ => None,
        }
    }

    /// Runs on the current threads, with any `graph`, and a `time` that replaces its own limit.
    pub(crate) fn sample_on(
        &self,
        graph: &Graph,
        (goal, time): (Goal, Option<Duration>),
        workers: (&Job, &Team),
    ) -> Result<Ensemble> {
        let (start, limit) = (Instant::now(), time.map_or(self.settings.limit, Limit::Time));
        let matrix = ModularityMatrix::new(graph, &*self.variant)?;
        let settings = Settings { limit, ..self.settings.clone() };
        super::goal::run((graph, &matrix), (&settings, goal), workers, start)
    }
}
