//! Scoring the network and its null networks, at equal effort of the optimiser.

use std::ops::ControlFlow::Break;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

use super::null::null_network;
use super::sequential::{FEWEST_NULLS, Rule};
use super::significance::Significance;
use crate::error::{Error, Result, check_length};
use crate::graph::Graph;
use crate::job::{Monitor, Pace};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::optimize::{Effort, maximise_active};
use crate::partition::{Partition, ScoredPartition};
use crate::random::derive_seed;
use crate::team::Team;

/// Keeps the random streams of the test apart from the sampler's.
const STREAM: u64 = u64::MAX;
/// The bytes that one null network takes while it is made and scored, for each node and each edge,
const BYTES_OF_ONE: [usize; 2] = [150, 90];
/// and those that all may take at once, besides a fixed amount.
const BYTES_OF_ALL: [usize; 2] = [3500, 150];
const SPARE_BYTES: usize = 40 << 20;

/// Where their number is fixed, batches are long, so that few threads wait at their ends.
const NULLS_PER_THREAD: usize = 16;

type Model<'a> = Box<dyn Fn(&Graph, u64) -> Result<Graph> + Send + Sync + 'a>;

/// Where the null networks come from.
pub(super) enum NullSource<'a> {
    /// [`null_network`]
    Default,
    /// A function of the sampled graph and a seed.
    Model(Model<'a>),
    Given(Vec<Graph>),
}

pub(super) struct NullTest<'a> {
    pub(super) graph: &'a Graph,
    pub(super) variant: &'a dyn GeneralizedModularity,
    pub(super) source: &'a NullSource<'a>,
    /// The exact number of null networks, or `None` to stop once the answer is clear.
    pub(super) count: Option<usize>,
    pub(super) seed: u64,
    pub(super) pace: Pace,
    pub(super) team: &'a Team,
}

impl NullTest<'_> {
    /// Returns the outcome, and the partition of the network that it scored. `proceed` hears the
    /// share of the most null networks that is done, and answers whether to go on.
    pub(super) fn run(
        &self,
        proceed: &(dyn Fn(f64) -> bool + Sync),
    ) -> Result<(Significance, Partition)> {
        let effort =
            if self.team.any(self.pace.is_hurried)? { Effort::Quick } else { Effort::Standard };
        if let Some(count) = self.count {
            return self.series(Rule::Exactly(count), effort, proceed);
        }
        // The quick optimiser shows strong structure as well as any, but can miss weak structure.
        let edges = self.graph.links().pair_count();
        if let Some(rule) = Rule::screening(edges).filter(|_| effort != Effort::Quick) {
            let screened = self.series(rule, Effort::Quick, proceed)?;
            if screened.0.far_beyond {
                return Ok(screened);
            }
        }
        self.series(Rule::sequential(edges), effort, proceed)
    }

    /// Scores null networks in batches. The rule sees them one by one and in order, and those after
    /// its stop are dropped, so the size of a batch changes nothing but the time.
    fn series(
        &self,
        rule: Rule,
        effort: Effort,
        proceed: &(dyn Fn(f64) -> bool + Sync),
    ) -> Result<(Significance, Partition)> {
        let done = AtomicUsize::new(0);
        let proceed = || proceed(done.load(Ordering::Relaxed) as f64 / rule.most() as f64);
        let own = || self.score(self.graph, effort, derive_seed(self.seed, STREAM), &proceed);
        // Task 0 is the network itself. A failure counts only once the rule gets to it.
        let (failure, failures) = channel();
        let task = |number: usize| {
            let score = match number.checked_sub(1) {
                None => own().map(|it| proceed().then_some((it.modularity, Some(it.partition)))),
                Some(null) => self.score_null(null, effort, &proceed).map(|it| Some((it?, None))),
            };
            done.fetch_add(1, Ordering::Relaxed);
            Ok(score.map_err(|error| failure.send((number, error))).unwrap_or_default())
        };
        let (name, width) = (format!("{effort:?} score"), self.team.all(self.batch_size(rule))?);
        let batch = |first: usize| {
            let end = (first + width.iter().sum::<usize>()).min(rule.most() + 1);
            Ok::<_, Error>(self.team.share(&name, first..end, task)?.into_iter())
        };

        let (mut pending, mut scores) = (batch(0)?, Vec::new());
        let Some((modularity, Some(partition))) = pending.next().flatten() else {
            return own().map(|it| (Significance::new(it.modularity, scores), it.partition));
        };
        loop {
            for score in pending {
                let Some((score, _)) = score else {
                    let failure = failures.try_iter().find(|it| it.0 == scores.len() + 1);
                    let cut_short = || Ok((Significance::new(modularity, scores), partition));
                    return failure.map_or_else(cut_short, |failure| Err(failure.1));
                };
                scores.push(score);
                if let Break(test) = rule.check(modularity, &scores) {
                    return Ok((test, partition));
                }
            }
            let may_end = self.count.is_none() && scores.len() >= FEWEST_NULLS;
            if self.team.any(!proceed() || (may_end && self.pace.deadline.has_passed()))? {
                return Ok((Significance::new(modularity, scores), partition));
            }
            pending = batch(scores.len() + 1)?;
        }
    }

    /// How many networks this rank should score before the rule is asked again.
    fn batch_size(&self, rule: Rule) -> usize {
        let bytes = |[node, edge]: [usize; 2]| {
            node * self.graph.node_count() + edge * self.graph.edge_count()
        };
        let fitting = ((SPARE_BYTES + bytes(BYTES_OF_ALL)) / bytes(BYTES_OF_ONE).max(1)).max(2);
        match (rule, rayon::current_num_threads()) {
            (Rule::Exactly(count), threads) if threads <= fitting => {
                (count + 1).min(NULLS_PER_THREAD * threads)
            }
            (_, threads) => threads.min(fitting),
        }
    }

    /// The score of one null network, or `None` after a cancel.
    fn score_null(
        &self,
        index: usize,
        effort: Effort,
        proceed: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<f64>> {
        if !proceed() {
            return Ok(None);
        }
        let seed = derive_seed(derive_seed(self.seed, STREAM), index as u64);
        let null = match self.source {
            NullSource::Default => null_network(self.graph, seed)?,
            NullSource::Given(networks) => networks[index].clone(),
            NullSource::Model(model) => {
                let null = model(self.graph, seed)?;
                check_length("a null network", self.graph.node_count(), null.node_count())?;
                null
            }
        };
        let best = self.score(&null, effort, derive_seed(seed, 2), proceed)?;
        // A run that was cut short has not had the same effort.
        Ok(proceed().then_some(best.modularity))
    }

    fn score(
        &self,
        graph: &Graph,
        effort: Effort,
        seed: u64,
        proceed: &(dyn Fn() -> bool + Sync),
    ) -> Result<ScoredPartition> {
        let matrix = ModularityMatrix::new(graph, self.variant)?;
        Ok(maximise_active(&matrix, effort, seed, &Monitor::relay(proceed)))
    }
}
