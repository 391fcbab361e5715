//! The settings of an analysis, and its course.

use super::community::communities;
use super::consensus::consensus;
use super::description::Grouping;
use super::draws::{MOST_DRAWS, Seating};
use super::linkage::link;
use super::membership::nodes;
use super::null::null_network;
use super::result::Analysis;
use super::robustness::Robustness;
use super::scale::Scale;
use super::significance::{self, NullSource, affordable_nulls};
use super::verdict::{Decision, Verdict};
use crate::ensemble::Sampler;
use crate::error::{Error, Result, check_length, check_limit, check_positive};
use crate::graph::{Graph, Pruned};
use crate::job::{Job, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};

const MOST_NULLS: usize = 1_000_000;
/// The consensus is taken where this much of the best Q is lost for each share of undecided edges,
const LOSS_PER_DOUBT: f64 = 0.125;
/// but at least this much.
const LEAST_LOSS: f64 = 0.002;

/// Says whether a network's communities are real, which are solid, and how they nest.
///
/// It compares the network with null networks, and finds the communities whose
/// [borders are real](crate::BorderTest). It also samples the partitions, and reads a consensus,
/// each community's cohesion, each node's memberships and a hierarchy from the samples. Sampling
/// takes most of the time, and memory stays linear in the graph. To change how the partitions are
/// sampled, configure a [`Sampler`] and pass it to `Analyzer::from`.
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
    sampler: Sampler<'a>,
    nulls: Option<usize>,
    null_source: NullSource<'a>,
    communities_from: Grouping,
    temperature: Option<f64>,
    prunes: bool,
    job: Job<'a>,
}

/// Keeps all of the sampler's settings, except that frequencies are always on.
impl<'a> From<Sampler<'a>> for Analyzer<'a> {
    fn from(mut sampler: Sampler<'a>) -> Self {
        let job = std::mem::take(&mut sampler.job);
        Self {
            sampler: sampler.frequencies(true),
            nulls: None,
            null_source: NullSource::Model(Box::new(null_network)),
            communities_from: Grouping::default(),
            temperature: None,
            prunes: false,
            job,
        }
    }
}

impl<'a> Analyzer<'a> {
    /// An analyzer for `graph` or `&graph`, and any variant of modularity.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        Sampler::new(graph, variant).into()
    }

    /// Sets the number of null networks. It takes 19 to beat chance. The default is from 24 to 199:
    /// as many as cost about the work that the sampler did.
    pub fn nulls(self, count: usize) -> Self {
        Self { nulls: Some(count), ..self }
    }

    /// Replaces [`null_network`]. `model` gets the sampled graph and a seed, and returns a random
    /// network on the same nodes, best made by [`Graph::with_edges`].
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

    job_setters!();

    /// Runs the analysis. If it is cancelled, the verdict is [`Verdict::Undecided`], and the rest
    /// comes from the samples so far.
    ///
    /// # Errors
    /// As for [`Sampler::run`]. Also if the number of null networks is not from 1 to a million, the
    /// temperature is not positive, the null model fails, a null network has another number of
    /// nodes, or pruning leaves no edge.
    pub fn run(self) -> Result<Analysis> {
        let Self {
            mut sampler,
            mut nulls,
            mut null_source,
            communities_from,
            temperature,
            prunes,
            job,
        } = self;
        if let NullSource::Given(networks) = &mut null_source {
            nulls = Some(prepare(networks, &sampler.graph, nulls, prunes)?);
        }
        temperature.map(|chosen| check_positive("the temperature", chosen)).transpose()?;
        if let Some(nulls) = nulls {
            check_positive("the number of null networks", nulls as f64)?;
            check_limit("the number of null networks", nulls, MOST_NULLS, "ask for fewer")?;
        }
        let graph = sampler.graph.clone();
        let whole = ModularityMatrix::new(&graph, &sampler.variant)?;
        let pruned = prunes.then(|| prune(&graph)).transpose()?;
        sampler.graph = pruned.as_ref().map_or(&graph, Pruned::graph).clone();
        sampler.job = job;
        sampler.job.run(|| {
            let (matrix, ensemble) = sampler.sample()?;
            let nulls = nulls.unwrap_or_else(|| affordable_nulls(&ensemble.diagnostics));
            let (significance, rival) = significance::test(&sampler, &matrix, &null_source, nulls)?;
            let scale = Scale::new(&matrix, &ensemble)?;
            let robustness = Robustness::measure(&matrix, &ensemble, &scale, &rival.partition)?;
            let Decision { verdict, evidence, distinct, borders } =
                Decision::new(&graph, &significance, &sampler.job);
            sampler.job.monitor.proceed("finding the consensus", 0.0);

            let loss = (LOSS_PER_DOUBT * (1.0 - robustness.decided_edges)).max(LEAST_LOSS);
            let temperature = match temperature {
                Some(chosen) => chosen.max(ensemble.lowest_temperature()),
                None => scale.temperature(loss)?,
            };
            let temperatures = scale.temperatures();
            let seating = Seating::new(&matrix, pruned.as_ref());
            let draws = seating.draws(&ensemble, temperature, MOST_DRAWS)?;
            let best = match &pruned {
                Some(pruned) => pruned.expand(&ensemble.best.partition)?,
                None => ensemble.best.partition.clone(),
            };
            let hierarchy = link(&graph, &draws, sampler.job.seed);
            let consensus = consensus(&best, &hierarchy, &draws);
            let groupings = [(&distinct, Grouping::Distinct), (&consensus, Grouping::Consensus)];
            let draws_at = |temperature| seating.draws(&ensemble, temperature, MOST_DRAWS);
            let is_robust = verdict == Verdict::Robust;
            let [distinct_communities, communities] =
                communities(groupings, &draws, &temperatures, draws_at, is_robust)?;
            Ok(Analysis {
                distinct_communities,
                distinct_nodes: nodes(&distinct, &draws, Grouping::Distinct),
                distinct: whole.scored(distinct),
                borders,
                communities_from,
                communities,
                nodes: nodes(&consensus, &draws, Grouping::Consensus),
                best: whole.scored(best),
                consensus: whole.scored(consensus),
                graph,
                pruned,
                ensemble,
                verdict,
                evidence,
                significance,
                robustness,
                temperature,
                temperatures,
                hierarchy,
                seating,
            })
        })
    }
}

fn prune(graph: &Graph) -> Result<Pruned> {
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
