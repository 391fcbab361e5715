//! Scoring the network and its null networks, at equal effort of the optimiser.

use std::ops::ControlFlow::Break;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::null::null_network;
use super::sequential::{FEWEST_NULLS, Rule};
use super::significance::Significance;
use crate::error::{Result, check_length};
use crate::graph::Graph;
use crate::job::{Monitor, Pace};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::optimize::{Effort, maximise_active};
use crate::partition::{Partition, ScoredPartition};
use crate::random::derive_seed;

/// Keeps the random streams of the test apart from the sampler's.
const STREAM: u64 = u64::MAX;
/// The bytes that one null network takes while it is made and scored, for each node and each edge,
const BYTES_OF_ONE: [usize; 2] = [150, 90];
/// and those that all may take at once, besides a fixed amount.
const BYTES_OF_ALL: [usize; 2] = [3500, 150];
const SPARE_BYTES: usize = 40 << 20;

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
}

impl NullTest<'_> {
    /// Returns the outcome, and the partition of the network that it scored. `proceed` hears the
    /// share of the most null networks that is done, and answers whether to go on.
    pub(super) fn run(
        &self,
        proceed: &(dyn Fn(f64) -> bool + Sync),
    ) -> Result<(Significance, Partition)> {
        let effort = if self.pace.is_hurried { Effort::Quick } else { Effort::Standard };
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
        let batch = |nulls: std::ops::Range<usize>| -> Vec<Result<Option<f64>>> {
            let nulls = nulls.start..nulls.end.min(rule.most());
            let score = |index: usize| {
                let score = self.score_null(index, effort, &proceed);
                done.fetch_add(1, Ordering::Relaxed);
                score
            };
            nulls.into_par_iter().with_max_len(1).map(score).collect()
        };
        let (width, seed) = (self.batch_size(rule), derive_seed(self.seed, STREAM));
        let beside_own = if width == rayon::current_num_threads() { width - 1 } else { width };
        let (own, mut pending) =
            rayon::join(|| self.score(self.graph, effort, seed, &proceed), || batch(0..beside_own));
        let ScoredPartition { modularity, partition } = own?;
        let mut scores = Vec::new();
        loop {
            for score in pending {
                let Some(score) = score? else { break };
                scores.push(score);
                if let Break(test) = rule.check(modularity, &scores) {
                    return Ok((test, partition));
                }
            }
            let may_end = self.count.is_none() && scores.len() >= FEWEST_NULLS;
            if !proceed() || (may_end && self.pace.deadline.has_passed()) {
                return Ok((Significance::new(modularity, scores), partition));
            }
            pending = batch(scores.len()..scores.len() + width);
        }
    }

    /// How many null networks to score before the rule is asked again.
    fn batch_size(&self, rule: Rule) -> usize {
        let bytes = |[node, edge]: [usize; 2]| {
            node * self.graph.node_count() + edge * self.graph.edge_count()
        };
        let fitting = ((SPARE_BYTES + bytes(BYTES_OF_ALL)) / bytes(BYTES_OF_ONE).max(1)).max(2);
        match (rule, rayon::current_num_threads()) {
            (Rule::Exactly(count), threads) if threads <= fitting => count,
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
