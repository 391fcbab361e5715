//! The public entry point.

use std::hash::Hash;

use super::resolution::{Family, with_count};
use super::start::Start;
use super::{Effort, exact, maximise};
use crate::error::{Error, Result, check_length};
use crate::graph::Graph;
use crate::job::{Job, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::partition::{Partition, ScoredPartition};

/// Why the [`Optimizer`] stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// The graph is so small that all partitions were compared: none is better.
    Proven,
    /// The effort was spent. A better partition may exist.
    Finished,
    /// The progress callback cancelled the run.
    Cancelled,
}

/// What the [`Optimizer`] found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Optimum {
    /// The best partition that it met. Each community is connected, unless it holds a fixed group.
    pub best: ScoredPartition,
    /// If a [number of communities](Optimizer::communities) was set: the resolution at which they
    /// were found, and at which `best` has its Q.
    #[cfg_attr(feature = "serde", serde(default))]
    pub gamma: Option<f64>,
    /// Why it looked no further.
    pub stop: Stop,
    /// The seed of the run.
    #[cfg_attr(feature = "serde", serde(default))]
    pub seed: u64,
}

/// Looks for the partition with the highest Q = Σ 1ₛᵀM1ₛ / norm, for any variant.
///
/// It moves single nodes and clusters of every size, as the Leiden algorithm does (Traag, Waltman
/// and van Eck, 2019), and anneals those moves. Each community of the result is connected, so an
/// isolated node is alone. Ties are broken by the seed, never by rounding, so the unit of weight
/// changes nothing. Up to 12 nodes, every [`Effort`] gives the proven optimum.
///
/// A cycle through all sizes takes about O(n + m) time and memory. The standard effort makes up to
/// 26 of them, and more on a small graph. A search needs that memory on each thread.
///
/// ```
/// use thermodularity::optimize::{Effort, Optimizer};
/// use thermodularity::{NgModularity, generate};
///
/// let graph = generate::karate_club();
/// let best = Optimizer::new(&graph, NgModularity).run()?.best;
/// assert!((best.modularity - 0.419790).abs() < 1e-6);
/// assert_eq!(best.partition.community_count(), 4);
///
/// let search = Optimizer::new(&graph, NgModularity).effort(Effort::Rounds(3));
/// assert_eq!(search.start(best.partition.clone()).run()?.best, best);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Optimizer<'a> {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity + 'a>,
    effort: Effort,
    start: Option<Start>,
    is_fixed: bool,
    communities: Option<usize>,
    job: Job<'a>,
}

impl<'a> Optimizer<'a> {
    /// An optimiser with the standard effort.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        let (graph, variant) = (graph.into(), Box::new(variant));
        let (effort, job) = (Effort::default(), Job::default());
        Self { graph, variant, effort, start: None, is_fixed: false, communities: None, job }
    }

    /// Sets how hard to try. The default is [`Effort::Standard`].
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Starts from this partition. The result is never worse, even if the run is cancelled.
    ///
    /// [`Effort::Quick`] only improves it. The other efforts also try a fresh start.
    pub fn start(self, partition: Partition) -> Self {
        self.partial_start(partition.labels().iter().map(Some))
    }

    /// Like [`start`](Self::start), from a label or `None` for each node. Those without start alone.
    pub fn partial_start<L: Hash + Eq>(self, labels: impl IntoIterator<Item = Option<L>>) -> Self {
        Self { start: Some(Start::new(labels)), ..self }
    }

    /// Whether the groups of the start stay together, and apart from each other. Only the nodes
    /// without a label are then placed: in those groups, or in new ones. The default is no.
    pub fn fix(self, is_fixed: bool) -> Self {
        Self { is_fixed, ..self }
    }

    /// Asks for exactly `count` communities, at a [resolution](Optimum::gamma) that favours so many.
    ///
    /// None is a single node or a scrap of a few, unless it is a whole component. If the number
    /// jumps past `count` as γ rises, the communities that cost least to join are joined. It takes
    /// up to about twenty runs at the standard or the quick effort, and a higher effort once.
    pub fn communities(self, count: usize) -> Self {
        Self { communities: Some(count), ..self }
    }

    job_setters!();

    /// Runs the optimiser.
    ///
    /// # Errors
    /// If the graph has no edges, the variant is undefined for it, the start has a different
    /// number of nodes, or the budget or the number of threads is zero. Also if nodes are fixed
    /// without a start, or a number of communities is impossible or comes with a start.
    pub fn run(self) -> Result<Optimum> {
        self.effort.check()?;
        let refuse = |what, reason: &str| Err(Error::Undefined { what, reason: reason.into() });
        match (&self.start, self.communities) {
            (None, _) if self.is_fixed => refuse("fixing nodes", "there is no start to say which"),
            (None, _) => Ok(()),
            (Some(_), Some(_)) => refuse("a start", "a number of communities is set as well"),
            (Some(Start { partition, .. }), None) => check_length(
                "the starting partition",
                self.graph.node_count(),
                partition.node_count(),
            ),
        }?;
        let (effort, Job { seed, monitor, .. }) = (self.effort, &self.job);
        self.job.run(|| {
            let matrix = ModularityMatrix::new(&self.graph, &self.variant)?;
            let (best, gamma, is_proven) = match (self.communities, &self.start) {
                (Some(count), _) => {
                    let family = Family::new(&self.graph, &*self.variant, &matrix)?;
                    let (best, gamma) = with_count(&family, count, effort, *seed, monitor)?;
                    (best, Some(gamma), false)
                }
                (_, Some(start)) if self.is_fixed => {
                    let pinned = start.pinned(&matrix);
                    let unions = maximise(&pinned.matrix, effort, None, *seed, monitor).partition;
                    (
                        matrix.scored(pinned.expand(&unions)),
                        None,
                        exact::is_feasible(&pinned.matrix),
                    )
                }
                (_, start) => {
                    let start = start.as_ref().map(|start| &start.partition);
                    (
                        maximise(&matrix, effort, start, *seed, monitor),
                        None,
                        exact::is_feasible(&matrix),
                    )
                }
            };
            let stop = match (is_proven, monitor.is_cancelled()) {
                (true, _) => Stop::Proven,
                (_, true) => Stop::Cancelled,
                _ => Stop::Finished,
            };
            Ok(Optimum { best, gamma, stop, seed: *seed })
        })
    }
}
