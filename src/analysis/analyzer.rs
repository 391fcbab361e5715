//! The settings of an analysis.

use super::description::Grouping;
use super::null_test::NullSource;
use super::result::Analysis;
use super::tested::Given;
use super::timetable::Timetable;
use crate::ensemble::Sampler;
use crate::error::{Error, Result, check_length, check_limit, check_positive};
use crate::graph::{Graph, Pruned};
use crate::job::{Job, job_setters};
use crate::modularity::GeneralizedModularity;
use crate::partition::Partition;

const MOST_NULLS: usize = 1_000_000;

/// Says whether a network's communities are real, which are solid, and how they nest.
///
/// It compares the network with null networks, and finds the communities whose
/// [borders are real](crate::BorderTest). It also samples the partitions, and reads a consensus,
/// each community's cohesion, each node's memberships and a hierarchy from the samples. Sampling
/// takes most of the time, and memory stays linear in the graph. To change how the partitions are
/// sampled, configure a [`Sampler`] and pass it to `Analyzer::from`. Its
/// [time limit](Sampler::time), checkpoint and ranks then hold for the whole analysis.
///
/// ```
/// use thermodularity::analysis::{Analyzer, Verdict};
/// use thermodularity::{NgModularity, generate};
///
/// let analysis = Analyzer::new(generate::karate_club(), NgModularity).run()?;
/// assert_eq!(analysis.verdict, Verdict::Robust);
/// for community in &analysis.distinct_communities {
///     println!("{} nodes, cohesion {:.2}", community.size, community.cohesion);
/// }
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Analyzer<'a> {
    pub(super) sampler: Sampler<'a>,
    pub(super) nulls: Option<usize>,
    pub(super) null_source: NullSource<'a>,
    pub(super) given: Option<Given>,
    pub(super) communities_from: Grouping,
    pub(super) temperature: Option<f64>,
    pub(super) prunes: bool,
    pub(super) converges_curves: bool,
    job: Job<'a>,
}

/// Keeps all of the sampler's settings, except that frequencies are always on.
impl<'a> From<Sampler<'a>> for Analyzer<'a> {
    fn from(mut sampler: Sampler<'a>) -> Self {
        let job = std::mem::take(&mut sampler.job);
        Self {
            sampler: sampler.frequencies(true),
            nulls: None,
            null_source: NullSource::Default,
            given: None,
            communities_from: Grouping::default(),
            temperature: None,
            prunes: false,
            converges_curves: false,
            job,
        }
    }
}

impl<'a> Analyzer<'a> {
    /// An analyzer for `graph` or `&graph`, and any variant of modularity.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        Sampler::new(graph, variant).into()
    }

    /// Sets the number of null networks. It takes 19 to beat chance. By default the test stops as
    /// soon as its answer is clear, after at most 99.
    pub fn nulls(self, count: usize) -> Self {
        Self { nulls: Some(count), ..self }
    }

    /// Replaces [`null_network`](super::null_network). `model` gets the sampled graph and a seed,
    /// and returns a random network on the same nodes, best made by [`Graph::with_edges`], or by
    /// [`Graph::with_arcs`] or [`Graph::with_signed_edges`] for a graph of that kind.
    pub fn null_model(
        self,
        model: impl Fn(&Graph, u64) -> Result<Graph> + Send + Sync + 'a,
    ) -> Self {
        Self { null_source: NullSource::Model(Box::new(model)), ..self }
    }

    /// Tests against these networks, such as ones built from shuffled data. They have the graph's
    /// nodes in the graph's order, which [`Graph::with_edges_of`] sees to. All are used, unless
    /// [`nulls`](Self::nulls) asks for fewer.
    pub fn null_networks(self, networks: impl IntoIterator<Item = Graph>) -> Self {
        Self { null_source: NullSource::Given(networks.into_iter().collect()), ..self }
    }

    /// Also [tests](Analysis::tested) these communities, which may have been found on this same
    /// graph. The rest of the analysis does not depend on them.
    pub fn partition(self, partition: Partition) -> Self {
        self.labels(partition.labels())
    }

    /// Like [`partition`](Self::partition), from a label for each node. The result keeps the labels.
    pub fn labels(self, labels: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { given: Some(Given::new(labels)), ..self }
    }

    /// Sets which communities the tables and the report describe. The default is the distinct ones.
    pub fn communities_from(self, communities_from: Grouping) -> Self {
        Self { communities_from, ..self }
    }

    /// Sets the [temperature](Analysis::temperature) of the consensus, which by default is chosen
    /// from the run. The verdict does not depend on it. One below the
    /// [lowest sampled](crate::Ensemble::lowest_temperature), where all is frozen, is raised to it.
    pub fn temperature(self, temperature: f64) -> Self {
        Self { temperature: Some(temperature), ..self }
    }

    /// Whether to [prune the leaves](Graph::prune_leaves) first, and put each back afterwards with
    /// the node that it hung from. The default is not to.
    pub fn prune_leaves(self, prunes: bool) -> Self {
        Self { prunes, ..self }
    }

    /// Whether to sample until the curves have converged at every temperature, as [`Sampler`] does.
    /// The default is to stop once the analysis has [settled](super::Settling), which is much sooner.
    pub fn converge_curves(self, converges_curves: bool) -> Self {
        Self { converges_curves, ..self }
    }

    job_setters!();

    /// Runs the analysis. If it is cancelled, the verdict is [undecided](super::Verdict::Undecided), and
    /// the rest comes from the samples so far.
    ///
    /// # Errors
    /// As for [`Sampler::run`]. Also if the number of null networks is not from 1 to a million, the
    /// temperature is not positive, the null model fails, a null network or the partition has
    /// another number of nodes, or pruning leaves no edge.
    pub fn run(self) -> Result<Analysis> {
        self.sampler.venue.clone().together(|| self.begin())
    }

    fn begin(mut self) -> Result<Analysis> {
        let timetable = Timetable::new(self.sampler.time_limit());
        self.check()?;
        let job = std::mem::take(&mut self.job);
        let pool = Job { threads: job.threads, ..Job::default() };
        self.sampler.job = job;
        let (source, graphs) = match &self.null_source {
            NullSource::Default => (0, &[][..]),
            NullSource::Model(_) => (1, &[][..]),
            NullSource::Given(networks) => (2, &networks[..]),
        };
        let given = self.given.as_ref().map(|given| given.partition.clone());
        let more =
            (source, self.nulls, given, self.temperature, self.prunes, self.converges_curves);
        pool.run(|| self.sampler.host(graphs, more, |team| self.analyse(timetable, team)))
    }

    fn check(&mut self) -> Result<()> {
        if let NullSource::Given(networks) = &mut self.null_source {
            self.nulls = Some(prepare(networks, &self.sampler.graph, self.nulls, self.prunes)?);
        }
        if let Some(Given { partition, .. }) = &self.given {
            check_length("the partition", self.sampler.graph.node_count(), partition.node_count())?;
        }
        self.temperature.map(|chosen| check_positive("the temperature", chosen)).transpose()?;
        if let Some(nulls) = self.nulls {
            check_positive("the number of null networks", nulls as f64)?;
            check_limit("the number of null networks", nulls, MOST_NULLS, "ask for fewer")?;
        }
        self.sampler.check()
    }
}

pub(super) fn prune(graph: &Graph) -> Result<Pruned> {
    let pruned = graph.prune_leaves();
    if pruned.graph().edge_count() == 0 {
        let reason = "the graph has no cycle, so no edge is left".into();
        return Err(Error::Undefined { what: "an analysis without leaves", reason });
    }
    Ok(pruned)
}

/// Checks the user's own null networks, and prunes them if the graph is. Returns how many to use.
fn prepare(
    networks: &mut [Graph],
    graph: &Graph,
    wanted: Option<usize>,
    prunes: bool,
) -> Result<usize> {
    let count = wanted.unwrap_or(networks.len());
    check_limit(
        "the number of null networks",
        count,
        networks.len(),
        "give more, or ask for fewer",
    )?;
    for null in &mut networks[..count] {
        check_length("a null network", graph.node_count(), null.node_count())?;
        if prunes {
            *null = prune(null)?.graph().clone();
        }
    }
    Ok(count)
}
