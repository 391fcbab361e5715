//! The course of an analysis: the tests, the sampling, and what is read from the samples.

use std::time::Duration;

use super::analyzer::{Analyzer, prune};
use super::hierarchy::Hierarchy;
use super::node_map::NodeMap;
use super::null_test::NullTest;
use super::portrait::Source;
use super::result::Analysis;
use super::robustness::Robustness;
use super::scale::Scale;
use super::settling::Settling;
use super::significance::Significance;
use super::timetable::{BORDERS_END, NULLS_END, Timetable};
use super::trial::Trial;
use super::verdict::Decision;
use crate::borders::{self, Appraisal, Level};
use crate::ensemble::{Ensemble, Goal, Sampler, Stop};
use crate::error::{Error, Result};
use crate::graph::{Graph, Pruned};
use crate::job::Job;
use crate::modularity::ModularityMatrix;
use crate::optimize::Family;
use crate::partition::Partition;
use crate::team::Team;

/// A run that is cancelled before it has samples takes this long to get a few.
const TOKEN_SAMPLING: Duration = Duration::from_millis(50);

/// What is known before any sampling.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Findings {
    significance: Significance,
    /// The partition of the sampled graph that was compared with the null networks.
    scored: Partition,
    /// If the run is finished, and if it is cancelled.
    decisions: [Decision; 2],
    levels: Vec<Level>,
    appraisal: Option<Appraisal>,
}

impl Analyzer<'_> {
    pub(super) fn analyse(&self, timetable: Timetable, team: &Team) -> Result<Analysis> {
        let graph = &self.sampler.graph;
        let whole = ModularityMatrix::new(graph, &self.sampler.variant)?;
        let pruned = self.prunes.then(|| prune(graph)).transpose()?;
        let sampled = pruned.as_ref().map_or(graph, Pruned::graph);
        let findings = self.findings([graph, sampled], &whole, timetable, team)?;
        let ensemble = self.sample(sampled, timetable, team)?;
        let is_cancelled = ensemble.diagnostics.stop == Stop::Cancelled;
        let [finished, cancelled] = findings.decisions;
        let decision = if is_cancelled { cancelled } else { finished };

        let (matrix, deadline) = (&ensemble.matrix, timetable.deadline(1.0));
        let map = NodeMap::new(matrix, pruned.as_ref());
        let best = match &pruned {
            Some(pruned) => pruned.expand(&ensemble.best.partition)?,
            None => ensemble.best.partition.clone(),
        };
        let source = Source { graph, ensemble: &ensemble, map: &map, deadline };
        let (scale, draws) = (Scale::new(matrix, &ensemble)?, source.held_draws(&best)?);
        let (robustness, (temperatures, settling)) = rayon::join(
            || Robustness::measure(matrix, &ensemble, &scale, &findings.scored, draws),
            || (scale.temperatures(), Settling::measure(matrix, &ensemble, self.temperature)),
        );
        let (robustness, temperatures, settling) = (robustness?, temperatures?, settling?);
        let temperature =
            scale.consensus_temperature(self.temperature, || Ok(robustness.decided_edges))?;
        let tested = self.given.as_ref().zip(findings.appraisal).filter(|_| !is_cancelled);
        let best = whole.scored(best);
        let outline = Analysis {
            graph: graph.clone(),
            pruned,
            ensemble,
            verdict: decision.verdict,
            evidence: decision.evidence,
            significance: findings.significance,
            distinct: whole.scored(decision.distinct),
            borders: decision.borders,
            levels: if is_cancelled { Vec::new() } else { findings.levels },
            tested: tested.map(|(given, appraisal)| given.clone().describe(appraisal, &whole)),
            communities_from: self.communities_from,
            robustness,
            settling,
            temperature,
            temperatures,
            seed: self.sampler.job.seed,
            matrix: whole,
            map,
            // These are yet to be read from the draws.
            consensus: best.clone(),
            distinct_communities: Vec::new(),
            distinct_nodes: Vec::new(),
            communities: Vec::new(),
            nodes: Vec::new(),
            hierarchy: Hierarchy { merges: Vec::new() },
            best,
            overran: false,
        };
        let analysis = outline.portray(draws, deadline)?;
        Ok(Analysis { overran: timetable.is_overrun(), ..analysis })
    }

    /// Runs the tests on the whole and the sampled `graphs`, unless a checkpoint has their findings.
    fn findings(
        &self,
        graphs: [&Graph; 2],
        whole: &ModularityMatrix,
        timetable: Timetable,
        team: &Team,
    ) -> Result<Findings> {
        const NAME: &str = "findings";
        if let Some(known) = team.recall(NAME)? {
            return Ok(known);
        }
        let mut trial = self.trial(graphs, timetable, team)?;
        let (levels, appraisal) = self.scales(&mut trial, graphs[0], whole, timetable);
        let decisions = [false, true].map(|it| Decision::new(&trial, whole.node_count(), it));
        let Trial { significance, scored, .. } = trial;
        let findings = Findings { significance, scored, decisions, levels, appraisal };
        if !team.any(self.sampler.job.monitor.is_cancelled())? {
            team.note(NAME, &findings)?;
        }
        Ok(findings)
    }

    fn trial(
        &self,
        [whole, graph]: [&Graph; 2],
        timetable: Timetable,
        team: &Team,
    ) -> Result<Trial> {
        let Sampler { variant, job, .. } = &self.sampler;
        let nulls = NullTest {
            graph,
            variant: &**variant,
            source: &self.null_source,
            count: self.nulls,
            seed: job.seed,
            pace: timetable.pace(graph, NULLS_END),
            team,
        };
        Trial::run(whole, &nulls, timetable.pace(whole, BORDERS_END), &job.monitor)
    }

    /// The levels, and the test of the given partition's borders. Under chance nothing is distinct.
    fn scales(
        &self,
        trial: &mut Trial,
        graph: &Graph,
        matrix: &ModularityMatrix,
        timetable: Timetable,
    ) -> (Vec<Level>, Option<Appraisal>) {
        let (Sampler { variant, job, .. }, test) = (&self.sampler, &trial.significance);
        let Some(found) = &mut trial.found else { return (Vec::new(), None) };
        let proceed = || job.monitor.proceed(borders::STAGE, 0.0);
        let given = self.given.as_ref().map(|given| &given.partition);
        if !test.beats_chance() && !test.needs_more_nulls() {
            return (Vec::new(), given.map(|given| found.dismiss(given, &proceed)));
        }
        let family = Family::new(graph, &**variant, matrix).ok();
        let pace = timetable.pace(graph, BORDERS_END);
        let levels = found.levels(matrix, family.as_ref(), job.seed, pace, &proceed);
        trial.is_shortened |= pace.deadline.has_passed();
        let appraisal = given.map(|given| found.appraise(given, &levels, &proceed));
        (levels, appraisal)
    }

    /// Samples a graph for the time that is left. A run that is cancelled before it has any samples
    /// still gets a few, so that it has a result.
    fn sample(&self, graph: &Graph, timetable: Timetable, team: &Team) -> Result<Ensemble> {
        let is_settled = |ensemble: &Ensemble| {
            Ok(Settling::measure(&ensemble.matrix, ensemble, self.temperature)?.settled)
        };
        let goal = if self.converges_curves { Goal::Curves } else { Goal::Test(&is_settled) };
        let (job, time) = (&self.sampler.job, timetable.sampling_time(graph.node_count()));
        let outcome = self.sampler.sample_on(graph, (goal, time), (job, team));
        if !matches!(outcome, Err(Error::Cancelled)) {
            job.monitor.proceed("finding the consensus", 0.0);
            return outcome;
        }
        let alone = (&Job { seed: job.seed, ..Job::default() }, &Team::default());
        let mut ensemble = self.sampler.sample_on(graph, (goal, Some(TOKEN_SAMPLING)), alone)?;
        ensemble.diagnostics.stop = Stop::Cancelled;
        Ok(ensemble)
    }
}
